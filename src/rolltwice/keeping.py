"""The sum at some ranks of a pool of finite dice: the choice of method, with its size rule."""

from collections.abc import Mapping, Sequence

from rolltwice import limits
from rolltwice.counting import cuts, hands, keep
from rolltwice.counting.dealing import Groups, faces_of, most_steps
from rolltwice.counting.ways import Ways, negated


def kept_ways(
    groups: Groups, ranks: Sequence[int], scores: Mapping[int, int] | None = None
) -> Ways:
    """The ways to get each total of the dice at these ascending ranks, or of their scores."""
    dice, kept = hands.size(groups), len(ranks)
    low, high = ranks[0] - 1, dice - ranks[-1]
    if len(groups) == 1 and scores is None and low + kept + high == dice:
        limits.check_keep(groups[0][0], dice, low, high)
        return keep.keep(groups[0][0], dice, low, high)
    scores = scores or {face: face for face in faces_of(groups)}
    slots, packed = hands.most_totals(kept, scores)
    if packed and dice - kept in (low, high) and dice <= 3 * len(groups):
        limits.check_cuts(groups, kept, slots)
        return cuts.keep(groups, kept, scores, highest=not high)
    # Dealing stops at the lowest kept die, so the pool may be quicker upside down.
    mirrored = [(negated(ways), n) for ways, n in groups]
    if high > low and most_steps(mirrored, high) < most_steps(groups, low):
        groups, ranks = mirrored, [dice + 1 - rank for rank in reversed(ranks)]
        scores = {-face: score for face, score in scores.items()}
    limits.check_dealing(groups, slots, spare=ranks[0] - 1, packed=packed)
    return hands.keep(groups, ranks, scores)
