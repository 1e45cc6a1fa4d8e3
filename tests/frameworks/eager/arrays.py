"""Arrays and producers for the eager runtime's tests."""

from dataclasses import replace
from typing import Any

import numpy as np
from structs import Answers, Dtype, HandBuilt, Struct

LAYOUT, ALIGNMENT, READ_ONLY, BOOL_VALUES, PACKING, DEVICE, REQUESTED = (1 << i for i in range(7))
DTYPE, BYTE_ORDER = 128, 256


def placed(values: Any, skew: int = 0) -> Any:
    """A row-major copy, `skew` bytes past a multiple of 64."""
    values = np.asarray(values)
    memory = np.empty(values.nbytes + 128, np.uint8)
    array: Any = np.ndarray(values.shape, values.dtype, memory, -memory.ctypes.data % 64 + skew)
    array[...] = values
    return array


def table(*shape: int, skew: int = 0) -> Any:
    return placed(np.arange(np.prod(shape), dtype=np.float64).reshape(shape), skew)


def hand_built(**fields: Any) -> HandBuilt:
    """The float64 values 0 to 5, as a versioned struct with any fields changed."""
    struct = Struct(Dtype(2, 64), (2, 3), (3, 1), table(6).tobytes(), 0)
    return HandBuilt(Answers(None, replace(struct, **fields)))


class Spy:
    """Notes the keywords of each request, and the capsule that answered it."""

    def __init__(self, source: Any, device: tuple[int, int] | None = None) -> None:
        self.source = source
        self.device = device or source.__dlpack_device__()
        self.requests: list[dict[str, Any]] = []
        self.capsule: Any = None

    def __dlpack_device__(self) -> tuple[int, int]:
        return self.device

    def __dlpack__(self, **keywords: Any) -> Any:
        self.requests.append(keywords)
        self.capsule = self.source.__dlpack__(**keywords)
        return self.capsule
