import eager
import numpy as np
import pytest
from arrays import placed, table


def tensor(*shape, dtype="float64"):
    return eager.from_dlpack(table(*shape).astype(dtype))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_add_and_matmul_agree_with_numpy(dtype):
    a, b = tensor(3, 4, dtype=dtype), tensor(5, 4, dtype=dtype)
    product = eager.matmul(eager.add(a, a), eager.transpose(b))
    assert (product.dtype, product.address % 64) == (dtype, 0)
    assert np.array_equal(np.from_dlpack(product), 2 * table(3, 4) @ table(5, 4).T)


def test_a_transpose_moves_nothing_and_a_second_one_cancels_it():
    x = tensor(2, 3, 4)
    once = eager.transpose(x)
    assert (once.shape, once.address, once.pending) == ((4, 3, 2), x.address, True)
    assert not eager.transpose(once).pending


def test_any_non_zero_byte_counts_as_one():
    mask = placed(np.uint8([0, 1, 2, 255, 0])).view(bool)
    assert eager.count_true(eager.from_dlpack(mask)) == 3


@pytest.mark.parametrize(
    "select", [lambda x: x[:3, :5], lambda x: x[:5, :3].T, lambda x: x[::-2, 1::2]]
)
def test_matmul_into_writes_its_elements_and_no_others(select):
    canvas, expected = placed(np.full((6, 10), -1.0), skew=3), np.full((6, 10), -1.0)
    eager.matmul_into(select(canvas), tensor(3, 4), tensor(4, 5))
    select(expected)[...] = table(3, 4) @ table(4, 5)
    assert np.array_equal(canvas, expected)


def test_matmul_into_takes_no_temporary_for_a_row_major_output():
    out, a, b = table(30, 50, skew=8), tensor(30, 4), tensor(4, 50)
    eager.limit_bytes(eager.bytes_in_use() + 1024)
    eager.matmul_into(out, a, b)
    assert np.array_equal(out, table(30, 4) @ table(4, 50))


def test_matmul_into_may_overwrite_its_own_input():
    array = table(3, 3)
    shared = eager.from_dlpack(array, copy=False)
    eager.matmul_into(array, shared, shared)
    assert np.array_equal(array, table(3, 3) @ table(3, 3))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: eager.add(tensor(2, 3), tensor(3, 2)), ValueError, r"`b`.*\[2,3\]"),
        (lambda: eager.add(tensor(2), tensor(2, dtype="float32")), ValueError, "float64"),
        (lambda: eager.add(tensor(2, dtype="int8"), tensor(2)), ValueError, "int8"),
        (lambda: eager.add(table(2), tensor(2)), TypeError, "use eager.from_dlpack"),
        (lambda: eager.matmul(tensor(2, 3), tensor(2, 3)), ValueError, "`b`"),
        (lambda: eager.matmul(tensor(3), tensor(3, 3)), ValueError, "`a`.*rank 2"),
        (lambda: eager.count_true(tensor(3)), ValueError, "mask"),
        (lambda: eager.matmul_into(table(2, 3), tensor(2, 2), tensor(2, 2)), ValueError, "out"),
        (lambda: eager.matmul_into(*[tensor(2, 2)] * 3), ValueError, "read-only"),
        (eager.Tensor, TypeError, "cannot create"),
    ],
)
def test_an_op_checks_its_arguments(call, error, message):
    with pytest.raises(error, match=message):
        call()
