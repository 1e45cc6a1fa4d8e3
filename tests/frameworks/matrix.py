"""Measures the conformance matrix, checks the rules, and checks or writes its page."""

import argparse
import difflib
import sys
from pathlib import Path

import measure
import page
import rules

PAGE = Path(__file__).resolve().parents[2] / "docs" / "matrix.md"


def is_fresh(published: str, measured: str) -> bool:
    """What a framework does with a tensor that it cannot handle is undefined, and may differ from
    one CPU to the next. A difference in that half of the page is shown, and is no failure."""
    lines = published.splitlines(keepends=True), measured.splitlines(keepends=True)
    sys.stdout.writelines(difflib.unified_diff(*lines, "published", "measured", n=0))
    return published.split(page.WITHOUT_DLX)[0] == measured.split(page.WITHOUT_DLX)[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help=f"regenerate docs/{PAGE.name}")
    write = parser.parse_args().write
    versions = measure.load_frameworks()
    results = measure.measure()
    faults = rules.faults(results)
    print(*faults[:50], f"{len(results):,} hand-overs through dlx, {len(faults)} faults", sep="\n")
    if faults:
        sys.exit(1)
    text = page.render(results, versions)
    if write:
        PAGE.write_text(text)
    elif not is_fresh(PAGE.read_text(), text):
        sys.exit(f"docs/{PAGE.name} is stale; run: tests/run --frameworks --write")


if __name__ == "__main__":
    main()
