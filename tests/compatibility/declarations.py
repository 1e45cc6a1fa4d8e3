"""Lists what a source tree makes public, as a map from each name to its type or value.

A field is listed under its position, so a struct's old entries stay the same only if new fields
come at its end. A later tree is compatible if its map contains the earlier one.
"""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from commands import run

Node = dict[str, Any]  # of clang's syntax tree
Entries = Iterator[tuple[str, str]]


def children(node: Node, kind: str) -> list[Node]:
    return [child for child in node.get("inner", []) if child.get("kind") == kind]


def written_value(node: Node) -> int | None:
    """The value after an enumerator's equals sign, if it has one."""
    if node.get("kind") == "ConstantExpr":
        return int(node["value"])
    values = (written_value(child) for child in node.get("inner", []))
    return next((value for value in values if value is not None), None)


def enumerators(enum: Node) -> Entries:
    value = -1
    for enumerator in children(enum, "EnumConstantDecl"):
        written = written_value(enumerator)
        value = value + 1 if written is None else written
        yield enumerator["name"], f"{value} in enum {enum.get('name', 'without a name')}"


def declared(tree: Node) -> Entries:
    for node in children(tree, "FunctionDecl") + children(tree, "TypedefDecl"):
        yield node["name"], node["type"]["qualType"]
    for struct in children(tree, "RecordDecl"):
        for position, field in enumerate(children(struct, "FieldDecl")):
            name = f"{struct.get('name')} field {position}"
            yield name, f"{field.get('name')}: {field['type']['qualType']}"
    for enum in children(tree, "EnumDecl"):
        yield from enumerators(enum)


def macros(clang: Sequence[str | Path], header: Path, scratch: Path) -> Entries:
    """Fully expanded, so that a change in a private macro shows in the public one that uses it."""
    names = re.findall(r"(?m)^#define (DLX_\w+)", run(*clang, "-E", "-dM", header))
    source = scratch / "macros.c"
    source.write_text("".join(f'"{name}" {name}\n' for name in names))
    expanded = run(*clang, "-E", "-P", "-imacros", header, source)
    for name, value in re.findall(r'(?m)^"(DLX_\w+)" *(.*)', expanded):
        yield name, "a version number" if name.startswith("DLX_VERSION_") else value


def header_interface(header: Path, scratch: Path, flags: Sequence[str] = ()) -> dict[str, str]:
    clang = ["clang-14", "-x", "c", "-std=c99", "-w", *flags]
    tree = json.loads(run(*clang, "-fsyntax-only", "-Xclang", "-ast-dump=json", header))
    entries = [*declared(tree), *macros(clang, header, scratch)]
    return {name: value for name, value in entries if name.startswith(("dlx_", "DLX_"))}


def meson_interface(tree: Path) -> dict[str, str]:
    options = json.loads(run("meson", "introspect", "--buildoptions", tree / "meson.build"))
    interface = {}
    for option in options:
        if option["section"] == "user":
            interface[option["name"]] = f"{option['type']}, by default {option['value']}"
            for choice in option.get("choices", []):
                interface[f"{option['name']}={choice}"] = "accepted"
    return interface


def broken_promises(old: dict[str, str], new: dict[str, str]) -> list[str]:
    return [
        f"{name} was `{value}`, and is " + (f"`{new[name]}`" if name in new else "gone")
        for name, value in old.items()
        if new.get(name) != value
    ]
