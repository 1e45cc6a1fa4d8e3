"""dlx_may_overlap, dlx_as_matrix and dlx_require, against NumPy."""

import collections
import ctypes as c
import math
from random import Random

import numpy as np
from binding import DlxError, Layout, borrow, call, library
from generators import DTYPES, random_array, random_needs, small_shape, strided_array
from oracle import first_block, has_layout, has_pitched_rows, place_of, reasons_to_copy


def may_overlap(a, b):
    """For arrays or tensors. The order of the two must not matter."""
    a, b = (c.byref(borrow(x) if isinstance(x, np.ndarray) else x) for x in (a, b))
    answer = library.dlx_may_overlap(a, b)
    assert library.dlx_may_overlap(b, a) == answer
    return answer


def test_dlx_may_overlap_agrees_with_numpy_on_small_arrays_of_any_strides():
    memory = np.zeros(1500, np.uint8)
    outcomes = collections.Counter()
    for case in range(3000):
        random = Random(f"overlap {case}")
        pair = []
        for _ in range(2):
            dtype, shape = random.choice(DTYPES), small_shape(random)
            most = 1400 // dtype.itemsize // max(sum(shape), 1)
            strides = [dtype.itemsize * random.randint(-most, most) for _ in shape]
            pair.append(strided_array(random, memory, dtype, shape, strides))
        shared, answer = np.shares_memory(*pair), may_overlap(*pair)
        assert shared <= answer <= np.may_share_memory(*pair), f"case {case}"
        outcomes[shared, answer, np.may_share_memory(*pair)] += 1
    assert min(outcomes[True, True, True], outcomes[False, False, True]) > 300
    assert outcomes[False, True, True] < 10  # where the search gave up


def random_columns(random, width):
    step = random.choice(
        [1, 2, 3, 4, 6, random.randint(1, math.isqrt(width)), random.randint(1, width)]
    )
    first = random.randrange(random.choice([min(step, width), width]))
    columns = range(first, random.choice([width, random.randint(first + 1, width)]), step)
    return columns[:: random.choice([1, 1, -1])]


def as_slice(columns):
    return slice(columns.start, columns.stop if columns.stop >= 0 else None, columns.step)


def test_dlx_may_overlap_is_exact_for_stepped_columns_of_a_table():
    outcomes = collections.Counter()
    for case in range(3000):
        random = Random(f"columns {case}")
        shape = random.choice([1, 2, 7, 100]), random.randint(1, random.choice([12, 70, 500]))
        table = np.empty(shape, random.choice(DTYPES), random.choice("CF"))
        a, b = (table[:, as_slice(random_columns(random, shape[1]))] for _ in range(2))
        shared = np.shares_memory(a, b)
        assert may_overlap(a, b) == shared, f"case {case}"
        outcomes[shared, np.may_share_memory(a, b)] += 1
    assert min(outcomes[True, True], outcomes[False, True]) > 500


def have_a_common_column(a, b):
    """By the Chinese remainder theorem, since these ranges are too long to list."""
    a, b = (r if r.step > 0 else r[::-1] for r in (a, b))
    divisor, period = math.gcd(a.step, b.step), math.lcm(a.step, b.step)
    steps = (b[0] - a[0]) // divisor * pow(a.step // divisor, -1, b.step // divisor)
    lowest = max(a[0], b[0])
    column = lowest + (a[0] + steps * a.step - lowest) % period
    return column in a and column in b


def test_dlx_may_overlap_is_exact_for_columns_of_tables_too_wide_to_allocate():
    outcomes = collections.Counter()
    for case in range(3000):
        random = Random(f"wide {case}")
        rows, width = random.choice([1, 3, 10_000]), random.randint(1, 10 ** random.randint(3, 12))
        row_stride, column_stride = random.choice([(width, 1), (width + 5, 1), (1, rows)])
        sets = [random_columns(random, width) for _ in range(2)]
        pair = [borrow(np.empty((1, 1), np.float32)) for _ in sets]
        for view, columns in zip(pair, sets, strict=True):
            view.data = 4096 + 4 * columns[0] * column_stride
            view.shape[:2] = rows, len(columns)
            view.strides[:2] = row_stride, columns.step * column_stride
        shared = have_a_common_column(*sets)
        assert may_overlap(*pair) == shared, f"case {case}"
        outcomes[shared] += 1
    assert min(outcomes[True], outcomes[False]) > 500


def test_dlx_as_matrix_gives_what_blas_needs_to_find_each_element():
    outcomes = collections.Counter()
    for case in range(1500):
        random = Random(f"matrix {case}")
        array = random_array(random, random.choice(DTYPES), small_shape(random))
        column_major, leading = c.c_bool(), c.c_int64(-7)
        fits = library.dlx_as_matrix(*map(c.byref, (borrow(array), column_major, leading)))
        assert fits == (array.ndim >= 2 and has_layout(array, Layout.MATRIX))
        outcomes[fits, column_major.value] += 1
        if not fits:
            assert leading.value == -7
            continue
        assert leading.value >= max(array.shape[-2 if column_major else -1], 1)
        if array.size:
            matrix = first_block(array, 2)
            assert column_major.value == (not has_pitched_rows(matrix))
            strides = [leading.value * array.itemsize, array.itemsize][:: -1 if column_major else 1]
            assert place_of(np.lib.stride_tricks.as_strided(matrix, strides=strides)) == place_of(
                matrix
            )
    assert min(outcomes[True, True], outcomes[True, False], outcomes[False, False]) > 50


def test_dlx_require_passes_exactly_what_conforming_would_leave_alone():
    outcomes = collections.Counter()
    for case in range(1500):
        random = Random(f"require {case}")
        array = random_array(random, random.choice(DTYPES), small_shape(random))
        array.flags.writeable = random.random() < 0.7
        needs, dtype = random_needs(random, array.dtype)
        scans = dtype == np.bool_ and needs.clean_bools and not needs.trust_bools and array.size
        expected = dtype == array.dtype and not scans and not reasons_to_copy(array, needs, dtype)
        try:
            call("dlx_require", c.byref(borrow(array)), b"out", c.byref(needs))
        except DlxError as error:
            assert not expected and "DLX_ERROR_ARGUMENT" in str(error) and "`out`" in str(error)
        else:
            assert expected
        outcomes[expected] += 1
    assert min(outcomes[True], outcomes[False]) > 200
