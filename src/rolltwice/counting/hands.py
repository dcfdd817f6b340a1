"""Questions about a whole hand, each a tally for `dealing.deal` to carry.

Most tallies are a row of counts in one integer: see `slots`.
"""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from math import comb, prod
from typing import Any

from rolltwice.counting.dealing import Groups, deal, faces_of
from rolltwice.counting.ranks import from_cdf
from rolltwice.counting.slots import Scattered, slot_bits, unpacked
from rolltwice.counting.ways import Ways, lay_out


def size(groups: Groups) -> int:
    """The number of dice."""
    return sum(n for _, n in groups)


def slot_width(groups: Groups) -> int:
    """The bits in a slot that can count every throw."""
    return slot_bits(prod([sum(ways.values()) ** n for ways, n in groups]))


def most_hands(groups: Groups) -> int:
    """A bound on the number of different hands, exact for ordinary dice."""
    lows, highs = (sorted(end(w) for w, n in groups for _ in range(n)) for end in (min, max))
    faces = faces_of(groups)[::-1]
    # Count the ascending lists whose j-th entry lies between the j-th low and the j-th high.
    lists = [1] * len(faces)
    for low, high in zip(lows, highs):
        lists = list(accumulate(n * (low <= face <= high) for face, n in zip(faces, lists)))
    return min(lists[-1], prod(comb(n + len(ways) - 1, n) for ways, n in groups))


def every_hand(groups: Groups) -> Iterator[tuple[tuple[int, ...], int]]:
    """Each different hand once, ascending within itself, with the ways to throw it."""

    def advance(hands: Scattered, face: int, shown: int, left: int) -> Scattered:
        return hands << (face,) * shown

    for hands in deal(groups, Scattered({(): 1}), advance, cap=size(groups), spare=0):
        yield from hands.items()


def most_totals(kept: int, scores: Mapping[int, int]) -> tuple[int, bool]:
    """A bound on the number of totals of so many scores, and whether they lie close together."""
    values = set(scores.values())
    slots, hands = kept * (max(values) - min(values)) + 1, comb(kept + len(values) - 1, kept)
    return min(slots, hands), slots < 8 * hands


def keep(groups: Groups, ranks: Sequence[int], scores: Mapping[int, int]) -> Ways:
    """The ways to get each total of the scores of the dice at these ranks, 1 being the lowest.

    A tally counts totals as if every die not yet placed showed the face at hand. So going down a
    face changes the total once for each kept die that is left.
    """
    faces, bits, packed = faces_of(groups), slot_width(groups), most_totals(len(ranks), scores)[1]
    change = {face: scores[lower] - scores[face] for face, lower in pairwise(faces)}
    least, first = len(ranks) * min(scores.values()), len(ranks) * scores[faces[0]]

    def advance(totals: Any, face: int, shown: int, left: int) -> Any:
        by = bisect_right(ranks, left) * change.get(face, 0)
        if not packed:
            return totals << by
        return totals << by * bits if by > 0 else totals >> -by * bits

    start: Any = 1 << (first - least) * bits if packed else Scattered({first: 1})
    totals = type(start)()
    for some in deal(groups, start, advance, cap=0, spare=ranks[0] - 1):
        totals += some
    return lay_out(unpacked(totals, bits), least, 1) if packed else dict(sorted(totals.items()))


def distinct(groups: Groups) -> Ways:
    """The ways to show each number of different faces. Slot m counts the throws with m so far."""
    bits = slot_width(groups)
    tallies = deal(groups, 1, lambda row, face, shown, left: row << shown * bits, cap=1, spare=0)
    return lay_out(unpacked(sum(tallies), bits), 0, 1)


def largest_set(groups: Groups) -> Ways:
    """The ways to get each size of largest set. Slot m counts the throws with no set above m."""
    bits, dice = slot_width(groups), size(groups)

    def advance(row: int, face: int, shown: int, left: int) -> int:
        return row >> shown * bits << shown * bits

    tallies = deal(groups, _ones(dice + 1, bits), advance, cap=dice, spare=0)
    return _from_at_most(unpacked(sum(tallies), bits))


def longest_run(groups: Groups) -> Ways:
    """The ways to get each length of longest run.

    Slot m of row c counts the throws with no run above m, and a run of c still going.
    """
    bits, faces = slot_width(groups), set(faces_of(groups))
    slots = min(size(groups), len(faces)) + 1
    row = slots * bits
    full = (1 << row) - 1
    allowed = sum(full >> c * bits << c * (bits + row) for c in range(slots))

    def advance(rows: int, face: int, shown: int, left: int) -> int:
        if shown:
            rows = rows << row & allowed
        if not (shown and left and face - 1 in faces):
            while rows > full:
                rows = (rows >> row) + (rows & full)
        return rows

    return _from_at_most(unpacked(sum(deal(groups, _ones(slots, bits), advance, 1, 0)), bits))


def _ones(slots: int, bits: int) -> int:
    return sum(1 << slot * bits for slot in range(slots))


def _from_at_most(counts: list[int]) -> Ways:
    return from_cdf(range(len(counts)), counts)
