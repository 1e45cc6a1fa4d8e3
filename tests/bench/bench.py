"""Times dlx beside plain copies, NumPy and PyTorch, checks each result, and writes a report."""

import argparse
import ctypes
import sys
from pathlib import Path

import report
import subjects
import workloads
from report import Results, Row
from subjects import Call, Case, best_times

Libraries = dict[str, ctypes.CDLL]


def progress(name: str, row: Row) -> None:
    print(f"{name:42}", *(f"{key} {value:.2f}" for key, value in row.items()), file=sys.stderr)


def against_the_limit(case: Case, libraries: Libraries, threads: int, rounds: int) -> Row:
    """Seconds of the limit, of memcpy, and of each build, whose results are checked first."""
    calls = {"memcpy": case.plain(False, threads)}
    for name, dlx in libraries.items():
        # A plain copy before each build, or the second would find the first one's scratch in cache.
        calls |= {f"stream {name}": case.plain(True, threads), name: case.dlx(dlx, threads)}
        case.check(calls[name])
    times = best_times(calls, rounds)
    times["limit"] = min(times["memcpy"], *(times.pop(f"stream {name}") for name in libraries))
    return times


def speeds(times: Row, reference: float, prefix: str = "") -> Row:
    return {prefix + name: reference / time for name, time in times.items() if name != "limit"}


def peers(case: Case, allocating: bool) -> dict[str, Call]:
    calls = {"NumPy": case.numpy(allocating)}
    if subjects.torch is not None:
        calls["PyTorch"] = case.pytorch(allocating)
    for call in calls.values():
        case.check(call)
    return calls


def measure_large(case: Case, libraries: Libraries, rounds: int) -> Row:
    times = against_the_limit(case, libraries, 1, rounds)
    row = speeds(times | best_times(peers(case, False), 3), times["limit"])
    row["GB/s"] = case.size / times["limit"] / 1e9
    times = against_the_limit(case, libraries, 2, rounds)
    row |= speeds(times, times["limit"], "two threads: ")
    for library in libraries.values():
        case.check_conform(library)
    calls = {name: case.conform(library) for name, library in libraries.items()}
    times = best_times(calls | peers(case, True) | {"limit": case.allocate_and_memcpy()}, 5)
    return row | speeds(times, times["limit"], "allocating: ")


def measure_small(square: Case, tiny: Case, libraries: Libraries) -> dict[str, Row]:
    rank4 = Case(workloads.Workload("rank 4", "float32", (2, 3, 4, 5)), tiny.library)
    rows: dict[str, Row] = {"in cache": {}}
    for name, dlx in libraries.items():
        square.check(square.dlx(dlx))
        tiny.check(tiny.dlx(dlx))
        calls = {"dlx": square.dlx(dlx, times=20), "memcpy": square.plain(False, times=20)}
        times = best_times(calls, 300)
        rows["in cache"][name] = times["memcpy"] / times["dlx"]
        calls = {"tiny": tiny.dlx(dlx, times=10000), "hand-over": rank4.hand_over(dlx, 10000)}
        calls["share"] = rank4.share(dlx, False, 10000)
        calls["first share"] = rank4.share(dlx, True, 10000)
        times = best_times(calls | {"malloc": subjects.malloc_and_free(dlx, 10000)}, 300)
        for kind in calls:
            rows.setdefault(kind, {})[name] = times[kind] / times["malloc"]
    return rows


def measure_growth(small: Case, large: Case, libraries: Libraries, rounds: int) -> Row:
    """The time per byte of the larger over that of the smaller, and the scratch memory of each."""
    row: Row = {}
    for name, dlx in libraries.items():
        for size, case in (("small", small), ("large", large)):
            row[f"{size} scratch"] = case.scratch_bytes(dlx) / 2**20
        times = best_times({"small": small.dlx(dlx), "large": large.dlx(dlx)}, rounds)
        row[name] = times["large"] / large.size / (times["small"] / small.size)
    times = best_times({"small": small.plain(True), "large": large.plain(True)}, rounds)
    return row | {"limit": times["large"] / large.size / (times["small"] / small.size)}


def measure(libraries: Libraries, parts: list[str], rounds: int, plans: bool) -> Results:
    first = next(iter(libraries.values()))
    results = Results(list(libraries))

    def record(table: dict[str, Row], name: str, row: Row, case: Case | None) -> None:
        table[name] = row
        progress(name, row)
        if plans and case is not None:
            print(f"    {case.plan()}", file=sys.stderr)

    if "small" in parts:
        cases = {"in cache": Case(workloads.IN_CACHE, first), "tiny": Case(workloads.TINY, first)}
        for name, row in measure_small(cases["in cache"], cases["tiny"], libraries).items():
            record(results.small, name, row, cases.get(name))
    for workload in workloads.LARGE if "large" in parts else ():
        case = Case(workload, first)
        record(results.large, workload.name, measure_large(case, libraries, rounds), case)
    for workload in workloads.random_views(100, seed=1225) if "random" in parts else ():
        case = Case(workload, first)
        times = against_the_limit(case, libraries, 1, rounds // 2 + 1)
        record(results.random, workload.name, speeds(times, times["limit"]), case)
    for make in workloads.SCALABLE if "growth" in parts else ():
        case = Case(make(10), first)
        row = measure_growth(Case(make(1), first), case, libraries, rounds)
        record(results.growth, make(1).name, row, case)
    return results


def main() -> None:
    parts = ["small", "large", "random", "growth"]
    parser = argparse.ArgumentParser(prog="tests/run --bench", description=__doc__)
    parser.add_argument("folder", type=Path, help="holds a COMPILER.so for each build")
    parser.add_argument("--only", choices=parts, action="append", help="measure just this part")
    parser.add_argument("--rounds", type=int, default=9, help="each figure is the best of so many")
    parser.add_argument("--plans", action="store_true", help="print each row's plan below it")
    parser.add_argument("--publish", action="store_true", help="also rewrite the figures in docs/")
    arguments = parser.parse_args()
    if arguments.publish and arguments.only:
        parser.error("--publish needs every part")
    builds = sorted(arguments.folder.glob("*.so"), reverse=True)
    libraries = {path.stem: subjects.load(str(path)) for path in builds}
    results = measure(libraries, arguments.only or parts, arguments.rounds, arguments.plans)
    print(report.write(results, arguments.folder, arguments.publish))


if __name__ == "__main__":
    main()
