"""Reductions whose result does not depend on the order of their terms."""

from dataclasses import dataclass

from .dice import Dice
from .values import (F32, F64, I32, I64, INTEGERS, U32, U64, UNSIGNED, Type,
                     Value, below, convert, storable)

# Floats count exactly up to twice this.
EXACT_SUM = 2 ** 23


@dataclass(frozen=True)
class Fold:
    operator: str
    type: Type
    # The most terms that it will be given.
    terms: int

    @staticmethod
    def choose(dice: Dice, terms: int) -> "Fold":
        operator, kinds = dice.pick(
            ("+", UNSIGNED), ("+", [I32, I64, U32]), ("+", [F32, F64]),
            ("+", [F32]), ("-", [U32, I64, F64]), ("*", [U32, U64]),
            ("^", INTEGERS), (dice.pick("&", "|"), INTEGERS),
            (dice.pick("&&", "||"), [I32]),
            (dice.pick("min", "max"), INTEGERS),
            (dice.pick("min", "max"), [F32, F64]))
        return Fold(operator, dice.choice(kinds), terms)

    @property
    def start(self) -> str:
        return {"&": "-2", "||": "0", "&&": "1"}.get(self.operator, "3")

    def result(self, name: str) -> Value:
        is_sum = self.type.real and self.operator in "+-"
        return Value(name, self.type,
                     2 * EXACT_SUM if is_sum else self.type.limit)

    def term(self, value: Value) -> str:
        if self.operator in "+-" and self.type.signed:
            most = min(max(EXACT_SUM // max(self.terms, 1), 1), 255)
            return convert(below(value, most + 1), self.type).text
        if self.operator in ("&&", "||"):
            rare = below(value, max(self.terms, 2))
            return f"({rare} {'!=' if self.operator == '&&' else '=='} 1)"
        term = storable(value, self.type)
        if self.operator == "*":
            return f"({term} | 1)"
        # Adding zero leaves one zero, where a minimum could choose from two.
        return f"({term} + 0)" if self.type.real else term.text

    def update(self, dice: Dice, total: str, value: Value) -> str:
        term = self.term(value)
        if self.operator in ("min", "max"):
            wins = f"term {'<' if self.operator == 'min' else '>'} {total}"
            choice = dice.pick(f"if ({wins}) {total} = term;",
                               f"{total} = {wins} ? term : {total};")
            return f"{{ {self.type.name} term = {term}; {choice} }}"
        if self.operator in ("&&", "||") or dice.chance(0.2):
            return f"{total} = {total} {self.operator} {term};"
        return f"{total} {self.operator}= {term};"
