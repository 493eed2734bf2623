"""Statements in array notation, each beside the loops that it stands for."""

import math
from dataclasses import replace

from . import intel
from .folds import Fold
from .region import Region
from .setup import Pointer
from .shapes import space
from .values import (I64, U32, U64, Type, Value, anything, combine, condition,
                     convert, storable)


class Sections:
    """Writes a statement with a mark for each section, then spells the marks
    both ways."""

    def __init__(self, region: Region) -> None:
        self.region = region
        self.counts = space(region, region.dice.pick(1, 1, 2))
        region.iterations = math.prod(self.counts)
        self.spellings: list[tuple[str, str]] = []

    def mark(self, notation: str, serial: str, kind: Type) -> Value:
        self.spellings.append((notation, serial))
        return anything(f"@{len(self.spellings) - 1}@", kind)

    def section(self, pointer: Pointer, kind: Type) -> Value:
        setup, dice = self.region.setup, self.region.dice
        notation = serial = ""
        extents = []
        for number, count in enumerate(self.counts):
            stride, low = dice.pick(1, 1, 1, 1, 2, -1), dice.pick(0, 0, 1, 3)
            high = low + max(count - 1, 0) * abs(stride)
            first = setup.size(low if stride > 0 else high, I64)
            step = "" if stride == 1 else f" : {stride}"
            notation += f"[{first} : {setup.size(count)}{step}]"
            serial += f"[{first} + e{number} * {stride}]"
            extents.append(high + 1)
        base, last = pointer.name, extents[0] - 1
        if len(extents) == 2:
            base = f"(({kind.name} (*)[{extents[1]}]){base})"
            last = extents[0] * extents[1] - 1
        pointer.reach(last)
        return self.mark(base + notation, base + serial, kind)

    def source(self) -> Value:
        kind = self.region.setup.number_type()
        return self.section(self.region.source(kind), kind)

    def expression(self) -> Value:
        dice = self.region.dice
        operands = [self.source() for _ in range(dice.pick(1, 2))]
        if dice.chance(0.4):
            operands.append(self.region.setup.scalar())
        if dice.chance(0.3):
            number = dice.randrange(len(self.counts))
            operands.append(replace(
                self.mark(f"__sec_implicit_index({number})", f"e{number}",
                          I64), bound=self.counts[number]))
        return combine(dice, operands)

    def assignment(self) -> str:
        region, kind = self.region, self.region.setup.number_type()
        value, target = self.expression(), region.target(kind)
        place = self.section(target, kind)
        if region.dice.chance(0.3):
            region.read.append(target.array)
            value = combine(region.dice, [place, value])
        statement = f"{place} = {storable(value, kind)};"
        if region.dice.chance(0.3):
            test = condition(region.dice, self.source())
            otherwise = region.dice.pick("", f" else {place} = 1;")
            return f"if ({test}) {statement}{otherwise}"
        return statement

    def reduction(self) -> tuple[str, str]:
        """The statement in notation, and the body of the serial loops."""
        region, dice = self.region, self.region.dice
        name, value = region.setup.name("total"), self.expression()
        word = dice.pick("add", "add", "max", "any_nonzero")
        kind = dice.pick(U32, U64)
        term = convert(value, kind).text
        if word == "add" and value.type.real:
            kind = value.type
            term = Fold("+", kind, region.iterations).term(value)
        region.before.append(f"{kind.name} {name} = 0;")
        region.keep(anything(name, kind))
        return f"{name} = __sec_reduce_{word}({term});", {
            "add": f"{name} += {term};",
            "max": f"if ({term} > {name}) {name} = {term};",
            "any_nonzero": f"{name} |= {term} != 0;"}[word]

    def lines(self) -> list[str]:
        region = self.region
        if region.dice.chance(0.3):
            notation, serial = self.reduction()
        else:
            notation = serial = self.assignment()
        for number, (section, element) in enumerate(self.spellings):
            notation = notation.replace(f"@{number}@", section)
            serial = serial.replace(f"@{number}@", element)
        loops = [f"for (long e{number} = 0; e{number} < {count}; e{number}++)"
                 for number, count in enumerate(self.counts)]
        return region.around(["#ifdef SERIAL", *loops, f"  {serial}", "#else",
                              *intel.pragmas(region), notation, "#endif"])
