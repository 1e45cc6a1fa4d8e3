"""A slow producer's table goes through dlx, transposed on a third stream, to a consumer."""

import ctypes as c
import itertools

import gpu
import numpy as np
import pytest
from binding import Device, Layout, Needs, Reason, call, take
from peers import PEERS

# Other values each time, since memory that is reused would still hold the last right answer.
offsets = itertools.count(1)


def hand_over(producer_name, consumer_name, producer_waits=True, consumer_waits=True):
    """Returns whether the consumer saw the right values."""
    producer, consumer = PEERS[producer_name], PEERS[consumer_name]
    try:
        producing, consuming = producer.load(), consumer.load()
    except gpu.Unavailable as reason:
        pytest.skip(str(reason))
    values = np.arange(96 * 160, dtype=np.float32).reshape(96, 160) + next(offsets)
    on_cpu = gpu.ON_STANDIN and consumer_name != "dlx"
    needs = Needs(layout=Layout.ROW_MAJOR, device=Device(gpu.CPU if on_cpu else gpu.CUDA, 0))
    call("dlx_cuda_init", 0)
    with gpu.new_stream() as stream, producer.produce(producing, values) as array:
        keywords = {"stream": stream if producer_waits else -1}
        tensor = take(
            array.__dlpack__(**keywords if array.__dlpack_device__()[0] == gpu.CUDA else {})
        )
        call("dlx_permute", c.byref(tensor), None)
        if producer_waits:
            gpu.delay(stream)  # so that the consumer's wait matters too
        source = gpu.conform(tensor, needs, stream)
        assert Reason.LAYOUT in Reason(tensor.copy_reasons)
        seen = consumer.consume(consuming, gpu.Offer(tensor, stream, consumer_waits), values.T)
        if source.release:
            source.release(source.context)
    return np.array_equal(seen, values.T)


@pytest.mark.parametrize("consumer", PEERS)
@pytest.mark.parametrize("producer", PEERS)
def test_the_consumer_sees_what_a_slow_producer_wrote(producer, consumer):
    # The first time, a framework compiles and loads kernels, which may wait for everything.
    assert hand_over(producer, consumer)
    assert hand_over(producer, consumer)


@pytest.mark.parametrize("missing", ["producer_waits", "consumer_waits"])
def test_a_missing_wait_shows(missing):
    """With dlx on both sides, since a framework may hide a missing wait by one of its own."""
    if gpu.ON_STANDIN:
        gpu.library.standin_expect_fault(True)
    try:
        assert not hand_over("dlx", "dlx", **{missing: False})
    finally:
        if gpu.ON_STANDIN:
            gpu.library.standin_expect_fault(False)
