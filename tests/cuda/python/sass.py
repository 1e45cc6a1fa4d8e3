"""Follows a kernel's SASS for sm_90, to count the instructions that its warps issue.

It computes addresses and conditions, and moves no data: every load gives 0. All threads of the
chosen blocks run side by side in NumPy arrays. Those earliest in the code go first, which brings a
warp together again after a branch. A warp issues an instruction if any of its threads reaches it,
even where a predicate turns the instruction off.

NVIDIA does not document what each instruction computes, so test_budget.py compares the accesses
found here with those that the stand-in finds in the PTX. An unknown instruction is an error.
"""

import operator
import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

Values = Any  # an int64 array with one entry for each thread; a register is its low 32 bits

THREADS, WARP, SECTOR = 256, 32, 32
WORD = 0xFFFFFFFF
INSTRUCTION_BYTES = 16
PARAMETERS = 0x210  # where they start in the constant bank
EXITED = 1 << 30
PREDICATE = re.compile(r"!?U?P[T\d]")
UNIFORM = re.compile(r"U(?=[A-Z]{3})")  # UIADD3 is IADD3 on registers that a warp shares
WITHOUT_EFFECT = {"NOP", "BAR", "BSSY", "BSYNC", "WARPSYNC", "STS"}
WIDTHS = {"U8": 1, "U16": 2, "64": 8, "128": 16}


@dataclass
class Instruction:
    guard: str
    name: str
    flags: list[str]
    operands: list[str]

    @property
    def width(self) -> int:
        return next((WIDTHS[flag] for flag in self.flags if flag in WIDTHS), 4)


def parse(listing: str) -> dict[str, list[Instruction]]:
    """The kernels in the output of `nvdisasm -c`. A branch's label becomes an index."""
    kernels: dict[str, list[Instruction]] = {}
    labels = {
        label: int(address, 16) // INSTRUCTION_BYTES
        for label, address in re.findall(r"(?m)^(\.L_x_\d+):(?=\s+/\*(\w+)\*/)", listing)
    }
    for name, text in re.findall(r"(?ms)^\.text\.(\w+):(.*?)(?=^\.text|\Z)", listing):
        kernels[name] = []
        for guard, opcode, rest in re.findall(r"\*/\s+(?:@(\S+) )?([\w.]+) ?(.*?) ?;", text):
            rest = re.sub(r"`\((.*)\)", lambda label: str(labels[label[1]]), rest)
            first, *flags = opcode.split(".")
            first = first[1:] if UNIFORM.match(first) else first
            operands = rest.replace(".reuse", "").split(", ")
            kernels[name].append(Instruction(guard or "PT", first, flags, operands))
    return kernels


def signed(word: Values) -> Values:
    return ((word & WORD) ^ 1 << 31) - (1 << 31)


def nth(register: str, distance: int) -> str:
    """nth("R4", 1) is "R5"."""
    return re.sub(r"\d+", lambda number: str(int(number[0]) + distance), register)


def look_up(table: int, a: Values, b: Values, c: Values) -> Values:
    """The bitwise function of three inputs that has this truth table."""
    result = np.zeros_like(a)
    for row in range(8):
        if table >> row & 1:
            result |= (a if row & 4 else ~a) & (b if row & 2 else ~b) & (c if row & 1 else ~c)
    return result


class Threads:
    def __init__(self, blocks: Values, parameters: bytes) -> None:
        self.constants = np.frombuffer(bytes(PARAMETERS) + parameters, "<u4").astype(np.int64)
        self.zero = np.zeros(len(blocks) * THREADS, np.int64)
        self.active = self.zero == 0
        self.registers: dict[str, Values] = {
            "SR_TID.X": np.tile(np.arange(THREADS), len(blocks)),
            "SR_CTAID.X": np.repeat(blocks, THREADS),
        }
        self.counts: Counter[str] = Counter()

    def word(self, operand: str) -> Values:
        """A negation has 33 bits, so that a subtraction gives the right carry."""
        if operand[0] in "-~" and not operand[1].isdigit():
            return (self.word(operand[1:]) ^ WORD) + (operand[0] == "-")
        if operand[0] == "!":
            return self.word(operand[1:]) ^ 1
        if operand.startswith("c[0x0]"):
            return self.constant(operand, 0)
        if operand in ("PT", "UPT"):
            return self.zero + 1
        if operand[0] in "-0123456789":
            return self.zero + (int(operand, 0) & WORD)
        return self.registers.get(operand, self.zero)

    def constant(self, operand: str, distance: int) -> Values:
        address = sum(map(self.word, operand[len("c[0x0][") : -1].split("+")), self.zero) & WORD
        return self.constants[np.where(self.active, address // 4 + distance, 0)]

    def pair(self, operand: str) -> Values:
        if operand[0] == "c":
            return self.word(operand) | self.constant(operand, 1) << 32
        if operand[0] == "-":
            return -self.pair(operand[1:])
        return self.word(operand) | self.word(nth(operand, 1)) << 32

    def put(self, register: str, value: Values) -> None:
        if register[-1] not in "ZT":
            self.registers[register] = np.where(self.active, value & WORD, self.word(register))

    def access(self, kind: str, operand: str, width: int) -> None:
        base, *offsets = operand[operand.rindex("[") + 1 : -1].split("+")
        address = sum((signed(self.word(o)) for o in offsets), self.pair(base.removesuffix(".64")))
        sectors = np.sort(np.where(self.active, address // SECTOR, -1).reshape(-1, WARP))
        self.counts[f"{kind}_sectors"] += int(np.count_nonzero(np.diff(sectors, prepend=-1)))
        self.counts[f"{kind}_bytes"] += int(self.active.sum()) * width

    def compare(self, code: Instruction) -> Values:
        a, b, other, *low = map(self.word, code.operands[2:])
        if "U32" not in code.flags:
            a, b = signed(a), signed(b)
        holds = getattr(operator, code.flags[0].lower())(a, b)
        if low:  # the upper half of a comparison of 64 bits
            equal = low[0] if code.flags[0] != "EQ" else low[0] & holds
            holds = np.where(a == b, equal, holds)
        return holds | other if "OR" in code.flags else holds & other

    def multiply(self, code: Instruction, inputs: list[str]) -> Values:
        a, b = self.word(inputs[0]), self.word(inputs[1])
        product = a * b if "U32" in code.flags else signed(a) * signed(b)
        carry = self.word(inputs[3]) if "X" in code.flags else 0
        if "WIDE" in code.flags or "HI" in code.flags:
            return (product + self.pair(inputs[2]) + carry) >> (32 if "HI" in code.flags else 0)
        return product + self.word(inputs[2]) + carry

    def calculate(self, code: Instruction, inputs: list[str]) -> Values:
        """The result, with any carry or upper word in the bits above 32."""
        if code.name == "IMAD":
            return self.multiply(code, inputs)
        if code.name == "LDC" and code.width == 8:
            return self.pair(inputs[0])
        values, flags = [*map(self.word, inputs), self.zero, self.zero], code.flags
        a, b, c = values[:3]
        match code.name:
            case "MOV" | "S2R" | "S2UR" | "R2UR" | "CS2R" | "LDC" if code.width >= 4:
                result = a
            case "IADD3" | "VIADD":
                result = sum(values, self.zero)
            case "LOP3":
                result = look_up(int(inputs[3], 0), a, b, c)
            case "SEL":
                result = np.where(c, a, b)
            case "SGXT" if "U32" in flags:
                result = a & (1 << b) - 1
            case "VIMNMX" | "VIADDMNMX":
                a, b, c = (a, b, c) if code.name == "VIMNMX" else (a + b & WORD, c, values[3])
                less = a < b if "U32" in flags else signed(a) < signed(b)
                result = np.where(less == c, a, b)
            case "SHF":
                both, by = a | c << 32, np.minimum(b, 63 if flags[1][1:] == "64" else 32)
                right = both if flags[1][0] == "S" else both.view(np.uint64)
                moved = both << by if flags[0] == "L" else (right >> by.astype(right.dtype))
                result = moved.view(np.int64) >> (32 if "HI" in flags else 0)
            case "LEA" if "HI" not in flags:
                result = (a << c & WORD) + b
            case "LEA":
                both, rest = (
                    (signed(a), values[2:]) if "SX32" in flags else (a | c << 32, values[3:])
                )
                result = (both << rest[0] >> 32 & WORD) + b + rest[1]
            case "PRMT":
                both = a | c << 32
                chosen = ((both >> (b >> 4 * at & 7) * 8 & 0xFF) << 8 * at for at in range(4))
                result = sum(chosen, self.zero)
            case "P2R":
                bits = sum((self.word(f"P{at}") << at for at in range(7)), self.zero)
                result = b & ~c | bits & c
            case _:
                raise NotImplementedError(code)
        return result

    def execute(self, code: Instruction) -> None:
        target, *inputs = code.operands
        if code.name == "STG":
            self.access("store", target, code.width)
        elif code.name in ("LDG", "LDS"):
            if code.name == "LDG":
                self.access("load", inputs[0], code.width)
            for at in range(max(code.width // 4, 1)):
                self.put(nth(target, at), self.zero)
        elif code.name == "ISETP":
            self.put(target, self.compare(code))
        elif code.name == "PLOP3":
            self.put(target, look_up(int(inputs[4], 0), *map(self.word, inputs[1:4])) & 1)
        elif code.name == "HFMA2":  # ptxas uses it to set a register to two constant halves
            halves = np.array([inputs[3], inputs[2]], np.float64).astype("<f2")
            self.put(target, self.zero + int(halves.view("<u4")[0]))
        elif code.name == "LOP3" and PREDICATE.match(target):
            result = self.calculate(code, inputs[1:]) & WORD
            self.put(inputs[0], result)
            self.put(target, (result != 0) | self.word(inputs[-1]))
        else:
            carries = [name for name in inputs[:2] if PREDICATE.fullmatch(name)]
            result = self.calculate(code, inputs[len(carries) :])
            self.put(target, result)
            for at, name in enumerate(carries):
                self.put(name, result >> 32 > at)
            if code.width == 8 or "WIDE" in code.flags or code.name == "CS2R":
                self.put(nth(target, 1), result >> 32)


def run(kernel: list[Instruction], blocks: Values, parameters: bytes) -> Counter[str]:
    """Counts `issued`, and the `_bytes` and `_sectors` of `load` and `store`, in those blocks."""
    threads = Threads(blocks, parameters)
    next_index = threads.zero.copy()
    while (at := int(next_index.min())) != EXITED:
        code, here = kernel[at], next_index == at
        threads.counts["issued"] += int(here.reshape(-1, WARP).any(axis=1).sum())
        threads.active = here & (threads.word(code.guard) != 0)
        next_index += here
        if code.name == "BRA":
            *conditions, target = code.operands
            for condition in conditions:
                threads.active &= threads.word(condition) != 0
            next_index[threads.active] = int(target)
        elif code.name == "EXIT":
            next_index[threads.active] = EXITED
        elif code.name not in WITHOUT_EFFECT:
            threads.execute(code)
    return threads.counts
