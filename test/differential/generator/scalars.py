"""What an iteration does to a scalar from outside its loop."""

from dataclasses import dataclass

from .atomics import add_atomic
from .axes import Coordinate
from .dice import Dice
from .folds import Fold
from .functions import define
from .region import Region
from .values import (BOOL, F32, F64, I32, I64, INTEGERS, U32, U64, Type, Value,
                     anything, below, condition, convert, operation, storable)


@dataclass(frozen=True)
class Outer:
    """A scalar, as the body spells it and as a clause does."""

    text: str
    operand: str


def variable(region: Region, kind: Type, start: str) -> str:
    """A local, a static or a reference; or a variable of the whole program,
    which a function that houses the loop may take by reference."""
    setup, name = region.setup, region.setup.name("g")
    home = region.dice.pick("local", "local", "program", "program", "static",
                            *["reference"] * 3 * setup.is_cxx)
    if home == "program":
        setup.scalars.append(f"{kind.name} {name} = 0;")
        setup.types[name] = kind.name
    region.before.append({
        "local": f"{kind.name} {name} = {start};",
        "program": f"{name} = {start};",
        "static": f"static {kind.name} {name}; {name} = {start};",
        "reference": f"{kind.name} {name}_box = {start}, &{name} = {name}_box;"
    }[home])
    return name


def outer(region: Region, kind: Type, start: str,
          is_reduced: bool = False) -> Outer:
    """A scalar whose changes outlast the loop. OpenMP reduces no member."""
    setup, dice = region.setup, region.dice
    if not setup.odd(0.35):
        name = variable(region, kind, start)
        region.clauses.maps.append(name)
        return Outer(name, name)
    name = setup.name("g")
    if dice.chance(0.5) or (is_reduced and setup.is_standard):
        region.before.append(f"{kind.name} {name}_box = {start}, *{name} = "
                             f"({kind.name} *)hide_pointer(&{name}_box);")
        region.clauses.maps.append(f"{name}[0:1]")
        return Outer(f"{name}[0]", f"{name}[0:1]")
    region.before.append(f"struct {{ {kind.name} it; int8_t next; }} "
                         f"{name} = {{({kind.name}){start}, 77}};")
    region.clauses.maps.append(name)
    region.keep(anything(f"{name}.next", I32))
    return Outer(f"{name}.it", f"{name}.it")


def at_most_once(dice: Dice, where: list[Coordinate]) -> str:
    return " && ".join(
        f"{at.text} == {dice.pick(at.high, dice.randint(0, at.high))}"
        for at in where)


def reduce(region: Region, value: Value) -> None:
    fold = Fold.for_scalar(region.setup, region.iterations)
    total = outer(region, fold.type, fold.start, is_reduced=True)
    if region.declares(0.5):
        region.clauses.reductions.append(
            f"reduction({fold.operator} : {total.operand})")
    region.may_stay |= fold.is_obscure
    region.add(fold.update(region.dice, total.text, value))
    region.keep(fold.result(total.text))


def flag_values(dice: Dice) -> tuple[Type, list[str]]:
    """A type, a value to start from, and more to store."""
    kind = dice.pick(*INTEGERS, I32, I32, BOOL, F32, F64)
    if kind == BOOL:
        return kind, dice.shuffled(["true", "false"]) * 2
    extremes = (["-0.0", "0.5", "1e30"] if kind.real
                else [f"{1 << kind.bits - 1}u", f"{(1 << kind.bits - 1) - 1}u"])
    numbers = dice.shuffled(["0", "1", "-1", "-1", "2", "85", "-100", *extremes])
    # A store of 0 or 1 looks like a reduction by && or ||.
    if dice.chance(0.6):
        numbers[1] = dice.pick("0", "1")
    return kind, [f"({kind.name}){number}" for number in numbers]


def store_flag(region: Region, flag: str, constants: list[str], value: Value,
               where: list[Coordinate]) -> None:
    """Conditional stores of constants, of which at most one is ever taken. In
    OpenMP, one that several iterations may take has to be atomic."""
    setup, dice = region.setup, region.dice
    seven = setup.variable(setup.scalars, "uint32_t", "n", "hide(7)")
    never = f"{below(value, 7)} == {seven}"
    once = at_most_once(dice, where)
    stores = [(dice.pick(never, never, never, once, condition(dice, value),
                         f"{below(value, 1009)} == 5"), constants[0])]
    if dice.chance(0.3):
        stores.append((f"{never} && {condition(dice, value)}", constants[1]))
    for test, constant in dice.shuffled(stores):
        statement = f"{flag} = {constant};"
        with region.block(f"if ({test})"):
            if test.startswith((never, once)):
                region.add(statement)
            else:
                add_atomic(region, "write", statement, statement)


def raise_flag(region: Region, value: Value) -> None:
    kind, (start, *constants) = flag_values(region.dice)
    flag = outer(region, kind, start).text
    store_flag(region, flag, constants, value, region.where)
    region.keep(anything(flag, kind))


def count_selected(region: Region, value: Value) -> None:
    """Adds to one of several counters, through a pointer that it chooses."""
    setup, dice = region.setup, region.dice
    fold = Fold("+", dice.pick(I32, I64, U32, U64, F64), region.iterations)
    kind, is_declared = fold.type.name, region.declares(0.3)
    counters = [outer(region, fold.type, fold.start, is_reduced=True)
                for _ in range(dice.pick(2, 3, 3, 4))]
    for counter in counters:
        if is_declared:
            region.clauses.reductions.append(f"reduction(+ : {counter.operand})")
        region.keep(fold.result(counter.text))
    region.may_stay = True

    key, name = region.let(below(value, len(counters))), setup.name("q")
    *others, last = addresses = [f"&{each.text}" for each in counters]
    choices = list(enumerate(others))
    chosen = "".join(f"{key} == {n} ? {each} : " for n, each in choices) + last
    if dice.chance(0.4):
        region.add(dice.pick(f"++*({chosen});", f"*({chosen}) += 2;"))
        return
    region.add(dice.pick(
        f"{kind} *{name} = {chosen};",
        f"{kind} *{name} = {last}; "
        + " ".join(f"if ({key} == {n}) {name} = {each};" for n, each in choices),
        f"{kind} *{name}; switch ({key}) {{ "
        + "".join(f"case {n}: {name} = {each}; break; " for n, each in choices)
        + f"default: {name} = {last}; }}",
        f"{kind} *{name}_all[] = {{{', '.join(addresses)}}}, "
        f"*{name} = {name}_all[{key}];"))
    if dice.chance(0.2):
        callee = define(setup, "void", [f"{kind} *counter"], ["++*counter;"])
        region.add(f"{callee}({name});")
    else:
        region.add(dice.pick(f"++*{name};", fold.update(dice, f"*{name}", value)))


def find_index(region: Region, value: Value) -> None:
    """A dependence, for which Intel's dialect promises the serial result, as
    OpenACC's 'auto' does."""
    term = region.let(storable(value, region.setup.number_type()))
    best, index = (outer(region, kind, "0").text for kind in (term.type, I32))
    test = region.dice.pick("<", "<=", ">", ">=")
    region.add(f"if ({term} {test} {best}) "
               f"{{ {best} = {term}; {index} = {region.where[-1].value}; }}")
    region.may_stay = region.has_dependence = True
    region.keep(anything(best, term.type))
    region.keep(anything(index, I32))


def unmapped(region: Region, kind: Type) -> Value:
    """A scalar that OpenMP makes firstprivate, so that the loop changes only a
    copy. The serial version puts the old value back."""
    start = f"({kind.name})hide({region.dice.randint(1, 7)})"
    scalar = anything(variable(region, kind, start), kind)
    region.has_firstprivate = True
    region.after += ["#ifdef SERIAL", f"{scalar} = {start};", "#endif"]
    region.keep(scalar)
    return scalar


def change_own_copy(region: Region, value: Value) -> None:
    """All threads share the copy, so only one iteration touches it."""
    dice, scalar = region.dice, unmapped(region, region.setup.number_type())
    with region.block(f"if ({at_most_once(dice, region.where)})"):
        if dice.chance(0.5):
            value = operation(dice, scalar, value)
            region.may_stay = True
        region.assign(scalar, operation(dice, convert(value, U32), value))
        region.assign(region.place(region.target(), []), scalar)
