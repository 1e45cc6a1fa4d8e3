"""What conforming an array must give, worked out with NumPy from the documented rules."""

from typing import Any

import numpy as np
from binding import Copy, Layout, Needs, Reason
from numpy.typing import NDArray


def used_strides(array: NDArray[Any]) -> list[int]:
    """The strides that lead from one element to another."""
    pairs = zip(array.strides, array.shape, strict=True)
    return [stride for stride, extent in pairs if extent > 1 and array.size]


def first_block(array: NDArray[Any], rank: int) -> NDArray[Any]:
    """The last `rank` axes, at index 0 of all the others."""
    index: Any = (*[0] * (array.ndim - rank), ...)
    block: NDArray[Any] = array[index]
    return block


def has_pitched_rows(array: NDArray[Any], dense_axes: int = 1) -> bool:
    """Each block of the dense axes is contiguous, and no axis steps back into the one after it."""
    if array.size == 0:
        return True
    outer = max(array.ndim - dense_axes, 0)
    block = first_block(array, dense_axes)
    least = block.nbytes
    for axis in reversed(range(outer)):
        stride = array.strides[axis] if array.shape[axis] > 1 else least
        if stride < least:
            return False
        least = stride * array.shape[axis]
    return block.flags.c_contiguous


def is_matrix(array: NDArray[Any]) -> bool:
    if array.ndim < 2 or array.size == 0:
        return array.flags.c_contiguous
    matrix = first_block(array, 2)
    pitched = has_pitched_rows(matrix) or has_pitched_rows(matrix.T)
    return pitched and has_layout(array, Layout.FORWARD)


def has_layout(array: NDArray[Any], layout: int, dense_axes: int = 1) -> bool:
    match layout:
        case Layout.FORWARD:
            return all(stride >= 0 for stride in used_strides(array))
        case Layout.DENSE:
            return array.transpose(np.argsort([-s for s in array.strides])).flags.c_contiguous
        case Layout.ROW_MAJOR:
            return array.flags.c_contiguous
        case Layout.COLUMN_MAJOR:
            return array.flags.f_contiguous
        case Layout.PITCHED_ROWS:
            return has_pitched_rows(array, dense_axes)
        case Layout.PITCHED_COLUMNS:
            return has_pitched_rows(array.T, dense_axes)
        case Layout.MATRIX:
            return is_matrix(array)
    return True


def has_aligned_pitch(array: NDArray[Any], needs: Needs) -> bool:
    if array.size == 0 or needs.pitch_alignment == 0:
        return True
    rows = array.T if needs.layout == Layout.PITCHED_COLUMNS else array
    starts = first_block(rows.T, max(rows.ndim - max(needs.dense_axes, 1), 0))
    return all(stride % needs.pitch_alignment == 0 for stride in used_strides(starts))


def meets_strides(array: NDArray[Any], needs: Needs) -> bool:
    dense_axes = max(needs.dense_axes, 1)
    return has_layout(array, needs.layout, dense_axes) and has_aligned_pitch(array, needs)


def is_aligned(array: NDArray[Any], needs: Needs) -> bool:
    element = array.itemsize if needs.aligned_elements else 1
    alignment: int = max(needs.alignment, needs.pitch_alignment, element)
    return array.size == 0 or array.ctypes.data % alignment == 0


def reasons_to_copy(
    array: NDArray[Any], needs: Needs, dtype: np.dtype[Any], versioned: bool = True
) -> Reason:
    reasons = Reason(0)
    if not has_layout(array, needs.layout, max(needs.dense_axes, 1)):
        reasons |= Reason.LAYOUT
    if not is_aligned(array, needs) or not has_aligned_pitch(array, needs):
        reasons |= Reason.ALIGNMENT
    may_write = (needs.writable or not versioned) and not needs.trust_no_writes
    if may_write and (needs.assume_read_only or not array.flags.writeable) and array.size:
        reasons |= Reason.READ_ONLY
    if needs.copy == Copy.ALWAYS:
        reasons |= Reason.REQUESTED
    scans = needs.clean_bools if array.dtype == np.bool_ else dtype == np.bool_
    if not reasons and scans and not needs.trust_bools and (array.view(np.uint8) > 1).any():
        reasons |= Reason.BOOL_VALUES
    return reasons


def copied_bytes(array: NDArray[Any], dtype: np.dtype[Any]) -> bytes:
    """Bytes are compared, since random floats hold NaNs."""
    copy: NDArray[Any] = array.view(np.uint8) != 0 if np.bool_ in (array.dtype, dtype) else array
    return copy.tobytes()


def place_of(array: NDArray[Any]) -> tuple[object, ...]:
    """Equal for two arrays exactly if they have the same elements at the same addresses."""
    return array.dtype, array.shape, array.size and array.ctypes.data, used_strides(array)


def can_cast(dtype: np.dtype[Any], target: np.dtype[Any]) -> bool:
    """Whether DLX_CAST_ROUND allows it, between two of NumPy's own dtypes."""
    return target.kind in {"b": "iuf", "i": "iuf", "u": "iuf", "f": "f", "c": "c"}[dtype.kind]


def cast(array: NDArray[Any], dtype: np.dtype[Any]) -> NDArray[Any]:
    """astype, without warnings, and with any bool byte that is not 0 as 1."""
    with np.errstate(all="ignore"):
        return np.asarray(array.view(np.uint8) != 0 if array.dtype == bool else array).astype(dtype)


def same_numbers(found: NDArray[Any], expected: NDArray[Any]) -> bool:
    """The same bits, except that any NaN will do for a NaN."""
    if (found.dtype, found.shape) != (expected.dtype, expected.shape):
        return False
    if found.tobytes() == expected.tobytes():
        return True
    left, right = (array.flatten().view(found.real.dtype) for array in (found, expected))
    bits = f"u{left.itemsize}"
    with np.errstate(all="ignore"):
        return bool(
            np.all((left.view(bits) == right.view(bits)) | np.isnan(left) & np.isnan(right))
        )
