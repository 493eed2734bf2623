"""The one source of chance, and the sizes that it favours."""

import random
from typing import TypeVar

T = TypeVar("T")


class Dice(random.Random):
    def chance(self, share: float) -> bool:
        return self.random() < share

    def pick(self, *choices: T) -> T:
        return self.choice(choices)

    def shuffled(self, items: list[T]) -> list[T]:
        return self.sample(items, len(items))

    def near(self, size: float) -> int:
        """About `size`: a multiple of some tile, or one more or less."""
        tile = self.pick(4, 8, 16, 32, 64, 128, 256, 1024)
        while tile > max(size, 1):
            tile //= 2
        return max(round(size / tile) * tile + self.pick(-1, 0, 0, 1), 1)

    def between(self, least: float, most: float) -> int:
        """A size near a tile's edge, with every magnitude as likely."""
        return self.near(least * (most / least) ** self.random())

    def small(self, most: float) -> int:
        if self.chance(0.2):
            return self.pick(0, 1, 1, 2, 3)
        return self.between(min(4, most), most)

    def split(self, total: int, rank: int) -> list[int]:
        """Counts whose product is about `total`."""
        counts = []
        for left in range(rank, 1, -1):
            even = max(total ** (1 / left), 1)
            counts.append(self.between(1, even) if self.chance(0.2)
                          else self.between(even / 1.5, even * 1.5))
            total = -(-total // counts[-1])
        return self.shuffled([*counts, self.near(total)])
