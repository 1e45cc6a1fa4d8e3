#!/usr/bin/env python3
"""Joins src/ into the headers that users copy. With --check, only says whether they are fresh.

A part is pasted where it is first included, without its `#pragma once`. An include of another
joined header stays an include.
"""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENTRIES = sorted((ROOT / "src").glob("dlx*.h"))
INCLUDE = re.compile(r'#include "([^"]+)"')


def paste(path: Path, seen: set[Path]) -> list[str]:
    lines: list[str] = []
    for line in path.read_text().splitlines():
        match = INCLUDE.match(line)
        if match is None:
            if line != "#pragma once":
                lines.append(line)
            continue
        part = (path.parent / match[1]).resolve()
        if part in seen:
            continue
        seen.add(part)
        if part in ENTRIES:
            lines.append(f'#include "{part.name}"')
        else:
            title = f"/* ---- {part.relative_to(ROOT).as_posix()} ".ljust(97, "-") + " */"
            lines += ["", title, "", *paste(part, seen), ""]
    return lines


def join(entry: Path) -> str:
    mark = "/* Generated from src/ by tools/join.py: edit the sources, not this file. */"
    notice = [f" * {line}".rstrip() for line in (ROOT / "LICENSE").read_text().splitlines()]
    lines = [mark, *paste(entry, {entry}), "", "/*", *notice, " */", ""]
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines))


def main() -> None:
    if sys.argv[1:] not in ([], ["--check"]):
        sys.exit("usage: tools/join.py [--check]")
    for entry in ENTRIES:
        header, text = ROOT / entry.name, join(entry)
        if header.exists() and header.read_text() == text:
            continue
        if sys.argv[1:]:
            sys.exit(f"{header.name} is stale: run tools/join.py")
        header.write_text(text)


if __name__ == "__main__":
    main()
