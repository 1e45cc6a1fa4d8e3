"""What the kernels ask of a GPU's memory on the benchmark's workloads, as the stand-in counts it.

These are counts, not times. They show waste, but cannot show speed. Run it to print them.
"""

import ctypes as c
from dataclasses import dataclass

import gpu
from binding import library
from workloads import WORKLOADS, Workload, prepare

FIELDS = """calls device_switches host_waits launches copies pitched_copies peer_copies allocations
    events libraries instructions loads load_bytes load_sectors stores store_bytes store_sectors
    shared_accesses shared_turns"""
SECTOR, WARP = 32, 32


class Counts(c.Structure):
    _fields_ = tuple((name, c.c_long) for name in FIELDS.split())


@dataclass
class Traffic:
    kernel: str
    launches: int
    load_width: float  # bytes a thread, had the warps been full
    store_width: float
    read: float  # bytes in the sectors that each request touches, over those in the result
    written: float
    turns: float  # of shared memory, for each 128 bytes of the result
    instructions: float  # of PTX that a thread would run, for each byte of the result


library.standin_count.restype, library.standin_last_kernel.restype = Counts, c.c_char_p


def last_kernel() -> str:
    return str(library.standin_last_kernel().decode().removeprefix("dlxi_"))


def count(workload: Workload) -> Traffic:
    with prepare(workload) as case:
        before = library.standin_count()
        gpu.copy(case.dst, case.src)
        if not case.is_right():
            raise AssertionError(f"{workload.name}: the result is wrong")
        after = library.standin_count()
    n = {name: getattr(after, name) - getattr(before, name) for name in FIELDS.split()}
    size = case.expected.nbytes
    return Traffic(
        kernel=last_kernel(),
        launches=n["launches"],
        load_width=n["load_bytes"] / n["loads"] / WARP,
        store_width=n["store_bytes"] / n["stores"] / WARP,
        read=n["load_sectors"] * SECTOR / size,
        written=n["store_sectors"] * SECTOR / size,
        turns=n["shared_turns"] * 128 / size,
        instructions=n["instructions"] * WARP / size,
    )


def main() -> None:
    print("| Workload | Kernel | Load | Store | Read | Written | Turns | Instructions |")
    print("|---" * 8 + "|")
    for workload in WORKLOADS:
        t = count(workload)
        print(
            f"| {workload.name} | {t.kernel} | {t.load_width:.1f} | {t.store_width:.1f} "
            f"| {t.read:.2f} | {t.written:.2f} | {t.turns:.1f} | {t.instructions:.1f} |"
        )


if __name__ == "__main__":
    main()
