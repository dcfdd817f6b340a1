"""How a roll was made. Nothing is worked out until a question needs it.

From its parts, a recipe knows the `size` of its generating function and the `steps` to make it. So
a question can be refused, or answered by the cheaper of two recipes, before any work is done.
"""

from bisect import bisect_right
from collections.abc import Collection, Sequence
from fractions import Fraction
from functools import cached_property, reduce
from math import ceil, inf, log, sqrt
from operator import mul

from rolltwice import limits
from rolltwice.counting import keep_ratios, ratios, series, sizes
from rolltwice.counting.ratios import Ratio
from rolltwice.counting.sizes import Size
from rolltwice.counting.ways import tally


class Recipe:
    """`low` and `high` are the extreme outcomes: whole numbers, or else infinite."""

    ratio: Ratio
    size: Size

    def __init__(self, key: object, parts: Collection["Recipe"], low: float, high: float) -> None:
        # `key` is all that the recipe was made from, so that like dice can be told to be alike.
        self.key, self.parts, self.low, self.high = key, parts, low, high
        self.steps, self.pieces, self.depth = 0.0, 1, 1
        for part in parts:
            self.steps += part.steps
            self.pieces += part.pieces
            self.depth = max(self.depth, part.depth + 1)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.key == other.key

    def __hash__(self) -> int:
        return hash((self.low, self.high, self.size.span))

    @cached_property
    def steps_to_tails(self) -> float:
        return self.steps + limits.steps_to_divide(self.size, self.size.parting_bits())

    @cached_property
    def tails(self) -> list[tuple[int, Ratio]]:
        """The roll as a weighted choice among rolls with one tail each. It is made only once."""
        self.steps_to_tails = 0
        down, up = ratios.sides(self.ratio.bottom)
        if down and up:
            return series.cut(self.ratio, min(self.ratio.top) + ratios.degree(down))
        return [(1, self.ratio)]

    def clipped(self, low: int, high: int) -> "Recipe":
        """The cheaper recipe for this roll, if all results past `low` or `high` count as those."""
        whole, by_parts = Clipped(self, low, high), self._by_parts(low, high)
        return by_parts if by_parts and by_parts.steps < whole.steps else whole

    def _by_parts(self, low: int, high: int) -> "Recipe | None":
        return None

    def pools(self) -> list["Kept"]:
        """The pools on which the mean and the variance depend. The rest of their work is quick."""
        return [pool for part in self.parts for pool in part.pools()]

    def unranked(self) -> "Recipe":
        """A roll with no pools in it, and with about the same mean and variance."""
        return self

    def mean(self) -> Fraction:
        return ratios.mean(self.ratio)

    def variance(self) -> Fraction:
        return ratios.variance(self.ratio)


class Plain(Recipe):
    """A roll whose generating function is known."""

    def __init__(self, ratio: Ratio) -> None:
        down, up = ratios.sides(ratio.bottom)
        super().__init__(ratio, (), -inf if down else min(ratio.top), inf if up else max(ratio.top))
        self.ratio = ratio

    @cached_property
    def size(self) -> Size:  # type: ignore[override]
        return sizes.of(self.ratio)


class Clipped(Recipe):
    """A roll whose results past `start` or `stop` count as those, read off its tails."""

    def __init__(self, roll: Recipe, start: int, stop: int) -> None:
        low, high = int(min(max(roll.low, start), stop)), int(min(max(roll.high, start), stop))
        super().__init__((roll, start, stop), [roll], low, high)
        self.roll, size = roll, roll.size
        # How far the chances are followed from the head, and how much of that is passed in a leap.
        reach = max(high - size.first if size.up else 0, size.last - low if size.down else 0)
        leap = max(low - size.last, size.first - high) - size.span if size.tails else 0
        bits = size.bits + size.parting_bits() + max(reach, 0) * size.growth
        self.size = Size(low, high, size.stride, bits, {})
        terms = size.terms_in(max(reach - max(leap, 0), size.last - size.first))
        self.steps = limits.steps_to_list(terms, size.rates, bits, size.factor_bits)
        self.steps += roll.steps_to_tails + (limits.steps_to_divide(size, bits) if leap > 0 else 0)

    def __hash__(self) -> int:
        return hash(self.roll)

    @cached_property
    def ratio(self) -> Ratio:  # type: ignore[override]
        window = int(self.low), int(self.high)
        parts = [(w, Ratio(series.clipped(tail, *window), {})) for w, tail in self.roll.tails]
        return Ratio(tally(ratios.mixed(parts).top.items()), {}) if parts[1:] else parts[0][1]


class Sum(Recipe):
    """Independent rolls, each scaled and repeated: `[(roll, scale, how many), ...]`."""

    def __init__(self, terms: Sequence[tuple[Recipe, int, int]]) -> None:
        merged: dict[tuple[Recipe, int], int] = {}
        for roll, scale, n in terms:
            inner = roll.terms if isinstance(roll, Sum) else [(roll, 1, 1)]
            for part, by, count in inner if scale and n else ():
                merged[part, by * scale] = merged.get((part, by * scale), 0) + count * n
        self.terms: list[tuple[Recipe, int, int]] = [(*term, n) for term, n in merged.items()]
        low = sum([n * by * (roll.low if by > 0 else roll.high) for roll, by, n in self.terms])
        high = sum([n * by * (roll.high if by > 0 else roll.low) for roll, by, n in self.terms])
        super().__init__(merged, {roll for roll, _ in merged}, low, high)
        self.size = size = sizes.added([(roll.size, by, n) for roll, by, n in self.terms])
        self.steps += limits.steps_to_add(size)

    @cached_property
    def ratio(self) -> Ratio:  # type: ignore[override]
        parts = [ratios.scaled(ratios.repeated(r.ratio, n), by) for r, by, n in self.terms]
        return reduce(ratios.added, parts or [ratios.NOTHING])

    def _by_parts(self, low: int, high: int) -> Recipe | None:
        if self.low == -inf:
            return None
        terms = []
        for roll, by, n in self.terms:
            # A term that is this far from its least takes the total past `high`.
            spare = max(high - int(self.low), 0) // abs(by) + 1
            start = int(roll.low) if by > 0 else int(roll.high) - spare
            short = roll.size.span <= spare and roll.steps <= spare**2
            terms.append((roll if short else roll.clipped(start, start + spare), by, n))
        return ClippedSum(Sum(terms), low, high)

    def unranked(self) -> Recipe:
        return Sum([(roll.unranked(), by, n) for roll, by, n in self.terms])

    def mean(self) -> Fraction:
        return sum([n * by * roll.mean() for roll, by, n in self.terms], Fraction(0))

    def variance(self) -> Fraction:
        return sum([n * by * by * roll.variance() for roll, by, n in self.terms], Fraction(0))


class ClippedSum(Clipped):
    """A clipped sum with a least result, straight from its terms, however many there are."""

    def __init__(self, roll: Sum, start: int, stop: int) -> None:
        super().__init__(roll, start, stop)
        self.terms, terms = roll.terms, roll.size.terms_in(stop - int(roll.low))
        once = sizes.added([(part.size, by, 1) for part, by, _ in roll.terms])
        self.steps = limits.steps_to_list(terms, once.terms, self.size.bits, once.bits)
        self.steps += sum([part.steps for part in roll.parts])

    @cached_property
    def ratio(self) -> Ratio:  # type: ignore[override]
        dice = [(ratios.scaled(roll.ratio, by), n) for roll, by, n in self.terms]
        total = Ratio(series.summed(dice, int(self.high)), {})
        return Ratio(series.clipped(total, int(self.low), int(self.high)), {})


class Mixed(Recipe):
    """One of some rolls, chosen by weight."""

    def __init__(self, choices: list[tuple[int, Recipe]]) -> None:
        self.choices, rolls = choices, [roll for _, roll in choices]
        super().__init__(choices, rolls, min([r.low for r in rolls]), max([r.high for r in rolls]))
        self.size = sizes.mixed([roll.size for roll in rolls])
        self.steps += limits.steps_to_make(self.size, len(rolls) * (self.size.rates + 2))

    @cached_property
    def ratio(self) -> Ratio:  # type: ignore[override]
        return ratios.mixed([(weight, roll.ratio) for weight, roll in self.choices])

    def _by_parts(self, low: int, high: int) -> Recipe | None:
        return Clipped(Mixed([(w, roll.clipped(low, high)) for w, roll in self.choices]), low, high)

    def unranked(self) -> Recipe:
        return Mixed([(weight, roll.unranked()) for weight, roll in self.choices])

    def _average(self, values: list[Fraction]) -> Fraction:
        weights = [weight for weight, _ in self.choices]
        return Fraction(sum(map(mul, weights, values)), sum(weights))

    def mean(self) -> Fraction:
        return self._average([roll.mean() for roll in self.parts])

    def variance(self) -> Fraction:
        return self._average([r.variance() + r.mean() ** 2 for r in self.parts]) - self.mean() ** 2


class Kept(Recipe):
    """The sum of the dice at some ranks, which ascend from 1. `dice` counts each kind."""

    def __init__(self, dice: dict[Recipe, int], ranks: Sequence[int]) -> None:
        self.dice, self.ranks, self.count = dice, ranks, sum(dice.values())
        self.floor = min([die.low for die in dice])
        low = self._at_ranks(sorted([(die.low, n) for die, n in dice.items()]))
        high = self._at_ranks(sorted([(die.high, n) for die, n in dice.items()]))
        super().__init__((dice, ranks), dice, low, high)
        self._sizes = each = [(die.size, n) for die, n in dice.items()]
        self.size = size = sizes.kept(each, len(ranks), self.count - ranks[-1], ranks[0] - 1)
        depth = min(ranks[-1], self.count + 1 - ranks[0])
        # Dice with two tails are parted, and each set of them that can be negative makes a pool.
        pools = sizes.sets_of(each) if size.down and size.up else 1
        self.steps = pools * limits.steps_to_keep(size, each, len(ranks), depth) + self.count
        self.steps += sum([die.steps_to_tails for die in dice])

    def steps_for_mean(self) -> float:
        if self.floor == -inf:
            return self.steps
        lowest, sets = sizes.kept(self._sizes, 1, self.count - 1, 0), sizes.sets_of(self._sizes)
        own = limits.steps_for_mean(self.size, lowest, sets, self.count)
        return own + sum([die.steps for die in self.dice])

    def _at_ranks(self, results: list[tuple[float, int]]) -> float:
        total: float = 0
        seen = 0
        for result, n in results:
            if kept := bisect_right(self.ranks, seen + n) - bisect_right(self.ranks, seen):
                total += kept * result
            seen += n
        return total

    def _pool(self) -> tuple[ratios.Dice, keep_ratios.Flags]:
        kept = [rank in self.ranks for rank in range(1, self.count + 1)]
        return [(die.ratio, n) for die, n in self.dice.items()], kept

    @cached_property
    def ratio(self) -> Ratio:  # type: ignore[override]
        return keep_ratios.keep(*self._pool())

    def _by_parts(self, low: int, high: int) -> Recipe | None:
        def capped(start: int, stop: int) -> Recipe:
            return Kept({die.clipped(start, stop): n for die, n in self.dice.items()}, self.ranks)

        if len(self.ranks) == 1:
            return capped(low, high)
        if self.floor == -inf:
            return None
        # A kept die that reaches the cap takes the total to `high`, whatever the others show.
        floor, stride = int(self.floor), self.size.stride or 1
        strides = max(high - floor * len(self.ranks), 0) // stride + 1
        return Clipped(capped(floor, floor + strides * stride), low, high)

    def pools(self) -> list["Kept"]:
        return [self]

    def unranked(self) -> Recipe:
        one, kept = Mixed([(n, die.unranked()) for die, n in self.dice.items()]), len(self.ranks)
        # In a tail that fades geometrically, the top 1/e of the dice lie one deviation higher.
        deviation, lift = sqrt(one.variance()), log(self.count / (self.count - self.ranks[0] + 1))
        mean = round(kept * one.mean()) + round(kept * lift * deviation)
        return Plain(Ratio({mean + side * ceil(deviation * sqrt(kept)): 1 for side in (-1, 1)}, {}))

    def mean(self) -> Fraction:
        return super().mean() if self.floor == -inf else keep_ratios.mean(*self._pool())
