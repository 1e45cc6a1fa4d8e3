"""One hand-over of one case to one consumer. These functions run in processes that may crash."""

import contextlib
import ctypes
from typing import Any, NamedTuple

import numpy as np
import structs
from cases import Case
from peers import PEERS, Peer, answers_of, in_numpy
from relay import PRESETS, Relay, newest_capsule
from structs import Answers, HandBuilt

OLD = "NumPy 1.24"

# How the tensor travels. RELABELLED is what dlx would hand over if it left its copy out.
DIRECT, THROUGH_DLX, RELABELLED = "direct", "through dlx", "relabelled"
NO_COPY = {
    "layout": 0,
    "alignment": 0,
    "aligned_elements": False,
    "clean_bools": False,
    "packed": False,
    "trust_no_writes": True,
}

SHARED, COPIED, REFUSED, WRONG, WROTE, CRASH = (
    "shared",
    "copied",
    "refused",
    "wrong",
    "wrote",
    "crash",
)
ARRIVED = (SHARED, COPIED)


class Trial(NamedTuple):
    case: Case
    consumer: str
    route: str


class Outcome(NamedTuple):
    verdict: str
    copy_reasons: int = 0
    detail: str = ""


def survey(case: Case) -> Answers:
    """What a real producer exports for the case: nothing, if it has no such tensor."""
    try:
        producer = PEERS[case.producer].make(case.struct)
    except Exception:
        return Answers(None, None)
    return answers_of(producer)


def producer_for(trial: Trial) -> tuple[Any, int]:
    """The producer, and its address. The two NumPys cannot share a process, so between NumPy 1.24
    and any other framework the structs that the producer gave are built again, byte for byte."""
    case = trial.case
    if case.producer in PEERS and (case.producer == OLD) == (trial.consumer == OLD):
        producer = PEERS[case.producer].make(case.struct)
        return producer, structs.address_in(newest_capsule(producer))
    built = HandBuilt(case.answers)
    return built, built.address


def needs_for(trial: Trial) -> dict[str, Any]:
    preset = PEERS[trial.consumer].preset
    needs = PRESETS[preset] if preset else {}
    return needs | NO_COPY if trial.route == RELABELLED else needs


def writes_through(consumer: Peer, tensor: Any, case: Case, address: int) -> bool:
    """Whether the consumer's in-place ops change memory that was marked read-only."""
    struct = case.answers.newest
    if not struct.flags & structs.READ_ONLY:
        return False
    start, size = address - struct.first, len(struct.memory)
    before = ctypes.string_at(start, size)
    with contextlib.suppress(Exception):
        consumer.overwrite(tensor)
    return ctypes.string_at(start, size) != before


def hand_over(trial: Trial, producer: Any, address: int) -> tuple[str, str]:
    case, consumer = trial.case, PEERS[trial.consumer]
    try:
        tensor = consumer.take(producer)
    except Exception as error:
        return REFUSED, f"{type(error).__name__}: {error}"
    try:
        seen = consumer.see(tensor) if not case.malformed else None
    except Exception as error:
        return REFUSED, f"by the op: {type(error).__name__}: {error}"
    if seen is None:
        return WRONG, "accepted"
    dtype, values = case.lane, np.array(case.values)
    if dtype == "bool" and trial.route != DIRECT and needs_for(trial).get("bools"):
        dtype = "uint8"
    expected = in_numpy(values.astype(bool) if dtype == "bool" else values, dtype)
    if (seen.dtype, seen.shape) != (dtype, case.shape) or not np.array_equal(seen.result, expected):
        return WRONG, f"{seen}, expected {expected}"
    if writes_through(consumer, tensor, case, address):
        return WROTE, ""
    return SHARED if seen.address == address or not case.values else COPIED, ""


def attempt(trial: Trial) -> Outcome:
    producer, address = producer_for(trial)
    if trial.route != DIRECT:
        producer = Relay(producer, **needs_for(trial))
    verdict, detail = hand_over(trial, producer, address)
    return Outcome(verdict, getattr(producer, "copy_reasons", 0), detail)
