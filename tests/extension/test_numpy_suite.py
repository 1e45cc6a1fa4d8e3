"""NumPy's own DLPack tests, from its installed package, against the type of tensor.c.

Their `np` is replaced. Its from_dlpack goes through tensor.from_dlpack, and the arrays that they
ask for a capsule answer through tensor.Tensor."""

import numpy as np
import pytest
from arrays import placed

import tensor

suite = pytest.importorskip("numpy._core.tests.test_dlpack")

# docs/python.md has the same list. Each ends in the exception named, and the rest of what it would
# check is in the other files here.
FAIL_BY_DESIGN = {
    "test_dunder_dlpack_stream": (
        (ValueError, AssertionError),
        "a stream on the CPU is a ValueError, and not in NumPy's words",
    ),
    "test_strides_not_multiple_of_itemsize": (
        pytest.fail.Exception,
        "it is copied through the buffer protocol, not refused",
    ),
    "test_invalid_byte_swapping": (
        pytest.fail.Exception,
        "it is copied through the buffer protocol, not refused",
    ),
    "test_readonly": (pytest.fail.Exception, "a legacy consumer gets a copy, not an error"),
    "test_invalid_dtype[datetime64]": (
        pytest.fail.Exception,
        "the scalar offers a buffer of bytes",
    ),
}


class Routed(np.ndarray):
    def as_tensor(self):
        return tensor.from_dlpack(super().__dlpack__(max_version=(1, 0)))

    def __dlpack__(self, **keywords):
        return self.as_tensor().__dlpack__(**keywords)

    def __dlpack_device__(self):
        return self.as_tensor().__dlpack_device__()


class NumPy:
    def __getattr__(self, name):
        return getattr(np, name)

    def arange(self, *arguments, **keywords):
        """Aligned to 64 bytes, or whether a legacy export is a copy would be up to malloc."""
        return placed(np.arange(*arguments, **keywords)).view(Routed)

    def from_dlpack(self, source, **keywords):
        return np.from_dlpack(tensor.from_dlpack(source, **keywords)).view(Routed)


@pytest.fixture(autouse=True)
def through_the_type(request, monkeypatch):
    monkeypatch.setattr(suite, "np", NumPy())
    for name in FAIL_BY_DESIGN.keys() & {request.node.name, request.node.originalname}:
        raises, reason = FAIL_BY_DESIGN[name]
        request.applymarker(pytest.mark.xfail(reason=reason, raises=raises, strict=True))


globals().update({name: value for name, value in vars(suite).items() if name.startswith("Test")})
