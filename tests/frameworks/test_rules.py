"""The matrix notices each kind of fault: NumPy is given needs that are wrong for it."""

import os

import matrix
import page
import pytest
import rules
from cases import all_cases
from measure import column
from peers import NumPy
from relay import PRESETS

CASES = [
    case
    for case in all_cases()
    if (case.producer, case.struct.skew) == ("hand-built", 0)
    and case.row in ("row-major", "column-major", "read-only")
    and case.dtype in ("float32", "float32x4")
]


def faults():
    return "\n".join(rules.faults(column("NumPy 2", CASES)))


def test_the_right_preset_has_no_fault():
    assert len(CASES) == 6 and faults() == ""


@pytest.mark.parametrize(
    ("needs", "fault"),
    [
        (PRESETS["tensorflow"], "column-major, float32, at 64n+0, into NumPy 2: needless copy"),
        ({}, "float32x4, at 64n+0, into NumPy 2: did not arrive"),
        (
            {"writable": True, "trust_no_writes": True},
            "read-only, float32, at 64n+0, into NumPy 2: wrote",
        ),
    ],
)
def test_a_wrong_preset_is_noticed(needs, fault, monkeypatch):
    monkeypatch.setitem(PRESETS, "numpy", needs)
    assert fault in faults()


@pytest.mark.parametrize(
    ("take", "fault"),
    [(lambda x: -x, "NumPy 2: wrong"), (lambda _: os._exit(1), "NumPy 2: crash")],
)
def test_a_consumer_that_misbehaves_is_noticed(take, fault, monkeypatch):
    monkeypatch.setattr(NumPy, "take", lambda self, x: take(self.library.from_dlpack(x)))
    assert faults().count(fault) == len(CASES)


def test_a_page_is_stale_if_its_half_about_dlx_differs():
    text = f"with\n{page.WITHOUT_DLX}\ndirect\n"
    assert not matrix.is_fresh(text, text.replace("with\n", "other\n"))
    assert matrix.is_fresh(text, text.replace("direct", "other"))
