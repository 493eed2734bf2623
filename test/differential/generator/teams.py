"""Writes a region of teams, whose threads exchange values between barriers.

Its serial version is written apart: each step is a loop over the threads, and
a thread's variable is an element of an array."""

from dataclasses import dataclass

from .openmp import directive, map_clause
from .region import Region
from .setup import braced
from .values import I32, U32

BARRIER = directive("barrier")


@dataclass
class Code:
    """The same steps for one of a team's threads, and for all in turn."""

    threaded: list[str]
    serial: list[str]

    def __add__(self, other: "Code") -> "Code":
        return Code(self.threaded + other.threaded, self.serial + other.serial)

    def inside(self, opening: str) -> "Code":
        return Code(braced(opening, self.threaded), braced(opening, self.serial))


def each(statement: str) -> Code:
    """Every thread `t` runs it, on its own `v`, and then they all wait."""
    return Code([statement, BARRIER],
                [f"for (int t = 0; t < size; t++) {statement.replace('(v)', 'all[t]')}"])


def shared_out(name: str, statement: str) -> Code:
    """The team runs it once, and waits."""
    return Code([directive(name), statement], [statement])


class Team:
    def __init__(self, region: Region) -> None:
        self.setup, self.dice = region.setup, region.dice

    def neighbour(self) -> str:
        return self.dice.pick("size - 1 - t", "t / 2", "0",
                              f"(t + {self.dice.randint(1, 40)}) % size")

    def exchange(self) -> Code:
        guard = self.dice.pick("", "", "if (t % 3) ", "if ((v) & 4) ")
        return (each("tile[t] = (v);")
                + each(f"{guard}(v) = (v) * {self.dice.pick(1, 3, 5)}u "
                       f"{self.dice.pick('+', '^', '-')} tile[{self.neighbour()}];"))

    def tree(self) -> Code:
        half = self.setup.name("half")
        return (each("tile[t] = (v);")
                + each(f"if (t < {half} && t + {half} < size) tile[t] += tile[t + {half}];")
                .inside(f"for (int {half} = 2048; {half}; {half} /= 2)")
                + each("(v) ^= tile[0];"))

    def together(self) -> Code:
        count = self.dice.pick(0, 1, 7, 100, 333)
        schedule = self.dice.pick("", "schedule(static)", "schedule(dynamic, 3)")
        add = each("common += (v);")
        add.threaded.insert(0, directive("atomic"))
        return self.dice.pick(
            add, shared_out("single", "common = common * 7u + tile[0];"),
            shared_out(f"for {schedule} reduction(+ : common)",
                       f"for (int k = 0; k < {count}; k++) common += tile[k % size] ^ k;"),
        ) + each("(v) += common;")

    def steps(self, depth: int) -> Code:
        code = Code([], [])
        for _ in range(self.dice.randint(1, 3)):
            if depth < 2 and self.dice.chance(0.3):
                turn = self.setup.name("turn")
                code += self.steps(depth + 1).inside(self.dice.pick(
                    "if (team % 2)",
                    f"for (int {turn} = 0; {turn} < 1 + team % 3; {turn}++)"))
            else:
                code += self.dice.pick(self.exchange, self.exchange, self.tree, self.together)()
        return code


def write_teams(region: Region) -> list[str]:
    setup, dice = region.setup, region.dice
    size = dice.pick(1, 2, 5, 32, 33, 64, 100, 256, 1100)
    teams = dice.between(1, (60000 if region.heavy else 2000) // size + 1)
    source, target = region.source(U32), region.target(U32)
    for pointer in (source, target):
        pointer.reach(teams * size - 1)
    region.iterations = teams

    def parallel(code: Code) -> Code:
        return Code([directive("parallel"), *braced("", [
            "const int t = omp_get_thread_num();", "uint32_t v = 0;", *code.threaded])],
            ["for (int t = 0; t < size; t++) all[t] = 0;", *code.serial])

    team, at = Team(region), "[team * size + t]"
    code = Code([], [])
    for number in range(dice.pick(1, 1, 2)):
        if number:
            code += Code(["common ^= tile[size - 1];"], ["common ^= tile[size - 1];"])
        read = target if number else source
        code += parallel(each(f"tile[t] = (v) = {read.name}{at} + common;")
                         + team.steps(0) + each(f"{target.name}{at} = (v);"))

    count, limit = setup.size(teams, I32), setup.size(size, I32)
    start = [f"const int size = {limit};", f"uint32_t tile[{size}], common = team;"]
    maps = [map_clause(region, array) for array in dict.fromkeys(region.read + region.written)]
    return region.around([
        "#ifdef SERIAL",
        *braced(f"for (int team = 0; team < {count}; team++)",
                [*start, f"uint32_t all[{size}];", *code.serial]),
        "#else",
        directive(f"target teams num_teams({count}) thread_limit({limit})", *maps),
        *braced("", ["const int team = omp_get_team_num();", *start, *code.threaded]),
        "#endif"])
