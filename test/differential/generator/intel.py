"""Spells a region, and the data that outlasts regions, in Intel's pragmas."""

from .region import Region
from .setup import Array, Setup

OFFLOAD = "#pragma offload target(gfx)"
TRANSFER = "#pragma offload_transfer target(gfx)"


def clause(region: Region, array: Array) -> str:
    dice, name, length = region.dice, array.name, array.length
    if array.resident:
        return dice.pick(
            "", f"nocopy({name})", f"nocopy({name} : length({length}))",
            f"inout({name} : length({length}) alloc_if(0) free_if(0))")
    use = ("in" if array not in region.written
           else "inout" if array in region.read else "out")
    word = dice.pick(use, use, use, "inout", "pin")
    return dice.pick(f"{word}({name} : length({length}))",
                     f"{word}({name}[0:{length}])")


def pragmas(region: Region) -> list[str]:
    dice, share = region.dice, region.clause_share
    if region.has_opaque_loop and dice.chance(0.9):
        share = 1
    clauses = [clause(region, array)
               for array in dict.fromkeys(region.read + region.written)
               if array in region.need_clauses or dice.chance(share)]
    lines = [" ".join(filter(None, [OFFLOAD, *clauses]))]
    if region.clauses.reductions:
        lines.append(" ".join(["#pragma simd", *region.clauses.reductions]))
    if region.axes and not region.heavy and dice.chance(0.1):
        lines.append(f"#pragma cilk grainsize = {dice.pick(1, 7)}")
    return dice.shuffled(lines)


def write(region: Region) -> list[str]:
    region.leave(0)
    return region.around([*pragmas(region), *region.body])


def transfer(word: str, array: Array, allocates: int, frees: int) -> str:
    return (f"{TRANSFER} {word}({array.name} : length({array.length}) "
            f"alloc_if({allocates}) free_if({frees}))")


def fetch(array: Array) -> str:
    return transfer("out", array, 0, 0)


def send(array: Array) -> str:
    return transfer("in", array, 0, 0)


def keep_resident(setup: Setup, array: Array, body: list[str]) -> list[str]:
    return [transfer("in", array, 1, 0), *body, transfer("out", array, 0, 1)]
