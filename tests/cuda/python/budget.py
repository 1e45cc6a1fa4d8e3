"""Estimates the share of an H100's issue slots that a kernel needs to keep up with a device copy.

Above 100% it cannot keep up, whatever the memory does. A low share does not show that it can: the
estimate knows nothing of latency, caches, or the pipes behind the schedulers.

The launches are those that dlx_cuda_copy makes at full size, and sass.py counts a sample of their
blocks. tests/cuda/run-kernels --table prints the estimates.
"""

import ctypes as c
import math
import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import gpu
import numpy as np
import sass
from binding import Tensor, library
from workloads import WORKLOADS, Workload

# The model. Each scheduler issues one warp's instruction in a cycle. The clock and the speed of a
# copy are assumptions: 1.5 TB/s, read and then written, is 90% of the memory's 3.35 TB/s.
SMS, SCHEDULERS, CLOCK, COPIED_BYTES_PER_SECOND = 132, 4, 1.75e9, 1.5e12
SLOTS_PER_BYTE = SMS * SCHEDULERS * CLOCK / COPIED_BYTES_PER_SECOND

SAMPLE = 48  # blocks of each launch, at least
OBSERVER = c.CFUNCTYPE(None, c.c_char_p, c.c_uint32, c.c_void_p, c.c_size_t)
View = Callable[[gpu.Array], gpu.Array]


@dataclass(frozen=True)
class Case:
    """Copies a view of memory of this shape into every `dst_step`th element of a new array."""

    name: str
    dtype: str
    shape: tuple[int, ...]
    view: View
    result_dtype: str = ""
    dst_step: int = 1

    def tensors(self) -> tuple[Tensor, Tensor, int]:
        """The destination, the source, and the bytes copied. No page of the arrays is touched."""
        memory = np.empty(self.shape, self.dtype)
        src = self.view(memory)
        whole = np.empty((*src.shape, self.dst_step), self.result_dtype or self.dtype)
        start = (1 << 40) + src.ctypes.data - memory.ctypes.data
        return gpu.borrowed(whole[..., 0], 1 << 41), gpu.borrowed(src, start), src.nbytes


def case_of(workload: Workload, shape: tuple[int, ...]) -> Case:
    return Case(workload.name, workload.dtype, shape, workload.view, workload.result_dtype)


def every_second(memory: gpu.Array) -> gpu.Array:
    """Takes as many loops as the memory has axes, since no two of them can be fused."""
    return (memory.swapaxes(0, 1) if memory.ndim == 3 else memory)[..., ::2]


def more_cases() -> Iterator[Case]:
    """What the benchmark lacks: each narrow unit in 1, 2 and 3 loops, and rows of odd lengths."""
    for dtype in ("uint8", "float16", "float32"):
        for name, shape in {
            "1 loop": (1 << 28,),
            "2 loops": (16384, 16383),
            "3 loops": (512, 512, 1024),
            "2 odd loops": (16383, 16381),
            "3 odd loops": (645, 643, 1281),
            "3 odd loops, outermost short": (8191, 3, 16381),
            "3 odd loops, innermost short": (8191, 4099, 5),
        }.items():
            yield Case(f"every second {dtype}, {name}", dtype, shape, every_second)
        yield Case(f"{dtype} into every second", dtype, (1 << 27,), np.asarray, dst_step=2)
        yield Case(f"cropped {dtype}, odd", dtype, (16383, 8195), lambda memory: memory[:, 1:-1])
    yield Case("every second int8 to bool, odd", "int8", (16383, 16381), every_second, "bool")
    for dtype in ("float64", "complex128"):
        yield Case(f"every second {dtype}, 3 odd loops", dtype, (255, 253, 513), every_second)
    yield Case("seven odd axes reversed float64", "float64", (13, 11) * 3 + (13,), np.transpose)
    yield Case("column-major uint8, odd", "uint8", (16383, 16387), np.transpose)
    yield Case("column-major int8 to bool, odd", "int8", (16383, 16387), np.transpose, "bool")
    yield Case("256 columns of uint8, odd", "uint8", (1000001, 256), np.transpose)
    yield Case("column-major float16, odd", "float16", (8191, 16387), np.transpose)
    yield Case(
        "HWC to CHW uint8, odd", "uint8", (44, 1081, 1921, 3), lambda m: m.transpose(0, 3, 1, 2)
    )
    yield Case(
        "CHW to HWC uint8, odd", "uint8", (44, 3, 1081, 1921), lambda m: m.transpose(0, 2, 3, 1)
    )
    yield Case("mirrored image uint8, odd", "uint8", (44, 1081, 1921, 3), lambda m: m[:, :, ::-1])
    yield Case("last axis flipped uint8, odd", "uint8", (16383, 16387), lambda m: m[:, ::-1])


BENCHMARK = [case_of(workload, workload.large) for workload in WORKLOADS]
CASES = [*BENCHMARK, *more_cases()]


@dataclass
class Estimate:
    kernel: str  # of the launch with the most blocks
    share: float
    read: float  # as in traffic.py
    written: float
    stored: float  # bytes over those in the result: 1, but for the error of sampling


@cache
def kernels() -> dict[str, list[sass.Instruction]]:
    return sass.parse(Path(os.environ["DLX_TEST_SASS"]).read_text())


def launches(dst: Tensor, src: Tensor) -> list[tuple[int, str, bytes]]:
    """The blocks, the kernel and the parameters of each."""
    found = []

    def note(name: bytes, blocks: int, parameters: int, size: int) -> None:
        found.append((blocks, name.decode(), c.string_at(parameters, size)))

    observer = OBSERVER(note)
    library.standin_intercept(observer)
    try:
        gpu.copy(dst, src)
        gpu.synchronize()
    finally:
        library.standin_intercept(None)
    return found


def choose_blocks(blocks: int, sample: int) -> gpu.Array:
    """Evenly spread. The step has no small factor, since every nth block may lie at an edge."""
    step = max(blocks // sample, 1)
    while math.gcd(step, math.factorial(12)) != 1:
        step -= 1
    return np.arange(step // 2, blocks, step)


def estimate(case: Case, sample: int = SAMPLE) -> Estimate:
    dst, src, size = case.tensors()
    found = launches(dst, src)
    total: Counter[str] = Counter()
    for blocks, name, parameters in found:
        chosen = choose_blocks(blocks, sample)
        for key, count in sass.run(kernels()[name], chosen, parameters).items():
            total[key] += count * blocks // len(chosen)
    # Blocks at an edge do less, so a count is divided by the bytes that the same blocks store.
    stored = total["store_bytes"]
    return Estimate(
        kernel=max(found)[1].removeprefix("dlxi_"),
        share=total["issued"] / stored / SLOTS_PER_BYTE,
        read=total["load_sectors"] * sass.SECTOR / stored,
        written=total["store_sectors"] * sass.SECTOR / stored,
        stored=stored / size,
    )


def main() -> None:
    print("| Workload | Kernel | Read | Written | Issue slots (estimate) |")
    print("|---" * 5 + "|")
    for case in CASES:
        e = estimate(case)
        print(f"| {case.name} | {e.kernel} | {e.read:.2f} | {e.written:.2f} | {e.share:.0%} |")


if __name__ == "__main__":
    main()
