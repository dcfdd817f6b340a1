"""From the rules of a game to the graph of its states, and the loops in that graph."""

import sys
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from operator import mul
from typing import Any, NamedTuple

from rolltwice import limits
from rolltwice.checks import DiceError, Number, exact, quoted
from rolltwice.endless import Endless
from rolltwice.roll import Roll, checked_roll

END = 0


class Move(NamedTuple):
    """One choice in a game: collect `pays`, then go `to` another state, or end if that is None.

    With a `roll`, either or both may be a function of its outcome.
    """

    pays: Number | Callable[[int], Number] = 0
    to: Any = None
    roll: Roll | None = None


Moves = Callable[[Any], Mapping[str, Move]]


@dataclass(slots=True)
class Option:
    """A move with its states numbered. Each outcome has a next state, a payment and its ways.

    `total` counts all the ways, and `paid` sums the payments over them.
    """

    name: str
    after: tuple[int, ...]
    payments: tuple[int | Fraction, ...]
    ways: tuple[int, ...]
    total: int
    paid: int | Fraction


@dataclass(slots=True)
class Graph:
    """The number of every state that play can reach.

    By number: its options, all their next states, and a common multiple of their total ways.
    `denominators` has those of every option's `paid`.
    """

    numbers: dict[Any, int]
    options: list[list[Option]]
    after: list[tuple[int, ...]]
    ways: list[int]
    denominators: set[int]


def explore(start: Hashable, moves: Moves) -> Graph:
    """Follow every move from the start."""
    graph = Graph({None: END}, [[]], [()], [1], set())
    numbers, found, branches = graph.numbers, [], 0

    def number(state: Hashable) -> int:
        try:
            known = numbers.setdefault(state, new := len(numbers))
        except TypeError:
            raise DiceError(
                f"The state {quoted(state)} is not hashable. "
                "Build states from numbers, strings and tuples."
            ) from None
        if known == new:
            found.append(state)
        return known

    number(start)
    for state in found:
        choices = moves(state)
        if not isinstance(choices, (dict, Mapping)):
            raise DiceError(f"moves({quoted(state)}) must return {{name: Move}}, or {{}} to end.")
        options, ways = [], 1
        after: list[int] = []
        for name, move in choices.items():
            options.append(option := _option(state, name, move, number))
            after += option.after
            ways = lcm(ways, option.total)
            graph.denominators.add(option.paid.denominator)
        graph.options.append(options)
        graph.after.append(tuple(after))
        graph.ways.append(ways)
        branches += len(after)
        limits.check_states(len(numbers), branches)
    return graph


def _option(state: Any, name: str, move: Move, number: Callable[[Any], int]) -> Option:
    if not isinstance(move, Move) or (move.roll is None) == (
        callable(move.to) or callable(move.pays)
    ):
        raise DiceError(
            f"The move {quoted(name)} from {quoted(state)} must be Move(pays, to=state), or have "
            "a roll and a function of its outcome, as in Move(roll=d(6), to=lambda k: ...)."
        )
    pays, to, roll = move
    if roll is None:
        payment = _payment(pays)
        return Option(name, (number(to),), (payment,), (1,), 1, payment)
    outcomes = _finite(roll).ways()
    after = tuple(map(number, map(to, outcomes))) if callable(to) else (number(to),) * len(outcomes)
    total = sum(ways := tuple(outcomes.values()))
    if callable(pays):
        payments = tuple(map(_payment, map(pays, outcomes)))
        return Option(name, after, payments, ways, total, sum(map(mul, ways, payments)))
    payment = _payment(pays)
    return Option(name, after, (payment,) * len(ways), ways, total, payment * total)


def _payment(pays: object) -> int | Fraction:
    if type(pays) is int or type(pays) is Fraction:
        return pays
    if isinstance(pays, Roll):
        raise DiceError("To be paid a roll, write Move(roll=d(6), pays=lambda k: k).")
    return exact(pays, "A payment")


def _finite(roll: object) -> Roll:
    if isinstance(roll, Roll):
        return roll
    if isinstance(roll, Endless):
        raise DiceError(
            "A move's roll must have a largest and a smallest result. If every result from n up "
            "has the same effect, lowest(roll, n) changes nothing. To be paid the roll, pay "
            "roll.mean(). Or throw one die a move, and let an explosion lead to another throw."
        )
    return checked_roll(roll)


def components(start: int, after: Callable[[int], Iterable[int]]) -> list[list[int]]:
    """Group the states that can all reach one another. Each group comes after those it leads to.

    This is the path-based search for strongly connected components.

    >>> components(1, {1: [2], 2: [1, 3], 3: []}.get)
    [[3], [1, 2]]
    """
    groups: list[list[int]] = []
    waiting, place, group_starts = [start], {start: 0}, [0]
    path = [(start, iter(after(start)))]
    while path:
        here, untried = path[-1]
        for there in untried:
            if there not in place:
                place[there] = len(waiting)
                group_starts.append(len(waiting))
                waiting.append(there)
                path.append((there, iter(after(there))))
                break
            while group_starts[-1] > place[there]:
                group_starts.pop()
        else:
            path.pop()
            if group_starts[-1] == place[here]:
                groups.append(group := waiting[group_starts.pop() :])
                for state in group:
                    waiting.pop()
                    place[state] = sys.maxsize
    return groups


def is_loop(group: list[int], after: Iterable[int]) -> bool:
    """Whether play can return to one of the `components`, whose first state leads to `after`."""
    return len(group) > 1 or group[0] in after
