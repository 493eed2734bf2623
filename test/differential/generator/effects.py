"""What an iteration does with the value that it has computed."""

import math
from dataclasses import replace

from .atomics import update_atomically
from .axes import Coordinate, Layout
from .parts import reduce_parts
from .region import Region
from .scalars import (change_own_copy, count_selected, find_index, raise_flag,
                      reduce)
from .values import (I32, INTEGERS, RECORDS, U32, U64, UNSIGNED, Type, Value,
                     anything, below, condition, convert, operation, storable)


def guard(region: Region, value: Value) -> str:
    dice, at = region.dice, region.dice.choice(region.where)
    return dice.pick(
        condition(dice, value), condition(dice, value),
        f"{at.text} % 3 != 1", f"{at.text} > 0",
        f"{at.text} < {region.setup.size(at.high * 3 // 4)}",
        f"{at.value} <= {region.where[0].value}")


def own_cell(region: Region) -> list[Coordinate]:
    """Coordinates that no other iteration has."""
    where, dice = region.where, region.dice
    if region.setup.in_pieces or dice.chance(0.85):
        return where
    count = where[-1].high + 1
    if dice.chance(0.5) and math.gcd(count, 7) == 1:
        return [*where[:-1], Coordinate(
            f"(({where[-1].text} * 7 + 3) % {region.setup.size(count)})",
            count - 1)]
    return dice.shuffled(where)


def store(region: Region, value: Value) -> None:
    dice, first = region.dice, region.axes[0]
    if first.walks and len(region.axes) == 1:
        assert isinstance(first.walks.element, Type)
        region.written.append(first.walks)
        region.assign(anything(f"*{first.control}", first.walks.element),
                      value)
        return
    target = region.target()
    place = region.place(target, own_cell(region))
    if dice.chance(0.25):
        region.read.append(target.array)
        value = operation(dice, place, value)
    region.assign(place, value)


def store_either(region: Region, value: Value) -> None:
    """Branches that write one place, or two, or nothing."""
    dice, cell = region.dice, own_cell(region)
    place = region.place(region.target(), cell)
    other = place if dice.chance(0.5) else region.place(region.target(), cell)
    if dice.chance(0.7):
        with region.block(f"if ({guard(region, value)})"):
            region.assign(place, value)
        with region.block("else"):
            region.assign(other, region.load(region.where))
        return
    with region.block(f"switch ({below(value, 5)})"):
        region.add("case 0:")
        region.assign(place, value)
        region.add(dice.pick("break;", "// Falls through."))
        region.add("case 1: case 3:")
        region.assign(other, operation(dice, value, region.load(region.where)))


def store_record(region: Region, value: Value) -> None:
    setup, record = region.setup, region.dice.choice(RECORDS)
    source, target = (
        Layout.choose(setup).element(setup, pointer, region.where)
        for pointer in (region.source(record), region.target(record)))
    name = setup.name("r")
    field, kind = region.dice.choice(record.fields)
    region.add(f"{record.name} {name} = {source};")
    region.assign(anything(f"{name}.{field}", kind), value)
    region.add(f"{target} = {name};")


def store_aliased(region: Region, value: Value) -> None:
    """Two pointers into one array: to the same elements, to alternate ones or
    to halves that touch."""
    setup, dice, cell = region.setup, region.dice, region.where
    first = region.target(setup.number_type())
    region.read.append(first.array)
    layout, offset = Layout.choose(setup), 0
    style = dice.pick("same", "same", "shifted", "alternate", "halves")
    if style == "alternate":
        layout, offset = Layout(stride=2), dice.pick(1, 1, 3)
    elif style == "halves":
        layout, offset = Layout(), math.prod(at.high + 1 for at in cell)
    elif style == "shifted":
        layout, offset = Layout(), dice.pick(1, 4)
    one = region.place(first, cell, replace(layout, offset=offset)
                       if style == "shifted" else layout)
    two = region.place(setup.alias(first.array, offset), cell, layout)
    one, two = dice.shuffled([one, two])
    region.assign(one, operation(dice, two, value))
    if dice.chance(0.7):
        region.assign(dice.pick(two, two, one), operation(dice, two, value))


def count_in_bins(region: Region, value: Value) -> None:
    """A histogram: by atomics, or as the reduction of a section."""
    setup, dice = region.setup, region.dice
    count = dice.pick(1, 2, 10, 16, 64, 100, 256, 256, 1000, 9000)
    key = dice.pick(value, value, region.where[-1].value)
    at = below(key, count, setup.size(count) if dice.chance(0.3) else None)
    if count <= 256 and dice.chance(0.3):
        array = setup.array(dice.pick(U32, U32, *UNSIGNED), on_host=True)
        array.count = count
        region.clauses.maps.append(f"{array.name}[0:{array.length}]")
        region.clauses.reductions.append(
            f"reduction(+ : {array.name}[0:{setup.size(count)}])")
        region.add(f"{array.name}[{at}] += "
                   f"{dice.pick('1', convert(value, U32).text)};")
        return
    kind = dice.pick(I32, I32, I32, U32, U32, U64, dice.choice(INTEGERS))
    bins = region.target(kind)
    bins.reach(count - 1)
    region.read.append(bins.array)
    amount = dice.pick("1", storable(value, kind).text)
    if kind == I32 and not setup.is_standard and dice.chance(0.4):
        name = dice.pick("ADD", "SUB", "INC", "XOR", "MIN", "MAXSINT")
        region.add(f"_gfx_atomic_write_i32(GFX_ATOMIC_{name}, {bins.name}, "
                   f"{at}, {amount}, 0);")
    else:
        update_atomically(region, anything(f"{bins.name}[{at}]", kind), amount)


def keep_last(region: Region, value: Value) -> None:
    """A private variable, which ends with the last iteration's value, or in
    OpenMP with its first."""
    name = region.setup.name("last")
    region.before.append(f"{value.type.name} {name} = 1;")
    region.add(f"{name} = {value};")
    region.clauses.privates.append(name)
    if region.setup.is_standard:
        region.after += ["#ifdef SERIAL", f"{name} = 1;", "#endif"]
    region.keep(replace(value, text=name))
    store(region, replace(value, text=name))


def take_effect(region: Region, value: Value, rectangular: bool) -> None:
    dice, value = region.dice, region.let(value)
    if rectangular and dice.chance(0.04):
        keep_last(region, value)
        return
    effects = [*[store] * 9, store_either, store_record, *[store_aliased] * 2,
               *[reduce] * 6, *[count_in_bins] * 2, *[raise_flag] * 4,
               *[reduce_parts] * 2, count_selected]
    if region.setup.is_standard:
        effects += [change_own_copy] * (8 if region.setup.is_cxx else 1)
    if rectangular and not region.setup.is_openmp:
        effects.append(find_index)
    for _ in range(dice.pick(1, 1, 1, 2, 2)):
        if region.setup.odd(0.1):
            region.add(f"if (!({guard(region, value)})) continue;")
        elif region.setup.odd(0.15):
            region.enter(f"if ({guard(region, value)})")
        dice.choice(effects)(region, value)
