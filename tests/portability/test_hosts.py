"""dlx disturbs no program that it is built into."""

import pytest
from commands import CommandFailed, run
from toolchains import (
    CUDA_HEADERS,
    IMPLEMENTATION,
    IMPLEMENTATION_WITHOUT_SIMD,
    PROGRAMS,
    PYTHON_HEADERS,
    ROUND_TRIP,
    build_and_run,
    compile_cleanly,
    each_header,
    includes,
    needs_cuda,
    source_file,
    symbols,
)

FRAMEWORK = [IMPLEMENTATION, PROGRAMS / "framework.c"]
MINGW_HEADERS = ["--target=x86_64-w64-mingw32"]
CUDA = ["cuda.h", "cuda_runtime.h", "cuda_runtime_api.h"]
# They define macros such as I, major and MAP_FILE, and functions such as index and madvise.
POSIX = ["math.h", "signal.h", "strings.h", "sys/mman.h", "sys/param.h", "sys/sysmacros.h"]


@pytest.mark.parametrize("standard", ["c11", "c++17"])
@pytest.mark.parametrize("dlx_first", [False, True], ids=["after", "before"])
@pytest.mark.parametrize(
    ("compiler", "options", "headers"),
    [
        pytest.param("gcc", PYTHON_HEADERS, ["Python.h"], id="python"),
        pytest.param("gcc", ["-D_GNU_SOURCE"], [*POSIX, "complex.h", "unistd.h"], id="posix"),
        pytest.param("clang-22", MINGW_HEADERS, ["windows.h"], id="windows"),
        pytest.param("gcc", CUDA_HEADERS, CUDA, id="cuda", marks=needs_cuda),
    ],
)
def test_dlx_compiles_beside_the_headers_of(compiler, options, headers, dlx_first, standard):
    ours = ["dlx_cuda.h" if headers is CUDA else "dlx.h"]
    order = includes(*ours, *headers) if dlx_first else includes(*headers, *ours)
    options = [*options, *order, IMPLEMENTATION, "-fsyntax-only"]
    compile_cleanly(compiler, standard, *options, ROUND_TRIP)


@each_header
def test_a_header_may_be_included_again_before_and_after_the_switch(header, tmp_path):
    twice = [f'#include "{header}"'] * 2
    source = source_file(tmp_path, *twice, "#define DLX_IMPLEMENTATION", *twice)
    options = ["-DDLX_NO_SIMD", "-Wredundant-decls", *CUDA_HEADERS, "-c"]
    compile_cleanly("gcc", "c99", *options, source, "-o", tmp_path / "twice.o")
    assert {"dlx_copy", header.replace(".h", "_conform")} <= symbols(tmp_path / "twice.o")


@pytest.mark.parametrize("compiler", ["gcc", "clang-22"])
def test_link_time_optimisation_with_strict_aliasing_changes_nothing(compiler, tmp_path):
    library = source_file(tmp_path, "#define DLX_IMPLEMENTATION", '#include "dlx.h"')
    options = ["-O2", "-flto", "-fstrict-aliasing", "-Wstrict-aliasing=2"]
    if compiler == "gcc":
        options += ["-flto-partition=one", "-finline-limit=2000"]
    build_and_run(tmp_path, compiler, "c99", *options, library, ROUND_TRIP)


@pytest.mark.parametrize(("library", "user"), [("c99", "c++11"), ("c++11", "c99")])
def test_c_and_cpp_share_one_implementation(library, user, tmp_path):
    source = source_file(tmp_path, '#include "dlx.h"')
    compile_cleanly(
        "gcc", library, *IMPLEMENTATION_WITHOUT_SIMD, "-c", source, "-o", tmp_path / "dlx.o"
    )
    build_and_run(tmp_path, "gcc", user, ROUND_TRIP, "-x", "none", tmp_path / "dlx.o")


def build_two_frameworks(folder, suffix, *options):
    """They differ as two vendors' builds would: in compiler, language and switches."""
    first, second = folder / f"first{suffix}", folder / f"second{suffix}"
    common = [*FRAMEWORK, *options]
    compile_cleanly("gcc", "c11", *common, "-DDLX_NO_SIMD", "-o", first)
    compile_cleanly("clang-22", "c++17", *common, "-DFRAMEWORK=second_framework", "-o", second)
    return first, second


def exchange_tensors(folder, *libraries):
    build_and_run(folder, "gcc", "c99", PROGRAMS / "two_copies.c", "-x", "none", *libraries)


def build_two_archives(folder, *options):
    archives = []
    for member in build_two_frameworks(folder, ".o", "-c", *options):
        archives.append(member.with_suffix(".a"))
        run("ar", "rcs", archives[-1], member)
    return archives


def test_two_shared_libraries_hide_their_copies_and_exchange_tensors(tmp_path):
    first, second = build_two_frameworks(tmp_path, ".so", "-shared", "-fPIC")
    assert symbols(first, "--dynamic") == {"first_framework"}
    assert symbols(second, "--dynamic") == {"second_framework"}
    exchange_tensors(tmp_path, first, second)


def test_two_static_archives_exchange_tensors_with_dlx_static(tmp_path):
    exchange_tensors(tmp_path, *build_two_archives(tmp_path, "-DDLX_STATIC"))


def test_two_static_archives_collide_without_dlx_static(tmp_path):
    archives = build_two_archives(tmp_path, "-DDLX_NO_SIMD")
    with pytest.raises(CommandFailed, match="multiple definition of `dlx_"):
        exchange_tensors(tmp_path, *archives)


@pytest.mark.parametrize(("link", "outcome"), [([], "unloaded"), (["-Wl,-z,nodelete"], "deleted")])
def test_nodelete_lets_an_export_outlive_dlclose(link, outcome, tmp_path):
    module, host = tmp_path / "framework.so", tmp_path / "host"
    options = ["-DDLX_NO_SIMD", "-shared", "-fPIC", *link]
    compile_cleanly("gcc", "c11", *options, *FRAMEWORK, "-o", module)
    compile_cleanly("gcc", "c99", PROGRAMS / "unload.c", "-o", host, "-ldl")
    assert run(host, module).strip() == outcome


def test_deleters_run_on_other_threads_without_a_race(tmp_path):
    sources = [PROGRAMS / "other_threads.c", *FRAMEWORK]
    program = tmp_path / "program"
    compile_cleanly("gcc", "c11", "-g", "-fsanitize=thread", "-pthread", *sources, "-o", program)
    run(program)
