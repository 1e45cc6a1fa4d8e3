"""Prints the coverage of each file in src/ after `meson test`, and fails below the floors.

The annotated source goes to coverage.txt in the build folder.
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
FLOORS = {"lines": 95, "branches": 90}


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def tested_programs(build: Path) -> list[Path]:
    log = (build / "meson-logs/testlog.json").read_text().splitlines()
    programs = {Path(json.loads(line)["command"][0]) for line in log}
    return sorted(program for program in programs if program.is_relative_to(build))


def print_row(name: str, summary: dict[str, Any]) -> None:
    cells = (
        f"{summary[kind]['covered']:5}/{summary[kind]['count']:<5} {summary[kind]['percent']:5.1f}%"
        for kind in FLOORS
    )
    print(f"{name:26}", *cells, sep="   ")


def main() -> None:
    build = Path(sys.argv[1])
    profile = build / "merged.profdata"
    output_of("llvm-profdata-14", "merge", "-o", profile, *(build / "profiles").iterdir())
    first, *others = tested_programs(build)
    inputs: list[str | Path] = [
        f"-instr-profile={profile}",
        first,
        *(f"-object={p}" for p in others),
        ROOT / "src",
    ]
    listing = output_of("llvm-cov-14", "show", "-show-branches=count", *inputs)
    (build / "coverage.txt").write_text(listing)

    report = json.loads(output_of("llvm-cov-14", "export", "-summary-only", *inputs))["data"][0]
    print(f"{'':26}", *(f"{kind:^18}" for kind in FLOORS), sep="   ")
    for file in report["files"]:
        if file["summary"]["branches"]["count"]:
            print_row(
                Path(file["filename"]).resolve().relative_to(ROOT).as_posix(), file["summary"]
            )
    print_row("all", report["totals"])
    for kind, floor in FLOORS.items():
        if report["totals"][kind]["percent"] < floor:
            sys.exit(f"error: the tests reach under {floor}% of {kind}; see {build}/coverage.txt")


if __name__ == "__main__":
    main()
