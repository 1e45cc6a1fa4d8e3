"""Workloads of the sizes that most real tensors have."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from workloads import DTYPES, Array, Layout, Workload, cut

Call = Callable[[], object]
Shape = tuple[int, ...]


def named(kind: str, dtype: str, shape: Shape) -> str:
    return f"{kind} {dtype} {'x'.join(map(str, shape))}"


def reordered(kind: str, dtype: str, base: Shape, order: Shape) -> Workload:
    def opencv(cv: Any, a: Array, out: Array) -> Call:
        if a.ndim == 2:
            return partial(cv.transpose, a, out)
        # OpenCV takes the last of three axes for channels, unless it is told otherwise.
        plain = [cv.Mat(array, wrap_channels=False) for array in (a, out)]
        return partial(cv.transposeND, plain[0], order, plain[1])

    source = Layout(base, lambda a: a.transpose(order))
    within_reach = len(base) <= 10  # OpenCV's highest rank
    return Workload(
        named(kind, dtype, base), dtype, source, opencv=opencv if within_reach else None
    )


def transposed(dtype: str, rows: int, columns: int, kind: str = "transpose") -> Workload:
    """The result has so many rows and columns."""
    workload = reordered(kind, dtype, (columns, rows), (1, 0))
    return replace(workload, name=named(kind, dtype, (rows, columns)))


def square(dtype: str, side: int) -> Workload:
    return transposed(dtype, side, side)


def split(cv: Any, a: Array, out: Array) -> Call:
    return partial(cv.split, a, list(out))


def to_planes(dtype: str, height: int, width: int) -> Workload:
    return replace(reordered("HWC to CHW", dtype, (height, width, 3), (2, 0, 1)), opencv=split)


def images(height: int, width: int) -> Iterator[Workload]:
    def image(
        kind: str,
        channels: Shape,
        view: Callable[[Array], Array],
        opencv: Callable[[Any, Array, Array], Call],
    ) -> Workload:
        source = Layout((height, width, *channels), view)
        return Workload(named(kind, "uint8", (height, width)), "uint8", source, opencv=opencv)

    def colours(code: str) -> Callable[[Any, Array, Array], Call]:
        return lambda cv, a, out: partial(cv.cvtColor, a, getattr(cv, code), out)

    yield to_planes("uint8", height, width)
    yield to_planes("float32", height, width)
    yield replace(
        reordered("CHW to HWC", "uint8", (3, height, width), (1, 2, 0)),
        opencv=lambda cv, a, out: partial(cv.merge, list(a), out),
    )
    yield image("BGR to RGB", (3,), lambda a: a[..., ::-1], colours("COLOR_BGR2RGB"))
    yield image(
        "grey to RGB",
        (),
        lambda a: np.broadcast_to(a[..., None], (height, width, 3)),
        colours("COLOR_GRAY2RGB"),
    )
    yield image("RGBA to RGB", (4,), lambda a: a[..., :3], colours("COLOR_RGBA2RGB"))
    yield image(
        "one channel of three",
        (3,),
        lambda a: a[..., 1],
        lambda cv, a, out: partial(cv.extractChannel, a, 1, out),
    )
    yield image("RGB mirrored", (3,), np.fliplr, lambda cv, a, out: partial(cv.flip, a, 1, out))
    yield image(
        "RGB rotated",
        (3,),
        np.rot90,
        lambda cv, a, out: partial(cv.rotate, a, cv.ROTATE_90_COUNTERCLOCKWISE, out),
    )
    yield image(
        "one channel transposed", (), np.transpose, lambda cv, a, out: partial(cv.transpose, a, out)
    )


def broadcast(kind: str, base: Shape, shape: Shape) -> Workload:
    def opencv(cv: Any, a: Array, out: Array) -> Call:
        return partial(cv.repeat, a, shape[0] // base[0], shape[1] // base[1], out)

    source = Layout(base, lambda a: np.broadcast_to(a, shape))
    return Workload(named(kind, "float32", shape), "float32", source, opencv=opencv)


def others(n: Callable[[int], int]) -> Iterator[Workload]:
    for side in (64, 128, 250, 512, 1000, 1024, 1500, 2048, 4096):
        yield square("float32", n(side))
    for side in (100, 512, 1500):
        yield square("float64", n(side))
    for rows, columns in ((1024, 13), (8192, 26), (65536, 39), (16384, 200), (1 << 20, 13)):
        yield transposed("float32", n(rows), n(columns), "column-major table")
    for rows, columns in ((4096, 5), (65536, 7)):
        yield transposed("float64", n(rows), columns, "column-major table")
    yield transposed("float32", n(13), n(65536), "rows to columns")
    for batch, channels, side in ((1, 64, 56), (32, 512, 7), (64, 64, 56)):
        base = (batch, n(channels), *[n(side)] * 2)
        yield reordered("NCHW to NHWC", "float32", base, (0, 2, 3, 1))
    yield reordered("NHWC to NCHW", "float32", (8, *[n(14)] * 2, n(512)), (0, 3, 1, 2))
    yield reordered("filters", "float32", (n(256), n(256), 3, 3), (2, 3, 1, 0))
    yield reordered("heads", "float16", (1, n(512), n(12), 64), (0, 2, 1, 3))
    yield reordered("pixel shuffle", "float32", (3, 2, 2, n(360), n(640)), (0, 3, 1, 4, 2))
    yield reordered("patches", "float32", (8, 3, n(14), 16, n(14), 16), (0, 2, 4, 3, 5, 1))
    axes = (2, 4, 2, 2, 4, 2, 4, 2, 2, 4, 4, 4)
    yield reordered("twelve axes", "float32", axes, (11, 3, 7, 0, 9, 5, 1, 10, 4, 8, 2, 6))
    yield replace(reordered("stereo to planes", "int16", (1, n(48000), 2), (2, 0, 1)), opencv=split)
    table = (1, n(100_000), 8)
    yield Workload(
        named("one column of", "float64", table[1:]),
        "float64",
        Layout(table, lambda a: a[..., 3]),
        opencv=lambda cv, a, out: partial(cv.extractChannel, a, 3, out),
    )
    planes = (24, *[n(256)] * 2)
    crop = Layout(planes, lambda a: a[:, 16:-16, 16:-16])
    yield Workload(named("crop by 32 of", "float32", planes), "float32", crop)
    rows, columns = n(10_000), n(100)
    yield broadcast("a row broadcast to", (1, columns), (rows, columns))
    yield broadcast("a column broadcast to", (rows, 1), (rows, columns))
    yield broadcast("a scalar broadcast to", (1, 1), (1, n(1_000_000)))
    length, window = n(50_000), n(20)
    windows = Layout((length,), lambda a: sliding_window_view(a, window))
    yield Workload(named(f"windows of {window} over", "float32", (length,)), "float32", windows)
    frame = (2 * n(540), 2 * n(960), 3)
    yield Workload(
        named("every second row and column of", "uint8", frame),
        "uint8",
        Layout(frame, lambda a: a[::2, ::2]),
        opencv=lambda cv, a, out: partial(cv.resize, a, out.shape[1::-1], out, 0, 0, 0),
    )


def workloads(seed: int | None = None) -> Iterator[Workload]:
    """With a seed, each extent above 8 is multiplied by a random factor from 0.7 to 1.3."""
    rng = np.random.default_rng(seed)

    def n(extent: int) -> int:
        return extent if seed is None or extent <= 8 else round(extent * rng.uniform(0.7, 1.3))

    for height, width in ((224, 224), (720, 1280), (2160, 3840)):
        yield from images(n(height), n(width))
    yield from others(n)


def squares(seed: int) -> Iterator[Workload]:
    """64 KB to 64 MB. In each doubling of the side: a power of two, 1.5 times it, and two more."""
    rng = np.random.default_rng(seed)
    for dtype in ("float32", "float64"):
        for power in (64 << doubling for doubling in range(7)):
            between = rng.integers(power + 1, 2 * power, 2).tolist()
            for side in sorted({power, power * 3 // 2, *between}):
                if 64 << 10 <= side * side * np.dtype(dtype).itemsize <= 64 << 20:
                    yield square(dtype, side)


# For the chart of speed against size: each makes a workload of about so many bytes.
BY_SIZE: dict[str, Callable[[int], Workload]] = {
    "float32 square transpose": lambda size: square("float32", math.isqrt(size // 4)),
    "uint8 HWC to CHW": lambda size: to_planes("uint8", *[math.isqrt(size // 3)] * 2),
}


def random_shape(rng: np.random.Generator, count: float) -> list[int]:
    """Rank 2 to 6, with about `count` elements. Two axes in five have an extent of 2 to 5."""
    while True:
        rank = int(rng.integers(2, 7))
        shape = [int(rng.integers(2, 6)) for _ in range(rank)]
        long = [axis for axis in range(rank) if rng.random() < 3 / 5]
        left = count / math.prod(shape[axis] for axis in range(rank) if axis not in long)
        for axis, share in zip(long, rng.dirichlet([2.0] * len(long)), strict=True):
            shape[axis] = max(round(left**share), 2)
        if 0.8 < math.prod(shape) / count < 1.25:
            return shape


def random_slices(rng: np.random.Generator, shape: list[int]) -> list[tuple[int, int]]:
    """One axis in 4 has padding, one in 5 is flipped, and one in 6 has a step of 2 or 3."""
    while True:
        margins = [int(rng.integers(1, 4)) if rng.random() < 1 / 4 else 0 for _ in shape]
        steps = [int(rng.integers(2, 4)) if rng.random() < 1 / 6 else 1 for _ in shape]
        signs = [-1 if rng.random() < 1 / 5 else 1 for _ in shape]
        slices = [(m, step * sign) for m, step, sign in zip(margins, steps, signs, strict=True)]
        if math.prod(cut(shape, list(range(len(shape))), slices).base) <= 12 * math.prod(shape):
            return slices


def random_view(rng: np.random.Generator, number: int) -> Workload:
    """4 KB to 16 MB. The source's axes are in any order half of the time, and one in 12 of them is
    broadcast. The destination's are in the order in which a plain loop visits them."""
    dtype = DTYPES[number % 5]
    shape = random_shape(rng, 2 ** rng.uniform(12.33, 23.67) / np.dtype(dtype).itemsize)
    axes = list(range(len(shape)))
    stored = [1 if rng.random() < 1 / 12 else extent for extent in shape]
    order = rng.permutation(axes).tolist() if rng.random() < 1 / 2 else axes
    part = cut(stored, order, random_slices(rng, stored))
    source = Layout(part.base, lambda a: np.broadcast_to(part.view(a), shape))
    return Workload(f"view {number}", dtype, source, cut(shape, axes, random_slices(rng, shape)))


def random_views(count: int, seed: int) -> Iterator[Workload]:
    rng = np.random.default_rng(seed)
    return (random_view(rng, number) for number in range(count))
