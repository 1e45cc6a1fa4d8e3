"""Each C block in the README and the docs compiles, as a whole file after `#include "dlx.h"`."""

import pytest
from commands import ROOT, code_blocks, run
from toolchains import (
    CUDA_HEADERS,
    IMPLEMENTATION_WITHOUT_SIMD,
    PYTHON_HEADERS,
    compile_cleanly,
    needs_cuda,
    source_file,
)

STANDARDS = {"c": "c99", "cpp": "c++17", "c++": "c++17"}


def snippets():
    pages = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]
    pages.remove(ROOT / "docs/api.md")  # its blocks are the headers' own declarations
    for block in (block for page in pages for block in code_blocks(page)):
        if block.language in STANDARDS:
            marks = [needs_cuda] if "cuda" in block.text else []
            yield pytest.param(block, id=f"{block.page.name}:{block.line}", marks=marks)


def test_the_docs_have_snippets():
    assert list(snippets())


@pytest.mark.parametrize("block", list(snippets()))
def test_a_snippet_compiles_and_a_whole_program_runs(block, tmp_path):
    place = f'#line {block.line} "{block.page}"'
    source = source_file(tmp_path, '#include "dlx.h"', place, block.text)
    output = tmp_path / "snippet"
    options = ["-Wno-unused-function", *PYTHON_HEADERS, *CUDA_HEADERS, source, "-o", output]
    standard = STANDARDS[block.language]
    if "int main(" not in block.text or "cuda" in block.text:
        compile_cleanly("gcc", standard, "-c", *options)
        return
    if "DLX_IMPLEMENTATION" not in block.text:
        options += IMPLEMENTATION_WITHOUT_SIMD
    compile_cleanly("gcc", standard, *options)
    run(output)
