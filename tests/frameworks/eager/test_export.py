import eager
import numpy as np
import pytest
import structs
from arrays import table
from exchange_table import Table
from structs import IS_COPIED, READ_ONLY, Dtype

VERSIONED = {"max_version": (1, 0)}


def values_in(capsule):
    return np.array(structs.read(capsule).patterns(), np.uint64).view(np.float64).tolist()


def test_numpy_gets_the_same_memory_read_only():
    tensor = eager.from_dlpack(table(3, 4))
    array = np.from_dlpack(tensor, device="cpu", copy=False)
    assert array.ctypes.data == tensor.address and not array.flags.writeable
    assert tensor.__dlpack_device__() == (1, 0)


@pytest.mark.parametrize(
    ("max_version", "name"),
    [
        (None, b"dltensor"),
        ((0, 8), b"dltensor"),
        ((1, 0), b"dltensor_versioned"),
        ((2, 0), b"dltensor_versioned"),
    ],
)
def test_max_version_picks_the_struct(max_version, name):
    capsule = eager.from_dlpack(table(3)).__dlpack__(max_version=max_version)
    assert structs.capsule_name(capsule) == name and values_in(capsule) == [0, 1, 2]


@pytest.mark.parametrize(
    ("copy", "flags"), [(None, READ_ONLY), (False, READ_ONLY), (True, IS_COPIED)]
)
def test_the_flags_say_whether_there_was_a_copy(copy, flags):
    tensor = eager.from_dlpack(table(3), copy=True)
    capsule = tensor.__dlpack__(copy=copy, dl_device=(1, 0), stream=None, **VERSIONED)
    assert structs.read(capsule).flags == flags and values_in(capsule) == [0, 1, 2]
    assert (structs.address_in(capsule) != tensor.address) == bool(copy)


def test_a_legacy_consumer_cannot_be_told_read_only_and_so_gets_a_copy_unless_it_insists():
    tensor = eager.from_dlpack(table(3))
    assert structs.address_in(tensor.__dlpack__()) != tensor.address
    assert structs.address_in(tensor.__dlpack__(copy=False)) == tensor.address


def test_a_pending_transpose_leaves_as_strides_but_not_for_a_legacy_consumer():
    tensor = eager.transpose(eager.from_dlpack(table(2, 3)))
    shared, legacy = tensor.__dlpack__(**VERSIONED), tensor.__dlpack__()
    assert (structs.read(shared).strides, structs.read(legacy).strides) == ((1, 3), (2, 1))
    assert values_in(shared) == values_in(legacy) == [0, 3, 1, 4, 2, 5]


def test_a_pending_reversal_is_carried_out():
    capsule = eager.from_dlpack(table(3)[::-1], lazy=True).__dlpack__(**VERSIONED)
    assert structs.read(capsule).strides == (1,) and values_in(capsule) == [2, 1, 0]


@pytest.mark.parametrize(
    ("keywords", "error", "message"),
    [
        ({"stream": 1}, ValueError, "stream must be None"),
        ({"stream": "default"}, TypeError, "integer"),
        ({"dl_device": (10, 0)}, BufferError, "rocm:0"),
        ({"dl_device": (10, 0), "copy": False}, BufferError, "is needed on rocm:0"),
        ({"dl_device": "cpu"}, TypeError, "2"),
        ({"max_version": 1}, TypeError, "2"),
        ({"copy": np.zeros(2)}, ValueError, "ambiguous"),
    ],
)
def test_a_bad_request_gets_a_clear_error(keywords, error, message):
    with pytest.raises(error, match=message):
        eager.from_dlpack(table(3)).__dlpack__(**keywords)


def test_the_table_exports_describes_and_imports():
    api, tensor = Table(eager.Tensor), eager.transpose(eager.from_dlpack(table(2, 3)))
    assert api.functions.version[0] == 1 and api.current_stream((1, 0)) is None
    assert api.describe(tensor) == (tensor.address, (1, 0), Dtype(2, 64), [3, 2], [1, 3])
    capsule = api.from_object(tensor)
    assert (structs.address_in(capsule), structs.read(capsule).flags) == (tensor.address, READ_ONLY)
    assert np.array_equal(np.from_dlpack(api.to_object(capsule)), table(2, 3).T)


def test_the_table_allocates_writable_memory_that_comes_back_without_a_copy():
    api = Table(eager.Tensor)
    capsule = api.allocate(Dtype(0, 16), (2, 5))
    address = structs.address_in(capsule)
    assert structs.read(capsule).flags == 0
    tensor = api.to_object(capsule)
    assert (tensor.address, tensor.dtype, tensor.shape) == (address, "int16", (2, 5))


@pytest.mark.parametrize(
    ("shape", "device", "message"),
    [((-1,), (1, 0), "BufferError.*negative"), ((4,), (10, 0), "BufferError.*rocm:0")],
)
def test_the_table_reports_a_failed_allocation_once(shape, device, message):
    with pytest.raises(RuntimeError, match=message):
        Table(eager.Tensor).allocate(Dtype(2, 32), shape, device)
