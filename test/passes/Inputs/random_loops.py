"""Writes seeded random loops for check_spans.c: random_loops.py SEED COUNT.

No value overflows a signed type, and no divisor is zero.
"""

import random
import sys


class Writer:
    def __init__(self, seed: int) -> None:
        self.dice = random.Random(seed)
        self.counters: list[str] = []

    def pick(self, *choices: str) -> str:
        return self.dice.choice(choices)

    def size(self) -> str:
        """A positive value that is the same in all iterations."""
        return self.pick("n", "m", "m", "1", "2", "3", "4", "7")

    def leaf(self) -> str:
        if self.counters and self.dice.random() < 0.7:
            return self.pick(*self.counters, self.counters[-1])
        return self.pick(self.size(), "k", "0", "(-1)")

    def bound(self) -> str:
        """A small int, so that loops stay short."""
        a, b, c = (f"(int){self.leaf()}" for _ in range(3))
        return self.pick(
            a, a, "0", "m", f"{a} + {b}", f"{a} - {b}", f"{a} / 2", f"2 * {a}",
            f"MIN({a} + {b}, {c})", f"MAX({a} - {b}, {c})",
        )

    def affine(self) -> str:
        terms = [
            self.pick(name, name, f"{name} * {self.size()}", f"k * {name}")
            for name in self.counters
            if self.dice.random() < 0.85
        ]
        text = self.pick("0", "0", "1", "n", "k")
        for term in terms:
            text += self.pick(" + ", " + ", " - ") + term
        return f"({text})"

    def index(self, depth: int) -> str:
        if depth == 0 or self.dice.random() < 0.35:
            return self.affine() if self.dice.random() < 0.6 else self.leaf()
        a, b, size = self.index(depth - 1), self.index(depth - 1), self.size()
        narrow = self.pick("unsigned char", "signed char", "short", "unsigned")
        return "(%s)" % self.pick(
            f"{a} + {b}", f"{a} - {b}", f"{a} * {size}", f"-{a}", f"~{a}",
            f"{a} / {size}", f"{a} % {size}", f"{a} / -3", f"{a} % -3",
            f"{a} >> 1", f"{a} & {b}", f"{a} | {size}", f"{a} ^ {b}",
            f"MIN({a}, {b})", f"MAX({a}, {b})", f"({narrow}){a}", f"(long){a}",
            f"{self.leaf()} * {self.leaf()}", f"labs({a})", f"x[{a} & 63]",
            f"{self.guard(depth - 1)} ? {a} : {b}",
        )

    def comparison(self, depth: int) -> str:
        cast = self.pick("", "", "", "", "(unsigned)", "(unsigned long)")
        test = self.pick("<", "<=", ">", ">=", "==", "!=")
        return f"{cast}{self.index(depth)} {test} {self.leaf()}"

    def guard(self, depth: int) -> str:
        a, b = self.comparison(depth), self.comparison(0)
        return "(%s)" % self.pick(
            a, a, a, b, f"{a} && {b}", f"{a} || {b}", f"x[{self.leaf()} & 63] > 3"
        )

    def header(self, name: str, kind: str) -> str:
        low, high = self.pick("0", self.bound()), self.pick("n", self.bound())
        step = self.pick("1", "1", "1", "2", "3", "m")
        if kind == "unsigned":
            low, high = f"MAX({low}, 0)", f"MAX({high}, 0)"
        elif self.dice.random() < 0.25:
            test = self.pick(">", ">=")
            return f"{kind} {name} = {high}; {name} {test} {low}; {name} -= {step}"
        test = self.pick("<", "<", "<=")
        return f"{kind} {name} = {low}; {name} {test} {high}; {name} += {step}"

    def inner_loop(self, depth: int) -> str:
        name = f"j{len(self.counters)}"
        header = self.header(name, self.pick("int", "int", "long", "unsigned"))
        self.counters.append(name)
        body = self.statement(depth)
        if self.dice.random() < 0.25:
            leave = f"if {self.guard(0)} {self.pick('break', 'continue')};"
            body = self.pick(f"{leave} {body}", f"{body} {leave}")
        self.counters.pop()
        return f"for ({header}) {{ {body} }}"

    def statement(self, depth: int) -> str:
        roll = self.dice.random() if depth else 1
        if roll < 0.3:
            return self.inner_loop(depth - 1)
        if roll < 0.55:
            text = f"if {self.guard(1)} {{ {self.statement(depth - 1)} }}"
            if roll < 0.4:
                text += f" else {{ {self.statement(depth - 1)} }}"
            return text
        if roll < 0.65:
            return f"{self.statement(depth - 1)} {self.statement(depth - 1)}"
        read, write = f"s += READ({self.index(2)});", f"WRITE({self.index(2)});"
        count = f"MAX({self.bound()}, 0)"
        clear = f"CLEAR({self.index(1)}, {count});"
        walk = f"WALK({self.index(1)}, {count}, {self.pick('1', 'm', 'k', '-2')});"
        return self.pick(read, read, write, write, f"{read} {write}", clear, walk)

    def loop(self, number: int) -> str:
        self.counters = []
        head = f"OUTER({self.header('i', self.pick('int', 'long', 'unsigned'))})"
        names, slot = ["i"], "i"
        if self.dice.random() < 0.3:
            head += f" cilk_for ({self.header('j', self.pick('int', 'long'))})"
            names, slot = ["i", "j"], "i * 1000 + j"
        self.counters = names
        body = f"unsigned s = 0; {self.statement(3)} KEEP({slot}, s);"
        return f"LOOP(loop{number}) {{ {head} {{ {body} }} }}"


def main() -> None:
    seed, count = map(int, sys.argv[1:])
    writer = Writer(seed)
    print('#include "random_loops.h"')
    for number in range(count):
        print(writer.loop(number))
    names = ", ".join(f"loop{number}" for number in range(count))
    print(f"Loop *const LOOPS[] = {{{names}, 0}};")


if __name__ == "__main__":
    main()
