"""Seeded random arrays and needs, with NumPy as the oracle for values, layout and sharing."""

import collections
import ctypes
import sys
from random import Random

import numpy as np
import pytest
from binding import (
    Axes,
    Copy,
    DlxError,
    Layout,
    Needs,
    call,
    capsule_of,
    fields_of,
    give,
    library,
    take,
)
from generators import DTYPES, random_array, random_needs, random_shape
from oracle import copied_bytes, has_layout, is_aligned, meets_strides, reasons_to_copy


def take_with_offset(random, array):
    capsule = capsule_of(array, not array.flags.writeable or random.random() < 0.5)
    fields = fields_of(capsule)
    fields.byte_offset = random.choice([0, 0, 3, 64])
    fields.data -= fields.byte_offset
    return take(capsule)


def check_hand_over(random, array):
    needs, dtype = random_needs(random, array.dtype)
    versioned = random.random() < 0.5
    expected = reasons_to_copy(array, needs, dtype, versioned)
    tensor = take_with_offset(random, array)
    if expected and needs.copy == Copy.NEVER:
        with pytest.raises(DlxError, match=f"DLX_ERROR_COPY_NEEDED: {array.dtype.name}"):
            give(tensor, versioned, needs)
        return "refused"

    result, reasons = give(tensor, versioned, needs)
    assert reasons == expected
    assert (result.dtype, result.shape) == (dtype, array.shape)
    assert result.tobytes() == (copied_bytes(array, dtype) if reasons else array.tobytes())
    assert meets_strides(result, needs) and is_aligned(result, needs)
    if array.size:
        assert np.may_share_memory(result, array) == (not reasons)
    if versioned:
        was_writable = array.flags.writeable and not needs.assume_read_only
        assert result.flags.writeable == bool(reasons or needs.writable or was_writable)
    return "copied" if reasons else "shared"


def test_values_arrive_and_memory_is_shared_exactly_when_it_can_be(copy_path):
    outcomes = collections.Counter()
    for case in range(500):
        random = Random(f"hand-over {copy_path} {case}")
        array = random_array(random, random.choice(DTYPES), random_shape(random))
        array.flags.writeable = random.random() < 0.7
        references = sys.getrefcount(array)
        outcomes[check_hand_over(random, array)] += 1
        assert sys.getrefcount(array) == references
    assert min(outcomes["shared"], outcomes["copied"]) > 100 and outcomes["refused"] > 10


def test_dlx_copy_writes_what_numpy_assignment_does(copy_path):
    for case in range(150):
        random = Random(f"copy {copy_path} {case}")
        dtype, shape = random.choice(DTYPES), random_shape(random)
        source = random_array(random, dtype, shape)
        target = random_array(random, dtype, shape, broadcast=False)
        memory = target.base
        expected = memory.copy()
        offset = target.ctypes.data - memory.ctypes.data
        if target.size:
            twin = np.ndarray(shape, f"V{dtype.itemsize}", expected, offset, target.strides)
            twin[...] = np.frombuffer(copied_bytes(source, dtype), twin.dtype).reshape(shape)
        tensors = [ctypes.byref(take_with_offset(random, array)) for array in (target, source)]
        call("dlx_copy", *tensors, None)
        for tensor in tensors:
            library.dlx_release(tensor)
        assert np.array_equal(memory, expected), f"case {case}"


def test_numpy_can_undo_dlx_canonicalize():
    for case in range(300):
        random = Random(f"canonicalize {case}")
        array = random_array(random, random.choice(DTYPES), random_shape(random))
        tensor, undo = take_with_offset(random, array), Axes()
        call("dlx_canonicalize", ctypes.byref(tensor), ctypes.byref(undo))
        result, reasons = give(tensor, True, Needs(layout=Layout.FORWARD))
        assert not reasons
        assert result.flags.c_contiguous == has_layout(result, Layout.DENSE)
        restored = result.transpose(undo.order[: array.ndim])
        flips = [slice(None, None, -1 if flipped else 1) for flipped in undo.flipped[: array.ndim]]
        assert restored[(*flips, ...)].tobytes() == array.tobytes()
