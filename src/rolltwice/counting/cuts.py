"""Keep the highest few of any dice, however unlike, by cutting between each face and the next.

If the lowest kept die shows t, then fewer than k dice beat t, and each place left over counts as t.
So take the throws with fewer than k dice above t, and remove those with fewer than k at t or above.
Each cut needs only the ways for j dice to be above it, which is a product over the dice.
"""

from collections.abc import Mapping
from math import comb

from rolltwice.counting.dealing import Groups, faces_of
from rolltwice.counting.hands import size, slot_width
from rolltwice.counting.slots import unpacked
from rolltwice.counting.ways import Ways, lay_out


def keep(groups: Groups, kept: int, scores: Mapping[int, int], highest: bool) -> Ways:
    """The ways to get each total of the scores of the highest dice, or of the lowest.

    At least one die must be kept, and one dropped.

    >>> keep([({1: 1, 2: 1}, 1), ({1: 1, 3: 1}, 2)], 2, {1: 1, 2: 2, 3: 3}, highest=True)
    {2: 1, 3: 1, 4: 2, 5: 2, 6: 2}
    """
    dropped, faces = size(groups) - kept, faces_of(groups)[:: 1 if highest else -1]
    bits, least = slot_width(groups), min(scores.values())
    # Each polynomial is a row of `slots`, so a score is a shift.
    shift = {face: (score - least) * bits for face, score in scores.items()}
    # Over every j the terms cancel, so if few dice are dropped, use the j from k up instead.
    few, sign = (kept, 1) if kept <= dropped else (dropped, -1)
    lift = few * max(shift.values()) * (sign < 0)
    above, below, total = [0] * len(groups), [sum(ways.values()) for ways, _ in groups], 0
    for upper, lower in zip([None, *faces], [*faces, None]):
        for kind, (ways, _) in enumerate(groups):
            if upper in ways:
                above[kind] += ways[upper] << shift[upper]
                below[kind] -= ways[upper]
        inside, outside = (above, below) if sign > 0 else (below, above)
        for j, row in enumerate(_by_count(groups, inside, outside, few)):
            for face, side in (lower, sign), (upper, -sign):
                if row and face is not None:
                    total += side * row << lift + sign * (few - j) * shift[face]
    return lay_out(unpacked(total >> lift, bits), kept * least, 1)


def _by_count(groups: Groups, inside: list[int], outside: list[int], few: int) -> list[int]:
    """For each j below `few`, the ways for j dice to land inside and the others outside."""
    if sum([n for (_, n), ways in zip(groups, outside) if not ways]) >= few:
        return []
    rows = [1]
    for (_, n), a, b in zip(groups, inside, outside):
        terms = [comb(n, j) * a**j * b ** (n - j) for j in range(min(n + 1 if a else 1, few))]
        before, rows = rows, [0] * min(len(rows) + len(terms) - 1, few)
        for j, term in enumerate(terms):
            for i, row in enumerate(before[: few - j], j):
                rows[i] += row * term
    return rows
