"""The distribution of the total paid, when every state's move is fixed."""

from math import lcm, log2
from typing import Any

from rolltwice.checks import DiceError, quoted
from rolltwice.endless import from_generating_function
from rolltwice.roll import Roll
from rolltwice.stopping.equations import eliminate
from rolltwice.stopping.graph import END, Option, components, is_loop
from rolltwice.stopping.induction import Play
from rolltwice.stopping.sizes import check_totals, checked_order


def winnings(start: int, play: Play) -> Any:
    """The total from `start`, given that it settles."""
    paying: dict[int, Option] = {}
    loops = False
    for group in components(start, play.after):
        own = {state: play.best[state] for state in group if state in play.best}
        # Once nothing more can be paid, the game is as good as over, even if it goes on.
        if any(any(o.payments) or any(n in paying for n in o.after) for o in own.values()):
            paying |= own
            loops |= is_loop(group, play.after(group[0]))
    for payment in {pay for option in paying.values() for pay in option.payments}:
        if payment.denominator != 1:
            raise DiceError(
                f"A roll shows whole numbers, but this game can pay {quoted(payment)}. "
                "Count the payments in a smaller unit, such as pennies."
            )
    return _with_loops(start, paying) if loops else _without_loops(start, paying)


def _without_loops(start: int, moves: dict[int, Option]) -> Any:
    """Follow play forward, counting the ways to reach each state with each total."""
    scales: dict[int, int] = {}
    for state, move in moves.items():
        scales[state] = move.total * lcm(*{scales.get(n, 1) for n in move.after})
    check_totals(start, moves, (scale := scales.get(start, 1)).bit_length())
    reached = {start: {0: scale}}
    for state, move in reversed(moves.items()):
        each_way = {total: ways // move.total for total, ways in reached.pop(state).items()}
        for there, payment, count in zip(move.after, map(int, move.payments), move.ways):
            totals = reached.setdefault(there if there in moves else END, {})
            for total, ways in each_way.items():
                totals[total + payment] = totals.get(total + payment, 0) + count * ways
    (ended,) = reached.values()
    return Roll.from_ways(dict(sorted(ended.items())))


def _with_loops(start: int, moves: dict[int, Option]) -> Any:
    """Find the generating function, as one polynomial over another.

    Each state has G = the mean of z**payment × the next G. With z a large power of 2 these are
    equations in whole numbers, and the coefficients are the digits of the answer in base z.
    """
    lowest = {state: int(min(0, *move.payments)) for state, move in moves.items()}
    width = int(sum([log2(2 * move.total) for move in moves.values()])) + 3
    degree = sum([int(max(0, *move.payments)) - lowest[s] for s, move in moves.items()])
    order = checked_order(moves, width * (degree + 1))
    rows: dict[int, dict[int, int]] = {state: {} for state in moves}
    for state, move in moves.items():
        for there, payment, ways in zip(move.after, map(int, move.payments), move.ways):
            key = there if there in moves else END
            weight = ways << width * (payment - lowest[state])
            rows[state][key] = rows[state].get(key, 0) + weight
    ending = {state: row.pop(END, 0) for state, row in rows.items()}
    totals = {state: move.total << -width * lowest[state] for state, move in moves.items()}
    above, below = eliminate(rows, totals, order).solve(ending, {})
    shift = sum(lowest.values())
    return _quotient(_digits(above[start], width, shift), _digits(below, width, shift))


def _digits(number: int, width: int, power: int) -> dict[int, int]:
    """The nonzero digits in base 2**width, which may be negative, with powers from `power` up."""
    places, half = number.bit_length() // width + 2, 1 << width - 1
    # Adding half the base to every digit makes them all positive.
    text = f"{number + int(f'{half:b}' * places, 2):0{width * places}b}"
    digits = [int(text[at : at + width], 2) - half for at in range(0, len(text), width)]
    return {k: digit for k, digit in enumerate(reversed(digits), power) if digit}


def _quotient(above: dict[int, int], below: dict[int, int]) -> Any:
    """The powers in `below` are the totals that laps of the loops can add."""
    if min(below) < 0 < max(below):
        raise DiceError(
            "Loops can take this game's total as high, and as low, as you like, and no roll here "
            "holds such a total. Use value for its mean, or put the total in the state and cap it."
        )
    if min(below) < 0:
        return -_quotient(*[{-k: n for k, n in part.items()} for part in (above, below)])
    if max(below) == 0:
        return Roll.from_ways(dict(sorted(above.items())))
    top, bottom = (
        [part.get(k, 0) for k in range(min(part), max(part) + 1)] for part in (above, below)
    )
    return from_generating_function(Roll, top, bottom, min(above))
