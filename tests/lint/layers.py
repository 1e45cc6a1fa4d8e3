"""Fails if a file in src/ includes one from a layer that it may not use."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

SRC = Path(__file__).resolve().parents[2] / "src"

# What each folder, and each of the two files at the top of src/, may include besides itself.
SHARED = ["api", "base", "view", "plan"]
MAY_INCLUDE = {
    "api": [],
    "base": ["api"],
    "view": ["api", "base"],
    "plan": ["api", "base", "view"],
    "cpu": SHARED,
    "tensor": [*SHARED, "cpu"],
    "dlx.h": [*SHARED, "cpu", "tensor"],
    "cuda": [*SHARED, "dlx.h"],
    "dlx_cuda.h": [*SHARED, "dlx.h", "cuda"],
}


def faults_in(file: Path) -> Iterator[str]:
    name = file.relative_to(SRC.parent)
    layer = name.parts[1]
    if layer not in MAY_INCLUDE:
        yield f"{name}: {layer} is not listed in tests/lint/layers.py"
        return
    allowed = [SRC / other for other in [layer, *MAY_INCLUDE[layer]]]
    for included in re.findall(r'(?m)^\s*#\s*include "(.*?)"', file.read_text(encoding="utf-8")):
        if not any((file.parent / included).resolve().is_relative_to(path) for path in allowed):
            yield f"{name}: {layer} may not include {included}"


def main() -> None:
    files = sorted([*SRC.rglob("*.h"), *SRC.rglob("*.cu")])
    if faults := [fault for file in files for fault in faults_in(file)]:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
