"""run-gpu reports what happened and keeps its results, whatever goes wrong in a step.

These run a copy of it on the stand-in. The copy has one trivial example, and its C suite is a few
tests that pass, fail or hang on request.
"""

import ctypes
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
STEP_SCRIPT = (ROOT / "tests/cuda/gpu-step").read_text()
SANITIZED = re.findall(r"\w+", re.search(r"SANITIZED=\((.*?)\)", STEP_SCRIPT, re.S)[1])
VALUES = ["test_first", "test_second", "test_third", *SANITIZED]
HUGE, ADDED = "test_more_elements_than_31_bits_count_are_copied", "test_in_a_file_added_later"

TOY = """
#include "harness.h"
#include <unistd.h>
static bool asked(const char *variable, const char *name) {
    return getenv(variable) != NULL && strcmp(getenv(variable), name) == 0;
}
static void behave(const char *name) {
    CHECK(!asked("TOY_FAILS", name));
    if (asked("TOY_HANGS", name)) sleep(60);
}
"""


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    tree = tmp_path_factory.mktemp("tree")
    for folder in "tests/cuda", "tests/python", "tests/support":
        shutil.copytree(ROOT / folder, tree / folder, ignore=shutil.ignore_patterns("test_*.c"))
    for file in "dlx.h", "dlx_cuda.h", "pyproject.toml":
        shutil.copy(ROOT / file, tree)
    (tree / "examples/cuda").mkdir(parents=True)
    (tree / "examples/cuda/toy.c").write_text("int main(void) { return 0; }\n")
    for file, names in ("test_values.c", [*VALUES, HUGE]), ("test_added.c", [ADDED]):
        tests = "".join(f"TEST({name}) {{ behave(__func__); }}\n" for name in names)
        (tree / "tests/cuda" / file).write_text(TOY + tests)
    # Built now, so that the short limits below are not spent on the compiler.
    subprocess.run([tree / "tests/cuda/run-gpu", "--rehearse", "values"], check=True)
    return tree


class Runner:
    def __init__(self, tree, folder):
        self.tree, self.folder = tree, folder

    def start(self, *arguments, **variables):
        command = [self.tree / "tests/cuda/run-gpu", "--rehearse", "--results", self.folder]
        path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
        environment = {**os.environ, "PATH": path, "TOY_RUN": str(self.folder), **variables}
        return subprocess.Popen(
            [*command, *arguments], env=environment, stdout=subprocess.PIPE, text=True
        )

    def __call__(self, *arguments, **variables):
        process = self.start(*arguments, **variables)
        self.shown = process.communicate(timeout=120)[0]
        return process.returncode

    def log(self, name):
        path = self.folder / f"{name}.log"
        return path.read_text() if path.exists() else ""

    def passed(self, step):
        return re.findall(r"^(test_\w+) ok", self.log(step), re.M)

    def processes(self):
        found = []
        for path in Path("/proc").glob("[0-9]*/environ"):
            try:
                if f"TOY_RUN={self.folder}\0".encode() in path.read_bytes():
                    found.append(path.parent.name)
            except OSError:
                continue
        return found

    def sanitizer(self, script):
        """A fake one. The tool is $2, and "${@: -2}" is the test's command."""
        path = self.folder.parent / "sanitizer"
        path.write_text(f"#!/usr/bin/env bash\n{script}\n")
        path.chmod(0o755)
        return str(path)


def soon(condition):
    deadline = time.monotonic() + 10
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


@pytest.fixture
def run(tree, tmp_path):
    runner = Runner(tree, tmp_path / "the results")
    yield runner
    assert soon(lambda: not runner.processes()), "a process was left behind"


def test_values_and_rest_run_each_test_once_between_them(run):
    assert run("values", "rest", "suite") == 0
    assert sorted(run.passed("values")) == sorted(VALUES)
    assert run.passed("rest") == [ADDED, HUGE]
    assert sorted(run.passed("suite")) == sorted([*VALUES, ADDED, HUGE])
    assert "examples/cuda/toy.c ok" in run.log("rest")


def test_every_test_that_a_step_names_exists():
    suite = "".join(path.read_text() for path in ROOT.glob("tests/cuda/test_*.c"))
    for name in set(re.findall(r"\btest_\w+\b(?!\.)", STEP_SCRIPT)):
        assert f"TEST({name}" in suite


def test_a_failure_is_reported_and_later_tests_and_steps_still_run(run):
    assert run("values", "sanitizer", TOY_FAILS="test_second") == 1
    assert "test_third" in run.passed("values")
    assert re.search("values FAILED in.*sanitizer passed in", run.log("summary"), re.S)


def test_a_step_that_runs_out_of_time_says_so_and_keeps_its_results(run):
    assert run("--limit", "2", "values", TOY_HANGS="test_second") == 124
    for text in run.log("values"), run.shown:
        assert "test_first ok" in text and "test_second" in text and "FAILED" not in text
    assert "values ran OUT OF TIME" in run.log("summary")


def test_a_time_out_does_not_hide_an_earlier_failure(run):
    assert run("--limit", "2", "values", TOY_FAILS="test_first", TOY_HANGS="test_second") == 1
    assert "values FAILED, and then ran OUT OF TIME" in run.log("summary")


def test_the_alarm_is_a_time_out_of_one_test(run):
    assert run("values", TOY_HANGS="test_second", DLX_TEST_SECONDS="1") == 124
    assert re.search("test_second .*OUT OF TIME", run.log("values"))
    assert "test_third" in run.passed("values") and "FAILED" not in run.shown


def test_results_appear_as_they_come_and_survive_a_stop_from_outside(run):
    with run.start("values", TOY_HANGS="test_second") as process:
        shown_in_time = any("test_first ok" in line for line in process.stdout)
        process.terminate()
        process.communicate(timeout=10)
    assert shown_in_time and process.returncode == 128 + signal.SIGTERM
    assert run.passed("values") == ["test_first"]
    assert "values was STOPPED" in run.log("summary")


def test_only_a_changed_source_is_built_again(run, tree):
    source = tree / "tests/cuda/standin/runtime.c"
    original = source.read_text()
    try:
        source.write_text(original + "#error changed\n")
        assert run("values") == 1 and "#error changed" in run.log("values")
    finally:
        source.write_text(original)
    assert run("values") == 0
    assert re.findall(r"built (\S+)", run.shown) == ["libstandin.so"]


def test_a_slow_sanitizer_is_a_time_out_and_is_ended_even_if_it_ignores_the_signal(run):
    slow = run.sanitizer('[ $2 != racecheck ] || { trap "" TERM; sleep 60; }; "${@: -2}"')
    assert run("--limit", "2", "sanitizer", DLX_SANITIZER=slow) == 124
    assert f"memcheck: {SANITIZED[-1]} ok" in run.log("sanitizer")
    assert "sanitizer ran OUT OF TIME" in run.log("summary")


def test_the_alarm_under_a_sanitizer_is_a_time_out_whatever_its_exit_status(run):
    fake = run.sanitizer('"${@: -2}" || exit 255')
    assert run("sanitizer", DLX_SANITIZER=fake, TOY_HANGS=SANITIZED[0], DLX_TEST_SECONDS="1") == 124
    assert f"racecheck: {SANITIZED[-1]} ok" in run.log("sanitizer")


@pytest.mark.parametrize(
    ("script", "status", "verdict"),
    [
        ('"${@: -2}"; [ $2 != initcheck ]', 1, "FAILED in"),
        ("echo ========= Invalid __global__ read; echo stopped by the alarm", 1, "FAILED in"),
        ("echo ========= Error: Device not supported; exit 1", 0, "was SKIPPED"),
    ],
)
def test_a_sanitizer_is_believed(run, script, status, verdict):
    assert run("sanitizer", DLX_SANITIZER=run.sanitizer(script)) == status
    assert f"sanitizer {verdict}" in run.log("summary")


def test_a_framework_that_crashes_or_fails_loses_only_its_own_hand_overs(run, tmp_path):
    (tmp_path / "torch.py").write_text("import os; os._exit(9)")
    (tmp_path / "jax.py").write_text("raise ValueError('a broken jax')")
    assert run("hand-over", PYTHONPATH=str(tmp_path)) == 1
    log = run.log("hand-over")
    assert "[dlx-dlx] PASSED" in log and "(torch and not jax) FAILED with status 9" in log
    # That process also died, before pytest's own report.
    assert "a broken jax" in log and "(jax) FAILED with status 9" in log


def test_the_real_runtime_has_each_function_that_python_calls():
    script = 'source tests/cuda/toolkit.sh && find_toolkit && echo "$CUDA_LIBRARIES"'
    folder = subprocess.check_output(["bash", "-c", script], cwd=ROOT, text=True).strip()
    runtime = ctypes.CDLL(f"{folder}/libcudart.so")
    sources = "".join(path.read_text() for path in ROOT.glob("tests/cuda/python/*.py"))
    names = set(re.findall(r'["\.](cuda[A-Z]\w+)', sources))
    assert names and [name for name in names if not hasattr(runtime, name)] == []


# Runs the benchmark without PyTorch, after putting `statement` in the place of one subject's call
# on the rows whose names have `word`.
SABOTAGE = """
import os, sys, time
sys.modules["torch"] = None
import bench, gpu, pattern, subjects
subject, word, statement, *rows = sys.argv[1:]
honest = subjects.SUBJECTS[subject]

def sabotaged(row, stack):
    trial = honest(row, stack)
    names = {**globals(), "row": row, "trial": trial, "run": trial.run}
    if word in row.name:
        trial.run = lambda: eval(statement, names)
    return trial

subjects.SUBJECTS[subject] = sabotaged
sys.exit(bench.main(rows))
"""
SPOIL_LAST_BYTE = (
    "[result := run(), pattern.fill(row.view.nbytes - 1 + "
    "(trial.locate(result) if trial.locate else trial.destination), 1, pattern.POISON)][0]"
)


@pytest.fixture(scope="module")
def bench(tree, tmp_path_factory):
    runner = Runner(tree, tmp_path_factory.mktemp("bench"))
    assert runner("--rows", "scan 1 MB", "bench") == 0
    assert runner.log("bench").count("\n| scan") == 1

    def sabotaged(subject, word, statement, *rows, seconds="60"):
        environment = {
            **os.environ,
            "DLX_TEST_LIBRARY": str(tree / "build/cuda/rehearsal/libdlx_cuda.so"),
            "DLX_TEST_SECONDS": seconds,
            "PYTHONPATH": f"{tree}/tests/python:{tree}/tests/cuda/python",
        }
        command = [sys.executable, "-c", SABOTAGE, subject, word, statement, *rows]
        done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True)
        lines = re.findall(r"^\| (?!Workload|geometric)(.*) \|$", done.stdout, re.M)
        cells = {row[0]: row[4:] for row in (line.split(" | ") for line in lines)}
        return done.returncode, cells, done.stdout

    return sabotaged


def is_figure(cell):
    return re.fullmatch(r"\d+\.\d\d", cell) is not None


@pytest.mark.parametrize(
    ("subject", "word", "statement", "text"),
    [
        ("dlx", "conform", SPOIL_LAST_BYTE, "1 of the result's"),
        ("dlx", "upload", "None", "bytes are wrong"),
        ("dlx", "HWC", "gpu.memcpy(trial.destination, trial.source, row.view.nbytes)", "are wrong"),
        ("dlx", "scan", "True", "missed a bad byte"),
        ("dlx", "scan", "False", "refused clean bools"),
        ("dlx", "HWC", "os._exit(9)", "ended with 9"),
        ("dlx", "HWC", "gpu.library.standin_fail_all(700), run()", "Traceback"),
        ("CuPy", "HWC", SPOIL_LAST_BYTE, "1 of the result's"),
    ],
)
def test_a_bad_row_of_the_benchmark_fails_alone(bench, subject, word, statement, text):
    status, cells, output = bench(subject, word, statement, "1 MB")
    assert status == 1 and text in output and len(cells) >= 9
    for name, (dlx, pytorch, cupy) in cells.items():
        assert pytorch == "skipped"
        if word in name:
            assert {"dlx": dlx, "CuPy": cupy}[subject] == "FAILED"
        else:
            assert is_figure(dlx) and is_figure(cupy)


def test_a_peer_that_hangs_is_a_time_out_and_is_left_out_afterwards(bench):
    status, cells, output = bench("CuPy", "", "time.sleep(60)", "upload", "1 MB", seconds="2")
    assert status == 124 and "FAILED" not in output
    assert [cupy for _, _, cupy in cells.values()] == ["OUT OF TIME", "skipped"]
    assert all(is_figure(dlx) for dlx, _, _ in cells.values())


def test_the_target_is_not_judged_on_some_of_the_rows(bench):
    status, _, output = bench("dlx", "", "run()", "flipped")
    assert status == 0 and "0.85: not known" in output
