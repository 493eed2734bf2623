"""Small callees, and the functions, lambdas and methods that house loops."""

import re
from dataclasses import replace

from .region import Region
from .setup import Setup, braced, indented
from .values import Value, combine


def define(setup: Setup, result: str, parameters: list[str],
           body: list[str]) -> str:
    """Defines a callee, above the program or below it, and names it."""
    dice, name = setup.dice, setup.global_name("callee")
    manner = dice.pick("", "", "inline ", "__attribute__((noinline)) ")
    is_marked = dice.chance(0.4)
    mark = "ON_GFX " if is_marked and not setup.is_standard else ""
    head = f"{mark}static {manner}{result} {name}({', '.join(parameters)})"

    def add(where: list[str], lines: list[str]) -> None:
        if is_marked and setup.is_openmp:
            lines = ["#pragma omp declare target", *lines,
                     "#pragma omp end declare target"]
        elif setup.is_openacc:
            lines = ["#pragma acc routine seq", *lines]
        where += lines

    if dice.chance(0.7):
        add(setup.above, braced(head, body))
    else:
        add(setup.above, [f"{head};"])
        add(setup.below, braced(head, body))
    return name


def call(region: Region, operands: list[Value]) -> Value:
    """Has a callee combine values that it takes, or that it is pointed to."""
    setup, dice = region.setup, region.dice
    parameters, arguments, inside = [], [], []
    for operand in operands:
        name, kind = setup.name("x"), operand.type.name
        passing = dice.pick("", "", "*", "&" if setup.is_cxx else "")
        parameters.append(f"const {kind} {passing}{name}")
        arguments.append(f"&{region.let(operand)}" if passing == "*"
                         else operand.text)
        inside.append(replace(operand,
                              text=f"(*{name})" if passing == "*" else name))
    value = combine(dice, inside)
    if dice.chance(0.7):
        callee = define(setup, value.type.name, parameters, [f"return {value};"])
        return region.let(replace(value,
                                  text=f"{callee}({', '.join(arguments)})"))
    callee = define(setup, "void", [*parameters, f"{value.type.name} *result"],
                    [f"*result = {value};"])
    result = region.let(replace(value, text="0"))
    region.add(f"{callee}({', '.join(arguments)}, &{result});")
    return result


def signature(setup: Setup, lines: list[str]) -> tuple[str, str]:
    """Parameters and arguments for the program's variables in the lines."""
    names = [word for word in dict.fromkeys(re.findall(r"\w+", "\n".join(lines)))
             if word in setup.types]
    parameters = []
    for name in names:
        kind = setup.types[name]
        refers = setup.is_cxx and "*" not in kind and setup.dice.chance(0.6)
        parameters.append(f"{kind} {'&' * refers}{name}")
    return ", ".join(parameters) or "void", ", ".join(names)


def in_method(setup: Setup, lines: list[str], base: str) -> list[str]:
    """Moves the lines to a method of a class that inherits from `base`."""
    name = setup.global_name("Holder")
    parameters, arguments = signature(setup, lines)
    setup.above += ["namespace {", f"struct {name} : {base} {{", *indented(
        braced(f"void run({parameters})", lines)), "};", "}"]
    return [f"{name}().run({arguments});"]


def house(setup: Setup, lines: list[str]) -> list[str]:
    """May move a region to where it has variables as parameters or captures."""
    dice = setup.dice
    if not dice.chance(0.5 if setup.is_cxx else 0.2):
        return lines
    if setup.is_cxx and dice.chance(0.4):
        return ["[&] {", *indented(lines), "}();"]
    name = setup.global_name("host")
    parameters, arguments = signature(setup, lines)
    manner = dice.pick("", "__attribute__((noinline)) ")
    setup.above += braced(f"static {manner}void {name}({parameters})", lines)
    return [f"{name}({arguments});"]
