"""Work out the roll that a meaning describes."""

import operator
from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from math import lcm
from typing import Any

from rolltwice.checks import DiceError, whole
from rolltwice.combining import combine
from rolltwice.limits import MOST_DICE_IN_TEXT, MOST_STEPS_IN_TEXT, budget
from rolltwice.notation.dice import BEYOND, Exact, Steps, dice_total, group_total
from rolltwice.notation.meaning import COMPARISONS, Call, Dice, Faces, Group, Node, Pick
from rolltwice.roll import Roll, as_roll, common_multiple
from rolltwice.rules import advantage, d, disadvantage

# Each of these keeps the scale that its parts share.
RULES: dict[str, Callable[..., Exact]] = {
    "+": operator.add,
    "-": operator.sub,
    "%": lambda a, b: _by_pairs(operator.mod, a, b),
    "rem": lambda a, b: _by_pairs(lambda x, y: x - y * int(Fraction(x, y)), a, b),
    "neg": operator.neg,
    "abs": abs,
    "adv": advantage,
    "dis": disadvantage,
}


def roll_of(node: Node) -> Exact:
    """The roll, for a node that is whole. All its parts share one allowance of work."""
    with budget(MOST_STEPS_IN_TEXT):
        return _scaled(node)[0]


def _scaled(node: Node) -> tuple[Exact, int]:
    """A roll and a scale. The node's outcomes are the roll's, divided by the scale."""
    match node:
        case Dice(number, sides, steps):
            size = as_roll(0) if isinstance(sides, Faces) else _whole(sides, "The number of sides")
            count = _whole(number, "The number of dice")
            return _given(partial(_dice, node), count, size, _target(steps)), 1
        case Group(members, steps):
            rolls, scale = _common(members)
            if scale > 1 and not all(step.by_rank for step in steps):
                raise DiceError("Round each roll of this group first, as in `floor(d6/2)`.")
            return _given(lambda k: group_total(rolls, _aimed(steps, k)), _target(steps)), scale
        case Call(name, parts):
            return _call(name, parts)
    top, scale = node.as_integer_ratio()
    return as_roll(top), scale


def _call(name: str, parts: Sequence[Node]) -> tuple[Exact, int]:
    if name in ("*", "/"):
        (a, scale), (b, other) = map(_scaled, parts)
        if name == "/":
            outcomes = _divisor(b).outcomes()
            multiple = common_multiple(outcomes, len(outcomes))
            b, other = other * multiple // _divisor(b), multiple
        return a * b, scale * other
    if name in RULES:
        rolls, scale = _common(parts)
        return RULES[name](*rolls), scale
    if name in COMPARISONS:
        lead = operator.sub(*_common(parts)[0])
        signs = {-1: lead.at_most(-1), 0: lead.chance(0), 1: lead.at_least(1)}
        passes = sum(chance for sign, chance in signs.items() if COMPARISONS[name](sign, 0))
        return Roll({0: 1 - passes, 1: passes}), 1
    # Dividing and rounding in one go needs no common multiple of the divisor's outcomes.
    if isinstance(parts[0], Call) and parts[0].name == "/" and name != "//":
        parts = parts[0].parts
    (top, bottom), _ = _common(parts if len(parts) == 2 else [parts[0], 1])
    return _rounded(name, top, _divisor(bottom)), 1


def _common(nodes: Sequence[Node]) -> tuple[list[Exact], int]:
    """Some nodes' rolls, all on one scale."""
    scaled = list(map(_scaled, nodes))
    scale = lcm(*(own for _, own in scaled))
    return [roll if own == scale else roll * (scale // own) for roll, own in scaled], scale


def _rounded(name: str, top: Exact, bottom: Roll) -> Any:
    if name == "ceil":
        return -(-top // bottom)
    if name == "round":
        return (2 * top // bottom + 1) // 2
    if name == "trunc" and (top.at_most(-1) or bottom.at_most(-1)):
        return _by_pairs(lambda x, y: int(Fraction(x, y)), top, bottom)
    return top // bottom


def _by_pairs(division: Callable[[int, int], int], top: Exact, bottom: Exact) -> Any:
    if not isinstance(top, Roll):
        raise DiceError(BEYOND)
    return combine(division, top, _divisor(bottom))


def _divisor(roll: Exact) -> Roll:
    if roll.chance(0) or not isinstance(roll, Roll):
        raise DiceError("Divide by something that is never 0, and that does not explode.")
    return roll


def _whole(node: Node, name: str) -> Roll:
    roll, scale = _scaled(node)
    if not isinstance(roll, Roll) or any(outcome % scale for outcome in roll.outcomes()):
        raise DiceError(f"{name} must be a whole number, with a largest value.")
    return roll // scale if scale > 1 else roll


def _given(rule: Callable[..., Exact], *rolls: Roll) -> Any:
    """Like `combine`, but with nothing to mix when each roll is a plain number."""
    numbers = [number for roll in rolls for number in roll.outcomes()]
    return rule(*numbers) if len(numbers) == len(rolls) else combine(rule, *rolls)


def _dice(node: Dice, count: int, sides: int, target: int) -> Any:
    if not whole(count, "The number of dice", least=0, most=MOST_DICE_IN_TEXT):
        return as_roll(0)
    die = Roll(Counter(node.sides.faces)) if isinstance(node.sides, Faces) else d(sides)
    top = {Pick("top", 0): Pick("=", sides)}
    steps = [step._replace(picks=tuple(top.get(p, p) for p in step.picks)) for step in node.steps]
    return dice_total(die, count, _aimed(steps, target))


def _target(steps: Steps) -> Roll:
    """Dice are counted only once, so at most one step has a target."""
    return _whole(next((step.target for step in steps if step.target), 0), "The target")


def _aimed(steps: Steps, target: int) -> Steps:
    return [step.shifted(target) if step.target else step for step in steps]
