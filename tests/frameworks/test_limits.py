"""What docs/frameworks.md says that no DLPack consumer can mend. A failure here is good news."""

import jax
import numpy as np
import torch
from relay import PRESETS, Relay


def test_pytorch_drops_its_lazy_negation_without_a_trace():
    negated = torch.tensor([1 + 2j]).conj().imag
    assert negated.is_neg() and negated.tolist() == [-2]
    assert np.from_dlpack(Relay(negated, **PRESETS["numpy"])).tolist() == [2]
    assert np.from_dlpack(Relay(negated.resolve_neg(), **PRESETS["numpy"])).tolist() == [-2]


def test_jax_narrows_64_bit_types_unless_x64_is_on():
    with jax.enable_x64(False):
        assert jax.dlpack.from_dlpack(Relay(np.ones(3), **PRESETS["jax"])).dtype == "float32"
