"""An explorer as HTML, for the page and for Jupyter alike. All text is escaped here."""

import json
from collections.abc import Mapping, Sequence
from html import escape
from urllib.parse import urlencode

from rolltwice.display import charts
from rolltwice.display.dice import die_svg
from rolltwice.display.words import unbroken
from rolltwice.explorers.engine.controls import Buttons, Control, Menu, Slider, Text
from rolltwice.explorers.engine.view import Note, Table, View


def _tag(tag: str, inside: str | None = "", role_class: str = "", **attributes: object) -> str:
    """An element around some HTML. An attribute that is not text is written as JSON."""
    written = f' class="explorer-{role_class}"' if role_class else ""
    for name, value in attributes.items():
        if value is not None:
            text = value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))
            written += f' {name.strip("_").replace("_", "-")}="{escape(text)}"'
    return f"<{tag}{written}>" + ("" if inside is None else f"{inside}</{tag}>")


def _text(words: object) -> str:
    return escape(unbroken(str(words)))


def _button(words: str, role_class: str = "", **attributes: object) -> str:
    return _tag("button", escape(words), role_class, type="button", **attributes)


def _choices(choices: Sequence[tuple[str, Mapping[str, str]]], role_class: str) -> str:
    buttons = "".join(_button(words, data_set=dict(settings)) for words, settings in choices)
    return buttons and _tag("div", buttons, role_class)


def _note(note: Note) -> str:
    inside = _text(note.text) + (note.mark and _tag("pre", escape(note.mark), tabindex="0"))
    inside += _choices(note.actions, "offers")
    if note.python:
        address = f"playground.html#{urlencode({'v': 1, 'code': note.python})}"
        inside += _tag("a", "Open it as Python, in the playground", "on-page", href=address)
        code = _tag("summary", "Try it in Python") + _tag("pre", escape(note.python))
        inside += _tag("details", code, "in-notebook")
    return _tag("div", inside, "problem" if note.problem else "note")


def _table(table: Table) -> str:
    def row(cells: Sequence[object], tag: str) -> str:
        return f"<tr>{''.join(f'<{tag}>{_text(cell)}</{tag}>' for cell in cells)}</tr>"

    body = "".join(row(cells, "td") for cells in table.rows)
    grid = f"<table><thead>{row(table.headings, 'th')}</thead><tbody>{body}</tbody></table>"
    box, caption = _tag("div", grid, "table", tabindex="0"), escape(table.caption)
    if table.folded:
        return _tag("details", _tag("summary", caption) + box)
    return (caption and _tag("p", caption, "caption")) + box


def parts(view: View) -> dict[str, str]:
    """The HTML that changes with the settings, by the name of its place in the panel."""
    dice = "".join(
        _tag("span", die_svg(die.face, die.sides, die.kept), "die", data_lands=die.lands)
        for die in view.dice
    )
    scores = "".join(
        _tag("div", _tag("b", escape(number)) + " " + escape(name), "score")
        for name, number in view.scores.items()
    )
    # After a problem's first line comes the reader's text, with a mark under the place.
    problems = [
        Note(cause, True, mark) for cause, _, mark in (p.partition("\n") for p in view.problems)
    ]
    notes = [_tag("p", _text(note)) for note in view.notes]
    return {
        "board": (dice and _tag("div", dice, "dice")) + scores,
        "problems": "".join(map(_note, problems)),
        "sentence": _text(view.sentence),
        "details": "".join([*map(_table, view.tables), *notes]),
    } | {f"beside-{name}": "".join(map(_note, notes)) for name, notes in view.beside.items()}


def _field(control: Slider | Menu | Text, setting: str, **named: str) -> str:
    if isinstance(control, Menu):
        options = [
            _tag("option", escape(words), value=key, selected="" if key == setting else None)
            for key, words in control.options.items()
        ]
        return _tag("select", "".join(options), **named)
    if isinstance(control, Text):
        named |= {"spellcheck": "false", "autocapitalize": "off", "autocorrect": "off"}
        if control.lines > 1:
            return _tag("textarea", escape(setting), rows=control.lines, **named)
        return _tag("input", None, type="text", value=setting, **named)
    values, place = control.values, control.values.index(int(setting))
    scale: dict[str, object] = {"min": 0, "max": len(values) - 1, "value": place}
    if isinstance(values, range):
        scale = {"min": values[0], "max": values[-1], "step": values.step, "value": setting}
    else:
        scale |= {"data_values": [*map(str, values)], "data_captions": control.captions()}
    caption = _tag("span", control.captions()[place], "value", aria_hidden="true")
    return _tag("input", None, "", type="range", **scale, **named) + caption


def panel(
    prefix: str, title: str, controls: Mapping[str, Control], view: View, start: object
) -> str:
    """The whole explorer. `start` is what its script needs to know."""
    filled = parts(view)

    def part(name: str, tag: str = "div", **more: str) -> str:
        return _tag(tag, filled.get(name, ""), name.partition("-")[0], data_part=name, **more)

    rows, buttons = "", ""
    for name, control in controls.items():
        if isinstance(control, Buttons):
            row = "".join(
                _button(words, data_press=[name, k], disabled="" if k in view.disabled else None)
                for k, words in control.options.items()
            )
            buttons += _tag("fieldset", row, "buttons", aria_label=control.label)
        elif isinstance(control, Slider | Menu | Text):
            row = _tag("label", escape(control.label), for_=f"{prefix}-{name}")
            row += _field(control, view.settings[name], id=f"{prefix}-{name}", name=name)
            row += part(f"beside-{name}", role="status")
            if isinstance(control, Text):
                row += _choices(list(control.examples.items()), "examples")
            rows += _tag("div", row, "control")
    drawn = charts.still(view.chart) if view.chart else ""
    height = f"height: {view.chart['height'] if view.chart else charts.HEIGHT}px"
    chart = _tag("div", drawn, "chart", style=height, role="img", aria_label=f"Chart: {title}")
    result = [_tag("div", chart + _tag("p", "", "veil"), "stage")]
    # In a game, the verdict on a move belongs by the buttons, and the history below.
    result.insert(0 if buttons else 1, part("sentence", "p", aria_live="polite"))
    actions = _button("Copy link", "share") + (_button("Download CSV", "csv") if view.csv else "")
    inside = [
        _tag("p", escape(title), "title"),
        _tag("form", _tag("fieldset", rows), autocomplete="off"),
        _tag("div", "", "notice", role="alert"),
        part("problems", role="status"),
        part("board"),
        buttons,
        *result,
        part("details"),
        _tag("div", actions + _tag("span", "", "status", role="status"), "actions"),
        _tag("input", None, "link", aria_label="Link to these settings", readonly="", hidden=""),
        _tag("noscript", "The controls need JavaScript."),
    ]
    return _tag(
        "div",
        "".join(inside),
        id=prefix,
        # A reader's dollar signs must not be typeset.
        class_="explorer mathjax_ignore",
        role="group",
        aria_label=title,
        data_state="idle",
        data_start=start,
        data_chart=view.chart,
    )
