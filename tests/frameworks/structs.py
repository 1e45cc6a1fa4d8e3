"""DLPack structs through ctypes: builds them by hand and reads them back, without dlx."""

import ctypes
import itertools
from dataclasses import dataclass
from typing import Any, NamedTuple

READ_ONLY, IS_COPIED, PADDED = 1, 2, 4
CPU = (1, 0)


class Dtype(NamedTuple):
    code: int
    bits: int
    lanes: int = 1


@dataclass(frozen=True)
class Struct:
    """A DLPack struct and its memory as plain data, which any process can build."""

    dtype: Dtype
    shape: tuple[int, ...]
    strides: tuple[int, ...] | None
    memory: bytes
    first: int  # where in memory the first element lies
    skew: int = 0  # its address, modulo 64
    byte_offset: int = 0
    device: tuple[int, int] = CPU
    flags: int = 0
    deleter: bool = True
    null_data: bool = False
    ndim: int | None = None  # in place of len(shape)
    major: int = 1

    @property
    def pitch(self) -> int:
        """Bits from one element to the next."""
        bits = self.dtype.bits * self.dtype.lanes
        return -(-bits // 8) * 8 if self.flags & PADDED else bits

    def offsets(self) -> list[int]:
        """Of the elements from the first one, in row-major order."""
        strides = row_major(self.shape) if self.strides is None else self.strides
        steps = [[i * s for i in range(n)] for n, s in zip(self.shape, strides, strict=True)]
        return [sum(index) for index in itertools.product(*steps)]

    def patterns(self) -> list[int]:
        """The bits of each lane of each element."""
        memory, (_, bits, lanes) = int.from_bytes(self.memory, "little"), self.dtype
        starts = [8 * self.first + offset * self.pitch for offset in self.offsets()]
        return [memory >> (s + i * bits) & ((1 << bits) - 1) for s in starts for i in range(lanes)]


def row_major(shape: tuple[int, ...]) -> tuple[int, ...]:
    strides, step = [], 1
    for extent in reversed(shape):
        strides.append(step)
        step *= extent
    return tuple(reversed(strides))


class DLTensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        ("device", ctypes.c_int32 * 2),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


class Legacy(ctypes.Structure):
    _fields_ = (("tensor", DLTensor), ("context", ctypes.c_void_p), ("deleter", ctypes.c_void_p))


class Versioned(ctypes.Structure):
    _fields_ = (
        ("version", ctypes.c_uint32 * 2),
        ("context", ctypes.c_void_p),
        ("deleter", ctypes.c_void_p),
        ("flags", ctypes.c_uint64),
        ("tensor", DLTensor),
    )


def python_function(name: str, result: Any, *arguments: Any) -> Any:
    return ctypes.PYFUNCTYPE(result, *arguments)((name, ctypes.pythonapi))


capsule_name = python_function("PyCapsule_GetName", ctypes.c_char_p, ctypes.py_object)
capsule_pointer = python_function(
    "PyCapsule_GetPointer", ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p
)
new_capsule = python_function(
    "PyCapsule_New", ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p
)
rename_capsule = python_function(
    "PyCapsule_SetName", ctypes.c_int, ctypes.py_object, ctypes.c_char_p
)
libc = ctypes.CDLL(None)
libc.calloc.restype = ctypes.c_void_p

# A consumer may hold on to memory for as long as it likes.
immortal: list[Any] = []


def newest_capsule(producer: Any) -> Any:
    """The versioned struct if the producer has it, since only that can say read-only."""
    try:
        return producer.__dlpack__(max_version=(1, 3))
    except TypeError:
        return producer.__dlpack__()


def managed_in(capsule: Any) -> Any:
    """The struct in a capsule, valid while the capsule lives."""
    name = capsule_name(capsule)
    kind = Versioned if name.endswith(b"versioned") else Legacy
    return kind.from_address(capsule_pointer(capsule, name))


def address_in(capsule: Any) -> int:
    tensor = managed_in(capsule).tensor
    return int((tensor.data or 0) + tensor.byte_offset)


def read(capsule: Any) -> Struct:
    managed, address = managed_in(capsule), address_in(capsule)
    tensor = managed.tensor
    fields: dict[str, Any] = {
        "dtype": Dtype(tensor.code, tensor.bits, tensor.lanes),
        "shape": tuple(tensor.shape[: tensor.ndim]),
        "strides": tuple(tensor.strides[: tensor.ndim]) if tensor.strides else None,
        "skew": address % 64,
        "byte_offset": tensor.byte_offset,
        "device": tuple(tensor.device),
        "flags": getattr(managed, "flags", 0),
        "deleter": bool(managed.deleter),
        "null_data": not tensor.data,
    }
    outline = Struct(memory=b"", first=0, **fields)
    bits = [offset * outline.pitch for offset in outline.offsets()]
    low, high = (min(bits) // 8, (max(bits) + outline.pitch + 7) // 8) if bits else (0, 0)
    return Struct(memory=ctypes.string_at(address + low, high - low), first=-low, **fields)


def place(struct: Struct) -> tuple[Any, int]:
    """A buffer with the memory in it, and the index there of the first element."""
    margin = 512  # so that a consumer that misreads the strides reads the same bytes every time
    buffer = (ctypes.c_ubyte * (len(struct.memory) + 2 * margin + 128))()
    first = margin + struct.first
    first += (64 + struct.skew - ctypes.addressof(buffer) - first) % 128
    ctypes.memmove(ctypes.byref(buffer, first - struct.first), struct.memory, len(struct.memory))
    immortal.append(buffer)
    return buffer, first


def build(struct: Struct, address: int, versioned: bool) -> Any:
    """A capsule without a destructor. The struct's deleter is free, which objects to two calls."""
    kind = Versioned if versioned else Legacy
    pointer = libc.calloc(1, ctypes.sizeof(kind))
    managed: Any = kind.from_address(pointer)
    if versioned:
        managed.version[:], managed.flags = (struct.major, 3), struct.flags
    if struct.deleter:
        managed.deleter = ctypes.cast(libc.free, ctypes.c_void_p)
    tensor = managed.tensor
    tensor.data = None if struct.null_data else address - struct.byte_offset
    tensor.byte_offset, tensor.device[:] = struct.byte_offset, struct.device
    tensor.ndim = len(struct.shape) if struct.ndim is None else struct.ndim
    tensor.code, tensor.bits, tensor.lanes = struct.dtype
    for field, values in ("shape", struct.shape), ("strides", struct.strides):
        if values is not None:
            immortal.append((ctypes.c_int64 * (len(values) + 1))(*values))
            setattr(tensor, field, immortal[-1])
    return new_capsule(pointer, b"dltensor_versioned" if versioned else b"dltensor", None)


def without_flags(capsule: Any) -> Any:
    """A versioned struct's tensor in a legacy struct. The versioned one is never deleted."""
    immortal.append(capsule)
    legacy = Legacy.from_address(libc.calloc(1, ctypes.sizeof(Legacy)))
    legacy.tensor = managed_in(capsule).tensor
    legacy.deleter = ctypes.cast(libc.free, ctypes.c_void_p)
    return new_capsule(ctypes.addressof(legacy), b"dltensor", None)


class Answers(NamedTuple):
    """What a producer gives when asked for each kind of struct; None where it refuses."""

    legacy: Struct | None
    versioned: Struct | None
    insists: bool = False  # on the versioned struct, even when asked for the other

    @property
    def newest(self) -> Struct:
        struct = self.versioned or self.legacy
        assert struct is not None
        return struct


class HandBuilt:
    """A producer that gives those answers."""

    def __init__(self, answers: Answers) -> None:
        self.answers = answers
        buffer, first = place(answers.newest)
        self.address = ctypes.addressof(buffer) + first

    def __dlpack_device__(self) -> tuple[int, int]:
        return self.answers.newest.device

    def __dlpack__(self, *, max_version: tuple[int, int] | None = None, **_: Any) -> Any:
        legacy, versioned, insists = self.answers
        if versioned is not None and (insists or (max_version or (0, 0))[0] >= 1):
            return build(versioned, self.address, versioned=True)
        if legacy is None:
            raise BufferError("a legacy struct cannot describe this tensor")
        return build(legacy, self.address, versioned=False)
