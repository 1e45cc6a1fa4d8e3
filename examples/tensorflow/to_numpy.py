"""A TensorFlow tensor's legacy capsule reaches NumPy with no copy, marked read-only.

NumPy takes no bare capsule. Whoever has the tensor itself, from a TensorFlow recent enough to have
__dlpack__, can pass that to numpy.from_dlpack, and needs no dlx for it.
"""

from typing import Any

import numpy as np
import tensorflow as tf
from relay import Relay


def main() -> None:
    tensor = tf.constant([[1.0, 2.0], [3.0, 4.0]])
    capsule: Any = tf.experimental.dlpack.to_dlpack(tensor)
    try:
        np.from_dlpack(capsule)
    except (AttributeError, TypeError) as error:
        print(f"without dlx: {error}")

    # A legacy struct cannot say that its memory is immutable, so the relay assumes that it is.
    relay = Relay(capsule)
    array = np.from_dlpack(relay)
    assert np.array_equal(array, tensor.numpy())
    assert np.shares_memory(array, np.asarray(memoryview(tensor))) and relay.copy_reasons == 0
    assert not array.flags.writeable
    print(f"with dlx: {array.tolist()}, in TensorFlow's memory, read-only")


if __name__ == "__main__":
    main()
