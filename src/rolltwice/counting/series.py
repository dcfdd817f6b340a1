"""Read the chances off a generating function, by long division."""

from itertools import repeat
from math import gcd, lcm, prod

from rolltwice.counting import ratios
from rolltwice.counting.ratios import Dice, Factors, Polynomial, Ratio, degree, plus, product, times
from rolltwice.counting.ways import Ways, negated


def clipped(ratio: Ratio, low: int, high: int) -> Ways:
    """The ways of a roll with at most one tail, when results past `low` or `high` count as those.

    >>> clipped(Ratio({1: 1, 2: 1, 3: 1}, {((0, 4), (4, -1)): 1}), 1, 8)
    {1: 4, 2: 4, 3: 4, 5: 1, 6: 1, 7: 1, 8: 1}
    """
    top, bottom = ratio
    if ratios.sides(bottom)[0]:
        return negated(clipped(ratios.scaled(ratio, -1), -high, -low))
    leapt, rest = _leap(top, bottom, low) if bottom and low > max(top) else (1, top)
    scale, head = _series(rest, bottom, high) if bottom else (1, dict(sorted(top.items())))
    each, passed = ratios.at_one(bottom), leapt * sum(top.values()) - sum(rest.values())
    ways = {low: scale * passed + each * sum([c for k, c in head.items() if k <= low])}
    ways |= {k: c * each for k, c in head.items() if low < k < high}
    ways[high] = ways.get(high, 0) + scale * leapt * sum(top.values()) - sum(ways.values())
    return ratios.smallest(ways)


def cut(ratio: Ratio, at: int) -> list[tuple[int, Ratio]]:
    """The roll when it is below `at`, and when it is not, each with its weight."""
    down, up = ratios.sides(ratio.bottom)
    # Euclid's method works on the downward factors, so let those be the shorter.
    if max([-f[-1][0] for f in down], default=0) > max([f[-1][0] for f in up], default=0):
        return [
            (w, ratios.scaled(part, -1))
            for w, part in reversed(cut(ratios.scaled(ratio, -1), 1 - at))
        ]
    scale, above = _upward_part(ratio, at)
    if min(above) < at:
        more, above = _remainder(above, up, at)
        scale *= more
    below = divided(
        plus(times({k: -c for k, c in above.items()}, down), ratio.top, [(0, scale)]), up
    )
    weights = sum(below.values()) * ratios.at_one(up), sum(above.values()) * ratios.at_one(down)
    common = gcd(*weights)
    parts = Ratio(ratios.smallest(below), down), Ratio(ratios.smallest(above), up)
    return [(weight // common, part) for weight, part in zip(weights, parts)]


def summed(dice: Dice, cap: int) -> Ways:
    """The ways for a sum of rolls with no downward tail, when totals past `cap` count as that.

    The sum's G is a product of powers of polynomials, so G'/G is a sum of fractions, say a / b.
    Matching terms in b G' = a G gives each coefficient of G from a few earlier ones.
    """
    low = sum([n * min(die.top) for die, n in dice])
    span, powers = max(cap - low, 1), []
    first = total = whole_scale({f: 1 for die, _ in dice for f in die.bottom}, span)
    for (top, bottom), n in dice:
        own = min(top)
        powers += [({k - own: c for k, c in top.items() if k - own < span}, n)]
        powers += [(dict(f), -n * exponent) for f, exponent in bottom.items()]
        part, whole = ratios.at_one(bottom), sum(top.values())
        first *= (top[own] * part // gcd(part, whole)) ** n
        total *= (_at_zero(bottom) * whole // gcd(part, whole)) ** n
    a: Polynomial = {}
    b = {0: 1}
    for p, n in powers:
        a = plus(product(a, p.items()), product(b, [(k, k * c) for k, c in p.items()]), [(0, n)])
        a, b = ({k: c for k, c in q.items() if k < span} for q in (a, product(b, p.items())))
    terms = [(j, a.get(j, 0) + j * b.get(j, 0), b.get(j, 0)) for j in {*a, *b} if j]
    step, row = gcd(*a, *b) or span, {0: first}
    for k in range(step, span, step):
        row[k] = sum([(u - k * v) * row[k - j] for j, u, v in terms if j <= k]) // (k * b[0])
    row[span] = total - sum(row.values())
    return {low + k: c for k, c in row.items() if c}


def divided(top: Polynomial, bottom: Factors) -> Polynomial:
    """A polynomial divided by some upward factors, which go into it exactly."""
    return _quotient(top, bottom, max(top, default=0) - degree(bottom) + 1)


def _quotient(top: Polynomial, bottom: Factors, stop: int, scale: int = 1) -> Polynomial:
    """The series of `scale * top / bottom` below the power `stop`, which must come out whole."""
    if not top:
        return {}
    low = min(top)
    step = gcd(*[k - low for k in top], *[k for f in bottom for k, _ in f]) or 1
    powers = range(low, stop, step)
    # Zeros at the end of the row stand for the terms before its start.
    row = [top.get(k, 0) * scale for k in powers] + [0] * len(powers)
    for ((_, first), *rest), exponent in bottom.items():
        terms = [(k // step, c) for k, c in rest if k < stop - low]
        for places in repeat(range(len(powers)), exponent):
            for i in places:
                value = row[i]
                for back, c in terms:
                    value -= c * row[i - back]
                row[i] = value // first
    return {k: c for k, c in zip(powers, row) if c}


def _series(top: Polynomial, bottom: Factors, stop: int) -> tuple[int, Polynomial]:
    """A scale, and on that scale the terms of `top / bottom` below the power `stop`."""
    scale = whole_scale(bottom, stop - 1 - min(top, default=stop)) * _at_zero(bottom)
    return scale, _quotient(top, bottom, stop, scale)


def _at_zero(bottom: Factors) -> int:
    return prod([f[0][1] ** exponent for f, exponent in bottom.items()])


def whole_scale(bottom: Factors, span: int) -> int:
    """A multiple of each denominator that so many steps of these factors' recurrences bring in."""
    steps = [(k, f[0][1] // gcd(f[0][1], c)) for f in bottom for k, c in f[1:]]
    return lcm(*[part ** -(-max(span, 0) // k) for k, part in steps])


def _remainder(top: Polynomial, bottom: Factors, stop: int) -> tuple[int, Polynomial]:
    """A scale, and on that scale what is left of `top` once the series has come to `stop`."""
    scale, head = _series(top, bottom, stop)
    return scale, plus(times({k: -c for k, c in head.items()}, bottom), top, [(0, scale)])


def _leap(top: Polynomial, bottom: Factors, stop: int) -> tuple[int, Polynomial]:
    """`_remainder` for a far-off stop.

    Modulo `bottom`, 1 equals its own remainder at half the distance. So multiplying by that twice
    carries the top nearly all the way.
    """
    scale, half = 1, (stop - max(top)) // 2 - degree(bottom)
    if half > degree(bottom):
        scale, one = _leap({0: 1}, bottom, half)
        scale, top = scale * scale, product(product(one, one.items()), top.items())
    more, rest = _remainder(top, bottom, stop)
    return _reduced(scale * more, rest)


def _upward_part(ratio: Ratio, start: int) -> tuple[int, Polynomial]:
    """Partial fractions: a scale, and on that scale the top that goes over the upward factors.

    All that it leaves out lies below `start`. The work is done in a mirror, where the factors to
    be removed run upward. Each step takes away a fraction c / f, where c is the top divided by the
    other side's factors, modulo f.
    """
    down, up = ratios.sides(ratio.bottom)
    if not down:
        return 1, ratio.top
    top, factors = ratios.scaled(Ratio(ratio.top, down), -1)
    other = {-k: c for k, c in times({0: 1}, up).items()}
    scale, stop = 1, 1 - min(min(ratio.top), start - degree(down))
    for f, exponent in factors.items():
        size = f[-1][0]
        more, short = _remainder(other, {f: 1}, size)
        unit, inverse = _euclid({k - size: c for k, c in short.items()}, dict(f))
        # Modulo f, multiplying by these terms divides by `other` and multiplies by `unit[0]`.
        undo = [(k - size, more * c) for k, c in inverse.items()]
        for _ in range(exponent):
            stop -= size
            first, part = _remainder(top, {f: 1}, stop)
            second, part = _remainder(product(part, undo), {f: 1}, stop)
            whole, part = _reduced(first * second * unit[0], part)
            top = plus(product(top, [(0, whole)]), other, [(k, -c) for k, c in part.items()])
            scale, top = _reduced(scale * whole, divided(top, {f: 1}))
    return scale, {-k: c for k, c in top.items()}


def _reduced(scale: int, polynomial: Polynomial) -> tuple[int, Polynomial]:
    common = gcd(scale, *polynomial.values()) * (1 if scale > 0 else -1)
    return scale // common, {k: c // common for k, c in polynomial.items()}


def _euclid(first: Polynomial, second: Polynomial) -> tuple[Polynomial, Polynomial]:
    """A greatest common divisor, and what to multiply `first` by to get it, modulo `second`."""
    by_first: Polynomial = {0: 1}
    by_second: Polynomial = {}
    while second:
        high = max(second)
        while first and (k := max(first)) >= high:
            common = gcd(first[k], second[high])
            grow, less = [(0, second[high] // common)], [(k - high, -first[k] // common)]
            first = plus(plus({}, first, grow), second, less)
            by_first = plus(plus({}, by_first, grow), by_second, less)
        common = gcd(*first.values(), *by_first.values())
        first, second = second, {k: c // common for k, c in first.items()}
        by_first, by_second = by_second, {k: c // common for k, c in by_first.items()}
    return first, by_first
