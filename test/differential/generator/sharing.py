"""Shapes in which an outer iteration shares state with its inner loop. Each
returns a value for the rest of the iteration, or None if the nest ends there."""

from .atomics import take_ticket, update_atomically
from .axes import Axis, Coordinate, Layout, any_axis, member, plain_axis
from .folds import Fold
from .region import Region
from .scalars import flag_values, store_flag
from .shapes import Shape, space
from .values import (BOOL, I32, I64, INTEGERS, RECORDS, U8, U32, U64, Type,
                     Value, anything, arithmetic, below, combine, condition,
                     convert, operation, storable)


def open_rows(region: Region, length: int = 0) -> Axis:
    """Opens the outer nest, of few long rows or many short ones, and returns
    the loop along a row."""
    dice = region.dice
    length = length or (dice.between(16, 60_000) if region.heavy
                        else dice.small(300))
    region.nest(space(region, dice.pick(1, 1, 1, 2), max(length, 1)))
    return any_axis(region.setup, length)


def row_value(region: Region, inner: Axis) -> Value:
    return region.let(region.load([*region.where, inner.at]))


def row_storage(region: Region, width: int) -> tuple[str, str, Type]:
    """`width` numbers in memory that belong to the row, as a base and the first
    subscript. A member has no subscript."""
    setup, dice = region.setup, region.dice
    is_member = width == 1 and dice.chance(0.5)
    rows = region.workspace(dice.choice(RECORDS) if is_member
                            else setup.number_type())
    cell = [*region.where, *[Coordinate("0", width - 1)] * (width > 1)]
    first = Layout(padding=dice.pick(0, 0, 1), offset=dice.pick(0, 0, 2)
                   ).element(setup, rows, cell)
    place, kind = member(setup, first, rows.array)
    if is_member:
        return place, "", kind
    return rows.name, first[len(rows.name) + 1:-1], kind


def local_storage(region: Region, width: int) -> tuple[str, str, Type]:
    """The same in a variable of the outer iteration."""
    dice, name = region.dice, region.setup.name("t")
    if width == 1 and dice.chance(0.5):
        record = dice.choice(RECORDS)
        field, kind = dice.choice(record.fields)
        region.add(f"{record.name} {name};")
        return f"{name}.{field}", "", kind
    kind, first = region.setup.number_type(), dice.pick(0, 0, 1)
    region.add(f"{kind.name} {name}[{first + width}];")
    return name, str(first), kind


def row_reduction(region: Region) -> Value | None:
    """The inner loop reduces into a member, an element or a section."""
    setup, dice = region.setup, region.dice
    inner, width = open_rows(region), dice.pick(1, 1, 1, 2, 4, 10)
    is_local = dice.chance(0.25)
    base, first, kind = (local_storage if is_local else row_storage)(region, width)
    fold, depth = Fold.over(dice, kind, inner.count), region.depth
    # OpenMP reduces no member.
    if dice.chance(0.3) or (setup.is_standard and not first):
        address = f"{base} + {first}" if first else f"&{base}"
        base, first = setup.name("q"), "0"
        region.add(f"{kind.name} *{base} = {address};")

    def element(at: object) -> str:
        if not first:
            return base
        return f"{base}[{first}{f' + {at}' if width > 1 else ''}]"

    if is_local or fold.needs_start or dice.chance(0.3):
        for number in range(width):
            region.add(f"{element(number)} = {fold.start};")
    operand = f"{base}[{first}:{width}]"
    if not first or (width == 1 and dice.chance(0.5)):
        operand = element(0)
    is_declared = width > 1 or region.declares(0.6)
    region.inner(inner, [f"reduction({fold.operator} : {operand})"] * is_declared,
                 threads=0.75 if is_declared else 1)
    value = row_value(region, inner)
    if setup.odd(0.2):
        region.enter(f"if ({condition(dice, value)})")
    region.add(fold.update(dice, element(below(value, width)), value))
    region.leave(depth)
    if not is_local and dice.chance(0.6):
        return None
    return fold.result(element(below(region.load(region.where), width)))


def row_cursor(region: Region) -> Value | None:
    """The inner loop takes places in a list from a counter of the row. What it
    stores there depends on the place, and not on who took it."""
    dice = region.dice
    inner, depth, start = open_rows(region), region.depth, dice.pick(0, 0, 3)
    cursor = region.let(Value(str(start), dice.pick(I32, I32, U32, I64, U64),
                              start + inner.count))
    region.has_atomics = True
    region.inner(inner, [], threads=0.85)
    if dice.chance(0.7):
        region.enter(f"if ({condition(dice, row_value(region, inner))})")
    ticket, places = take_ticket(region, cursor), region.target()
    region.need_clauses.append(places.array)
    at = Coordinate(ticket.text, start + inner.count)
    region.assign(region.place(places, [*region.where, at]),
                  operation(dice, ticket, region.where[0].value))
    region.leave(depth)
    return cursor if dice.chance(0.5) else None


def row_atomics(region: Region) -> Value:
    """The inner loop updates a variable or a small table of the row."""
    dice, name = region.dice, region.setup.name("t")
    inner, depth = open_rows(region), region.depth
    kind, width = dice.pick(I32, U32, U64, *INTEGERS), dice.pick(1, 1, 4, 10)
    region.add(f"{kind.name} {name}[{width}] = {{5}};" if width > 1
               else f"{kind.name} {name} = 5;")

    def element(key: Value) -> Value:
        return anything(f"{name}[{below(key, width)}]" if width > 1 else name,
                        kind)

    region.has_atomics = True
    region.inner(inner, [], threads=0.85)
    value = row_value(region, inner)
    update_atomically(region, element(value),
                      dice.pick("1", storable(value, kind).text))
    region.leave(depth)
    return element(region.load(region.where))


def row_flag(region: Region) -> Value:
    """The inner loop may store a constant to a variable of the row."""
    inner, depth = open_rows(region), region.depth
    kind, (start, *constants) = flag_values(region.dice)
    flag = region.let(anything(start, kind))
    region.has_atomics = True
    region.inner(inner, [], threads=1)
    store_flag(region, flag.text, constants, row_value(region, inner), [inner.at])
    region.leave(depth)
    if kind.real:
        return Value(f"(({flag} == {start}) + 2 * ({flag} < 1))", I32, 3)
    return convert(flag, U8) if kind == BOOL else flag


def row_table(region: Region) -> Value:
    """An inner loop fills an array of the row, and other code then reads it."""
    setup, dice = region.setup, region.dice
    count = dice.pick(2, 5, 16, 32, 33, 64, 100, 256)
    inner, depth = open_rows(region, count), region.depth
    name, kind, size = setup.name("t"), setup.number_type(), inner.at.high + 1
    region.add(f"{kind.name} {name}[{size}]{' = {0}' * (size > count)};"
               if dice.chance(0.8) else f"{kind.name} {name}[{size}] = {{1}};")

    def element(at: object) -> Value:
        return anything(f"{name}[{at}]", kind)

    region.inner(inner, [], threads=0.8)
    region.assign(element(inner.at.text), row_value(region, inner))
    region.leave(depth)
    if dice.chance(0.6):
        second = plain_axis(setup, size)
        at = second.at.text
        region.inner(second, [], threads=0.8)
        region.assign(
            region.place(region.target(), [*region.where, second.at]),
            operation(dice, element(f"{size - 1} - {at}"),
                      element(f"({at} + 1) % {size}")))
        region.leave(depth)
    return combine(dice, [element(below(region.load(region.where), size)),
                          element(dice.randrange(size))])


def rounds(region: Region) -> Value | None:
    """A loop whose count differs between iterations, around constant ones."""
    setup, dice = region.setup, region.dice
    counts = [dice.pick(7, 32, 33, 64, 100, 100, 128)
              for _ in range(dice.pick(1, 2, 2, 2))]
    most, trips = dice.pick(2, 3, 6), counts[0] * counts[-1] ** (len(counts) - 1)
    groups = (space(region, 1, trips)[0] if region.heavy
              else dice.between(2, 40))
    region.nest([groups])
    outer, depth = region.where[0], region.depth
    limit = below(dice.pick(outer.value, region.load([outer])), most + 1)
    number = setup.name("i")
    region.enter(f"for (int {number} = 0; {number} {dice.pick('<', '<=')} "
                 f"(int){limit}; {number}++)")
    partner = Coordinate(
        f"(({outer.text} + {number}) % {setup.size(outer.high + 1)})", outer.high)

    kind = setup.number_type()
    kind = kind if kind.real else kind.wrapping
    with setup.constant_sizes():
        own, *others = loops = [plain_axis(setup, count) for count in counts]
        if dice.chance(0.3):
            region.inner(own, [])
        else:
            region.enter(f"for {own.header}")
        for axis in others:
            region.enter(f"for {axis.header}")
        sums = region.workspace(kind)
        total = region.place(sums, [outer, own.at], Layout())
        term = arithmetic(region.load([outer, own.at], kind), "*",
                          region.load([partner, loops[-1].at], kind))
    region.add(f"{total} += {term};")
    region.leave(depth)
    return None if dice.chance(0.7) else region.load(region.where)


SHARING: list[Shape] = [row_reduction, row_reduction, row_reduction, row_cursor,
                        row_atomics, row_flag, row_table, rounds, rounds]
