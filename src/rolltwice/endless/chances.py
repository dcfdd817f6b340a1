"""The chances of a roll without end, from a table that grows as they are asked for."""

from bisect import bisect_left, bisect_right
from fractions import Fraction
from math import inf, isqrt, log
from random import Random

from rolltwice import limits
from rolltwice.checks import DiceError
from rolltwice.counting.ways import Cumulative
from rolltwice.endless.recipes import Recipe
from rolltwice.protocol import NumericRoll

# A table of up to this many steps is always worth making, for the questions that will follow.
QUICK = 100_000


class Tabulated(NumericRoll):
    """The half of `Endless` that gives chances."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        # The targets for which the running totals are exact.
        self._span, self._totals = range(0), Cumulative({})

    def bounds(self) -> tuple[int | None, int | None]:
        """The lowest outcome and the highest, with None where there is no end."""
        low, high = self._recipe.low, self._recipe.high
        return None if low == -inf else int(low), None if high == inf else int(high)

    def _up_to(self, k: int) -> Fraction:
        if not self._recipe.low <= k < self._recipe.high:
            return Fraction(k >= self._recipe.high)
        table = self._table(k, k)
        return Fraction(table.below[bisect_right(table.outcomes, k)], table.total)

    def _table(self, first: int, last: int, asks: int = 1) -> Cumulative:
        """Running totals, exact from `first` to `last`, where so many questions will be asked."""
        span, (low, high) = self._span, self.bounds()
        if first in span and last in span:
            return self._totals
        start, stop = first, last + 1
        if span:
            more = (span.stop - span.start) // 4 + 32
            start = span.start if first >= span.start else min(first, span.start - more)
            stop = span.stop if last < span.stop else max(stop, span.stop + more)
        span = range(start if low is None else low, stop if high is None else high)
        recipe = self._recipe.clipped(span.start, span.stop)
        if (steps := recipe.steps) > QUICK:
            # Far along a tail, it is quicker to leap to each target than to list all before it.
            leap = self._recipe.clipped(first, last + 1)
            if leap.steps * asks < steps / 2 or steps > limits.MOST_STEPS:
                recipe, steps, span = leap, leap.steps * asks, range(first, last + 1)
        limits.check_endless(steps)
        self._totals, self._span = Cumulative(recipe.ratio.top), span
        return self._totals

    def _quantile(self, p: Fraction) -> int:
        low, high = self.bounds()
        if p in (0, 1):
            if (end := high if p else low) is None:
                raise DiceError(f"This roll has no end there. Use a share near {p}, but not {p}.")
            return end
        # A tail that fades geometrically needs one more deviation for each factor of e in the odds.
        rough, odds = self._recipe.unranked(), p / (1 - p)
        deviations = Fraction(log(odds.numerator) - log(odds.denominator))
        deviation = isqrt(int(rough.variance())) + 1
        guess = round(rough.mean() + deviations * deviation)
        guess = int(min(max(guess, self._recipe.low), self._recipe.high))
        self._table(guess, guess, asks=deviation.bit_length() + 1)
        short, enough, reach = guess - 1, guess, deviation // 4 + 1
        while self._up_to(enough) < p:
            short, enough, reach = enough, enough + reach, 2 * reach
        while self._up_to(short) >= p:
            short, enough, reach = short - reach, short, 2 * reach
        while enough - short > 1:
            k = (short + enough) // 2
            short, enough = (k, enough) if self._up_to(k) < p else (short, k)
        return enough

    def _draw(self, n: int, rng: Random) -> list[int]:
        # Each throw is a point from 0 to 1, on a grid far finer than any simulation can detect.
        grid = 2**128
        points = [rng.randrange(1, grid) for _ in range(n)]
        if not points:
            return []
        last, first = (self._quantile(Fraction(end(points), grid)) for end in (max, min))
        table = self._table(first - 1, last)
        steps = [below * grid // table.total for below in table.below]
        return [table.outcomes[bisect_left(steps, point) - 1] for point in points]
