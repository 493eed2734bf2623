"""What a program declares before its first loop: sizes, scalars and arrays."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from .dice import Dice
from .values import (I32, I64, NUMBERS, RECORDS, U32, U64, Record, Type, Value,
                     anything)

Element = Type | Record


@dataclass(eq=False)
class Array:
    """Its count grows to fit each access, so it ends where they do."""

    name: str
    element: Element
    resident: bool
    count: int = 1
    aliases: list["Pointer"] = field(default_factory=list)
    # If it holds subscripts, what they stay below.
    modulus: int = 0

    @property
    def length(self) -> str:
        return f"{self.name}_n"


@dataclass(frozen=True)
class Pointer:
    name: str
    array: Array
    offset: int = 0

    def reach(self, index: int) -> None:
        self.array.count = max(self.array.count, self.offset + index + 1)


def indented(lines: list[str]) -> list[str]:
    return [line if line.startswith("#") else f"  {line}" for line in lines]


def braced(opening: str, lines: list[str]) -> list[str]:
    return [f"{opening} {{".lstrip(), *indented(lines), "}"]


def filling(element: Element) -> str:
    """A letter for each float, double and other byte of an element."""
    if isinstance(element, Record):
        return "".join(filling(kind) for _, kind in element.fields)
    return element.name[0] if element.real else "b" * (element.bits // 8)


class Setup:
    def __init__(self, seed: int, attempt: int) -> None:
        self.seed = seed
        self.dice = dice = Dice(seed + (attempt << 32))
        # With the level, which is the lowest bit, any 48 seeds in a row have
        # every combination.
        self.is_cxx = seed // 2 % 4 == 3
        self.is_openacc = seed // 2 % 7 in (2, 5)
        self.is_openmp = not self.is_openacc and (seed // 2 + seed // 8) % 2 == 1
        # OpenACC's programs keep OpenMP's rules, unless they have their own.
        self.is_standard = self.is_openmp or self.is_openacc
        # Whether the device has too little memory for a large loop.
        self.in_pieces = not self.is_openacc and dice.chance(0.12)
        self.keeps_data = not self.in_pieces and dice.chance(0.2)
        # The share of sizes that the compiler cannot see.
        self.hidden_sizes = dice.pick(*[0.8] * 7, 0)
        # Most transformations want plain loops, so some programs have few
        # oddities.
        self.oddness = dice.pick(0.15, 1)
        self.usual_type = dice.choice(NUMBERS)
        self.index_type = dice.pick(I32, I32, I64, U32 if self.odd(1) else I64,
                                    U64)
        self.arrays: list[Array] = []
        # Those that any loop may read or write.
        self.shared: list[Array] = []
        self.scalars: list[str] = []
        self.aliases: list[str] = []
        self.sizes: dict[tuple[int, Type], str] = {}
        # The type of each variable that those lines declare.
        self.types: dict[str, str] = {}
        # What stands above and below the program's function.
        self.above: list[str] = []
        self.below: list[str] = []
        self.numbers = itertools.count()

    def name(self, stem: str) -> str:
        return f"{stem}{next(self.numbers)}"

    def global_name(self, stem: str) -> str:
        """A name that no other program in the same file has."""
        return self.name(f"{stem}_{self.seed}_")

    def odd(self, share: float) -> bool:
        return self.dice.chance(share * self.oddness)

    def variable(self, lines: list[str], kind: str, stem: str,
                 value: str) -> str:
        """Declares a local, a static, or one that is behind a pointer. OpenMP
        would want a map for the last."""
        name = self.name(stem)
        self.types[name] = kind
        if not self.odd(0.12):
            lines.append(f"{kind} {name} = {value};")
        elif self.is_standard or self.dice.chance(0.5):
            lines.append(f"static {kind} {name}; {name} = {value};")
        else:
            lines.append(f"{kind} {name}_box = {value}; {kind} *{name} = "
                         f"({kind} *)hide_pointer(&{name}_box);")
            self.types[name] = f"{kind} *"
            return f"{name}[0]"
        return name

    def size(self, number: int, kind: Type | None = None) -> str:
        """Spells a number, mostly as a variable that no compiler can see."""
        kind = kind or self.index_type
        if (number, kind) not in self.sizes:
            text = f"({kind.name}){number}"
            if self.dice.chance(self.hidden_sizes):
                text = self.variable(self.scalars, kind.name, "n",
                                     f"hide({number})")
            self.sizes[number, kind] = text
        return self.sizes[number, kind]

    @contextmanager
    def constant_sizes(self) -> Iterator[None]:
        usual = self.hidden_sizes, self.sizes
        self.hidden_sizes, self.sizes = 0, {}
        yield
        self.hidden_sizes, self.sizes = usual

    def scalar(self) -> Value:
        kind, value = self.number_type(), f"hide({self.dice.randint(1, 7)})"
        return anything(self.variable(self.scalars, kind.name, "k", value),
                        kind)

    def number_type(self) -> Type:
        usual = self.dice.chance(0.75)
        return self.usual_type if usual else self.dice.choice(NUMBERS)

    def element(self) -> Element:
        is_record = self.odd(0.15)
        return self.dice.choice(RECORDS) if is_record else self.number_type()

    def array(self, element: Element, on_host: bool = False) -> Array:
        resident = self.keeps_data and not on_host and self.dice.chance(0.7)
        array = Array(self.name("a"), element, resident)
        self.arrays.append(array)
        self.types |= {array.name: f"{element.name} *", array.length: "long"}
        return array

    def alias(self, array: Array, offset: int) -> Pointer:
        kind = f"{array.element.name} *"
        name = self.variable(self.aliases, kind, "p",
                             f"({kind})hide_pointer({array.name} + {offset})")
        pointer = Pointer(name, array, offset)
        pointer.reach(0)
        array.aliases.append(pointer)
        return pointer

    def declarations(self) -> list[str]:
        lines = []
        for array in self.arrays:
            place = (self.dice.pick("1", "2", "3", "FENCED", "FENCED")
                     if self.odd(0.5) else "0")
            lines += [f"long {array.length} = hide({array.count});",
                      f"ARRAY({array.element.name}, {array.name}, "
                      f'"{filling(array.element)}", {place});']
            if array.modulus:
                lines.append(f"make_subscripts({array.name}, {array.length}, "
                             f"{array.modulus});")
        return [*self.scalars, *lines, *self.aliases]
