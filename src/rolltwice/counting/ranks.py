"""The one idea behind advantage, disadvantage and every nesting of them.

Keeping the j-th lowest of r rolls applies a polynomial to the cdf. `rank_polynomial` is that
polynomial. It serves counts, fractions, floats and sympy's polynomials alike.
"""

from collections.abc import Sequence
from itertools import accumulate
from math import prod
from operator import sub
from typing import Any

from rolltwice.counting.ways import Ways, negated

# Layers (j, r), innermost first: each keeps the j-th lowest of r results of the one before.
Nesting = Sequence[tuple[int, int]]


def rank_polynomial(below: Any, rank: int, of: int, total: Any = 1) -> Any:
    """The chance that at least `rank` of `of` rolls land low, if each does with chance `below`.

    With a `total`, chances become counts: `below` ways in `total` for one roll, and the result in
    `total**of`.

    >>> rank_polynomial(3, rank=2, of=2, total=6)
    9
    """
    above = total - below
    tail, above_power, choices = 1, 1, 1
    for high in range(1, of - rank + 1):
        above_power *= above
        choices = choices * (of - high + 1) // high
        tail = tail * below + choices * above_power
    return tail * below**rank


def nested_cdf(below: Any, nesting: Nesting) -> Any:
    """The cdf after every layer of a nesting, from the cdf before."""
    for rank, of in nesting:
        below = rank_polynomial(below, rank, of)
    return below


def cdf_coefficients(nesting: Nesting) -> list[int]:
    """The coefficients of a nesting's polynomial in z, from the constant term up.

    >>> cdf_coefficients([(2, 2), (1, 2)])   # disadvantage of advantage: 2z² - z⁴
    [0, 0, 2, 0, -1]
    """
    degree = prod(of for _, of in nesting)
    # No coefficient exceeds 3**degree in size, so they are the value's digits in a larger base.
    width = 2 * degree + 2
    half, value = 1 << width - 1, nested_cdf(1 << width, nesting)
    coefficients = []
    for _ in range(degree + 1):
        value += half
        coefficients.append((value & 2 * half - 1) - half)
        value >>= width
    return coefficients


def from_cdf(outcomes: Sequence[int] | Ways, cdf: list[int]) -> Ways:
    """The ways to get each outcome, from the ways to get it or less."""
    ways = dict(zip(outcomes, map(sub, cdf, [0, *cdf])))
    return ways if all(ways.values()) else {k: count for k, count in ways.items() if count}


def ranked(ways: Ways, rank: int, of: int) -> Ways:
    """The ways to get each outcome as the `rank`-th lowest of `of` like rolls."""
    if len(ways) == 1:
        return {outcome: count**of for outcome, count in ways.items()}
    # The polynomial has a term for each roll above the rank, so count from the nearer end.
    order = 1 if 2 * rank > of else -1
    rank = max(rank, of + 1 - rank)
    below = list(accumulate([*ways.values()][::order]))
    cdf = [n**of if rank == of else rank_polynomial(n, rank, of, below[-1]) for n in below]
    return dict(zip(ways, [*map(sub, cdf, [0, *cdf])][::order]))


def extreme(kinds: Sequence[tuple[Ways, int]], highest: bool) -> Ways:
    """The ways to get each outcome as the highest, or the lowest, of so many rolls of each kind."""
    if not highest:
        return negated(extreme([(negated(ways), n) for ways, n in kinds], highest=True))
    return _highest_of([ranked(ways, n, n) for ways, n in kinds])


def _highest_of(rolls: Sequence[Ways]) -> Ways:
    """The cdfs of independent rolls multiply."""
    if len(rolls) == 1:
        return rolls[0]
    middle = len(rolls) // 2
    first, second = _highest_of(rolls[:middle]), _highest_of(rolls[middle:])
    outcomes = sorted({*first, *second})
    cdfs = (accumulate([ways.get(k, 0) for k in outcomes]) for ways in (first, second))
    return from_cdf(outcomes, [a * b for a, b in zip(*cdfs)])
