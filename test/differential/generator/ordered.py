"""Loops with real dependences, which OpenMP keeps: those of one thread, and the
ones that 'simd' allows. OpenACC keeps them all, with 'seq' or 'auto'."""

from .axes import Axis, Coordinate, Layout, any_axis, plain_axis
from .region import Region
from .scalars import outer, unmapped
from .sharing import row_value
from .shapes import space
from .values import (I32, I64, U32, U64, Type, Value, anything, arithmetic,
                     below, convert, operation)

# Enough iterations for the CPU to share out, and few for one thread of a GPU.
LONG = 100_000


def apart(region: Region, kind: Type, row: list[Coordinate], at: Coordinate,
          distance: int) -> list[Value]:
    """An iteration's element of a new array, and one that is further on."""
    memory = region.workspace(kind)
    return [region.place(memory, [*row, Coordinate(f"({at.text} + {by})",
                                                   at.high + distance)], Layout())
            for by in (0, distance)]


def recur(region: Region, row: list[Coordinate], at: Coordinate, value: Value,
          distance: int) -> None:
    """Each element depends on the one that is `distance` before it."""
    here, ahead = apart(region, region.dice.pick(U32, U32, U64), row, at, distance)
    region.assign(ahead, arithmetic(here, "+", value))


def scatter(region: Region, row: list[Coordinate], value: Value) -> None:
    """Updates that meet in a table, and that do not commute."""
    count, table = region.dice.pick(1, 8, 100), region.workspace(U32)
    place = region.place(
        table, [*row, Coordinate(below(value, count).text, count - 1)], Layout())
    region.add(f"{place} = {place} * 3 + {convert(value, U32)};")


def depend(region: Region, row: list[Coordinate], axis: Axis,
           value: Value) -> None:
    if region.dice.chance(0.4):
        scatter(region, row, value)
    else:
        recur(region, row, axis.at, value, region.dice.pick(1, 1, 2, 6))


def keep_order(region: Region) -> None:
    """May tell OpenACC what it would assume of the next inner loop."""
    if region.setup.is_openacc and region.dice.chance(0.7):
        region.add(f"#pragma acc loop {region.dice.pick('seq', 'auto')}")


def one_thread(region: Region) -> Value:
    setup, dice = region.setup, region.dice
    one = dice.pick("1", "1", setup.size(1, I32))
    teams, threads = f"num_teams({one})", f"num_threads({one})"
    region.clauses.in_order = [each.split() for each in dice.pick(
        [f"target teams distribute parallel for {teams} {threads}"],
        [f"target teams distribute parallel for {teams} thread_limit({one})"],
        [f"target teams distribute {teams}"],
        [f"target parallel for {threads}"],
        [f"target parallel for schedule(static) {threads}"],
        [f"target teams {teams}", f"distribute parallel for {threads}"],
        ["target", f"teams {teams} thread_limit({one})",
         "distribute parallel for"],
        [f"target parallel {threads}", "for"],
        [f"target parallel for if(parallel:{setup.size(0, I32)})"],
        ["target"])]
    region.may_stay = region.has_dependence = True
    region.nest(dice.split(dice.between(LONG / 4, LONG), dice.pick(1, 1, 1, 2)))
    value = region.let(region.load(region.where))
    if dice.chance(0.6):
        depend(region, [] if dice.chance(0.5) else region.where[:-1],
               region.axes[-1], value)
        return value
    state = (unmapped(region, U32) if dice.chance(0.5)
             else anything(outer(region, U32, "1").text, U32))
    region.add(f"{state} = {state} * 3 + {convert(value, U32)};")
    region.keep(state)
    return state


def pass_forward(region: Region, row: list[Coordinate], at: Coordinate,
                 value: Value) -> None:
    """A dependence whose source stands before its sink in the body."""
    dice, distance = region.dice, region.dice.pick(1, 1, 2, 5)
    here, ahead = apart(region, region.setup.number_type(), row, at, distance)
    style = dice.pick("flow", "flow", "anti", "output")
    if style == "anti":
        region.assign(here, operation(dice, region.let(ahead), value))
        return
    region.assign(ahead, value)
    if style == "flow":
        region.assign(region.place(region.target(), [*row, at]), here)
    else:
        region.assign(here, operation(dice, value, at.value))


def vector_loop(region: Region, axis: Axis, is_outermost: bool) -> Value | None:
    """Writes a simd loop, and returns the end of its linear variable if it has
    one. Intel's 'simd' promises no order, so there the loop is a plain one."""
    setup, dice, row, depth = (region.setup, region.dice, region.where,
                               region.depth)
    style = dice.pick("safelen", "linear", "forward", "forward")
    length, stride = dice.pick(2, 4, 8, 16), dice.pick(1, 2, 3)
    clause, index = f"safelen({length})" * (style == "safelen"), None
    if style == "linear":
        index = Value(setup.name("v"), dice.pick(I32, I64),
                      2 + stride * axis.count)
        (region.before.append if is_outermost else region.add)(
            f"{index.type.name} {index} = {dice.pick(0, 2)};")
        step = dice.pick(stride, setup.size(stride, I32))
        clause = f"linear({index}{f':{step}' * (stride > 1)})"

    if is_outermost:
        region.clauses.in_order = [["target", "simd", clause]]
        region.parallel(axis)
    else:
        if setup.is_openmp:
            region.add(f"#pragma omp simd {clause}".rstrip())
        keep_order(region)
        region.enter(f"for {axis.header}")
    value = region.let(region.load([*row, axis.at]))
    if index:
        target = region.target()
        region.need_clauses.append(target.array)
        region.assign(region.place(target, [*row, Coordinate(
            index.text, int(index.bound))]), value)
        region.add(f"{index} += {stride};")
    elif style == "safelen":
        recur(region, row, axis.at, value, length + dice.pick(0, 0, 1, 5))
    else:
        pass_forward(region, row, axis.at, value)
    region.leave(depth)
    return index


def target_simd(region: Region) -> None:
    region.may_stay = region.has_dependence = True
    axis = plain_axis(region.setup, region.dice.between(LONG / 100, LONG))
    if index := vector_loop(region, axis, is_outermost=True):
        region.clauses.maps.append(index.text)
        region.keep(index)


def ordered_rows(region: Region) -> Value | None:
    """The rows are independent, and the iterations along each are not."""
    setup, dice = region.setup, region.dice
    length = dice.between(16, 3000) if region.heavy else dice.small(300)
    region.nest(space(region, dice.pick(1, 1, 2), max(length, 1)))
    if dice.chance(0.7):
        return vector_loop(region, plain_axis(setup, length), is_outermost=False)
    axis, depth = any_axis(setup, length), region.depth
    if setup.is_openmp:
        region.has_inner_team = True
        region.add("#pragma omp parallel for " + dice.pick(
            "num_threads(1)", f"num_threads({setup.size(1, I32)})", "if(0)"))
    keep_order(region)
    region.enter(region.header("for", axis))
    depend(region, region.where, axis, row_value(region, axis))
    region.leave(depth)
    return None
