"""How many throws it takes for something to happen. Each answer is a roll like any other."""

from collections.abc import Collection, Sequence
from itertools import combinations, pairwise
from typing import Any

from rolltwice import limits
from rolltwice.checks import DiceError, quoted, whole
from rolltwice.counting import polynomial, ratios
from rolltwice.counting.ratios import Ratio
from rolltwice.counting.ways import coefficients, grid, lay_out
from rolltwice.endless import Endless
from rolltwice.endless.recipes import Mixed, Plain, Recipe
from rolltwice.endless.roll import made, ways_of, worked_out
from rolltwice.roll import Roll, checked_roll


def throws_until(die: Roll | Endless, pattern: Sequence[int | Collection[int]] | int) -> Any:
    """The throws until the last few spell out a pattern. A set in it matches any of its faces.

    >>> from rolltwice import d
    >>> throws_until(d(6), [6, 6]).mean(), throws_until(d(6), [{5, 6}]).mean()
    (Fraction(42, 1), Fraction(3, 1))
    """
    die = die if isinstance(die, Endless) else checked_roll(die)
    wanted = _steps(pattern)
    ways, total = ways_of(die, set().union(*wanted))
    steps = [frozenset(faces & ways.keys()) for faces in wanted]
    for faces, possible in zip(wanted, steps):
        if not possible:
            raise DiceError(
                f"This roll never shows {quoted(faces if len(faces) != 1 else min(faces))}, so "
                "the wait never ends. Use faces that can come up."
            )
    if any(a & b for a, b in combinations(set(steps), 2)):
        raise DiceError(
            "Two throws of this pattern share some of their faces but not all. Make them the same "
            "or separate, or describe the wait as a game for rolltwice.stopping.solve."
        )
    limits.check_size("This wait", len(steps), len(steps) * total.bit_length())
    # Throw the pattern after any run of throws that lacks it. It first appears at the end, or
    # j throws early, and that needs the pattern to match itself when slid along by j.
    weight, early = total ** len(steps), []
    for j, step in enumerate(reversed(steps)):
        early.append(weight * (steps[j:] == steps[: len(steps) - j]))
        weight = weight * sum(ways[face] for face in step) // total
    bottom = [a - b for a, b in zip([*early, weight], [0, *early])]
    return made(Plain(ratios.over({len(steps): 1}, dict(enumerate(bottom)))), Roll)


def _steps(pattern: object) -> list[set[int]]:
    """For each throw of a pattern, the faces that match it."""
    if isinstance(pattern, str | bytes | set | frozenset | dict):
        raise DiceError(
            f"A pattern is a list of faces in order, not {quoted(pattern)}. Write [5, 6] for a 5 "
            "and then a 6, or [{5, 6}] for either."
        )
    listed = _collected(pattern)
    if not len(listed):
        raise DiceError("The pattern is empty. Give at least one face, as in [6].")
    whole(len(listed), "The length of a pattern", most=limits.MOST_PATTERN)
    steps = list(map(_collected, listed))
    limits.check_pass("This pattern", sum(map(len, steps)))
    return [{whole(face, "A face") for face in faces} for faces in steps]


def _collected(faces: object) -> Collection[Any]:
    return faces if type(faces) is not int and isinstance(faces, (list, Collection)) else [faces]


def throws_to_reach(die: Roll | Endless, target: int) -> Any:
    """The throws until the running total is `target` or more. No throw may be negative.

    >>> from rolltwice import d
    >>> throws_to_reach(d(6), 3)
    Roll({1: 24, 2: 11, 3: 1})
    """
    die = die if isinstance(die, Endless) else checked_roll(die)
    target, (low, high) = whole(target, "The target"), die.bounds()
    if target <= 0:
        return Roll({0: 1})
    if low is None or low < 0 or high == 0:
        raise DiceError(
            "This roll can be negative, or is always 0, so the wait may never end or have no exact "
            "answer. To count a negative throw as 0, use highest(roll, 0)."
        )
    ways = (die.clipped(0, target) if isinstance(die, Endless) else die).ways()
    misses = ways.pop(0, 0)
    hits = sum(ways.values())
    limits.check_reach(ways, target)
    # short[n] counts the runs of n throws, none of them 0, that stay short of the target. The row
    # counts them by their totals, from the least possible up.
    least, step, row, short = min(ways), grid(ways).step, [1], []
    useful = coefficients({k: n for k, n in ways.items() if k < target or k == least}, step)
    for room in range(target, 0, -least):
        row = row[: -(-room // step)]
        short.append(sum(row))
        row = polynomial.product(row, useful)
    needed, later = [], 1
    for after, before in pairwise([0, *reversed(short)]):
        needed.append((before * hits - after) * later)
        later *= hits
    counts = lay_out(needed[::-1], 1, 1)
    if not misses:
        return Roll.from_ways(counts)
    # Each of those throws comes after its own wait, through any number of misses.
    waits = [(count, _waiting(hits, misses, n)) for n, count in counts.items()]
    return made(Plain(ratios.mixed(waits)), Roll)


def throws_to_see_all(die: Roll) -> Any:
    """The throws until every face has come up.

    >>> from rolltwice import d
    >>> throws_to_see_all(d(6)).mean()
    Fraction(147, 10)
    """
    if isinstance(die, Endless):
        raise DiceError(f"A roll without end always has a face still to show. {die.way_out}")
    counts = list(checked_roll(die).ways().values())
    total = sum(counts)
    limits.check_endless(len(counts) ** 2)
    if total == len(counts):
        bottom = {f: 1 for seen in range(total) for f in _waiting(total - seen, seen).bottom}
        return made(Plain(Ratio({total: 1}, bottom)), Roll)
    limits.check_endless(parts=min(total, 2 ** len(counts)))
    # Inclusion and exclusion gives the last face to come from the first of each set of faces.
    signs = ratios.times({0: -1}, {((0, 1), (n, -1)): counts.count(n) for n in set(counts)})
    waits: list[tuple[int, Recipe]] = [
        (sign, Plain(_waiting(n, total - n))) for n, sign in signs.items() if n
    ]
    return made(Plain(worked_out(Mixed(waits))), Roll)


def _waiting(hits: int, misses: int, times: int = 1) -> Ratio:
    """The wait until a throw has hit so many times."""
    bottom = {ratios.factor({0: hits + misses, 1: -misses}): times} if misses else {}
    return Ratio({times: 1}, bottom)
