"""Spells a region, and the data that outlasts regions, in OpenMP's directives.
Whatever a loop touches is mapped or present, as a separate memory requires."""

from .region import Region
from .setup import Array, Setup, braced
from .values import I32


def directive(*words: str) -> str:
    return " ".join(filter(None, ["#pragma omp", *words]))


def section(array: Array) -> str:
    return f"{array.name}[0:{array.length}]"


def with_data(operands: list[str], lines: list[str]) -> list[str]:
    if not operands:
        return lines
    return [directive(f"target data map(tofrom : {', '.join(operands)})"),
            *braced("", lines)]


def map_clause(region: Region, array: Array) -> str:
    dice, whole = region.dice, section(array)
    if array.resident:
        word = dice.pick("to", "from", "tofrom", "alloc")
        return dice.pick("", f"map({word} : {whole})",
                         f"map({word} : {array.name}[:0])")
    # 'from' would leave undefined the elements that the loop skips.
    use = "tofrom" if array in region.written else "to"
    return dice.pick(f"map({use} : {whole})", f"map({use} : {whole})",
                     f"map({whole})",
                     f"map(always, {use} : {array.name}[:{array.length}])")


def choose_construct(region: Region) -> list[str]:
    """The parts of a construct, between which it may be split."""
    dice = region.dice
    choices = [*[["teams", "distribute parallel for"]] * 5,
               ["teams", "distribute"], ["parallel", "for"]]
    if region.has_inner_team:
        choices += [["teams", "distribute"]] * 5
    else:
        choices += [["teams", "distribute parallel for simd"],
                    dice.pick(["teams", "distribute simd"],
                              ["parallel", "for simd"])]
    if not region.has_atomics:
        choices += [["teams loop"], dice.pick(["teams loop"], ["parallel loop"])]
    return ["target", *dice.choice(choices)]


def split(region: Region, parts: list[str]) -> list[list[str]]:
    """The words of each directive."""
    is_split = region.dice.chance(0.35)
    directives = [parts[0].split()]
    for part in parts[1:]:
        if is_split and region.dice.chance(0.7):
            directives.append([])
        directives[-1] += part.split()
    return directives


def hints(region: Region, words: list[str]) -> list[str]:
    """Clauses that change no result."""
    setup, dice = region.setup, region.dice
    offers = [("teams", "num_teams({})"), ("teams", "thread_limit({})"),
              ("parallel", "num_threads({})"), ("for", "schedule(static, {})"),
              ("for", "schedule(dynamic, {})"),
              ("distribute", "dist_schedule(static, {})"),
              ("simd", "simdlen(4)"), ("target", "if(target : {})")]
    chosen = {text.partition("(")[0]: text for word, text in offers
              if word in words and setup.odd(0.1)}
    return [text.format(setup.size(dice.pick(2, 7, 64), I32))
            for text in chosen.values()]


def sharing(region: Region, words: list[str], is_last: bool) -> list[str]:
    """The clauses for reduced and private variables that a directive takes."""
    clauses = []
    if {"teams", "for", "simd", "loop"} & set(words):
        clauses += region.clauses.reductions
    if is_last:
        clauses += [f"private({name})" for name in region.clauses.privates]
    return clauses


def collapsible(region: Region) -> int:
    """How many of the nest's loops have nothing between them."""
    return sum(line == number for number, line in enumerate(region.headers))


def write(region: Region) -> list[str]:
    region.leave(0)
    dice, clauses, body = region.dice, region.clauses, list(region.body)
    directives = clauses.in_order or [
        words + hints(region, words)
        for words in split(region, choose_construct(region))]
    last = directives[-1]
    governs_loop = {"distribute", "for", "simd", "loop"} & set(last)

    most = collapsible(region)
    joined = dice.pick(most, most, dice.randint(min(most, 1), most))
    if governs_loop and joined > 1:
        last.append(f"collapse({joined})")
    if not clauses.in_order and "simd" not in last:
        for line in reversed(region.headers[joined:]):
            is_leaf = line == region.headers[-1] and not region.has_inner_team
            name = dice.pick("parallel for", "parallel for",
                             "simd" if is_leaf else "parallel for", "")
            if name:
                body.insert(line, directive(
                    name, *sharing(region, name.split(), is_last=True)))

    arrays = dict.fromkeys(region.read + region.written)
    maps = [map_clause(region, array) for array in arrays
            if section(array) not in clauses.present]
    maps += [f"map(tofrom : {operand})" for operand in clauses.maps]
    lines = [directive(*words, *maps * (words[0] == "target"),
                       *sharing(region, words, is_last=words is last))
             for words in directives]
    lines += body if region.axes else braced("", body)
    present = clauses.present + [
        section(array) for array in arrays
        if not array.resident and not region.setup.in_pieces
        and region.setup.odd(0.1)]
    return region.around(with_data(list(dict.fromkeys(present)), lines))


def fetch(array: Array) -> str:
    return directive(f"target update from({section(array)})")


def send(array: Array) -> str:
    return directive(f"target update to({section(array)})")


def keep_resident(setup: Setup, array: Array, body: list[str]) -> list[str]:
    """Maps the array once or twice, and ends each reference in some way."""
    dice, whole = setup.dice, section(array)
    if dice.chance(0.3):
        return with_data([whole], body)

    def leave(word: str, operand: str) -> str:
        return directive(f"target exit data map({word} : {operand})")

    name = array.name
    some = dice.pick(whole, f"{name}[:0]", f"{name}[0:0]",
                     f"{name}[:{setup.size(0)}]",
                     f"{name}[{array.length} - 1:0]")
    references, ending = dice.pick(
        (1, [leave("from", whole)]),
        (1, [fetch(array), leave("release", some)]),
        (2, [leave("release", some), leave("from", whole)]),
        (2, [fetch(array), leave("delete", some)]))
    present = setup.array(I32, on_host=True)
    return [*[directive(f"target enter data map(to : {whole})")] * references,
            *body, *ending, f"{present.name}[0] = IS_PRESENT({name});"]
