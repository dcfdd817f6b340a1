"""Reading a tooltip's words back into numbers, to hold them to the values that they report."""

import re
from fractions import Fraction
from unittest.mock import patch

from rolltwice.display import charts
from rolltwice.explorers.engine import Menu, Slider, Text

PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",")
NUMBER = re.compile(r"(≈ |under |over )?(-?\d+\.?(\d*))(?: × 10(-?\d+))?(%?)(?: \((\S+)\))?")


def says(words, value):
    """Whether the words are true of the value: exactly, or rounded half up if they say so."""
    words = words.translate(PLAIN)
    if isinstance(value, range):
        return words == (f"{value[0]} to {value[-1]}" if value[1:] else str(value[0]))
    mark, digits, places, exponent, percent, fraction = NUMBER.fullmatch(words).groups()
    unit = Fraction(10) ** int(exponent or 0) / (100 if percent else 1)
    shown, half = Fraction(digits) * unit, unit / 2 / 10 ** len(places)
    value = Fraction(str(value)) if isinstance(value, float) else value
    near = abs(shown) - half <= abs(value) < abs(shown) + half and shown * value >= 0
    true = {None: shown == value, "≈ ": near, "under ": value < shown, "over ": value > shown}
    return true[mark] and (fraction is None or Fraction(fraction) == value)


def variations(explorer):
    """The defaults, then each option, example and end of a slider in turn."""
    yield {}
    for name, control in explorer.controls.items():
        if isinstance(control, Slider):
            yield from ({name: str(control.values[end])} for end in (0, -1))
        elif isinstance(control, Menu):
            yield from ({name: option} for option in control.options)
        elif isinstance(control, Text):
            yield from control.examples.values()


def traced(explorer, settings):
    """The explorer's view, and the traces that it drew."""
    with patch.object(charts, "_rows", wraps=charts._rows) as spy:
        view = explorer.view(settings)
    return view, [call.args[0] for call in spy.call_args_list]


def told(view):
    """The rows of a chart that carry a tooltip, with its words out from under their titles."""
    rows = [row for rows in view.chart["datasets"].values() for row in rows if "at" in row]
    return [row | {k: words for k in ("at", "is") for words in row[k].values()} for row in rows]
