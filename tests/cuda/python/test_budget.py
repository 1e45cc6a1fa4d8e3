"""The kernels leave issue slots to spare, by the estimate of budget.py. run-kernels runs this."""

import pytest
from budget import CASES, case_of, estimate
from traffic import count
from workloads import WORKLOADS


@pytest.mark.parametrize("workload", WORKLOADS, ids=lambda workload: workload.name)
def test_the_sass_makes_the_same_accesses_as_the_ptx(workload):
    in_sass, in_ptx = estimate(case_of(workload, workload.small), sample=1 << 31), count(workload)
    assert in_sass.kernel == in_ptx.kernel and in_sass.stored == 1
    assert (in_sass.read, in_sass.written) == (in_ptx.read, in_ptx.written)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_a_copy_needs_under_70_percent_of_the_issue_slots_and_fills_its_sectors(case):
    found = estimate(case)
    assert found.stored == pytest.approx(1, rel=0.05), "the sample does not stand for the launch"
    assert found.share < 0.7
    assert found.written <= (1.02 if found.kernel.startswith("strided") else 1.6 * case.dst_step)
