"""Prints a Markdown table of the code size of dlx.h, and fails above a budget.

Given the folder of release 0.1, it adds each build's compile time, and the ratio to the time of
that release. Times depend on the machine's load, so they never fail the run.

It also fails if gcc takes a public function for a cold one, which would slow the user's own code.
"""

import re
import resource
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from commands import ROOT, run

TIMED_ROUNDS = 3


@dataclass(frozen=True)
class Build:
    converters_only: bool
    switch: str = ""
    budget: int | None = None  # in bytes


BUILDS = [
    Build(True, "DLX_SMALL", budget=40_000),
    Build(True, "DLX_NO_SIMD"),
    Build(True),
    Build(False, "DLX_SMALL"),
    Build(False, "DLX_NO_SIMD"),
    Build(False, budget=150_000),
]


def measure(build: Build, tree: Path) -> tuple[int, float]:
    """The bytes of code and constants, and the seconds of processor time that gcc took."""
    everything = ["-DDLX_IMPLEMENTATION", "-x", "c", str(tree / "dlx.h")]
    source = [str(ROOT / "tests/sizes/converters.c")] if build.converters_only else everything
    switches = [f"-D{build.switch}"] if build.switch else []
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "dlx.o")
        started = processor_time()
        run("gcc", "-O2", "-c", f"-I{tree}", *switches, *source, "-o", output)
        seconds = processor_time() - started
        cold = re.findall(r"\.text\.unlikely\s+\w+ (dlx_\w+)$", run("objdump", "-t", output), re.M)
        if cold and tree == ROOT:
            sys.exit(f"error: gcc made these cold; see DLXI_COLD: {' '.join(cold)}")
        return int(run("size", output).splitlines()[1].split()[0]), seconds


def processor_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_cells(build: Build, release: Path) -> list[str]:
    """The two trees take turns, so that a busy spell slows both."""
    rounds = [[measure(build, tree)[1] for tree in (ROOT, release)] for _ in range(TIMED_ROUNDS)]
    ours, theirs = (min(times) for times in zip(*rounds, strict=True))
    return [f"{ours:.1f} s", f"{ours / theirs:.2f}"]


def print_row(cells: list[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    release = Path(sys.argv[1]) if sys.argv[1:] else None
    print(run("gcc", "--version").splitlines()[0], "for", run("gcc", "-dumpmachine"))
    figures = ["Code size", *(["Compile time", "Time relative to 0.1"] if release else [])]
    print_row(["Functions used", "Switch", *figures])
    print("|---|---|" + "--:|" * len(figures))
    faults = []
    for build in BUILDS:
        size, _ = measure(build, ROOT)
        used = "the two converters" if build.converters_only else "all"
        switch = f"`{build.switch}`" if build.switch else "none"
        times = time_cells(build, release) if release else []
        print_row([used, switch, f"{size / 1000:.1f} KB", *times])
        if build.budget is not None and size > build.budget:
            faults.append(f"error: {size} bytes exceed the budget of {build.budget}: {build}")
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
