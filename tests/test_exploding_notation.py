"""Exploding notation, against published values and dice that are thrown one by one."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from rolltwice import DiceError, Endless, Roll, combine, d, highest, parse
from rolltwice.notation import read

ACE = d(6).explode()


@pytest.mark.parametrize(
    ("roll", "spellings"),
    [
        (ACE, "1d6!|d6!!|1d6x|1d6x6|1d6e6|/r 1d6!>6|!r 1d6e>5|Foundry: 1d6x>5|1D6! fire|!r 1d6!"),
        (d(10).explode(on={9, 10}), "1d10!>9|1d10!>=9|1d10x>8|1d10e9e10|1d10!9!10"),
        (2 @ d(6).explode(times=1), "2d6xo|2d6xo6|2d6xo>5"),
        (d(6).explode(times=1), "1d6ra6|Foundry: 1d6xo1=6"),
        (highest(d(8).explode(), ACE), "{1d8!,1d6!}kh1|{d8x,d6x}kh|max(d8!,d6!)|!r (d8e8,d6e6)kh1"),
        (
            5 @ d(10).explode(score=lambda k: k >= 8),
            "5d10x10cs>=8|/r 5d10!10>8|/r {5d10!}>8|5d10>8!",
        ),
        (ACE - ACE + 2, "1d6!-1d6!+2"),
        (ACE // 2, "1d6!/2"),
        (2 @ ACE, "2d(2*3)!|/r 2d(2+4)!!|Foundry: 2d(7-1)x"),
        (combine(lambda sides: d(sides + 1).explode(), d(2)), "1d(d2+1)!"),
    ],
)
def test_spellings(roll, spellings):
    for text in spellings.split("|"):
        assert parse(text) == roll, text


def test_a_throw_after_a_keep_or_another_throw_is_judged_by_the_dice_it_acts_on():
    best = d(20).keep_highest(1, of=4)
    assert parse("!r 4d20kh1ro<10") == combine(lambda k: d(20) if k < 10 else k, best)
    lower_again = combine(max, d(8).reroll({8}), d(8).reroll({8})) + d(8)
    assert parse("!r (2d8ro8)rol1") == lower_again


def test_known_values():
    chains, wild = parse("5d10!!k3"), parse("{1d8!,1d6!}kh1")
    assert chains.mean() == Fraction(27508315, 1122211)
    assert chains.at_least(25) == Fraction(416697, 1000000)
    assert (wild.at_least(8), wild.mean()) == (Fraction(71, 288), Fraction(21494566, 3317755))
    assert parse("1d10x10cs>=8").mean() == Fraction(1, 3)
    assert parse("1d6!p").mean() == 4
    assert parse("(1d8!)>=(1d6!)+1", tool="roll20").mean() == Fraction(355785, 663551)


def chains(first, sides, on, depth):
    """Each run of throws that starts with this face, and its chance. Long runs are left out."""
    if first not in on:
        yield (first,), Fraction(1)
    elif depth:
        for face in range(1, sides + 1):
            for rest, chance in chains(face, sides, on, depth - 1):
                yield (first, *rest), chance / sides


def by_throwing(count, sides, on, before, after):
    found = Counter()
    for throw, ways in Counter(
        map(tuple, map(sorted, product(*[range(1, sides + 1)] * count)))
    ).items():
        each = [list(chains(face, sides, on, 7 // len(on))) for face in before(throw)]
        for runs in product(*each):
            chance = Fraction(ways, sides**count)
            for _, share in runs:
                chance *= share
            found[after([run for run, _ in runs])] += chance
    return found


def separate(runs):
    return sorted(face for run in runs for face in run)


def joined(runs):
    return sorted(map(sum, runs))


@pytest.mark.parametrize(
    ("text", "count", "on", "kept", "after"),
    [
        ("3d6!k2", 3, {6}, 3, lambda runs: sum(separate(runs)[-2:])),
        ("2d6!k3", 2, {6}, 2, lambda runs: sum(separate(runs)[-3:])),
        ("2d6!>5k2", 2, {5, 6}, 2, lambda runs: sum(separate(runs)[-2:])),
        ("3d6!3kl2", 3, {3}, 3, lambda runs: sum(separate(runs)[:2])),
        ("2d6!2!5k2", 2, {2, 5}, 2, lambda runs: sum(separate(runs)[-2:])),
        ("2d6!2!5kl3", 2, {2, 5}, 2, lambda runs: sum(separate(runs)[:3])),
        ("3d6!k2kl1", 3, {6}, 3, lambda runs: separate(runs)[-2]),
        ("3d6!d1", 3, {6}, 3, lambda runs: sum(separate(runs)[1:])),
        ("/r 3d6!k2>5", 3, {6}, 3, lambda runs: sum(k >= 5 for k in separate(runs)[-2:])),
        ("3d6!!k2", 3, {6}, 3, lambda runs: sum(joined(runs)[-2:])),
        ("3d6!!d1dh1", 3, {6}, 3, lambda runs: joined(runs)[1]),
        ("{3d6!!}>8f1", 3, {6}, 3, lambda runs: sum((k >= 8) - (k == 1) for k in joined(runs))),
        ("3d6kh2!", 3, {6}, 2, lambda runs: sum(joined(runs))),
        ("3d6kh2xcs>=5", 3, {6}, 2, lambda runs: sum(k >= 5 for k in separate(runs))),
        ("Roll20: 3d6kh2!", 3, {6}, 3, lambda runs: sum(separate(runs)[-2:])),
        ("2d6!p>5", 2, {5, 6}, 2, lambda runs: sum(sum(run) - len(run) + 1 for run in runs)),
        ("/r {2d6!p}>5", 2, {6}, 2, lambda runs: sum((r[0] >= 5) + r[1:].count(6) for r in runs)),
        ("2d6xcs>=5df=1", 2, {6}, 2, lambda runs: sum((k > 4) - (k < 2) for k in separate(runs))),
    ],
)
def test_against_dice_thrown_one_by_one(text, count, on, kept, after):
    found, roll = by_throwing(count, 6, on, lambda throw: throw[-kept:], after), parse(text)
    unplaced = 1 - sum(found.values())
    assert unplaced < (0.03 if len(on) > 1 else 1e-5)
    assert all(0 <= roll.chance(k) - chance <= unplaced for k, chance in found.items())


def test_which_dice_are_rerolled():
    # Roll20 rerolls the extra dice too. Foundry's reroll is over before they are thrown.
    assert parse("1d6r1!", tool="roll20") == parse("/r 1d6!r1") == d(6).without({1}).explode()
    assert parse("1d6rr1x", tool="foundry").mean() == 4 + ACE.mean() / 5
    assert parse("1d6xrr1", tool="foundry").mean() == ACE.mean() + Fraction(3, 5)


def test_the_reading_says_which_it_is():
    assert "each chain added up as one die" in read("5d10!!k3")[1]
    assert "each extra die on its own" in read("5d10!k3")[1]
    assert "keeping the highest 4, then exploding" in read("8d4kh4!")[1]
    assert isinstance(parse("5d10!k3"), Roll) and isinstance(parse("8d4kh4!"), Endless)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1d1!", "never ends"),
        ("3d6!>1k2", "never ends"),
        ("4d6!dh1", "no exact method"),
        ("1d6!*1d6!", "cannot be multiplied"),
        ("1d6!+2>=8", "more than one way"),
        ("4dFp1+(d3)d4*d%!>3", "more than one way"),
        ("1d6!=3", "more than one way"),
    ],
)
def test_nothing_is_cut_short(text, cause):
    with pytest.raises(DiceError, match=cause):
        parse(text)
