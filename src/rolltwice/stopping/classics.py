"""Three stopping games that a single threshold solves."""

from bisect import bisect_left
from collections.abc import Iterable
from fractions import Fraction
from itertools import repeat
from math import gcd, log2

from rolltwice import limits
from rolltwice.answers import printable
from rolltwice.checks import DiceError, Number, among, exact, whole
from rolltwice.counting.ways import tally
from rolltwice.roll import Roll, checked_roll
from rolltwice.stopping.game import Game, Summary
from rolltwice.stopping.thresholds import Cutoffs, cutoff_at, spans, tabled, work_backward


class StopOnce(Game):
    """A game made by `stop_once`."""

    def __init__(self, roll: Roll, throws: int, value: Fraction, starts: dict[int, int]) -> None:
        self.roll, self.throws, self.value = roll, throws, printable(value)
        self._outcomes, self._starts = list(roll.ways()), starts

    def threshold(self, throws_left: int) -> int:
        """The lowest outcome to stop on with so many throws still allowed. A tie stops."""
        left = whole(throws_left, "The number of throws left", least=0, most=self.throws - 1)
        return self._outcomes[cutoff_at(self._starts, left)]

    def strategy(self) -> list[tuple[int, int, int]]:
        """Rows of (fewest throws left, most throws left, threshold)."""
        rows = spans(self._starts, self.throws)
        return [(first, last, self._outcomes[index]) for first, last, index in rows]

    def summary(self, places: int = 4) -> Summary:
        return tabled(self.value, self.strategy(), "throws")

    def __repr__(self) -> str:
        return f"<stop once, {self.throws:,} throws>"


def stop_once(roll: Roll, throws: int) -> StopOnce:
    """Throw up to `throws` times, and be paid the throw that you stop on.

    >>> from rolltwice import d
    >>> stop_once(d(6), throws=3).value
    Fraction(14, 3)
    """
    cutoffs, throws = Cutoffs(checked_roll(roll)), whole(throws, "The number of throws", least=1)
    bits = log2(cutoffs.total)
    limits.check_fraction(throws * bits, "Use fewer throws.", throws, bits)
    value, scale, starts = work_backward(cutoffs, repeat(1, throws - 1), last=roll.mean())
    return StopOnce(roll, throws, Fraction(value, scale), starts)


class PayToReroll(Game):
    """A game made by `pay_to_reroll`. Its `value` counts the fees."""

    def __init__(self, roll: Roll, fee: int | Fraction, value: Fraction, threshold: int) -> None:
        self.roll, self.fee, self.value, self._threshold = roll, fee, printable(value), threshold

    def threshold(self) -> int:
        """The lowest outcome to stop on. A tie stops."""
        return self._threshold

    def summary(self, places: int = 4) -> Summary:
        return Summary(self.value, rule=f"Stop on {self._threshold} or more.")

    def __repr__(self) -> str:
        return f"<pay to reroll, stop on {self._threshold} or more>"


def pay_to_reroll(roll: Roll, fee: Number) -> PayToReroll:
    """Be paid the throw that you stop on. The first is free, and each further one costs `fee`.

    >>> from rolltwice import d
    >>> game = pay_to_reroll(d(100), fee=1)
    >>> game.value, game.threshold()
    (Fraction(1223, 14), 87)
    """
    cutoffs, price = Cutoffs(checked_roll(roll)), exact(fee, "The fee")
    if price < 0:
        raise DiceError(
            "With a negative fee you are paid to throw for ever, so the game has no finite value. "
            "Use a fee of 0 or more."
        )
    limits.check_fraction(log2(price.numerator + price.denominator), "Use a shorter fee.")
    outcomes, missed, total = cutoffs.outcomes, cutoffs.missed, cutoffs.total
    fees = price * total

    def worth_keeping(i: int) -> bool:
        """One more throw would improve on this outcome by no more than the fee."""
        return cutoffs.gained[i] - outcomes[i] * (total - missed[i]) <= fees

    index = bisect_left(range(len(outcomes)), True, key=worth_keeping)
    return PayToReroll(roll, price, cutoffs.payoff(index, price), outcomes[index])


class PushYourLuck(Game):
    """A game made by `push_your_luck`."""

    def __init__(self, value: Fraction, threshold: int) -> None:
        self.value, self._threshold = printable(value), threshold

    def threshold(self) -> int:
        """The lowest total to stop on. A tie stops."""
        return self._threshold

    def summary(self, places: int = 4) -> Summary:
        return Summary(self.value, rule=f"Stop on a total of {self._threshold} or more.")

    def __repr__(self) -> str:
        return f"<push your luck, stop on a total of {self._threshold} or more>"


def push_your_luck(roll: Roll, bust: Iterable[int]) -> PushYourLuck:
    """Add up throws and stop when you like. A throw in `bust` ends the game with nothing.

    >>> from rolltwice import d
    >>> push_your_luck(d(6), bust={1}).threshold()
    20
    """
    ways, losing = checked_roll(roll).ways(), among(bust, "The bust outcomes")
    busts = sum(count for k, count in ways.items() if k in losing)
    safe = [k for k in ways if k not in losing]
    # A throw of 0 changes nothing, and with nothing to gain the player stops at once.
    gains = {k: ways[k] for k in safe if k > 0}
    if not gains:
        return PushYourLuck(Fraction(0), 0)
    if safe[0] < 0:
        raise DiceError(
            "When a total can both rise and fall without busting, the value is in general "
            "irrational, so no fraction gives it. Count the negative outcomes as busts, or set "
            "a lowest and a highest total and use solve."
        )
    if not busts:
        raise DiceError(
            "No outcome of this roll is a bust, so the total grows for ever and the game has no "
            "finite value. Name at least one outcome that can be rolled as a bust."
        )
    gained = sum(k * count for k, count in gains.items())
    unit, total, threshold = gcd(*gains), busts + sum(gains.values()), -(-gained // busts)
    # The ways seldom change from one gain to the next: on a plain die, only at the two ends.
    changes = tally((k // unit + i, n * (-1) ** i) for k, n in gains.items() for i in (0, 1))
    stop, least = -(-threshold // unit), min(changes)
    limits.check_push(stop, least, len(changes), log2(total))
    # `reach` is the chance of passing through a total, out of `scale`. A throw from there adds its
    # mean gain to the score, less its mean loss.
    scale = total ** -(-stop // least)
    reach, score, ahead = 0, 0, {0: scale, 1: -scale}
    for here in range(stop):
        reach += ahead.pop(here, 0)
        each_way = reach // total
        score += each_way * (gained - here * unit * busts)
        for gain, change in changes.items() if reach else ():
            if here + gain < stop:
                ahead[here + gain] = ahead.get(here + gain, 0) + each_way * change
    return PushYourLuck(Fraction(score, scale), threshold)
