"""One offloaded loop while it is being written. It has no race because an
array is either only read, or written by one statement that owns it."""

from collections.abc import Iterator
from contextlib import contextmanager

from .axes import Axis, Coordinate, Layout, any_axis, member
from .setup import Array, Element, Pointer, Setup
from .values import Type, Value, anything, storable

OFFLOAD = "#pragma offload target(gfx)"


def indented(lines: list[str]) -> list[str]:
    return [line if line.startswith("#") else f"  {line}" for line in lines]


class Region:
    def __init__(self, setup: Setup, heavy: bool, step: Coordinate) -> None:
        self.setup = setup
        self.dice = setup.dice
        # Whether it has enough work for its sizes to be compiled in.
        self.heavy = heavy
        # The step of the time loop around it.
        self.step = step
        self.axes: list[Axis] = []
        self.iterations = 1
        self.before: list[str] = []
        self.body: list[str] = []
        self.after: list[str] = []
        self.depth = 0
        self.reductions: list[str] = []
        self.read: list[Array] = []
        self.written: list[Array] = []
        # Those of them whose extent cannot be inferred.
        self.need_clauses: list[Array] = []
        self.has_opaque_loop = False

    @property
    def where(self) -> list[Coordinate]:
        """What tells this iteration from every other."""
        return [axis.at for axis in self.axes]

    def add(self, line: str) -> None:
        self.body.append(line if line[0] == "#" else "  " * self.depth + line)

    def enter(self, opening: str) -> None:
        """Opens a block that lasts to the end of the loop."""
        self.add(f"{opening} {{")
        self.depth += 1

    def leave(self, depth: int) -> None:
        while self.depth > depth:
            self.depth -= 1
            self.add("}")

    @contextmanager
    def block(self, opening: str) -> Iterator[None]:
        depth = self.depth
        self.enter(opening)
        yield
        self.leave(depth)

    def header(self, keyword: str, axis: Axis) -> str:
        self.has_opaque_loop |= axis.is_opaque and bool(self.axes)
        return f"{keyword} {axis.header}"

    def parallel(self, axis: Axis) -> None:
        self.enter(self.header("cilk_for", axis))
        self.axes.append(axis)
        self.iterations *= axis.count

    def nest(self, counts: list[int]) -> None:
        if self.setup.in_pieces:
            counts = sorted(counts, reverse=True)
        for count in counts:
            axis = any_axis(self.setup, count, outermost=not self.axes)
            self.parallel(axis)
            if axis.walks:
                self.read.append(axis.walks)
            if axis.declaration:
                self.before.append(axis.declaration)
                self.keep(axis.at.value)

    def let(self, value: Value) -> Value:
        name = self.setup.name("v")
        self.add(f"{value.type.name} {name} = {value};")
        return Value(name, value.type, value.bound)

    def keep(self, value: Value) -> None:
        """Has a scalar's value after the loop compared."""
        array = self.setup.array(value.type, on_host=True)
        array.count = self.step.high + 1
        self.after.append(f"{array.name}[{self.step.text}] = {value};")

    def find(self, element: Element | None, taken: list[Array]) -> Array:
        """An array that other loops may use too."""
        element = element or self.setup.element()
        free = [array for array in self.setup.shared
                if array.element == element and array not in taken]
        if free and self.dice.chance(0.3 if free[-1] in self.read else 0.8):
            return self.dice.choice(free)
        self.setup.shared.append(self.setup.array(element))
        return self.setup.shared[-1]

    def source(self, element: Element | None = None) -> Pointer:
        array = self.find(element, self.written)
        self.read.append(array)
        if self.dice.chance(0.1):
            return self.setup.alias(array, self.dice.pick(0, 1, 5))
        return Pointer(array.name, array)

    def target(self, element: Element | None = None) -> Pointer:
        array = self.find(element, self.read + self.written)
        self.written.append(array)
        return Pointer(array.name, array)

    def place(self, pointer: Pointer, where: list[Coordinate],
              layout: Layout | None = None) -> Value:
        """A number in memory, to read or to assign to."""
        layout = layout or Layout.choose(self.setup)
        text = layout.element(self.setup, pointer, where)
        return anything(*member(self.setup, text, pointer.array))

    def load(self, where: list[Coordinate], kind: Type | None = None) -> Value:
        return self.place(self.source(kind), where)

    def assign(self, place: Value, value: Value) -> None:
        self.add(f"{place} = {storable(value, place.type)};")

    def clause(self, array: Array) -> str:
        name, length = array.name, array.length
        if array.resident:
            return self.dice.pick(
                "", f"nocopy({name})",
                f"nocopy({name} : length({length}))",
                f"inout({name} : length({length}) alloc_if(0) free_if(0))")
        use = ("in" if array not in self.written
               else "inout" if array in self.read else "out")
        word = self.dice.pick(use, use, use, "inout", "pin")
        return self.dice.pick(f"{word}({name} : length({length}))",
                              f"{word}({name}[0:{length}])")

    def pragmas(self) -> list[str]:
        share = self.dice.pick(0, 0, 0.5, 1)
        if self.has_opaque_loop and self.dice.chance(0.9):
            share = 1
        clauses = [self.clause(array)
                   for array in dict.fromkeys(self.read + self.written)
                   if array in self.need_clauses or self.dice.chance(share)]
        lines = [" ".join(filter(None, [OFFLOAD, *clauses]))]
        if self.reductions:
            lines.append(" ".join(["#pragma simd", *self.reductions]))
        if self.axes and not self.heavy and self.dice.chance(0.1):
            lines.append(f"#pragma cilk grainsize = {self.dice.pick(1, 7)}")
        return self.dice.shuffled(lines)

    def lines(self) -> list[str]:
        self.leave(0)
        return ["{", *indented([*self.before, *self.pragmas(), *self.body,
                                *self.after]), "}"]
