"""The speed of dlx_cuda_copy, PyTorch and CuPy, as fractions of a device-to-device cudaMemcpyAsync.

Every result is checked. On the stand-in this only rehearses: the workloads are small, the times
mean nothing, and the peers are PyTorch on the CPU (if it is installed) and NumPy in CuPy's place.
"""

import ctypes as c
import importlib.util
import statistics
import sys
from collections.abc import Callable
from typing import Any

import gpu
import numpy as np
from workloads import WORKLOADS, Prepared, Workload, prepare

Peers = dict[str, Callable[[Workload, Prepared], tuple[float, gpu.Array]]]

TARGET = 0.85
BATCHES, CALLS = (1, 1) if gpu.ON_STANDIN else (5, 10)


def seconds(run: Callable[[], object]) -> float:
    """The best batch's time for one call, by events on the legacy stream, which all here use."""
    start, end, milliseconds = c.c_void_p(), c.c_void_p(), c.c_float()
    stream, times = c.c_void_p(gpu.LEGACY_STREAM), []
    for event in start, end:
        gpu.cuda("cudaEventCreateWithFlags", c.byref(event), 0)
    for _ in range(BATCHES):
        if not gpu.ON_STANDIN:
            run()  # the GPU is busy with this while the host queues the batch
        gpu.cuda("cudaEventRecord", start, stream)
        for _ in range(CALLS):
            run()
        gpu.cuda("cudaEventRecord", end, stream)
        gpu.cuda("cudaEventSynchronize", end)
        gpu.cuda("cudaEventElapsedTime", c.byref(milliseconds), start, end)
        times.append(milliseconds.value / 1000 / CALLS)
    for event in start, end:
        gpu.cuda("cudaEventDestroy", event)
    return min(times)


def time_pytorch(workload: Workload, case: Prepared) -> tuple[float, gpu.Array]:
    torch = importlib.import_module("torch")
    device = "cpu" if gpu.ON_STANDIN else "cuda"
    src = workload.unflipped(torch.from_numpy(case.memory).to(device))
    dst = torch.from_numpy(np.zeros_like(case.expected)).to(device)

    def run() -> Any:
        return dst.copy_(src) if workload.flipped is None else src.flip(workload.flipped)

    return seconds(run), run().cpu().numpy()


def time_cupy(workload: Workload, case: Prepared) -> tuple[float, gpu.Array]:
    cupy = importlib.import_module("numpy" if gpu.ON_STANDIN else "cupy")
    src = workload.view(cupy.asarray(case.memory))
    dst = cupy.zeros(case.expected.shape, case.expected.dtype)
    taken = seconds(lambda: cupy.copyto(dst, src, casting="unsafe"))
    return taken, dst if gpu.ON_STANDIN else dst.get()


def measure(workload: Workload, peers: Peers) -> tuple[float, list[float]]:
    """The copy's traffic in GB/s, and the fractions of it: dlx's, then each peer's."""
    with prepare(workload) as case:
        size = case.expected.nbytes
        limit = seconds(lambda: gpu.memcpy(case.dst.data, case.base, size))
        times = [seconds(lambda: gpu.copy(case.dst, case.src))]
        if not case.is_right():
            sys.exit(f"{workload.name}: dlx's result is wrong")
        for name, peer in peers.items():
            taken, result = peer(workload, case)
            if not np.array_equal(result, case.expected):
                sys.exit(f"{workload.name}: {name} was given other work than dlx")
            times.append(taken)
    return 2 * size / limit / 1e9, [limit / taken for taken in times]


def main() -> None:
    peers: Peers = {"PyTorch": time_pytorch, "CuPy": time_cupy}
    for name, module in ("PyTorch", "torch"), ("CuPy", "numpy" if gpu.ON_STANDIN else "cupy"):
        if importlib.util.find_spec(module) is None:
            print(f"{name} is not installed, and is left out")
            del peers[name]
    chosen = [each for each in WORKLOADS if all(word in each.name for word in sys.argv[1:])]
    if not chosen:
        sys.exit("usage: bench.py [WORD OF A WORKLOAD'S NAME...]")
    rows = []
    print(f"| Workload | memcpy GB/s | dlx | {' | '.join(peers)} |\n{'|---' * (3 + len(peers))}|")
    for workload in chosen:
        traffic, row = measure(workload, peers)
        rows.append(row)
        cells = " | ".join(f"{fraction:.2f}" for fraction in row)
        print(f"| {workload.name} | {traffic:.0f} | {cells} |", flush=True)
    means = [statistics.geometric_mean(column) for column in zip(*rows, strict=True)]
    print(f"| geometric mean | | {' | '.join(f'{mean:.2f}' for mean in means)} |\n")
    slower = [each.name for each, row in zip(chosen, rows, strict=True) if max(row) > row[0]]
    if gpu.ON_STANDIN:
        print("A rehearsal: the results are right, and the figures mean nothing.")
    else:
        print(f"A geometric mean of at least {TARGET}: {'met' if means[0] >= TARGET else 'MISSED'}")
        print(f"Slower than {' or '.join(peers) or 'a peer'}: {', '.join(slower) or 'none'}")


if __name__ == "__main__":
    main()
