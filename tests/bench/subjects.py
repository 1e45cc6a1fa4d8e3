"""subjects.c and the peers, as calls that can be timed."""

import ctypes
import importlib.util
import time
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from workloads import Array, Workload

torch: Any = importlib.import_module("torch") if importlib.util.find_spec("torch") else None
if torch is not None:
    torch.set_num_threads(1)

Call = Callable[[], object]
CODES = {"i": 0, "u": 1, "f": 2, "c": 5, "b": 6}


def load(path: str) -> ctypes.CDLL:
    library = ctypes.CDLL(path)
    pointer, size, number = ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int
    library.bench_plain.argtypes = [pointer, pointer, size, number, size, number]
    library.bench_allocate_and_memcpy.argtypes = [pointer, size]
    library.bench_view.argtypes = [pointer, number, number, number, pointer, pointer]
    library.bench_view.restype = pointer
    library.bench_free.argtypes = [pointer]
    library.bench_copy.argtypes = [pointer, pointer, size, number]
    library.bench_plan.argtypes = [pointer, pointer, size]
    library.bench_plan.restype = ctypes.c_char_p
    library.bench_conform.argtypes = [pointer, pointer, number]
    library.bench_hand_over.argtypes = [pointer, number]
    library.bench_share.argtypes = [pointer, number, number]
    return library


def best_times(calls: dict[str, Call], rounds: int) -> dict[str, float]:
    """The least seconds of each call. They take turns, so that all meet the same noise."""
    best = dict.fromkeys(calls, float("inf"))
    for _ in range(rounds):
        for name, call in calls.items():
            start = time.perf_counter()
            call()
            best[name] = min(best[name], time.perf_counter() - start)
    return best


def malloc_and_free(library: ctypes.CDLL, times: int) -> Call:
    return lambda: library.bench_malloc_and_free(times)


class Case:
    """A workload's memory, and the ways to copy it."""

    def __init__(self, workload: Workload, library: ctypes.CDLL) -> None:
        self.workload, self.library = workload, library
        self.source = workload.source()
        self.destination = workload.destination(self.source)
        self.src, self.dst = self._view(self.source), self._view(self.destination)
        assert isinstance(self.source.base, np.ndarray)
        self.memory: int = self.source.base.ctypes.data
        self.size: int = self.source.nbytes

    def __del__(self) -> None:
        self.library.bench_free(self.src)
        self.library.bench_free(self.dst)

    def _view(self, array: Array) -> int:
        shape = np.array(array.shape, np.int64)
        strides = np.array(array.strides, np.int64) // array.itemsize
        kind = CODES[array.dtype.kind], 8 * array.itemsize, array.ndim
        address = array.ctypes.data
        return int(self.library.bench_view(address, *kind, shape.ctypes.data, strides.ctypes.data))

    def plain(self, streaming: bool, threads: int = 1, times: int = 1) -> Call:
        places = self.destination.ctypes.data, self.memory
        return lambda: self.library.bench_plain(*places, self.size, streaming, threads, times)

    def dlx(self, library: ctypes.CDLL, threads: int = 1, times: int = 1) -> Call:
        return lambda: library.bench_copy(self.dst, self.src, threads, times)

    def plan(self, threads: int = 1) -> str:
        return str(self.library.bench_plan(self.dst, self.src, threads).decode())

    def conform(self, library: ctypes.CDLL) -> Call:
        return lambda: library.bench_conform(self.dst, self.src, False)

    def allocate_and_memcpy(self) -> Call:
        return lambda: self.library.bench_allocate_and_memcpy(self.memory, self.size)

    def numpy(self, allocating: bool) -> Call:
        if allocating:
            return lambda: np.ascontiguousarray(self.source, self.destination.dtype)
        return lambda: np.copyto(self.destination, self.source, casting="unsafe")

    def pytorch(self, allocating: bool) -> Call:
        """PyTorch has no negative strides: it reverses by `flip`, which always allocates."""
        backward = [axis for axis, stride in enumerate(self.source.strides) if stride < 0]
        source: Any = torch.from_numpy(np.flip(self.source, tuple(backward)))
        destination: Any = torch.from_numpy(self.destination)
        if backward:
            return lambda: source.flip(backward)
        if not allocating:
            return lambda: destination.copy_(source)
        if source.dtype != destination.dtype:
            return lambda: source.to(destination.dtype, memory_format=torch.contiguous_format)
        return lambda: source.contiguous()

    def hand_over(self, library: ctypes.CDLL, times: int) -> Call:
        if library.bench_hand_over(self.src, times) != times:
            raise AssertionError("the deleter did not run once for each hand-over")
        return lambda: library.bench_hand_over(self.src, times)

    def share(self, library: ctypes.CDLL, first: bool, times: int) -> Call:
        if library.bench_share(self.src, first, times) != 1 + first * times:
            raise AssertionError("the owner was not released once for each tensor")
        return lambda: library.bench_share(self.src, first, times)

    def scratch_bytes(self, library: ctypes.CDLL) -> int:
        allocated = ctypes.c_size_t.in_dll(library, "bench_allocated")
        allocated.value = 0
        self.check(self.dlx(library))
        return allocated.value

    @cached_property
    def expected(self) -> Array:
        return np.ascontiguousarray(self.source, self.destination.dtype).view(np.uint8)

    def check(self, call: Call) -> None:
        """The call either returns its result or writes it to the destination."""
        self.destination.view(np.uint8).fill(0xAA)
        returned = call()
        result = np.asarray(returned) if hasattr(returned, "shape") else self.destination
        if not np.array_equal(result.view(np.uint8), self.expected):
            raise AssertionError(f"wrong result: {self.workload}")

    def check_conform(self, library: ctypes.CDLL) -> None:
        self.destination.view(np.uint8)[...] = self.expected
        if not library.bench_conform(self.dst, self.src, True):
            raise AssertionError(f"wrong result of dlx_conform: {self.workload}")
