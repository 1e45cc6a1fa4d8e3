"""Copies a compilation database with one command for each file, and prints the files' paths.

clang-tidy would otherwise check a file once for each target that has it.
"""

import json
import sys
from pathlib import Path


def main() -> None:
    source, destination = map(Path, sys.argv[1:])
    commands: dict[Path, object] = {}
    for command in json.loads(source.read_text()):
        commands.setdefault(Path(command["directory"], command["file"]).resolve(), command)
    destination.parent.mkdir(exist_ok=True)
    destination.write_text(json.dumps(list(commands.values())))
    print(*commands, sep="\n")


if __name__ == "__main__":
    main()
