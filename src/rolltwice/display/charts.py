"""The charts of explorers and cards, as Vega-Lite specifications.

The points travel in `datasets`, and the titles, names and colours in `params`. When only those
change, the page swaps them without compiling the chart again.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from rolltwice.display.colours import GUIDE, SPARE, Style
from rolltwice.display.points import QUESTIONS, Place, Points, chance_label, middle
from rolltwice.display.words import decimal, odds, percent, rounded, scientific, span
from rolltwice.protocol import NumericRoll

Chart = dict[str, Any]
# JupyterLab draws this type by itself. The charts use nothing that a later version changed.
VEGA_LITE = "application/vnd.vegalite.v5+json"
WIDTH, PHONE_WIDTH, HEIGHT = 600, 330, 310
MOST_DOTS = 40
MOST_TOOLTIPS = 120
# The shapes that stand for these marks in a legend.
KEYS = {"bars": "M-.3-.4h.6v.8h-.6z", "dots": "M-.1 0a.1.1 0 1 0 .2 0a.1.1 0 1 0-.2 0"}
TICKS: dict[str, Chart] = {
    "number": {},
    "percent": {"format": ".1~%"},
    # Ticks can fall between whole numbers when there are only a few of those.
    "whole": {"format": ",d", "tickMinStep": 1, "labelExpr": "datum.value % 1 ? '' : datum.label"},
    # Over a short range, ticks fall at 1.2, 1.4 and so on, which would all be labelled 1.
    "log": {
        "format": ",.1~r",
        "tickCount": 5,
        "labelExpr": "+format(datum.value, '.1e') != +format(datum.value, '.0e') ? '' : "
        "abs(log(datum.value)) > 12 ? format(datum.value, '.0e') : datum.label",
    },
}
TIP = {"tooltip": {"expr": "merge(names[1] ? {showing: datum.name} : {}, datum.at, datum.is)"}}
# The mark of each dataset. Those with tooltips come last, since the pointer finds what is on top.
MARKS = {
    "bars": {"type": "rect", "opacity": 0.8, **TIP},
    "lines": {"type": "line", "strokeWidth": 2},
    "marker": {"type": "rule", "color": GUIDE.colour, "strokeDash": [3, 3]},
    "treads": {"type": "rule", "strokeWidth": 20, "opacity": 0, **TIP},
    "dots": {"type": "circle", "size": 36, "stroke": "transparent", "strokeWidth": 12, **TIP},
}


class Trace(NamedTuple):
    """Points to draw. Give exact numbers where there are any: a tooltip takes a float as rounded.

    A line marks its points, and a path does not. A guide has no tooltips. An x may be a range,
    for a bar that groups outcomes or for the tread of some steps.
    """

    name: str
    points: Points
    style: Style
    mark: Literal["bars", "line", "path", "guide", "dots", "steps"] = "line"


class Axis(NamedTuple):
    """An axis title, and how its numbers are spaced and written."""

    title: str
    kind: Literal["whole", "number", "percent", "log"] = "number"
    zero: bool = False
    ends: tuple[float, float] | None = None

    def words(self, value: Place) -> str:
        """A value as a tooltip gives it."""
        if isinstance(value, range):
            return span(value.start, value.stop - 1)
        if isinstance(value, int):
            return percent(value) if self.kind == "percent" else span(value, value)
        if isinstance(value, float):
            if self.kind == "whole" and value.is_integer():
                return rounded(value, 0)
            text = percent(value) if self.kind == "percent" else _size(value)
            return text if text.startswith(("≈", "under", "over")) else f"≈ {text}"
        return odds(value) if self.kind == "percent" else _size(value)


def _size(number: Any) -> str:
    return scientific(Fraction(number)) if number and abs(float(number)) < 1e-3 else decimal(number)


def _encoding(field: str, axis: Axis) -> Chart:
    scale: Chart = {"type": "log"} if axis.kind == "log" else {"zero": axis.zero}
    scale |= {"domain": {"expr": f"{field}_axis.ends"}} if axis.ends else {}
    return {
        "field": field,
        "type": "quantitative",
        "axis": {"title": {"expr": f"{field}_axis.title"}} | TICKS[axis.kind],
        "scale": scale | {"nice": field == "y"},
    }


def _rows(trace: Trace, x: Axis, y: Axis) -> dict[str, list[Chart]]:
    """A trace's rows in each dataset. `at` and `is` are the lines of a tooltip."""
    name, points, _, mark = trace
    plain: list[Chart] = [{"name": name, "x": middle(a), "y": float(b)} for a, b in points]

    def told(stride: int = 1) -> list[Chart]:
        return [
            row | {"at": {x.title: x.words(a)}, "is": {y.title: y.words(b)}}
            for row, (a, b) in zip(plain[::stride], points[::stride])
        ]

    if mark == "bars":
        gap = min((abs(b["x"] - a["x"]) for a, b in pairwise(plain)), default=1)
        halves = [0.43 * (a.stop - a.start if isinstance(a, range) else gap) for a, _ in points]
        bars = [r | {"from": r["x"] - h, "to": r["x"] + h} for r, h in zip(told(), halves)]
        return {"bars": bars}
    if mark == "steps":
        # From the ends themselves, since floats lose the start of a very long tread.
        ends = [(a.start, a.stop - 1) if isinstance(a, range) else (a, a) for a, _ in points]
        treads = [r | {"from": a - 0.5, "to": b + 0.5} for r, (a, b) in zip(told(), ends)]
        corners = [{"name": name, "x": r[k], "y": r["y"]} for r in treads for k in ("from", "to")]
        return {"treads": treads, "lines": corners}
    lines = [] if mark == "dots" else plain
    # A line has no tooltips of its own, so it carries dots, unseen if they would crowd it.
    seen = int(mark == "dots" or (mark == "line" and len(points) <= MOST_DOTS))
    dots = [] if mark == "guide" else told((len(points) - 1) // MOST_TOOLTIPS + 1 or 1)
    return {"lines": lines, "dots": [row | {"seen": seen} for row in dots]}


def svg(chart: Chart) -> str:
    """A chart, drawn without a browser."""
    import vl_convert

    return vl_convert.vegalite_to_svg(chart)


def still(chart: Chart) -> str:
    """HTML to stand until a script draws the chart: twice, as shrunken type could not be read."""
    clear = chart | {"background": "transparent"}
    wide, narrow = svg(clear), svg(clear | {"width": PHONE_WIDTH})
    return f'<div class="chart-wide">{wide}</div><div class="chart-narrow">{narrow}</div>'


def chances(
    rolls: Mapping[str, tuple[NumericRoll, Style]],
    starts: range,
    question: str = "exactly",
    across: str = "result",
    marker: float | None = None,
) -> Chart:
    """For some named rolls, the chance of "exactly", "at least" or "at most" each result."""
    bars = question == "exactly" and len(rolls) == 1
    traces = [
        Trace(name, QUESTIONS[question](roll, starts), style, "bars" if bars else "line")
        for name, (roll, style) in rolls.items()
    ]
    up = chance_label(starts) if question == "exactly" else f"chance of {question} this"
    return chart(Axis(across, "whole"), Axis(up, "percent", zero=True), traces, marker)


def chart(x: Axis, y: Axis, traces: Sequence[Trace], marker: float | None = None) -> Chart:
    """A chart of some traces, with a vertical line at `marker` if one is given."""
    data: dict[str, list[Chart]] = {} if marker is None else {"marker": [{"x": float(marker)}]}
    traces = [one for one in traces if one.points]
    for trace in traces:
        for dataset, rows in _rows(trace, x, y).items():
            if rows:
                data.setdefault(dataset, []).extend(rows)
    params = {
        "x_axis": {"title": x.title, "ends": x.ends},
        "y_axis": {"title": y.title, "ends": y.ends},
        "names": [one.name for one in traces],
        "colours": [one.style.colour for one in traces],
        "dashes": [
            [2 * n for n in one.style.dashes if one.mark not in KEYS] or [1, 0] for one in traces
        ],
        "keys": [KEYS.get(one.mark, "stroke") for one in traces],
    }

    def by_name(values: str) -> Chart:
        # Vega-Lite takes no expression for a whole range. Spare places keep the list the same.
        places = [{"expr": f"{values}[{i}]"} for i in range(max(len(SPARE), len(traces)))]
        scale = {"domain": {"expr": "names"}, "range": places}
        return {"field": "name", "type": "nominal", "title": None, "scale": scale}

    shared = {"x": _encoding("x", x), "y": _encoding("y", y), "color": by_name("colours")}
    across = shared | {"x": shared["x"] | {"field": "from"}, "x2": {"field": "to"}}
    seen = {"opacity": {"field": "seen", "type": "quantitative", "scale": None}}
    encodings = {
        "bars": across | {"y2": {"datum": 0}},
        "lines": shared | {"strokeDash": by_name("dashes"), "order": {"value": None}},
        "marker": {"x": shared["x"]},
        "treads": across,
        "dots": shared | seen,
    }
    return {
        "width": WIDTH,
        "height": HEIGHT,
        "autosize": {"type": "fit", "contains": "padding", "resize": True},
        "background": "white",
        "params": [{"name": name, "value": value} for name, value in params.items()],
        "datasets": data,
        "layer": [
            {"data": {"name": name}, "mark": mark, "encoding": encodings[name]}
            for name, mark in MARKS.items()
            if name in data
        ],
        "config": {
            "aria": False,
            "mark": {"aria": False},
            "font": "Liberation Sans, Arial, Helvetica, sans-serif",
            "view": {"stroke": None},
            "axis": {
                "labelFontSize": 12,
                "titleFontSize": 13,
                "titleFontWeight": 400,
                "gridColor": "#e3e6e9",
                "labelOverlap": True,
                "labelSeparation": 6,
            },
            "axisX": {"grid": False, "tickCount": 8},
            "axisY": {"tickCount": 5},
            "legend": {
                "symbolType": {"expr": "keys[datum.index]"},
                "symbolStrokeWidth": 2.5,
                "disable": len(traces) < 2,
                "orient": "top",
                "labelFontSize": 12,
                "labelLimit": {"expr": "width < 420 ? 85 : 125"},
                "symbolSize": 500,
                "symbolOpacity": 1,
                "columns": {"expr": "width < 420 ? 2 : 3"},
            },
        },
    }
