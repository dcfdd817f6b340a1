"""What a notebook, or a cell on the page, shows for rolls and games."""

from base64 import b64encode
from collections.abc import Mapping
from contextlib import suppress
from importlib.util import find_spec
from textwrap import wrap
from typing import Any, NamedTuple

from rolltwice.checks import DiceError, quoted
from rolltwice.display import points
from rolltwice.display.charts import VEGA_LITE, Chart, chances
from rolltwice.display.colours import SPARE, WAYS
from rolltwice.display.tables import table, verbatim
from rolltwice.display.words import amount, odds, rounded, span, spread, unbroken
from rolltwice.protocol import NumericRoll
from rolltwice.roll import as_roll
from rolltwice.stopping import Game

MOST_ROWS = 24


class Card(NamedTuple):
    """A chart, and the sentences that go with it."""

    chart: Chart
    lines: list[str]

    def _repr_mimebundle_(self, **options: object) -> dict[str, Any]:
        # A title cannot wrap by itself. The book's pages show `description` as a caption instead.
        lines = [*map(unbroken, self.lines)]
        rows = [row for line in lines for row in wrap(line, 90, break_long_words=False)]
        title = {"text": rows, "orient": "bottom", "fontWeight": 400, "lineHeight": 18}
        height = self.chart["height"] + 18 * len(rows)
        titled = self.chart | {"description": "\n".join(lines), "title": title, "height": height}
        bundle: dict[str, Any] = {VEGA_LITE: titled, "text/plain": repr(self)}
        # For viewers that cannot draw the chart. A browser's Python has no vl-convert, and no need.
        if find_spec("vl_convert"):
            from vl_convert import vegalite_to_png

            bundle["image/png"] = b64encode(vegalite_to_png(titled)).decode()
        return bundle

    def __repr__(self) -> str:
        return "\n".join(self.lines)


def compare(*rolls: NumericRoll | int | Mapping[str, NumericRoll | int], chance: str = "") -> Card:
    """Chart up to six rolls, given one by one or as {name: roll}, with their means and spreads.

    `chance` is "exactly", "at least" or "at most". Left out, it is the first for one roll, and the
    second for several.

    >>> from rolltwice import d
    >>> compare({"2d6": 2 @ d(6), "1d12": d(12)})
    2d6: mean 7, standard deviation ≈ 2.42.
    1d12: mean 6.5 (13/2), standard deviation ≈ 3.45.
    Higher: 2d6 with chance 50% (1/2), 1d12 with ≈ 41.67% (5/12). A tie: ≈ 8.33% (1/12).
    """
    named = _named(rolls)
    question = str(chance).lower().replace("_", " ") or (
        "at least" if len(named) > 1 else "exactly"
    )
    if question not in points.QUESTIONS:
        raise DiceError(
            f'The chance must be "exactly", "at least" or "at most", not {quoted(chance)}.'
        )
    starts, lines = points.bins(list(named.values())), []
    for name, roll in named.items():
        said = [_moments(roll), *points.beyond(roll, starts)]
        lines += [f"{name}: {s[0].lower()}{s[1:]}" if name else s for s in said]
    if len(named) == 2:
        # The chart is worth having even if the two are too large to set against each other.
        with suppress(DiceError):
            lines.append(_duel(named))
    spare = iter(SPARE)
    styled = {name: (roll, WAYS.get(name) or next(spare)) for name, roll in named.items()}
    height = 200 if len(named) == 1 else 280
    return Card(chances(styled, starts, question) | {"height": height}, lines)


def _named(given: tuple[Any, ...]) -> dict[str, NumericRoll]:
    if len(given) == 1 and isinstance(given[0], list | tuple):
        given = tuple(given[0])
    if len(given) == 1 and isinstance(given[0], Mapping):
        rolls = {str(name): roll for name, roll in given[0].items()}
    else:
        rolls = {chr(ord("A") + i) * (len(given) > 1): roll for i, roll in enumerate(given)}
    if not 0 < len(rolls) <= len(SPARE):
        raise DiceError(f"Compare from 1 to {len(SPARE)} rolls at a time.")
    return {
        k: roll if isinstance(roll, NumericRoll) else as_roll(roll) for k, roll in rolls.items()
    }


def _moments(roll: NumericRoll) -> str:
    try:
        mean = amount(roll.mean())
    except DiceError as error:
        return f"No mean and spread are shown. {error}"
    try:
        return f"Mean {mean}, standard deviation {spread(roll.variance())}."
    except DiceError:
        return f"Mean {mean}. The standard deviation is too much work to find."


def _duel(named: Mapping[str, Any]) -> str:
    (first, a), (second, b) = named.items()
    lead = a - b
    return (
        f"Higher: {first} with chance {odds(lead.at_least(1))}, {second} with "
        f"{odds(lead.at_most(-1))}. A tie: {odds(lead.chance(0))}."
    )


def card(thing: Any) -> dict[str, Any]:
    """A display bundle: a small chart for a roll, and for a game its value and strategy."""
    try:
        if isinstance(thing, NumericRoll):
            return compare(thing)._repr_mimebundle_()
        return _game(thing)
    except DiceError as error:
        return {"text/plain": f"{thing!r}\n{error}"}


def value_in_words(game: Game) -> str:
    """A game's value to four places, with the exact fraction if that is short."""
    summary = game.summary()
    return amount(summary.value) if summary.exact else f"≈ {rounded(summary.value)}"


def _game(game: Game) -> dict[str, str]:
    _, _, rule, headings, rows, rest = game.summary()
    cut = len(rows) > MOST_ROWS
    shown = [
        (span(a.start, a.stop - 1), b) if isinstance(a, range) else (verbatim(a), verbatim(b))
        for a, b in ([*rows[: MOST_ROWS // 2], *rows[-MOST_ROWS // 2 :]] if cut else rows)
    ]
    if cut:
        shown.insert(MOST_ROWS // 2, ("…", f"the rest are in `{rest}`"))
    text = f"Value {value_in_words(game)}. {rule}".strip()
    text += f"\n\n{table(headings, shown)}" if rows else ""
    return {"text/markdown": text, "text/plain": text}
