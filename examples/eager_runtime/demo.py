"""A tour of the eager runtime, with NumPy as the other side."""

import eager
import numpy as np

table = np.asfortranarray(np.arange(10.0).reshape(5, 2))

# Column-major input costs one copy, and copy=False says why it cannot do without.
x = eager.from_dlpack(table)
try:
    eager.from_dlpack(table, copy=False)
except BufferError as error:
    print("copy=False:", error)

# Ops, and the way back out: the same memory, marked read-only.
gram = eager.matmul(eager.transpose(x), x)
result = np.from_dlpack(gram)
assert np.array_equal(result, table.T @ table)
assert result.ctypes.data == gram.address and not result.flags.writeable

# The free route. This array is column-major and, since the runtime allocated it, aligned.
columns = np.from_dlpack(eager.transpose(x))
lazy = eager.from_dlpack(columns, copy=False, lazy=True)
assert lazy.pending and lazy.address == columns.ctypes.data
assert np.array_equal(np.from_dlpack(eager.add(lazy, lazy)), 2 * table.T)
print("imported for free:", lazy)

# A kernel that writes to every other column of somebody else's array.
wide = np.zeros((2, 4))
eager.matmul_into(wide[:, ::2], lazy, x)
assert np.array_equal(wide[:, ::2], result) and not wide[:, 1::2].any()
print(wide)
