"""Explorers for one die, and for sums of dice."""

from collections import Counter
from fractions import Fraction
from itertools import accumulate
from random import Random

from rolltwice import Roll, d
from rolltwice.display import points
from rolltwice.display.charts import Axis, Chart, Trace, chances, chart
from rolltwice.display.colours import GUIDE, OTHER, PLAIN, SECOND
from rolltwice.display.words import amount, counted, decimal, odds, runs, spread
from rolltwice.explorers.engine import Buttons, Die, Memory, Menu, Slider, View, explorer
from rolltwice.explorers.topics.common import SIDES

THROWS = {"a": 1, "b": 10, "c": 100, "d": 1000}
MOST_THROWS, IN_TRAY, LATEST = 20_000, 10, 30


def _average(die: Roll, thrown: list[int]) -> Chart:
    totals, last = [0, *accumulate(thrown)], max(10, len(thrown))
    counts = sorted({round(last ** (i / 60)) for i in range(61)})
    mean, deviation = float(die.mean()), float(die.variance()) ** 0.5
    above = [(n, mean + 2 * deviation / n**0.5) for n in counts]
    averages = [(n, Fraction(totals[n], n)) for n in counts if n <= len(thrown)]
    traces = [
        Trace("average so far", averages, PLAIN, "path"),
        Trace("latest throws", list(enumerate(thrown, 1))[-LATEST:], OTHER, "dots"),
        Trace("exact mean", [(1, mean), (last, mean)], GUIDE, "guide"),
        Trace("upper guide", above, SECOND, "guide"),
        Trace("lower guide", [(n, 2 * mean - y) for n, y in above], SECOND, "guide"),
    ]
    return chart(Axis("throws so far", "log"), Axis("face"), traces)


def _tally(die: Roll, thrown: list[int]) -> Chart:
    seen = Counter(thrown)
    traces = [
        Trace("thrown", [(k, seen[k]) for k in die.pmf()], OTHER, "bars"),
        Trace("expected", [(k, len(thrown) * p) for k, p in die.pmf().items()], GUIDE),
    ]
    return chart(Axis("face", "whole"), Axis("throws", "whole", True), traces)


@explorer(
    "Throw a die and watch the average",
    upgrades=[lambda old: old | {"show": "average", "pressed": ""}],
    sides=SIDES._replace(default=6),
    weight=Slider("Weight of the top face", range(1, 21), 1),
    seed=Slider("Seed", range(1, 101), 1),
    show=Menu(
        "Show", {"average": "the average so far", "tally": "a tally of the faces"}, "average"
    ),
    throws=Memory("Throws", "[0-9]{1,4}|1[0-9]{4}|20000", "10"),
    pressed=Buttons("Throw", {k: f"Throw {n:,}" for k, n in THROWS.items()} | {"n": "Clear"}),
)
def simulation(sides: int, weight: int, seed: int, show: str, throws: str, pressed: str) -> View:
    before = 0 if "n" in pressed else int(throws)
    count = min(MOST_THROWS, before + sum(THROWS[k] for k in pressed.rpartition("n")[2]))
    die = Roll(dict.fromkeys(range(1, sides), 1) | {sides: weight})
    thrown = Random(seed).choices([*range(1, sides), *[sides] * weight], k=count)
    tray = []
    for n, face in list(enumerate(thrown, 1))[-IN_TRAY:]:
        place = (n, face) if show == "average" else (face, thrown[:n].count(face))
        tray.append(Die(face, sides, n > before, place if n > before else None))
    average = count and decimal(Fraction(sum(thrown), count), 5)
    so_far = (
        f"After {counted(count, 'throw')} the average is {average}." if count else "No throws yet."
    )
    return View(
        (_average if show == "average" else _tally)(die, thrown),
        f"{so_far} The exact mean is {amount(die.mean())}.",
        dice=tray,
        scores={"throws": f"{count:,}"},
        disabled="".join(THROWS) if count == MOST_THROWS else "" if count else "n",
        settings={"throws": str(count), "pressed": ""},
    )


@explorer(
    "Add some dice", dice=Slider("Dice", range(1, 31), 2), sides=Slider("Sides", range(2, 21), 6)
)
def dice_sums(dice: int, sides: int) -> View:
    total = dice @ d(sides)
    ways = total.ways()
    most = max(ways.values())
    likeliest = [k for k, count in ways.items() if count == most]
    return View(
        chances({"total": (total, OTHER)}, points.bins([total]), across="total"),
        f"{dice}d{sides} has mean {decimal(total.mean())} and standard deviation "
        f"{spread(total.variance())}. Likeliest: {runs(likeliest)}, "
        f"{'each ' * (len(likeliest) > 1)}with chance {odds(total.chance(likeliest[0]))}.",
    )
