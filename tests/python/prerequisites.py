"""Succeeds where the NumPy harness can run: NumPy 2.1 is the first with versioned structs."""

import sys
from importlib.metadata import version

version("pytest")
version("ml_dtypes")
sys.exit([int(part) for part in version("numpy").split(".")[:2]] < [2, 1])
