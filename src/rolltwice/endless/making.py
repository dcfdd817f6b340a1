"""Where rolls without end come from."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from rolltwice import limits
from rolltwice.checks import DiceError, among, whole
from rolltwice.counting import ratios, series
from rolltwice.counting.ways import Ways, tally
from rolltwice.endless.recipes import Plain
from rolltwice.endless.roll import made
from rolltwice.protocol import FiniteRoll


def exploded(
    die: FiniteRoll,
    on: Iterable[int] | None,
    score: Callable[[int], Any] | None,
    times: int | None,
) -> Any:
    """See `Roll.explode`."""
    ways = die.ways()
    again = {max(ways)} if on is None else among(on, "The faces that explode")
    if score is not None and not callable(score):
        raise DiceError("The score must be a function, as in explode(score=lambda k: k >= 8).")
    limits.check_pass("This die", len(ways))
    stops: Ways = {}
    goes: Ways = {}
    for face, count in ways.items():
        worth = whole(score(face), "A face's score") if score else face
        part = goes if face in again else stops
        part[worth] = part.get(worth, 0) + count
    if times is not None:
        times = whole(times, "The number of extra throws", least=0)
        return die.from_ways(_at_most(stops, goes, times if goes else 0))
    if not stops:
        raise DiceError(
            "Every face explodes, so the rolling never ends. Spare one, or set a limit with times=."
        )
    if goes and min(goes) < 0 < max(goes):
        raise DiceError(
            "Some faces that explode add and others subtract, which makes the chances irrational "
            "in general. Explode on one kind only, or set a limit with times=."
        )
    # G = stops + goes * G, so G = stops / (1 - goes).
    loop = ratios.plus({0: sum(ways.values())}, goes, [(0, -1)])
    return made(Plain(ratios.over(stops, loop)), type(die))


def _at_most(stops: Ways, goes: Ways, times: int) -> Ways:
    ways = tally([*stops.items(), *goes.items()])
    total = sum(ways.values())
    limits.check_explosions(ways, goes, times)
    for throws in range(1, times + 1):
        scale = total**throws
        ways = ratios.plus({k: n * scale for k, n in stops.items()}, ways, goes.items())
    return dict(sorted(ways.items()))


def from_generating_function(
    finite: type[FiniteRoll], top: Sequence[int], bottom: Sequence[int], lowest: int = 0
) -> Any:
    """The roll whose generating function is a multiple of x**lowest * top / bottom.

    Both list their coefficients from the constant term up. `bottom` must have no root within or on
    the unit circle. `finite` is the class to use for rolls that have an end.
    """
    sign = 1 if sum(top) > 0 else -1
    ratio = ratios.over({k: sign * c for k, c in enumerate(top, lowest)}, dict(enumerate(bottom)))
    # If the bottom goes into the top exactly, there is no tail after all.
    (_, head), (tail, _) = series.cut(ratio, max(ratio.top) - ratios.degree(ratio.bottom) + 1)
    return made(Plain(ratio if tail else head), finite)
