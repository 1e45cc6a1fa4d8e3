"""Each kernel against NumPy, at every edge size and misalignment."""

import ctypes as c

import numpy as np
import pytest
from binding import borrow, call

NOISE = np.random.default_rng(0).integers(0, 256, 200_000, np.uint8)
DTYPES = [np.dtype(name) for name in ("uint8", "int16", "float32", "int64", "complex128")]


def table(dtype, rows, columns, offset):
    return np.ndarray((rows, columns), dtype, NOISE, offset)


def check(source, offset):
    found = np.full(source.nbytes + 128, 0xA5, np.uint8)
    expected = found.copy()
    np.ndarray(source.shape, source.dtype, expected, offset)[...] = source
    destination = np.ndarray(source.shape, source.dtype, found, offset)
    call("dlx_copy", c.byref(borrow(destination)), c.byref(borrow(source)), None)
    assert found.tobytes() == expected.tobytes(), (source.shape, source.strides, offset)


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_transposes_match_numpy_at_every_edge(copy_path, dtype):
    lane = 16 // dtype.itemsize
    for rows in range(4 * lane, 6 * lane + 1):
        for columns in range(2 * lane + 8, 3 * lane + 9):
            check(table(dtype, rows, columns, rows % 64).T, (rows + 7 * columns) % 64)


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_each_kind_of_view_matches_numpy_at_every_misalignment(copy_path, dtype):
    for offset in range(64):
        start, length, channels = offset * 37 % 64, 200 + offset, 2 + offset % 15
        pixels = table(dtype, length, channels, start)
        planes = table(dtype, channels, length, start)
        wide = table(dtype, 1100 // dtype.itemsize + offset, 65 + offset % 9, start)
        for source in (
            *(pixels.T, pixels[::-1], pixels[:, ::-1]),
            *(planes.T, planes[:, ::-1], planes[:, ::3], wide.T),
        ):
            check(source, offset)
