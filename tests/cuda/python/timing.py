"""Three ways to time a call. Each gives the median of several batches, in seconds for one call.

dlx, PyTorch and CuPy all work on the legacy default stream here.
"""

import ctypes as c
import statistics
import time
from collections.abc import Callable

import gpu

Run = Callable[[], object]

BATCHES = 1 if gpu.ON_STANDIN else 7
BATCH_SECONDS = 0.02
MOST_CALLS = 1 if gpu.ON_STANDIN else 200  # in a batch; CUDA's queue of launches holds them all


def calls_in_a_batch(run: Run) -> int:
    return max(1, min(MOST_CALLS, round(BATCH_SECONDS / wall_seconds(run, 1))))


def wall_seconds(run: Run, calls: int) -> float:
    gpu.synchronize()
    started = time.perf_counter()
    for _ in range(calls):
        run()
    gpu.synchronize()
    return (time.perf_counter() - started) / calls


def on_the_gpu(run: Run) -> float:
    """By events, for calls that keep the GPU busy for much longer than the host."""
    start, end, milliseconds = c.c_void_p(), c.c_void_p(), c.c_float()
    stream, calls, times = c.c_void_p(gpu.LEGACY_STREAM), calls_in_a_batch(run), []
    for event in start, end:
        gpu.cuda("cudaEventCreateWithFlags", c.byref(event), 0)
    for _ in range(BATCHES):
        run()  # the GPU is busy with this while the host queues the batch
        gpu.cuda("cudaEventRecord", start, stream)
        for _ in range(calls):
            run()
        gpu.cuda("cudaEventRecord", end, stream)
        gpu.cuda("cudaEventSynchronize", end)
        gpu.cuda("cudaEventElapsedTime", c.byref(milliseconds), start, end)
        times.append(milliseconds.value / 1000 / calls)
    for event in start, end:
        gpu.cuda("cudaEventDestroy", event)
    return statistics.median(times)


def back_to_back(run: Run) -> float:
    """Wall time with one wait after each batch, so the slower of host and GPU sets the figure."""
    calls = calls_in_a_batch(run)
    return statistics.median(wall_seconds(run, calls) for _ in range(BATCHES))


def until_finished(run: Run) -> float:
    """Wall time with a wait after each call, for calls that may block the host."""
    wait = gpu.bound_cuda("cudaStreamSynchronize", c.c_void_p(gpu.LEGACY_STREAM))

    def run_and_wait() -> None:
        run()
        wait()

    return back_to_back(run_and_wait)
