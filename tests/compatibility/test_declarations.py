"""Each name that a release made public still has its type or value."""

import shutil

import pytest
from commands import ROOT
from declarations import broken_promises, header_interface, meson_interface
from releases import CUDA_HEADERS, FIRST_RELEASE, each_release, needs_cuda


@each_release
@pytest.mark.parametrize("header", ["dlx.h", pytest.param("dlx_cuda.h", marks=needs_cuda)])
def test_a_header_keeps_the_declarations_of(release, header, tmp_path):
    old, new = (header_interface(tree / header, tmp_path, CUDA_HEADERS) for tree in (release, ROOT))
    assert header.replace(".h", "_copy") in old
    assert broken_promises(old, new) == []


@each_release
def test_meson_keeps_the_options_of(release):
    assert broken_promises(meson_interface(release), meson_interface(ROOT)) == []


def edit(file, before, after):
    text = file.read_text()
    assert before in text
    file.write_text(text.replace(before, after, 1))


def promises_broken_by(before, after, folder):
    shutil.copy(FIRST_RELEASE / "dlx.h", folder)
    edit(folder / "dlx.h", before, after)
    old, new = (header_interface(tree / "dlx.h", folder) for tree in (FIRST_RELEASE, folder))
    return broken_promises(old, new)


@pytest.mark.parametrize(
    ("before", "after", "name"),
    [
        ("dlx_needs_jax(void);", "dlx_needs_jax(int);", "dlx_needs_jax"),
        ("dlx_needs dlx_needs_jax(void);", "dlx_plan dlx_needs_jax(void);", "dlx_needs_jax"),
        ("dlx_needs_jax(void);", "dlx_needs_xla(void);", "dlx_needs_jax"),
        ("DLX_DEVICE_METAL = 8", "DLX_DEVICE_METAL = 5", "DLX_DEVICE_METAL"),
        ("DLX_COPY_NEVER,\n", "DLX_COPY_NEVER, DLX_COPY_LATER,\n", "DLX_COPY_ALWAYS"),
        ("uint16_t lanes;", "uint32_t lanes;", "dlx_dtype field 2"),
        ("uint16_t lanes;", "uint16_t width;", "dlx_dtype field 2"),
        ("uint16_t lanes;", "uint8_t kind; uint16_t lanes;", "dlx_dtype field 2"),
        ("char message[256];", "char message[128];", "dlx_error field 0"),
        ("DLX_FLAG_IS_COPIED UINT64_C(2)", "DLX_FLAG_IS_COPIED UINT64_C(8)", "DLX_FLAG_IS_COPIED"),
    ],
)
def test_the_comparison_notices_a_changed_declaration(before, after, name, tmp_path):
    [broken] = promises_broken_by(before, after, tmp_path)
    assert broken.startswith(f"{name} was")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("} dlx_needs;", "bool one_more; } dlx_needs;"),
        ("} dlx_layout;", ", DLX_LAYOUT_ONE_MORE } dlx_layout;"),
    ],
)
def test_the_comparison_allows_an_addition_at_the_end(before, after, tmp_path):
    assert promises_broken_by(before, after, tmp_path) == []


def test_the_comparison_notices_a_changed_meson_option(tmp_path):
    tree = shutil.copytree(FIRST_RELEASE, tmp_path / "tree")
    edit(tree / "meson_options.txt", "value: 'auto'", "value: 'disabled'")
    [broken] = broken_promises(meson_interface(FIRST_RELEASE), meson_interface(tree))
    assert broken.startswith("tests was")
