"""Building for other machines, and running the result under an emulator."""

import fcntl
import os
from dataclasses import dataclass
from pathlib import Path

from commands import ROOT, run
from toolchains import WARNINGS, dlpack_folder

CMOCKA = Path(os.environ["CMOCKA_SOURCE"])
WINE = "/usr/lib/wine/wine64"

# clang as MSVC. Microsoft's headers cannot be had, and Wine's are written to stand in for them.
MSVC_MODE = [
    "--target=x86_64-pc-windows-msvc",
    *("-idirafter", "/usr/include/wine/wine/msvcrt"),
    *("-idirafter", "/usr/include/wine/wine/windows"),
]
# What MinGW's linker needs for such an object: the universal C runtime, and MSVC's stack probe.
MSVC_LIBRARIES = ["-lucrtbase", "-Wl,--defsym=__chkstk=___chkstk_ms"]


@dataclass(frozen=True)
class Machine:
    compiler: str
    emulator: str

    def compile(self, folder: Path, *arguments: str | Path) -> None:
        """Leaves an object in `folder` for each source. Any warning fails."""
        ours = [f"-I{ROOT}", f"-I{ROOT}/tests/support"]
        theirs = ["-isystem", str(dlpack_folder()), "-isystem", f"{CMOCKA}/include"]
        run(self.compiler, "-std=c99", *WARNINGS, *ours, *theirs, "-c", *arguments, cwd=folder)

    def compile_cmocka(self, folder: Path) -> None:
        features = ["-DHAVE_SIGNAL_H", "-DHAVE_INTTYPES_H", "-DHAVE_STRINGS_H", "-DHAVE_MALLOC_H"]
        features += ["-DHAVE_SNPRINTF", "-DHAVE_VSNPRINTF"]
        source = CMOCKA / "src/cmocka.c"
        run(self.compiler, "-w", *features, f"-I{CMOCKA}/include", "-c", source, cwd=folder)

    def link_and_run(self, folder: Path, *inputs: str | Path) -> str:
        program = folder / "program.exe"
        run(self.compiler, "-static", "-o", program, *inputs, "-pthread", "-lm")
        return run_in_wine(program) if self.emulator == WINE else run(self.emulator, program)


def run_in_wine(program: Path) -> str:
    # No Mono or Gecko, which Wine would offer to download.
    env = {"WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml="}
    # One at a time, since the first run creates the prefix.
    with open(os.environ["WINEPREFIX"] + ".lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        return run(WINE, program, env=env)


MACHINES = {
    "aarch64": Machine("aarch64-linux-gnu-gcc", "qemu-aarch64"),
    "s390x": Machine("s390x-linux-gnu-gcc", "qemu-s390x"),
    "i686": Machine("i686-linux-gnu-gcc", "qemu-i386"),
    "windows": Machine("x86_64-w64-mingw32-gcc", WINE),
}
