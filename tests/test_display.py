import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from math import floor

import pytest
import sympy
from enumeration import rolls
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from tooltips import told

from rolltwice import DiceError, compare, d
from rolltwice.display import points, tables, words
from rolltwice.display.charts import VEGA_LITE
from rolltwice.display.dice import dice
from rolltwice.stopping import Move, solve

SHOW_ALL = """
import sys
sys.modules.update(dict.fromkeys(["sympy", "matplotlib", "numpy", "PIL", "vl_convert"]))
from rolltwice import compare, d
from rolltwice.display.dice import dice
from rolltwice.display.tables import table
from rolltwice.stopping import roll_or_cash
for thing in d(6), d(6).explode(), compare(d(4), d(6)), roll_or_cash(d(6), 9), dice([1]):
    print(sorted(thing._repr_mimebundle_())[0])
table(["a"], [[1]])
"""


def test_showing_needs_no_library():
    shown = subprocess.check_output([sys.executable, "-c", SHOW_ALL], text=True).split()
    assert shown == [VEGA_LITE] * 3 + ["text/markdown", "image/svg+xml"]


@pytest.mark.parametrize("kind", [Fraction, Decimal, float, sympy.Rational])
def test_a_half_rounds_up_in_any_librarys_number(kind):
    assert words.rounded(kind("0.69125")) == "0.6913"
    assert words.decimal(kind("-0.00005")) == "≈ −0.0001"
    assert words.percent(kind("0.03125")) == "≈ 3.13%"


def test_a_half_rounds_up_in_a_spread_and_in_three_digits():
    assert words.spread(Fraction("1.125") ** 2) == "≈ 1.13"
    assert words.scientific(Fraction("0.1245")) == "≈ 0.125"


def test_other_libraries_numbers_can_be_shown():
    assert words.amount(sympy.Rational(553, 40)) == "13.825 (553/40)"
    assert (words.odds(0.5), words.decimal(0.1)) == ("50%", "≈ 0.1000")


@given(st.fractions(0, 99, max_denominator=10**5))
def test_a_number_is_exact_or_says_that_it_is_not(number):
    text = words.decimal(number)
    shown = Fraction(text.removeprefix("≈ "))
    assert shown == Fraction(floor(number * 10**4 + Fraction(1, 2)), 10**4)
    assert text.startswith("≈") == (shown != number)


@given(rolls(), st.integers(2, 9))
def test_each_bar_has_the_chance_of_its_range(roll, most):
    bars = points.exactly(roll, starts := points.bins([roll], most))
    for x, chance in bars:
        group = x if starts.step > 1 else [x]
        assert chance == sum(p for k, p in roll.pmf().items() if k in group)
    assert sum(chance for _, chance in bars) == 1 or points.beyond(roll, starts)


def test_a_long_bell_fills_its_chart():
    starts = points.bins([1000 @ d(6)])
    assert starts.step == 5 and 3200 < starts.start < starts.stop < 3800


def test_an_endless_roll_says_exactly_what_is_off_its_chart():
    # To reach 24, an exploding d6 must show four sixes.
    ace = d(6).explode()
    assert repr(compare(ace)).splitlines() == [
        "Mean 4.2 (21/5), standard deviation ≈ 3.26.",
        "Off the chart: 24 or more, with chance ≈ 0.08% (1/1296).",
    ]
    starts = points.bins([duel := ace - ace])
    rest = [Fraction(line.split("(")[1].rstrip(").")) for line in points.beyond(duel, starts)]
    assert len(rest) == 2 and sum(rest) + sum(p for _, p in points.exactly(duel, starts)) == 1


def test_a_caption_keeps_a_number_with_its_sign():
    card = compare(d(6))._repr_mimebundle_()
    assert "≈\N{NO-BREAK SPACE}1.71" in card[VEGA_LITE]["description"]
    assert "≈ 1.71" in card["text/plain"]


def test_compare_answers_the_question_asked():
    def tips(**options):
        rows = told(compare({"two": 2 @ d(2), "flat": 3}, **options))
        return [row["is"] for row in rows if row["name"] == "two"]

    assert tips() == ["100%", "75% (3/4)", "25% (1/4)"]
    assert tips(chance="at_most") == ["25% (1/4)", "75% (3/4)", "100%"]
    assert tips(chance="Exactly") == ["25% (1/4)", "50% (1/2)", "25% (1/4)"]
    assert repr(compare([d(4), d(6)])) == repr(compare(d(4), d(6)))


@pytest.mark.parametrize(
    "call",
    [
        lambda: compare(),
        lambda: compare(*[d(6)] * 7),
        lambda: compare(d(6), "2d6"),
        lambda: compare(d(6), chance=1),
        lambda: compare(d(sympy.Symbol("s"))),
        lambda: dice([]),
        lambda: dice(6),
        lambda: dice([1, 2], keep=[2, 2]),
        lambda: dice(["<b>"]),
    ],
)
def test_what_cannot_be_drawn_is_refused(call):
    with pytest.raises(DiceError):
        call()


@pytest.mark.parametrize("name", ["$5 or $6", "a | b", "`x` ``", "<b>*a*", "back\\", " "])
def test_a_moves_name_comes_through_its_table(name):
    game = solve(name, lambda state: {name: Move(1)})
    text = game._repr_mimebundle_()["text/markdown"]
    cells = [t.children for t in MarkdownIt().enable("table").parse(text) if t.type == "inline"]
    assert [[(t.type, t.content) for t in cell] for cell in cells[3:]] == [
        [("code_inline", name)]
    ] * 2


def test_a_formula_starts_with_a_positive_term_and_keeps_to_its_cell():
    s, k = sympy.symbols("s k")
    assert tables.latex((s - k + 1) / s**2) == r"\frac{s - k + 1}{s^{2}}"
    assert tables.table(["a"], [[abs(k)]]).text.count("|") == 6


def test_a_picture_keeps_one_die_for_each_kept_face():
    picture = dice([6, 6, 3], keep=[6])
    assert repr(picture) == "A throw of 3d6: 6 (kept), 6, 3"
    assert picture.svg.count("<circle") == 15


def test_a_card_keeps_the_mean_when_only_the_variance_is_refused(monkeypatch):
    def refuse(roll):
        raise DiceError("Too large.")

    monkeypatch.setattr(type(d(6)), "variance", refuse)
    assert repr(compare(d(6))).startswith("Mean 3.5 (7/2). The standard deviation is too")


def test_nothing_is_said_to_lie_past_a_rolls_end():
    assert points.beyond(d(10), range(2, 9)) == [
        "Off the chart: 1, with chance 10% (1/10).",
        "Off the chart: 9 or more, with chance 20% (1/5).",
    ]
