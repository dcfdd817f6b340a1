"""Generating functions that are ratios of polynomials, held in whole numbers.

A polynomial is `{power: coefficient}`, and its powers may be negative. As with the ways of a finite
roll, scale means nothing: a ratio stands for the multiple of itself that is 1 at x = 1.
"""

from collections.abc import Collection, Iterable, Iterator
from fractions import Fraction
from math import gcd, lcm, prod
from typing import NamedTuple

from rolltwice.counting import sums

Polynomial = dict[int, int]
# The (power, coefficient) pairs of a polynomial, from power 0 outward. Positive powers make
# a tail that runs upward, and negative powers one that runs downward.
Factor = tuple[tuple[int, int], ...]
Factors = dict[Factor, int]
Terms = Collection[tuple[int, int]]

# With more terms than this on both sides, a product is quicker as one of huge integers.
MANY_TERMS = 100


class Ratio(NamedTuple):
    """A polynomial, over a product of factors that each come with an exponent.

    An exploding d4 is (x + x**2 + x**3) / (4 - x**4):

    >>> over({1: 1, 2: 1, 3: 1}, {0: 4, 4: -1})
    Ratio(top={1: 1, 2: 1, 3: 1}, bottom={((0, 4), (4, -1)): 1})
    """

    top: Polynomial
    bottom: Factors


# Each kind of die in a pool, with how many there are.
Dice = list[tuple[Ratio, int]]
NOTHING = Ratio({0: 1}, {})


def smallest(polynomial: Polynomial) -> Polynomial:
    """The same polynomial, on the smallest whole scale."""
    # The two ends of a series have the least in common, and soon bring the divisor down.
    counts = [*polynomial.values()]
    common = gcd(*counts[:1], *reversed(counts)) or 1
    return {k: c // common for k, c in polynomial.items() if c}


def factor(polynomial: Polynomial) -> Factor:
    """The one form in which a factor is held, so that like factors are equal."""
    terms = smallest(polynomial)
    return tuple((k, terms[k] if terms[0] > 0 else -terms[k]) for k in sorted(terms, key=abs))


def over(top: Polynomial, bottom: Polynomial) -> Ratio:
    """One polynomial over another, which has a constant term."""
    f = factor(bottom)
    return Ratio(smallest(top), {f: 1} if f[1:] else {})


def degree(bottom: Factors) -> int:
    """How many powers the product of these factors spans."""
    return sum(abs(f[-1][0]) * exponent for f, exponent in bottom.items())


def sides(bottom: Factors) -> tuple[Factors, Factors]:
    """The factors of the downward tail, and those of the upward tail."""
    down = {f: exponent for f, exponent in bottom.items() if f[1][0] < 0}
    return down, {f: exponent for f, exponent in bottom.items() if f not in down}


def at_one(bottom: Factors) -> int:
    """The product of these factors at x = 1."""
    return prod(sum(c for _, c in f) ** exponent for f, exponent in bottom.items())


def plus(total: Polynomial, other: Polynomial, terms: Terms) -> Polynomial:
    """`total + other * terms`."""
    total = dict(total)
    get = total.get
    for shift, scale in terms:
        for k, c in other.items():
            k += shift
            total[k] = get(k, 0) + c * scale
    return {k: c for k, c in total.items() if c} if 0 in total.values() else total


def product(first: Polynomial, terms: Terms) -> Polynomial:
    """`first * terms`. Long ones are parted by sign, and multiplied as rolls are added."""
    if len(terms) <= MANY_TERMS or len(first) <= MANY_TERMS:
        return plus({}, first, terms)
    total: Polynomial = {}
    for sign, other_sign in (1, 1), (1, -1), (-1, 1), (-1, -1):
        part = {k: sign * c for k, c in sorted(first.items()) if sign * c > 0}
        other = {k: other_sign * c for k, c in sorted(terms) if other_sign * c > 0}
        if part and other:
            total = plus(total, sums.add(part, other), [(0, sign * other_sign)])
    return total


def times(polynomial: Polynomial, factors: Factors) -> Polynomial:
    """A polynomial multiplied by some factors."""
    for f, exponent in factors.items():
        for _ in range(exponent):
            polynomial = product(polynomial, f)
    return polynomial


def scaled(ratio: Ratio, by: int, shift: int = 0) -> Ratio:
    """The roll with each outcome k moved to `by * k + shift`."""
    top = {by * k + shift: c for k, c in ratio.top.items()}
    return Ratio(top, {tuple((by * k, c) for k, c in f): e for f, e in ratio.bottom.items()})


def added(first: Ratio, second: Ratio) -> Ratio:
    """Adding two rolls multiplies their generating functions."""
    bottom = {f: first.bottom.get(f, 0) + exponent for f, exponent in second.bottom.items()}
    return Ratio(product(first.top, second.top.items()), first.bottom | bottom)


def repeated(ratio: Ratio, n: int) -> Ratio:
    """The sum of `n` like rolls, by repeated squaring."""
    if n == 1:
        return ratio
    half = repeated(ratio, n // 2)
    return added(added(half, ratio) if n % 2 else half, half)


def mixed(choices: Iterable[tuple[int, Ratio]]) -> Ratio:
    """One of some rolls, chosen by weight."""
    shares = []
    for weight, ratio in choices:
        if weight:
            share, whole = weight * at_one(ratio.bottom), sum(ratio.top.values())
            common = gcd(share, whole)
            shares.append((share // common, whole // common, ratio))
    scale = lcm(*[whole for _, whole, _ in shares])
    top: Polynomial = {}
    bottom: Factors = {}
    for share, whole, ratio in shares:
        new = {f: e - bottom.get(f, 0) for f, e in ratio.bottom.items() if e > bottom.get(f, 0)}
        bottom |= {f: ratio.bottom[f] for f in new}
        lacking = {f: e - ratio.bottom.get(f, 0) for f, e in bottom.items()}
        top = plus(times(top, new), times(ratio.top, lacking), [(0, share * scale // whole)])
    return Ratio(smallest(top), bottom)


def mean(ratio: Ratio) -> Fraction:
    """Means add when polynomials multiply, so they subtract when one divides another."""
    top, bottom = 0, 1
    for exponent, total, first, _ in _moments(ratio):
        top, bottom = top * total + exponent * first * bottom, bottom * total
    return Fraction(top, bottom)


def variance(ratio: Ratio) -> Fraction:
    """Variances add and subtract just as means do."""
    top, bottom = 0, 1
    for exponent, total, first, second in _moments(ratio):
        top = top * total**2 + exponent * (second * total - first**2) * bottom
        bottom *= total**2
    return Fraction(top, bottom)


def _moments(ratio: Ratio) -> Iterator[tuple[int, int, int, int]]:
    """Each polynomial's exponent, and its coefficients summed with weights 1, k and k**2."""
    for terms, exponent in [(ratio.top.items(), 1), *[(f, -e) for f, e in ratio.bottom.items()]]:
        total = first = second = 0
        for k, c in terms:
            total, first, second = total + c, first + k * c, second + k * k * c
        yield exponent, total, first, second
