"""Any rule of the reader's own, applied to independent rolls."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import product, starmap
from math import log2, prod
from typing import Any

from rolltwice import limits
from rolltwice.answers import printable
from rolltwice.checks import DiceError, quoted, whole
from rolltwice.counting.ways import Ways, tally
from rolltwice.endless import Endless, mixture
from rolltwice.pool import Pool
from rolltwice.protocol import AnyRoll
from rolltwice.roll import Roll, as_roll, common_multiple


def combine(rule: Callable[..., Any], *rolls: Roll | Pool | int) -> Any:
    """Any function of independent rolls. The rule returns a whole number, or a roll to make next.

    The rule gets a pool as one ascending tuple, and sees each different hand once.

    >>> coin = Roll({0: 1, 1: 1})
    >>> combine(lambda a, b: abs(a - b), coin, coin)
    Roll({0: 1, 1: 1})
    >>> combine(lambda heads: coin if heads else 0, coin)
    Roll({0: 3, 1: 1})
    """
    numbers: Ways = {}
    follow_ups: dict[Roll, int] = {}
    endless: dict[Endless, int] = {}
    held = 0
    for result, count in _results(rule, rolls):
        if type(result) is not int:
            if isinstance(result, Roll):
                if not (earlier := follow_ups.get(result, 0)):
                    held += len(result.outcomes())
                    limits.check_follow_ups(held)
                follow_ups[result] = earlier + count
                continue
            if isinstance(result, Endless):
                endless[result] = endless.get(result, 0) + count
                limits.check_endless(parts=len(endless))
                continue
            result = whole(result, "The rule's result")
        numbers[result] = numbers.get(result, 0) + count
    if endless:
        plain = [(sum(numbers.values()), Roll(numbers))] if numbers else []
        return mixture(plain + [(n, roll) for roll, n in (*follow_ups.items(), *endless.items())])
    return Roll.from_ways(
        _mixed(numbers, follow_ups, held) if follow_ups else tally(numbers.items())
    )


def chances(rule: Callable[..., Hashable], *rolls: Roll | Pool | int) -> dict[Any, Fraction]:
    """Like `combine`, for a rule whose results are words, tuples or other labels.

    >>> chances(lambda k: "hit" if k > 1 else "miss", Roll({1: 1, 2: 2}))
    {'hit': Fraction(2, 3), 'miss': Fraction(1, 3)}
    """
    ways: dict[Any, Any] = {}
    for result, count in _results(rule, rolls):
        try:
            ways[result] = ways.get(result, 0) + count
        except TypeError:
            raise DiceError(f"{quoted(result)} cannot be a label. Use text or a tuple.") from None
    total = sum(ways.values())
    follow_ups = [as_roll(result) for result in ways if isinstance(result, AnyRoll)]
    limits.check_follow_ups(sum(len(roll.outcomes()) for roll in follow_ups))
    for roll in follow_ups:
        count = ways.pop(roll)
        for outcome, chance in roll.pmf().items():
            ways[outcome] = ways.get(outcome, 0) + count * chance
    labels = list(ways)
    with suppress(TypeError):
        labels = sorted(labels)
    return {label: printable(Fraction(ways[label], total)) for label in labels}


def _results(rule: Callable[..., Any], rolls: tuple[object, ...]) -> Iterator[tuple[Any, int]]:
    """What the rule gives for each combination of its arguments, and in how many ways."""
    if not callable(rule):
        raise DiceError("The rule comes first, as a function: combine(max, d(6), d(8)).")
    # For each argument, {what the rule is handed: the number of ways}.
    parts: list[Mapping[Any, int]] = []
    combinations = 1
    for roll in rolls:
        parts.append(roll.hands() if isinstance(roll, Pool) else as_roll(roll).ways())
        combinations *= len(parts[-1])
        if combinations > limits.MOST_COMBINATIONS:
            break
    bits = sum([log2(sum(part.values())) for part in parts])
    limits.check_combinations(combinations, bits)
    counts = map(prod, product(*[part.values() for part in parts]))
    return zip(starmap(rule, product(*parts)), counts)


def _mixed(numbers: Ways, follow_ups: dict[Roll, int], held: int) -> Ways:
    """Share each follow-up roll's ways among its outcomes, over a common denominator."""
    parts = [(roll.ways(), count) for roll, count in follow_ups.items()]
    totals = [sum(ways.values()) for ways, _ in parts]
    outcomes = set(numbers).union(*[ways for ways, _ in parts])
    scale = common_multiple(totals, len(outcomes))
    limits.check_follow_ups(held, log2(scale), log2(max(totals)))
    mixed = {k: scale * numbers.get(k, 0) for k in sorted(outcomes)}
    for (ways, count), total in zip(parts, totals):
        share = count * scale // total
        for outcome, n in ways.items():
            mixed[outcome] += share * n
    return mixed
