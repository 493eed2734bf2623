"""Puts a program together: its regions, and the host code around them."""

from dataclasses import dataclass

from .axes import Coordinate, member
from .dice import Dice
from .effects import take_effect
from .region import Region, indented
from .sections import Sections
from .setup import Array, Setup
from .shapes import SHAPES, transpose, triangle
from .values import anything, operation, storable

TRANSFER = "#pragma offload_transfer target(gfx)"
# Too little for most heavy loops, which then run in pieces.
SMALL_MEMORY = 1 << 20


@dataclass(frozen=True)
class Program:
    seed: int
    source: str
    # The suffix of its file, and its optimisation level.
    language: str
    level: str
    # Variables for the runtime: on the CPU, and on any other device.
    cpu_settings: tuple[tuple[str, str], ...]
    gpu_settings: tuple[tuple[str, str], ...]
    # How many of its offloaded loops have any iterations.
    loops: int


def write_region(region: Region) -> list[str]:
    setup = region.setup
    if setup.dice.chance(0.1):
        return Sections(region).lines()
    shape = setup.dice.choice([each for each in SHAPES
                               if not setup.in_pieces or each != transpose])
    take_effect(region, shape(region), rectangular=shape != triangle)
    return region.lines()


def host_code(setup: Setup) -> list[str]:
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
    return [*(transfer("out", each, 0, 0) for each in resident),
            dice.choice(choices),
            *(transfer("in", each, 0, 0) for each in resident)]


def transfer(word: str, array: Array, allocates: int, frees: int) -> str:
    return (f"{TRANSFER} {word}({array.name} : length({array.length}) "
            f"alloc_if({allocates}) free_if({frees}))")


def swap(setup: Setup) -> list[str]:
    """Exchanges two arrays, as a time step does with its old and new ones."""
    free = [array for array in setup.shared
            if not array.has_aliases and not array.resident]
    pairs = [(a, b) for a in free for b in free
             if a != b and a.element == b.element]
    if not pairs:
        return []
    a, b = setup.dice.choice(pairs)
    a.count = b.count = max(a.count, b.count)
    return [f"{{ {a.element.name} *old = {a.name}; {a.name} = {b.name}; "
            f"{b.name} = old; }}"]


def generate(seed: int) -> Program:
    dice = Dice(seed)
    setup = Setup(dice, is_cxx=seed // 2 % 4 == 3)
    steps = dice.pick(1, 1, 1, 1, 2, 3)
    step = Coordinate("step" if steps > 1 else "0", steps - 1)
    heavy = [setup.in_pieces or dice.chance(0.6)]
    heavy += [dice.chance(0.15) for _ in range(dice.pick(0, 0, 0, 0, 1, 1, 2))]

    regions = [Region(setup, each, step) for each in dice.shuffled(heavy)]
    body = []
    for region in regions:
        body += write_region(region)
        if setup.shared and dice.chance(0.4):
            body += host_code(setup)
    if steps > 1:
        body += swap(setup) if dice.chance(0.7) else []
        body = [f"for (int step = 0; step < (int){setup.size(steps)}; "
                "step++) {", *indented(body), "}"]
    resident = [array for array in setup.arrays if array.resident]
    lines = [*setup.declarations(),
             *(transfer("in", array, 1, 0) for array in resident), *body,
             *(transfer("out", array, 0, 1) for array in resident)]

    recompiles = dice.chance(0.8 if any(heavy) else 0.4)
    return Program(
        seed, "\n".join([f"PROGRAM({seed}) {{", *indented(lines), "}\n"]),
        "cpp" if setup.is_cxx else "c", "-O2" if seed % 2 else "-O0",
        (("GFX_HOST_JIT_WORK", "0") if recompiles else ("GFX_JIT", "0"),),
        (("GFX_DEVICE_MEMORY", str(SMALL_MEMORY)),) * setup.in_pieces,
        sum(region.iterations > 0 for region in regions))
