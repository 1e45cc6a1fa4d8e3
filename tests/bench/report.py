"""The benchmark's figures as Markdown tables."""

import json
import platform
import re
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, geometric_mean, quantiles

import charts
import peers
from measure import HELD, Row

Table = dict[str, Row]
DOCS = Path(__file__).resolve().parents[2] / "docs"


@dataclass
class Results:
    builds: list[str]
    stream_bytes: int
    parts: dict[str, Table]

    def __getattr__(self, part: str) -> Table:
        """A part that was not measured has no rows."""
        return self.parts.get(part, {})


def best_peer(row: Row, among: Iterable[str] = peers.ALL) -> float:
    return max(row.get(peer, 0) for peer in among)


def mean_and_worst(title: str, values: list[float]) -> Iterator[tuple[str, float]]:
    if values:
        yield f"{title}: geometric mean", geometric_mean(values)
        yield "the same: the worst", min(values)


def cliffs(results: Results, build: str) -> Iterator[tuple[str, float]]:
    def own(rows: Table, key: str = build) -> list[float]:
        return [row[key] for row in rows.values() if key in row]

    if choices := own(results.channels | results.permutations | results.choices, f"choice {build}"):
        yield (
            "the share of copies whose kernel has 0.85 of the best one's speed",
            fmean(x >= 0.85 for x in choices),
        )
    yield from mean_and_worst("pixels to planes and back, of memcpy", own(results.channels))
    if dense := own(results.permutations):
        yield "400 dense permutations, of memcpy: geometric mean", geometric_mean(dense)
        yield "the same: arithmetic mean", fmean(dense)
        yield "the same: the best of the worst twentieth", quantiles(dense, n=20)[0]
    yield from mean_and_worst("45 copies of images, times IPP or libyuv", own(results.images))
    yield from mean_and_worst("15 such copies of 60x84 pixels", own(results.thumbnails))


def summary(results: Results, build: str) -> Iterator[tuple[str, float]]:
    """The headline figures of one build."""

    def own(rows: Table, key: str = build) -> list[float]:
        return [row[key] for row in rows.values()]

    def leads(rows: Table) -> list[float]:
        return [row[build] / best_peer(row) for row in rows.values()]

    yield from mean_and_worst("67 everyday workloads, times the best peer", leads(results.everyday))
    yield from mean_and_worst("67 everyday workloads, of the limit", own(results.everyday))
    careful = f"{build} without read_gaps"
    gapped = [row for row in results.everyday.values() if careful in row]
    yield from mean_and_worst(
        "those with gaps, without `read_gaps`, times the better of oneDNN and NumPy",
        [row[careful] / best_peer(row, ["oneDNN", "NumPy"]) for row in gapped],
    )
    yield from mean_and_worst("the 67 in other shapes, times the best peer", leads(results.varied))
    yield from mean_and_worst("the 67 in other shapes, of the limit", own(results.varied))
    yield from mean_and_worst("square transposes, of the limit", own(results.squares))
    yield from mean_and_worst("500 random views, times plain loops", own(results.loops))
    if results.loops:
        yield "the same: the share at 0.8 or more", fmean(x >= 0.8 for x in own(results.loops))
    yield from cliffs(results, build)
    yield from ((f"held to AVX2: {title}", x) for title, x in cliffs(results, build + HELD))
    if gains := [
        r[build] / r[build + HELD] for r in results.channels.values() if build + HELD in r
    ]:
        yield "pixels to planes and back, AVX-512 over AVX2: the worst", min(gains)
    if results.placings:
        yield "the worst placing in huge pages, of the usual speed", min(own(results.placings))
    yield from mean_and_worst("25 large workloads, times NumPy or PyTorch", leads(results.large))
    yield from mean_and_worst("25 large workloads, of the limit", own(results.large))
    yield from mean_and_worst("on two threads", own(results.large, f"two threads: {build}"))
    yield from mean_and_worst("100 large random views, of the limit", own(results.random))
    yield from mean_and_worst(
        "with the allocation, of that and memcpy", own(results.large, f"allocating: {build}")
    )
    if results.growth:
        yield "the time for each byte at ten times the size: the worst", max(own(results.growth))
    for way in ["join", "split"]:
        title = f"`dlx_{way}`, of the speed of one block's copy"
        yield from mean_and_worst(title, own(results.joins, f"{way} {build}"))
    yield from mean_and_worst("`dlx_join` of one dtype, times the best peer", own(results.joins))
    yield from mean_and_worst("`dlx_join` of mixed dtypes, times the best peer", own(results.mixed))
    title = "600 random joins and splits, times one `dlx_copy` for each part"
    yield from mean_and_worst(title, own(results.ranks))
    if results.ranks:
        yield "the same: the share under 0.7", fmean(x < 0.7 for x in own(results.ranks))
    yield from mean_and_worst("contiguous casts, times the best peer", own(results.casts))
    yield from mean_and_worst("checked casts, times NumPy's unchecked ones", own(results.checked))
    for time in own(results.refusal):
        yield "refusing the last of 10⁸ values, of the time of a success", time
    yield from mean_and_worst("transposing casts, times the best peer", own(results.transposed))
    yield from mean_and_worst("bits to bools and back, times NumPy", own(results.bits))
    yield from ((f"{name}, in mallocs", row[build]) for name, row in results.calls.items())


def table(header: list[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


def figures(rows: Table, columns: dict[str, str], title: str) -> str:
    """A table with a column for each key of `columns`, under the heading that it maps to."""
    columns = {key: text for key, text in columns.items() if any(key in r for r in rows.values())}
    cells = (
        [name, *(f"{row[key]:.2f}" if key in row else "" for key in columns)]
        for name, row in rows.items()
    )
    return table([title, *columns.values()], cells)


def machine(builds: list[str], packages: list[str]) -> str:
    info = Path("/proc/cpuinfo").read_text() if Path("/proc/cpuinfo").exists() else ""
    fields = dict(re.findall(r"^(model name|cpu family|model)\s*: (.*)$", info, re.MULTILINE))
    cpu = fields.get("model name", platform.machine())
    if "cpu family" in fields:
        cpu += f" (family {fields['cpu family']}, model {fields['model']})"
    flags = {name: "-dumpfullversion" if name == "gcc" else "-dumpversion" for name in builds}
    tools = [f"{name} {subprocess.getoutput(f'{name} {flag}')}" for name, flag in flags.items()]
    return f"Measured on {cpu}, with {', '.join(tools + packages)}.\n"


def page(results: Results) -> str:
    lines = zip(*(summary(results, build) for build in results.builds), strict=True)
    cells = ([each[0][0], *(f"{x:.3g}" for _, x in each)] for each in lines)
    streams = (
        f"On this CPU, dlx streams results of {results.stream_bytes / 2**20:.1f} MiB and more."
    )
    about = machine(results.builds, peers.versions())
    return f"{about}{streams}\n\n{table(['', *results.builds], cells)}"


def data(results: Results) -> Iterator[str]:
    """A line of JSON for each row, without the speed of each kernel that was forced."""
    forced = tuple(f"{build}{held}: " for build in results.builds for held in ("", HELD))
    for part, rows in results.parts.items():
        for name, row in rows.items():
            rounded = {
                key: float(f"{value:.3g}")
                for key, value in row.items()
                if not key.startswith(forced)
            }
            yield json.dumps({"part": part, "row": name} | rounded, ensure_ascii=False) + "\n"


def write(page: str, text: str, folder: Path, publish: bool) -> str:
    """Keeps `text` in `folder`. To publish it, puts it between the marks in that page of docs/."""
    (folder / page).write_text(text)
    if publish:
        mark = "<!-- written by tests/run --bench --publish -->\n"
        before, _, after = (DOCS / page).read_text().split(mark)
        (DOCS / page).write_text(mark.join([before, f"\n{text}\n", after]))
    return f"{text}\nWritten to {folder / page}"


def write_performance(results: Results, folder: Path, publish: bool) -> str:
    for place in [folder, DOCS][: 1 + publish]:
        (place / "performance.jsonl").write_text("".join(data(results)))
        if results.sizes:
            (place / "performance.svg").write_text(charts.by_size(results.sizes, results.builds[0]))
    return write("performance.md", page(results), folder, publish)
