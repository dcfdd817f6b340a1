"""Explorers for nested combinations."""

from fractions import Fraction
from functools import reduce

from rolltwice import Roll, advantage, d, disadvantage
from rolltwice.counting.power_sums import mean_series
from rolltwice.counting.ranks import Nesting, cdf_coefficients, nested_cdf
from rolltwice.display import points
from rolltwice.display.charts import Axis, Trace, chart
from rolltwice.display.colours import AD, ADVANTAGE, DA, DISADVANTAGE, GUIDE, OTHER, PLAIN, Style
from rolltwice.display.words import amount, polynomial, rounded, runs
from rolltwice.explorers.engine import Menu, Slider, Table, View, explorer
from rolltwice.explorers.topics.common import SIDES, SUCCESS_AXIS, TARGET_AXIS

LAYERS = {
    "advantage": ((2, 2), "advantage"),
    "disadvantage": ((1, 2), "disadvantage"),
    "highest3": ((3, 3), "highest of 3"),
    "middle3": ((2, 3), "middle of 3"),
    "lowest3": ((1, 3), "lowest of 3"),
}
LAYER_MENU = {"none": "nothing"} | {name: words for name, (_, words) in LAYERS.items()}
RULES = {"DA": ((2, 2), (1, 2)), "AD": ((1, 2), (2, 2))}
STYLES: dict[Nesting, Style] = {
    ((2, 2),): ADVANTAGE,
    ((1, 2),): DISADVANTAGE,
    RULES["DA"]: DA,
    RULES["AD"]: AD,
}


def _nested(die: Roll, nesting: Nesting) -> Roll:
    return reduce(lambda roll, layer: roll.ranked(*layer), nesting, die)


def _leads(roll: Roll, die: Roll) -> dict[int, Fraction]:
    """How far a roll's chance of each target is ahead of the plain die's, with the right sign."""
    return {k: roll.at_least(k) - die.at_least(k) for k in die.ways()}


@explorer("Where does each nesting beat a plain die?", sides=SIDES)
def golden_crossover(sides: int) -> View:
    die = d(sides)
    da, ad = _leads(disadvantage(advantage(die)), die), _leads(advantage(disadvantage(die)), die)
    traces = [
        Trace("DA", list(da.items()), DA),
        Trace("plain", [(1, 0), (sides, 0)], PLAIN, "guide"),
        Trace("AD", list(ad.items()), AD),
    ]
    wins = [k for k in da if da[k] > 0]
    return View(
        chart(TARGET_AXIS, Axis("lead over a plain die", "percent"), traces),
        f"Targets at which DA beats a plain d{sides}: {runs(wins)}. "
        f"Targets at which AD does: {runs(k for k in ad if ad[k] > 0) or 'none'}. "
        f"DA’s last lead comes where (target − 1)/s is {amount(die.at_most(wins[-1] - 1))}.",
    )


@explorer(
    "Build a nesting",
    first=Menu("First, on the die", LAYER_MENU, "advantage"),
    second=Menu("Then, on that", LAYER_MENU, "disadvantage"),
    third=Menu("Third", LAYER_MENU, "none"),
    fourth=Menu("Fourth", LAYER_MENU, "none"),
    sides=SIDES,
)
def nesting_builder(first: str, second: str, third: str, fourth: str, sides: int) -> View:
    layers = [LAYERS[name] for name in (first, second, third, fourth) if name != "none"]
    nesting = tuple(layer for layer, _ in layers)
    die, targets = d(sides), range(1, sides + 1)
    roll, cdf = _nested(die, nesting), cdf_coefficients(nesting)
    leads = _leads(roll, die)
    verdicts = {
        "your nesting": runs(k for k in targets if leads[k] > 0),
        "a plain die": runs(k for k in targets if leads[k] < 0),
        "a tie": runs(k for k in targets if leads[k] == 0),
    }
    traces = [
        Trace("your nesting", points.at_least(roll, targets), STYLES.get(nesting, OTHER)),
        Trace("plain", points.at_least(die, targets), PLAIN),
    ]
    name = " of ".join([*[words for _, words in reversed(layers)], f"a d{sides}"])
    return View(
        chart(TARGET_AXIS, SUCCESS_AXIS, traces),
        f"{name.capitalize()} has mean {amount(roll.mean())}.",
        tables=[Table(("best choice", "targets"), [row for row in verdicts.items() if row[1]])],
        notes=[
            f"Chance of k or less, with z = k/s: {polynomial(enumerate(cdf), 'z')}",
            f"Mean, for s sides: {polynomial(mean_series(cdf).items(), 's')}",
        ],
    )


@explorer(
    "Apply a nesting again and again",
    rule=Menu("Nesting", {"DA": "DA", "AD": "AD"}, "DA"),
    depth=Slider("Depth", range(51), 10),
    face=Slider("Follow the face", range(1, 101), 12, capped_by="sides"),
    sides=SIDES,
    show=Menu(
        "Show", {"cobweb": "the cobweb diagram", "chances": "the chance of each face"}, "cobweb"
    ),
)
def collapse(rule: str, depth: int, face: int, sides: int, show: str) -> View:
    nesting = RULES[rule]
    cdf = [k / sides for k in range(sides + 1)]
    web: list[tuple[float, float]] = []
    for _ in range(depth):
        before, cdf = cdf[face], [nested_cdf(z, nesting) for z in cdf]
        web += [(before, cdf[face]), (cdf[face], cdf[face])]
    chances = {k: cdf[k] - cdf[k - 1] for k in range(1, sides + 1)}
    likeliest = max(chances, key=lambda k: chances[k])
    if show == "chances":
        traces = [Trace(rule, list(chances.items()), STYLES[nesting], "bars")]
        picture = chart(Axis("face", "whole"), Axis("chance", "percent", True), traces, face)
    else:
        curve = [(i / 50, nested_cdf(i / 50, nesting)) for i in range(51)]
        traces = [
            Trace(f"{rule}, once", curve, STYLES[nesting], "path"),
            Trace("no change", [(0, 0), (1, 1)], GUIDE, "guide"),
            Trace("the face’s path", [(face / sides, 0), *web], OTHER, "guide"),
        ]
        picture = chart(Axis("chance of the face or less, before"), Axis("after"), traces)
    leader = f"The likeliest face is {likeliest}, at" if depth else "Every face has chance"
    return View(
        picture,
        f"In floating point, rounded to six places: at depth {depth} the chance of {face} or less "
        f"is {rounded(cdf[face], 6)}. {leader} {rounded(chances[likeliest], 6)}.",
    )
