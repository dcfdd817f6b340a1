"""Add independent rolls.

Write a roll as the polynomial in which x**k has the number of ways to get k as its coefficient.
Then adding two rolls multiplies their polynomials, and adding n like rolls takes the n-th power.
"""

import operator
from collections.abc import Callable
from itertools import pairwise
from math import comb, gcd

from rolltwice.counting import polynomial
from rolltwice.counting.ways import Ways, by_pairs, coefficients, gaps, grid, lay_out

# With more than this many grid points to each outcome, it is quicker to visit the outcomes alone.
SPARSE = 20
# So it is with this few faces among all the dice.
FEW_FACES = 16


def add(first: Ways, second: Ways) -> Ways:
    """The ways to get each total of two independent rolls."""
    points = grid_of_sum(first, second)
    if gaps(points) > len(first) * len(second):
        return by_pairs(operator.add, first, second)
    counts = polynomial.product(coefficients(first, points.step), coefficients(second, points.step))
    return lay_out(counts, points.start, points.step)


def grid_of_sum(first: Ways, second: Ways) -> range:
    """Evenly spaced integers that hold every total."""
    a, b = grid(first), grid(second)
    return range(a.start + b.start, a.stop + b.stop - 1, gcd(a.step, b.step))


def repeat(ways: Ways, dice: int) -> Ways:
    """The ways to get each total of that many like rolls."""
    if dice == 0 or len(ways) == 1:
        return {dice * next(iter(ways)): sum(ways.values()) ** dice}
    if len(ways) * dice <= FEW_FACES:
        return _one_by_one(ways, dice)
    points = grid(ways)
    if gaps(points) >= 2 * len(ways):
        if squeeze := squeezed(ways, dice):
            return squeeze[1](repeat(squeeze[0], dice))
        if is_sparse(ways, dice):
            return _one_by_one(ways, dice)
    counts = polynomial.power(coefficients(ways, points.step), dice)
    return lay_out(counts, dice * points.start, points.step)


def _one_by_one(ways: Ways, dice: int) -> Ways:
    totals = ways
    for _ in range(dice - 1):
        totals = by_pairs(operator.add, totals, ways)
    return totals


def most_totals(ways: Ways, dice: int) -> int:
    """An upper bound on the number of different totals of that many like rolls."""
    if squeeze := squeezed(ways, dice):
        return most_totals(squeeze[0], dice)
    steps = gaps(grid(ways))
    # Each total needs a hand of its own, but only a roll with wide gaps has so few hands.
    if steps >= 2 * len(ways) and min(dice, len(ways)) < 64:
        return min(dice * steps + 1, comb(dice + len(ways) - 1, dice))
    return dice * steps + 1


def is_sparse(ways: Ways, dice: int) -> bool:
    """Whether the totals of so many rolls leave most of their grid empty, even once squeezed."""
    if squeeze := squeezed(ways, dice):
        return is_sparse(squeeze[0], dice)
    return dice * gaps(grid(ways)) > SPARSE * most_totals(ways, dice)


def squeezed(ways: Ways, dice: int) -> tuple[Ways, Callable[[Ways], Ways]] | None:
    """A roll in far-apart clusters, such as 1000 * d(6) + d(6), with its clusters pushed together.

    They stay far enough apart that totals of so many dice cannot mix. With the roll comes the
    function that spreads such totals out again. None means that there is nothing to gain.
    """
    low = next(iter(ways))
    if gaps(grid(ways)) < 2 * len(ways):
        return None
    widest = max(b - a for a, b in pairwise(ways))
    period = next(b for a, b in pairwise(ways) if 2 * (b - a) > widest) - low
    width = dice * max((outcome - low) % period for outcome in ways) + 1
    if width >= period:
        return None

    def spread(totals: Ways) -> Ways:
        return {dice * low + k // width * period + k % width: n for k, n in totals.items()}

    return {(k - low) // period * width + (k - low) % period: n for k, n in ways.items()}, spread
