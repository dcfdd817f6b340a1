"""Roll or cash over any horizon, by jumping from one threshold to the next.

While the threshold stays put the recursion is linear. If a roll is kept with chance p, and a kept
roll averages m, then R_t = m (t - 1/p) + surplus (1 - p)**(t - start). The line is held exactly.
Only the surplus is rounded, and anything too close to call is worked out again in fractions.
"""

import decimal
from bisect import bisect_left
from decimal import Decimal
from fractions import Fraction
from math import floor, log2, log10
from typing import NamedTuple

from rolltwice import limits
from rolltwice.stopping.thresholds import Cutoffs

GUARD_DIGITS = 25


class Stretch(NamedTuple):
    """The numbers of moves left, from `start` up, that share the threshold at index `cutoff`."""

    start: int
    cutoff: int
    surplus: Decimal


def stand_in(numerator: int, denominator: int, places: int) -> Fraction:
    """A short number that rounds just as this fraction does, to fewer than so many places.

    >>> stand_in(1, 4, places=2), stand_in(250_001, 1_000_000, places=2)
    (Fraction(1, 4), Fraction(51, 200))
    """
    units, rest = divmod(numerator * 10**places, denominator)
    return Fraction(2 * units + bool(rest), 2 * 10**places)


class Horizon:
    """A roll with a positive outcome, followed up to `moves` moves left, to so many `places`."""

    def __init__(self, cutoffs: Cutoffs, moves: int, places: int = 0) -> None:
        self.cutoffs, self.moves, self.places = cutoffs, moves, places
        outcomes, total = cutoffs.outcomes, cutoffs.total
        # Every line has a denominator of at most total², so no nonzero gap is near the tolerance.
        sure = places + GUARD_DIGITS + int(2 * log10(total))
        self.tolerance = Decimal(f"1e-{sure}")
        # Rounding errors grow at most with the size of R_t, the exponent and the stretches.
        precision = sure + 5 + int(log10(outcomes[-1] * len(outcomes) * (moves + total) ** 2))
        self.context = decimal.Context(precision, decimal.ROUND_HALF_EVEN, decimal.MIN_EMIN)

    def stretches(self) -> list[Stretch]:
        """Every stretch, from 1 move left up."""
        first, top = bisect_left(self.cutoffs.outcomes, 0), len(self.cutoffs.outcomes) - 1
        found = [Stretch(1, first, self._rounded(-self._line(first, 1)))]
        while (last := found[-1]).cutoff < top and (start := self._end_of_last(found)):
            index = bisect_left(
                range(top), True, last.cutoff + 1, key=lambda i: self._keeps(found, i, start)
            )
            step = self._rounded(self._line(last.cutoff, start) - self._line(index, start))
            found.append(Stretch(start, index, self.context.add(step, self._surplus(last, start))))
        return found

    def value(self) -> Fraction:
        """A stand-in for the value of the game."""
        found = self.stretches()
        line, scale = self._line(found[-1].cutoff, self.moves), 10**self.places
        if found[-1].cutoff:
            surplus = Fraction(max(self._surplus(found[-1], self.moves), self.tolerance))
            # The value lies strictly between these, even if the surplus is too small to hold.
            low, high = (line + surplus + side * Fraction(self.tolerance) for side in (-1, 1))
            if floor(low * scale) == floor(high * scale):
                return Fraction(2 * floor(low * scale) + 1, 2 * scale)
            line += self._exact_surplus(found, self.moves)
        return stand_in(line.numerator, line.denominator, self.places)

    def _rounded(self, number: Fraction) -> Decimal:
        return self.context.divide(number.numerator, number.denominator)

    def _line(self, index: int, t: int) -> Fraction:
        kept = self.cutoffs.total - self.cutoffs.missed[index]
        return Fraction(self.cutoffs.gained[index] * (t * kept - self.cutoffs.total), kept * kept)

    def _surplus(self, stretch: Stretch, t: int) -> Decimal:
        if t == stretch.start:
            return stretch.surplus
        miss = self.context.divide(self.cutoffs.missed[stretch.cutoff], self.cutoffs.total)
        return self.context.multiply(stretch.surplus, self.context.power(miss, t - stretch.start))

    def _keeps(self, found: list[Stretch], index: int, t: int) -> bool:
        """Whether t times this outcome is at least R_t, with R_t from the last stretch found."""
        gap = t * self.cutoffs.outcomes[index] - self._line(found[-1].cutoff, t)
        # The surplus is 0 if every roll is kept. Otherwise it is positive, however tiny.
        if found[-1].cutoff == 0:
            return gap >= 0
        if gap <= 0:
            return False
        lead = self.context.subtract(self._rounded(gap), self._surplus(found[-1], t))
        if lead.copy_abs() > self.tolerance:
            return lead > 0
        return gap >= self._exact_surplus(found, t)

    def _exact_surplus(self, found: list[Stretch], t: int) -> Fraction:
        missed, total = self.cutoffs.missed, self.cutoffs.total
        # No size foretells a near tie, so this one check cannot be made at the public call.
        moves = t - next(stretch.start for stretch in found if stretch.cutoff)
        limits.check_fraction(moves * log2(total), "Use fewer moves.", moves, log2(total))
        value = Fraction(0)
        for stretch, end in zip(found, [*[later.start for later in found[1:]], t]):
            decay = Fraction(missed[stretch.cutoff], total) ** (end - stretch.start)
            surplus = (value - self._line(stretch.cutoff, stretch.start)) * decay
            value = self._line(stretch.cutoff, end) + surplus
        return surplus

    def _end_of_last(self, found: list[Stretch]) -> int | None:
        """The first t at which the last stretch's threshold is no longer worth keeping."""
        low, index, stride = found[-1].start, found[-1].cutoff, 1
        while low < self.moves and self._keeps(found, index, high := min(low + stride, self.moves)):
            low, stride = high, 2 * stride
        if low == self.moves:
            return None
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if self._keeps(found, index, middle) else (low, middle)
        return high
