"""Go through a pool of like or unlike dice face by face, from the top, without listing its throws.

At each face, decide how many of the dice not yet placed show it. Two partial throws that leave
the same dice unplaced have the same future, so their tallies can be added and carried on as one.
Below 9, a d12 is just a d8, so unlike dice become alike as the faces fall, and few states arise.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from math import comb, prod
from typing import Any

from rolltwice.counting.ways import Ways

# Each kind of die, with how many of it are thrown.
Groups = Sequence[tuple[Ways, int]]


def faces_of(groups: Groups) -> list[int]:
    """Every face of any die, from the top down."""
    return sorted({face for ways, _ in groups for face in ways}, reverse=True)


def deal(
    groups: Groups, start: Any, advance: Callable[[Any, int, int, int], Any], cap: int, spare: int
) -> Iterator[Any]:
    """Yield tallies that together cover every throw once.

    A tally is anything that can be added to another and multiplied by a number of ways. After each
    face, `advance(tally, face, shown, left)` updates it, where `shown` dice show the face (counted
    no further than `cap`) and `left` are lower. The lowest `spare` dice are never told apart.
    """
    dice = [list(ways.items()) for ways, _ in groups]
    totals = [sum(ways.values()) for ways, _ in groups]
    # A state is one number. Its digits are `shown`, `left`, and then the dice left of each kind.
    base = sum(n for _, n in groups) + 1
    places = [base**kind for kind in range(2, len(groups) + 2)]
    states: dict[int, Any] = defaultdict(type(start))
    states[sum([n * (place + base) for (_, n), place in zip(groups, places)])] = start
    choices = cache(_choices)
    for face in faces_of(groups):
        showing = [kind for kind, die in enumerate(dice) if die and die[-1][0] == face]
        for kind in showing:
            ways, place = dice[kind].pop()[1], places[kind]
            totals[kind] -= ways
            # Placing dice leads to a smaller state, which has had its turn already.
            for state in sorted([state for state in states if state // place % base]):
                some, left, room = state // place % base, state // base % base, cap - state % base
                # Dice with no lower face must show this one.
                tally, least = (states[state], 1) if dice[kind] else (states.pop(state), some)
                for n, weight in enumerate(choices(some, ways)[least:], least):
                    after = state - n * (place + base) + (n if n < room else room)
                    if spare and left - n <= spare:
                        rest = prod([t ** (after // p % base) for t, p in zip(totals, places)])
                        states[after % base] += tally * (weight * rest)
                    else:
                        states[after] += tally * weight
        # Kinds that now have the same faces left become one kind.
        moves = []
        for kind in showing:
            if dice[kind] and dice.count(dice[kind]) > 1:
                die, dice[kind] = dice[kind], []
                moves.append((places[kind], places[dice.index(die)]))
        before, states = states, defaultdict(type(start))
        for state, tally in before.items():
            shown, left = state % base, state // base % base
            for place, alike in moves:
                state += state // place % base * (alike - place)
            if left:
                states[state - shown] += advance(tally, face, shown, left)
            else:
                yield advance(tally, face, shown, left)


def _choices(dice: int, ways: int) -> list[int]:
    """For each n, the ways for n of the dice to show a face that one die shows in so many ways."""
    row = [1]
    for n in range(dice):
        row.append(row[-1] * ways * (dice - n) // (n + 1))
    return row


def most_steps(groups: Groups, spare: int, cap: int = 0) -> int:
    """A bound on the number of tallies that `deal` adds."""
    dice = sorted(((list(ways.items()), n) for ways, n in groups), key=lambda pair: -len(pair[0]))
    # A die belongs to the family of the first that it matches on all its own faces.
    spans = [
        (next(i for i, (big, _) in enumerate(dice) if big[: len(die)] == die), die, n)
        for die, n in dice
    ]
    needed, steps = sum(n for _, n in groups) - spare, 0
    for face in faces_of(groups):
        families: Counter[int] = Counter()
        for family, die, n in spans:
            if die[0][0] <= face <= die[-1][0]:
                families[family] += n
        states = prod(n + 1 for n in families.values())
        states = min(states, comb(needed + len(families), needed))
        # Between one family and the next, a state also says how many dice show the face.
        shown = min(cap, families.total() - max(families.values()))
        steps += states * families.total() * (1 + shown // 4)
    return steps
