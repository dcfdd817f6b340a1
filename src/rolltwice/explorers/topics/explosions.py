"""Explorers for dice that explode."""

from functools import lru_cache
from math import log

from rolltwice import Endless, d
from rolltwice.display import points
from rolltwice.display.charts import Axis, Trace, chart
from rolltwice.display.colours import ADVANTAGE, DISADVANTAGE, GUIDE, OTHER, PLAIN, SECOND
from rolltwice.display.words import amount, odds, runs
from rolltwice.explorers.engine import Menu, Slider, View, explorer
from rolltwice.explorers.topics.common import SUCCESS_AXIS, TARGET_AXIS


@lru_cache(maxsize=8)
def _upsets(small: int, large: int) -> list[int]:
    """Every target that favours the smaller die. Theorem 8.4 says how far to look."""
    last = int(log(small * large) / (log(small) / small - log(large) / large)) + 1
    low, high = d(small).explode(), d(large).explode()
    return [k for k in range(last, 0, -1) if low.at_least(k) > high.at_least(k)][::-1]


@explorer(
    "A small die against a large one",
    target=Slider("Target", range(1, 61), 6),
    small=Slider("Smaller die", range(3, 21), 4, capped_by="large"),
    large=Slider("Larger die", range(3, 21), 6),
    show=Menu("Show", {"chances": "both chances", "ratio": "one over the other"}, "chances"),
)
def upsets(target: int, small: int, large: int, show: str) -> View:
    low, high = d(small).explode(), d(large).explode()
    targets = range(1, max(3 * large, target) + 2)
    if show == "ratio":
        axis = Axis("smaller die’s chance ÷ larger’s", zero=True)
        traces = [
            Trace("ratio", [(k, low.at_least(k) / high.at_least(k)) for k in targets], OTHER),
            Trace("level", [(1, 1), (targets[-1], 1)], GUIDE, "guide"),
        ]
    else:
        axis = SUCCESS_AXIS
        traces = [
            Trace("smaller die", points.at_least(low, targets), OTHER),
            Trace("larger die", points.at_least(high, targets), SECOND),
        ]
    verdict = "The dice are the same."
    if small < large:
        verdict = "The smaller die is ahead at no target."
        if ahead := runs(_upsets(small, large)):
            verdict = f"Of all targets, the smaller die is ahead only at {ahead}."
    return View(
        chart(TARGET_AXIS, axis, traces, marker=target),
        f"To reach {target}: {odds(low.at_least(target))} with an exploding d{small}, and "
        f"{odds(high.at_least(target))} with an exploding d{large}. {verdict}",
    )


@lru_cache(maxsize=8)
def _kept(sides: int, rolls: int, keep: int) -> tuple[Endless, Endless, Endless]:
    die = d(sides).explode()
    return die.keep_highest(keep, of=rolls), keep @ die, die.keep_lowest(keep, of=rolls)


@explorer(
    "Keeping the best exploding dice",
    target=Slider("Target", range(1, 101), 15),
    rolls=Slider("Rolls", range(1, 9), 2),
    keep=Slider("Keep", range(1, 9), 1, capped_by="rolls"),
    sides=Slider("Sides", range(2, 13), 6),
)
def endless_tails(target: int, rolls: int, keep: int, sides: int) -> View:
    best, plain, worst = _kept(sides, rolls, keep)
    last = max((keep + 3) * sides, target)
    targets = range(1, last + 1, 1 + last // points.MOST_POINTS)
    traces = [
        Trace("keep highest", points.at_least(best, targets), ADVANTAGE),
        Trace("no spare dice", points.at_least(plain, targets), PLAIN),
        Trace("keep lowest", points.at_least(worst, targets), DISADVANTAGE),
    ]
    return View(
        chart(TARGET_AXIS, Axis("chance of the target or more", "log"), traces, marker=target),
        f"To reach {target} with exploding d{sides}: {odds(best.at_least(target))} with the "
        f"highest {keep} of {rolls}, {odds(plain.at_least(target))} with {keep} alone, and "
        f"{odds(worst.at_least(target))} with the lowest {keep} of {rolls}. Keeping the highest "
        f"multiplies the chance by {amount(best.at_least(target) / plain.at_least(target), 3)}, "
        f"and has mean {amount(best.mean())}.",
    )
