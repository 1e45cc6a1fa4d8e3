#!/usr/bin/env python3
"""Compiles src/cuda/kernels/kernels.cu into ptx.h beside it.

--check only says whether that file is fresh; --print writes the PTX to standard output, as the
driver gets it. Another release of clang would emit other text, so the version is fixed.
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).resolve().parent.parent / "src" / "cuda" / "kernels"
CLANG = "clang-14"
LONGEST_STRING = 4000  # C99 promises 4,095 characters
LONGEST_LINE = 92

FLAGS = [
    *["-x", "cuda", "--cuda-device-only", "--cuda-gpu-arch=sm_50", "-std=c++14", "-O2"],
    *["-Wall", "-Wextra", "-Werror"],
    # Use nothing from this machine or its toolkit, so that the text is the same everywhere.
    *["-nocudainc", "-nocudalib", "--cuda-path=/nonexistent", "-ffreestanding"],
    "--target=x86_64-linux-gnu",
    # 32-bit addresses for shared memory.
    *["-fcuda-short-ptr", "-mllvm", "-nvptx-short-ptr"],
    # Otherwise clang partly unrolls a loop before inlining has made its count a constant, and the
    # loop's arrays end up in local memory.
    *["-mllvm", "-unroll-runtime=false"],
    # Strength reduction would give each address in an unrolled loop two registers of its own.
    *["-mllvm", "-disable-lsr"],
]


def compile_kernels() -> list[str]:
    """The PTX, line by line, without comments and needless spaces."""
    if shutil.which(CLANG) is None:
        sys.exit(f"{CLANG} is needed (Debian and Ubuntu: apt-get install {CLANG})")
    command = [CLANG, *FLAGS, "-S", "-o", "-", str(FOLDER / "kernels.cu")]
    result = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if result.returncode != 0:
        sys.exit("kernels.cu does not compile")
    ptx = result.stdout
    if ".local" in ptx:
        sys.exit("a kernel keeps an array in local memory, which is slow: unroll its loops")
    ptx = re.sub(r"//.*", "", ptx)
    ptx = re.sub(r"dlxi_\w+_param_0", "given", ptx)
    lines = (" ".join(line.split()).replace(", ", ",") for line in ptx.splitlines())
    return [line for line in lines if line]


def source_lines(ptx: list[str]) -> list[str]:
    """Packs the PTX into lines of C string, with a new line for each kernel."""
    lines = [""]
    for line in ptx:
        text = line.replace('"', '\\"') + ("" if line.endswith(";") else "\\n")
        if len(lines[-1] + text) > LONGEST_LINE or ".entry" in line:
            lines.append("")
        lines[-1] += text
    return lines


def header(lines: list[str]) -> str:
    strings: list[list[str]] = [[]]
    for line in lines:
        if sum(map(len, strings[-1])) + len(line) > LONGEST_STRING:
            strings.append([])
        strings[-1].append(line)
    body = ",\n".join("\n".join(f'    "{line}"' for line in string) for string in strings)
    return (
        "/* Generated from kernels.cu by tools/ptx.py: read and edit that file. */\n"
        "#pragma once\n\n/* clang-format off */\n"
        "/* NOLINTBEGIN(bugprone-suspicious-missing-comma) */\n"
        f"static const char *const dlxi_cuda_ptx[] = {{\n{body}}};\n"
        "/* NOLINTEND(bugprone-suspicious-missing-comma) */\n/* clang-format on */\n"
    )


def main() -> None:
    if sys.argv[1:] not in ([], ["--check"], ["--print"]):
        sys.exit("usage: tools/ptx.py [--check | --print]")
    lines, target = source_lines(compile_kernels()), FOLDER / "ptx.h"
    if sys.argv[1:] == ["--print"]:
        print("".join(lines).replace("\\n", "\n").replace('\\"', '"'))
    elif not sys.argv[1:]:
        target.write_text(header(lines))
    elif target.read_text() != header(lines):
        sys.exit("src/cuda/kernels/ptx.h is stale: run tools/ptx.py, then tools/join.py")


if __name__ == "__main__":
    main()
