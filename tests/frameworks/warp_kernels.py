"""The matrix's op as Warp kernels. Warp compiles them from this source, at the first launch."""

from typing import Any

import warp as wp

wp.config.log_level = wp.LOG_WARNING
wp.set_module_options({"enable_backward": False})


def for_numbers(x: wp.array4d[Any], y: wp.array4d[wp.float64]) -> None:
    i, j, k, n = wp.tid()
    y[i, j, k, n] = wp.float64(2.0) * wp.float64(x[i, j, k, n])


def for_bool(x: wp.array4d[wp.bool], y: wp.array4d[wp.float64]) -> None:
    i, j, k, n = wp.tid()
    y[i, j, k, n] = wp.float64(x[i, j, k, n]) + wp.float64(2.0) * wp.float64(not x[i, j, k, n])


NUMBERS = [getattr(wp, f"{kind}{bits}") for kind in ("int", "uint") for bits in (8, 16, 32, 64)]
NUMBERS += [wp.float16, wp.bfloat16, wp.float32, wp.float64]

# Warp would compile the whole module again for each overload that it first meets in a launch.
GENERIC = wp.kernel(for_numbers)
KERNELS = {dtype: wp.overload(GENERIC, {"x": wp.array4d[dtype]}) for dtype in NUMBERS}
KERNELS[wp.bool] = wp.kernel(for_bool)


def operation(x: Any) -> Any:
    """A kernel has one rank, so this gives `x` leading axes of extent 1."""
    extra = 4 - x.ndim
    shape, strides = (1,) * extra + x.shape, (0,) * extra + x.strides
    lifted = wp.array(ptr=x.ptr, dtype=x.dtype, shape=shape, strides=strides, device="cpu")
    y = wp.empty(shape, dtype=wp.float64, device="cpu")
    wp.launch(KERNELS[x.dtype], shape, inputs=[lifted], outputs=[y], device="cpu")
    return y.numpy().flatten()
