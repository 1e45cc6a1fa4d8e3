"""The benchmark's data, made and checked on the GPU by ../pattern.cu."""

import ctypes as c
import os
from pathlib import Path

import gpu

library = c.CDLL(str(Path(os.environ["DLX_TEST_LIBRARY"]).with_name("libpattern.so")))
Axes = c.c_int64 * 8


class Pattern(c.Structure):
    _fields_ = (("seed", c.c_uint64), ("random_bits", c.c_uint8), ("set_bits", c.c_uint8))


class ByteView(c.Structure):
    _fields_ = (
        ("offset", c.c_int64),
        ("ndim", c.c_int64),
        ("shape", Axes),
        ("strides", Axes),
        ("to_bool", c.c_int64),
    )


def numbers(seed: int) -> Pattern:
    """No float of these bytes is a NaN or subnormal, which a peer might not copy bit for bit."""
    return Pattern(seed, 0x9F, 0x20)


def dirty_bools(seed: int) -> Pattern:
    return Pattern(seed, 0x82, 0)


def clean_bools(seed: int) -> Pattern:
    return Pattern(seed, 1, 0)


POISON = Pattern(0, 0, 0xFF)  # a byte that no right result has


def fill(address: int, size: int, pattern: Pattern) -> None:
    gpu.cuda("cudaDeviceSynchronize")
    error = library.pattern_fill(c.c_void_p(address), c.c_int64(size), c.byref(pattern))
    gpu.check("pattern_fill", error)
    gpu.cuda("cudaDeviceSynchronize")


def count_wrong(result: int, pattern: Pattern, view: gpu.Array, offset: int, to_bool: bool) -> int:
    """How many bytes at `result` differ from a row-major copy of a view of the pattern.

    The view has the shape and strides of `view`, and its first element is `offset` bytes in.
    """
    shape, strides = Axes(*view.shape, view.itemsize), Axes(*view.strides, 1)
    source, wrong = ByteView(offset, view.ndim + 1, shape, strides, to_bool), c.c_uint64()
    gpu.cuda("cudaDeviceSynchronize")
    arguments = c.c_void_p(result), c.c_int64(view.nbytes), c.byref(pattern), c.byref(source)
    gpu.check("pattern_count_wrong", library.pattern_count_wrong(c.byref(wrong), *arguments))
    return wrong.value
