"""How the baseline, dlx, PyTorch and CuPy each do a row of the benchmark.

With the stand-in, PyTorch works on the CPU, and NumPy takes CuPy's place.
"""

import ctypes as c
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import gpu
import numpy as np
from binding import Copy, DlxError, Layout, Needs, Tensor, library
from rows import Row, Task


@dataclass
class Trial:
    """A row that is ready to run, once its source has been filled."""

    source: int  # the address of the source's memory
    destination: int  # the address of as many bytes as the result has; some tasks leave them unused
    run: Callable[[], Any]  # a scan returns whether the bools are clean
    locate: Callable[[Any], int] | None = None  # the result's address, if not the destination


def keep_alive(thing: object, stack: ExitStack) -> None:
    """For something that is used only through its address."""
    stack.callback(lambda: thing)


def host_memory(row: Row, stack: ExitStack) -> gpu.Array:
    if not row.pinned:
        return np.empty_like(row.memory)
    address = stack.enter_context(gpu.allocated(row.memory.nbytes, pinned=True))
    raw = memoryview((c.c_char * row.memory.nbytes).from_address(address))
    return np.frombuffer(raw, row.memory.dtype).reshape(row.memory.shape)


def source_and_destination(row: Row, stack: ExitStack) -> tuple[int, int]:
    destination = stack.enter_context(gpu.allocated(row.view.nbytes))
    if row.task != Task.UPLOAD:
        return stack.enter_context(gpu.allocated(row.memory.nbytes)), destination
    memory = host_memory(row, stack)
    keep_alive(memory, stack)
    return memory.ctypes.data, destination


def baseline(row: Row, stack: ExitStack) -> Trial:
    source, destination = source_and_destination(row, stack)
    size = row.view.nbytes // (2 if row.task == Task.SCAN else 1)
    if row.task != Task.CONFORM or row.own_allocator:
        return Trial(source, destination, gpu.bound_memcpy(destination, source, size))
    block = c.c_void_p()
    free = gpu.bound_cuda("cudaFree", block)
    allocate = gpu.bound_cuda("cudaMalloc", c.byref(block), c.c_size_t(size))
    stack.callback(free)
    stack.callback(gpu.synchronize)

    def run() -> None:
        free()
        allocate()
        gpu.memcpy(block.value or 0, source, size)

    return Trial(source, destination, run)


def dlx(row: Row, stack: ExitStack) -> Trial:
    source, destination = source_and_destination(row, stack)
    device = gpu.CUDA if row.task != Task.UPLOAD else gpu.PINNED if row.pinned else gpu.CPU
    view = row.view.view(np.bool_) if row.task == Task.SCAN else row.view
    src, env = gpu.borrowed(view, source + row.offset, device), gpu.Env(gpu.LEGACY_STREAM)
    if row.task == Task.SCAN:
        return Trial(source, destination, dlx_scan(src, env))
    if row.task == Task.CONFORM:
        if row.own_allocator:
            env.allocate = gpu.Allocate(lambda *_: destination)
            env.deallocate = gpu.Deallocate(lambda *_: None)
        run = dlx_conform(src, env, stack)
        return Trial(source, destination, run, lambda result: result.data + result.byte_offset)
    dst = gpu.borrowed(np.empty(view.shape, row.workload.result_dtype), destination)
    copy = gpu.bound_dlx("dlx_cuda_copy", c.byref(dst), c.byref(src), c.byref(env))
    return Trial(source, destination, copy)


def dlx_conform(src: Tensor, env: gpu.Env, stack: ExitStack) -> Callable[[], Tensor]:
    tensor, needs = Tensor(), Needs(layout=Layout.ROW_MAJOR)
    result, original, size = c.byref(tensor), c.byref(src), c.sizeof(src)
    conform = gpu.bound_dlx("dlx_cuda_conform", result, c.byref(needs), c.byref(env), None)

    def run() -> Tensor:
        library.dlx_release(result)
        c.memmove(result, original, size)
        conform()
        return tensor

    keep_alive(env, stack)  # the last release calls its allocator
    stack.callback(library.dlx_release, result)
    return run


def dlx_scan(src: Tensor, env: gpu.Env) -> Callable[[], bool]:
    needs = Needs(clean_bools=True, copy=Copy.NEVER)
    conform = gpu.bound_dlx("dlx_cuda_conform", c.byref(src), c.byref(needs), c.byref(env), None)

    def run() -> bool:
        try:
            conform()
        except DlxError as error:
            if "COPY_NEEDED" not in str(error):
                raise
            return False
        return True

    return run


def pytorch(row: Row, stack: ExitStack) -> Trial:
    torch, workload = gpu.framework("torch"), row.workload
    device = "cpu" if gpu.ON_STANDIN else "cuda"
    dst = torch.empty(row.view.shape, dtype=getattr(torch, workload.result_dtype), device=device)
    if row.task == Task.UPLOAD:
        memory = torch.from_numpy(host_memory(row, stack))
    else:
        memory = torch.empty(workload.shape, dtype=getattr(torch, workload.dtype), device=device)
    src = workload.unflipped(memory)
    keep_alive(dst, stack)
    runs = {
        Task.COPY: lambda: (
            dst.copy_(src) if workload.flipped is None else src.flip(workload.flipped)
        ),
        Task.CONFORM: src.contiguous,
        Task.SCAN: lambda: int(src.max()) <= 1,
        # to() keeps a dense view's strides, so the GPU changes the layout, as it does for dlx.
        Task.UPLOAD: lambda: dst.copy_(src.to(device, non_blocking=True)),
    }
    return Trial(memory.data_ptr(), dst.data_ptr(), runs[row.task], lambda got: got.data_ptr())


def cupy(row: Row, stack: ExitStack) -> Trial:
    cp, workload = np if gpu.ON_STANDIN else gpu.framework("cupy"), row.workload
    dst = cp.empty(row.view.shape, workload.result_dtype)
    memory: Any = cp.empty(workload.shape, workload.dtype)
    src = workload.view(memory)
    keep_alive(dst, stack)

    def locate(array: Any) -> int:
        return int(array.ctypes.data if gpu.ON_STANDIN else array.data.ptr)

    def copy() -> Any:
        cp.copyto(dst, src, casting="unsafe")
        return dst

    if row.task == Task.UPLOAD:
        host = host_memory(row, stack)

        # set() is one transfer, where asarray() would first copy to pinned memory of its own.
        def upload() -> Any:
            np.copyto(memory, host) if gpu.ON_STANDIN else memory.set(host)
            return copy()

        return Trial(host.ctypes.data, locate(dst), upload, locate)
    runs = {
        Task.COPY: copy,
        Task.CONFORM: lambda: cp.ascontiguousarray(src),
        Task.SCAN: lambda: int(src.max()) <= 1,
    }
    return Trial(locate(memory), locate(dst), runs[row.task], locate)


SUBJECTS = {"baseline": baseline, "dlx": dlx, "PyTorch": pytorch, "CuPy": cupy}
PEERS = ("PyTorch", "CuPy")
