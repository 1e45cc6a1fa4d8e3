"""Maps a function over items in forked processes, so that a crash costs only its own item.

For another interpreter, the job goes in and the results come out as pickles, through `main`.
"""

import os
import pickle
import resource
import signal
import subprocess
import sys
import traceback
import warnings
from collections.abc import Callable, Sequence
from typing import Any, BinaryIO

SECONDS_FOR_AN_ITEM = 120


class Crash:
    """In place of the result of an item that ended its process."""


class Mistake(Exception):
    """The function raised an exception: the fault is the suite's own."""


def serve(function: Callable[[Any], Any], items: Sequence[Any], pipe: BinaryIO) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # tvm-ffi's handler would spend seconds on a stack trace of each crash.
    signal.signal(signal.SIGSEGV, signal.SIG_DFL)
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
    for item in items:
        signal.alarm(SECONDS_FOR_AN_ITEM)
        try:
            result = function(item)
        except Exception:
            result = Mistake(traceback.format_exc())
        pickle.dump(result, pipe)
        pipe.flush()


def until_a_crash(function: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]:
    reader, writer = os.pipe()
    with warnings.catch_warnings():
        # Python warns of the idle threads that some frameworks start on import.
        warnings.simplefilter("ignore")
        child = os.fork()
    if child == 0:
        try:
            serve(function, items, os.fdopen(writer, "wb"))
        finally:
            os._exit(0)
    os.close(writer)
    results = []
    with os.fdopen(reader, "rb") as pipe:
        while pipe.peek(1):
            results.append(pickle.load(pipe))
    os.waitpid(child, 0)
    return results if len(results) == len(items) else [*results, Crash()]


def isolated(function: Callable[[Any], Any], items: Sequence[Any], python: str = "") -> list[Any]:
    """Each item's result, or a Crash. `python` names another interpreter to run them in."""
    if python:
        job = pickle.dumps((function, items))
        command = [python, "-c", "import isolate; isolate.main()"]
        folder = os.path.dirname(__file__)
        output = subprocess.run(command, input=job, stdout=subprocess.PIPE, cwd=folder, check=True)
        return list(pickle.loads(output.stdout))
    results: list[Any] = []
    while len(results) < len(items):
        results += until_a_crash(function, items[len(results) :])
    for result in results:
        if isinstance(result, Mistake):
            raise result
    return results


def main() -> None:
    pickle.dump(isolated(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
