"""Drop some dice from each end of a pool and add the rest, without listing the pool's throws.

Condition on the lowest kept die. If it shows v, the kept total is v for each kept die, plus the
amounts by which the others beat v. `by_faces` and `by_running_sums` add up those cases. When only
a few dice are dropped, `by_dropped` starts from the sum of them all.
"""

from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise
from math import comb
from operator import add, mul
from typing import Any

from rolltwice.counting import ranks, sums
from rolltwice.counting.slots import Scattered, slot_bits, unpacked
from rolltwice.counting.ways import Ways, grid, is_fair, lay_out, negated, tally

# Each takes a roll, the number of dice, and how many of the lowest and of the highest to drop.
Method = Callable[[Ways, int, int, int], Ways]


def keep(ways: Ways, of: int, low: int, high: int) -> Ways:
    """The ways to get each total of `of` like rolls, less the `low` lowest and `high` highest.

    >>> keep({1: 1, 2: 1}, of=3, low=1, high=0)
    {2: 1, 3: 3, 4: 4}
    """
    kept = of - low - high
    if kept in (0, of) or len(ways) == 1:
        return sums.repeat(ways, kept)
    if kept == 1:
        return ranks.ranked(ways, low + 1, of)
    if high > low:
        return negated(keep(negated(ways), of, high, low))
    if squeeze := sums.squeezed(ways, kept):
        return squeeze[1](keep(squeeze[0], of, low, high))
    return method_for(ways, of, low, high)(ways, of, low, high)


def method_for(ways: Ways, of: int, low: int, high: int) -> Method:
    """The method to use when `high` is at most `low`."""
    terms = terms_by_dropped(len(ways), low, high)
    if not high and is_fair(ways):
        return by_dropped if 2 * terms < of - low else by_running_sums
    return by_dropped if 200 * terms < len(ways) * (of - low) ** 2 else by_faces


def terms_by_dropped(faces: int, low: int, high: int) -> int:
    """About how many long polynomials `by_dropped` adds up."""
    return (1 + (faces - 2) * low) * (1 + (faces - 2) * high)


def _splits(ways: Ways, kept: int, of: int) -> Iterator[tuple[int, list[int]]]:
    """For each v, and each j < kept: the ways for j chosen dice to be set aside as beating v,
    and for the others to make v the lowest kept die."""
    dropped, below = of - kept, 0
    for outcome, count in ways.items():
        # `fits` counts the throws of n dice with none above v and at most `dropped` below it.
        # `full` counts those with exactly `dropped` below, which one more low die would spoil.
        fits, full = (below + count) ** dropped, below**dropped
        choices = comb(of, dropped)
        splits = []
        for n in range(dropped + 1, of + 1):
            fits = (below + count) * fits - below * full
            full = full * count * n // (n - dropped)
            choices = choices * (of - n + 1) // n
            splits.append(choices * fits)
        yield outcome, splits[::-1]
        below += count


def by_running_sums(ways: Ways, of: int, low: int, high: int) -> Ways:
    """For a fair die, with none of the highest dropped.

    With m faces above v, j dice beat it by (x (1 - x**m) / (1 - x))**j. The binomial theorem
    expands the top, and dividing by 1 - x is a running sum, which all the faces can share.
    """
    kept, points = of - low, grid(ways)
    splits = [row for _, row in _splits(ways, kept, of)]
    counts = [0] * (kept * (len(ways) - 1) + kept)
    signed = list(accumulate(range(1, kept), lambda c, i: c * (i - kept) // i, initial=1))
    for j in reversed(range(kept)):
        for face, row in enumerate(splits):
            place, above, split = kept * face + j, len(ways) - 1 - face, row[j]
            for binomial in signed:
                counts[place] += split * binomial
                place += above
        if j:
            counts, signed = list(accumulate(counts)), list(accumulate(signed[:-1]))
    return lay_out(counts, kept * points.start, points.step)


def by_faces(ways: Ways, of: int, low: int, high: int) -> Ways:
    """Go down the faces, with a polynomial for each number of dice that beat the present face.

    Each polynomial is a row of `slots`, so `<<` multiplies it by a power of x.
    """
    kept, points = of - low - high, grid(ways)
    sparse = sums.is_sparse(ways, kept)
    slot = 1 if sparse else slot_bits(sum(ways.values()) ** of)
    one: Any = Scattered({0: 1}) if sparse else 1
    # For each j: the ways for j dice to beat this face, by how much the kept ones do in all.
    beating = [one] + [type(one)()] * (of - low - 1)
    total, last = type(one)(), points.stop - 1
    for face, splits in reversed(list(_splits(ways, of - low, of))):
        shift, last = (last - face) // points.step * slot, face
        beating[high:] = [excess << shift * j for j, excess in enumerate(beating[high:])]
        total = sum(map(mul, beating, splits), total << shift * kept)
        # Let any of the j dice show this face too. Pascal's triangle supplies the binomials.
        count = ways[face]
        for row in range(len(beating) - 1):
            fewer = beating[row:] if count == 1 else [excess * count for excess in beating[row:-1]]
            beating[row + 1 :] = map(add, beating[row + 1 :], fewer)
    if sparse:
        return tally((kept * points.start + k * points.step, n) for k, n in total.items())
    return lay_out(unpacked(total, slot), kept * points.start, points.step)


def by_dropped(ways: Ways, of: int, low: int, high: int) -> Ways:
    """Add all the dice, and take off the dropped ones as if they showed the end faces.

    Then put that right, a face at a time from each end. Each correction concerns the throws with
    only a few dice outside some run of faces, and the dice inside it make a plain sum.
    """
    faces = list(ways.items())

    def terms() -> Iterator[tuple[int, int]]:
        for start, under, ways_under, lower in _corrections(faces, low, of):
            for end, over, ways_over, upper in _corrections(faces[start:][::-1], high, of - under):
                inside = sums.repeat(dict(faces[start : len(faces) - end]), of - under - over)
                for off, sign in [(a + b, s * t) for a, s in lower for b, t in upper]:
                    scale = sign * ways_under * ways_over
                    yield from [(k - off, scale * n) for k, n in inside.items()]

    return tally(terms())


def _corrections(
    faces: list[tuple[int, int]], dropped: int, of: int
) -> Iterator[tuple[int, int, int, list[tuple[int, int]]]]:
    """So many faces passed, so many dice on them, in so many ways: what to take off, with signs.

    The other dropped dice were taken to show the last face passed, and now show the next.
    """
    yield 0, 0, 1, [(dropped * faces[0][0], 1)]
    passed_ways = 0
    for passed, ((last, count), (face, _)) in enumerate(pairwise(faces), start=1):
        passed_ways, ways = passed_ways + count, 1
        for dice in range(dropped):
            others = dropped - dice
            yield passed, dice, ways, [(others * face, 1), (others * last, -1)]
            ways = ways * passed_ways * (of - dice) // (dice + 1)
