"""The examples of each release build against these headers, with no warning."""

import os
import shutil
import sys
import sysconfig
from pathlib import Path

import pytest
from commands import ROOT, run
from releases import CUDA_HEADERS, FIRST_RELEASE, each_release, needs_cuda

PYTHON_INCLUDE = Path(sysconfig.get_path("include"))
TENSORFLOW_INCLUDE = Path(os.environ["TENSORFLOW_INCLUDE"])
EXTENSION = ["-shared", "-fPIC", "-isystem", PYTHON_INCLUDE]
CUDA_RUNTIME = [*CUDA_HEADERS, f"-L{os.environ.get('CUDA_LIBRARIES')}", "-lcudart"]

needs_python = pytest.mark.skipif(
    not (PYTHON_INCLUDE / "Python.h").exists(), reason="there is no Python.h"
)
needs_tensorflow = pytest.mark.skipif(
    not TENSORFLOW_INCLUDE.exists(), reason="tests/run --frameworks has not installed TensorFlow"
)


def build(output, *arguments):
    """The release's own headers are not on the include path."""
    paths = [f"-I{ROOT}", "-isystem", os.environ["DLPACK_INCLUDE"]]
    warnings = ["-Wall", "-Wextra", "-Werror"]
    run(os.environ.get("CC", "cc"), "-std=c99", *warnings, *paths, *arguments, "-o", output)
    return output


def sources(folder):
    found = sorted(folder.glob("*.c"))
    assert found
    return found


@each_release
def test_the_c_examples_run(release, tmp_path):
    for source in sources(release / "examples"):
        run(build(tmp_path / source.stem, source, "-pthread", "-fopenmp"))


@each_release
@needs_python
def test_the_eager_runtime_runs_its_demo(release, tmp_path):
    folder = release / "examples/eager_runtime"
    build(tmp_path / "eager.so", *EXTENSION, *sources(folder))
    run(sys.executable, folder / "demo.py", env={"PYTHONPATH": str(tmp_path)})


@each_release
@needs_cuda
def test_the_cuda_examples_link(release, tmp_path):
    for source in sources(release / "examples/cuda"):
        build(tmp_path / source.stem, source, *CUDA_RUNTIME)


@each_release
@needs_cuda
def test_the_cuda_part_of_the_eager_runtime_compiles(release, tmp_path):
    for source in sources(release / "examples/eager_runtime/cuda"):
        build(tmp_path / "output.o", "-c", *CUDA_HEADERS, source)


@each_release
@needs_python
def test_the_extension_for_tensorflow_compiles(release, tmp_path):
    build(tmp_path / "relay_core.so", *EXTENSION, *sources(release / "examples/tensorflow"))


@each_release
@needs_tensorflow
def test_the_example_for_the_c_api_of_tensorflow_compiles(release, tmp_path):
    for source in sources(release / "examples/tensorflow/c"):
        build(tmp_path / "output.o", "-c", "-isystem", TENSORFLOW_INCLUDE, source)


@needs_cuda
def test_the_first_dlx_cuda_h_links_with_this_dlx_h(tmp_path):
    """It uses only the public API. Later ones require the dlx.h of their own version."""
    shutil.copy(FIRST_RELEASE / "dlx_cuda.h", tmp_path)
    source = shutil.copy(FIRST_RELEASE / "examples/cuda/table.c", tmp_path)
    build(tmp_path / "table", source, *CUDA_RUNTIME)
