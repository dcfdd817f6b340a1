"""The sum of the dice at some ranks, when the dice are given by their generating functions.

`gains[j]` is the number of kept dice among the highest j.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import accumulate, product, repeat
from math import comb, gcd, lcm, prod
from operator import mul, sub

from rolltwice.counting import ratios, roots, series
from rolltwice.counting.dealing import Groups
from rolltwice.counting.keeping import job_for
from rolltwice.counting.ratios import NOTHING, Dice, Factor, Ratio
from rolltwice.counting.ways import Ways

# Whether each rank is kept, from the lowest up.
Flags = Sequence[bool]
# A number of dice of each kind.
Counts = tuple[int, ...]
Cuts = list[list[tuple[int, Ratio]]]


def keep(dice: Dice, kept: Flags) -> Ratio:
    """The generating function, by the method that suits the tails of the dice."""
    if not any(kept):
        return NOTHING
    dice = [(die, n) for die, n in dice if n]
    down, up = ratios.sides({f: 1 for die, _ in dice for f in die.bottom})
    if not down and not up:
        return Ratio(_finite([(dict(sorted(die.top.items())), n) for die, n in dice], kept), {})
    if not up:
        mirrored = [(ratios.scaled(die, -1), n) for die, n in dice]
        return ratios.scaled(keep(mirrored, kept[::-1]), -1)
    if down:
        return _two_sided(dice, kept)
    # A tail with one rate is one stretch again and again, ever fainter, as an exploding die's is.
    rates = max(sum((len(f) - 1) * e for f, e in die.bottom.items()) for die, _ in dice)
    if sum(kept) > 1 and rates == 1:
        return _in_rounds(dice, kept, _grid(dice)[1] + 1, lcm(*map(roots.period, up)))
    return _fitted(dice, kept)


def mean(dice: Dice, kept: Flags) -> Fraction:
    """The mean for upward tails, long after the generating function has grown too large.

    By inclusion and exclusion, the kept total is a sum over every set of the dice: the lowest in
    a set of m, times the m-th difference of the gains. So the highest of a and b is a + b less
    the lowest of the two. The mean of a lowest adds up the chances that all pass each outcome.
    """
    row, weights = _gains(kept), []
    while row:
        weights.append(row[0])
        row = [*map(sub, row[1:], row)]
    sets = [counts for counts in _sets(dice) if weights[sum(counts)]]
    bottoms = [ratios.times({0: 1}, _together(dice, counts)) for counts in sets]
    low, start, step = _grid(dice)
    points = range(low, start + max(map(max, bottoms)) + 1, step)
    tables = [series.clipped(die, low, points[-1]) for die, _ in dice]
    reaching = [[*accumulate(map(ways.get, points[::-1], repeat(0)))][::-1] for ways in tables]
    total = Fraction(low * sum(kept))
    for counts, bottom in zip(sets, bottoms):
        length, weight = (start - low + max(bottom)) // step, step * weights[sum(counts)]
        row = [1] * (length + 1)
        for (_, n), m, own in zip(dice, counts, reaching):
            row, weight = [*map(mul, row, map(pow, own, repeat(m)))], weight * comb(n, m)
        # The whole series, times its denominator, has only so many terms. Put x = 1 in those.
        sums = [0, *accumulate(row[1:])]
        top = sum([c * sums[length - k // step] for k, c in bottom.items()])
        total += Fraction(weight * top, row[0] * sum(bottom.values()))
    return total


def _finite(dice: Groups, kept: Flags) -> Ways:
    return job_for(dice, [rank for rank, flag in enumerate(kept, 1) if flag])()


def _grid(dice: Dice) -> tuple[int, int, int]:
    """The lowest outcome, the last before all follow their recurrences, and the step between."""
    low = min([min(die.top) for die, _ in dice])
    start = max([low] + [max(die.top) - ratios.degree(die.bottom) for die, _ in dice])
    periods = [roots.period(f) for die, _ in dice for f in die.bottom]
    return low, start, gcd(*[k - low for die, _ in dice for k in die.top], *periods)


def _gains(kept: Flags) -> list[int]:
    return [0, *accumulate(reversed(kept))]


def _sets(dice: Dice) -> Iterator[Counts]:
    return product(*[range(n + 1) for _, n in dice])


def _together(dice: Dice, counts: Counts) -> ratios.Factors:
    return roots.together([(die.bottom, m) for (die, _), m in zip(dice, counts) if m])


def _throws(cuts: Cuts, counts: Counts, kept: Flags) -> Iterator[tuple[int, Counts, Ratio]]:
    """Each way for some dice to land above a cut: its weight, their counts, and what is kept of
    the others, which take the lowest ranks."""
    rows = [
        [(j, weight) for j in range(n + 1) if (weight := comb(n, j) * low ** (n - j) * high**j)]
        for n, ((low, _), (high, _)) in zip(counts, cuts)
    ]
    for throw in product(*rows):
        above, weights = zip(*throw)
        below = [(cut[0][1], n - j) for cut, n, j in zip(cuts, counts, above)]
        flags = kept[len(kept) - sum(counts) : len(kept) - sum(above)]
        yield prod(weights), above, keep(below, flags)


def _two_sided(dice: Dice, kept: Flags) -> Ratio:
    """Condition on which dice are below 0. On each side of it, all the tails run the same way."""
    cuts, choices = [series.cut(die, 0) for die, _ in dice], []
    for weight, above, below in _throws(cuts, tuple(n for _, n in dice), kept):
        rest = [(cut[1][1], j) for cut, j in zip(cuts, above)]
        choices.append((weight, ratios.added(below, keep(rest, kept[len(kept) - sum(above) :]))))
    return ratios.mixed(choices)


def _in_rounds(dice: Dice, kept: Flags, start: int, step: int) -> Ratio:
    """Condition on which dice explode. They go on afresh, `step` higher, and outrank the others.

    If all go on, the pool is back where it began with more in hand. That loop is one factor.
    """
    gains = _gains(kept)
    first = [series.cut(die, start) for die, _ in dice]
    later = [series.cut(cut[1][1], start + step) if cut[1][0] else cut for cut in first]

    @cache
    def going_on(counts: Counts) -> Ratio:
        if not gains[sum(counts)]:
            return NOTHING
        *throws, (loop, _, _) = _throws(later, counts, kept)
        stops = ratios.mixed(
            (w, ratios.added(going_on(above), ratios.scaled(below, 1, step * gains[sum(above)])))
            for w, above, below in throws
        )
        total, gain = loop + sum(w for w, _, _ in throws), step * gains[sum(counts)]
        return ratios.added(stops, ratios.over({0: 1}, {0: total, gain: -loop}))

    throws = _throws(first, tuple(n for _, n in dice), kept)
    return ratios.mixed((w, ratios.added(going_on(above), below)) for w, above, below in throws)


def _fitted(dice: Dice, kept: Flags) -> Ratio:
    """Find the denominator first, and then the top from a pool of capped dice.

    While some dice are still climbing, their rates multiply, and each step adds their gain. A
    pool passes through one such stage for each gain, so only different gains multiply.
    """
    gains = _gains(kept)
    stages: dict[int, Counter[Factor]] = defaultdict(Counter)
    for counts in _sets(dice):
        if gain := gains[sum(counts)]:
            stages[gain] |= Counter(ratios.scaled(Ratio({}, _together(dice, counts)), gain).bottom)
    bottom = dict(sum(stages.values(), Counter()))
    low, start, step = _grid(dice)
    last = (start + step) * sum(kept) + ratios.degree(bottom)
    capped = [(series.clipped(die, low, last + step - low * (sum(kept) - 1)), n) for die, n in dice]
    top = ratios.times({k: c for k, c in _finite(capped, kept).items() if k <= last}, bottom)
    return Ratio(ratios.smallest({k: c for k, c in top.items() if k <= last}), bottom)
