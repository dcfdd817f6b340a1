"""The total of some dice, after their rerolls, explosions, keeps and counts."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, partial
from math import prod
from typing import Any

from rolltwice.checks import DiceError
from rolltwice.combining import combine
from rolltwice.counting.sizes import hands_of
from rolltwice.endless import Endless
from rolltwice.limits import MOST_STEPS, STEPS_PER_HAND, check_work
from rolltwice.notation.meaning import Step, kept_ranks
from rolltwice.pool import Pool
from rolltwice.roll import Roll, as_roll
from rolltwice.rules import lowest

Exact = Roll | Endless
Steps = Sequence[Step]
Hand = tuple[int, ...]
# What each die that is left at the end is worth, if not its face.
Score = Callable[[int], int] | None
ENDLESS = ("explode", "chain", "penetrate")
THROWS = ("reroll", "explode")
BEYOND = "Notation has no exact method for this. In Python, end each explosion with times=."


def dice_total(fresh: Roll, count: int, steps: Steps) -> Any:
    """So many dice like `fresh`. What can be done to each die alone is done to just one."""
    if not all(_is_per_die(step) for step in steps if step.action in ("reroll", *ENDLESS)):
        raise DiceError("To repeat, a modifier must pick its dice only by what they show.")
    die = fresh
    while steps and steps[0].kind in ("reroll", "limit") and _is_per_die(steps[0]):
        die, steps = _changed(die, steps[0], fresh), steps[1:]
    fresh = die if any(step.alike for step in steps) else fresh
    if steps and steps[0].action == "chain":
        if any(step.kind in THROWS for step in steps[1:]):
            raise DiceError(BEYOND)
        return group_total([group_total([die], steps[:1], fresh)] * count, steps[1:])
    if count > 1 and all(map(_is_per_die, steps)):
        return count @ group_total([die], steps, fresh)
    return group_total([die] * count, steps, fresh)


def group_total(members: list[Any], steps: Steps, fresh: Roll | None = None) -> Any:
    """The total of the members. Dice thrown for a reroll or an explosion are like `fresh`."""
    if any(step.action in ("count", "lower") for step in steps):
        # Past the largest number that a step names, all results are alike.
        cap = 1 + max(pick.number for step in steps for pick in step.picks)
        members = [lowest(one, cap) if isinstance(one, Endless) else one for one in members]
    # The last steps may only change what each die is worth.
    cut = len(steps)
    while cut and steps[cut - 1].kind not in THROWS and not steps[cut - 1].by_rank:
        cut -= 1
    score = partial(_score, steps[cut:]) if steps[cut:] else None
    return _total(members, steps[:cut], score, fresh or members[0])


def _total(dice: list[Any], steps: Steps, score: Score, fresh: Roll) -> Any:
    """Choose a method. Only the last lists hands."""
    if any(kept_ranks(len(dice), steps[:done]) == range(0) for done in range(len(steps))):
        return as_roll(0)
    ranks = kept_ranks(len(dice), steps)
    if (score or ranks is None) and any(isinstance(die, Endless) for die in dice):
        raise DiceError(BEYOND)
    if ranks is not None:
        return Pool(*dice).keep(ranks, score)
    if steps[0].action == "explode" and steps[1:] and dice[0] == fresh:
        return _explode_first(dice[0], len(dice), steps, score)
    if any(step.action in ENDLESS for step in steps[:-1]):
        raise DiceError(BEYOND)
    if steps[-1].action in ENDLESS:
        return _explode_last(dice, steps, score, fresh)
    check_work("This roll", _most_hands(dice, steps, fresh) * (STEPS_PER_HAND + len(dice)))
    return _hand_by_hand(dice, steps, score or int, fresh)


def _is_per_die(step: Step) -> bool:
    return not step.by_rank and step.most is None


def _score(steps: Steps, face: int) -> int:
    """What one die is worth, after steps that limit it, keep it by its face, or count it."""
    count = None
    for step in steps:
        if step.kind == "keep" and step.takes(face) == (step.action == "drop"):
            return 0
        if step.kind == "limit":
            face = (max if step.action == "raise" else min)(face, step.picks[0].number)
        if step.kind == "count":
            after = {"count": 1, "failure": (count or 0) - 1, "botch": -1}[step.action]
            count = after if step.takes(face) else count or 0
    return face if count is None else count


def _faces(die: Roll, step: Step) -> list[int]:
    return list(filter(step.takes, die.outcomes()))


def _thrown(fresh: Roll, step: Step) -> Roll:
    """The die that a step throws. Rerolling until it clears is one throw without those faces."""
    return fresh.without(_faces(fresh, step)) if step.action == "reroll" else fresh


def _changed(die: Roll, step: Step, fresh: Roll) -> Any:
    if step.kind == "limit":
        return combine(partial(_score, [step]), die)
    again = _thrown(fresh, step)
    return combine(lambda face: again if step.takes(face) else face, die)


def _explode_last(dice: list[Roll], steps: Steps, score: Score, fresh: Roll) -> Any:
    """Each die that explodes adds a chain. One number holds the dice's total and how many do."""
    *before, step = steps
    if score and step.action == "chain":
        raise DiceError(BEYOND)
    worth, less = score or int, step.action == "penetrate"
    chain = fresh.explode(on=_faces(fresh, step), score=lambda face: worth(face - less))
    if dice == [fresh] and not (before or less):
        return chain
    base = 1 + len(dice) * 2 ** sum(one.kind == "explode" for one in before)
    both = _total(dice, before, lambda face: worth(face) * base + step.takes(face), fresh)
    return combine(lambda n: both.given(lambda k: k % base == n) // base + n @ chain, both % base)


def _explode_first(die: Roll, count: int, steps: Steps, score: Score) -> Any:
    """Every extra die is a die of its own. Just `count` of all the dice fail to explode."""
    on, then, ways = _faces(die, steps[0]), steps[1], die.ways()
    last, (how, number) = die.without(on), then.picks[0]
    by_rank = kept_ranks(count, [then]) is not None

    def kept(faces: list[int], held: list[int]) -> Any:
        """Find how many dice show each face that explodes, best first, until enough are held."""
        if not faces or len(held) == number:
            return _total([last] * count + list(map(as_roll, held)), steps[1:], score, die)
        face, *worse = faces
        # Each die that is already placed came after a run of throws of this face.
        others = sum(ways.values()) - sum(ways[one] for one in faces)
        runs = (count + len(held)) @ Roll({0: others, 1: ways[face]}).explode()
        shown = runs.clipped(0, number - len(held))
        return combine(lambda n: kept(worse, held + [face] * n), shown)

    if by_rank and then.action == "keep":
        check_work("This roll", min(MOST_STEPS, hands_of(len(on) + 1, number)) * STEPS_PER_HAND**2)
        return kept(on[::-1] if how == "h" else on, [])
    drops = by_rank and how == "l" and number <= count and all(k > last.bounds()[1] for k in on)
    rerolls = then.kind == "reroll" and _is_per_die(then) and not any(map(then.takes, on))
    if steps[2:] or not (drops or rerolls):
        raise DiceError(BEYOND)
    # The step touches no die that exploded, and those are independent of the others.
    exploded = die.explode(on=on, score=lambda face: (score or int)(face) * steps[0].takes(face))
    return _total([last] * count, [then], score, die) + count @ exploded


def _hand_by_hand(dice: list[Roll], steps: Steps, score: Callable[[int], int], fresh: Roll) -> Any:
    """Follow the steps from each hand that can be thrown. This serves any order of steps."""

    @cache
    def follow(done: int, hand: Hand) -> Any:
        if done == len(steps):
            return sum(map(score, hand))
        step, onward = steps[done], partial(follow, done + 1)
        if step.kind == "limit":
            return onward(tuple(_score([step], face) for face in hand))
        picked, others = _split(hand, step)
        if step.kind == "keep" or not picked:
            return onward(picked if step.action == "keep" else others)
        held, thrown = others if step.kind == "reroll" else hand, _thrown(fresh, step)
        return combine(lambda new: onward(tuple(sorted(held + new))), thrown.pool(len(picked)))

    return combine(partial(follow, 0), Pool(*dice))


def _split(hand: Hand, step: Step) -> tuple[Hand, Hand]:
    """The dice that the step picks, and the others."""
    union = Counter(filter(step.takes, hand))
    for how, number in step.picks:
        union |= Counter({"h": hand[::-1], "l": hand}.get(how, ())[:number])
    if step.most is not None and step.kind == "reroll" and len(union) > 1:
        raise DiceError("A limit on rerolls works here only with one face, as in `2d20r1=1`.")
    picked = sorted(union.elements())[: step.most]
    return tuple(picked), tuple(sorted((Counter(hand) - Counter(picked)).elements()))


def _most_hands(dice: list[Roll], steps: Steps, fresh: Roll) -> int:
    """A bound on the hands to follow: those thrown at first, and those after each new throw."""
    sides, held = len(fresh.outcomes()), len(dice)
    hands = prod(hands_of(len(die.outcomes()), n) for die, n in Counter(dice).items())
    for step in steps:
        faces, thrown = len(_faces(fresh, step)), step.most or held
        if step.kind not in THROWS:
            held = held if (ranks := kept_ranks(held, [step])) is None else len(ranks)
            continue
        if step.by_rank:
            thrown = min(thrown, sum(pick.number for pick in step.picks))
            hands += min(hands, hands_of(sides, held)) * hands_of(sides, thrown)
        elif step.most:
            hands += faces * hands_of(sides, max(held - 1, 0)) * hands_of(sides, thrown)
        else:
            # A face that earns a throw counts once for each result.
            hands += hands_of(sides + faces * (sides - 1), held)
        held += thrown * (step.kind == "explode")
    return min(MOST_STEPS, hands * ((len(steps) + 1) // 2))
