"""Denominators for tails that are multiplied term by term, or read at every m-th place.

Far out, a tail is a sum of geometric sequences, and a factor 1 - a x of the denominator says that
one of them has the rate a. Multiplying tails multiplies their rates. We never find the rates, which
are seldom rational: Newton's identities turn a factor into the sums of their powers, and back.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, combinations_with_replacement, product
from math import comb, gcd, lcm, prod
from operator import mul

from rolltwice.counting import ratios, series
from rolltwice.counting.ratios import Factor, Factors, Ratio
from rolltwice.counting.ways import tally

# Some factors, each with the number of rates to take from it.
Choice = frozenset[tuple[Factor, int]]


def period(f: Factor) -> int:
    """The largest m for which a factor is a polynomial in x**m, negative if it runs downward."""
    return gcd(*[k for k, _ in f]) * (1 if f[1][0] > 0 else -1)


def order(f: Factor) -> int:
    """The number of rates in a factor, each being a rate for one period."""
    return f[-1][0] // period(f)


def _power_sums(f: Factor, count: int) -> list[int]:
    """The sums of the 0th to `count`-th powers of the rates, each times the constant term."""
    step = period(f)
    terms = {k // step: c * f[0][1] ** (k // step - 1) for k, c in f[1:]}
    sums = [order(f)]
    for n in range(1, count + 1):
        sums.append(-n * terms.get(n, 0) - sum(c * sums[n - k] for k, c in terms.items() if k < n))
    return sums


def _products(sums: list[int]) -> list[int]:
    """From the sums of 1st, 2nd, ... powers, the sums of all products of 0, 1, 2, ... rates."""
    products = [1]
    for n in range(1, len(sums) + 1):
        products.append(sum(map(mul, sums, reversed(products))) // n)
    return products


def multiplied(choice: Choice, step: int = 1) -> Factor:
    """The factor whose rates are all the products that this choice allows, in powers of x**step.

    The rates 1/2 and 1/3, taken two at a time, make 1/4, 1/6 and 1/9:

    >>> multiplied(frozenset({(((0, 6), (1, -5), (2, 1)), 2)}))
    ((0, 216), (1, -114), (2, 19), (3, -1))
    """
    step = lcm(step, *[period(f) for f, _ in choice])
    rates = scale = rate = 1
    for f, taken in choice:
        rates *= comb(order(f) + taken - 1, taken)
        scale *= f[0][1] ** (taken * step // period(f))
        rate *= (-f[1][1]) ** (taken * step // period(f))
    if rates == 1:
        return (0, scale // gcd(scale, rate)), (step, -rate // gcd(scale, rate))
    sums = [-1] * rates
    for f, taken in choice:
        leap = step // period(f)
        own = _power_sums(f, leap * rates * taken)
        for n in range(1, rates + 1):
            sums[n - 1] *= _products(own[leap * n :: leap * n][:taken])[taken]
    # Far less than `scale` often makes the rates whole, and that keeps the numbers short.
    least = gcd(scale, prod(series.whole_scale({f: 1}, n * step) for f, n in choice))
    sums = [total // (scale // least) ** n for n, total in enumerate(sums, 1)]
    terms = enumerate(_products(sums))
    return ratios.factor({n * step: c * least ** (rates - n) for n, c in terms})


def together(dice: Sequence[tuple[Factors, int]]) -> Factors:
    """The denominator for so many upward tails of each kind, multiplied term by term."""
    choices: dict[Choice, int] = {}
    for picks in product(*[combinations_with_replacement(f.items(), n) for f, n in dice]):
        taken: Factors = {}
        exponent = 1
        for f, own in chain(*picks):
            taken[f] = taken.get(f, 0) + 1
            exponent += own - 1
        choice = frozenset(taken.items())
        choices[choice] = max(choices.get(choice, 0), exponent)
    # Two factors with a rate in common repeat that rate. Those with one rate each, over the same
    # period, have none in common, and then equal products are needed only once.
    apart = len({k for bottom, _ in dice for f in bottom for k, _ in f}) == 2
    found: Factors = {}
    for choice, exponent in choices.items():
        f = multiplied(choice)
        found[f] = max(found.get(f, 0), exponent) if apart else found.get(f, 0) + exponent
    return found


def lifted(ratio: Ratio, step: int) -> Ratio:
    """The same roll, written so that its denominator is a polynomial in x**step."""
    top, bottom = ratio.top, Counter[Factor]()
    for f, exponent in ratio.bottom.items():
        sign = 1 if period(f) > 0 else -1
        upward = new = tuple((sign * k, c) for k, c in f)
        if period(f) % step:
            new = multiplied(frozenset({(upward, 1)}), step)
            extra = series.divided(dict(new), {upward: 1})
            top = ratios.times(top, {tuple((sign * k, c) for k, c in extra.items()): exponent})
        bottom[tuple((sign * k, c) for k, c in new)] += exponent
    return Ratio(top, dict(bottom))


def floored(ratio: Ratio, divisor: int) -> Ratio:
    """The roll divided by a number and rounded down, once it is lifted to that step."""
    top = tally((k // divisor, c) for k, c in ratio.top.items())
    return Ratio(top, {tuple((k // divisor, c) for k, c in f): e for f, e in ratio.bottom.items()})
