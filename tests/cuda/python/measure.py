"""Checks and times one subject on one row, in a process that is replaced if it dies or hangs."""

import enum
import multiprocessing
import os
import traceback
import zlib
from contextlib import ExitStack
from dataclasses import dataclass
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

import gpu
import pattern
from binding import library
from rows import TABLES, Row, Task
from subjects import SUBJECTS, Trial

MOST_SECONDS = int(os.environ.get("DLX_TEST_SECONDS", "150"))


class Problem(enum.Enum):
    FAILED = "FAILED"
    OUT_OF_TIME = "OUT OF TIME"
    SKIPPED = "skipped"


@dataclass
class Result:
    seconds: float = 0
    problem: Problem | None = None
    detail: str = ""
    fatal: bool = False  # the process is gone, or CUDA no longer works in it


class WrongResult(Exception):
    pass


def fill_source(row: Row, trial: Trial, seed: int) -> pattern.Pattern:
    make = pattern.dirty_bools if row.workload.to_bool else pattern.numbers
    data = pattern.clean_bools(seed) if row.task == Task.SCAN else make(seed)
    size = row.memory.nbytes
    if row.task != Task.UPLOAD:
        pattern.fill(trial.source, size, data)
        return data
    with gpu.allocated(size) as staging:
        pattern.fill(staging, size, data)
        gpu.memcpy(trial.source, staging, size)
    return data


def check_copy(row: Row, trial: Trial, data: pattern.Pattern) -> None:
    pattern.fill(trial.destination, row.view.nbytes, pattern.POISON)
    result = trial.run()
    address = trial.locate(result) if trial.locate else trial.destination
    wrong = pattern.count_wrong(address, data, row.view, row.offset, row.workload.to_bool)
    if wrong:
        raise WrongResult(f"{wrong} of the result's {row.view.nbytes} bytes are wrong")


def check_scan(row: Row, trial: Trial, data: pattern.Pattern) -> None:
    last = trial.source + row.memory.nbytes - 1
    if not trial.run():
        raise WrongResult("the scan refused clean bools")
    pattern.fill(last, 1, pattern.POISON)
    if trial.run():
        raise WrongResult("the scan missed a bad byte")
    pattern.fill(last, 1, data)


def measure(row_name: str, subject: str) -> float:
    table, row = next((t, row) for t in TABLES for row in t.rows if row.name == row_name)
    with ExitStack() as stack:
        trial = SUBJECTS[subject](row, stack)
        # A seed for each measurement, since reused memory may still hold an earlier right answer.
        data = fill_source(row, trial, zlib.crc32(f"{row.name} {subject}".encode()))
        # This first run also loads or compiles the kernels, which keeps that out of the time.
        if subject == "baseline":
            trial.run()
        elif row.task == Task.SCAN:
            check_scan(row, trial, data)
        else:
            check_copy(row, trial, data)
        return table.timer(trial.run)


def attempt(row_name: str, subject: str) -> Result:
    try:
        return Result(measure(row_name, subject))
    except gpu.Unavailable as reason:
        return Result(problem=Problem.SKIPPED, detail=str(reason))
    except WrongResult as error:
        return Result(problem=Problem.FAILED, detail=str(error))
    except Exception:
        # After a fault in a kernel, every CUDA call of the process fails.
        fatal = library.cudaDeviceSynchronize() != 0
        return Result(problem=Problem.FAILED, detail=traceback.format_exc(), fatal=fatal)


def serve(connection: Connection, other_end: Connection) -> None:
    other_end.close()  # or this process would not notice that its parent has gone
    while True:
        connection.send(attempt(*connection.recv()))


class Worker:
    """The process is forked, so its parent must never start CUDA."""

    def __init__(self) -> None:
        self.process: BaseProcess | None = None

    def start(self) -> BaseProcess:
        self.connection, theirs = multiprocessing.Pipe()
        context = multiprocessing.get_context("fork")
        process = context.Process(target=serve, args=(theirs, self.connection))
        process.start()
        theirs.close()
        return process

    def stop(self) -> None:
        if self.process is not None:
            self.process.kill()
            self.process.join()
        self.process = None

    def measure(self, row: Row, subject: str) -> Result:
        process = self.process = self.process or self.start()
        try:
            self.connection.send((row.name, subject))
            if self.connection.poll(MOST_SECONDS):
                result: Result = self.connection.recv()
            else:
                result = Result(0, Problem.OUT_OF_TIME, f"stopped after {MOST_SECONDS} s", True)
        except (EOFError, ConnectionError):
            process.join(MOST_SECONDS)
            result = Result(0, Problem.FAILED, f"the process ended with {process.exitcode}", True)
        if result.fatal:
            self.stop()
        return result
