#!/usr/bin/env python3
"""Prints the version that a header's DLX_VERSION_* macros give.

Not executable on purpose: Meson then runs it with its own Python, so none has to be on the PATH.
"""

import re
import sys
from pathlib import Path


def main() -> None:
    text = Path(sys.argv[1]).read_text(encoding="utf-8")
    parts = dict(re.findall(r"^#define DLX_VERSION_(\w+) (\d+)", text, re.MULTILINE))
    print("{MAJOR}.{MINOR}.{PATCH}".format(**parts))


if __name__ == "__main__":
    main()
