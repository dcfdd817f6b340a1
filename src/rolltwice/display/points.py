"""A roll as a modest number of exact points to draw, however many outcomes it has."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import count, pairwise

from rolltwice.display.words import percent, span
from rolltwice.protocol import NumericRoll

MOST_POINTS = 120
# The chance left off each end of a chart: too little to see, for a roll that does end.
UNSEEN, ENDLESS_TAIL = Fraction(1, 10**7), Fraction(1, 1000)
Place = int | Fraction | float | range
Points = Sequence[tuple[Place, int | Fraction | float]]


def middle(place: Place) -> float:
    """Where a number, or a range of outcomes, is drawn."""
    return (place.start + place.stop - 1) / 2 if isinstance(place, range) else float(place)


def bins(rolls: Sequence[NumericRoll], most: int = MOST_POINTS) -> range:
    """The starts of round-sized groups of outcomes that cover all that can be seen of the rolls."""
    ends = [end for roll in rolls for end in _ends(roll, most)]
    low, high = min(ends), max(ends)
    widths = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return range(low, high + 1, next(width for width in widths if high - low < most * width))


def _ends(roll: NumericRoll, most: int) -> tuple[int, int]:
    """Long, empty tails are left out: they would squeeze the bell of 1000d6 into a few bars."""
    low, high = roll.bounds()
    if low is not None and high is not None and high - low < most:
        return low, high
    return (
        roll.quantile(ENDLESS_TAIL if low is None else UNSEEN),
        roll.quantile(1 - (ENDLESS_TAIL if high is None else UNSEEN)),
    )


def beyond(roll: NumericRoll, starts: range) -> list[str]:
    """Sentences that say exactly how much chance lies past each end of a chart of these groups."""
    under, over = starts.start - 1, starts[-1] + starts.step
    said = []
    for k, side, ask in ((under, "less", roll.at_most), (over, "more", roll.at_least)):
        if chance := ask(k):
            exact = str(chance) if chance.denominator < 10**40 else f"in full: {ask.__name__}({k})"
            results = span(k, k) + f" or {side}" * (k not in roll.bounds())
            said.append(f"Off the chart: {results}, with chance {percent(chance)} ({exact}).")
    return said


def chance_label(starts: range) -> str:
    """The axis title for `exactly`."""
    return "chance" if starts.step == 1 else f"chance per {starts.step:,} outcomes"


def exactly(roll: NumericRoll, starts: range) -> Points:
    """The chance of each group that lies within the roll's reach. A group of several is a range."""
    edges = [(k, roll.at_most(k - 1)) for k in [*starts, starts[-1] + starts.step]]
    return [
        (first if starts.step == 1 else range(first, stop), up_to - below)
        for (first, below), (stop, up_to) in pairwise(edges)
        if up_to > 0 and below < 1
    ]


def at_least(roll: NumericRoll, targets: Sequence[int]) -> Points:
    """The chance of each target or more."""
    return [(k, roll.at_least(k)) for k in targets]


def at_most(roll: NumericRoll, targets: Sequence[int]) -> Points:
    """The chance of each target or less."""
    return [(k, roll.at_most(k)) for k in targets]


QUESTIONS = {"exactly": exactly, "at least": at_least, "at most": at_most}
