"""Work backward through a game, one state or one loop of states at a time."""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import gcd, lcm

from rolltwice.stopping.equations import Order
from rolltwice.stopping.graph import Graph, Option
from rolltwice.stopping.loops import GAIN, TOTAL, Choice, best_policy


@dataclass(slots=True)
class Play:
    """Each state's `best` move, and its value, `worths[n] / (scales[n] * unit)`.

    Putting every value in lowest terms would take far longer than finding it. A state from which
    payments may go on for ever has no value. It is listed in `gains`, with its mean gain per move.
    """

    best: dict[int, Option]
    worths: list[int]
    scales: list[int]
    unit: int
    gains: dict[int, Fraction]

    def after(self, state: int) -> tuple[int, ...]:
        """The states to which the best move can lead."""
        return self.best[state].after if state in self.best else ()

    def common_scale(self, states: Iterable[int]) -> int:
        """The least scale that serves for all these states."""
        scales, common = self.scales, 1
        for state in states:
            if (scale := scales[state]) != common and scale != 1:
                common = scale if common == 1 else lcm(common, scale)
        return common

    def earned(self, option: Option, scale: int) -> int:
        """The payment and the next state's worth, summed over the ways, on a common scale."""
        worths, scales, paid = self.worths, self.scales, option.paid
        earned = self.unit // paid.denominator * paid.numerator * scale
        for state, ways in zip(option.after, option.ways):
            if scales[state] == scale:
                earned += ways * worths[state]
            elif worths[state]:
                earned += scale // scales[state] * ways * worths[state]
        return earned


def best_play(
    graph: Graph, groups: list[list[int]], loops: dict[int, Order], hostile: Container[int]
) -> Play:
    """Solve the groups in turn. `loops` has the order for each loop, under its first state."""
    play = Play({}, [0] * len(graph.ways), [1] * len(graph.ways), lcm(*graph.denominators), {})
    for group in groups:
        after = graph.after[state := group[0]]
        # A state that leads to one with no value needs the loops' finer way of ranking moves.
        if state in loops or (play.gains and play.gains.keys() & after):
            _solve_loop(play, graph, loops.get(state, {state: set()}), hostile)
        elif after:
            scale, ways, best = play.common_scale(after), graph.ways[state], None
            for option in graph.options[state]:
                score = play.earned(option, scale) * (ways // option.total)
                if best is None or (score < best if state in hostile else score > best):
                    best, play.best[state] = score, option
            if best:
                play.worths[state], play.scales[state] = best, scale * ways
    return play


def _solve_loop(play: Play, graph: Graph, order: Order, hostile: Container[int]) -> None:
    # The loop's own states are worth 0 so far, so only its exits count.
    scale = play.common_scale({there for state in order for there in graph.after[state]})

    def choice(state: int, option: Option) -> Choice:
        made = Choice(option, graph.ways[state] // option.total, {}, play.earned(option, scale))
        for there, ways in zip(option.after, option.ways):
            if there in order:
                made.staying[there] = made.staying.get(there, 0) + ways
            elif there in play.gains:
                made.gain, made.caught = made.gain + ways * scale * play.gains[there], True
        return made

    loop = {state: [choice(state, option) for option in graph.options[state]] for state in order}
    policy, earnings, unsettled = best_policy(loop, hostile, order)
    gains, totals = earnings.term(GAIN), earnings.term(TOTAL)
    play.gains.update({s: Fraction(gains.tops[s], gains.scale * scale) for s in unsettled})
    common = gcd(totals.scale, *totals.tops.values())
    scale *= totals.scale // common
    for state, top in totals.tops.items():
        play.best[state] = policy[state].option
        play.worths[state], play.scales[state] = top // common, scale
