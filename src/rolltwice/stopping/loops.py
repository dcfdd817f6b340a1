"""Best play among states that can recur, by policy iteration.

Fix a move in every state, solve the equations for what that earns, change any move that can be
bettered, and repeat. Totals alone cannot rank the moves: a free move that goes nowhere always looks
as good as the best. So imagine a tiny rate of interest, and expand each value in powers of it. The
first term is the gain per move in the long run, the second is the total, and the third prefers
being paid sooner. Moves are compared term by term. (This is Blackwell's criterion.)
"""

from collections.abc import Callable, Container
from dataclasses import dataclass, replace
from fractions import Fraction

from rolltwice.stopping.equations import Order, Scaled, Values, eliminate, users_of, weighted
from rolltwice.stopping.graph import Option

GAIN, TOTAL, HASTE = 0, 1, 2
# The order in which moves are improved: whether they are the opponent's, and by which term. The
# opponent replies in full, and looks one term further, so the two sides cannot go round.
TESTS = [(True, term) for term in range(HASTE + 2)] + [(False, term) for term in range(HASTE + 1)]
# Most loops are settled within this many rounds.
USUAL_ROUNDS = 5


@dataclass(slots=True, eq=False)
class Choice:
    """An option seen from within a loop, with the ways of `staying` among the loop's states.

    Summed over the ways, `earned` has the payment and the value of any state outside, and `gain`
    has that state's gain per move. `caught` is whether payments may go on for ever out there.
    A `weight` puts the choices of one state over the same number of ways.
    """

    option: Option
    weight: int
    staying: dict[int, int]
    earned: int
    gain: int | Fraction = 0
    caught: bool = False

    def score(self, index: int, term: Scaled) -> int | Fraction:
        """A term of what it earns to make this choice once, given that term for every state."""
        outside = self.earned if index == TOTAL else self.gain if index == GAIN else 0
        return self.weight * (outside * term.scale + weighted(self.staying, term.tops))

    def counting_payments(self) -> "Choice":
        """The same choice in another game, whose only aim is that the payments stop."""
        return replace(self, earned=-any(self.option.payments), gain=-self.caught)


Loop = dict[int, list[Choice]]
Policy = dict[int, Choice]


class Earnings:
    """What one policy earns from each state, worked out a term at a time."""

    def __init__(self, policy: Policy, order: Order) -> None:
        self.policy, self._ways = policy, {s: choice.option.total for s, choice in policy.items()}
        self._equations = eliminate({s: c.staying for s, c in policy.items()}, self._ways, order)
        self.may_go_on = bool(self._equations.free) or any(c.caught for c in policy.values())
        self._terms = [self._gains(policy)]

    def term(self, index: int) -> Scaled:
        """A term of the expansion, for every state.

        The total sums the payment less the gain, over all the moves to come. Each later term sums
        minus the term before.
        """
        while (reached := len(self._terms)) <= index:
            before, scale = self._terms[-1]
            amounts = {
                s: choice.earned * scale * (reached == TOTAL) - self._ways[s] * before[s]
                for s, choice in self.policy.items()
            }
            term = self._equations.solve(amounts, {})
            if self._equations.free:
                # On a loop with no way out, the right solution is the one that averages 0.
                excess = self._averages({s: -n * term.tops[s] for s, n in self._ways.items()})
                term = self._equations.solve(amounts, {s: excess[s] / term.scale for s in excess})
            self._terms.append(Scaled(term.tops, term.scale * scale))
        return self._terms[index]

    def _gains(self, policy: Policy) -> Scaled:
        if not self.may_go_on:
            return Scaled(dict.fromkeys(policy, 0), 1)
        on_loops = self._averages({state: choice.earned for state, choice in policy.items()})
        return self._equations.solve({s: choice.gain for s, choice in policy.items()}, on_loops)

    def _averages(self, amounts: Values) -> dict[int, Fraction]:
        """The mean amount per move on each loop with no way out: that of a lap, over its length."""
        lap, length = self._equations.carried(amounts), self._equations.carried(self._ways)
        return {state: Fraction(lap[state], length[state]) for state in self._equations.free}

    def unsettled(self) -> list[int]:
        """The states from which payments may go on for ever."""
        if not self.may_go_on:
            return []
        rates = self._gains({s: choice.counting_payments() for s, choice in self.policy.items()})
        return [state for state, rate in rates.tops.items() if rate]

    def best(self, choices: list[Choice], index: int, hostile: bool) -> list[Choice]:
        """The choices that do best in one term."""
        if len(choices) == 1:
            return choices
        term = self.term(index)
        scores = [choice.score(index, term) for choice in choices]
        best = min(scores) if hostile else max(scores)
        return [choice for choice, score in zip(choices, scores) if score == best]


def best_policy(
    loop: Loop, hostile: Container[int], order: Order
) -> tuple[Policy, Earnings, list[int]]:
    """The best choices, what they earn, and the states from which payments may never stop."""
    if max(map(len, loop.values())) == 1:
        earnings = Earnings({state: choices[0] for state, choices in loop.items()}, order)
        return earnings.policy, earnings, earnings.unsettled()
    earnings, ties = _iterate(loop, hostile, order)
    policy, unsettled = earnings.policy, earnings.unsettled()
    if unsettled:
        # Among choices that are just as good, neither side minds letting the payments stop.
        quiet = {state: [c.counting_payments() for c in ties[state]] for state in loop}
        quietest, _ = _iterate(quiet, (), order)
        policy = {s: ties[s][quiet[s].index(choice)] for s, choice in quietest.policy.items()}
        unsettled = quietest.unsettled()
    if not unsettled:
        # Take the first of equal totals, except where play could go round on them for ever.
        safe = {state: [c for c in choices if not c.caught] for state, choices in loop.items()}
        equals = {s: earnings.best(choices, TOTAL, s in hostile) for s, choices in safe.items()}
        policy = policy | _ways_out(equals, all)
    return policy, earnings, unsettled


def _iterate(loop: Loop, hostile: Container[int], order: Order) -> tuple[Earnings, Loop]:
    """Improve a policy until it is the best. Also return the choices that tie with its own."""
    choosing = [state for state, choices in loop.items() if len(choices) > 1]
    # Starting from a policy that heads for the exits saves many rounds.
    policy = {state: choices[0] for state, choices in loop.items()} | _ways_out(loop, any)
    rounds = 0
    while True:
        earnings, ties, rounds = Earnings(policy, order), dict(loop), rounds + 1
        for theirs, index in TESTS:
            side = [state for state in choosing if (state in hostile) == theirs]
            ties |= {state: earnings.best(ties[state], index, theirs) for state in side}
            if changes := {s: ties[s][0] for s in side if policy[s] not in ties[s]}:
                break
        else:
            return earnings, ties
        if rounds > USUAL_ROUNDS and index == TOTAL:
            fixed = {state: [policy[state]] for state in loop if theirs and state not in hostile}
            changes |= _knock_on(list(changes), loop | fixed, earnings, hostile)
        policy = policy | changes


def _knock_on(states: list[int], loop: Loop, earnings: Earnings, hostile: Container[int]) -> Policy:
    """Pass the improvement in some states on to those that lead to them, which may change too.

    Otherwise a change can spread along a chain of states by only one move a round.
    """
    # An improvement shrinks as it spreads, so it needs a finer scale.
    term, finer = earnings.term(TOTAL), 2 ** len(loop)
    now = Scaled({state: top * finer for state, top in term.tops.items()}, term.scale * finer)
    arrivals, seen, changes = _arrivals(loop), set(states), {}
    for state in states:
        old, rivals = earnings.policy[state], earnings.best(loop[state], GAIN, state in hostile)
        scores = {choice: choice.score(TOTAL, now) for choice in [old, *rivals]}
        changes[state] = new = (min if state in hostile else max)(scores, key=scores.__getitem__)
        gained = scores[new] - old.score(TOTAL, term) * finer
        # Rounding toward 0 never promises more than the new policy earns.
        if rise := int(Fraction(gained, old.weight * old.option.total)):
            now.tops[state] += rise
            states += arrivals[state] - seen
            seen |= arrivals[state]
    return changes


def _ways_out(loop: Loop, enough: Callable[[list[bool]], bool]) -> Policy:
    """Peel off each state where `any`, or `all`, of the choices can lead out of the states left.

    Returns the first such choice for each. Play that follows them cannot stay among those states.
    """
    arrivals, left, waiting, found = _arrivals(loop), set(loop), list(loop), {}
    for state in waiting:
        if state in left:
            leaves = [not left.issuperset(choice.option.after) for choice in loop[state]]
            if enough(leaves):
                found[state] = loop[state][leaves.index(True)]
                left.remove(state)
                waiting += arrivals[state]
    return found


def _arrivals(loop: Loop) -> dict[int, set[int]]:
    return users_of({s: [n for c in choices for n in c.staying] for s, choices in loop.items()})
