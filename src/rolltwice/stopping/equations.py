"""Exact linear equations, one for each state, solved by removing the states one at a time."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from heapq import heapify, heappop, heappush
from math import gcd, lcm
from operator import mul
from typing import NamedTuple

Values = Mapping[int, int | Fraction]
Links = dict[int, set[int]]
# The states in order of removal, each with those whose equations may use it by then.
Order = dict[int, set[int]]


class Scaled(NamedTuple):
    """A fraction for each state, `tops[state] / scale`, not in lowest terms."""

    tops: dict[int, int]
    scale: int


class Equations(NamedTuple):
    """`totals[i]` x[i] = constants[i] + the sum of `rows[i][j]` x[j], ready for any constants.

    Each row uses only the states after it, and the `free` ones. A free state stands for a loop
    with no way out: its equation has become 0 = its constant. In each of the `substitutions`,
    equation `into` became (`kept` × itself + `added` × equation `source`) / `divisor`.
    """

    rows: dict[int, dict[int, int]]
    totals: dict[int, int]
    free: list[int]
    substitutions: list[tuple[int, int, int, int, int]]
    determinant: int

    def carried(self, constants: Values, times: int = 1) -> dict[int, int]:
        """The constants, × `times` × the determinant, through the same substitutions as the rows.

        By Cramer's rule, that scale makes every division exact.
        """
        scale = times * self.determinant
        result = {state: int(constant * scale) for state, constant in constants.items()}
        for into, source, kept, added, divisor in self.substitutions:
            result[into] = (kept * result[into] + added * result[source]) // divisor
        return result

    def solve(self, constants: Values, free: Values) -> Scaled:
        """The unknowns, given the constants and the values of any free states that are not 0."""
        times = lcm(*{number.denominator for number in [*constants.values(), *free.values()]})
        carried, scale = self.carried(constants, times), times * self.determinant
        known = {state: int(free.get(state, 0) * scale) for state in self.free}
        for state, row in reversed(self.rows.items()):
            if state not in known:
                known[state] = (carried[state] + weighted(row, known)) // self.totals[state]
        return Scaled(known, scale)


def weighted(row: dict[int, int], values: dict[int, int]) -> int:
    """The sum of each state's ways times its value."""
    return sum(map(mul, row.values(), map(values.__getitem__, row)))


def eliminate(given: Mapping[int, dict[int, int]], ways: dict[int, int], order: Order) -> Equations:
    """Gaussian elimination in whole numbers. `ways` has the total of each row.

    >>> equations = eliminate({1: {2: 1}, 2: {1: 1}}, {1: 2, 2: 3}, order={1: {2}, 2: set()})
    >>> equations.solve({1: 1, 2: 1}, free={})
    Scaled(tops={2: 3, 1: 4}, scale=5)
    """
    rows, totals = {state: dict(given[state]) for state in order}, dict(ways)
    # The determinant is the product of the pivots, over the factor by which each row was scaled.
    free, substitutions, determinant, multiples = [], [], 1, dict.fromkeys(order, 1)
    for state, users in order.items():
        row = rows[state]
        totals[state] = total = totals[state] - row.pop(state, 0)
        if not total:
            free.append(state)
            continue
        determinant = determinant * total // multiples[state]
        for user in users:
            if weight := (merged := rows[user]).pop(state, 0):
                common = gcd(weight, total)
                kept, added = total // common, weight // common
                for other in merged:
                    merged[other] *= kept
                for other, count in row.items():
                    merged[other] = merged.get(other, 0) + added * count
                divisor = gcd(kept * multiples[user], kept * totals[user], *merged.values())
                if divisor > 1:
                    for other in merged:
                        merged[other] //= divisor
                totals[user] = kept * totals[user] // divisor
                multiples[user] = kept * multiples[user] // divisor
                substitutions.append((user, state, kept, added, divisor))
    return Equations(rows, totals, free, substitutions, determinant)


def removals(links: Links) -> Iterator[tuple[int, set[int], int]]:
    """An `Order` that keeps the equations short, with the terms that each removal works out."""
    uses = {state: others - {state} for state, others in links.items()}
    users = users_of(uses)
    costs = {state: len(users[state]) * len(uses[state]) for state in uses}
    heapify(queue := [(cost, state) for state, cost in costs.items()])
    while costs:
        cost, state = heappop(queue)
        if cost == costs.get(state):
            del costs[state]
            above, below = users[state], uses[state]
            yield state, above, (len(above) + 1) * (len(below) + 1)
            for other in above:
                uses[other] |= below
                uses[other] -= {state, other}
            for other in below:
                users[other] |= above
                users[other] -= {state, other}
            for other in above | below:
                if (cost := len(users[other]) * len(uses[other])) != costs[other]:
                    costs[other] = cost
                    heappush(queue, (cost, other))


def users_of(uses: Mapping[int, Iterable[int]]) -> dict[int, set[int]]:
    """For each state, those that use it."""
    users: dict[int, set[int]] = {state: set() for state in uses}
    for state, others in uses.items():
        for other in others:
            users[other].add(state)
    return users
