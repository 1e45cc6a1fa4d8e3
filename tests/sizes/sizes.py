"""Prints a Markdown table of the code size of dlx.h, and fails above a limit.

With --times, it adds each build's compile time. Times depend on the machine's load, so they never
fail the run.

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
    limit: int | None = None  # in bytes


BUILDS = [
    Build(True, "DLX_SMALL", limit=55_000),
    Build(True, "DLX_NO_SIMD"),
    Build(True),
    Build(False, "DLX_SMALL"),
    Build(False, "DLX_NO_SIMD"),
    Build(False, limit=320_000),
]


def measure(build: Build) -> tuple[int, float]:
    """The bytes of code and constants, and the seconds of processor time that gcc took."""
    everything = ["-DDLX_IMPLEMENTATION", "-x", "c", str(ROOT / "dlx.h")]
    source = [str(ROOT / "tests/sizes/converters.c")] if build.converters_only else everything
    switches = [f"-D{build.switch}"] if build.switch else []
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "dlx.o")
        started = processor_time()
        run("gcc", "-O2", "-c", f"-I{ROOT}", *switches, *source, "-o", output)
        seconds = processor_time() - started
        cold = re.findall(r"\.text\.unlikely\s+\w+ (dlx_\w+)$", run("objdump", "-t", output), re.M)
        if cold:
            sys.exit(f"error: gcc made these cold; see DLXI_COLD: {' '.join(cold)}")
        return int(run("size", output).splitlines()[1].split()[0]), seconds


def processor_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def print_row(cells: list[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    timed = sys.argv[1:] == ["--times"]
    print(run("gcc", "--version").splitlines()[0], "for", run("gcc", "-dumpmachine"))
    figures = ["Code size", *(["Compile time"] if timed else [])]
    print_row(["Functions used", "Switch", *figures])
    print("|---|---|" + "--:|" * len(figures))
    faults = []
    for build in BUILDS:
        size, seconds = min(measure(build) for _ in range(TIMED_ROUNDS if timed else 1))
        used = "the two converters" if build.converters_only else "all"
        switch = f"`{build.switch}`" if build.switch else "none"
        print_row([used, switch, f"{size / 1000:.1f} KB", *([f"{seconds:.1f} s"] if timed else [])])
        if build.limit is not None and size > build.limit:
            faults.append(f"error: {size} bytes exceed the limit of {build.limit}: {build}")
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
