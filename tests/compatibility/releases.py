"""The releases that `run` has unpacked, and what this machine can compile them with."""

import os
from pathlib import Path

import pytest

RELEASES = Path(os.environ["RELEASES"])
FIRST_RELEASE = RELEASES / "0.1.0"
each_release = pytest.mark.parametrize("release", sorted(RELEASES.iterdir()), ids=os.path.basename)

CUDA_INCLUDE = os.environ.get("CUDA_INCLUDE")
CUDA_HEADERS = ["-isystem", CUDA_INCLUDE] if CUDA_INCLUDE else []
needs_cuda = pytest.mark.skipif(not CUDA_INCLUDE, reason="there is no CUDA toolkit")
