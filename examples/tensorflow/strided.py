"""A column-major array and a reversed one reach TensorFlow, and an op runs on them."""

import numpy as np
import tensorflow as tf
from relay import PRESETS, Relay


def main() -> None:
    column_major = np.asfortranarray(np.arange(10.0).reshape(5, 2))
    backwards = np.arange(10)[::-1]
    for name, array in ("column-major", column_major), ("reversed", backwards):
        try:
            tf.experimental.dlpack.from_dlpack(array.__dlpack__())
        except tf.errors.InvalidArgumentError as error:
            print(f"{name}, without dlx: {error.message}")

        relay = Relay(array, **PRESETS["tensorflow"])
        doubled = 2 * tf.experimental.dlpack.from_dlpack(relay.__dlpack__())
        assert np.array_equal(doubled.numpy(), 2 * array)
        print(f"{name}, with dlx: doubled, it is {doubled.numpy().tolist()}")


if __name__ == "__main__":
    main()
