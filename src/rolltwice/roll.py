"""`Roll`, an exact distribution on finitely many integers."""

import operator
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from math import ceil, gcd, lcm, log2
from numbers import Real
from random import Random
from typing import Any, Self

from rolltwice import endless, limits
from rolltwice.answers import UNPRINTABLE, fractions_over, printable
from rolltwice.checks import (
    LARGEST,
    DiceError,
    Number,
    among,
    checked_layer,
    dropped,
    exact,
    quoted,
    whole,
)
from rolltwice.counting import keep, ranks, sums
from rolltwice.counting.ways import Cumulative, Ways, by_pairs, negated, tally
from rolltwice.pool import Pool
from rolltwice.protocol import AnyRoll, FiniteRoll


class Roll(FiniteRoll):
    """An immutable, exact distribution on the integers, made from a weight for each outcome.

    `a + b`, `a - b`, `a * b`, `a // b` and `a % b` treat `a` and `b` as independent, and either may
    be an integer. So `2 * a` doubles one roll, while `a + a` and `2 @ a` add two. `-a` and `abs(a)`
    work too.

    >>> loaded = Roll({1: 3, 2: 1, 6: Fraction(1, 2)})
    >>> loaded.chance(6), (2 @ loaded).mean(), loaded.median()
    (Fraction(1, 9), Fraction(32, 9), 1)
    """

    _ways: Ways
    _total: int
    _hash = 0

    def __init__(self, weights: Mapping[int, Number]) -> None:
        ways: Any = weights if _are_ways(weights) else _whole_ways(weights)
        limits.check_size("This roll", len(ways), sum(ways.values()).bit_length())
        self._hold({outcome: ways[outcome] for outcome in sorted(ways)})

    @classmethod
    def from_ways(cls, ways: Ways) -> Self:
        roll = cls.__new__(cls)
        roll._hold(ways)
        return roll

    def _hold(self, ways: Ways) -> None:
        low, high = next(iter(ways)), next(reversed(ways))
        if low < -LARGEST or high > LARGEST:
            raise DiceError("An outcome is past the limit of 10^100. Use smaller numbers.")
        # In lowest terms, equal distributions hold equal counts. The shortest are at the ends.
        common = gcd(ways[low], ways[high])
        if common > 1 and (common := gcd(common, *ways.values())) > 1:
            ways = {k: n // common for k, n in ways.items()}
        self._ways, self._total = ways, sum(ways.values())

    def ways(self) -> dict[int, int]:
        """The smallest whole weights of the outcomes, in ascending order of outcome."""
        if self._total < UNPRINTABLE:
            return dict(self._ways)
        return {outcome: printable(count) for outcome, count in self._ways.items()}

    def pmf(self) -> dict[int, Fraction]:
        """The chance of each possible outcome, in ascending order of outcome."""
        chances = fractions_over(set(self._ways.values()), self._total)
        return {outcome: chances[count] for outcome, count in self._ways.items()}

    def outcomes(self) -> list[int]:
        """The possible outcomes, ascending."""
        return list(self._ways)

    def bounds(self) -> tuple[int, int]:
        """The lowest outcome and the highest."""
        return next(iter(self._ways)), next(reversed(self._ways))

    @cached_property
    def cumulative(self) -> Cumulative:
        return Cumulative(self._ways)

    def _exactly(self, k: int) -> Fraction:
        return Fraction(self._ways.get(k, 0), self._total)

    def _up_to(self, k: int) -> Fraction:
        table = self.cumulative
        return Fraction(table.below[bisect_right(table.outcomes, k)], self._total)

    def _quantile(self, p: Fraction) -> int:
        table = self.cumulative
        return table.outcomes[bisect_left(table.below, ceil(p * self._total), lo=1) - 1]

    def _draw(self, n: int, rng: Random) -> list[int]:
        limits.check_work("This sample", 8 * n, log2(self._total), way_out="Throw fewer times.")
        outcomes, below = self.cumulative.outcomes, self.cumulative.below
        return [outcomes[bisect_right(below, rng.randrange(self._total)) - 1] for _ in range(n)]

    def mean(self) -> Fraction:
        """The expected value."""
        return printable(Fraction(sum(k * n for k, n in self._ways.items()), self._total))

    def variance(self) -> Fraction:
        """The expected squared distance from the mean."""
        squares = sum(k * k * count for k, count in self._ways.items())
        return printable(Fraction(squares, self._total) - self.mean() ** 2)

    def ranked(self, rank: int, of: int) -> Self:
        """The `rank`-th lowest of `of` such rolls."""
        rank, of = checked_layer(rank, of)
        limits.check_ranked(self._ways, rank, of)
        return self.from_ways(ranks.ranked(self._ways, rank, of))

    @classmethod
    def extreme_of(cls, rolls: Sequence[AnyRoll], highest: bool) -> "Roll":
        kinds = [(as_roll(roll)._ways, dice) for roll, dice in Counter(rolls).items()]
        limits.check_extreme(kinds)
        return cls.from_ways(ranks.extreme(kinds, highest))

    def keep_highest(self, count: int, of: int) -> "Roll":
        """The sum of the highest `count` of `of` such rolls."""
        return self.drop(lowest=dropped(count, of), of=of)

    def keep_lowest(self, count: int, of: int) -> "Roll":
        """The sum of the lowest `count` of `of` such rolls."""
        return self.drop(highest=dropped(count, of), of=of)

    def drop(self, *, lowest: int = 0, highest: int = 0, of: int) -> "Roll":
        """The sum of `of` such rolls, less so many of the lowest and so many of the highest."""
        of = whole(of, "The number of rolls", least=0)
        lowest = whole(lowest, "The number of lowest dice dropped", least=0, most=of)
        highest = whole(highest, "The number of highest dice dropped", least=0, most=of - lowest)
        limits.check_keep(self._ways, of, lowest, highest)
        return self.from_ways(keep.keep(self._ways, of, lowest, highest))

    def pool(self, dice: int) -> Pool:
        """So many such rolls, thrown together."""
        return Pool.of(self, dice)

    def reroll(self, outcomes: Iterable[int]) -> "Roll":
        """Roll again, once, on any of these outcomes, and keep the new result."""
        again = among(outcomes, "The outcomes to reroll")
        limits.check_pass("This reroll", len(self._ways), 2 * log2(self._total))
        second = sum(count for k, count in self._ways.items() if k in again)
        ways = {k: n * (second + (k not in again) * self._total) for k, n in self._ways.items()}
        return self.from_ways(ways)

    def without(self, outcomes: Iterable[int]) -> "Roll":
        """Roll again until the result is none of these outcomes."""
        again = among(outcomes, "The outcomes to reroll")
        never = "Every outcome is rerolled, so the rolling never ends. Spare one."
        return self._only(lambda k: k not in again, never)

    def explode(
        self,
        on: Iterable[int] | None = None,
        score: Callable[[int], int] | None = None,
        times: int | None = None,
    ) -> Any:
        """Throw again and add, for as long as the throw is among `on`: by default, the top face.

        Each throw adds its face, or else `score(face)`. The result is an `Endless`, or a `Roll` if
        `times` limits the extra throws.

        >>> coin = Roll({1: 1, 2: 1})
        >>> coin.explode().mean(), coin.explode(times=1)
        (Fraction(3, 1), Roll({1: 2, 3: 1, 4: 1}))
        """
        return endless.exploded(self, on, score, times)

    def given(self, condition: Callable[[int], object]) -> "Roll":
        """The roll, on condition that its outcome passes a test.

        >>> Roll({1: 1, 2: 2, 3: 4}).given(lambda k: k > 1)
        Roll({2: 1, 3: 2})
        """
        if not callable(condition):
            raise DiceError("The condition must be a function, as in given(lambda k: k > 9).")
        return self._only(condition, "No outcome meets the condition. Use one that can hold.")

    def _only(self, passes: Callable[[int], object], if_none: str) -> "Roll":
        limits.check_pass("This roll", len(self._ways))
        ways = {k: count for k, count in self._ways.items() if passes(k)}
        if not ways:
            raise DiceError(if_none)
        return self.from_ways(ways)

    def __neg__(self) -> "Roll":
        limits.check_pass("This roll", len(self._ways))
        return self.from_ways(negated(self._ways))

    def __abs__(self) -> "Roll":
        limits.check_pass("This roll", len(self._ways))
        return self.from_ways(tally(zip(map(abs, self._ways), self._ways.values())))

    def __add__(self, other: "Roll | int") -> "Roll":
        if is_another_kind(other):
            return NotImplemented
        roll = as_roll(other)
        bits = self._total.bit_length(), roll._total.bit_length()
        limits.check_sum(self._ways, roll._ways, *bits)
        return self.from_ways(sums.add(self._ways, roll._ways))

    __radd__ = __add__

    def __sub__(self, other: "Roll | int") -> "Roll":
        return NotImplemented if is_another_kind(other) else self + -as_roll(other)

    def __rsub__(self, other: int) -> "Roll":
        return -self + other

    def __mul__(self, other: "Roll | int") -> "Roll":
        return self._by_pairs(operator.mul, other)

    __rmul__ = __mul__

    def __floordiv__(self, other: "Roll | int") -> "Roll":
        return self._by_pairs(operator.floordiv, other)

    def __rfloordiv__(self, other: int) -> "Roll":
        return as_roll(other) // self

    def __mod__(self, other: "Roll | int") -> "Roll":
        return self._by_pairs(operator.mod, other)

    def __rmod__(self, other: int) -> "Roll":
        return as_roll(other) % self

    def _by_pairs(self, operation: Callable[[int, int], int], other: "Roll | int") -> "Roll":
        if is_another_kind(other):
            return NotImplemented  # type: ignore[no-any-return]
        roll = as_roll(other)
        if operation is not operator.mul and 0 in roll._ways:
            raise DiceError("The divisor can be 0. Divide by something that never is.")
        bits = log2(self._total) + log2(roll._total)
        limits.check_combinations(len(self._ways) * len(roll._ways), bits)
        return self.from_ways(by_pairs(operation, self._ways, roll._ways))

    def __rmatmul__(self, dice: int) -> "Roll":
        dice = whole(dice, "The number of dice", least=0)
        limits.check_repeat(self._ways, dice)
        return self.from_ways(sums.repeat(self._ways, dice))

    def __eq__(self, other: object) -> bool:
        return self._ways == other._ways if isinstance(other, Roll) else NotImplemented

    def __hash__(self) -> int:
        self._hash = self._hash or hash((*self._ways, *self._ways.values()))
        return self._hash

    def __repr__(self) -> str:
        if len(self._ways) <= 20 and self._total < 10**12:
            return f"Roll({self._ways})"
        low, high = self.bounds()
        return f"<Roll with {len(self._ways):,} outcomes from {low} to {high}>"


def _are_ways(weights: object) -> bool:
    if not isinstance(weights, dict):
        return False
    for outcome, weight in weights.items():
        if type(outcome) is not int or type(weight) is not int or weight < 1:
            return False
    return bool(weights)


def _whole_ways(weights: Mapping[int, Number]) -> Ways:
    """Weights of any kind, as whole numbers above 0 in the same proportions."""
    if not isinstance(weights, Mapping):
        raise DiceError(
            f"A Roll is made from {{outcome: weight}}, not {quoted(weights)}. "
            "For a list of faces, use Roll(collections.Counter(faces))."
        )
    limits.check_size("This roll", len(weights), 1)
    given = {whole(k, "An outcome"): exact(w, "A weight") for k, w in weights.items()}
    if not any(given.values()):
        raise DiceError("A roll needs at least one outcome with a weight above 0.")
    if given[outcome := min(given, key=given.__getitem__)] < 0:
        raise DiceError(f"The weight of {quoted(outcome)} is negative. Weights must be 0 or more.")
    scale = common_multiple([w.denominator for w in given.values()], len(given))
    return {k: w.numerator * (scale // w.denominator) for k, w in given.items() if w}


def is_another_kind(value: object) -> bool:
    """Whether this is a symbolic roll or one without end."""
    return isinstance(value, AnyRoll) and not isinstance(value, Roll)


def as_roll(value: object) -> Roll:
    """A roll as it is, or a whole number as the roll that always shows it."""
    if type(value) is not int:
        if isinstance(value, Roll):
            return value
        if not isinstance(value, Real | Decimal):
            way_out = 'Make one as in d(6), Roll({1: 2, 6: 1}) or parse("2d6").'
            raise DiceError(
                "Expected a roll with fixed sides and a largest result, or a whole number, not "
                f"{quoted(value)}. {value.way_out if isinstance(value, AnyRoll) else way_out}"
            )
    return Roll.from_ways({whole(value, "A number used as a roll"): 1})


def checked_roll(value: object) -> Roll:
    """A roll, where a bare number is more likely a forgotten `d` than a constant."""
    if isinstance(value, int):
        raise DiceError(
            f"{quoted(value)} is a number, not a roll. For a die, write it as in d(20)."
        )
    return as_roll(value)


def common_multiple(denominators: Iterable[int], outcomes: int) -> int:
    """The least common denominator for a roll with so many outcomes, unless it is too long."""
    multiple = 1
    for denominator in set(denominators) - {1}:
        multiple = lcm(multiple, denominator)
        limits.check_size("This roll", outcomes, multiple.bit_length())
    return multiple
