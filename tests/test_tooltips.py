"""Every tooltip says what its point is, and every point is what the package says it should be.

The explorers are found by themselves. tests/browser checks that the page shows these same words.
"""

import re
from fractions import Fraction

import pytest
from tooltips import says, told, traced, variations

from rolltwice import advantage, d, disadvantage, explorers, parse
from rolltwice.asymptotics import highest_series
from rolltwice.display.points import middle
from rolltwice.explorers.topics.loops import BOARDS
from rolltwice.stopping import roll_or_cash, stop_once
from rolltwice.waiting import throws_to_reach


@pytest.mark.parametrize("name", explorers.ALL)
def test_every_tooltip_is_true_of_its_point(name):
    for settings in variations(explorers.ALL[name]):
        view, traces = traced(explorers.ALL[name], settings)
        exact = {
            (trace.name, middle(x), float(y)): (x, y) for trace in traces for x, y in trace.points
        }
        for row in told(view) if view.chart else ():
            x, y = exact[row["name"], row["x"], row["y"]]
            assert says(row["at"], x) and says(row["is"], y), (settings, row)


def test_an_untrue_tooltip_would_be_seen():
    number = Fraction("0.69125")
    assert says("≈ 0.6913", number) and says("69.125% (553/800)", number)
    untrue = ("≈ 0.6912", "0.6913", "≈ −0.6913", "≈ 69.13% (2/3)", "under 0.01%")
    assert not any(says(words, number) for words in untrue)
    assert not says("10", range(10, 15))


def best_of(n, sides):
    return advantage(d(sides), n).mean()


def attack(armour, to_hit, bonus):
    """Two attacks with 2d6, from the rules."""
    hits = [k for k in range(2, 21) if k + to_hit >= armour or k == 20]
    return 2 * Fraction(sum(7 + bonus + 7 * (k == 20) for k in hits), 20)


def exploding(sides, target):
    tops, rest = divmod(target - 1, sides)
    return Fraction(sides - rest, sides ** (tops + 1))


def series_error(terms):
    kept = list(highest_series(10, order=23).items())[:terms]
    return abs(sum(c * Fraction(20) ** n for n, c in kept) - best_of(10, 20))


def one_threshold(game, lefts):
    (threshold,) = {game.threshold(left) for left in lefts}
    return threshold


D20, DICE = d(20), roll_or_cash(disadvantage(d(20)), 100)
DA, AD = disadvantage(advantage(D20)), advantage(disadvantage(D20))
# For an explorer at its defaults, the height that a trace should have at x.
HEIGHTS = {
    "dice_sums": {"total": (2 @ d(6)).chance},
    "advantage_odds": {
        "advantage": lambda k: 1 - Fraction(k - 1, 20) ** 2,
        "plain": lambda k: Fraction(21 - k, 20),
        "disadvantage": lambda k: Fraction(21 - k, 20) ** 2,
    },
    "advantage_worth": {"at each target": lambda k: Fraction((k - 1) * (21 - k), 20)},
    "golden_crossover": {
        "DA": lambda k: DA.at_least(k) - D20.at_least(k),
        "AD": lambda k: AD.at_least(k) - D20.at_least(k),
    },
    "nesting_builder": {"your nesting": DA.at_least, "plain": D20.at_least},
    "collapse": {"DA, once": lambda z: pytest.approx(z**2 * (2 - z**2))},
    "convergence": {
        "highest": lambda s: best_of(2, s) / s,
        "lowest": lambda s: disadvantage(d(s)).mean() / s,
    },
    "thresholds": {"threshold": lambda lefts: one_threshold(DICE, lefts)},
    "throws": {
        "value": lambda n: stop_once(d(6), n).value,
        "first threshold": lambda n: stop_once(d(6), n).threshold(n - 1),
    },
    "reroll_fee": {"value": lambda k: Fraction(k + 100, 2) - Fraction(k - 1, 101 - k)},
    "luck": {"expected gain": lambda x: Fraction(20, 6), "expected loss": lambda x: Fraction(x, 6)},
    "power_attack": {
        "usual attack": lambda armour: attack(armour, 7, 4),
        "−5 and +10": lambda armour: attack(armour, 2, 14),
    },
    "mechanics": {"with the bonus": parse("3d6+2").at_least, "no bonus": parse("3d6").at_least},
    "calculator": {"B: 2d20kh1": advantage(D20).at_least, "C: 1d20+3": (D20 + 3).at_least},
    "whole_hands": {"largest set": d(6).pool(5).largest_set().chance},
    "hits_to_fell": {"hits": throws_to_reach(2 @ d(6), 30).chance},
    "series_error": {"error": series_error},
    "upsets": {"smaller die": lambda k: exploding(4, k), "larger die": lambda k: exploding(6, k)},
    "endless_tails": {
        "keep highest": lambda k: 1 - (1 - exploding(6, k)) ** 2,
        "keep lowest": lambda k: exploding(6, k) ** 2,
    },
    "pattern_wait": {"first: 6 6": [42, 36, 0].__getitem__, "second: 5 6": [36, 30, 0].__getitem__},
}


@pytest.mark.parametrize("name", HEIGHTS)
def test_each_point_is_the_packages_answer(name):
    traces = {trace.name: trace.points for trace in traced(explorers.ALL[name], {})[1]}
    for label, height in HEIGHTS[name].items():
        assert traces[label] and list(traces[label]) == [(x, height(x)) for x, _ in traces[label]]


def drawn(explorer, **settings):
    view, traces = traced(explorer, {name: str(value) for name, value in settings.items()})
    return view, {trace.name: dict(trace.points) for trace in traces}


def test_every_explorer_has_its_points_checked():
    assert set(explorers.ALL) - set(HEIGHTS) == {"simulation", "double_dice", "chutes_and_ladders"}


@pytest.mark.parametrize("weight", [1, 5])
def test_a_simulations_points_follow_from_the_dice_in_its_tray(weight):
    trays = [drawn(explorers.simulation, weight=weight, throws=n)[0].dice for n in (10, 20, 30, 40)]
    thrown = [die.face for tray in trays for die in tray]
    _, traces = drawn(explorers.simulation, weight=weight, throws=40)
    averages = traces["average so far"]
    assert 40 in averages and averages == {n: Fraction(sum(thrown[:n]), n) for n in averages}
    assert traces["latest throws"] == {n: thrown[n - 1] for n in range(11, 41)}
    _, traces = drawn(explorers.simulation, weight=weight, throws=40, show="tally")
    assert traces["thrown"] == {k: thrown.count(k) for k in range(1, 7)}
    weights = dict(enumerate([1, 1, 1, 1, 1, weight], 1))
    assert traces["expected"] == {k: Fraction(40 * w, 5 + weight) for k, w in weights.items()}


@pytest.mark.parametrize("moves", [12, 100])
def test_double_dices_history_is_the_dice_that_were_shown(moves):
    presses = ("rrcrcc" * 17)[: moves - 1]
    shown = {"r": {}, "c": {}}
    for n, action in enumerate("r" + presses, 1):
        view, traces = drawn(explorers.double_dice, moves=moves, pressed=presses[: n - 1])
        shown[action][range(n, n + 1)] = min(die.face for die in view.dice)
    assert (traces["rolled"], traces["cashed"]) == (shown["r"], shown["c"])
    assert view.scores["banked"] == f"{sum(shown['c'].values()):,}"
    game = roll_or_cash(disadvantage(D20), moves)
    assert traces["worth keeping"] == {n: game.threshold(moves - n) for n in range(1, moves)}


@pytest.mark.parametrize("sides", [6, 15])
@pytest.mark.parametrize("board", BOARDS)
def test_each_squares_wait_is_one_throw_more_than_the_mean_of_the_next(board, sides):
    jumps = {int(a): int(b) for a, b in re.findall(r"(\d+):(\d+)", BOARDS[board])}
    waits = drawn(explorers.chutes_and_ladders, jumps=BOARDS[board], sides=sides)[1]["throws"]
    assert waits[100] == 0 and waits[0] > 0
    for square in waits.keys() - {100}:
        reached = range(square + 1, square + sides + 1)
        after = [waits[jumps.get(k, k) if k <= 100 else square] for k in reached]
        assert waits[square] == 1 + Fraction(sum(after), sides)
