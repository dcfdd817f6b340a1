"""Which method adds up the dice at some ranks of a pool."""

from collections.abc import Mapping, Sequence
from functools import partial

from rolltwice.counting import cuts, hands, keep
from rolltwice.counting.dealing import Groups, faces_of, most_steps
from rolltwice.counting.ranks import extreme
from rolltwice.counting.ways import Ways, negated


def job_for(
    groups: Groups, ranks: Sequence[int], scores: Mapping[int, int] | None = None
) -> partial[Ways]:
    """The call that totals the dice at these ascending ranks, or their scores."""
    dice, kept = hands.size(groups), len(ranks)
    low, high = ranks[0] - 1, dice - ranks[-1]
    at_one_end = 0 < dice - kept == max(low, high)
    if scores is None and len(groups) == 1 and low + kept + high == dice:
        return partial(keep.keep, *groups[0], low, high)
    if scores is None and kept == 1 and at_one_end:
        return partial(extreme, groups, not high)
    scores = scores or {face: face for face in faces_of(groups)}
    if at_one_end and hands.most_totals(kept, scores)[1] and _suits_cuts(groups, kept, len(scores)):
        return partial(cuts.keep, groups, kept, scores, not high)
    # Dealing stops at the lowest kept die, so the pool may be quicker upside down.
    if high > low:
        mirrored = [(negated(ways), n) for ways, n in groups]
        if most_steps(mirrored, high) < most_steps(groups, low):
            groups, ranks = mirrored, [dice + 1 - rank for rank in reversed(ranks)]
            scores = {-face: score for face, score in scores.items()}
    return partial(hands.keep, groups, ranks, scores)


def _suits_cuts(groups: Groups, kept: int, faces: int) -> bool:
    """Cuts multiply long rows, so they suit a small pool, or one that takes many steps to deal."""
    dice = hands.size(groups)
    size = dice * (faces * min(kept, dice - kept)) ** 2
    return size < 50_000 or size < 40 * most_steps(groups, dice - kept)
