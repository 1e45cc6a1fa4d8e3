"""Real NumPy arrays in the shapes that broke other DLPack code, in and out as both structs."""

import ctypes
import threading
import weakref

import numpy as np
import pytest
from binding import (
    Bools,
    Copy,
    Device,
    DlxError,
    Dtype,
    Layout,
    Needs,
    Reason,
    call,
    capsule_of,
    convert,
    dtype_of,
    fields_of,
    give,
    name_of,
    preset,
    take,
)
from numpy.lib.stride_tricks import as_strided
from numpy.testing import assert_array_equal

ROW_MAJOR = Needs(layout=Layout.ROW_MAJOR)
KINDS = ["legacy", "versioned"]


@pytest.fixture(params=KINDS, ids=lambda kind: f"from-{kind}")
def produce(request):
    return lambda array: capsule_of(array, request.param == "versioned")


@pytest.fixture(params=KINDS, ids=lambda kind: f"to-{kind}")
def expect(request):
    """Checks a capsule's arrival in NumPy: the values, and that only `reasons` made it a copy."""

    def check(capsule, needs, array, reasons):
        result, found = give(take(capsule), request.param == "versioned", needs)
        assert_array_equal(result, array, strict=True)
        assert found == reasons
        assert not array.size or np.shares_memory(result, array) == (not reasons)
        assert needs.layout != Layout.ROW_MAJOR or result.flags.c_contiguous
        return result

    return check


@pytest.mark.parametrize(
    "array",
    [
        np.arange(10.0).reshape(2, 5).T,
        np.arange(10)[::-1],
        np.arange(10)[::2],
        as_strided(np.array([7]), (10,), (0,)),
    ],
    ids=["column-major", "reversed", "gapped", "broadcast"],
)
def test_a_strided_array_arrives_row_major_by_one_copy(produce, expect, array):
    expect(produce(array), ROW_MAJOR, array, Reason.LAYOUT)
    expect(produce(array), Needs(), array, 0)


def test_a_column_major_reversed_read_only_bool_array_changes_struct_in_one_call():
    array = (np.arange(35).reshape(5, 7) % 3 == 0).T[::-1]
    array.flags.writeable = False
    result = convert(capsule_of(array, True), Needs(Layout.ROW_MAJOR, bools=Bools.AS_INT8))
    assert_array_equal(result, array.astype(np.int8), strict=True)
    assert result.flags.c_contiguous


def test_a_column_major_table_needs_no_copy_through_canonicalize(produce):
    array = np.arange(10.0).reshape(2, 5).T
    tensor = take(produce(array))
    call("dlx_canonicalize", ctypes.byref(tensor), None)
    result, _ = give(tensor, False, Needs(Layout.ROW_MAJOR, copy=Copy.NEVER))
    assert_array_equal(result, array.T, strict=True)
    assert np.shares_memory(result, array)


def test_a_negative_stride_is_copied_away_for_pytorch(produce, expect):
    array = np.arange(12, dtype=np.float32).reshape(3, 4)[:, ::-1]
    assert expect(produce(array), preset("pytorch"), array, Reason.LAYOUT).strides == (16, 4)


@pytest.mark.parametrize("dtype", ["int16", "uint32", "float64", "complex128"])
def test_a_negative_stride_divided_as_unsigned_is_repaired(produce, expect, dtype):
    array = np.arange(12).astype(dtype).reshape(3, 4).T[::-1]
    capsule = produce(array)
    fields_of(capsule).strides[0] = (2**64 - array.itemsize) // array.itemsize
    expect(capsule, ROW_MAJOR, array, Reason.LAYOUT)


def test_strides_stay_as_they_are_when_no_layout_is_asked_for(produce, expect):
    array = np.arange(77).reshape(1, 77)
    capsule = produce(array)
    fields_of(capsule).strides = strides = (ctypes.c_int64 * 2)(1, 1)
    assert expect(capsule, Needs(), array, 0).strides == tuple(8 * stride for stride in strides)


def test_an_empty_array_passes_with_any_strides(produce, expect):
    array = np.zeros((1, 8, 0, 128), np.float32)
    for strides in [(0, 0, 0, 0), (5, -3, 1, 9)]:
        capsule = produce(array)
        fields = fields_of(capsule)
        fields.strides = (ctypes.c_int64 * 4)(*strides)
        expect(capsule, preset("tensorflow"), array, 0)


def test_null_strides_mean_row_major(produce, expect):
    array = np.arange(24).reshape(2, 3, 4)
    capsule = produce(array)
    fields_of(capsule).strides = None
    expect(capsule, ROW_MAJOR, array, 0)


def test_a_byte_offset_is_honoured(produce, expect):
    array = np.arange(10)
    capsule = produce(array[:6])
    fields_of(capsule).byte_offset = 4 * array.itemsize
    expect(capsule, ROW_MAJOR, array[4:], 0)


def test_bool_goes_to_int8_and_back_in_the_same_memory(produce):
    array = np.arange(100) % 3 == 0
    there, _ = give(take(produce(array)), True, Needs(bools=Bools.AS_INT8))
    back, _ = give(take(produce(there)), True, Needs(dtype=dtype_of(array.dtype)))
    assert_array_equal(there, array.astype(np.int8), strict=True)
    assert_array_equal(back, array, strict=True)
    assert array.ctypes.data == there.ctypes.data == back.ctypes.data


def test_a_read_only_array_reaches_a_legacy_consumer_by_a_copy_or_by_trust():
    array = np.frombuffer(b"constant", np.uint8)
    with pytest.raises(BufferError):
        capsule_of(array, False)
    for trust in (False, True):
        result = convert(capsule_of(array, True), Needs(trust_no_writes=trust))
        assert result.tobytes() == b"constant"
        assert np.shares_memory(result, array) == trust


@pytest.mark.parametrize("device", [3, 11, 13], ids=["cuda-pinned", "rocm-pinned", "managed"])
def test_pinned_and_managed_memory_is_relabelled_as_cpu(produce, expect, device):
    array = np.arange(5)
    capsule = produce(array)
    fields_of(capsule).device = Device(device, 1)
    assert expect(capsule, Needs(host_as_cpu=True), array, 0).__dlpack_device__() == (1, 0)


def test_vector_lanes_reach_numpy_as_a_last_axis(produce, expect):
    array = np.arange(12, dtype=np.float32).reshape(3, 4)
    capsule = produce(array.view(np.complex128)[::-1, ::2][:, 0])
    fields_of(capsule).dtype = Dtype(2, 32, 4)
    expect(capsule, preset("numpy"), array[::-1], 0)


def test_a_refused_capsule_stays_whole_and_is_freed_by_its_own_destructor(produce):
    array = np.arange(6)[::-1]
    alive, capsule = weakref.ref(array), produce(array)
    del array
    with pytest.raises(DlxError, match=r"DLX_ERROR_COPY_NEEDED: int64\[6\] strides \(-1\)"):
        convert(capsule, Needs(Layout.ROW_MAJOR, copy=Copy.NEVER))
    assert alive() is not None and name_of(capsule).startswith(b"dltensor")
    del capsule
    assert alive() is None


def test_the_source_is_freed_when_numpy_refuses_the_export(produce):
    array = np.arange(6, dtype=np.int16)
    alive, capsule = weakref.ref(array), produce(array)
    del array
    fields_of(capsule).dtype = Dtype(200, 16, 1)
    with pytest.raises((RuntimeError, BufferError)):
        convert(capsule, Needs())
    assert alive() is None


def test_a_used_capsule_cannot_be_taken_again(produce):
    capsule = produce(np.arange(3))
    give(take(capsule), True, Needs())
    with pytest.raises(DlxError, match=r"DLX_ERROR_ARGUMENT.*used_dltensor"):
        take(capsule)


def test_the_source_lives_as_long_as_a_shared_result_even_on_another_thread(produce):
    array = np.arange(6)
    alive, results = weakref.ref(array), [convert(produce(array), Needs())]
    del array
    assert alive() is not None
    thread = threading.Thread(target=results.clear)
    thread.start()
    thread.join()
    assert alive() is None
