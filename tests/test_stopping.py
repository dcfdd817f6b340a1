import decimal
import pickle
from fractions import Fraction
from functools import cache
from statistics import fmean

import pytest
from enumeration import enumerated, rolls
from hypothesis import assume, given
from hypothesis import strategies as st

from rolltwice import DiceError, Roll, advantage, d, disadvantage
from rolltwice.stopping import Move, pay_to_reroll, push_your_luck, roll_or_cash, solve, stop_once


def rounded(value, digits):
    return decimal.Context(digits, decimal.ROUND_HALF_UP).divide(*value.as_integer_ratio())


def recursion(roll, moves):
    values, pmf = [Fraction(0)], roll.pmf()
    for t in range(moves):
        values.append(sum(p * max(t * k, values[t]) for k, p in pmf.items()))
    return values


def assert_jumps_agree(roll, moves):
    game, values = roll_or_cash(roll, moves), recursion(roll, moves)
    assert game.value == values[-1]
    assert game.estimate(25) == rounded(values[-1], 25)
    for t, value in enumerate(values):
        assert game.threshold(t) == min((k for k in roll.ways() if t * k >= value), default=None)


@given(rolls(), st.integers(0, 140))
def test_jumps_agree_with_the_recursion(roll, moves):
    assert_jumps_agree(roll, moves)


def test_every_small_fair_die_and_its_ties():
    ties = 0
    for sides in range(1, 12):
        for shift in range(-3, 30, 4):
            roll = d(sides) + shift
            assert_jumps_agree(roll, 70)
            assert_jumps_agree(roll, 105)
            values = recursion(roll, 70)
            ties += sum(t * k == values[t] for t in range(2, 71) for k in roll.ways())
    assert ties > 30


def test_double_dice_past_its_last_threshold():
    long = roll_or_cash(disadvantage(d(20)), 7800)
    assert long.estimate(60) == rounded(long.value, 60)


@pytest.mark.parametrize("roll", [d(2), d(6), d(4) - 3, Roll({0: 99, 1: 1}), Roll({5: 1})])
def test_an_estimate_is_rounded_once(roll):
    for moves, value in enumerate(recursion(roll, 260)):
        game = roll_or_cash(roll, moves)
        for digits in 1, 2, 3:
            assert game.estimate(digits) == rounded(value, digits)
        shown = game.summary(places=1)
        assert shown.value == (value if shown.exact else Fraction((20 * value + 1) // 2, 10))


def test_an_estimate_rounds_a_half_up():
    assert roll_or_cash(d(4), 2).estimate(1) == 3
    assert roll_or_cash(Roll({5: 1}), 501).estimate(1) == 3000


def test_an_estimate_just_over_a_half():
    assert roll_or_cash(d(6), 181).estimate(2) == 1100
    assert roll_or_cash(d(2), 125 * 10**20 + 2).estimate(1) == 3 * 10**22


def test_an_estimate_with_very_long_chances():
    assert roll_or_cash(advantage(d(20), 100_000), 5).estimate() == 80


@pytest.mark.parametrize(
    "game",
    [
        roll_or_cash(d(20), 4000),
        stop_once(d(20), 4000),
        pay_to_reroll(d(6), 1),
        push_your_luck(d(6), {1}),
    ],
)
def test_every_game_pickles_and_sums_itself_up(game):
    assert pickle.loads(pickle.dumps(game)).value == game.value
    summary = game.summary()
    assert abs(summary.value - game.value) <= Fraction(not summary.exact, 20_000)
    assert bool(summary.rule) != bool(summary.rows)
    assert f"{game.value}" == str(game.value)


def test_a_tie_far_beyond_the_recursion():
    # While both faces are kept, R_t = (n + 1)(t - 1), which equals tn at t = n + 1.
    n = 10**15
    game = roll_or_cash(Roll({n: 1, n + 2: 1}), 10**18)
    assert (game.threshold(n + 1), game.threshold(n + 2)) == (n, n + 2)


def test_the_readers_decimal_settings_change_nothing():
    expected = roll_or_cash(d(20), 1000).estimate()
    with decimal.localcontext(prec=3, rounding=decimal.ROUND_UP):
        assert roll_or_cash(d(20), 1000).estimate() == expected


@given(rolls(4), st.integers(1, 8))
def test_cashing_before_a_reroll_never_helps(roll, moves):
    def options(state):
        left, face = state
        again = {"roll": Move(roll=roll, to=lambda k: (left - 1, k))}
        cash = {} if face is None else {"cash": Move(pays=face, to=(left - 1, face))}
        return cash | again if left else {}

    assert solve((moves, None), options).value == roll_or_cash(roll, moves).value


@given(rolls(4), st.integers(0, 5), st.integers(-7, 10))
def test_winnings_and_fixed_thresholds_by_enumeration(roll, moves, fixed):
    game = roll_or_cash(roll, moves)

    def winnings(threshold):
        def play(*throws):
            turns = zip(range(moves - 1, -1, -1), throws)
            return next(
                (t * k for t, k in turns if threshold(t) is not None and k >= threshold(t)), 0
            )

        return enumerated(play, *[roll.pmf()] * moves)

    assert game.winnings().pmf() == winnings(game.threshold)
    assert game.fixed_threshold_value(fixed) == Roll(winnings(lambda t: fixed)).mean()
    assert set(game.simulate(20)) <= set(game.winnings().ways())


def test_simulation_is_seeded_and_near_the_value():
    game = roll_or_cash(disadvantage(d(20)), 100)
    assert game.simulate(50, seed=3) == game.simulate(50, seed=3) != game.simulate(50, seed=4)
    assert abs(fmean(game.simulate(10_000, seed=3)) - game.value) < 4 * 213 / 100


@given(rolls(), st.integers(1, 12))
def test_stop_once(roll, throws):
    game, value = stop_once(roll, throws), roll.mean()
    for left in range(1, throws):
        assert game.threshold(left) == min(k for k in roll.ways() if k >= value)
        value = sum(p * max(k, value) for k, p in roll.pmf().items())
    assert game.value == value


@given(rolls(), st.fractions(0, 9, max_denominator=6))
def test_pay_to_reroll_solves_its_bellman_equation(roll, fee):
    game = pay_to_reroll(roll, fee)
    going_on = game.value - fee
    assert game.value == sum(p * max(k, going_on) for k, p in roll.pmf().items())
    assert game.threshold() == min(k for k in roll.ways() if k >= going_on)


@given(st.dictionaries(st.integers(0, 8), st.integers(1, 4), max_size=4), st.integers(2, 5))
def test_push_your_luck_against_backward_induction(safe, busts):
    assume(any(safe))
    roll = Roll(safe | {-1: busts})

    @cache
    def best(total):
        if total > 70:
            return total
        gains = sum(p * best(total + k) for k, p in roll.pmf().items() if k > 0)
        return max(total, gains / (1 - roll.chance(0)))

    game = push_your_luck(roll, {-1})
    assert game.value == best(0)
    assert game.threshold() == next(total for total in range(72) if best(total) == total)


@pytest.mark.parametrize("roll", [d(20), 3 * d(9), 2 @ d(4)])
def test_push_your_luck_against_solve(roll):
    bust = roll.outcomes()[0]
    game = push_your_luck(roll, {bust})

    def moves(total):
        throw = Move(roll=roll, to=lambda k: None if k == bust else total + k)
        return {"stop": Move(total)} | ({"throw": throw} if total < 2 * game.threshold() else {})

    assert game.value == solve(0, moves).value


def test_a_long_game_needs_no_recursion():
    game = solve(50_000, lambda n: {"on": Move(pays=Fraction(1, 2), to=n - 1)} if n else {})
    assert game.value == 25_000


def test_rolls_of_different_sizes_and_depths():
    moves = {
        "start": {"roll": Move(0.5, lambda k: "short" if k == 1 else "long", d(3))},
        "short": {"take": Move(2)},
        "long": {"roll": Move(1, lambda k: "short" if k <= 2 else None, d(7))},
    }
    long = 1 + Fraction(2, 7) * 2
    assert solve("start", moves.get).value == Fraction(1, 2) + (2 + 2 * long) / 3


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: solve(0, lambda n: {"again": Move(1, to=n)}), "no finite value"),
        (lambda: solve(0, lambda n: {"on": Move(1, to=n + 1)}), "too many states"),
        (lambda: solve([0], lambda n: {}), "hashable"),
        (lambda: solve(0, lambda n: None), "must return"),
        (lambda: solve(0, lambda n: {"stop": 3}), "must be Move"),
        (lambda: solve(0, lambda n: {"roll": Move(roll=d(6), to=1)}), "must be Move"),
        (lambda: solve(0, lambda n: {"take": Move(d(6))}), "pays=lambda k: k"),
        (lambda: solve(0, lambda n: {}).value_from(1), "never reaches"),
        (lambda: pay_to_reroll(d(6), -1), "no finite value"),
        (lambda: push_your_luck(d(6), {7}), "no finite value"),
        (lambda: push_your_luck(d(6) - 3, {0}), "irrational"),
        (lambda: roll_or_cash(20, 100), "as in d"),
        (lambda: push_your_luck(Roll({1: 1, 2: 10**400}), {1}), "too large"),
        (lambda: stop_once(d(6), 0), "at least 1"),
        (lambda: roll_or_cash(d(6), 2.5), "whole number"),
    ],
)
def test_bad_games_name_their_cause(call, cause):
    with pytest.raises(DiceError, match=cause):
        call()
