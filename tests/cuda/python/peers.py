"""Frameworks as producers and consumers, each on a stream of its own that is not a default one.

With the stand-in, PyTorch and JAX work on the CPU, which rehearses all but their streams.
"""

import ctypes as c
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any

import gpu
import numpy as np
from binding import library, take


@dataclass
class Peer:
    module: str | None
    # An array that will hold the values, but not for a while yet. Its __dlpack__ is called within.
    produce: Callable[[Any, gpu.Array], AbstractContextManager[Any]]
    # Imports an offer, and computes with it at once.
    consume: Callable[[Any, gpu.Offer, gpu.Array], gpu.Array]

    def load(self) -> Any:
        return gpu.framework(self.module) if self.module else None


@contextmanager
def dlx_produce(_: Any, values: gpu.Array) -> Iterator[Any]:
    with (
        gpu.new_stream() as stream,
        gpu.uploaded(values) as ready,
        gpu.uploaded(0 * values) as late,
    ):
        gpu.delay(stream)
        gpu.memcpy(late, ready, values.nbytes, stream)
        yield gpu.Offer(gpu.borrowed(values, late), stream)


def dlx_consume(_: Any, offer: gpu.Offer, like: gpu.Array) -> gpu.Array:
    with gpu.new_stream() as stream:
        tensor = take(offer.__dlpack__(stream=stream, max_version=(1, 0)))
        result = gpu.download(tensor, like, stream)
    library.dlx_release(c.byref(tensor))
    return result


@contextmanager
def cupy_produce(cupy: Any, values: gpu.Array) -> Iterator[Any]:
    with cupy.cuda.Stream(non_blocking=True) as stream:
        ready = cupy.asarray(values)
        late = ready * 0.0  # which also compiles the kernel, before the delay
        stream.synchronize()
        gpu.delay(stream.ptr)
        cupy.multiply(ready, 1.0, out=late)
        yield late


def cupy_consume(cupy: Any, offer: gpu.Offer, _: gpu.Array) -> gpu.Array:
    with cupy.cuda.Stream(non_blocking=True):
        imported = cupy.from_dlpack(offer)
        return np.asarray((imported * 1.0).get())


def torch_stream(torch: Any) -> Any:
    return nullcontext() if gpu.ON_STANDIN else torch.cuda.stream(torch.cuda.Stream())


@contextmanager
def torch_produce(torch: Any, values: gpu.Array) -> Iterator[Any]:
    with torch_stream(torch):
        ready = torch.from_numpy(values).to("cpu" if gpu.ON_STANDIN else "cuda")
        late = ready * 0.0
        if not gpu.ON_STANDIN:
            torch.cuda.synchronize()
            gpu.delay(torch.cuda.current_stream().cuda_stream)
        torch.mul(ready, 1.0, out=late)
        yield late


def torch_consume(torch: Any, offer: gpu.Offer, _: gpu.Array) -> gpu.Array:
    with torch_stream(torch):
        imported = torch.from_dlpack(offer)
        return np.asarray((imported * 1.0).cpu().numpy())


@contextmanager
def jax_produce(jax: Any, values: gpu.Array) -> Iterator[Any]:
    """JAX keeps its streams to itself, so the delay is a long loop that counts up to the values."""
    steps = 10 if gpu.ON_STANDIN else 20_000
    count_up = jax.jit(lambda start: jax.lax.fori_loop(0, steps, lambda _, x: x + 1, start))
    yield count_up(jax.numpy.asarray(values - steps))


def jax_consume(jax: Any, offer: gpu.Offer, _: gpu.Array) -> gpu.Array:
    imported = jax.numpy.from_dlpack(offer)
    return np.asarray(imported * 2 / 2)


PEERS = {
    "dlx": Peer(None, dlx_produce, dlx_consume),
    "cupy": Peer("cupy", cupy_produce, cupy_consume),
    "torch": Peer("torch", torch_produce, torch_consume),
    "jax": Peer("jax", jax_produce, jax_consume),
}
