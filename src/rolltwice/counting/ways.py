"""A distribution as a table of counts: the number of ways to get each outcome."""

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import accumulate, starmap
from math import gcd, log2
from operator import mul
from typing import TypeAlias

# Ascending, with no zero entries.
Ways: TypeAlias = dict[int, int]


class Cumulative:
    """Running totals. Entry i of each list covers the i lowest outcomes."""

    def __init__(self, ways: Ways) -> None:
        self._ways = ways
        self.outcomes = list(ways)
        self.below = [0, *accumulate(ways.values())]
        self.total = self.below[-1]

    @cached_property
    def sum_below(self) -> list[int]:
        """Like `below`, with each way weighed by its outcome."""
        return [0, *accumulate(starmap(mul, self._ways.items()))]


def tally(pairs: Iterable[tuple[int, int]]) -> Ways:
    """Gather (outcome, ways) pairs that come in any order."""
    ways: Ways = {}
    for outcome, count in pairs:
        ways[outcome] = ways.get(outcome, 0) + count
    return {outcome: ways[outcome] for outcome in sorted(ways) if ways[outcome]}


def by_pairs(operation: Callable[[int, int], int], first: Ways, second: Ways) -> Ways:
    """Any operation on two independent rolls, straight from the definition."""
    ways: Ways = {}
    so_far = ways.get
    for a, m in first.items():
        for b, n in second.items():
            result = operation(a, b)
            ways[result] = so_far(result, 0) + m * n
    return {outcome: ways[outcome] for outcome in sorted(ways)}


def negated(ways: Ways) -> Ways:
    """The same roll with every sign changed, which swaps highest and lowest."""
    return {-outcome: count for outcome, count in reversed(ways.items())}


def bits_of(ways: Ways) -> float:
    """The length of the total number of ways."""
    return log2(sum(ways.values()))


def grid(ways: Ways) -> range:
    """The shortest evenly spaced run of integers that holds every outcome."""
    low, high = next(iter(ways)), next(reversed(ways))
    step = 1 if high - low < len(ways) else gcd(*[outcome - low for outcome in ways])
    return range(low, high + 1, step)


def gaps(points: range) -> int:
    """The number of steps from end to end. (`len` overflows on a very long range.)"""
    return (points.stop - 1 - points.start) // points.step


def is_fair(ways: Ways) -> bool:
    """Whether the outcomes are evenly spaced, with one way to get each."""
    return len(ways) == sum(ways.values()) == gaps(grid(ways)) + 1


def coefficients(ways: Ways, step: int) -> list[int]:
    """The counts from the lowest outcome to the highest, with a zero for each one skipped."""
    points = range(next(iter(ways)), next(reversed(ways)) + 1, step)
    return list(ways.values()) if len(points) == len(ways) else [ways.get(k, 0) for k in points]


def lay_out(counts: list[int], low: int, step: int) -> Ways:
    """Give a list of coefficients their outcomes back."""
    pairs = zip(range(low, low + step * len(counts), step), counts)
    return dict(pairs) if all(counts) else {k: count for k, count in pairs if count}
