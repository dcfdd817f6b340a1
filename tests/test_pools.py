"""Pools, against a list of every throw and against icepool."""

import pickle
from collections import Counter
from fractions import Fraction
from math import comb

import icepool
import pytest
from enumeration import enumerated, rolls
from hypothesis import given
from hypothesis import strategies as st

from rolltwice import DiceError, Pool, Roll, chances, combine, d, lowest
from rolltwice.counting import cuts, hands

dice = st.one_of(rolls(4), st.builds(d, st.integers(1, 5)))
pools = st.lists(st.tuples(dice, st.integers(1, 2)), min_size=1, max_size=3).map(
    lambda groups: [die for die, n in groups for _ in range(n)][:5]
)


def by_throws(rule, dice):
    return enumerated(lambda *throw: rule(tuple(sorted(throw))), *[die.pmf() for die in dice])


def longest_run(hand):
    return max(next(n for n in range(1, 99) if k + n not in hand) for k in hand)


@given(pools)
def test_sets_runs_faces_and_hands_match_every_throw(dice):
    pool = Pool(*dice)
    assert pool.largest_set().pmf() == by_throws(lambda hand: max(Counter(hand).values()), dice)
    assert pool.longest_run().pmf() == by_throws(longest_run, dice)
    assert pool.distinct().pmf() == by_throws(lambda hand: len(set(hand)), dice)
    assert pool.count({1, 3}).pmf() == by_throws(lambda hand: hand.count(1) + hand.count(3), dice)
    assert chances(tuple, pool) == by_throws(tuple, dice)


@given(pools, st.sets(st.integers(1, 5)), st.sampled_from([None, abs, lambda k: k % 3 - 1]))
def test_any_ranks_and_scores_match_every_throw(dice, ranks, score):
    ranks = {rank for rank in ranks if rank <= len(dice)}
    expected = by_throws(lambda hand: sum((score or int)(hand[r - 1]) for r in ranks), dice)
    assert Pool(*dice).keep(ranks, score).pmf() == expected


@given(pools, st.integers(0, 5))
def test_keeps_match_every_throw(dice, count):
    pool, count = Pool(*dice), min(count, len(dice))
    assert pool.keep_lowest(count).pmf() == by_throws(lambda hand: sum(hand[:count]), dice)
    assert pool.keep_highest(count).pmf() == by_throws(lambda hand: sum(hand[::-1][:count]), dice)


@pytest.mark.parametrize("sides", [[10] * 20, [4, 4, 6, 6, 8, 8, 10, 10, 12, 12, 20, 20]])
def test_large_pools_match_icepool(sides):
    ours, theirs = Pool(*map(d, sides)), icepool.Pool([icepool.d(s) for s in sides])
    for roll, die in [
        (ours.drop(lowest=1), theirs.highest(len(sides) - 1).sum()),
        (ours.keep_lowest(3), theirs.lowest(3).sum()),
        (ours.largest_set(), theirs.largest_count()),
        (ours.longest_run(), theirs.largest_straight()),
        (ours.distinct(), theirs.unique().size()),
    ]:
        assert roll == Roll(dict(die.items()))


def test_a_few_kept_from_many_different_dice():
    dice = [Roll({1: 1, 2: k, 3: 2}) for k in range(1, 31)]
    theirs = [icepool.Die(die.ways()) for die in dice]
    assert Pool(*dice).keep_lowest(1) == Roll(dict(icepool.lowest(*theirs).items()))
    assert Pool(*dice).keep_highest(1) == Roll(dict(icepool.highest(*theirs).items()))


@pytest.mark.parametrize("kept", [1, 2, 4, 6, 7])
@pytest.mark.parametrize("highest", [True, False])
def test_cuts_agree_with_dealing(kept, highest):
    groups = [({k - n: 1 + k * n % 4 for k in range(1, 4 + n)}, 1 + n % 3) for n in range(4)]
    groups.append(({2: 1}, 1))
    scores = {face: face * face % 7 - 3 for face in range(-2, 4)}
    ranks = range(9 - kept, 9) if highest else range(1, kept + 1)
    assert cuts.keep(groups, kept, scores, highest) == hands.keep(groups, ranks, scores)


def test_one_end_of_many_dice_that_are_all_unlike():
    dice = [Roll({k: n + k * k for k in range(1, 7)}) for n in range(40)]
    pool = Pool(*dice)
    assert pool.drop(lowest=1).mean() == pool.total().mean() - lowest(*dice).mean()
    assert pool.keep_highest(25).mean() + pool.keep_lowest(15).mean() == pool.total().mean()


def test_a_rule_sees_each_hand_once():
    seen = []
    total = combine(lambda hand: seen.append(hand) or sum(hand), d(10).pool(7))
    assert total == 7 @ d(10)
    assert len(seen) == len(set(seen)) == comb(16, 7)
    assert all(list(hand) == sorted(hand) for hand in seen)


def test_published_figures():
    def lost(attack, defence):
        return sum(a > b for a, b in zip(attack[::-1], defence[::-1]))

    risk = combine(lost, d(6).pool(3), d(6).pool(2))
    assert risk.pmf() == {0: Fraction(2275, 7776), 1: Fraction(2611, 7776), 2: Fraction(1445, 3888)}
    best = Roll({0: 1})
    for _ in range(3):
        best = combine(lambda held: Pool(*[1] * held, d(6).pool(5 - held)).largest_set(), best)
    assert best.chance(5) == Fraction(347897, 7558272)


def test_results_may_be_words_tuples_or_rolls_to_make_next():
    crit = chances(lambda hand: "crit" if hand[-2] == 6 else None, d(6).pool(3))
    assert crit == {"crit": Fraction(2, 27), None: Fraction(25, 27)}
    assert chances(divmod, d(2), 2) == {(0, 1): Fraction(1, 2), (1, 0): Fraction(1, 2)}
    attack = chances(lambda k: d(2) if k == 2 else "miss", d(2))
    assert attack == {"miss": Fraction(1, 2), 1: Fraction(1, 4), 2: Fraction(1, 4)}


def test_an_empty_pool_and_a_pool_of_pools():
    empty = d(6).pool(0)
    for roll in empty.total(), empty.largest_set(), empty.longest_run(), empty.distinct():
        assert roll == Roll({0: 1})
    assert chances(tuple, empty) == {(): 1}
    pool = Pool(d(6).pool(2), empty, d(8))
    assert pool == Pool(d(8), d(6), d(6)) == pickle.loads(pickle.dumps(pool))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: Pool(), "at least one roll"),
        (lambda: Pool(6, 8), "at least one roll"),
        (lambda: Pool([d(6), d(8)]), "Write it as"),
        (lambda: d(6).pool(-1), "at least 0"),
        (lambda: d(6).pool(3).keep_highest(4), "Cannot keep 4"),
        (lambda: d(6).pool(3).keep({0}), "at least 1"),
        (lambda: d(6).pool(3).count(6), "collection"),
        (lambda: chances(list, d(6).pool(2)), "tuple"),
        (lambda: combine(sum, d(10).pool(20)), "hands"),
        (lambda: combine(sum, d(10).pool(10**6)), "hands"),
        (lambda: d(100).pool(10**4).largest_set(), "smaller dice"),
        (lambda: Pool(*[Roll({1: 1, 2: k, 3: 1}) for k in range(1, 60)]).distinct(), "too large"),
    ],
)
def test_refusals_name_the_cause(call, words):
    with pytest.raises(DiceError, match=words):
        call()
