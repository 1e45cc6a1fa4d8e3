"""Each view operation gives the view that NumPy's gives, and fails where NumPy's does."""

import collections
import ctypes as c
import itertools
import math
from random import Random

import numpy as np
import pytest
from binding import (
    Axes,
    Copy,
    DlxError,
    Layout,
    Needs,
    Reason,
    borrow,
    call,
    dtype_of,
    integers,
    lend,
    library,
)
from generators import DTYPES, random_array, random_memory, random_needs, small_shape, strided_array
from oracle import copied_bytes, is_aligned, meets_strides, place_of, reasons_to_copy

ARGUMENT, COPY_NEEDED = "DLX_ERROR_ARGUMENT", "DLX_ERROR_COPY_NEEDED"


def arrays(name, count):
    """Arrays that slicing can make, and some whose elements overlap. Each has its generator."""
    for case in range(count):
        random = Random(f"{name} {case}")
        dtype, shape = random.choice(DTYPES), small_shape(random)
        if random.random() < 0.8:
            array = random_array(random, dtype, shape)
        else:
            strides = [dtype.itemsize * random.choice([0, 1, 1, 2, 3, 4, 6, 8, -1]) for _ in shape]
            array = strided_array(random, random_memory(random, 4096), dtype, shape, strides)
        array.flags.writeable = random.random() < 0.7
        yield random, array


def check(array, expected, function, *arguments):
    """`expected` is NumPy's result, or the name of the status. Returns the outcome."""
    tensor = borrow(array)
    before = bytes(tensor)
    if isinstance(expected, str):
        with pytest.raises(DlxError, match=f"^{expected}: {array.dtype.name}"):
            call(function, c.byref(tensor), *arguments)
        assert bytes(tensor) == before
        return expected
    call(function, c.byref(tensor), *arguments)
    found = lend(tensor, expected.dtype)
    assert place_of(found) == place_of(expected)
    assert found.flags.writeable == expected.flags.writeable
    return "view"


def assert_common(outcomes, *names):
    """Fails if the random cases hardly reach one of these outcomes."""
    assert all(outcomes[name] >= outcomes.total() / 25 for name in names), outcomes


def numpy_slice(array, axis, start, count, step):
    if not -array.ndim <= axis < array.ndim or step == 0 or count < 0:
        return ARGUMENT
    extent = array.shape[axis]
    first = start + extent if start < 0 else start
    result = array[(*[slice(None)] * (axis % array.ndim), slice(first, None, step))]
    if not 0 <= first <= extent - (count > 0) or result.shape[axis] < count:
        return ARGUMENT
    return result[(*[slice(None)] * (axis % array.ndim), slice(count))]


def test_dlx_slice_is_numpys_slicing_without_the_clamping():
    outcomes = collections.Counter()
    for random, array in arrays("slice", 2000):
        axis = random.randint(-array.ndim - 1, array.ndim)
        extent = array.shape[axis] if -array.ndim <= axis < array.ndim else 2
        start, step = random.randint(-extent - 1, extent + 1), random.randint(-3, 3)
        count = random.randint(-1, extent // max(abs(step), 1) + 1)
        expected = numpy_slice(array, axis, start, count, step)
        outcomes[
            check(array, expected, "dlx_slice", axis, *map(c.c_int64, (start, count, step)))
        ] += 1
    assert_common(outcomes, "view", ARGUMENT)


def test_dlx_select_is_numpys_indexing():
    outcomes = collections.Counter()
    for random, array in arrays("select", 800):
        axis, index = random.randint(-array.ndim - 1, array.ndim), random.randint(-5, 4)
        try:
            expected = np.moveaxis(array, axis, 0)[index, ...]
        except IndexError:
            expected = ARGUMENT
        outcomes[check(array, expected, "dlx_select", axis, c.c_int64(index))] += 1
    assert_common(outcomes, "view", ARGUMENT)


def regrouped_shape(random, shape):
    """The same number of elements, with axes split, merged and added. Sometimes it is spoilt."""
    factors = {4: [2, 2], 6: random.sample([2, 3], 2), 8: [2, 2, 2]}
    parts = [factor for extent in shape for factor in factors.get(extent, [extent])]
    if random.random() < 0.2:
        random.shuffle(parts)
    cuts = sorted(random.choices(range(len(parts) + 1), k=random.randrange(6)))
    result = [math.prod(parts[a:b]) for a, b in itertools.pairwise([0, *cuts, len(parts)])]
    for chance, extent in ((0.3, -1), (0.15, random.randint(-1, 5))):
        if random.random() < chance:
            result[random.randrange(len(result))] = extent
    return () if result == [1] else tuple(result)


def numpy_reshape(array, shape):
    try:
        array.reshape(shape)
    except ValueError:
        return ARGUMENT
    try:
        return array.reshape(shape, copy=False)
    except ValueError:
        return COPY_NEEDED


def test_dlx_reshape_succeeds_exactly_when_numpy_needs_no_copy():
    outcomes = collections.Counter()
    for random, array in arrays("reshape", 2500):
        shape = regrouped_shape(random, array.shape)
        expected = numpy_reshape(array, shape)
        outcome = check(array, expected, "dlx_reshape", len(shape), integers(shape))
        outcomes[outcome if not array.flags.c_contiguous or outcome != "view" else "easy"] += 1
    assert_common(outcomes, "view", ARGUMENT, COPY_NEEDED)


def test_dlx_broadcast_is_numpys_but_stays_writable_if_nothing_repeats():
    outcomes = collections.Counter()
    for random, array in arrays("broadcast", 1000):
        shape = [random.choice([1, 1, 2, 3]) for _ in range(random.randrange(3))] + list(
            array.shape
        )
        shape = [
            random.randint(-1, 4) if random.random() < (0.5 if n == 1 else 0.08) else n
            for n in shape
        ]
        shape = tuple(shape[random.random() < 0.1 :])
        try:
            expected = np.broadcast_to(array, shape)
        except ValueError:
            expected = ARGUMENT
        else:
            repeats = 0 in place_of(expected)[-1]
            expected.flags.writeable = array.flags.writeable and not repeats
            outcomes["repeats"] += repeats
        outcomes[check(array, expected, "dlx_broadcast", len(shape), integers(shape))] += 1
    assert_common(outcomes, "view", "repeats", ARGUMENT)


def numpy_bitcast(array, dtype):
    """Unlike a DLPack tensor, NumPy's result can have strides that are not whole elements."""
    try:
        np.empty(array.shape, array.dtype).view(dtype)
    except ValueError:
        return ARGUMENT
    try:
        result = array.view(dtype)
    except ValueError:
        return COPY_NEEDED
    return COPY_NEEDED if any(s % dtype.itemsize for s in place_of(result)[-1]) else result


def test_dlx_bitcast_is_numpys_view():
    outcomes = collections.Counter()
    for random, array in arrays("bitcast", 2000):
        dtype = random.choice(DTYPES)
        outcome = check(array, numpy_bitcast(array, dtype), "dlx_bitcast", dtype_of(dtype))
        outcomes[outcome if dtype.itemsize != array.itemsize else "same size"] += 1
    assert_common(outcomes, "view", "same size", ARGUMENT, COPY_NEEDED)


def test_dlx_restore_is_a_transpose_and_then_flips():
    for random, array in arrays("restore", 500):
        order = random.sample(range(array.ndim), array.ndim)
        flipped = [random.random() < 0.4 for _ in order]
        flips = [slice(None, None, -1 if flip else 1) for flip in flipped]
        undo = Axes(tuple(order), tuple(flipped))
        check(array, array.transpose(order)[(*flips, ...)], "dlx_restore", c.byref(undo))

        tensor = borrow(array)
        call("dlx_canonicalize", c.byref(tensor), c.byref(undo))
        check(lend(tensor, array.dtype), array, "dlx_restore", c.byref(undo))


def some_order_needs_no_copy(array, needs, dtype):
    forward = array[(*(slice(None, None, -1 if s < 0 else 1) for s in array.strides), ...)]
    orders = itertools.permutations(range(array.ndim))
    return any(not reasons_to_copy(forward.transpose(order), needs, dtype) for order in orders)


def check_lazily(array, needs, dtype):
    reasons = reasons_to_copy(array, needs, dtype)
    saved = bool(reasons) and some_order_needs_no_copy(array, needs, dtype)
    copied = bool(reasons) and not saved
    if copied and needs.copy == Copy.NEVER:
        return check(array, COPY_NEEDED, "dlx_conform_lazily", None, c.byref(needs), None)

    tensor, undo = borrow(array), Axes()
    call("dlx_conform_lazily", c.byref(tensor), c.byref(undo), c.byref(needs), None)
    assert Reason(tensor.copy_reasons) == (reasons if copied else 0)
    result = lend(tensor, dtype)
    assert meets_strides(result, needs) and is_aligned(result, needs)
    if not saved:
        assert undo.order[: array.ndim] == list(range(array.ndim)) and not any(undo.flipped)
    call("dlx_restore", c.byref(tensor), c.byref(undo))
    restored = lend(tensor, dtype)
    if copied:
        assert (restored.shape, restored.tobytes()) == (array.shape, copied_bytes(array, dtype))
    else:
        assert place_of(restored) == place_of(array.view(dtype))
    library.dlx_release(c.byref(tensor))
    return "saved" if saved else "copied" if copied else "unchanged"


def test_dlx_conform_lazily_copies_only_if_no_order_of_axes_would_do():
    outcomes = collections.Counter()
    for random, array in arrays("lazily", 2000):
        needs, dtype = random_needs(random, array.dtype)
        if random.random() < 0.3:
            needs, dtype = Needs(layout=Layout.MATRIX), array.dtype
        outcomes[check_lazily(array, needs, dtype)] += 1
    assert_common(outcomes, "saved", "copied", "unchanged", COPY_NEEDED)
