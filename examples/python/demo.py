"""Checks the type of tensor.c, with NumPy as the other side."""

import numpy as np

import tensor

# In and out again is the same memory.
table = np.arange(6.0).reshape(2, 3)
columns = np.from_dlpack(tensor.from_dlpack(table.T))
assert np.array_equal(columns, table.T) and np.shares_memory(columns, table)

# A reversed array would crash PyTorch, and __dlpack__ does not know its caller. So it copies.
backwards = tensor.from_dlpack(table[::-1], copy=False)
assert np.array_equal(np.from_dlpack(backwards), table[::-1])
try:
    np.from_dlpack(backwards, copy=False)
except BufferError as error:
    print("copy=False:", error)
else:
    raise AssertionError("copy=False did not raise")

# Buffers come in too, even those that DLPack cannot describe. Bytes stay read-only.
assert np.from_dlpack(tensor.from_dlpack(table.astype(">f8"))).tolist() == table.tolist()
letters = np.from_dlpack(tensor.from_dlpack(b"abc"))
assert letters.tolist() == [97, 98, 99] and not letters.flags.writeable
print("tensor.Tensor works")
