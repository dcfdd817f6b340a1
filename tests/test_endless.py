"""Rolls without end, against icepool cut off very deep, sympy, and known results."""

import pickle
import random
from fractions import Fraction
from functools import cache, reduce

import icepool
import pytest
import sympy

from rolltwice import DiceError, Pool, Roll, advantage, combine, d, disadvantage, highest, lowest
from rolltwice.counting import keep_ratios, ratios, series
from rolltwice.endless import Endless, from_generating_function
from rolltwice.endless.recipes import Plain
from rolltwice.endless.roll import recipe_of
from rolltwice.limits import MOST_STEPS
from rolltwice.waiting import throws_to_reach, throws_to_see_all, throws_until

ace = d(6).explode()
ten, eager = d(10).explode(), d(10).explode(on={9, 10})
wait = throws_until(d(6), [6])
TINY = Fraction(1, 10**9)


@pytest.mark.parametrize("s", [2, 3, 4, 6, 8, 20, 100])
def test_the_closed_forms_for_an_exploding_die(s):
    die = d(s).explode()
    for k in range(1, 3 * s + 2):
        assert die.chance(k) == (Fraction(1, s ** (k // s + 1)) if k % s else 0)
    assert die.mean() == Fraction(s * (s + 1), 2 * (s - 1))
    assert die.variance() == Fraction(s**3, (s - 1) ** 2) + Fraction(s * (s - 2), 12)
    assert advantage(die).mean() == Fraction(s * (4 * s + 5), 6 * (s - 1))
    for r in 2, 3, 7:
        assert disadvantage(die, r).mean() == disadvantage(d(s), r).mean() / (1 - Fraction(1, s**r))


def test_rolls_from_games():
    wild, five_keep_three = highest(d(8).explode(), ace), d(10).explode().keep_highest(3, of=5)
    assert (wild.at_least(8), wild.mean()) == (Fraction(71, 288), Fraction(21494566, 3317755))
    assert (ace - ace).at_least(1) == Fraction(3, 7)
    assert (d(8).explode() - ace).at_least(1) == Fraction(355785, 663551)
    assert five_keep_three.mean() == Fraction(27508315, 1122211)
    assert five_keep_three.at_least(25) == Fraction(416697, 1000000)
    assert d(10).explode(score=lambda k: k >= 8).mean() == Fraction(1, 3)
    assert d(10).explode(on={9, 10}).mean() == Fraction(55, 8)


@cache
def deep(sides, on=None, depth=22):
    return icepool.d(sides).explode(on and list(on), depth=depth)


def as_peer(roll):
    return icepool.Die(roll.ways())


a3, a4, two = d(3).explode(), d(4).explode(), d(6).explode(on={1, 3})
p3, p4, ptwo = deep(3, depth=28), deep(4), deep(6, (1, 3), 28)
PAIRS = {
    "sum": lambda: (2 @ a3 + a4 - d(4) + 1, 2 @ p3 + p4 - icepool.d(4) + 1),
    "scaled": lambda: (3 * a4 - 2 * two, 3 * p4 - 2 * ptwo),
    "negated": lambda: (5 - a4, 5 - p4),
    "opposed sums": lambda: (2 @ a3 - 3 @ a4, 2 @ p3 - 3 @ p4),
    "advantage of a sum": lambda: (advantage(a3 + a4, 3), (p3 + p4).highest(3)),
    "nested": lambda: (disadvantage(advantage(two)), ptwo.highest(2).lowest(2)),
    "shared rates": lambda: (
        advantage(advantage(a4) + a4 + disadvantage(a4)),
        (p4.highest(2) + p4 + p4.lowest(2)).highest(2),
    ),
    "two-sided advantage": lambda: (advantage(a4 - a3), (p4 - p3).highest(2)),
    "two-sided floor": lambda: (highest(a4 - a3, -2), icepool.highest(p4 - p3, -2)),
    "opposed advantage": lambda: (advantage(two) - advantage(a4), ptwo.highest(2) - p4.highest(2)),
    "middle": lambda: (two.ranked(2, of=3), ptwo.middle(3)),
    "keep": lambda: (a4.keep_highest(2, of=4), p4.highest(4, 2)),
    "keep lowest": lambda: ((a4 - 3).keep_lowest(2, of=3), (p4 - 3).lowest(3, 2)),
    "keep middle": lambda: (a4.drop(lowest=1, highest=1, of=4), p4.middle(4, 2)),
    "keep, two faces": lambda: (two.keep_highest(2, of=3), ptwo.highest(3, 2)),
    "keep downward": lambda: ((-a4).keep_highest(2, of=3), (-p4).highest(3, 2)),
    "keep two-sided": lambda: ((a4 - a4).keep_highest(2, of=3), (p4 - p4).highest(3, 2)),
    "keep unlike": lambda: (
        Pool(a3, a4, a4 + 2, d(10)).keep_highest(2),
        icepool.highest(p3, p4, p4 + 2, icepool.d(10), keep=2),
    ),
    "both ends": lambda: (
        Pool(a3, a4, d(6)).keep([1, 3]),
        icepool.Pool([p3, p4, icepool.d6])[1, 0, 1].sum(),
    ),
    "halved": lambda: ((two + a4) // 2, (ptwo + p4) // 2),
    "divided": lambda: ((a4 - two) // -3, (p4 - ptwo) // -3),
    "remainder": lambda: ((a4 - two) % 5, (p4 - ptwo) % 5),
    "distance": lambda: (abs(a4 - two + 1), abs(p4 - ptwo + 1)),
    "times a die": lambda: (a4 * (d(4) - 2), p4 * (icepool.d4 - 2)),
    "two-sided without": lambda: (
        (a4 - a3).without(range(-5, 9, 3)),
        (p4 - p3).reroll(range(-5, 9, 3), depth="inf"),
    ),
    "many": lambda: (9 @ (a3 - 2) + 2 * (8 @ a4), 9 @ (p3 - 2) + 2 * (8 @ p4)),
    "reroll": lambda: (a4.reroll({1, 6}), p4.reroll([1, 6], depth=1)),
    "without": lambda: (a4.without(range(3)), p4.reroll([1, 2], depth="inf")),
    "rolled count": lambda: (combine(lambda n: n @ a4, d(3) - 1), (icepool.d(3) - 1) @ p4),
}


def agree(ours, theirs):
    assert abs(ours.mean() - theirs.mean()) < TINY
    assert abs(ours.variance() - theirs.variance()) < 100 * TINY
    for k in [3, -4, 20, *range(-12, 25)]:
        assert abs(ours.at_most(k) - theirs.probability("<=", k)) < TINY


@pytest.mark.parametrize("name", PAIRS)
def test_against_icepool_cut_off_very_deep(name):
    ours, theirs = PAIRS[name]()
    agree(ours, theirs)
    # The whole generating function is no longer than foretold, and agrees with the shorter routes.
    recipe = recipe_of(ours)
    assert ratios.degree(recipe.ratio.bottom) <= recipe.size.span
    whole = Endless(Plain(recipe.ratio), Roll)
    assert (whole.mean(), whole.at_most(40)) == (ours.mean(), ours.at_most(40))


@pytest.mark.parametrize("seed", range(60))
def test_random_expressions_against_dice_with_a_far_end(seed):
    rng = random.Random(seed)

    def leaf():
        faces = rng.sample(range(-1, 5), 3)
        die = Roll({face: 1 if face == faces[0] else rng.randint(6, 9) for face in faces})
        return (
            (die, die)
            if rng.random() < 0.2
            else (die.explode({faces[0]}), die.explode({faces[0]}, times=14))
        )

    steps = [
        lambda a, b: a + b,
        lambda a, b: a - b,
        highest,
        lowest,
        lambda a, b: abs(a) // 2 + b,
        lambda a, b: Pool(a, a, b).keep_highest(2),
        lambda a, b: Pool(a, b, b).keep([2]),
    ]
    first, second, leaves = rng.choice(steps), rng.choice(steps[:5]), [leaf() for _ in range(3)]
    ours, finite = (second(first(a, b), c) for a, b, c in zip(*leaves))
    agree(ours, as_peer(finite))


def test_a_whole_generating_function_agrees_with_capped_dice():
    pool = d(10).explode().keep_highest(4, of=8)
    assert pool.clipped(0, 90) == lowest(lowest(d(10).explode(), 90).keep_highest(4, of=8), 90)
    assert pool.mean() == sum(d(10).explode().ranked(r, of=8).mean() for r in range(5, 9))


def test_ten_times_the_usual_sizes():
    pool = d(10).explode().keep_highest(10, of=20)
    finite = d(10).explode(times=1).keep_highest(10, of=20)
    assert pool.at_most(28) == finite.at_most(28)
    assert 0 < pool.mean() - finite.mean() < 2
    assert (200 @ ace).at_most(200) == Fraction(1, 6**200)
    terms = (
        sympy.binomial(100, j) * (-1) ** (j + 1) / (1 - sympy.Rational(5, 6) ** j)
        for j in range(1, 101)
    )
    assert advantage(wait, 100).mean() == sum(terms)


def test_a_mean_with_two_exploding_faces_lies_just_above_that_of_capped_dice():
    capped = lowest(eager, 400).keep_highest(2, of=4)
    assert 0 < eager.keep_highest(2, of=4).mean() - capped.mean() < TINY**3


def test_many_dice_agree_with_the_sum_of_a_few_at_a_time():
    assert (12 @ two).clipped(0, 80) == lowest(12 @ lowest(two, 80), 80)
    assert (1000 @ ace).median() == 4199
    assert (d(100) * d(20).explode()).mean() == Fraction(10605, 19)


def test_large_pools_in_opposition():
    pool, finite = (d(10).explode(times=n).keep_highest(6, of=12) for n in (None, 12))
    assert abs((pool - pool).at_least(1) - (finite - finite).at_least(1)) < TINY
    assert (10**9 * ace - 10**9 * ace + 5).at_least(6) == Fraction(3, 7)


def test_long_signed_products_match_the_definition():
    rng = random.Random(1)
    a, b = ({k: rng.randint(-(10**30), 10**30) for k in range(-90, 200, n)} for n in (1, 2))
    assert ratios.product(a, b.items()) == ratios.plus({}, a, b.items())


def test_far_targets():
    assert ace.at_least(60_001) == Fraction(1, 6**10_000)
    assert (-wait).chance(-9000) == Fraction(5**8999, 6**9000)
    assert (10**9 * ace + 1).at_least(7 * 10**9 + 2) == Fraction(5, 36)
    assert (10**30 * ace).median() == 3 * 10**30
    wide, narrow = ((n * ace).keep_highest(15, of=30) for n in (10**9, 1))
    assert wide.at_most(40 * 10**9 + 1) == narrow.at_most(40)
    assert (ace - ace).at_least(6007) == Fraction(3, 7) / 6**1001
    assert (ace - wait).clipped(-900, -890) == lowest((ace - wait).clipped(-900, 0), -890)


def test_the_documented_calls_are_within_the_limits():
    pool = ten.keep_highest(10, of=20)
    steps = [
        recipe_of(ace).clipped(10**6, 10**6 + 1).steps,
        recipe_of(3000 @ ace).clipped(3000, 13_000).steps,
        recipe_of(ten.keep_highest(400, of=800)).steps_for_mean(),
        recipe_of(ten.keep_highest(20, of=40)).steps,
        recipe_of(pool - pool).clipped(0, 1).steps,
        recipe_of(eager.keep_highest(3, of=5)).steps_for_mean(),
    ]
    assert max(steps) < MOST_STEPS


def test_a_refusal_comes_before_any_work(monkeypatch):
    pool, sixes = ten.keep_highest(15, of=30), throws_until(d(6), [6] * 9)
    for module, name in (keep_ratios, "keep"), (keep_ratios, "mean"), (series, "clipped"):
        monkeypatch.setattr(module, name, None)
    for call in [
        (pool - pool).median,
        (pool + eager.keep_highest(3, of=5)).variance,
        (pool + eager.keep_highest(3, of=6)).mean,
        (10_000 @ ace).median,
        lambda: sixes.sample(100, seed=1),
        lambda: abs(pool - pool),
        lambda: pool // 10**6,
    ]:
        with pytest.raises(DiceError, match="too large"):
            call()


def test_deep_nestings_of_one_die_stay_small():
    assert reduce(highest, [ace] * 30).mean() == advantage(ace, 30).mean()


def test_a_result_with_two_ends_is_an_ordinary_roll():
    assert lowest(ace, 7) == Roll({1: 1, 2: 1, 3: 1, 4: 1, 5: 1, 7: 1})
    assert 0 @ ace == 0 * ace == ace.keep_highest(0, of=3) == Roll({0: 1})
    assert ace % 6 == ace.clipped(0, 6).given(lambda k: k < 6) == d(5)
    assert d(6).explode(on={7}) == d(6).explode(times=0) == d(6)
    assert d(6).explode(score=lambda k: k % 6) == d(5)
    assert throws_until(d(1), [1, 1]) == Roll({2: 1})
    assert Pool(ace, ace, d(6)).count({6, 7}) == 2 @ Roll({0: 35, 1: 1}) + Roll({0: 5, 1: 1})
    assert from_generating_function(Roll, [2, 1, -1], [2, -1], 3) == d(2) + 2


def test_limited_explosions_match_icepool():
    for times in range(4):
        assert d(6).explode({1, 6}, times=times) == Roll(dict(deep(6, (1, 6), times).items()))


def test_equal_distributions_are_equal():
    assert ace.without(range(1, 7)) == ace + 6 != ace + 5
    assert len({ace + ace, 2 @ ace, ace.keep_highest(2, of=2), 2 * ace}) == 2
    assert ace - ace == -(ace - ace)
    assert ace.pool(3).keep_highest(2) == Pool(ace, ace, ace).drop(lowest=1)
    assert pickle.loads(pickle.dumps(advantage(ace))) == highest(ace, d(6).explode())


@pytest.mark.parametrize("roll", [ace, -ace, ace - wait, advantage(wait, 3) + 100])
def test_quantiles_and_samples(roll):
    for p in TINY, Fraction(1, 6), Fraction(1, 2), Fraction(5, 6), 1 - TINY:
        assert roll.at_most(roll.quantile(p) - 1) < p <= roll.at_most(roll.quantile(p))
    throws = roll.sample(20_000, seed=1)
    assert throws == roll.sample(20_000, seed=1)
    assert all(roll.chance(k) for k in set(throws))
    for k in roll.quantile(0.1), roll.median(), roll.quantile(0.9):
        assert abs(sum(throw <= k for throw in throws) / 20_000 - roll.at_most(k)) < 0.015


def test_the_classic_waits():
    assert [throws_until(d(6), p).mean() for p in ([6], [6, 6], [5, 6])] == [6, 42, 36]
    assert throws_to_see_all(d(6)).mean() == Fraction(147, 10)
    assert round(float(advantage(wait, 10).mean()), 4) == 16.5648
    assert abs(throws_to_reach(d(6), 100).mean() - Fraction(200, 7) - Fraction(10, 21)) < TINY
    assert throws_until(d(26), [ord(c) - 64 for c in "ABRACADABRA"]).mean() == 26**11 + 26**4 + 26


def by_linear_algebra(die, start, step):
    """The mean and variance of a chain's time to end, and its first chances. `None` is the end."""
    states = [start]
    for state in states:
        states += {step(state, k) for k in die.outcomes()} - {None, *states}
    moves = sympy.zeros(len(states))
    for i, state in enumerate(states):
        for k, chance in die.pmf().items():
            if (to := step(state, k)) is not None:
                moves[i, states.index(to)] += chance
    stay, ones = sympy.eye(len(states)) - moves, sympy.ones(len(states), 1)
    means = stay.LUsolve(ones)
    squares = stay.LUsolve(2 * means - ones)
    return means[0], squares[0] - means[0] ** 2, (moves**7 * ones)[0]


@pytest.mark.parametrize("seed", range(12))
def test_waits_on_loaded_dice_against_linear_algebra(seed):
    rng = random.Random(seed)
    die = Roll({k: rng.randint(1, 5) for k in range(3)})
    pattern, target = tuple(rng.choices(range(2), k=rng.randint(1, 6))), rng.randint(1, 9)

    def matched(state, k):
        tails = [(*state, k)[i:] for i in range(len(state) + 2)]
        longest = next(tail for tail in tails if tail == pattern[: len(tail)])
        return None if longest == pattern else longest

    for ours, start, step in [
        (throws_until(die, pattern), (), matched),
        (
            throws_to_reach(die, target),
            0,
            lambda total, k: total + k if total + k < target else None,
        ),
        (throws_to_see_all(die), 0, lambda seen, k: None if seen | 1 << k == 7 else seen | 1 << k),
    ]:
        assert (ours.mean(), ours.variance(), ours.at_least(8)) == by_linear_algebra(
            die, start, step
        )


def test_a_wait_for_a_far_total_on_widely_spaced_faces():
    assert throws_to_reach(10**9 * d(6) + 1, 20 * 10**9) == throws_to_reach(d(6), 20)
    assert throws_to_reach(d(2) + 10**9, 2 * 10**9 + 4) == Roll({2: 1, 3: 3})


def test_waits_on_dice_that_explode():
    assert throws_until(ace, [7]).mean() == 36
    assert throws_to_reach(ace - 1, 20) == throws_to_reach(d(6).explode(times=5) - 1, 20)
    assert isinstance(throws_to_reach(ace - 1, 20), Endless)


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda: d(1).explode(), "times="),
        (lambda: d(6).explode(on=range(7)), "Spare one"),
        (lambda: (d(6) - 3).explode(on={-2, 3}), "irrational"),
        (lambda: d(6).explode(on=6), "collection"),
        (lambda: d(6).explode(times=10**9), "fewer"),
        (lambda: ace * ace, "clipped"),
        (lambda: ace // 0, "divisor"),
        (lambda: ace.explode(), "largest result"),
        (lambda: ace.pmf(), "clipped"),
        (lambda: ace.quantile(1), "no end"),
        (lambda: ace.given(lambda k: k > 9), "without"),
        (lambda: d(6) // ace, "clipped"),
        (lambda: reduce(highest, [ace] * 400), "at a time"),
        (lambda: throws_until(ace, [range(7, 10**6)]), "too large"),
        (lambda: throws_to_reach(highest(ace - 3, 0), 300), "smaller target"),
        (lambda: ace.at_least(10**9), "nearer target"),
        (lambda: ace.keep_highest(100, of=200).variance(), "too large"),
        (lambda: advantage(throws_until(d(6), [6] * 9), 50).mean(), "too large"),
        (lambda: combine(abs, ace), "clipped"),
        (lambda: Pool(ace, d(6)).largest_set(), "clipped"),
        (lambda: throws_until(d(6), [7]), "never ends"),
        (lambda: throws_until(d(6), []), "empty"),
        (lambda: throws_until(d(6), {5, 6}), "in order"),
        (lambda: throws_until(d(6), [{5, 6}, 6]), "share"),
        (lambda: throws_to_reach(d(6) - 2, 9), "negative"),
        (lambda: throws_to_reach(d(6), 10**9), "smaller target"),
        (lambda: throws_to_see_all(ace), "still to show"),
    ],
)
def test_what_cannot_be_exact_is_refused_with_a_way_out(call, advice):
    with pytest.raises(DiceError, match=advice):
        call()
