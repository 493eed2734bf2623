"""One offloaded loop while it is being written. It has no race because an
array is either only read, or written by one statement that owns it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from .axes import Axis, Coordinate, Layout, any_axis, member
from .setup import Array, Element, Pointer, Setup, indented
from .values import BOOL, U8, Type, Value, anything, storable

# A region opens with one of these comments, by which the runner knows whether
# to expect its launches on the device.
ON_DEVICE, ANYWHERE = "// Runs on the device.", "// May run on the host."


@dataclass
class Clauses:
    """What the directives above a region's nest have to say."""

    reductions: list[str] = field(default_factory=list)
    # The rest are not for Intel's dialect.
    privates: list[str] = field(default_factory=list)
    # What to map both ways, apart from the arrays that are read and written.
    maps: list[str] = field(default_factory=list)
    # What must be present before the loop's own maps.
    present: list[str] = field(default_factory=list)
    # The words of OpenMP's directives, if they must run the iterations in order.
    in_order: list[list[str]] = field(default_factory=list)


class Region:
    def __init__(self, setup: Setup, heavy: bool, step: Coordinate) -> None:
        self.setup = setup
        self.dice = setup.dice
        # Whether it has enough work for its sizes to be compiled in.
        self.heavy = heavy
        # The step of the time loop around it.
        self.step = step
        self.axes: list[Axis] = []
        # The line of the body that has the header of each.
        self.headers: list[int] = []
        self.iterations = 1
        self.before: list[str] = []
        self.body: list[str] = []
        self.after: list[str] = []
        self.depth = 0
        self.clauses = Clauses()
        self.read: list[Array] = []
        self.written: list[Array] = []
        # Those of them whose extent cannot be inferred.
        self.need_clauses: list[Array] = []
        self.has_opaque_loop = False
        # The share of its other arrays that Intel's clauses name.
        self.clause_share = self.dice.pick(0, 0, 0.5, 1)
        # Whether it may rightly run on the host, or serially.
        self.may_stay = False
        # Whether the iterations of its nest must keep their order.
        self.has_dependence = False
        self.has_firstprivate = False
        # OpenMP allows no atomic in a 'loop', and no 'parallel' in a 'simd'.
        self.has_atomics = False
        self.has_inner_team = False
        self.simd_depths: set[int] = set()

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
            self.simd_depths.discard(self.depth)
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
        self.headers.append(len(self.body))
        self.enter(self.header("for" if self.setup.is_standard else "cilk_for",
                               axis))
        self.axes.append(axis)
        self.iterations *= axis.count

    def inner(self, axis: Axis, reductions: list[str],
              threads: float = 0.5) -> None:
        """Opens a loop whose iterations may be reordered, on `threads` of the
        occasions as a parallel loop and else as a simd loop."""
        dice, keyword = self.dice, "for"
        is_parallel = dice.chance(threads) and not self.simd_depths
        if self.setup.is_openmp:
            name = "simd" if not is_parallel else dice.pick(
                "parallel for", "parallel for", "parallel for simd",
                "parallel for" if self.has_atomics else "parallel loop")
            self.has_inner_team |= is_parallel
            if name.endswith("simd"):
                self.simd_depths.add(self.depth)
            self.add(" ".join(["#pragma omp", name, *reductions]))
        elif self.setup.is_openacc:
            words = dice.pick("", "", "independent", "auto", "seq")
            if words != "seq" and not self.simd_depths and dice.chance(0.7):
                words += dice.pick(" vector", " worker", " worker vector")
                self.has_inner_team = True
                self.simd_depths.add(self.depth)
            self.add(" ".join(["#pragma acc loop", *words.split(), *reductions]))
        elif reductions or (not is_parallel and dice.chance(0.5)):
            self.add(" ".join(["#pragma simd", *reductions]))
        elif not is_parallel:
            keyword = "_Simd for"
        if is_parallel and not self.setup.is_standard:
            keyword = "cilk_for"
        self.enter(self.header(keyword, axis))

    def declares(self, share: float) -> bool:
        """Whether to name a reduction that Intel's dialect finds unaided."""
        return self.setup.is_standard or self.dice.chance(share)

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
            if axis.declaration and not self.setup.is_standard:
                self.keep(axis.at.value)

    def let(self, value: Value) -> Value:
        name = self.setup.name("v")
        self.add(f"{value.type.name} {name} = {value};")
        return Value(name, value.type, value.bound)

    def keep(self, value: Value) -> None:
        """Has a scalar's value after the loop compared."""
        array = self.setup.array(U8 if value.type == BOOL else value.type,
                                 on_host=True)
        array.count = self.step.high + 1
        place = f"{array.name}[{self.step.text}]"
        # A load would hide a byte that is neither 0 nor 1.
        self.after.append(f"__builtin_memcpy(&{place}, &{value}, 1);"
                          if value.type == BOOL else f"{place} = {value};")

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

    def workspace(self, element: Element) -> Pointer:
        """An array of this loop alone, which may hold any finite value."""
        array = self.setup.array(element)
        self.read.append(array)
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

    def around(self, loop: list[str]) -> list[str]:
        """The whole region, given its loop and the directives above it."""
        # OpenACC runs on the device even what must run in order.
        is_due = self.iterations > 0 and (self.setup.is_openacc
                                          or not self.may_stay)
        return [f"{{ {ON_DEVICE if is_due else ANYWHERE}",
                *indented([*self.before, *loop, *self.after]), "}"]
