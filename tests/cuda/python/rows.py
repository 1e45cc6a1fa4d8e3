"""The benchmark's tables and their rows."""

import enum
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import gpu
import numpy as np
import timing
from workloads import WORKLOADS, M, Workload


class Task(enum.Enum):
    COPY = enum.auto()  # into a row-major destination that exists
    CONFORM = enum.auto()  # into a new row-major result, after releasing the one before
    SCAN = enum.auto()  # of bools, for a byte above 1
    UPLOAD = enum.auto()  # a COPY whose source is on the host


@dataclass
class Row:
    name: str
    task: Task
    workload: Workload
    pinned: bool = False  # an upload's source
    own_allocator: bool = False  # conform's, which hands out a block that it keeps

    @cached_property
    def memory(self) -> gpu.Array:
        """The source's shape and dtype. Its pages are never touched, so they cost nothing."""
        return np.empty(self.workload.shape, self.workload.dtype)

    @cached_property
    def view(self) -> gpu.Array:
        view: gpu.Array = self.workload.view(self.memory)
        return view

    @property
    def offset(self) -> int:
        """Of the view's first element in the memory, in bytes."""
        return self.view.ctypes.data - self.memory.ctypes.data


@dataclass
class Table:
    title: str
    baseline: str
    timer: Callable[[timing.Run], float]
    rows: list[Row]
    target: float | None = None  # for the geometric mean of dlx's speed over the baseline's


def large(name: str) -> Workload:
    return next(workload for workload in WORKLOADS if workload.name == name)


MATRIX, FRAME = large("column-major float32"), large("data frame float32 x13")
MATRIX_1MB = replace(MATRIX, name="1 MB column-major float32", large=(512, 512), small=(64, 64))
FRAME_1MB = replace(FRAME, name="1 MB data frame float32 x13", large=(13, 20_000), small=(13, 200))
IMAGE_1MB = Workload("1 MB HWC to CHW uint8", "uint8", (512, 640, 3), (8, 640, 3), (2, 0, 1))
COLUMNS_1MB = Workload(
    "1 MB every second column float32", "float32", (512, 1024), (4, 1024), step=2
)
BOOLS = Workload("256 MiB of bools", "uint8", (256 * M,), (M // 4,))
BOOLS_1MB = replace(BOOLS, name="1 MB of bools", large=(M,), small=(4096,))

TABLES = [
    Table(
        "Large copies",
        "a device-to-device cudaMemcpyAsync",
        timing.on_the_gpu,
        [Row(each.name, Task.COPY, each) for each in WORKLOADS],
        target=0.85,
    ),
    Table(
        "Copies of 1 MB",
        "a device-to-device cudaMemcpyAsync",
        timing.back_to_back,
        [
            Row(each.name, Task.COPY, each)
            for each in (MATRIX_1MB, FRAME_1MB, IMAGE_1MB, COLUMNS_1MB)
        ],
    ),
    Table(
        "Conform with cudaMalloc",
        "cudaFree, cudaMalloc and a device-to-device cudaMemcpyAsync",
        timing.until_finished,
        [Row(f"conform {each.name}", Task.CONFORM, each) for each in (MATRIX, MATRIX_1MB)],
    ),
    Table(
        "Conform with a caching allocator",
        "a device-to-device cudaMemcpyAsync",
        timing.until_finished,
        [
            Row(f"conform {each.name}, cached", Task.CONFORM, each, own_allocator=True)
            for each in (MATRIX, MATRIX_1MB)
        ],
    ),
    Table(
        "Scans of bools",
        "a device-to-device cudaMemcpyAsync of half the bytes, which is the same traffic",
        timing.until_finished,
        [Row(f"scan {each.name}", Task.SCAN, each) for each in (BOOLS, BOOLS_1MB)],
    ),
    Table(
        "Uploads with a relayout",
        "a host-to-device cudaMemcpyAsync from the same kind of memory",
        timing.until_finished,
        [
            Row(f"upload {each.name}, {kind}", Task.UPLOAD, each, pinned=kind == "pinned")
            for each in (MATRIX, FRAME_1MB)
            for kind in ("pinned", "pageable")
        ],
    ),
]
