"""Explorers for many sides and many rolls."""

from fractions import Fraction

from rolltwice.asymptotics import expected_highest, highest_series
from rolltwice.display.charts import Axis, Trace, chart
from rolltwice.display.colours import ADVANTAGE, DISADVANTAGE, GUIDE, OTHER
from rolltwice.display.words import amount, polynomial, scientific
from rolltwice.explorers.engine import Menu, Slider, View, explorer

SIZES = (2, 3, 4, 6, 8, 10, 12, 20, 30, 50, 100, 200, 500, 1000)
COUNTS = (1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 100, 200)


@explorer(
    "Let the sides or the rolls grow",
    grow=Menu("Let grow", {"sides": "the sides", "rolls": "the rolls"}, "sides"),
    rolls=Slider("Rolls", COUNTS, 2),
    sides=Slider("Sides", SIZES, 20),
)
def convergence(grow: str, rolls: int, sides: int) -> View:
    cases = {s: (rolls, s) for s in SIZES} if grow == "sides" else {r: (r, sides) for r in COUNTS}
    shares = {n: expected_highest(r, s) / s for n, (r, s) in cases.items()}
    lows = {n: 1 + Fraction(1, s) - shares[n] for n, (_, s) in cases.items()}
    top = Fraction(rolls, rolls + 1) if grow == "sides" else 1
    bottom = Fraction(1, rolls + 1 if grow == "sides" else sides)
    ends, here = (min(shares), max(shares)), sides if grow == "sides" else rolls
    traces = [
        Trace("highest", list(shares.items()), ADVANTAGE),
        Trace("lowest", list(lows.items()), DISADVANTAGE),
        Trace("limit of highest", [(n, top) for n in ends], GUIDE, "guide"),
        Trace("limit of lowest", [(n, bottom) for n in ends], GUIDE, "guide"),
    ]
    return View(
        chart(Axis(grow, "log"), Axis("mean ÷ sides", zero=True), traces, marker=here),
        f"The highest of {rolls}d{sides} averages {amount(shares[here] * sides)}, which is "
        f"{amount(shares[here])} of the top face. As the {grow} grow, that share tends to {top}, "
        f"and the lowest’s share to {bottom}.",
    )


@explorer(
    "How wrong is the series, cut short?",
    terms=Slider("Terms kept", range(1, 13), 2),
    rolls=Slider("Rolls", range(1, 101), 10),
    sides=Slider("Sides", SIZES, 20),
)
def series_error(terms: int, rolls: int, sides: int) -> View:
    series = list(highest_series(rolls, order=23).items())
    exact, estimate, errors = expected_highest(rolls, sides), Fraction(0), []
    for exponent, coefficient in series[:12]:
        estimate += coefficient * Fraction(sides) ** exponent
        errors.append(estimate - exact)
    error = errors[min(terms, len(errors)) - 1]
    sizes = [(n, abs(e)) for n, e in enumerate(errors, 1) if e]
    verdict = (
        f"too {'high' if error > 0 else 'low'} by {scientific(abs(error))}" if error else "exact"
    )
    return View(
        chart(
            Axis("terms kept", "whole"),
            Axis("size of the error", "log"),
            [Trace("error", sizes, OTHER)],
            marker=min(terms, len(errors)),
        ),
        f"The highest of {rolls}d{sides} averages {amount(exact, 6)}. The estimate is {verdict}.",
        notes=[f"The estimate: {polynomial(series[:terms], 's')}"],
    )
