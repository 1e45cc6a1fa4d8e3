"""Runs every case into every consumer."""

import gc
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from typing import Any, NamedTuple

import trials
from cases import Case, all_cases
from isolate import Crash, isolated
from peers import PEERS, version_of
from trials import ARRIVED, DIRECT, OLD, RELABELLED, THROUGH_DLX, Outcome, Trial


class Result(NamedTuple):
    case: Case
    consumer: str
    direct: Outcome
    through_dlx: Outcome
    relabelled: Outcome | None  # wherever dlx made a copy that arrived


def beside(peer: str, function: Any, items: list[Any]) -> list[Any]:
    return isolated(function, items, os.environ["DLX_OLD_PYTHON"] if peer == OLD else "")


def load_frameworks() -> dict[str, str]:
    """Imports each once, for all the forks to come, and returns the versions."""
    return {
        name: beside(OLD, version_of, [OLD])[0] if name == OLD else version_of(name)
        for name in PEERS
    }


def surveyed(cases: list[Case]) -> list[Case]:
    """Those that their producer can make and export, with what it exports."""
    kept = [case for case in cases if case.producer not in PEERS]
    for name in PEERS:
        own = [case for case in cases if case.producer == name]
        for case, answers in zip(own, beside(name, trials.survey, own), strict=True):
            if not isinstance(answers, Crash) and (answers.legacy or answers.versioned):
                kept.append(replace(case, answers=answers))
    return kept


def outcomes(cases: list[Case], consumer: str, route: str) -> list[Outcome]:
    """A malformed struct may damage a process without ending it, so each has one to itself."""
    batch = [Trial(case, consumer, route) for case in cases]
    alone = [trial.case.malformed and route == DIRECT for trial in batch]
    together = iter(
        beside(consumer, trials.attempt, [t for t, a in zip(batch, alone, strict=True) if not a])
    )
    results = [
        beside(consumer, trials.attempt, [trial])[0] if apart else next(together)
        for trial, apart in zip(batch, alone, strict=True)
    ]
    return [Outcome(trials.CRASH) if isinstance(r, Crash) else r for r in results]


def column(consumer: str, cases: list[Case]) -> list[Result]:
    direct, through = outcomes(cases, consumer, DIRECT), outcomes(cases, consumer, THROUGH_DLX)
    copied = [i for i, o in enumerate(through) if o.copy_reasons and o.verdict in ARRIVED]
    uncopied = outcomes([cases[i] for i in copied], consumer, RELABELLED)
    relabelled = dict(zip(copied, uncopied, strict=True))
    return [
        Result(case, consumer, direct[i], through[i], relabelled.get(i))
        for i, case in enumerate(cases)
    ]


def measure() -> list[Result]:
    # The aligned cases come first, while a consumer's compiled kernels have seen no crash.
    cases = sorted(surveyed(list(all_cases())), key=lambda case: case.struct.skew)
    gc.freeze()  # or each fork's first collection would touch, and so copy, the whole heap
    # TensorFlow's crashes take most of the time, so every core gets a share of them.
    cores = min(os.cpu_count() or 1, 4)
    tasks = [("TensorFlow", cases[core::cores]) for core in range(cores)]
    tasks += [(name, cases) for name in PEERS if name != "TensorFlow"]
    with ProcessPoolExecutor(cores, multiprocessing.get_context("fork")) as pool:
        futures = [pool.submit(column, *task) for task in tasks]
        return [result for future in futures for result in future.result()]
