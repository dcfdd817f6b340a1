"""Measure a game, so that one which is too large is refused before any arithmetic."""

from math import comb, gcd, log2

from rolltwice import limits
from rolltwice.stopping.equations import Links, Order, removals
from rolltwice.stopping.graph import END, Graph, Option, is_loop

WINNINGS = "The distribution of these winnings"


def checked_loops(graph: Graph, groups: list[list[int]]) -> dict[int, Order]:
    """Check a game for `solve`, and give the order for each loop, under its first state."""
    # A value is about as long as the rolls on its longest path. Each loop so far, each size of roll
    # and each denominator may also bring in primes of its own.
    path, shared = list(map(log2, graph.ways)), sum(map(log2, {*graph.ways, *graph.denominators}))
    orders, widest, held, steps = {}, max(path), 0.0, 0.0
    for group in groups:
        after = graph.after[first := group[0]]
        if is_loop(group, after):
            inside, after = set(group), tuple({n for state in group for n in graph.after[state]})
            links = {state: inside.intersection(graph.after[state]) for state in group}
            bits = sum([path[state] for state in group])
            choices = sum([len(graph.options[state]) > 1 for state in group])
            orders[first], steps = _ordered(links, choices, bits, steps)
            shared, widest = shared + bits, max(widest, bits)
        longest = 0.0
        for there in after:
            if path[there] > longest:
                longest = path[there]
        for state in group:
            path[state] += longest
            held += path[state] + shared
    mean, branches = held / len(path), sum(map(len, graph.after))
    steps += limits.work(branches, mean, widest) + limits.work(1, top := max(path) + shared, top)
    limits.check_game("This game", 2 * len(path), mean, steps)
    return orders


def checked_order(moves: dict[int, Option], bits: int) -> Order:
    """Check winnings with loops, whose equations have numbers so long, and give their order."""
    links = {state: moves.keys() & move.after for state, move in moves.items()}
    order, steps = _ordered(links, 0, bits := min(bits, limits.MOST_BITS), 0)
    limits.check_game(WINNINGS, len(moves), bits, steps)
    return order


def check_totals(start: int, moves: dict[int, Option], bits: int) -> None:
    """Check winnings without loops, by the most totals with which play can reach each state.

    There are no more than the paths, the points in their range, or the mixtures of payments.
    """
    payments = {payment for move in moves.values() for payment in move.payments} - {0}
    unit, sizes = gcd(*map(int, payments)) or 1, (len(moves), len(payments))
    mixtures = min(comb(sum(sizes), min(*sizes, 30)), limits.MOST_STEPS)
    lows, highs, totals, steps = {start: 0}, {start: 0}, {start: 1}, 0.0
    for state, move in reversed(moves.items()):
        steps += limits.work(3 * totals[state] * len(move.after), bits, log2(move.total))
        for there, payment in zip(move.after, map(int, move.payments)):
            there = there if there in moves else END
            low, high = lows[state] + payment, highs[state] + payment
            lows[there] = low = min(low, lows.get(there, low))
            highs[there] = high = max(high, highs.get(there, high))
            paths = totals.get(there, 0) + totals[state]
            totals[there] = min(paths, (high - low) // unit + 1, mixtures)
    limits.check_game(WINNINGS, sum(totals.values()), bits, steps)


def _ordered(links: Links, choices: int, bits: float, steps: float) -> tuple[Order, float]:
    """The order for a loop's equations, and so many `steps` with theirs added."""
    order, (each, spreading) = {}, limits.loop_steps(choices, bits)
    for state, users, terms in removals(links):
        order[state], steps = users, steps + each * terms
        # Far past the limit, even finding the order would take too long.
        if steps + spreading > limits.MOST_STEPS:
            break
    return order, steps + spreading
