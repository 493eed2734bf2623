"""Spells a region, and the data that outlasts regions, in OpenACC 2.7. A data
clause names every pointer, which would otherwise be a scalar like any other."""

import re

from .openmp import collapsible, section
from .region import Region
from .setup import Array, Setup, braced
from .values import I32


def directive(*words: str) -> str:
    return " ".join(filter(None, ["#pragma acc", *words]))


def with_data(operands: list[str], lines: list[str]) -> list[str]:
    if not operands:
        return lines
    return [directive(f"data copy({', '.join(operands)})"), *braced("", lines)]


def data_clause(region: Region, array: Array, is_present: bool) -> str:
    dice = region.dice
    if is_present:
        word = dice.pick(*["present"] * 4, "copy", "copyin", "copyout", "create")
    else:
        # 'copyout' would leave undefined the elements that the loop skips.
        word = "copy" if array in region.written else dice.pick(
            "copyin", "copyin", "copy")
    return f"{word}({array.name}[{dice.pick('0', '')}:{array.length}])"


def choose_order(region: Region, construct: str) -> str:
    """A loop that says nothing is 'auto' in 'kernels', and else independent."""
    unsaid = [""] * 4
    if region.has_dependence:
        return region.dice.pick("seq", "auto", "auto",
                                *unsaid * (construct == "kernels"))
    return region.dice.pick(*unsaid * 2, *["independent"] * 3, "auto", "auto",
                            "seq")


def choose_loops(region: Region, construct: str) -> dict[int, list[str]]:
    """The words of each loop directive, by the line of its loop in the body."""
    dice, clauses = region.dice, region.clauses
    levels = ["gang", *["worker", "vector"] * (not region.has_inner_team)]
    loops, at = {}, 0
    while at < len(region.headers):
        line, most = region.headers[at], 1 if at else collapsible(region)
        may_omit = at > 0 or (construct == "kernels" and not clauses.privates)
        if may_omit and dice.chance(0.35):
            at += 1
            continue
        joined = dice.pick(most, dice.randint(1, most))
        at += joined
        words = [choose_order(region, construct)]
        if "seq" not in words and dice.chance(0.6):
            taken = dice.randint(0, len(levels))
            words += [level for level in levels[:taken]
                      if dice.chance(0.9 if level == "gang" else 0.7)]
            levels = levels[taken:]
        # The compiler may spread a loop over gangs if no level is named.
        if "seq" not in words:
            levels = [level for level in levels if level != "gang"]
        if "seq" not in words and dice.chance(0.3 if joined > 1 else 0.05):
            sizes = (dice.pick("*", "2", "7", "32") for _ in range(joined))
            words.append(f"tile({', '.join(sizes)})")
        elif joined > 1:
            words.append(f"collapse({joined})")
        loops[line] = ["loop", *words, *clauses.reductions,
                       *(f"private({name})" for name in clauses.privates)]
    return loops


def sizes(region: Region, construct: str, outermost: list[str]) -> list[str]:
    """Every gang of 'parallel' runs what the gangs do not share out. Otherwise
    these clauses change no result."""
    setup, words = region.setup, set(outermost)
    offers = ["if", *["num_gangs", "num_workers", "vector_length"]
              * (construct != "serial")]
    chosen = {name: setup.size(region.dice.pick(2, 7, 64), I32)
              for name in offers if setup.odd(0.1)}
    is_shared = (words and not words & {"seq", "auto"}
                 and ("gang" in words or not words & {"worker", "vector"}))
    if construct == "parallel" and not is_shared:
        chosen["num_gangs"] = region.dice.pick("1", setup.size(1, I32))
    return [f"{name}({value})" for name, value in chosen.items()]


def compute(region: Region, clauses: list[str]) -> list[str]:
    dice, body = region.dice, list(region.body)
    # 'kernels' copies a scalar back, where the others make it firstprivate.
    construct = dice.pick(*["parallel"] * 5, "serial",
                          *["kernels"] * 6 * (not region.has_firstprivate))
    loops = choose_loops(region, construct)
    words = [construct]
    clauses = [*sizes(region, construct, loops.get(0, [])), *clauses]
    if 0 in loops and dice.chance(0.6):
        words += loops.pop(0)
    for line in reversed(loops):
        body.insert(line, directive(*loops[line]))
    if len(words) == 1 and (not region.axes or dice.chance(0.6)):
        body = braced("", body)
    # OpenACC has no operator for differences, whose parts are added.
    return [line.replace("reduction(- ", "reduction(+ ")
            for line in [directive(*words, *clauses), *body]]


def write(region: Region) -> list[str]:
    region.leave(0)
    setup, dice = region.setup, region.dice
    words = set(re.findall(r"\w+", "\n".join(region.body)))
    queue = dice.pick("", "(1)", f"({setup.size(2, I32)})")
    later = f"async{queue}" * dice.chance(0.25)
    around, before, after = list(region.clauses.present), [], []
    clauses = []
    for array in dict.fromkeys(region.read + region.written):
        whole = section(array)
        aliases = [f"present({alias.name}[0:{array.length} - {alias.offset}])"
                   for alias in array.aliases if alias.name in words]
        is_present = array.resident or whole in around
        if not is_present and (aliases or setup.odd(0.2)):
            is_present = True
            if dice.chance(0.5):
                around.append(whole)
            else:
                word = "copyout" if array in region.written else "delete"
                before.append(directive(f"enter data copyin({whole})", later))
                after.append(directive(f"exit data {word}({whole})", later))
        if whole not in around or dice.chance(0.5):
            clauses.append(data_clause(region, array, is_present))
        clauses += aliases
    clauses += [f"copy({operand})" for operand in region.clauses.maps]
    if later:
        after.append(directive(dice.pick("wait", f"wait{queue}")))
    return region.around(with_data(
        around, [*before, *compute(region, [*clauses, later]), *after]))


def fetch(array: Array) -> str:
    return directive(f"update self({section(array)})")


def send(array: Array) -> str:
    return directive(f"update device({section(array)})")


def keep_resident(setup: Setup, array: Array, body: list[str]) -> list[str]:
    """Enters the array once or twice, and ends each reference in some way."""
    dice, whole = setup.dice, section(array)
    if dice.chance(0.3):
        return with_data([whole], body)
    copyin, create = (directive(f"enter data {word}({whole})")
                      for word in ("copyin", "create"))
    copyout, delete = (directive(f"exit data {word}({whole})")
                       for word in ("copyout", "delete"))
    references, ending = dice.pick(
        (1, [copyout]), (1, [fetch(array), delete]), (2, [delete, copyout]),
        (2, [f"{copyout} finalize"]), (2, [fetch(array), f"{delete} finalize"]))
    present = setup.array(I32, on_host=True)
    return [*dice.pick([copyin], [create, send(array)]),
            *[dice.pick(copyin, create)] * (references - 1), *body, *ending,
            f"{present.name}[0] = IS_PRESENT({array.name});"]
