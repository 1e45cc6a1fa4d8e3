"""Seeded random arrays and needs, with NumPy as the oracle for values, layout and sharing."""

import collections
import ctypes
import math
import sys
from random import Random

import numpy as np
import pytest
from binding import (
    Bools,
    Copy,
    DlxError,
    Layout,
    Needs,
    Reason,
    call,
    capsule_of,
    dtype_of,
    fields_of,
    give,
    library,
    take,
)

INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
OTHERS = ["float16", "float32", "float64", "complex64", "complex128"]
DTYPES = [np.dtype(name) for name in [*INTEGERS, *OTHERS, "bool", "bool", "bool", "int8", "uint8"]]


def random_shape(random):
    shape, room = [], 20_000
    for _ in range(random.choice([0, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 5, 7])):
        extent = random.choice([1, 2, 3, 4, 5, 8, 16, 17, 31, 64, 67, 130, random.randrange(9)])
        shape.append(extent if extent <= room else 1)
        room //= max(shape[-1], 1)
    random.shuffle(shape)
    return tuple(shape)


def random_array(random, dtype, shape, broadcast=True):
    """Permuted, gapped, reversed, broadcast and unaligned, each only sometimes."""
    order = list(range(len(shape)))
    if random.random() < 0.6:
        random.shuffle(order)
    steps = random.choice([[1], [1], [1, -1], [1, 1, 2], [1, -1, 2, -3]])
    steps = [random.choice(steps) for _ in shape]
    repeats = broadcast and random.random() < 0.15
    extents = [1 if repeats and random.random() < 0.5 else shape[axis] for axis in order]
    whole = [extent * abs(step) for extent, step in zip(extents, steps, strict=True)]

    size = math.prod(whole) * dtype.itemsize
    memory = np.frombuffer(bytearray(random.randbytes(size + 512)), np.uint8)
    if dtype.itemsize == 1 and random.random() < 0.6:
        memory &= 1
        memory[random.randrange(memory.size)] = 2
    start = -memory.ctypes.data % 256 + random.choice([0, 0, 0, 1, 4, 16, 64])
    array = np.ndarray(whole, dtype, memory, start)[(*(slice(None, None, s) for s in steps), ...)]
    array = array.transpose(np.argsort(order))
    if repeats:
        array = np.broadcast_to(array, shape)
        array.flags.writeable = True
    return array


def random_needs(random, dtype):
    needs = Needs(
        layout=random.choice(list(Layout)[:5]),
        alignment=random.choice([0, 0, 0, 0, 4, 16, 64, 512]),
        copy=random.choice([*Copy, *[Copy.IF_NEEDED] * 5]),
        bools=random.choice(list(Bools)),
    )
    for flag in ("aligned_elements", "clean_bools", "trust_bools", "writable", "trust_no_writes"):
        setattr(needs, flag, random.random() < (0.6 if flag == "clean_bools" else 0.25))
    result = dtype
    if dtype == np.bool_:
        result = np.dtype(["bool", "int8", "uint8"][needs.bools])
    elif dtype.itemsize == 1 and random.random() < 0.7:
        result = np.dtype("bool")
        needs.dtype = dtype_of(result)
    return needs, result


def by_descending_stride(array):
    return array.transpose(np.argsort([-stride for stride in array.strides]))


def has_layout(array, layout):
    stepped = [s for s, extent in zip(array.strides, array.shape, strict=True) if extent > 1]
    return {
        Layout.ANY: True,
        Layout.FORWARD: array.size == 0 or all(stride >= 0 for stride in stepped),
        Layout.DENSE: by_descending_stride(array).flags.c_contiguous,
        Layout.ROW_MAJOR: array.flags.c_contiguous,
        Layout.COLUMN_MAJOR: array.flags.f_contiguous,
    }[layout]


def is_aligned(array, needs):
    alignment = max(needs.alignment, array.itemsize if needs.aligned_elements else 1)
    return array.size == 0 or array.ctypes.data % alignment == 0


def reasons_to_copy(array, needs, dtype, versioned):
    reasons = Reason(0)
    if not has_layout(array, needs.layout):
        reasons |= Reason.LAYOUT
    if not is_aligned(array, needs):
        reasons |= Reason.ALIGNMENT
    may_write = (needs.writable or not versioned) and not needs.trust_no_writes
    if may_write and not array.flags.writeable and array.size:
        reasons |= Reason.READ_ONLY
    if needs.copy == Copy.ALWAYS:
        reasons |= Reason.REQUESTED
    scans = needs.clean_bools if array.dtype == np.bool_ else dtype == np.bool_
    if not reasons and scans and not needs.trust_bools and (array.view(np.uint8) > 1).any():
        reasons |= Reason.BOOL_VALUES
    return reasons


def copied_bytes(array, dtype):
    """Bytes are compared, since random floats hold NaNs."""
    return (array.view(np.uint8) != 0 if np.bool_ in (array.dtype, dtype) else array).tobytes()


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
    assert has_layout(result, needs.layout) and is_aligned(result, needs)
    if array.size:
        assert np.may_share_memory(result, array) == (not reasons)
    if versioned:
        assert result.flags.writeable == bool(reasons or needs.writable or array.flags.writeable)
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
    class Axes(ctypes.Structure):
        _fields_ = (("order", ctypes.c_int32 * 64), ("flipped", ctypes.c_bool * 64))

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
