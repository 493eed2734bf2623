"""Reductions on parts of an array whose other parts are ordinary data."""

from .axes import Layout
from .folds import Fold
from .openmp import section
from .region import Region
from .scalars import at_most_once
from .setup import Array, Pointer
from .values import Type, Value, anything, below, operation


def declare(region: Region, kind: Type, starts: list[str],
            is_local: bool) -> tuple[str, Array]:
    """The array's name, and the array that is compared."""
    kept = region.setup.array(kind, on_host=True)
    kept.count = len(starts)
    local = region.setup.name("g")
    values = ", ".join(f"({kind.name}){start}" for start in starts)
    region.before.append(f"{kind.name} {local}[] = {{{values}}};")
    copy = f"__builtin_memcpy({kept.name}, {local}, sizeof {local});"
    if is_local:
        region.after.append(copy)
        return local, kept
    region.before.append(copy)
    region.read.append(kept)
    region.written.append(kept)
    region.clauses.present.append(section(kept))
    return kept.name, kept


def name_part(region: Region, array: str, fold: Fold, first: int,
              count: int) -> tuple[str, int]:
    """Declares the reduction, and returns the base and the first subscript by
    which the body reaches it. OpenMP lets a loop use no other part of a
    variable that it reduces, so there each part has a pointer of its own."""
    setup = region.setup
    if setup.is_standard or setup.odd(0.15):
        part, lead = setup.name("q"), region.dice.pick(0, 0, first)
        region.before.append(
            f"{fold.type.name} *{part} = {array} + {first - lead};")
        array, first, region.may_stay = part, lead, True
    elif count == 1 and not region.declares(0.7):
        return array, first
    bounds = [setup.size(each) if setup.odd(0.3) else each
              for each in (first, count)]
    operand = f"{array}[{bounds[0]}:{bounds[1]}]"
    region.clauses.maps.append(operand)
    region.clauses.reductions.append(f"reduction({fold.operator} : {operand})")
    return array, first


def reduce_parts(region: Region, value: Value) -> None:
    setup, dice = region.setup, region.dice
    kind = setup.number_type()
    roles = dice.shuffled(["reduced", *(
        dice.pick("reduced", "reduced", "read", "read", "written", "idle")
        for _ in range(dice.randint(1, 4)))])
    starts: list[str] = []
    parts = []
    for role in roles:
        fold = Fold.over(dice, kind, region.iterations)
        count = dice.pick(1, 1, 1, 2, 3, 8)
        parts.append((role, fold, len(starts), count))
        starts += [fold.start if role == "reduced" else str(dice.randint(1, 7))
                   for _ in range(count)]
    is_local = not setup.is_standard and dice.chance(0.6)
    array, kept = declare(region, kind, starts, is_local)
    # A pointer's span may cover the reduction, and then the loop is serial.
    region.may_stay |= not is_local

    def element(base: str, first: int, count: int) -> Value:
        offset = f" + {below(value, count)}" if count > 1 else ""
        return anything(f"{base}[{first}{offset}]", kind)

    # What is read comes first, so that it has an effect.
    for role, fold, first, count in sorted(dice.shuffled(parts),
                                           key=lambda part: part[0] != "read"):
        if role == "reduced":
            base, first = name_part(region, array, fold, first, count)
            region.add(fold.update(dice, element(base, first, count).text, value))
        elif role == "read":
            value = region.let(
                operation(dice, value, element(array, first, count)))
        elif role == "written":
            with region.block(f"if ({at_most_once(dice, region.where)})"):
                region.assign(element(array, first, count), value)
    if not is_local and dice.chance(0.3):
        tail = Layout(offset=len(starts))
        region.assign(region.place(Pointer(array, kept), region.where, tail),
                      value)
