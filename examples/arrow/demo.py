"""An Arrow table feeds one model in TensorFlow, PyTorch and JAX, whose outputs return to Arrow."""

from collections.abc import Callable
from typing import Any

import jax.numpy as jnp
import loader
import numpy as np
import pyarrow as pa
import tensorflow as tf
import torch

ROWS, BATCH_ROWS = 100, 16
WEIGHTS = pa.table({"risk": [1, 0, -2, 0], "value": [0, 1, 0, -64]})
SCORES = pa.schema({"risk": pa.float64(), "value": pa.float32()})
VERDICTS = pa.schema({"risky": pa.bool_(), "valuable": pa.bool_()})

IMPORTS: dict[str, Callable[[Any], Any]] = {
    "TensorFlow": lambda x: tf.experimental.dlpack.from_dlpack(x.__dlpack__()),
    "PyTorch": torch.from_dlpack,
    "JAX": jnp.from_dlpack,
}


def make_table() -> pa.Table:
    """Each column has its own type and chunks. The slice starts inside a byte of the bools."""
    i = np.arange(ROWS + 3)
    columns = {
        "price": np.split(i / 4, [40]),
        "visits": np.split(i.astype(np.int32), [10, 70]),
        "age": [(i % 23).astype(np.uint8)],
        "member": np.split(i % 3 == 0, [29]),
    }
    return pa.table({name: pa.chunked_array(chunks) for name, chunks in columns.items()}).slice(3)


def address_of(producer: Any) -> int:
    return int(np.from_dlpack(producer).ctypes.data)


def in_numpy(table: pa.Table) -> Any:
    return np.column_stack([column.to_numpy() for column in table.columns])


def main() -> None:
    table = make_table()
    matrix = loader.to_matrix(table)
    expected = in_numpy(table) @ in_numpy(WEIGHTS)

    for name, take in IMPORTS.items():
        weights, scores, verdicts = take(loader.to_matrix(WEIGHTS)), [], []
        for batch in loader.batches(matrix, BATCH_ROWS):
            features = take(batch)
            assert address_of(features) == address_of(batch)
            output = features @ weights
            scores.append(loader.to_table(output, SCORES))
            verdicts.append(loader.to_table(output > 0, VERDICTS))

        assert np.array_equal(in_numpy(pa.concat_tables(scores)), expected)
        assert np.array_equal(in_numpy(pa.concat_tables(verdicts)), expected > 0)
        print(f"{name}: {len(scores)} batches were shared, and {ROWS} rows came back to Arrow")


if __name__ == "__main__":
    main()
