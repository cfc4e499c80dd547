"""The games' random generator: PCG32 (XSH RR).

Python promises only `random.random()` across versions, and its state is 3 KB. This one is the
same everywhere and saves as 32 characters.
"""

import hashlib
from collections.abc import MutableSequence, Sequence
from typing import Any, Self, TypeVar

_T = TypeVar("_T")

_MULTIPLIER = 6364136223846793005
_MASK_64 = 2**64 - 1
_MASK_32 = 2**32 - 1


class Dice:
    __slots__ = ("_increment", "_state")

    def __init__(self, state: int, increment: int) -> None:
        self._state = state
        self._increment = increment

    @classmethod
    def seeded(cls, seed: str, label: str = "") -> Self:
        """The stream called `label` of a seed. Streams with other labels are independent of it."""
        digest = hashlib.sha256(f"{len(label)}:{label}{seed}".encode()).digest()
        return cls(int.from_bytes(digest[:8]), int.from_bytes(digest[8:16]) | 1)

    @classmethod
    def restore(cls, saved: str) -> Self:
        """Dice that go on from where those were that gave this `save`."""
        return cls(int(saved[:16], 16), int(saved[16:], 16))

    def save(self) -> str:
        return f"{self._state:016x}{self._increment:016x}"

    def bits(self) -> int:
        """The next 32 random bits."""
        state = self._state
        self._state = (state * _MULTIPLIER + self._increment) & _MASK_64
        mixed = ((state >> 18) ^ state) >> 27 & _MASK_32
        return (mixed << 32 | mixed) >> (state >> 59) & _MASK_32

    def below(self, bound: int) -> int:
        """0 to `bound` - 1. The bias is under `bound` in 2^32, far too small for play to show."""
        return self.bits() * bound >> 32

    def between(self, low: int, high: int) -> int:
        """`low` to `high`, both included."""
        return low + self.below(high - low + 1)

    def chance(self, percent: int) -> bool:
        return self.bits() * 100 >> 32 < percent

    def pick(self, choices: Sequence[_T]) -> _T:
        return choices[self.bits() * len(choices) >> 32]

    def shuffle(self, items: MutableSequence[Any]) -> None:
        for last in range(len(items) - 1, 0, -1):
            other = self.below(last + 1)
            items[last], items[other] = items[other], items[last]
