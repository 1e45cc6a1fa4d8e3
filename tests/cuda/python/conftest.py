import pytest


@pytest.hookimpl(trylast=True)
def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    """Prints a failure at once. pytest's own report comes last, so a time-out would lose it."""
    if report.failed:
        print(f"\n{report.longreprtext}", flush=True)
