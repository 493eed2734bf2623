"""Reductions whose result does not depend on the order of their terms."""

from dataclasses import dataclass

from .dice import Dice
from .setup import Setup
from .values import (BOOL, F32, F64, I32, I64, INTEGERS, U32, U64, UNSIGNED,
                     Type, Value, below, convert, storable)

# Floats count exactly up to twice this.
EXACT_SUM = 2 ** 23


@dataclass(frozen=True)
class Fold:
    operator: str
    type: Type
    # The most terms that it will be given.
    terms: int
    # Whether a compiler may rightly take it for a dependence.
    is_obscure: bool = False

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

    @staticmethod
    def for_scalar(setup: Setup, terms: int) -> "Fold":
        """Also those whose totals no array may hold."""
        dice = setup.dice
        if dice.chance(0.2):
            return BoolFold(dice.pick(*"++++++++|^*&", "max", "||"), BOOL, terms)
        if dice.chance(0.15):
            return NanFold.among(setup, terms)
        return Fold.choose(dice, terms)

    @staticmethod
    def over(dice: Dice, kind: Type, terms: int) -> "Fold":
        operators = ["min", "max"]
        if not kind.real:
            operators += ["^", dice.pick("&", "|")]
        if kind.bits >= 32 or not kind.signed:
            operators += ["+"] * 5
        return Fold(dice.choice(operators), kind, terms)

    @property
    def needs_start(self) -> bool:
        """Whether another first value may overflow or round."""
        return self.operator == "+" and self.type.signed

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


class BoolFold(Fold):
    @property
    def start(self) -> str:
        return "true" if self.operator in "*&" else "false"

    def term(self, value: Value) -> str:
        if self.operator in "*&":
            return f"({below(value, max(self.terms, 2))} != 1)"
        if self.operator == "+" and self.terms % 2:
            return below(value, 3).text
        return f"({below(value, self.terms // 8 + 2)} == 1)"


@dataclass(frozen=True)
class NanFold(Fold):
    """A minimum or a maximum that starts from a NaN, or meets some."""

    # An update of {total} by {term}. {wins} is < or >, and {loses} the other.
    form: str = ""
    is_seeded: bool = True
    meets_nans: bool = False

    @staticmethod
    def among(setup: Setup, terms: int) -> "NanFold":
        dice = setup.dice
        # These two never take a NaN, and never give one up.
        keeping = dice.pick(
            "if ({term} {wins} {total}) {total} = {term};",
            "{total} = {total} {loses} {term} ? {term} : {total};")
        calling = dice.pick("{total} = {call}({total}, {term});",
                            "{total} = {call}({term}, {total});")
        # These take a NaN too, so their result depends on when they meet one.
        yielding = dice.pick(
            "if (!({term} {loses}= {total})) {total} = {term};",
            "{total} = {total} {wins} {term} ? {total} : {term};",
            "if ({total} != {total} || {term} {wins} {total}) "
            "{total} = {term};")
        form = dice.pick(keeping, calling, calling, yielding)
        is_seeded = form == yielding or dice.chance(0.8)
        # OpenMP's own comparison decides what becomes of a NaN in the original.
        if setup.is_standard:
            form, is_seeded = dice.pick(keeping, calling), False
        return NanFold(
            dice.pick("min", "max"), dice.pick(F32, F64), terms,
            form == yielding, form, is_seeded,
            form != yielding and (not is_seeded or dice.chance(0.3)))

    @property
    def nan(self) -> str:
        return f'({self.type.name})__builtin_nan("")'

    @property
    def start(self) -> str:
        return self.nan if self.is_seeded else super().start

    def result(self, name: str) -> Value:
        return Value(f"({name} != {name} ? 99 : {name})", self.type, 99)

    def update(self, dice: Dice, total: str, value: Value) -> str:
        term = self.term(value)
        if self.meets_nans:
            term = f"{below(value, 5)} == 0 ? {self.nan} : {term}"
        wins, loses = ("<", ">") if self.operator == "min" else (">", "<")
        call = f"__builtin_f{self.operator}{'f' * (self.type == F32)}"
        choice = self.form.format(total=total, term="term", wins=wins,
                                  loses=loses, call=call)
        return f"{{ {self.type.name} term = {term}; {choice} }}"
