"""The benchmark's workloads. Each copies a view into a row-major destination that exists."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import gpu
import numpy as np
from binding import Tensor

Shape = tuple[int, ...]


@dataclass(frozen=True)
class Workload:
    name: str
    dtype: str
    large: Shape  # of the source's memory; in WORKLOADS, at least 256 MiB of elements
    small: Shape  # for the stand-in: the same short axes, and still several blocks
    order: Shape = ()  # as in numpy.transpose
    flipped: int | None = None
    step: int = 1  # along the last axis
    to_bool: bool = False

    @property
    def shape(self) -> Shape:
        return self.small if gpu.ON_STANDIN else self.large

    @property
    def result_dtype(self) -> str:
        return "bool" if self.to_bool else self.dtype

    def unflipped(self, memory: Any) -> Any:
        """For NumPy, CuPy and PyTorch, which has no reversed views."""
        if self.order:
            permute = memory.permute if hasattr(memory, "permute") else memory.transpose
            memory = permute(self.order)
        return memory[..., :: self.step]

    def view(self, memory: Any) -> Any:
        view = self.unflipped(memory)
        if self.flipped is None:
            return view
        return view[(*[slice(None)] * self.flipped, slice(None, None, -1))]


T = (1, 0)
M = 1 << 20
IMAGES, FEW_ROWS = (44, 1080, 1920), (2, 40, 1920)
WORKLOADS = [
    Workload("column-major uint8", "uint8", (16384, 16384), (512, 512), T),
    Workload("column-major float16", "float16", (8192, 16384), (256, 512), T),
    Workload("column-major float32", "float32", (8192, 8192), (256, 256), T),
    Workload("column-major float32, odd", "float32", (8191, 8195), (383, 387), T),
    Workload("column-major float64", "float64", (4096, 8192), (128, 256), T),
    Workload("column-major complex128", "complex128", (4096, 4096), (128, 128), T),
    Workload("data frame float64 x2", "float64", (2, 16 * M), (2, 32768), T),
    Workload("data frame float32 x3", "float32", (3, 24 * M), (3, 49152), T),
    Workload("data frame float32 x13", "float32", (13, 6 * M), (13, 12288), T),
    Workload("data frame float32 x100", "float32", (100, 750_000), (100, 1520), T),
    Workload("rows to columns float32 13x", "float32", (6 * M, 13), (12288, 13), T),
    Workload("NCHW to NHWC float32", "float32", (336, 64, 56, 56), (1, 64, 56, 56), (0, 2, 3, 1)),
    Workload("NHWC to NCHW float32", "float32", (336, 56, 56, 64), (1, 56, 56, 64), (0, 3, 1, 2)),
    Workload("HWC to CHW uint8", "uint8", (*IMAGES, 3), (*FEW_ROWS, 3), (0, 3, 1, 2)),
    Workload("CHW to HWC uint8", "uint8", (44, 3, 1080, 1920), (2, 3, 40, 1920), (0, 2, 3, 1)),
    Workload(
        "attention heads float16", "float16", (32, 2048, 32, 64), (2, 32, 32, 64), (0, 2, 1, 3)
    ),
    Workload(
        "six axes reversed float32",
        "float32",
        (32, 16, 16, 16, 16, 32),
        (32, 16, 2, 2, 4, 32),
        (5, 4, 3, 2, 1, 0),
    ),
    Workload("last axis flipped float32", "float32", (8192, 8192), (8, 8192), flipped=1),
    Workload("last axis flipped uint8", "uint8", (16384, 16384), (16, 16384), flipped=1),
    Workload("first axis flipped float32", "float32", (8192, 8192), (8, 8192), flipped=0),
    Workload("BGR to RGB uint8", "uint8", (*IMAGES, 3), (*FEW_ROWS, 3), flipped=3),
    Workload("mirrored image uint8", "uint8", (*IMAGES, 3), (*FEW_ROWS, 3), flipped=2),
    Workload("every second column float32", "float32", (8192, 16384), (8, 16384), step=2),
    Workload("int8 to bool", "int8", (256 * M,), (M // 4,), to_bool=True),
    Workload("int8 to bool, column-major x16", "int8", (16, 16 * M), (16, 32768), T, to_bool=True),
]


@dataclass
class Prepared:
    memory: gpu.Array  # the source's, on the host
    expected: gpu.Array
    dst: Tensor
    src: Tensor
    base: int  # the source's memory on the GPU

    def is_right(self) -> bool:
        """By bytes, since a download of bools would normalise them."""
        expected = self.expected.view(np.uint8)
        found = gpu.download(gpu.borrowed(expected, self.dst.data), expected)
        return bool(np.array_equal(found, expected))


@contextmanager
def prepare(workload: Workload) -> Iterator[Prepared]:
    """Makes the data and the expected result with NumPy, which suits only the stand-in's sizes."""
    shape, dtype = workload.shape, np.dtype(workload.dtype)
    noise = np.random.default_rng(1).bytes(int(np.prod(shape)) * dtype.itemsize)
    memory = (np.frombuffer(noise, np.uint8) & 63).view(dtype).reshape(shape)
    view = workload.view(memory)
    expected = view.astype(workload.result_dtype, order="C")
    with gpu.uploaded(memory) as base, gpu.uploaded(np.zeros_like(expected)) as target:
        src = gpu.borrowed(view, base + view.ctypes.data - memory.ctypes.data)
        yield Prepared(memory, expected, gpu.borrowed(expected, target), src, base)
