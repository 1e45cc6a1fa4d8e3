"""Runs build tools, and reads the code in the docs, for the portability and packaging suites."""

import os
import re
import shlex
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class CommandFailed(Exception):
    """Its text holds the command line and all that the command printed."""


def run(*command: str | Path, cwd: Path | None = None, env: Mapping[str, str] | None = None) -> str:
    """Returns stdout and stderr together. `env` adds to the environment."""
    result = subprocess.run(
        command,
        cwd=cwd,
        env={**os.environ, "LC_ALL": "C", **(env or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        timeout=240,
    )
    if result.returncode != 0:
        line = shlex.join(map(str, command))
        raise CommandFailed(f"{line}\nexited with {result.returncode}:\n{result.stdout}")
    return result.stdout


@dataclass(frozen=True)
class CodeBlock:
    page: Path
    heading: str
    line: int
    language: str
    text: str


def code_blocks(page: Path) -> list[CodeBlock]:
    """The fenced blocks of a Markdown page, each with the heading that it stands under."""
    source = page.read_text(encoding="utf-8")
    pattern = r"^#+ ([^\n]*)$|^ *```(\S*)[^\n]*\n(.*?)^ *```$"
    heading, blocks = "", []
    for match in re.finditer(pattern, source, re.MULTILINE | re.DOTALL):
        if match[1] is not None:
            heading = match[1]
        else:
            line = source.count("\n", 0, match.start(3)) + 1
            blocks.append(CodeBlock(page, heading, line, match[2], match[3]))
    return blocks
