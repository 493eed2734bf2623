"""Puts a program together: its regions, and the host code around them."""

from dataclasses import dataclass
from typing import Protocol

from . import intel, openacc, openmp
from .axes import Coordinate, member
from .bounds import bounded
from .effects import take_effect
from .functions import house
from .ordered import one_thread, ordered_rows, target_simd
from .pipeline import pipeline
from .region import ANYWHERE, ON_DEVICE, Region
from .sections import Sections
from .setup import Array, Setup, braced
from .shapes import SHAPES, Shape, transpose, triangle
from .sharing import SHARING
from .teams import write_teams
from .values import anything, operation, storable

# Too little for most heavy loops, which then run in pieces.
SMALL_MEMORY = 1 << 20
# The padding of a deep nest can multiply to more than a driver can hold.
MOST_ELEMENTS = 1 << 26


class Dialect(Protocol):
    """The modules intel, openmp and openacc."""

    def write(self, region: Region) -> list[str]: ...
    def fetch(self, array: Array) -> str: ...
    def send(self, array: Array) -> str: ...

    def keep_resident(self, setup: Setup, array: Array,
                      body: list[str]) -> list[str]: ...


@dataclass(frozen=True)
class Program:
    seed: int
    source: str
    # The suffix of its file, and the options for gfxcc.
    language: str
    options: tuple[str, ...]
    # Variables for the runtime: on the CPU, and on any other device.
    cpu_settings: tuple[tuple[str, str], ...]
    gpu_settings: tuple[tuple[str, str], ...]
    # The lines of each loop that should run on the device.
    loops: tuple[range, ...]


def write_region(region: Region, dialect: Dialect) -> list[str]:
    setup, dice = region.setup, region.dice
    if not setup.is_standard and dice.chance(0.1):
        return house(setup, Sections(region).lines())
    if dice.chance(0.12 if setup.is_standard else 0.04):
        return bounded(region, dialect.write)
    if setup.is_openmp and not setup.in_pieces and dice.chance(0.2):
        return write_teams(region)
    shapes: list[Shape] = [
        *(each for each in SHAPES if not setup.in_pieces or each != transpose),
        *SHARING, ordered_rows]
    if setup.is_standard and not setup.in_pieces:
        shapes += [one_thread] * 3 + [target_simd, ordered_rows] * 2
    shape = dice.choice(shapes)
    if value := shape(region):
        take_effect(region, value, rectangular=shape != triangle)
    return house(setup, dialect.write(region))


def host_code(setup: Setup, dialect: Dialect) -> list[str]:
    """A statement that reads and writes what the loops do."""
    dice = setup.dice
    array, other = dice.choice(setup.shared), dice.choice(setup.shared)
    count = dice.randint(1, min(array.count, other.count, 5000))
    first = dice.pick(0, array.count - count)

    def update(index: str) -> str:
        place, value = (
            anything(*member(setup, f"{each.name}[{at}]", each))
            for each, at in ((array, f"{first} + {index}"), (other, index)))
        value = storable(operation(dice, place, value), place.type)
        return f"{place} = {value};"

    size = f"{setup.size(count)} * sizeof *{array.name}"
    choices = [update(setup.size(count - 1)), update("0"), "hide(0);",
               f"for (long h = 0; h < {count}; h++) {update('h')}",
               f"__builtin_memset({array.name} + {first}, 0, {size});"]
    if array.element == other.element:
        choices.append(f"__builtin_memmove({array.name} + {first}, "
                       f"{other.name}, {size});")
    resident = [each for each in dict.fromkeys([array, other])
                if each.resident]
    return [*map(dialect.fetch, resident), dice.choice(choices),
            *map(dialect.send, resident)]


def swap(setup: Setup) -> list[str]:
    """Exchanges two arrays, as a time step does with its old and new ones."""
    free = [array for array in setup.shared
            if not array.aliases and not array.resident]
    pairs = [(a, b) for a in free for b in free
             if a != b and a.element == b.element]
    if not pairs:
        return []
    a, b = setup.dice.choice(pairs)
    a.count = b.count = max(a.count, b.count)
    return [f"{{ {a.element.name} *old = {a.name}; {a.name} = {b.name}; "
            f"{b.name} = old; }}"]


def device_loops(lines: list[str]) -> tuple[range, ...]:
    starts = [number for number, line in enumerate(lines, 1)
              if line.endswith((ON_DEVICE, ANYWHERE))]
    return tuple(range(start, end)
                 for start, end in zip(starts, [*starts[1:], len(lines)])
                 if lines[start - 1].endswith(ON_DEVICE))


def generate(seed: int, attempt: int = 0) -> Program:
    setup = Setup(seed, attempt)
    dice = setup.dice
    dialect: Dialect = intel
    if setup.is_openmp:
        dialect = openmp
    elif setup.is_openacc:
        dialect = openacc
    steps = dice.pick(1, 1, 1, 1, 2, 3)
    step = Coordinate("step" if steps > 1 else "0", steps - 1)
    setup.types["step"] = "int"
    heavy = [setup.in_pieces or dice.chance(0.6)]
    heavy += [dice.chance(0.15) for _ in range(dice.pick(0, 0, 0, 0, 1, 1, 2))]

    regions = [Region(setup, each, step) for each in dice.shuffled(heavy)]
    body = []
    for region in regions:
        body += write_region(region, dialect)
        if setup.shared and dice.chance(0.4):
            body += host_code(setup, dialect)
    if seed % 5 == 2 and not setup.in_pieces:
        body += pipeline(setup, step, dialect.write)
    if steps > 1:
        body += swap(setup) if dice.chance(0.7) else []
        body = braced(f"for (int step = 0; step < (int){setup.size(steps)}; "
                      "step++)", body)
    if any(array.count > MOST_ELEMENTS for array in setup.arrays):
        return generate(seed, attempt + 1)
    for array in [array for array in setup.arrays if array.resident]:
        body = dialect.keep_resident(setup, array, body)
    lines = [*setup.above,
             *braced(f"PROGRAM({seed})", [*setup.declarations(), *body]),
             *setup.below, ""]

    recompiles = dice.chance(0.8 if any(heavy) else 0.4)
    return Program(
        seed, "\n".join(lines), "cpp" if setup.is_cxx else "c",
        ("-O2" if seed % 2 else "-O0",
         *["-qopenmp-offload=gfx"] * setup.is_openmp,
         *["-qopenacc"] * setup.is_openacc),
        (("GFX_HOST_JIT_WORK", "0") if recompiles else ("GFX_JIT", "0"),),
        (("GFX_DEVICE_MEMORY", str(SMALL_MEMORY)),) * setup.in_pieces,
        device_loops(lines))
