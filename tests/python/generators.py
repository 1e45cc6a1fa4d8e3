"""Random arrays and needs. Each function draws from the generator that it is given."""

import math
from random import Random
from typing import Any

import numpy as np
from binding import Bools, Copy, Layout, Needs, dtype_of
from numpy.typing import NDArray

INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
OTHERS = ["float16", "float32", "float64", "complex64", "complex128"]
DTYPES = [np.dtype(name) for name in [*INTEGERS, *OTHERS, "bool", "bool", "bool", "int8", "uint8"]]


def random_shape(random: Random) -> tuple[int, ...]:
    shape, room = [], 20_000
    for _ in range(random.choice([0, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 5, 7])):
        extent = random.choice([1, 2, 3, 4, 5, 8, 16, 17, 31, 64, 67, 130, random.randrange(9)])
        shape.append(extent if extent <= room else 1)
        room //= max(shape[-1], 1)
    random.shuffle(shape)
    return tuple(shape)


def small_shape(random: Random) -> tuple[int, ...]:
    """Extents with many common factors, and some of 1 and 0."""
    extents = [1, 2, 3, 4, 6, 8] * 5 + [0]
    return tuple(random.choices(extents, k=random.choice([0, 1, 2, 2, 2, 3, 3, 3, 4, 4])))


def random_memory(random: Random, size: int, bools: bool = False) -> NDArray[np.uint8]:
    memory = np.frombuffer(bytearray(random.randbytes(size)), np.uint8)
    if bools:
        memory &= 1
        memory[random.randrange(memory.size)] = 2
    return memory


def random_array(
    random: Random, dtype: np.dtype[Any], shape: tuple[int, ...], broadcast: bool = True
) -> NDArray[Any]:
    """Permuted, gapped, padded, reversed, broadcast and unaligned, each only sometimes."""
    order = list(range(len(shape)))
    if random.random() < 0.6:
        random.shuffle(order)
    steps = random.choice([[1], [1], [1, -1], [1, 1, 2], [1, -1, 2, -3]])
    steps = [random.choice(steps) for _ in shape]
    repeats = broadcast and random.random() < 0.15
    extents = [1 if repeats and random.random() < 0.5 else shape[axis] for axis in order]
    used = [extent * abs(step) for extent, step in zip(extents, steps, strict=True)]
    whole = [extent + (-extent % 4 if random.random() < 0.2 else 0) for extent in used]

    bools = dtype.itemsize == 1 and random.random() < 0.6
    memory = random_memory(random, math.prod(whole) * dtype.itemsize + 512, bools)
    start = -memory.ctypes.data % 256 + random.choice([0, 0, 0, 1, 4, 16, 64])
    array: Any = np.ndarray(whole, dtype, memory, start)
    array = array[(*map(slice, used), ...)][(*(slice(None, None, step) for step in steps), ...)]
    result: NDArray[Any] = array.transpose(np.argsort(order))
    if repeats:
        result = np.broadcast_to(result, shape)
        result.flags.writeable = True
    return result


def random_numbers(
    random: Random, dtype: np.dtype[Any], shape: tuple[int, ...], *targets: np.dtype[Any]
) -> NDArray[Any]:
    """A random_array whose values can be cast to each of the targets."""
    array = random_array(random, dtype, shape)
    limits = [np.iinfo(each) for each in (dtype, *targets) if each.kind in "iu"]
    if dtype.kind in "iu" and len(limits) > 1:
        low, high = max(each.min for each in limits), min(each.max for each in limits)
        generator = np.random.default_rng(random.getrandbits(32))
        array[...] = generator.integers(low, high, shape, dtype, endpoint=True)
    return array


def strided_array(
    random: Random,
    memory: NDArray[np.uint8],
    dtype: np.dtype[Any],
    shape: tuple[int, ...],
    strides: list[int],
) -> NDArray[Any]:
    """An array with these strides in bytes, anywhere in `memory`."""
    reaches = [stride * max(extent - 1, 0) for stride, extent in zip(strides, shape, strict=True)]
    room = memory.size - sum(map(abs, reaches)) - dtype.itemsize
    start = random.randint(0, room) - sum(reach for reach in reaches if reach < 0)
    return np.ndarray(shape, dtype, memory, start, strides)


def random_needs(random: Random, dtype: np.dtype[Any]) -> tuple[Needs, np.dtype[Any]]:
    """Needs, and the dtype that they give an array of `dtype`."""
    needs = Needs(
        layout=random.choice(list(Layout)),
        alignment=random.choice([0, 0, 0, 0, 4, 16, 64, 512]),
        copy=random.choice([*Copy, *[Copy.IF_NEEDED] * 5]),
        bools=random.choice(list(Bools)),
        assume_read_only=random.random() < 0.15,
    )
    if needs.layout in (Layout.PITCHED_ROWS, Layout.PITCHED_COLUMNS):
        needs.dense_axes = random.choice([0, 0, 1, 2, 2, 3, 9])
        needs.pitch_alignment = random.choice([0, 0, 0, 2, 8, 16, 64])
    for flag in ("aligned_elements", "clean_bools", "trust_bools", "writable", "trust_no_writes"):
        setattr(needs, flag, random.random() < (0.6 if flag == "clean_bools" else 0.25))
    result = dtype
    if dtype == np.bool_:
        result = np.dtype(["bool", "int8", "uint8"][needs.bools])
    elif dtype.itemsize == 1 and random.random() < 0.7:
        result = np.dtype("bool")
        needs.dtype = dtype_of(result)
    return needs, result
