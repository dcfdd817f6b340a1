"""How large a generating function will be, from the sizes of its parts and without making it."""

from collections.abc import Sequence
from itertools import islice, product
from math import comb, gcd, lcm, log2, prod
from typing import NamedTuple

from rolltwice.counting import roots
from rolltwice.counting.ratios import Factor, Ratio, degree, sides

# Counts stop here. Any larger is just as far out of reach, and could overflow a float.
VAST = 10**30


class Tail(NamedTuple):
    """One factor of a denominator, or all the factors that a pool makes on one side."""

    period: int  # negative if it runs downward
    rates: int
    order: int  # the most rates in any one factor
    bits: float  # of each rate
    growth: float  # the bits that a chance gains from one outcome to the next
    source: Factor  # the factor whose rates were multiplied to make these, if there is just one


class Size:
    """A head, from `first` to `last` with counts of `head` bits, and tails with their exponents."""

    def __init__(self, first: int, last: int, stride: int, head: float, tails: dict[Tail, int]):
        self.first, self.last, self.stride, self.head, self.tails = first, last, stride, head, tails
        self.span, self.bits, self.growth, self.factor_bits = last - first, head, 0.0, 0.0
        self.down: dict[Tail, int] = {}
        self.up: dict[Tail, int] = {}
        rates = [0, 0]
        for tail, exponent in tails.items():
            (self.up if tail.period > 0 else self.down)[tail] = exponent
            rates[tail.period > 0] += tail.rates * exponent
            self.span += abs(tail.period) * tail.rates * exponent
            self.bits += tail.bits * tail.rates * exponent
            self.growth = max(self.growth, tail.growth)
            self.factor_bits = max(self.factor_bits, tail.bits * tail.order)
        self.rates, self.terms = max(rates), self.terms_in(self.span)

    def terms_in(self, span: int) -> int:
        """The most outcomes that lie within such a distance."""
        return min(max(span, 0) // (self.stride or 1) + 1, VAST)

    def parting_bits(self) -> float:
        """The bits that parting the tails adds: each rate on one side meets each on the other."""
        bits = 0.0
        # A hundred thousand pairs already put it out of reach.
        for (a, m), (b, n) in islice(product(self.down.items(), self.up.items()), 100_000):
            each = (a.bits * b.period - b.bits * a.period) / gcd(a.period, b.period)
            bits += each * (m + n - 1) * (a.rates + a.order) / 2 * (b.rates + b.order) / 2
        return bits


def of(ratio: Ratio) -> Size:
    """For a generating function that is already made."""
    (down, up), low, tails = sides(ratio.bottom), min(ratio.top), {}
    for f, exponent in ratio.bottom.items():
        period, order = roots.period(f), roots.order(f)
        growth = max([log2(f[0][1] // gcd(f[0][1], c)) / abs(k) for k, c in f[1:]])
        tails[Tail(period, order, order, abs(period) * growth, growth, f)] = exponent
    first, head = low + degree(down), max(ratio.top.values()).bit_length()
    stride = gcd(*[k - low for k in ratio.top], *[tail.period for tail in tails])
    return Size(first, max(first, max(ratio.top) - degree(up)), stride, head, tails)


def added(terms: Sequence[tuple[Size, int, int]]) -> Size:
    """For a sum of rolls, each with its scale and how many there are."""
    first = last = stride = 0
    tails: dict[Tail, int] = {}
    for size, by, n in terms:
        first += n * by * (size.first if by > 0 else size.last)
        last += n * by * (size.last if by > 0 else size.first)
        stride = gcd(stride, by * size.stride)
        for tail, exponent in size.tails.items():
            tail = tail._replace(period=by * tail.period, growth=tail.growth / abs(by))
            tails[tail] = tails.get(tail, 0) + n * exponent
    return Size(first, last, stride, sum([n * size.head for size, _, n in terms]), tails)


def mixed(sizes: Sequence[Size]) -> Size:
    """For one of some rolls."""
    first, last, stride = min([s.first for s in sizes]), max([s.last for s in sizes]), 0
    tails: dict[Tail, int] = {}
    for size in sizes:
        stride = gcd(stride, size.stride, size.first - first)
        tails |= {tail: max(n, tails.get(tail, 0)) for tail, n in size.tails.items()}
    return Size(first, last, stride, max([size.head for size in sizes]), tails)


def kept(dice: Sequence[tuple[Size, int]], count: int, above: int, below: int) -> Size:
    """For `count` dice of a pool, with so many others ranked above them and so many below."""
    one = mixed([size for size, _ in dice]) if dice[1:] else dice[0][0]
    first, last = one.first, one.last
    tails = _climbing([(size.up, n) for size, n in dice], count, above) if one.up else {}
    if one.down:
        tails |= _climbing([(size.down, n) for size, n in dice], -count, below)
    if one.up and one.down:
        first, last = min(first, 0), max(last, 0)
    head = sum([n * (s.head + s.parting_bits() + (last - first) * s.growth) for s, n in dice])
    return Size(count * first, count * last, one.stride, head, tails)


def sets_of(dice: Sequence[tuple[Size, int]], most: int = VAST) -> int:
    """The different sets of these dice, with at most so many of each kind."""
    return min(prod([min(n, most) + 1 for _, n in dice]), VAST)


def _climbing(dice: list[tuple[dict[Tail, int], int]], gain: int, beyond: int) -> dict[Tail, int]:
    """Any set of more than `beyond` dice can climb together, with one rate from each die."""
    size, tails = sum([n for _, n in dice]), [tail for die, _ in dice for tail in die]
    rates, order, exponent, growth = 1, 1, 1, 0.0
    for die, n in dice:
        # A die may also have stopped, so long as enough are left.
        choices = sum([tail.rates for tail in die]) + 1
        rates = min(rates * (hands_of(choices, n) - hands_of(choices, n - size + beyond)), VAST)
        if die:
            order = min(order * hands_of(max([tail.order for tail in die]), n), VAST)
            exponent += n * (max(die.values()) - 1)
            growth += n * max([tail.growth for tail in die])
    period, source = min(lcm(*[tail.period for tail in tails]), VAST**4), tails[0].source
    alike = all(len(die) == 1 and tail.source == source for die, _ in dice for tail in die)
    if alike and len(source) == 2 and abs(gain) == 1:
        # Every rate is a power of one, as in the advantage of a disadvantage.
        rates = min(rates, round(period * growth / log2(source[0][1])))
    else:
        source = ()
    # However slowly a rate grows, it is made whole by the constant term of its factor.
    bits = max([period * growth] + [log2(tail.source[0][1]) / 2 for tail in tails if tail.source])
    steepest = growth * max(1 / abs(gain), (beyond + 1) / size)
    return {Tail(period * gain, rates, order, bits, steepest, source): exponent}


def hands_of(kinds: int, n: int) -> int:
    """The ways to choose `n` things of so many kinds, or a vast number."""
    return comb(kinds + n - 1, min(n, kinds - 1, 100)) if n >= 0 else 0
