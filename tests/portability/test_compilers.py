"""No compiler, standard or optimisation level finds anything to warn of."""

import itertools

import pytest
from commands import ROOT, run
from toolchains import (
    COMPILERS,
    CUDA_HEADERS,
    IMPLEMENTATION,
    ROUND_TRIP,
    build_and_run,
    compile_cleanly,
    dlpack_folder,
    includes,
    needs_cuda,
    source_file,
)

STANDARDS = ["c99", "c11", "c17", "c++11", "c++14", "c++17", "c++20"]

# Optimisers do not depend on the standard, so each compiler and language is optimised once.
USUALLY_OPTIMISED = {
    ("gcc", "c99"),
    ("gcc", "c++20"),
    ("clang-13", "c11"),
    ("clang-13", "c++11"),
    ("clang-22", "c17"),
    ("clang-22", "c++17"),
}


def matrix():
    for pair in itertools.product(COMPILERS, STANDARDS):
        yield pytest.param(
            *pair, "-O3", marks=() if pair in USUALLY_OPTIMISED else pytest.mark.full
        )
        yield pytest.param(*pair, "-O0")


@pytest.mark.parametrize(("compiler", "standard", "level"), list(matrix()))
def test_dlx_compiles_without_a_warning_and_works(compiler, standard, level, tmp_path):
    build_and_run(tmp_path, compiler, standard, level, IMPLEMENTATION, ROUND_TRIP)


@pytest.mark.full
@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("options", ["-Og", "-O1", "-O2", "-Os", "-Oz", "-O2 -fsanitize=undefined"])
def test_no_other_level_of_optimisation_gives_a_warning(compiler, options, tmp_path):
    output = ["-c", "-o", tmp_path / "program.o"]
    compile_cleanly(compiler, "c99", *options.split(), IMPLEMENTATION, ROUND_TRIP, *output)


@needs_cuda
@pytest.mark.parametrize(("compiler", "standard", "level"), list(matrix()))
def test_dlx_cuda_compiles_without_a_warning(compiler, standard, level, tmp_path):
    switches = ["-DDLX_CUDA_IMPLEMENTATION", *CUDA_HEADERS]
    source = source_file(tmp_path, '#include "dlx_cuda.h"')
    output = ["-c", "-o", tmp_path / "cuda.o"]
    compile_cleanly(compiler, standard, level, *switches, source, *output)


@pytest.mark.parametrize("switches", [[], ["-DDLX_SMALL"]])
def test_tcc_builds_a_program_that_works(switches, tmp_path):
    options = [f"-I{ROOT}", f"-I{dlpack_folder()}", IMPLEMENTATION, *switches]
    run("tcc", "-Wall", "-Werror", *options, ROUND_TRIP, "-o", tmp_path / "program")
    run(tmp_path / "program")


@needs_cuda
def test_nvcc_builds_both_headers_in_a_cu_file_beside_a_kernel(tmp_path):
    source = source_file(
        tmp_path,
        f'#include "{ROUND_TRIP}"',
        "__global__ void first_extent(int64_t *out, dlx_view view) { *out = view.shape[0]; }",
        name="program.cu",
    )
    warnings = ["-Werror=all-warnings", "-Xcompiler=-Wall,-Wextra,-Werror"]
    options = [f"-I{ROOT}", f"-I{dlpack_folder()}", IMPLEMENTATION, *includes("dlx_cuda.h")]
    run("nvcc", *warnings, *options, source, "-o", tmp_path / "program")
    run(tmp_path / "program")
