"""What docs/frameworks.md says that no DLPack consumer can mend. A failure here is good news."""

import jax
import mlx.core as mx
import numpy as np
import pytest
import torch
from middleman import PRESETS, Middleman


def test_pytorch_drops_its_lazy_negation_without_a_trace():
    negated = torch.tensor([1 + 2j]).conj().imag
    assert negated.is_neg() and negated.tolist() == [-2]
    assert np.from_dlpack(Middleman(negated, PRESETS["numpy"])).tolist() == [2]
    assert np.from_dlpack(Middleman(negated.resolve_neg(), PRESETS["numpy"])).tolist() == [-2]


def test_jax_narrows_64_bit_types_unless_x64_is_on():
    with jax.enable_x64(False):
        assert jax.dlpack.from_dlpack(Middleman(np.ones(3), PRESETS["jax"])).dtype == "float32"


def test_mlx_narrows_float64_unless_it_is_given_the_dtype():
    values = np.array([1 + 2**-40])
    assert mx.from_dlpack(Middleman(values, PRESETS["mlx"])).tolist() == [1]
    kept = mx.asarray(Middleman(values, PRESETS["mlx"]), dtype=mx.float64)
    assert kept.tolist() == [1 + 2**-40]


def test_float4_pairs_reach_pytorch_with_its_preset_but_not_for_its_request():
    pairs = torch.zeros(4, dtype=torch.uint8).view(torch.float4_e2m1fn_x2)
    assert torch.from_dlpack(Middleman(pairs, PRESETS["pytorch"])).data_ptr() == pairs.data_ptr()
    with pytest.raises(BufferError, match="lanes"):
        torch.from_dlpack(Middleman(pairs, None))
