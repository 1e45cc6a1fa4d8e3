"""The benchmark's figures as Markdown tables and an SVG bar chart."""

import platform
import re
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean, median

import numpy as np
import subjects

Row = dict[str, float]
DOCS = Path(__file__).resolve().parents[2] / "docs"
PEERS = ["NumPy", "PyTorch"] if subjects.torch is not None else ["NumPy"]


@dataclass
class Results:
    builds: list[str]
    small: dict[str, Row] = field(default_factory=dict)
    large: dict[str, Row] = field(default_factory=dict)
    random: dict[str, Row] = field(default_factory=dict)
    growth: dict[str, Row] = field(default_factory=dict)


def summary(results: Results, build: str) -> dict[str, float]:
    """The headline figures of one build."""
    found: dict[str, float] = {}
    if large := list(results.large.values()):
        own = [row[build] for row in large]
        lead = [row[build] / max(row[peer] for peer in PEERS) for row in large]
        threaded = [row[f"two threads: {build}"] for row in large]
        found |= {
            "25 large workloads, of the limit: geometric mean": geometric_mean(own),
            "the same: the worst": min(own),
            "the same on two threads: geometric mean": geometric_mean(threaded),
            "25 large workloads, times the better peer: geometric mean": geometric_mean(lead),
            "the same: the smallest lead": min(lead),
        }
    if views := [row[build] for row in results.random.values()]:
        found["100 random views, of the limit: geometric mean"] = geometric_mean(views)
    if small := results.small:
        found |= {
            "a float32 256x256 transpose in the cache, of `memcpy`": small["in cache"][build],
            "`dlx_copy` of a 4x4 transpose, in mallocs": small["tiny"][build],
            "a hand-over of rank 4, in mallocs": small["hand-over"][build],
            "a share of rank 4 and its release, in mallocs": small["share"][build],
            "a first share and both releases, in mallocs": small["first share"][build],
        }
    return found


def table(header: list[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


def figures(rows: dict[str, Row], columns: dict[str, str], mean: bool) -> str:
    """A table with a column for each key of `columns`, under the heading that it maps to."""
    if mean:
        means = {key: geometric_mean(row[key] for row in rows.values()) for key in columns}
        rows = rows | {"**geometric mean**": means}
    cells = ([name, *(f"{row[key]:.2f}" for key in columns)] for name, row in rows.items())
    return table(["Workload", *columns.values()], cells)


def machine(builds: list[str]) -> str:
    info = Path("/proc/cpuinfo").read_text() if Path("/proc/cpuinfo").exists() else ""
    fields = dict(re.findall(r"^(model name|cpu family|model)\s*: (.*)$", info, re.MULTILINE))
    cpu = fields.get("model name", platform.machine())
    if "cpu family" in fields:
        cpu += f" (family {fields['cpu family']}, model {fields['model']})"
    flags = {name: "-dumpfullversion" if name == "gcc" else "-dumpversion" for name in builds}
    tools = [f"{name} {subprocess.getoutput(f'{name} {flag}')}" for name, flag in flags.items()]
    tools.append(f"NumPy {np.__version__}")
    if subjects.torch is not None:
        tools.append(f"PyTorch {subjects.torch.__version__}")
    return f"Measured on {cpu}, with {', '.join(tools)}.\n"


def markdown(results: Results) -> str:
    builds = results.builds
    summaries = [summary(results, build) for build in builds]
    cells = ([name, *(f"{each[name]:.2f}" for each in summaries)] for name in summaries[0])
    parts = [machine(builds), table(["", *builds], cells)]
    if results.large:
        limit = median(row["GB/s"] for row in results.large.values())
        columns = {build: f"dlx, {build}" for build in builds}
        columns |= {name: name for name in ["memcpy", *PEERS]}
        columns[f"two threads: {builds[0]}"] = "dlx, two threads"
        parts += ["### Into an existing destination\n"]
        parts += [f"As a fraction of the limit, whose median on one thread was {limit:.1f} GB/s.\n"]
        parts += [figures(results.large, columns, True), "### With the allocation\n"]
        columns = {f"allocating: {builds[0]}": "`dlx_conform`"}
        columns |= {f"allocating: {peer}": peer for peer in PEERS}
        parts += ["As a fraction of allocating huge pages, `memcpy` and freeing.\n"]
        parts += [figures(results.large, columns, True)]
    if results.random:
        shares = {"worst": 0, "10th percentile": 10, "median": 50, "90th percentile": 90}
        views = results.random.values()
        spread = {b: np.percentile([row[b] for row in views], [*shares.values()]) for b in builds}
        rows = ([build, *(f"{x:.2f}" for x in spread[build])] for build in builds)
        parts += ["### Random views\n", table(["", *shares], rows)]
    if results.growth:
        columns = {name: f"time per byte, {name}" for name in [*builds, "limit"]}
        columns |= {"small scratch": "scratch, MiB", "large scratch": "at ten times, MiB"}
        parts += ["### Ten times the size\n", figures(results.growth, columns, False)]
    return "\n".join(parts)


def chart(results: Results) -> str:
    colours = dict(
        zip([results.builds[0], *PEERS], ["#1f6feb", "#e3a008", "#9a9a9a"], strict=False)
    )
    left, top, scale, pitch = 280, 50, 420, 24
    bottom = top + pitch * len(results.large)
    shapes = ['<rect width="100%" height="100%" fill="white"/>']
    shapes += ['<text x="10" y="20" font-weight="bold">Speed as a fraction of a plain copy</text>']
    for tick in (0, 0.25, 0.5, 0.75, 1):
        x = left + tick * scale
        shapes += [f'<path d="M{x} {top - 4}V{bottom}" stroke="#ddd"/>']
        shapes += [f'<text x="{x}" y="{top - 8}" text-anchor="middle">{tick:g}</text>']
    for place, (key, colour) in enumerate(colours.items()):
        x = left + 90 * place
        shapes += [f'<rect x="{x}" y="10" width="12" height="12" fill="{colour}"/>']
        shapes += [f'<text x="{x + 16}" y="20">{key if place else "dlx"}</text>']
    for number, (name, row) in enumerate(results.large.items()):
        y = top + number * pitch
        shapes += [f'<text x="{left - 8}" y="{y + 13}" text-anchor="end">{name}</text>']
        for place, (key, colour) in enumerate(colours.items()):
            size = f'width="{row[key] * scale:.0f}" height="6"'
            shapes += [f'<rect x="{left}" y="{y + 6 * place}" {size} fill="{colour}"/>']
    canvas = f'width="{left + scale + 100}" height="{bottom + 10}"'
    font = 'font-family="sans-serif" font-size="12"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {canvas} {font}>'
    return "\n".join([opening, *shapes, "</svg>\n"])


def write(results: Results, folder: Path, publish: bool) -> str:
    text = markdown(results)
    (folder / "performance.md").write_text(text)
    for place in [folder, DOCS][: 1 + publish] if results.large else []:
        (place / "performance.svg").write_text(chart(results))
    if publish:
        page, mark = DOCS / "performance.md", "<!-- written by tests/run --bench --publish -->\n"
        before, _, after = page.read_text().split(mark)
        page.write_text(mark.join([before, f"\n{text}\n", after]))
    return f"{text}\nWritten to {folder}"
