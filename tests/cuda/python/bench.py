"""usage: bench.py [WORD OF A ROW'S NAME...]

Prints the speed of dlx, PyTorch and CuPy as fractions of a baseline's, one row at a time. Every
result is checked. The exit status is 1 if a measurement failed, else 124 if one ran out of time; a
missed target is only reported. On the stand-in the tensors are small, and the times mean nothing.
"""

import statistics
import sys

import gpu
from measure import Problem, Result, Worker
from rows import TABLES, Row, Table
from subjects import PEERS

Results = dict[str, Result]  # of one row, by subject

COLUMNS = ("dlx", *PEERS)


def measure_row(worker: Worker, row: Row, left_out: Results) -> Results:
    """Adds to `left_out` any peer that is missing, crashes or hangs. Loading one takes seconds."""
    results = {subject: worker.measure(row, subject) for subject in ("baseline", "dlx")}
    comparable = not any(result.problem for result in results.values())
    for peer in PEERS:
        if peer in left_out or not comparable:
            results[peer] = Result(problem=Problem.SKIPPED)
            continue
        results[peer] = worker.measure(row, peer)
        if results[peer].fatal or results[peer].problem == Problem.SKIPPED:
            left_out[peer] = results[peer]
    return results


def speed(results: Results, subject: str, over: str = "baseline") -> float | None:
    if results[subject].problem or results[over].problem:
        return None
    return results[over].seconds / results[subject].seconds


def print_row(row: Row, results: Results) -> None:
    def microseconds(result: Result) -> str:
        return result.problem.value if result.problem else f"{result.seconds * 1e6:.1f}"

    def fraction(subject: str) -> str:
        problem, value = results[subject].problem, speed(results, subject)
        return problem.value if problem else f"{value:.2f}" if value else ""

    cells = [
        f"{row.view.nbytes / 1e6:.1f}",
        *(microseconds(results[s]) for s in ("baseline", "dlx")),
    ]
    print(f"| {row.name} | {' | '.join([*cells, *map(fraction, COLUMNS)])} |")
    for subject, result in results.items():
        if result.problem and result.detail:
            print(f"{subject}, {row.name}: {result.problem.value}: {result.detail}")


def mean_speed(rows: dict[str, Results], subject: str) -> float | None:
    """None unless every row has a figure, since a mean of the others would flatter."""
    speeds = [value for results in rows.values() if (value := speed(results, subject))]
    return statistics.geometric_mean(speeds) if len(speeds) == len(rows) else None


def verdicts(table: Table, rows: dict[str, Results]) -> list[str]:
    lines = []
    if table.target is not None:
        mean = mean_speed(rows, "dlx")
        if mean is None or len(rows) < len(table.rows):
            verdict = "not known, since rows are missing"
        else:
            verdict = f"{'met' if mean >= table.target else 'MISSED'} with {mean:.3f}"
        lines.append(f"{table.title}, a geometric mean of at least {table.target}: {verdict}")
    for peer in PEERS:
        leads = {name: lead for name, row in rows.items() if (lead := speed(row, "dlx", peer))}
        slower = [f"{name} ({lead:.2f})" for name, lead in leads.items() if lead < 1]
        lines.append(
            f"{table.title}, slower than {peer} on {len(slower)} of the {len(leads)} rows compared"
            + (f": {'; '.join(slower)}" if slower else "")
        )
    return lines


def run_table(worker: Worker, table: Table, chosen: list[Row], left_out: Results) -> list[Result]:
    print(f"\n### {table.title}\n\nThe baseline is {table.baseline}.\n")
    print(f"| Workload | MB | baseline, us | dlx, us | {' | '.join(COLUMNS)} |")
    print("|---" * (4 + len(COLUMNS)) + "|")
    rows = {}
    for row in chosen:
        rows[row.name] = measure_row(worker, row, left_out)
        print_row(row, rows[row.name])
    means = [f"{mean:.2f}" if (mean := mean_speed(rows, each)) else "" for each in COLUMNS]
    print(f"| geometric mean | | | | {' | '.join(means)} |\n")
    print("\n".join(f"- {line}" for line in verdicts(table, rows)))
    return [result for results in rows.values() for result in results.values()]


def main(words: list[str]) -> int:
    worker, results = Worker(), []
    left_out: Results = {}
    if gpu.ON_STANDIN:
        print("A rehearsal: the results are checked, but the figures and verdicts mean nothing.")
    try:
        for table in TABLES:
            chosen = [row for row in table.rows if all(word in row.name for word in words)]
            if chosen:
                results += run_table(worker, table, chosen, left_out)
    finally:
        worker.stop()
    if not results:
        sys.exit(f"no row's name has all of these words: {' '.join(words)}")
    problems = {result.problem for result in results}
    return 1 if Problem.FAILED in problems else 124 if Problem.OUT_OF_TIME in problems else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
