"""The README's examples do what it says."""

from commands import ROOT, code_blocks, run
from toolchains import (
    IMPLEMENTATION_WITHOUT_SIMD,
    PROGRAMS,
    build_and_run,
    includes,
    source_file,
)


def only_block(language):
    (block,) = (block for block in code_blocks(ROOT / "README.md") if block.language == language)
    return block.text


def test_the_quickstart_prints_what_the_readme_shows(tmp_path):
    program = build_and_run(tmp_path, "gcc", "c99", ROOT / "examples/quickstart.c")
    assert run(program) == only_block("text")


def test_the_example_says_why_it_copied_and_frees_everything(tmp_path):
    example = source_file(tmp_path, only_block("c"), name="example.h")
    options = [*IMPLEMENTATION_WITHOUT_SIMD, *includes("dlx.h", example), "-fsanitize=address"]
    program = build_and_run(tmp_path, "gcc", "c99", *options, PROGRAMS / "readme_caller.c")
    *reports, bad_version, needs_gpu = run(program).splitlines()
    assert reports == [
        "shared: it is the same memory",
        "copied: it was not row-major",
        "copied: it was not aligned",
        "copied: it was read-only",
        "copied: its elements were padded",
    ]
    assert "DLPack version 2.0" in bad_version
    assert "on cuda:0" in needs_gpu and "dlx_cuda_conform" in needs_gpu
