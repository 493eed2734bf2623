"""Short loops in a row, each of which feeds the next. The runtime joins some,
and must not join those whose iterations meet."""

from collections.abc import Callable

from .axes import Coordinate, Layout, plain_axis
from .region import Region
from .setup import Pointer, Setup
from .values import combine


def pipeline(setup: Setup, step: Coordinate,
             write: Callable[[Region], list[str]]) -> list[str]:
    dice = setup.dice
    rank = dice.pick(1, 1, 2)
    counts = [dice.between(2, 3000 ** (1 / rank)) for _ in range(rank)]
    usual = Layout.choose(setup)
    arrays = [setup.array(setup.usual_type) for _ in range(dice.pick(2, 3, 5))]
    lines = []
    for _ in range(dice.pick(2, 3, 5)):
        region = Region(setup, False, step)
        for count in counts:
            region.parallel(plain_axis(
                setup, count - dice.chance(0.1) if count > 1 else count))
        target, *others = dice.shuffled(arrays)
        layout = usual if dice.chance(0.9) else Layout.choose(setup)
        place = region.place(Pointer(target.name, target), region.where, layout)
        values = [place] if dice.chance(0.4) else []
        for source in others[:dice.pick(1, 1, 2)]:
            where = list(region.where)
            if dice.chance(0.15):
                where[-1] = Coordinate(f"({where[-1].text} + 1)",
                                       where[-1].high + 1)
            elif dice.chance(0.15):
                where.reverse()
            values.append(region.place(Pointer(source.name, source), where, usual))
            region.read.append(source)
        region.read.append(target)
        region.written.append(target)
        region.clause_share = 0
        region.assign(place, combine(dice, values))
        lines += write(region)
    return lines
