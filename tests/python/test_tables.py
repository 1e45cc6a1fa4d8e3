"""Tables and bitmaps, against numpy.stack, concatenate, packbits and unpackbits."""

import ctypes as c
from random import Random

import numpy as np
import pytest
from binding import Casts, borrow, call
from generators import DTYPES, random_array, random_memory, random_numbers
from oracle import can_cast, cast, same_numbers


def call_with_parts(name, wide, axis, parts):
    views = [borrow(part) for part in parts]
    listed = ((c.c_void_p * len(views))(*map(c.addressof, views)), c.c_size_t(len(views)))
    whole = (c.byref(borrow(wide)), axis)
    call(name, *(whole + listed if name == "dlx_join" else listed + whole), Casts.ROUND, None)


def random_table(random):
    """A wide array's shape, an axis, and each part's width, or None if it lacks the axis."""
    shape = [random.choice([1, 2, 3, 17, 64, 300])]
    shape += [random.choice([1, 2, 5]) for _ in range(random.choice([0, 0, 0, 1, 2]))]
    random.shuffle(shape)
    choices = random.choice([[None], [None], [None, 1, 0, 2, 5], [3, 70]])
    widths = random.choices(choices, k=random.choice([1, 2, 3, 4, 7, 20]))
    axis = random.choice([len(shape), random.randint(0, len(shape))])
    shape.insert(axis, sum(1 if width is None else width for width in widths))
    return tuple(shape), axis, widths


def shape_of_part(shape, axis, width):
    return (*shape[:axis], *([] if width is None else [width]), *shape[axis + 1 :])


def test_a_join_equals_concatenate(copy_path):
    random = Random(copy_path)
    for _ in range(30):
        shape, axis, widths = random_table(random)
        target = random.choice([dtype for dtype in DTYPES if dtype != np.bool_])
        dtypes = random.choice([[target], [each for each in DTYPES if can_cast(each, target)]])
        parts = [
            random_numbers(random, random.choice(dtypes), shape_of_part(shape, axis, width), target)
            for width in widths
        ]
        wide = random_array(random, target, shape, broadcast=False)
        call_with_parts("dlx_join", wide, random.choice([axis, axis - len(shape)]), parts)
        pieces = [np.expand_dims(part, axis) if part.ndim < wide.ndim else part for part in parts]
        assert same_numbers(wide, np.concatenate([cast(piece, target) for piece in pieces], axis))


def test_a_split_equals_numpys(copy_path):
    random = Random(copy_path)
    for _ in range(30):
        shape, axis, widths = random_table(random)
        dtype = random.choice([dtype for dtype in DTYPES if dtype != np.bool_])
        targets = random.choice([[dtype], [each for each in DTYPES if can_cast(dtype, each)]])
        wide = random_numbers(random, dtype, shape, *targets)
        parts = [
            random_array(random, random.choice(targets), shape_of_part(shape, axis, width), False)
            for width in widths
        ]
        call_with_parts("dlx_split", wide, axis, parts)
        ends = np.cumsum([1 if width is None else width for width in widths])
        for part, piece in zip(parts, np.split(wide, ends[:-1], axis), strict=True):
            assert same_numbers(part, cast(piece, part.dtype).reshape(part.shape))


@pytest.mark.parametrize("count", [2, 3, 16, 65, 500])
def test_mixed_columns_join_as_stack_does_and_split_again(count):
    random = np.random.default_rng(count)
    kinds = [np.float64, np.int32, np.bool_, np.float32]
    columns = [(random.normal(size=3001) * 2).round().astype(kinds[i % 4]) for i in range(count)]
    matrix = np.empty((3001, count), np.float32)
    call_with_parts("dlx_join", matrix, 1, columns)
    assert same_numbers(matrix, np.stack(columns, axis=1, dtype=np.float32))
    back = [np.empty(3001, np.float64) for _ in columns]
    call_with_parts("dlx_split", matrix, 1, back)
    assert all(map(np.array_equal, back, columns))


def test_bitmaps_equal_unpackbits_and_packbits(copy_path):
    random = Random(copy_path)
    for _ in range(60):
        first, count = random.randrange(70), random.randrange(random.choice([9, 100, 5000]))
        bits = random_memory(random, (first + count) // 8 + 3)
        dtype = np.dtype(random.choice(["bool", "int8", "uint8"]))
        bools = random_array(random, dtype, (count,), broadcast=False)
        view, place = c.byref(borrow(bools)), (c.c_void_p(bits.ctypes.data), c.c_int64(first))
        expected = np.unpackbits(bits, bitorder="little")
        old = bools.view(np.uint8).copy()

        call("dlx_unpack_bools", view, *place)
        assert np.array_equal(bools.view(np.uint8), expected[first : first + count])

        bools.view(np.uint8)[...] = expected[first : first + count] = old
        call("dlx_pack_bools", *place, view)
        assert np.array_equal(bits, np.packbits(expected, bitorder="little"))
