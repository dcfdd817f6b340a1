"""Roll or cash: the Double Dice puzzle, on any roll."""

import decimal
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import repeat
from math import floor, log2, log10
from random import Random

from rolltwice import limits
from rolltwice.answers import printable
from rolltwice.checks import whole
from rolltwice.counting.ways import tally
from rolltwice.roll import Roll, as_roll, checked_roll
from rolltwice.stopping.game import Game, Summary
from rolltwice.stopping.horizon import Horizon, stand_in
from rolltwice.stopping.thresholds import (
    Cutoffs,
    Induction,
    cutoff_at,
    spans,
    tabled,
    work_backward,
)

# Up to this many moves, the plain recursion is quicker than jumping.
SHORT_GAME = 100


def roll_or_cash(roll: Roll, moves: int) -> "RollOrCash":
    """Each move either makes the roll or cashes the result showing, which stays on the table.

    The first move is a roll.

    >>> from rolltwice import d, disadvantage
    >>> game = roll_or_cash(disadvantage(d(20)), moves=100)
    >>> game.estimate(digits=8), game.threshold(70)
    (Decimal('1469.5746'), 15)
    """
    return RollOrCash(checked_roll(roll), whole(moves, "The number of moves", least=0))


class RollOrCash(Game):
    """A game made by `roll_or_cash`."""

    def __init__(self, roll: Roll, moves: int) -> None:
        self.roll, self.moves = roll, moves
        self._cutoffs = Cutoffs(roll)
        self._bits = log2(self._cutoffs.total)
        self._can_gain = self._cutoffs.outcomes[-1] > 0

    @cached_property
    def _induction(self) -> Induction:
        way_out = "Use estimate()." if self.moves > SHORT_GAME else "Use a roll of fewer dice."
        limits.check_fraction(self.moves * self._bits, way_out, self.moves, self._bits)
        return work_backward(self._cutoffs, range(1, self.moves), last=Fraction(0))

    def _horizon(self, places: int = 0) -> Horizon:
        cutoffs, horizon = self._cutoffs, Horizon(self._cutoffs, self.moves, places)
        # Past this many moves only the top outcome is kept, so the search ends there.
        reach = cutoffs.outcomes[-1] * cutoffs.total // (cutoffs.total - cutoffs.missed[-2]) + 1
        moves, bits = min(self.moves, reach), horizon.context.prec * log2(10)
        limits.check_horizon(min(len(cutoffs.outcomes), moves), moves, bits)
        return horizon

    @cached_property
    def value(self) -> Fraction:  # type: ignore[override]
        """The exact expected winnings under the best strategy."""
        if not self._can_gain:
            return Fraction(0)
        return printable(Fraction(self._induction.value, self._induction.scale))

    def estimate(self, digits: int = 30) -> Decimal:
        """The value to so many significant digits, for any number of moves.

        It is rounded once. An exact half goes up.
        """
        digits = whole(digits, "The number of digits", least=1, most=limits.MOST_ESTIMATE_DIGITS)
        if self.moves < 2 or not self._can_gain:
            return Decimal(0)
        # The value is at least that of one roll and one cashing, which bounds its leading zeros.
        zeros = max(0, int(log10(self._cutoffs.total) - log10(max(self._cutoffs.gained))))
        places = digits + zeros + 2
        if self.moves <= SHORT_GAME:
            value = stand_in(self._induction.value, self._induction.scale, places)
        else:
            value = self._horizon(places).value()
        context = decimal.Context(digits, decimal.ROUND_HALF_UP)
        return context.divide(value.numerator, value.denominator)

    @cached_property
    def _starts(self) -> dict[int, int]:
        """The fewest moves left at which each cutoff is used."""
        if self.moves < 2:
            return {}
        if not self._can_gain:
            return {bisect_left(self._cutoffs.outcomes, 0): 1}
        if self.moves <= SHORT_GAME:
            return self._induction.starts
        return {s.cutoff: s.start for s in self._horizon().stretches() if s.start < self.moves}

    def threshold(self, moves_left: int) -> int | None:
        """The lowest outcome to keep with so many moves left after the roll.

        A tie keeps. None means that nothing is worth keeping.
        """
        t = whole(moves_left, "The number of moves left", least=0)
        game = self if t < self.moves else RollOrCash(self.roll, t + 1)
        return self._cutoffs.outcome(cutoff_at(game._starts, t))

    def strategy(self) -> list[tuple[int, int, int | None]]:
        """Rows of (fewest moves left, most moves left, threshold), covering the whole game."""
        rows = spans(self._starts, self.moves)
        return [(first, last, self._cutoffs.outcome(index)) for first, last, index in rows]

    def summary(self, places: int = 4) -> Summary:
        if self.moves <= SHORT_GAME or not self._can_gain:
            return tabled(self.value, self.strategy(), "moves")
        units = floor(self._horizon(places + 1).value() * 10**places + Fraction(1, 2))
        return tabled(Fraction(units, 10**places), self.strategy(), "moves")._replace(exact=False)

    def fixed_threshold_value(self, threshold: int) -> Fraction:
        """The exact expected winnings from keeping `threshold` or more, whatever the time."""
        cutoffs = self._cutoffs
        index = bisect_left(cutoffs.outcomes, whole(threshold, "The threshold"))
        if index == len(cutoffs.outcomes):
            return Fraction(0)
        miss = Fraction(cutoffs.missed[index], cutoffs.total)
        limits.check_fraction(self.moves * log2(miss.denominator), "Use fewer moves.")
        return printable(
            cutoffs.payoff(index, 0) * (self.moves - (1 - miss**self.moves) / (1 - miss))
        )

    def _turns(self) -> Iterator[tuple[int, int]]:
        """Each number of moves left after a roll, in order of play, with its cutoff."""
        end = self.moves
        for index, start in reversed(self._starts.items()):
            yield from zip(range(end - 1, start - 1, -1), repeat(index))
            end = start

    def winnings(self) -> Roll:
        """The exact distribution of the winnings under the best strategy."""
        cutoffs, ways = self._cutoffs, list(self.roll.ways().items())
        if len(ways) == 1 or not self._can_gain:
            return as_roll(max(0, self.moves - 1) * max(0, cutoffs.outcomes[-1]))
        rows = spans(self._starts, self.moves)
        endings = sum((last - first + 1) * (len(ways) - index) for first, last, index in rows)
        limits.check_size("This distribution", endings, self.moves * self._bits)
        # Counted out of total**moves, as if the dice were rolled on every move.
        still_rolling, pairs = cutoffs.total**self.moves, []
        for t, index in self._turns():
            each_way = still_rolling // cutoffs.total
            pairs += [(t * k, each_way * count) for k, count in ways[index:]]
            still_rolling = each_way * cutoffs.missed[index]
        return Roll.from_ways(tally([(0, still_rolling), *pairs]))

    def simulate(self, games: int, seed: int = 0) -> list[int]:
        """The winnings in that many games, played by the best strategy with seeded dice."""
        games = whole(games, "The number of games", least=0)
        generator, cutoffs = Random(whole(seed, "The seed")), self._cutoffs
        turns = self.moves if self._can_gain else 0
        # The first threshold is the highest, so it bounds the average number of rolls.
        kept = cutoffs.total - cutoffs.missed[max(self._starts, default=0)]
        limits.check_simulation(games * (1 + (turns and min(turns, cutoffs.total // kept))))

        def play() -> int:
            for t, index in self._turns():
                thrown = bisect_right(cutoffs.missed, generator.randrange(cutoffs.total)) - 1
                if thrown >= index:
                    return t * cutoffs.outcomes[thrown]
            return 0

        return [play() if turns else 0 for _ in range(games)]

    def __repr__(self) -> str:
        return f"<roll or cash, {self.moves:,} moves>"
