"""A loop whose start, limit or step an earlier loop wrote on the device."""

from collections.abc import Callable
from dataclasses import dataclass

from . import openacc, openmp
from .axes import Axis, Coordinate, plain_axis
from .effects import take_effect
from .functions import define, house, in_method
from .region import Region
from .setup import Setup, braced
from .shapes import mix, space
from .values import I16, I32, I64, U32

# The members of Bounds, in Inputs/program.h.
FIELDS = ["first", "limit", "stride"]


@dataclass(frozen=True)
class Store:
    """Holds a number for each of FIELDS."""

    declaration: str
    # How a map names it.
    operand: str
    # Ways to spell each number. The first can be assigned to.
    spellings: dict[str, list[str]]


def in_array(setup: Setup, is_short: bool) -> Store:
    dice, name = setup.dice, setup.name("b")
    kind = dice.pick(I32, I32, I64, U32, I16 if is_short else I32).name
    callee = define(setup, kind, [f"const {kind} *list", "int at"],
                    ["return list[at];"])
    return Store(
        dice.pick(f"{kind} {name}[3];", f"{kind} {name}_box[3], *{name} = "
                  f"({kind} *)hide_pointer({name}_box);"),
        f"{name}[0:3]",
        {field: [f"{name}[{at}]", f"*({name} + {at})", f"({name})[{at}]",
                 f"*&{name}[{at}]", f"{callee}({name}, {at})",
                 *[f"*{name}", f"*({name})", f"(*{name})"] * (at == 0)]
         for at, field in enumerate(dice.shuffled(FIELDS))})


def in_struct(setup: Setup) -> Store:
    name, pointer = setup.name("b"), setup.name("b")
    return Store(
        f"Bounds {name}, *{pointer} = &{name};", name,
        {field: [f"{name}.{field}", f"(&{name})->{field}", f"({name}).{field}",
                 f"{pointer}->{field}", f"(*{pointer}).{field}",
                 f"{field}_of(&{name})", f"{field}_of({pointer})",
                 *[f"{name}.get_{field}()"] * setup.is_cxx]
         for field in FIELDS})


def in_this() -> Store:
    return Store("", "this[0:1]",
                 {field: [field, field, f"this->{field}", f"(*this).{field}",
                          f"get_{field}()", f"{field}_of(this)"]
                  for field in FIELDS})


def write_bounds(reader: Region, stores: list[str]) -> Region:
    """A loop in which one iteration makes the stores, or a target statement."""
    setup, dice = reader.setup, reader.dice
    writer = Region(setup, False, reader.step)
    if setup.is_standard and dice.chance(0.4):
        writer.clauses.in_order = [["target"]]
    else:
        axis = plain_axis(setup, dice.pick(1, 1, 5, 300))
        writer.parallel(axis)
        if axis.count > 1:
            writer.enter(f"if ({axis.at.text} == {dice.randrange(axis.count)})")
    for statement in stores:
        writer.add(statement)
    return writer


def bounded(region: Region, write: Callable[[Region], list[str]]) -> list[str]:
    """The host's stale numbers would give fewer iterations, not stray ones."""
    setup, dice = region.setup, region.dice
    count = max(space(region, 1)[0], 2)
    first, stride = dice.pick(0, 1, 3), dice.pick(1, 1, 2)
    high = first + (count - 1) * stride
    fresh = {"first": first, "limit": high + 1, "stride": stride}
    stale = {"first": first + stride, "limit": dice.pick(0, high // 2),
             "stride": 2 * stride}
    changed = dice.sample(FIELDS, dice.pick(1, 1, 2, 3))

    # OpenACC would want a 'routine' for each accessor of Bounds.
    is_member = setup.is_cxx and not setup.is_openacc and dice.chance(0.5)
    store = (in_this() if is_member
             else in_struct(setup) if not setup.is_openacc and dice.chance(0.4)
             else in_array(setup, I16.holds(high + 1)))
    places = {field: store.spellings[field][0] for field in FIELDS}
    writer = write_bounds(region, [
        f"{places[field]} = {setup.size(fresh[field])};" for field in changed])
    for each in (writer, region):
        each.clauses.maps += [store.operand] * dice.chance(0.3)

    name = setup.name("i")
    start, limit, step = (
        dice.choice(store.spellings[field])
        if field in changed or dice.chance(0.3) else setup.size(fresh[field], I32)
        for field in FIELDS)
    test = dice.pick(f"{name} < {limit}", f"{limit} > {name}",
                     f"{name} <= {limit} - 1")
    region.parallel(Axis(
        f"({dice.pick(I32, I64).name} {name} = {start}; {test}; {name} += {step})",
        count, Coordinate(name, high)))
    take_effect(region, mix(region, [region.load(region.where)]),
                rectangular=True)

    loops = [*write(writer), *write(region)]
    with_data = openacc.with_data if setup.is_openacc else openmp.with_data
    lines = braced("", [
        *filter(None, [store.declaration]),
        *(f"{places[field]} = {(stale if field in changed else fresh)[field]};"
          for field in FIELDS),
        *with_data([store.operand] * setup.is_standard, loops)])
    return in_method(setup, lines, "Bounds") if is_member else house(setup, lines)
