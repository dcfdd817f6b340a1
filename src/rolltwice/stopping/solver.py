"""`solve`, for any game of dice and choices that has finitely many states."""

from collections.abc import Callable, Hashable
from fractions import Fraction
from functools import cached_property
from typing import Any

from rolltwice.answers import printable
from rolltwice.checks import DiceError, quoted
from rolltwice.stopping.game import Game, Summary
from rolltwice.stopping.graph import END, Moves, components, explore
from rolltwice.stopping.induction import Play, best_play
from rolltwice.stopping.sizes import checked_loops
from rolltwice.stopping.winnings import winnings

DRIFTS = {
    1: "grows without limit, so it has no finite value",
    -1: "falls without limit, so it has no finite value",
    0: "rises and falls and never settles, so its value has no meaning",
}


def solve(
    start: Hashable, moves: Moves, opponent: Callable[[Any], bool] | None = None
) -> "Solution":
    """The exact value and best policy of a game, from `start`.

    `moves(state)` gives the choices there, as {name: Move}; with none, the game is over. A state
    is any hashable value but None. Where `opponent(state)` is true, the choice is made to hurt the
    player. States may recur, and play that never ends keeps what it has collected. Of equally good
    moves the first is chosen, except where play could go round on such moves for ever.

    >>> from rolltwice import d
    >>> from rolltwice.stopping import Move
    >>> def moves(face):
    ...     return {"stop": Move(pays=face), "throw": Move(pays=-1, roll=d(20), to=lambda k: k)}
    >>> game = solve(1, moves)
    >>> game.value, game.policy[14], game.policy[15]
    (Fraction(85, 6), 'throw', 'stop')
    """
    if not callable(moves) or not (opponent is None or callable(opponent)):
        raise DiceError("moves and opponent must be functions of the state: solve(start, moves).")
    graph = explore(start, moves)
    groups = components(graph.numbers[start], graph.after.__getitem__)
    loops = checked_loops(graph, groups)
    hostile = {n for s, n in graph.numbers.items() if n != END and opponent(s)} if opponent else ()
    return Solution(start, graph.numbers, best_play(graph, groups, loops, hostile))


class Solution(Game):
    """A game solved by `solve`."""

    def __init__(self, start: Hashable, numbers: dict[Any, int], play: Play) -> None:
        self.start, self._numbers, self._play = start, numbers, play
        self.value = self.value_from(start)

    def value_from(self, state: Hashable) -> Fraction:
        """The exact expected payoff still to come from a state."""
        if not isinstance(state, Hashable) or state not in self._numbers:
            raise DiceError(f"Play never reaches {quoted(state)}. Solve with it as the start.")
        number, play = self._numbers[state], self._play
        if number in play.gains:
            raise self._no_value(state)
        return printable(Fraction(play.worths[number], play.scales[number] * play.unit))

    def _no_value(self, state: Hashable) -> DiceError:
        signs = {n: (gain > 0) - (gain < 0) for n, gain in self._play.gains.items()}
        number = self._numbers[state]
        # The groups come last first, so the earliest that drifts this way has no way out.
        reached = [group[0] for group in components(number, self._play.after) if group[0] in signs]
        loop = next(n for n in reached if signs[number] in (0, signs[n]))
        return DiceError(
            f"Best play from {quoted(state)} can go round for ever, through the state "
            f"{quoted(list(self._numbers)[loop])}. There the game's total {DRIFTS[signs[loop]]}. "
            "Give that loop a chance to end, or take away its payments."
        )

    @cached_property
    def policy(self) -> dict[Any, str]:
        """The name of the best move in every state that has a move."""
        best = self._play.best
        return {state: best[n].name for state, n in self._numbers.items() if n in best}

    def winnings(self) -> Any:
        """The exact distribution of the total paid, when both sides follow `policy`.

        It is a `Roll`, or an `Endless` if loops can raise the total, or lower it, without limit.
        """
        return winnings(self._numbers[self.start], self._play)

    def summary(self, places: int = 4) -> Summary:
        rows = [(str(s), str(move)) for s, move in self.policy.items()]
        return Summary(self.value, headings=("state", "best move"), rows=rows, rest="policy")

    def __repr__(self) -> str:
        return f"<solved game, {len(self._numbers) - 1:,} states>"
