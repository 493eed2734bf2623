"""The shapes of loop that the JIT tells apart. Each opens a region's nest and
returns the value that an iteration computes."""

from collections.abc import Callable

from .axes import Axis, Coordinate, Layout, any_axis, plain_axis, ragged_axis
from .folds import Fold
from .functions import call
from .region import Region
from .setup import Pointer
from .values import (BOOL, I32, U8, U32, Type, Value, anything, arithmetic,
                     below, combine, condition, constant, convert, operation,
                     storable, within)

# Enough trips of a short body to pass Specializer::LeastWorkForSizes.
HEAVY = 600_000

Shape = Callable[[Region], Value | None]


def space(region: Region, rank: int, trips: int = 1) -> list[int]:
    """Counts for a nest whose body has an inner loop of so many trips."""
    dice = region.dice
    if not region.heavy:
        return [dice.small(3000 ** (1 / rank)) for _ in range(rank)]
    # A large GPU takes several neighbours only from a million iterations on.
    total = int(HEAVY * dice.pick(1, 1, 1, 1, 1, 1, 1.9, 1.9, 1.9, 3.8))
    return dice.split(total // trips, rank)


def gather(region: Region) -> Value:
    """A load whose subscript comes from memory."""
    setup, dice = region.setup, region.dice
    count = dice.between(2, 3000)
    table = region.source()
    if dice.chance(0.3):
        at = Coordinate(region.load(region.where, U8).text, 255)
    elif dice.chance(0.5):
        at = Coordinate(below(region.load(region.where), count).text,
                        count - 1)
    else:
        subscripts = setup.array(I32)
        subscripts.modulus = count
        region.read.append(subscripts)
        region.need_clauses.append(table.array)
        at = Coordinate(region.place(Pointer(subscripts.name, subscripts),
                                     region.where).text, count - 1)
    return region.place(table, [at], Layout())


def operand(region: Region) -> Value:
    """Something for an expression, other than a plain load."""
    setup, dice = region.setup, region.dice
    at = dice.choice(region.where)
    if region.axes[0].walks and dice.chance(0.7):
        kind = region.axes[0].walks.element
        assert isinstance(kind, Type)
        return anything(f"(*{region.axes[0].control})", kind)
    part = dice.pick(2, 3, 8)
    makers: list[Callable[[], Value]] = [
        setup.scalar, lambda: constant(dice, setup.usual_type),
        lambda: at.value, lambda: region.step.value, lambda: gather(region),
        lambda: region.load([at]), lambda: region.load([]),
        lambda: region.load([Coordinate(f"({at.text} / {part})",
                                        at.high // part)]),
        lambda: region.load([Coordinate(f"({at.text} % {part})", part - 1)])]
    return dice.choice(makers)()


def local_table(region: Region, key: Value) -> Value:
    """An element of an array that belongs to the iteration."""
    dice, name = region.dice, region.setup.name("t")
    kind, count = region.setup.number_type(), dice.pick(2, 3, 8)
    axis = plain_axis(region.setup, count)
    region.add(f"{kind.name} {name}[{count}];")
    with region.block(f"for {axis.header}"):
        region.assign(anything(f"{name}[{axis.at.text}]", kind),
                      operation(dice, key, region.load([axis.at])))
    return anything(f"{name}[{below(key, count)}]", kind)


def mix(region: Region, values: list[Value]) -> Value:
    extras = [operand(region) for _ in range(2) if region.setup.odd(0.5)]
    if region.setup.odd(0.08):
        extras.append(local_table(region, values[0]))
    if region.setup.odd(0.2):
        return call(region, values + extras)
    return combine(region.dice, values + extras)


def stream(region: Region) -> Value:
    dice = region.dice
    region.nest(space(region, dice.pick(1, 1, 1, 1, 1, 2, 2, 2, 3, 4, 6)))
    return mix(region, [region.load(region.where)
                        for _ in range(dice.pick(1, 2, 2, 3))])


def transpose(region: Region) -> Value:
    dice = region.dice
    region.nest(space(region, dice.pick(2, 2, 3)))
    turned = region.where[::-1] if dice.chance(0.7) else (
        dice.shuffled(region.where))
    straight = [region.load(region.where)] if dice.chance(0.3) else []
    return mix(region, [region.load(turned), *straight])


def neighbour(region: Region, at: Coordinate, by: int,
              edge: str) -> tuple[Coordinate, str]:
    """A nearby coordinate, and the test for whether it exists."""
    if edge == "halo":
        return Coordinate(f"({at.text} + {by + 2})", at.high + 4), ""
    if by == 0:
        return at, ""
    count = region.setup.size(at.high + 1)
    if edge == "wrap":
        return Coordinate(f"(({at.text} + 2 * {count} + {by + 2} - 2) "
                          f"% {count})", at.high), ""
    moved = f"{at.text} {'+' if by > 0 else '-'} {abs(by)}"
    exists = f"{moved} < {count}" if by > 0 else f"{at.text} >= {-by}"
    if region.dice.chance(0.5):
        last = region.setup.size(max(at.high + 1 - by, 0))
        exists = f"{at.text} < {last}" if by > 0 else f"{at.text} > {-by - 1}"
    if edge == "clamp":
        return Coordinate(f"({exists} ? {moved} : {at.text})", at.high), ""
    return Coordinate(f"({moved})", at.high), exists


def stencil(region: Region, edge: str = "") -> Value:
    dice = region.dice
    region.nest(space(region, dice.pick(1, 1, 2, 2, 2, 3)))
    source, layout = region.source(), Layout.choose(region.setup)
    edge = edge or dice.pick("halo", "halo", "halo", "guard", "clamp", "wrap")
    points = []
    for _ in range(dice.randint(2, 6)):
        moves = [neighbour(region, at, dice.pick(0, 0, 0, -1, -1, 1, 1, -2, 2),
                           edge) for at in region.where]
        point = region.place(source, [at for at, _ in moves], layout)
        if tests := " && ".join(test for _, test in moves if test):
            point = anything(f"({tests} ? {point} : 0)", point.type)
        points.append(point)
    return combine(dice, points)


def fixed_stencil(region: Region) -> Value:
    """The optimiser rewrites guards that compare with constants."""
    region.clause_share = 0
    with region.setup.constant_sizes():
        return stencil(region, region.dice.pick("guard", "guard", "clamp"))


def chain(region: Region) -> Value:
    """Many conditions, each on the outcome of those before it."""
    dice = region.dice
    links = dice.between(6, 32)
    region.nest(space(region, dice.pick(1, 1, 1, 2), links // 4))
    region.clause_share = 0
    source, layout = region.source(), Layout.choose(region.setup)
    *row, at = region.where

    def ahead(by: int) -> Value:
        return region.place(source, [*row, Coordinate(
            f"({at.text} + {by})", at.high + links)], layout)

    state = anything(region.let(convert(ahead(0), U32)).text, U32)
    for link in range(links):
        test = dice.pick(f"{state} & {1 << link % 31}", condition(dice, state))
        change = f"{state} = {state} * 3 + {convert(ahead(link + 1), U32)};"
        region.add(f"{'else ' if link and dice.chance(0.1) else ''}"
                   f"if ({test}) {change}")
    return state


def accumulate(region: Region, loops: list[Axis],
               term: Callable[[], Value], marked: float = 0.3) -> Value:
    """Inner loops that fold a term: in order, or marked as a reduction."""
    dice, name, depth = region.dice, region.setup.name("s"), region.depth
    value, trips = term(), 1
    for axis in loops:
        trips *= max(axis.count, 1)
    reductions, is_marked = [], dice.chance(marked)
    in_memory = not is_marked and dice.chance(0.25)
    if in_memory:
        kind = value.type if value.type.real else value.type.wrapping
        name = region.place(region.target(kind), region.where).text
        region.read.append(region.written[-1])
    if is_marked:
        fold = Fold.for_scalar(region.setup, trips)
        total, start = fold.result(name), fold.start
        update = fold.update(dice, name, value)
        if region.declares(0.7):
            reductions.append(f"reduction({fold.operator} : {name})")
    elif value.type.real:
        total = Value(name, value.type, 2 * trips * value.bound + 8)
        start = dice.pick("0", "1")
        update = dice.pick(*[f"{name} += {value};"] * 3,
                           f"{name} = {name} / 2 - {value};")
    else:
        total, start = anything(name, value.type.wrapping), "0"
        value = convert(value, total.type)
        update = dice.pick(*[f"{name} += {value};"] * 3,
                           f"{name} = {name} * 3 ^ {value};")
    if not in_memory:
        region.add(f"{total.type.name} {name} = {start};")
    elif dice.chance(0.5):
        region.add(f"{name} = {start};")
    # A second value that the loops carry, which may depend on their order.
    seen = region.let(Value("0", I32, 1 + trips * 8)
                      ) if dice.chance(0.15) else None
    if seen and reductions:
        reductions.append(f"reduction(+ : {seen})")
    for axis in loops:
        if is_marked:
            region.inner(axis, reductions, threads=0.35 if reductions else 1)
        else:
            region.enter(region.header("for", axis))
    if region.setup.odd(0.2):
        jump = "continue" if is_marked else dice.pick("continue", "break")
        region.add(f"if ({condition(dice, term())}) {jump};")
    region.add(update)
    if seen:
        change = "++" if is_marked else f" = {loops[-1].at.value}"
        region.add(f"if ({condition(dice, value)}) {seen}{change};")
    region.leave(depth)
    if in_memory and total.type.real:
        region.assign(anything(name, total.type), total)
        total = anything(name, total.type)
    total = convert(total, U8) if total.type == BOOL else within(total, 2 ** 40)
    return arithmetic(total, "+", seen) if seen else total


def product(region: Region) -> Value:
    dice = region.dice
    if region.heavy:
        depth = dice.between(*dice.pick((4, 32), *[(33, 140)] * 4))
        cells = dice.pick(1, 1, 1, 2, 4, 4, 12) * HEAVY // depth
        counts = dice.split(cells, 2)
    else:
        depth, counts = dice.small(70), space(region, 2)
    if dice.chance(0.15):
        counts = [dice.pick(1, 2, 3), counts[0] // 2 + 1, counts[1]]
    region.nest(counts)
    *batch, row, column = region.where
    inner = any_axis(region.setup, depth)

    def term() -> Value:
        sides = [[row, inner.at], [inner.at, column]]
        if not region.setup.in_pieces:
            sides = [side[::dice.pick(1, 1, -1)] for side in sides]
        left, right = (region.load(batch + side) for side in sides)
        if dice.chance(0.7):
            return arithmetic(left, "*", right)
        return operation(dice, left, right)

    return mix(region, [accumulate(region, [inner], term)])


def rows(region: Region) -> Value:
    """Sums along rows or columns, which may be ragged, and a second pass."""
    setup, dice = region.setup, region.dice
    length = dice.between(24, 5000) if region.heavy else dice.small(300)
    region.nest(space(region, dice.pick(1, 1, 1, 2), max(length, 1)))
    inner = any_axis(setup, length)
    if dice.chance(0.25):
        edge = dice.pick(region.where[-1].value, region.load(region.where))
        inner = ragged_axis(setup, length, region.let(below(edge, length + 1)))
    cell = [*region.where, inner.at]
    if not setup.in_pieces and dice.chance(0.25):
        cell = [inner.at, *region.where]

    def term() -> Value:
        weights = [region.load([inner.at])] if dice.chance(0.4) else []
        return combine(dice, [region.load(cell), *weights])

    total = accumulate(region, [inner], term, marked=0.7)
    if dice.chance(0.35):
        value = operation(dice, term(), total)
        target = region.target(setup.number_type())
        place = region.place(target, cell)
        if dice.chance(0.3):
            # A running value, so that the trips must stay in order.
            first = region.let(storable(total, place.type))
            carried = anything(first.text, first.type)
            with region.block(f"for {inner.header}"):
                region.assign(carried, operation(dice, carried, value))
                region.assign(place, carried)
        else:
            depth = region.depth
            if dice.chance(0.33):
                region.enter(f"for {inner.header}")
            else:
                region.inner(inner, [])
            region.assign(place, value)
            region.leave(depth)
    return total


def window(region: Region) -> Value:
    dice, rank = region.dice, region.dice.pick(1, 2)
    widths = [dice.pick(*[(3, 5, 16, 31, 33, 64, 130), (1, 2, 3, 3, 5, 7)]
                        [rank - 1]) for _ in range(rank)]
    region.nest(space(region, rank, min(widths[0], dice.pick(1, 4, 4))
                      * (widths[0] // 16 + 1)))
    loops = [any_axis(region.setup, width) for width in widths]
    taps = [axis.at for axis in loops]
    under = [Coordinate(f"({at.text} + {tap.text})", at.high + tap.high)
             for at, tap in zip(region.where, taps)]
    return accumulate(region, loops, lambda: combine(
        dice, [region.load(under), region.load(taps)]))


def triangle(region: Region) -> Value:
    """A nest that is not one space: ragged, or with code between its loops."""
    setup, dice = region.setup, region.dice
    outer, inner = space(region, 2)
    region.nest([outer])
    shared = region.let(region.load(region.where))
    if dice.chance(0.3):
        region.assign(region.place(region.target(), region.where), shared)
    if dice.chance(0.6):
        edge = below(region.where[0].value, inner + 1)
        region.parallel(ragged_axis(setup, inner, edge))
    else:
        region.parallel(any_axis(setup, inner))
    return mix(region, [region.load(region.where), shared])


def divergent(region: Region) -> Value:
    """A loop whose trips depend on the data."""
    dice = region.dice
    region.nest(space(region, dice.pick(1, 2), 8))
    state = region.let(convert(region.load(region.where), U32))
    value = region.let(storable(mix(region, [region.load(region.where)]),
                                region.setup.number_type()))
    value = anything(value.text, value.type)
    trips = region.let(Value("0", I32, 40))
    test = f"{state} % {dice.pick(3, 7, 16)} != 0 && {trips} < 40"
    style = dice.pick("while", "do", "break")
    with region.block({"while": f"while ({test})", "do": "do",
                       "break": "for (;;)"}[style]):
        region.add(f"{state} = {state} * 1664525u + 1013904223u >> 3;")
        if style == "break":
            region.add(f"if (!({test})) break;")
        region.add(f"{trips}++;")
        if dice.chance(0.4):
            region.enter(f"if ({condition(dice, state)})")
        other = region.load([Coordinate(trips.text, 40)])
        region.assign(value, operation(dice, value, dice.pick(other, trips)))
    if style == "do":
        region.add(f"while ({test});")
    return arithmetic(value, "+", trips)


SHAPES: list[Shape] = [
    stream, stream, stream, stream, stream, stencil, stencil, fixed_stencil,
    chain, transpose, transpose, product, product, product, rows, rows, rows,
    window, triangle, divergent]
