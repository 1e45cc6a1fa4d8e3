"""What must hold of every hand-over through dlx."""

from collections import defaultdict

from measure import Result
from peers import PEERS
from relay import PRESETS
from trials import ARRIVED, REFUSED, SHARED

REASON_ALIGNMENT = 2
NO_SUCH_DTYPE, LIMIT, MALFORMED = "no such dtype", "limit", "malformed"

Dtypes = dict[str, set[str]]


def dtypes_taken(results: list[Result]) -> Dtypes:
    """A consumer has a dtype if any tensor of it arrived, with dlx or without."""
    taken: Dtypes = defaultdict(set)
    for result in results:
        if result.direct.verdict in ARRIVED or result.through_dlx.verdict in ARRIVED:
            taken[result.consumer].add(result.case.lane)
    return taken


def excuse(result: Result, taken: Dtypes) -> str | None:
    """Why the tensor need not arrive, if it need not."""
    case, consumer = result.case, PEERS[result.consumer]
    if case.malformed:
        return MALFORMED
    if case.lane not in taken[result.consumer]:
        return NO_SUCH_DTYPE
    needs_pairs = PRESETS.get(consumer.preset or "", {}).get("float4_pairs")
    unpaired = needs_pairs and case.lane == "float4_e2m1fn" and not case.shape
    return LIMIT if unpaired or len(case.shape) > consumer.highest_rank else None


def survived_without_the_copy(result: Result) -> bool:
    return result.relabelled is not None and result.relabelled.verdict == SHARED


def only_aligns_elements(result: Result) -> bool:
    """Whether the copy was for elements off their natural alignment. To load one is undefined in C
    and C++, so that an op survived it does not show that it was safe."""
    struct = result.case.struct
    misaligned = struct.skew % max(1, struct.dtype.bits // 8) != 0
    return misaligned and result.through_dlx.copy_reasons == REASON_ALIGNMENT


def fault_in(result: Result, taken: Dtypes) -> str | None:
    outcome = result.through_dlx
    if outcome.verdict == REFUSED:
        return None if excuse(result, taken) else f"did not arrive: {outcome.detail}"
    if outcome.verdict not in ARRIVED:
        return f"{outcome.verdict} {outcome.detail}"
    if survived_without_the_copy(result) and not only_aligns_elements(result):
        return f"needless copy, for reasons {outcome.copy_reasons}"
    return None


def faults(results: list[Result]) -> list[str]:
    taken = dtypes_taken(results)
    found = ((result, fault_in(result, taken)) for result in results)
    return [f"{result.case}, into {result.consumer}: {fault}" for result, fault in found if fault]
