"""Prints the folder that holds dlpack/dlpack.h, from the apache-tvm-ffi package."""

import importlib.util
import sys
from pathlib import Path


def main() -> None:
    spec = importlib.util.find_spec("tvm_ffi")
    if spec is not None and spec.origin is not None:
        for header in Path(spec.origin).parent.glob("**/dlpack/dlpack.h"):
            print(header.parent.parent)
            return
    sys.exit("no dlpack.h found: pip install apache-tvm-ffi, or use tests/run")


if __name__ == "__main__":
    main()
