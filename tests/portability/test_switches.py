"""The switches of dlx.h do what docs/building.md says."""

import re
from pathlib import Path

import pytest
from commands import ROOT, CommandFailed
from toolchains import (
    COMPILERS,
    CUDA_HEADERS,
    IMPLEMENTATION,
    IMPLEMENTATION_WITHOUT_SIMD,
    ROUND_TRIP,
    build_and_run,
    compile_cleanly,
    each_header,
    includes,
    source_file,
    symbols,
)

each_machine = pytest.mark.parametrize("compiler", ["gcc", "aarch64-linux-gnu-gcc"])


def compile_header(folder, header, compiler, standard, *options):
    source = source_file(folder, f'#include "{header}"')
    compile_cleanly(compiler, standard, *CUDA_HEADERS, *options, source, "-o", folder / "output")
    return folder / "output"


def headers_opened(folder, compiler, *options):
    rule = compile_header(folder, "dlx.h", compiler, "c99", "-M", *options).read_text()
    return {Path(word).name for word in rule.split() if word.endswith(".h")}


def intrinsics_among(headers):
    return {name for name in headers if re.search("intrin|neon|cpuid", name)}


def declared_functions(header):
    texts = [(ROOT / name).read_text() for name in {"dlx.h", header}]
    return {name for text in texts for name in re.findall(r"(?m)^DLX_API [^(]*?(\w+)\(", text)}


@each_machine
def test_including_the_interface_opens_no_intrinsics_and_little_of_libc(compiler, tmp_path):
    opened = headers_opened(tmp_path, compiler, "-fopenmp")
    assert "stdint.h" in opened
    assert not intrinsics_among(opened)
    assert not opened & {"stdio.h", "stdlib.h", "string.h", "omp.h"}


@each_machine
@pytest.mark.parametrize("switch", ["-DDLX_NO_SIMD", "-DDLX_SMALL"])
def test_the_implementation_opens_no_intrinsics_under(switch, compiler, tmp_path):
    assert intrinsics_among(headers_opened(tmp_path, compiler, IMPLEMENTATION))
    assert not intrinsics_among(headers_opened(tmp_path, compiler, IMPLEMENTATION, switch))


@pytest.mark.parametrize(("compiler", "standard"), [("gcc", "c99"), ("clang-22", "c++11")])
def test_an_optimised_static_build_without_simd_works(compiler, standard, tmp_path):
    options = ["-O3", "-DDLX_STATIC", *IMPLEMENTATION_WITHOUT_SIMD]
    build_and_run(tmp_path, compiler, standard, *options, ROUND_TRIP)


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("standard", ["c99", "c++11"])
@pytest.mark.parametrize("switch", ["-DDLX_SMALL", "-DDLX_ASSERT=assert"])
def test_a_program_builds_without_a_warning_and_works_under(switch, compiler, standard, tmp_path):
    level = "-O2" if switch == "-DDLX_SMALL" else "-O0"  # the kernels are slow to optimise
    options = [level, IMPLEMENTATION, switch, *includes("assert.h")]
    build_and_run(tmp_path, compiler, standard, *options, ROUND_TRIP)


def test_dlx_assert_is_evaluated_during_a_copy(tmp_path):
    options = [*IMPLEMENTATION_WITHOUT_SIMD, "-DDLX_ASSERT(holds)=((holds) ? exit(42) : abort())"]
    with pytest.raises(CommandFailed, match="exited with 42"):
        build_and_run(tmp_path, "gcc", "c99", *options, *includes("stdlib.h"), ROUND_TRIP)


def test_openmp_adds_no_warning(tmp_path):
    options = ["-fopenmp", "-c", *IMPLEMENTATION_WITHOUT_SIMD]
    for standard in ["c99", "c++11"]:
        compile_header(tmp_path, "dlx.h", "gcc", standard, *options)


@each_header
def test_without_dlx_implementation_nothing_is_defined(header, tmp_path):
    assert not symbols(compile_header(tmp_path, header, "gcc", "c99", "-c"))


@each_header
@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("standard", ["c99", "c++11"])
def test_dlx_static_leaves_no_symbol_and_no_unused_warning(header, compiler, standard, tmp_path):
    options = ["-DDLX_STATIC", "-c", *IMPLEMENTATION_WITHOUT_SIMD]
    output = compile_header(tmp_path, header, compiler, standard, *options)
    # In C++, CUDA's own header leaves the inline constructor of dim3.
    assert not {name for name in symbols(output, "--extern-only") if "dim3" not in name}


@each_header
def test_by_default_each_function_is_defined_but_none_leaves_its_module(header, tmp_path):
    options = ["-shared", "-fPIC", *IMPLEMENTATION_WITHOUT_SIMD]
    library = compile_header(tmp_path, header, "gcc", "c99", *options)
    assert declared_functions(header) <= symbols(library)
    assert not symbols(library, "--dynamic")


@each_header
def test_dlx_api_overrides_both_hidden_and_static(header, tmp_path):
    switches = ['-DDLX_API=__attribute__((visibility("default")))', "-DDLX_STATIC"]
    options = ["-shared", "-fPIC", "-fvisibility=hidden", *switches, *IMPLEMENTATION_WITHOUT_SIMD]
    library = compile_header(tmp_path, header, "gcc", "c++11", *options)
    assert "dlx_conform" in declared_functions(header)
    assert symbols(library, "--dynamic") == declared_functions(header)
