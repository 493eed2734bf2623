"""Types and expressions. Each value carries a bound on its magnitude, so that
no signed operation overflows and no float becomes infinite or NaN."""

import math
from dataclasses import dataclass

from .dice import Dice

# No float in an array is larger; Inputs/driver.c fills them accordingly.
STORED_FLOAT = 8
LARGEST_FLOAT = 2 ** 40
# An operand longer than this is not written twice.
SHORT_TEXT = 70


@dataclass(frozen=True)
class Type:
    name: str
    bits: int
    signed: bool = True
    real: bool = False

    @property
    def limit(self) -> int:
        """The largest magnitude that an array of this type holds."""
        if self.real:
            return STORED_FLOAT
        return 1 << self.bits - 1 if self.signed else (1 << self.bits) - 1

    @property
    def promoted(self) -> "Type":
        return I32 if self.bits < 32 else self

    @property
    def wrapping(self) -> "Type":
        return U64 if self.bits == 64 else U32

    def holds(self, *numbers: int) -> bool:
        least = -self.limit if self.signed else 0
        return all(least <= number < self.limit for number in numbers)


SIGNED = I8, I16, I32, I64 = [Type(f"int{n}_t", n) for n in (8, 16, 32, 64)]
UNSIGNED = U8, U16, U32, U64 = [Type(f"uint{n}_t", n, signed=False)
                                for n in (8, 16, 32, 64)]
F32, F64 = Type("float", 32, real=True), Type("double", 64, real=True)
# No array holds this type.
BOOL = Type("bool", 1, signed=False)
INTEGERS = [*SIGNED, *UNSIGNED]
NUMBERS = [*INTEGERS, I32, U8, F32, F32, F32, F32, F64, F64]


@dataclass(frozen=True)
class Record:
    """A struct of Inputs/program.h. None has padding."""

    name: str
    fields: tuple[tuple[str, Type], ...]


RECORDS = [Record("Pair", (("x", F32), ("y", F32))),
           Record("Rgb", (("r", U8), ("g", U8), ("b", U8))),
           Record("Mixed", (("s", I16), ("u", U16), ("f", F32), ("d", F64))),
           Record("Tally", (("sum", U64), ("count", U32), ("top", I32)))]


@dataclass(frozen=True)
class Value:
    text: str
    type: Type
    bound: float

    def __str__(self) -> str:
        return self.text


def anything(text: str, kind: Type) -> Value:
    return Value(text, kind, kind.limit)


def real_literal(number: float, kind: Type) -> str:
    return f"{float(number)!r}{'f' if kind == F32 else ''}"


def scaled(value: Value, bound: float) -> Value:
    """A float times the power of two that brings it just within `bound`."""
    factor = 2.0 ** math.floor(math.log2(bound / max(value.bound, 1)))
    return Value(f"({value} * {real_literal(factor, value.type)})",
                 value.type, bound)


def within(value: Value, bound: float) -> Value:
    too_large = value.type.real and value.bound > bound
    return scaled(value, bound) if too_large else value


def convert(value: Value, kind: Type) -> Value:
    if value.type == kind:
        return value
    if kind.real:
        return within(Value(f"({kind.name}){value}", kind, value.bound),
                      LARGEST_FLOAT)
    if value.type.real:
        return convert(Value(f"(int32_t){scaled(value, 2 ** 24)}", I32,
                             2 ** 24), kind)
    kept = value.bound < kind.limit and (kind.signed or not value.type.signed)
    return Value(f"({kind.name}){value}", kind,
                 value.bound if kept else kind.limit)


def storable(value: Value, kind: Type) -> Value:
    return within(convert(value, kind), STORED_FLOAT)


def below(value: Value, count: int, text: str | None = None) -> Value:
    """A number from 0 to count - 1. `text` may spell the count."""
    bits = convert(value, U32)
    if not text and count & (count - 1) == 0:
        return Value(f"({bits} & {count - 1}u)", U32, count - 1)
    return Value(f"({bits} % (uint32_t){text or count})", U32, count - 1)


def constant(dice: Dice, kind: Type) -> Value:
    if kind.real:
        number = dice.pick(0.1, 0.5, 1.0, 1.7, 3.0, -2.3)
        return Value(f"({real_literal(number, kind)})", kind, abs(number))
    whole = dice.pick(1, 2, 3, 7, 16, 100)
    return convert(Value(str(whole), I32, whole), kind)


def arithmetic(left: Value, operator: str, right: Value) -> Value:
    """+, - or *, in the type of `left`, or unsigned if that may overflow."""
    kind = left.type.promoted
    right = convert(right, kind)
    bound = (left.bound * right.bound if operator == "*"
             else left.bound + right.bound)
    if kind.real or (kind.signed and bound < kind.limit):
        return within(Value(f"({left} {operator} {right})", kind, bound),
                      LARGEST_FLOAT)
    kind = kind.wrapping
    return anything(
        f"({convert(left, kind)} {operator} {convert(right, kind)})", kind)


def condition(dice: Dice, value: Value) -> str:
    """A test that goes both ways."""
    if value.type.real:
        return f"{value} {dice.pick('<', '>', '<=', '>=')} 0"
    return f"({value} & {dice.pick(1, 2, 3, 12)}) {dice.pick('==', '!=')} 0"


def real_operation(dice: Dice, a: Value, b: Value) -> Value:
    suffix = "f" if a.type == F32 else ""
    size = f"__builtin_fabs{suffix}({b})"
    return dice.pick(
        Value(f"({a} / ({size} + 1))", a.type, a.bound),
        Value(f"({a} - __builtin_sqrt{suffix}({size}))", a.type,
              a.bound + b.bound + 1),
        Value(f"(__builtin_floor{suffix}({a}) - {b})", a.type,
              a.bound + b.bound + 1),
        Value(f"({condition(dice, b)} ? {a} : 1)", a.type, a.bound + 1))


def integer_operation(dice: Dice, a: Value, b: Value) -> Value:
    kind = a.type
    shift = f"({b} & {kind.bits - 1})"
    divisor = dice.pick(f"(({b} & 63) + 1)", f"({b} & 63 | 1)")
    return dice.pick(
        anything(f"({a} {dice.pick('^', '^', '|', '&')} {b})", kind),
        anything(f"({a} / {dice.pick(2, 3, 7, 16)} ^ {b})", kind),
        Value(f"({a} / {divisor})", kind, a.bound),
        Value(f"({a} % {divisor})", kind, 64),
        Value(f"({a} >> {shift})", kind, a.bound),
        anything(f"({convert(a, kind.wrapping)} << {shift})", kind.wrapping),
        anything(f"({condition(dice, b)} ? {a} : 5)", kind))


def operation(dice: Dice, left: Value, right: Value) -> Value:
    if dice.chance(0.65):
        return arithmetic(left, dice.pick("+", "+", "-", "*"), right)
    a, b = (convert(each, left.type.promoted) for each in (left, right))
    if len(a.text + b.text) < SHORT_TEXT and dice.chance(0.3):
        return Value(f"({a} {dice.pick('<', '>')} {b} ? {a} : {b})", a.type,
                     max(a.bound, b.bound))
    return (real_operation if a.type.real else integer_operation)(dice, a, b)


def combine(dice: Dice, operands: list[Value]) -> Value:
    """A random expression that uses every operand."""
    if len(operands) == 1:
        return operands[0]
    cut = dice.randrange(1, len(operands))
    return operation(dice, combine(dice, operands[:cut]),
                     combine(dice, operands[cut:]))
