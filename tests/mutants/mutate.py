"""Builds the unit tests against each break in breaks.txt, and fails if they pass with any."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COMPILER = shlex.split(os.environ.get("CC", "cc"))
# Unoptimised, forced inlining would take most of the time.
FLAGS = ["-std=c99", "-O0", "-w", "-Dalways_inline=unused", f"-I{ROOT}/tests/support"]
# Processor time, so that a busy machine cannot pass for a break that hangs.
CPU_SECONDS = 30


@dataclass
class Break:
    name: str
    file: str
    before: str
    after: str

    def apply(self, sources: Path) -> None:
        """Spacing and line breaks do not count, so that formatting src/ changes nothing here."""
        path = sources / self.file
        pattern = r"\s*".join(map(re.escape, self.before.split()))
        text, count = re.subn(pattern, lambda _: self.after, path.read_text())
        if count != 1:
            sys.exit(f"error: src/{self.file} has `{self.before}` {count} times; update breaks.txt")
        path.write_text(text)


def read_breaks() -> list[Break]:
    breaks = []
    for entry in Path(__file__).with_name("breaks.txt").read_text().split("\n\n")[1:]:
        title, before, after = entry.splitlines()
        file, name = title.split(": ", 1)
        breaks.append(Break(name, file, before.removeprefix("- "), after.removeprefix("+").strip()))
    return breaks


def cmocka(option: str) -> list[str]:
    return subprocess.check_output(["pkg-config", option, "cmocka"], text=True).split()


def compile_test(source: Path, folder: Path) -> Path:
    result = folder / f"{source.stem}.o"
    includes = [f"-I{ROOT}", f"-I{os.environ['DLPACK_INCLUDE']}", *cmocka("--cflags")]
    subprocess.run([*COMPILER, *FLAGS, *includes, "-c", source, "-o", result], check=True)
    return result


def first_failure(change: Break | None, tests: list[Path]) -> str | None:
    """The first test that fails with this change, or None if all pass."""
    with tempfile.TemporaryDirectory() as folder:
        sources, program = Path(folder, "src"), Path(folder, "unit")
        shutil.copytree(ROOT / "src", sources)
        if change is not None:
            change.apply(sources)
        inputs = [f"-I{sources}", f"{ROOT}/tests/support/library.c", *map(str, tests)]
        subprocess.run([*COMPILER, *FLAGS, *inputs, *cmocka("--libs"), "-o", program], check=True)
        # The variable makes cmocka stop at the first failure.
        script = f'ulimit -c 0 -t {CPU_SECONDS}; CMOCKA_TEST_ABORT=1 exec "$0"'
        run = subprocess.run(["bash", "-c", script, program], capture_output=True)
    started = re.findall(rb"\[ RUN +\] (\w+)", run.stdout)
    failed = re.findall(rb"\[ +FAILED +\] (test_\w+)", run.stdout + run.stderr)
    return None if run.returncode == 0 else str((failed[0] if failed else started[-1]).decode())


def main() -> None:
    breaks = [each for each in read_breaks() if all(word in each.name for word in sys.argv[1:])]
    if not breaks:
        sys.exit("error: no break has those words in its name")
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        sources = sorted(ROOT.glob("tests/unit/*.c"))
        tests = list(pool.map(lambda source: compile_test(source, Path(folder)), sources))
        intact, *failures = pool.map(lambda change: first_failure(change, tests), [None, *breaks])
    if intact is not None:
        sys.exit(f"error: {intact} fails with nothing broken")
    for change, failure in zip(breaks, failures, strict=True):
        print(f"{change.name}: {failure or 'UNNOTICED'}")
    print(f"{len(breaks) - failures.count(None)} of {len(breaks)} breaks were noticed")
    sys.exit(None in failures)


if __name__ == "__main__":
    main()
