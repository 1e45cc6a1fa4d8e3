"""The tensors of the matrix: each row, across dtypes and alignments, from each producer."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from dtypes import DTYPES, SUB_BYTE, decode, lane_name, sample_patterns, unfolded
from structs import PADDED, READ_ONLY, Answers, Dtype, Struct, row_major

BY_HAND = ("hand-built",)
NUMPY = (*BY_HAND, "NumPy 2", "NumPy 1.24", "tvm-ffi")
VIEWS = (*NUMPY, "PyTorch", "PyArrow")
IMMUTABLE = ("JAX", "TensorFlow")  # nobody may write to their tensors, whatever the struct says
ALL = (*VIEWS, *IMMUTABLE)

A_FEW_DTYPES = ("bool", "float32", "complex128")
ELEMENTS, FIRST_ELEMENT = 128, 32


@dataclass(frozen=True)
class Row:
    name: str
    producers: tuple[str, ...]
    shape: tuple[int, ...] = (4, 6)
    strides: tuple[int, ...] | None = None  # row-major
    fields: dict[str, Any] = field(default_factory=dict)  # of Struct
    dtypes: tuple[str, ...] = tuple(DTYPES)
    only: str = ""  # "legacy" or "versioned", whatever the consumer asks for
    malformed: bool = False
    sent_strides: tuple[int, ...] | None = None  # a producer's mistake for `strides`


def of_rank(rank: int, producers: tuple[str, ...]) -> Row:
    return Row(f"rank {rank}", producers, (4, *[1] * (rank - 2), 6), dtypes=("float32",))


def malformed(name: str, **fields: Any) -> Row:
    return Row(name, BY_HAND, fields=fields, dtypes=("float32",), malformed=True)


ROWS = (
    Row("row-major", ALL),
    Row("one axis", ALL, (24,)),
    Row("versioned struct only", BY_HAND, only="versioned"),
    Row("legacy struct only", (*BY_HAND, "JAX"), only="legacy"),
    Row("column-major", VIEWS, strides=(1, 4)),
    Row("permuted", VIEWS, (2, 3, 4), (4, 8, 1)),
    Row("gaps", VIEWS, strides=(16, 2)),
    Row("zero strides", VIEWS, strides=(0, 1)),
    Row("negative strides", NUMPY, strides=(6, -1)),
    Row(
        "negative stride divided as unsigned",
        BY_HAND,
        strides=(-1, 4),
        sent_strides=(2**62 - 1, 4),
        dtypes=("uint32", "float32"),
    ),
    Row("odd stride on an axis of extent 1", VIEWS, (1, 24), (5, 1)),
    Row("NULL strides", BY_HAND, fields={"strides": None}),
    Row("byte_offset", BY_HAND, fields={"byte_offset": 192}),
    Row("byte_offset and NULL strides", BY_HAND, fields={"byte_offset": 192, "strides": None}),
    Row("empty", ALL, (4, 0, 6)),
    Row("rank 0", ALL, ()),
    Row("bool bytes above 1", (*NUMPY, "PyTorch"), dtypes=("bool",)),
    Row("padded sub-byte elements", BY_HAND, fields={"flags": PADDED}, dtypes=tuple(SUB_BYTE)),
    Row("read-only", NUMPY, fields={"flags": READ_ONLY}),
    Row("CUDA pinned memory", BY_HAND, fields={"device": (3, 0)}),
    Row("CUDA managed memory", BY_HAND, fields={"device": (13, 0)}),
    Row("ROCm pinned memory", BY_HAND, fields={"device": (11, 0)}, dtypes=("float32",)),
    Row("cpu:1", BY_HAND, fields={"device": (1, 1)}, dtypes=("float32",)),
    Row("NULL deleter", BY_HAND, fields={"deleter": False}, dtypes=A_FEW_DTYPES),
    *(of_rank(rank, BY_HAND) for rank in (4, 5, 9, 10)),
    of_rank(32, ALL),
    of_rank(33, ALL),
    of_rank(64, ALL),
    of_rank(65, BY_HAND),
    of_rank(255, BY_HAND),
    malformed("rank -1", ndim=-1),
    malformed("negative extent", shape=(-4, 6)),
    malformed("overflowing size", shape=(2**62, 6)),
    malformed("NULL data", null_data=True),
)


@dataclass(frozen=True)
class Case:
    producer: str
    row: str
    dtype: str
    struct: Struct  # what the producer is asked to make
    answers: Answers  # what it exports
    shape: tuple[int, ...]  # with lanes unfolded
    values: list[Any]  # in row-major order
    malformed: bool

    @property
    def lane(self) -> str:
        return lane_name(self.struct.dtype)

    @property
    def read_only(self) -> bool:
        return self.producer in IMMUTABLE or bool(self.answers.newest.flags & READ_ONLY)

    def __str__(self) -> str:
        return f"{self.producer}: {self.row}, {self.dtype}, at 64n+{self.struct.skew}"


@functools.cache
def sample_memory(dtype: Dtype, lane_pitch: int, dirty: bool) -> bytes:
    patterns = sample_patterns(dtype, ELEMENTS * dtype.lanes)
    if dirty:
        patterns = [pattern * (1, 2, 255)[index % 3] for index, pattern in enumerate(patterns)]
    number = sum(pattern << index * lane_pitch for index, pattern in enumerate(patterns))
    return number.to_bytes(len(patterns) * lane_pitch // 8, "little")


def struct_for(row: Row, dtype: Dtype) -> Struct:
    lane_pitch = 8 if row.fields.get("flags") == PADDED else dtype.bits
    memory = sample_memory(dtype, lane_pitch, row.name == "bool bytes above 1")
    first = FIRST_ELEMENT * dtype.lanes * lane_pitch // 8
    struct = Struct(dtype, row.shape, row.strides or row_major(row.shape), memory, first)
    return replace(struct, **row.fields)


def skews_for(row: Row, name: str, producer: str) -> list[int]:
    """Aligned to 64 bytes, to 16 as malloc does, and not at all. A crash costs a new process, so
    only the first row is misaligned in every dtype."""
    if producer in IMMUTABLE or row.malformed:
        return [0]
    if row is ROWS[0]:
        return [0, 16, 1] if producer in BY_HAND or name in A_FEW_DTYPES else [0, 16]
    if producer in BY_HAND:
        return [0, 16, 1] if name in A_FEW_DTYPES else [0]
    return [0, 16] if name == "float32" else [0]


def all_cases() -> Iterator[Case]:
    """With the answers of a hand-built producer; those of a real one are filled in later."""
    for row in ROWS:
        for name in row.dtypes:
            meant = struct_for(row, DTYPES[name])
            values = [] if row.malformed else decode(meant.patterns(), meant.dtype).tolist()
            shape = unfolded(meant.shape, meant.dtype)
            for producer in row.producers:
                for skew in skews_for(row, name, producer):
                    struct = replace(meant, skew=skew, strides=row.sent_strides or meant.strides)
                    answers = Answers(
                        legacy=None if struct.flags else struct,
                        versioned=None if row.only == "legacy" else struct,
                        insists=row.only == "versioned",
                    )
                    yield Case(
                        producer, row.name, name, struct, answers, shape, values, row.malformed
                    )
