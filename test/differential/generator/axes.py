"""Loop headers in every form, and the subscripts that are made from them."""

from dataclasses import dataclass

from .setup import Array, Pointer, Setup
from .values import I32, I64, INTEGERS, Record, Type, Value


@dataclass(frozen=True)
class Coordinate:
    """An integer expression from 0 to `high`."""

    text: str
    high: int

    @property
    def value(self) -> Value:
        return Value(f"(int32_t){self.text}", I32, self.high)


@dataclass(frozen=True)
class Axis:
    """A loop. `at` differs in each of its `count` iterations."""

    header: str
    count: int
    at: Coordinate
    # The control variable, and its declaration if the header has none.
    control: str = ""
    declaration: str = ""
    # The array that the control variable points into.
    walks: Array | None = None
    # Whether spans cannot be inferred if it is an inner loop.
    is_opaque: bool = False


def plain_axis(setup: Setup, count: int) -> Axis:
    name = setup.name("i")
    return Axis(f"({setup.index_type.name} {name} = 0; "
                f"{name} < {setup.size(count)}; {name}++)", count,
                Coordinate(name, max(count - 1, 0)))


def ragged_axis(setup: Setup, count: int, edge: Value) -> Axis:
    """Runs up to `edge`, or on from it. The edge is from 0 to count."""
    name, kind = setup.name("i"), setup.dice.pick(I32, I64)
    cut = f"({kind.name}){edge}"
    first, limit = setup.dice.pick(("0", cut), (cut, setup.size(count, kind)))
    return Axis(f"({kind.name} {name} = {first}; {name} < {limit}; {name}++)",
                count, Coordinate(name, max(count - 1, 0)), is_opaque=True)


def step_text(setup: Setup, name: str, step: int, test: str) -> str:
    sign, other = ("+", "-") if step > 0 else ("-", "+")
    if setup.is_standard and test == "!=":
        return setup.dice.pick(name + 2 * sign, 2 * sign + name)
    forms = [f"{name} {sign}= {abs(step)}",
             f"{name} {sign}= {setup.size(abs(step), I32)}",
             f"{name} {other}= {setup.size(-abs(step), I32)}"]
    if setup.is_standard:
        forms.append(f"{name} = {name} {sign} {setup.size(abs(step), I32)}")
    if abs(step) == 1:
        forms += [name + 2 * sign, 2 * sign + name] * 2
    return setup.dice.choice(forms)


def any_axis(setup: Setup, count: int, outermost: bool = False) -> Axis:
    """OpenMP takes fewer forms of header, and counts the iterations in the
    control variable's type."""
    dice = setup.dice
    if not setup.odd(0.6):
        return plain_axis(setup, count)
    stride = dice.pick(1, 1, 1, 1, 2, 3 if count < 500 else 1)
    sign = dice.pick(1, 1, -1)
    low = dice.pick(0, 1, 1, 2, 3, 5, -4)
    high = low + max(count - 1, 0) * stride
    first = low if sign > 0 else high
    end = first + sign * stride * count
    slack = dice.randrange(stride)
    ahead, behind = ("<", ">") if sign > 0 else (">", "<")
    tests = [(ahead, behind, end - sign * slack),
             (f"{ahead}=", f"{behind}=", end - sign * (slack + 1))]
    if stride == 1 or not setup.is_standard:
        tests.append(("!=", "!=", end))
    test, mirrored, limit = dice.choice(tests)
    distance = stride * (count + 1) if setup.is_standard else 0

    name, walks = setup.name("i"), None
    if min(first, end, limit) >= 0 and outermost and dice.chance(0.3):
        walks = setup.array(setup.number_type())
        Pointer(walks.name, walks).reach(max(high, end - 1, limit - 1))
        kind, base = f"{walks.element.name} *", walks.name
        if setup.is_cxx and not setup.is_openacc and dice.chance(0.7):
            kind = f"Walker<{walks.element.name}>"
            base = f"{kind}{{{base}}}"
        start, stop = (f"{base} + {setup.size(n, I64)}"
                       for n in (first, limit))
        at = Coordinate(f"({name} - {base})", high)
    else:
        integer = dice.choice([each for each in [*INTEGERS, I32, I64]
                               if each.holds(first, end, limit, distance)])
        kind, start = integer.name, setup.size(first, integer)
        is_mixed = min(first, end, limit) >= 0 and dice.chance(0.3)
        stop = setup.size(limit, None if is_mixed else integer)
        at = (Coordinate(name, high) if low >= 0
              else Coordinate(f"({name} + {-low})", high - low))

    starts = [("", f"{kind} {name} = {start}")] * 3
    if setup.is_cxx and not setup.is_standard:
        starts += [("", f"{kind} {name}({start})"),
                   ("", f"{kind} {name}{{{start}}}")] * 2
    if outermost:
        starts.append((f"{kind} {name};", f"{name} = {start}"))
    if outermost and not setup.is_standard:
        starts.append((f"{kind} {name} = {start};", ""))
    declaration, opening = dice.choice(starts)
    check = dice.pick(f"{name} {test} {stop}", f"{stop} {mirrored} {name}")
    step = step_text(setup, name, sign * stride, test)
    return Axis(f"({opening}; {check}; {step})", count, at, name, declaration,
                walks, is_opaque=" n" in step)


@dataclass(frozen=True)
class Layout:
    """Maps coordinates to an element, and different ones to different ones."""

    padding: int = 0
    stride: int = 1
    offset: int = 0
    # The dimension that runs backwards, if there is one of that number.
    mirrored: int = -1
    as_matrix: bool = False

    @staticmethod
    def choose(setup: Setup) -> "Layout":
        dice = setup.dice
        if not setup.odd(0.55):
            return Layout(as_matrix=not setup.is_cxx and dice.chance(0.15))
        return Layout(dice.pick(0, 0, 1, 3, 4), dice.pick(1, 1, 1, 1, 1, 2, 3),
                      dice.pick(0, 0, 1, 2, 3, 4), dice.randrange(-5, 2))

    def element(self, setup: Setup, pointer: Pointer,
                where: list[Coordinate]) -> str:
        index, last, row = "", 0, ""
        for number, at in enumerate(where):
            text = at.text
            if number == self.mirrored:
                text = f"({setup.size(at.high)} - {text})"
            pitch = at.high + 1 + self.padding
            if index:
                row = (f"(({pointer.array.element.name} (*)"
                       f"[{setup.size(pitch)}]){pointer.name})"
                       f"[{index}][{text}]")
                text = f"({index} * {setup.size(pitch)} + {text})"
            index, last = text, last * pitch + at.high
        pointer.reach(last * self.stride + self.offset)
        if row and self.as_matrix:
            return row
        index = index or "0"
        if self.stride > 1:
            index = f"{setup.size(self.stride)} * {index}"
        if self.offset:
            index += f" + {self.offset}"
        return f"{pointer.name}[{index}]"


def member(setup: Setup, text: str, array: Array) -> tuple[str, Type]:
    """An element if it is a number, or else one of its fields."""
    if isinstance(array.element, Record):
        field, kind = setup.dice.choice(array.element.fields)
        return f"{text}.{field}", kind
    return text, array.element
