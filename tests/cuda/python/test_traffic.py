"""The kernels waste little on the benchmark's workloads, by the stand-in's counts."""

import ctypes as c

import gpu
import numpy as np
import pytest
from binding import call
from traffic import count, last_kernel
from workloads import WORKLOADS


def kernel_at_full_size(workload):
    """The launch is captured and thrown away, so the addresses need no memory behind them."""
    memory = np.empty(workload.large, workload.dtype)
    view, graph = workload.view(memory), c.c_void_p()
    result = np.empty(view.shape, workload.result_dtype)
    assert result.nbytes >= 256 << 20
    src = gpu.borrowed(view, (1 << 40) + view.ctypes.data - memory.ctypes.data)
    call("dlx_cuda_init", 0)
    with gpu.new_stream() as stream:
        gpu.cuda("cudaStreamBeginCapture", c.c_void_p(stream), 0)
        gpu.copy(gpu.borrowed(result, 1 << 41), src, stream)
        gpu.cuda("cudaStreamEndCapture", c.c_void_p(stream), c.byref(graph))
    gpu.cuda("cudaGraphDestroy", graph)
    return last_kernel()


@pytest.mark.parametrize("workload", WORKLOADS, ids=lambda workload: workload.name)
def test_a_workload_takes_one_launch_with_wide_accesses_and_whole_sectors(workload):
    traffic = count(workload)
    assert traffic.launches == 1 and traffic.kernel == kernel_at_full_size(workload)
    # A wide load may not cover the gaps of a view.
    assert traffic.load_width >= (12 if workload.step == 1 else 4)
    assert traffic.store_width >= (16 if traffic.kernel.startswith("transpose") else 3.5)
    assert traffic.read <= 1.25 * workload.step and traffic.written <= 1.25
    assert traffic.turns <= (2 if traffic.kernel.startswith("transpose") else 10)
    assert traffic.instructions <= 13
