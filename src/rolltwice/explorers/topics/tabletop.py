"""Explorers for players and designers."""

from fractions import Fraction

from rolltwice import Roll, advantage, d, disadvantage
from rolltwice.display import points
from rolltwice.display.charts import Axis, Trace, chart
from rolltwice.display.colours import ADVANTAGE, DISADVANTAGE, OTHER, PLAIN, SECOND, SPARE
from rolltwice.display.words import amount, decimal, odds, runs, spread
from rolltwice.explorers.engine import Menu, Note, Slider, Text, View, explorer
from rolltwice.explorers.topics.common import SUCCESS_AXIS, TARGET_AXIS
from rolltwice.explorers.topics.typed import read_as, read_box
from rolltwice.notation.meaning import bonus as flat_bonus

ARMOUR = range(5, 31)
ATTACK_ROLLS = {
    "plain": (d(20), PLAIN),
    "advantage": (advantage(d(20)), ADVANTAGE),
    "disadvantage": (disadvantage(d(20)), DISADVANTAGE),
}
WEAPONS = {text: {"weapon": text} for text in ("1d4", "1d8", "1d12", "2d6", "1d8+1d6", "2d6ro<=2")}


def mean_damage(attack: Roll, needed: int, dice: Fraction, flat: int) -> Fraction:
    """One attack. A natural 1 misses, and a natural 20 hits with its damage dice rolled twice."""
    hits = attack.at_least(min(20, max(2, needed)))
    return hits * (dice + flat) + attack.chance(20) * dice


@explorer(
    "When does −5 to hit for +10 damage pay?",
    armour=Slider("Armour class", ARMOUR, 15),
    to_hit=Slider("Bonus to hit", range(16), 7),
    weapon=Text("Damage", "2d6", examples=WEAPONS),
    bonus=Slider("Bonus to damage", range(21), 4),
    attacks=Slider("Attacks per round", range(1, 5), 2),
    rolled=Menu("Attack roll", {name: name for name in ATTACK_ROLLS}, "plain"),
)
def power_attack(
    armour: int, to_hit: int, weapon: str, bonus: int, attacks: int, rolled: str
) -> View:
    damage = read_box("weapon", weapon)
    typed_bonus = flat_bonus(damage.meaning)
    dice, flat = damage.roll.mean() - typed_bonus, bonus + typed_bonus
    attack, style = ATTACK_ROLLS[rolled]
    usual = {ac: attacks * mean_damage(attack, ac - to_hit, dice, flat) for ac in ARMOUR}
    traded = {ac: attacks * mean_damage(attack, ac - to_hit + 5, dice, flat + 10) for ac in ARMOUR}
    traces = [
        Trace("usual attack", list(usual.items()), style),
        Trace("−5 and +10", list(traded.items()), SECOND),
    ]
    gain = traded[armour] - usual[armour]
    verdict = "Take the trade" if gain > 0 else "Do not take the trade" if gain else "It is even"
    pays = runs(ac for ac in ARMOUR if traded[ac] > usual[ac])
    hit = Note(
        f"With the bonus, a hit averages {decimal(dice + flat)}. A critical hit doubles all but "
        f"{decimal(flat)} of that, and averages {decimal(2 * dice + flat)}."
    )
    return View(
        chart(
            Axis("armour class", "whole"), Axis("mean damage per round", zero=True), traces, armour
        ),
        f"{verdict}. Against armour class {armour} a round averages {amount(usual[armour])} as "
        f"usual, and {amount(traded[armour])} with the trade. Armour classes on the chart at which "
        f"the trade pays: {pays or 'none'}.",
        beside={"weapon": [read_as(damage), hit]},
    )


MECHANICS = {
    "1d20": ("one d20", d(20), PLAIN),
    "2d10": ("2d10, added", 2 @ d(10), SPARE[3]),
    "3d6": ("3d6, added", 3 @ d(6), SECOND),
    "middle": ("the middle of three d20", d(20).ranked(2, of=3), OTHER),
    "4d6kh3": ("the best three of 4d6", d(6).keep_highest(3, of=4), OTHER),
}


@explorer(
    "What does a bonus buy?",
    mechanic=Menu("Mechanic", {name: words for name, (words, *_) in MECHANICS.items()}, "3d6"),
    bonus=Slider("Bonus", range(-5, 6), 2),
    target=Slider("Target", range(1, 26), 11),
)
def mechanics(mechanic: str, bonus: int, target: int) -> View:
    (words, roll, style), targets = MECHANICS[mechanic], range(1, 26)
    traces = [
        Trace("with the bonus", points.at_least(roll + bonus, targets), SPARE[5]),
        Trace("no bonus", points.at_least(roll, targets), style),
    ]
    return View(
        chart(TARGET_AXIS, SUCCESS_AXIS, traces, marker=target),
        f"With {words} (mean {decimal(roll.mean(), 2)}, standard deviation "
        f"{spread(roll.variance())}), a bonus of {'−' if bonus < 0 else '+'}{abs(bonus)} takes the "
        f"chance of {target} or more from {odds(roll.at_least(target))} to "
        f"{odds(roll.at_least(target - bonus))}.",
    )
