"""Atomic statements, in each dialect."""

from .region import Region
from .values import Value

SIGNS = {"add": "+", "sub": "-", "xor": "^", "or": "|", "min": "<", "max": ">"}


def add_atomic(region: Region, form: str, statement: str, builtin: str) -> None:
    region.has_atomics = True
    if region.setup.is_standard:
        prefix = "acc" if region.setup.is_openacc else "omp"
        region.add(f"#pragma {prefix} atomic {form}".rstrip())
    region.add(statement if region.setup.is_standard else builtin)


def update_atomically(region: Region, place: Value, amount: str) -> None:
    """An operation whose order does not matter, if it is the only one."""
    dice, kind = region.dice, place.type
    names = ["xor", "or", *["min", "max"] * (not region.setup.is_openacc)]
    # Unlike the builtin's, a plain signed sum must not overflow.
    if kind.promoted != kind or not (kind.signed and region.setup.is_standard):
        names += ["add", "add", "add", "sub"]
    name = dice.choice(names)
    sign = SIGNS[name]
    term = region.let(Value(amount, kind, kind.limit))
    form, statement = dice.pick("", "update"), dice.pick(
        f"{place} {sign}= {term};", f"{place} = {place} {sign} {term};")
    if name in ("min", "max"):
        form, statement = "compare", (
            f"if ({term} {sign} {place}) {{ {place} = {term}; }}")
    add_atomic(region, form, statement,
               f"__atomic_fetch_{name}(&{place}, {term}, __ATOMIC_RELAXED);")


def take_ticket(region: Region, counter: Value) -> Value:
    """Adds one to the counter, and returns what it was."""
    dice, ticket = region.dice, region.setup.name("v")
    region.add(f"{counter.type.name} {ticket};")
    add_atomic(
        region, "capture",
        dice.pick(f"{ticket} = {counter}++;",
                  f"{{ {ticket} = {counter}; {counter} += 1; }}"),
        dice.pick(
            f"{ticket} = __atomic_fetch_add(&{counter}, 1, __ATOMIC_RELAXED);",
            f"{ticket} = __sync_add_and_fetch(&{counter}, 1) - 1;"))
    return Value(ticket, counter.type, counter.bound)
