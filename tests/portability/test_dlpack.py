"""dlx lives beside every dlpack.h, and agrees with it."""

import re

import pytest
from commands import CommandFailed, run
from toolchains import (
    DLPACK_VERSIONS,
    IMPLEMENTATION_WITHOUT_SIMD,
    PROGRAMS,
    ROUND_TRIP,
    build_and_run,
    compile_cleanly,
    dlpack_folder,
    includes,
    source_file,
)

HEADERS = ["#include <dlpack/dlpack.h>", '#include "dlx.h"']
each_version = pytest.mark.parametrize("version", DLPACK_VERSIONS)
each_language = pytest.mark.parametrize("standard", ["c99", "c++11"])


@each_version
def test_each_dlpack_h_is_the_version_that_it_is_taken_for(version):
    text = (dlpack_folder(version) / "dlpack/dlpack.h").read_text()
    numbers = re.findall(r"#define DLPACK_(?:MAJOR_|MINOR_)?VERSION (\d+)", text)
    assert numbers == {"0.6": ["60"], "0.8": ["80"]}.get(version, version.split("."))


@each_version
@each_language
@pytest.mark.parametrize("first", ["dlx.h", "dlpack/dlpack.h"])
def test_either_header_may_come_first(version, standard, first, tmp_path):
    options = [*IMPLEMENTATION_WITHOUT_SIMD, *includes(first), ROUND_TRIP]
    build_and_run(tmp_path, "gcc", standard, *options, dlpack=version)


@each_language
def test_no_dlpack_h_is_needed(standard, tmp_path):
    source = source_file(tmp_path, '#include "dlx.h"')
    opened = compile_cleanly(
        "gcc", standard, *IMPLEMENTATION_WITHOUT_SIMD, "-H", "-fsyntax-only", source
    )
    assert "dlx.h" in opened
    assert "dlpack.h" not in opened


@each_version
def test_the_mirror_structs_have_the_real_offsets(version):
    options = ["-DDLX_NO_SIMD", "-fsyntax-only", PROGRAMS / "mirrors.c"]
    compile_cleanly("gcc", "c11", *options, dlpack=version)


def numbers_by_name(names, folder):
    """Asks the compiler. The keys lack prefixes, case and underscores, in which the two differ."""
    prints = [f'printf("%d\\n", (int){name});' for name in names]
    main = ["#include <stdio.h>", "int main(void) {", *prints, "}"]
    program = build_and_run(folder, "gcc", "c99", source_file(folder, *HEADERS, *main))
    prefix = r"^(kDL|DLPACK_FLAG_BITMASK_|DLX_[A-Z]+_)"
    keys = [re.sub(prefix, "", name).replace("_", "").lower() for name in names]
    return dict(zip(keys, map(int, run(program).split()), strict=True))


@pytest.mark.parametrize(
    ("kind", "scope", "pattern"),
    [
        ("DEVICE", r"{[^{}]*} DLDeviceType;", r"\bkDL\w+"),
        ("DTYPE", r"{[^{}]*} DLDataTypeCode;", r"\bkDL\w+"),
        ("FLAG", r"(?s).*", r"\bDLPACK_FLAG_BITMASK_\w+"),
    ],
)
def test_dlx_has_the_numbers_of_the_newest_dlpack_h(kind, scope, pattern, tmp_path):
    text = compile_cleanly("gcc", "c99", "-E", "-P", "-dD", source_file(tmp_path, *HEADERS))
    theirs = numbers_by_name(re.findall(pattern, re.search(scope, text)[0]), tmp_path)
    ours = numbers_by_name(re.findall(rf"\bDLX_{kind}_\w+", text), tmp_path)
    if kind == "FLAG":
        theirs["subbytepadded"] = theirs.pop("issubbytetypepadded")
    assert len(theirs) >= 3
    assert ours == theirs


def compile_call(folder, standard, call, argument_type):
    source = source_file(
        folder,
        *HEADERS,
        "struct same_size { char bytes[sizeof(DLTensor)]; };",
        "struct same_fields { DLDevice device; int64_t *strides; uint64_t byte_offset; };",
        f"dlx_status f({argument_type} argument, dlx_view *view) {{ return {call}; }}",
    )
    # With warnings off, so that only an error counts as a refusal.
    compile_cleanly("gcc", standard, "-w", "-fsyntax-only", source)


@each_language
@pytest.mark.parametrize(
    "call",
    ["dlx_view_from_dltensor(view, argument, NULL)", "dlx_view_to_dltensor(argument, view, NULL)"],
)
def test_the_dltensor_macros_refuse_every_other_type(standard, call, tmp_path):
    compile_call(tmp_path, standard, call, "DLTensor *")
    for wrong in [
        *("dlx_view *", "dlx_tensor *", "DLManagedTensor *", "DLManagedTensorVersioned *"),
        *("DLTensor", "DLTensor **", "void *", "struct same_size *", "struct same_fields *"),
    ]:
        with pytest.raises(CommandFailed, match="in expansion of macro 'dlx_view_"):
            compile_call(tmp_path, standard, call, wrong)


@each_language
def test_a_const_dltensor_can_be_read_but_not_written(standard, tmp_path):
    def compile_use(call):
        function = f"dlx_status f(const DLTensor *t, dlx_view *v) {{ return {call}; }}"
        compile_cleanly("gcc", standard, "-fsyntax-only", source_file(tmp_path, *HEADERS, function))

    compile_use("dlx_view_from_dltensor(v, t, NULL)")
    with pytest.raises(CommandFailed, match=r"discards 'const'|invalid conversion from 'const"):
        compile_use("dlx_view_to_dltensor(t, v, NULL)")
