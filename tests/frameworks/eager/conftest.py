import gc

import eager
import pytest


def settled_bytes_in_use():
    if eager.bytes_in_use():  # a collection is slow with the frameworks loaded
        gc.collect()
    return eager.bytes_in_use()


@pytest.fixture(autouse=True)
def nothing_leaks():
    before = settled_bytes_in_use()
    yield
    eager.limit_bytes(None)
    assert settled_bytes_in_use() == before
