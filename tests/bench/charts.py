"""The chart of speed against size, as SVG. Both of its axes are logarithmic."""

import math
from collections.abc import Iterator

from everyday import BY_SIZE
from measure import Row

COLOURS = {
    "dlx": "#1f6feb",
    "OpenCV": "#2da44e",
    "oneDNN": "#bf3989",
    "PyTorch": "#cf5b0a",
    "NumPy": "#b08800",
    "plain copy": "#8c959f",
}
WIDTH, HEIGHT, LEFT, TOP = 380, 260, 60, 70
SLOWEST, FASTEST = 0.3, 300
SIZES = {"4 KB": 12, "64 KB": 16, "1 MB": 20, "16 MB": 24, "256 MB": 28}


def text(x: float, y: float, words: str, anchor: str = "start", weight: str = "normal") -> str:
    look = f'text-anchor="{anchor}" font-weight="{weight}"'
    return f'<text x="{x:.0f}" y="{y:.0f}" {look}>{words}</text>'


def line(points: list[tuple[float, float]], colour: str, width: float) -> str:
    places = " ".join(f"{x:.0f},{y:.0f}" for x, y in points)
    return f'<polyline points="{places}" fill="none" stroke="{colour}" stroke-width="{width}"/>'


def panel(left: int, title: str, rows: list[Row]) -> Iterator[str]:
    """Each row has speeds as fractions of the limit."""

    def place(size: float, speed: float) -> tuple[float, float]:
        x = (math.log2(size) - 12) / 16
        y = math.log10(speed / SLOWEST) / math.log10(FASTEST / SLOWEST)
        return left + WIDTH * x, TOP + HEIGHT * (1 - min(max(y, 0), 1))

    yield text(left, TOP - 12, title, weight="bold")
    for speed in (SLOWEST, 1, 3, 10, 30, 100, FASTEST):
        yield line([place(2**12, speed), place(2**28, speed)], "#e4e7eb", 1)
        yield text(left - 6, place(1, speed)[1] + 4, f"{speed:g}", "end")
    for label, power in SIZES.items():
        yield line([place(2**power, SLOWEST), place(2**power, FASTEST)], "#e4e7eb", 1)
        yield text(place(2**power, 1)[0], TOP + HEIGHT + 18, label, "middle")
    for name, colour in reversed(COLOURS.items()):
        points = [place(row["bytes"], row[name] * row["GB/s"]) for row in rows if name in row]
        yield line(points, colour, 3 if name == "dlx" else 1.5)


def by_size(table: dict[str, Row], build: str) -> str:
    """`table` has equally many rows for each kind of BY_SIZE, in that order."""
    rows = [row | {"dlx": row[build], "plain copy": 1} for row in table.values()]
    count = len(rows) // len(BY_SIZE)
    shapes = ['<rect width="100%" height="100%" fill="white"/>']
    shapes += [text(10, 24, "GB/s on one thread, by the size of the result", weight="bold")]
    for place, (name, colour) in enumerate(COLOURS.items()):
        x = 350 + 92 * place
        shapes += [line([(x, 20), (x + 16, 20)], colour, 3), text(x + 20, 24, name)]
    for place, title in enumerate(BY_SIZE):
        shapes += panel(LEFT + place * (WIDTH + LEFT), title, rows[place * count :][:count])
    canvas = f'width="{len(BY_SIZE) * (WIDTH + LEFT) + 40}" height="{TOP + HEIGHT + 30}"'
    font = 'font-family="sans-serif" font-size="12"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {canvas} {font}>'
    return "\n".join([opening, *shapes, "</svg>\n"])
