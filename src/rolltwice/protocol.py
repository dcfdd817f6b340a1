"""What can be asked of a roll, whatever its kind.

`AnyRoll` covers them all. A `NumericRoll` has numbers for answers, where a symbolic one has
formulas. A `FiniteRoll` can also list its outcomes, which a roll without end cannot.
"""

from abc import abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from math import ceil, floor
from random import Random
from typing import Any, ClassVar, NoReturn, Self

from rolltwice import limits
from rolltwice.answers import printable
from rolltwice.checks import DiceError, Number, Reading, quoted, readings, rounded, whole
from rolltwice.counting.ways import Cumulative, Ways


class Shown:
    """Marks what a notebook shows as a card. The package's `__init__` attaches the drawing."""


class Unsupported(DiceError, TypeError):
    """An operation that has no meaning for a roll, or no exact answer for this kind of roll."""


def _refusal(message: str) -> Any:
    def refuse(roll: "AnyRoll", *others: object) -> NoReturn:
        raise Unsupported(message.format(way_out=roll.way_out))

    return refuse


# No ABC: mypy checks the abstract methods, and `isinstance` is far quicker on a plain class.
class AnyRoll:
    """The questions that every roll answers.

    Where kinds meet, the one that is not a plain `Roll` does the work: through Python's reflected
    operators for arithmetic, and through `extreme_of` for `highest` and `lowest`.
    """

    # What to do about arithmetic that this kind of roll lacks.
    way_out: ClassVar[str] = "Use a roll with fixed sides and a largest result."
    # Makes numpy's integers hand `n * roll` and `n @ roll` over to the roll.
    __array_ufunc__ = None

    @abstractmethod
    def chance(self, k: Any) -> Any:
        """The chance of exactly `k`."""

    @abstractmethod
    def at_most(self, k: Any) -> Any:
        """The chance of `k` or less."""

    @abstractmethod
    def at_least(self, k: Any) -> Any:
        """The chance of `k` or more."""

    @abstractmethod
    def mean(self) -> Any:
        """The expected value."""

    @abstractmethod
    def variance(self) -> Any:
        """The expected squared distance from the mean."""

    @abstractmethod
    def ranked(self, rank: int, of: int) -> Self:
        """The `rank`-th lowest of `of` such rolls."""

    @classmethod
    @abstractmethod
    def extreme_of(cls, rolls: Sequence["AnyRoll"], highest: bool) -> "AnyRoll":
        """The highest or the lowest of independent rolls, at least one of them of this kind."""

    # Python's own errors for these name no way out.
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __rmatmul__ = __neg__ = (
        __abs__
    ) = __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = _refusal(
        "This arithmetic has no exact answer for this kind of roll. {way_out}"
    )
    __truediv__ = __rtruediv__ = _refusal(
        "Outcomes are whole numbers. Use // to divide and round down."
    )
    __pow__ = __rpow__ = _refusal(
        "To square one roll, use combine(lambda k: k**2, roll). To multiply two, use roll * roll."
    )
    __matmul__ = _refusal(
        "The number of dice comes first, as in 3 @ d(6). "
        "To roll for it, use combine(lambda n: n @ d(6), d(4))."
    )
    __lt__ = __le__ = __gt__ = __ge__ = _refusal(
        "A roll has no single value to compare. Use roll.at_least(k), highest(a, b), "
        "or (a - b).at_least(1) for the chance that a beats b."
    )
    __float__ = __int__ = __round__ = _refusal(
        "A roll has no single value. Use roll.mean(), or roll.sample(1) to throw it."
    )
    __contains__ = __iter__ = _refusal(
        "A roll is not a collection. Use roll.chance(k) > 0 to see whether k can come up, "
        "or roll.pmf() for the outcomes and their chances."
    )

    def __pos__(self) -> Self:
        return self


class NumericRoll(AnyRoll, Shown):
    """A roll whose answers are numbers. It checks the questions, and a subclass answers them."""

    @abstractmethod
    def bounds(self) -> tuple[int | None, int | None]:
        """The lowest outcome and the highest, with None where there is no end."""

    @abstractmethod
    def _up_to(self, k: int) -> Fraction: ...

    @abstractmethod
    def _quantile(self, p: Fraction) -> int: ...

    @abstractmethod
    def _draw(self, n: int, rng: Random) -> list[int]: ...

    def _exactly(self, k: int) -> Fraction:
        return self._up_to(k) - self._up_to(k - 1)

    def chance(self, k: Number) -> Fraction:
        """The chance of exactly `k`."""
        outcome = self._target(k)
        return printable(self._exactly(outcome)) if isinstance(outcome, int) else Fraction(0)

    def at_most(self, k: Number) -> Fraction:
        """The chance of `k` or less."""
        target = self._target(k)
        if isinstance(target, float):
            return Fraction(target > 0)
        return printable(self._up_to(floor(target)))

    def at_least(self, k: Number) -> Fraction:
        """The chance of `k` or more."""
        target = self._target(k)
        if isinstance(target, float):
            return Fraction(target < 0)
        return printable(1 - self._up_to(ceil(target) - 1))

    def _target(self, k: Number) -> Reading:
        """A rounded float will do, unless an outcome lies so close that the rounding matters."""
        least, most = readings(k, "The target")
        if least != most and self._up_to(ceil(least) - 1) != self._up_to(floor(most)):
            raise rounded(k, "The target")
        return least

    def quantile(self, p: Number) -> int:
        """The least outcome `k` with `at_most(k) >= p`."""
        least, most = readings(p, "The share")
        if not 0 <= least <= 1:
            raise DiceError(f"The share must be from 0 to 1, as in 0.9 for 90%, not {quoted(p)}.")
        outcome = self._quantile(Fraction(least))
        if least != most and self._up_to(outcome) < min(most, 1):
            raise rounded(p, "The share")
        return outcome

    def median(self) -> int:
        """The least outcome `k` with `at_most(k) >= 1/2`."""
        return self._quantile(Fraction(1, 2))

    def sample(self, n: int, seed: int | None = None) -> list[int]:
        """The results of `n` simulated throws. The same seed gives the same results."""
        n = whole(n, "The number of throws", least=0, most=limits.MOST_THROWS)
        return self._draw(n, Random(None if seed is None else whole(seed, "The seed")))


class FiniteRoll(NumericRoll):
    """A roll that can list its outcomes. Modules that `Roll` imports know it by this name."""

    @classmethod
    @abstractmethod
    def from_ways(cls, ways: Ways) -> Self:
        """Wrap the package's own counts, unchecked: whole, positive and in ascending order."""

    @abstractmethod
    def ways(self) -> Ways:
        """The smallest whole weights of the outcomes, in ascending order of outcome."""

    @abstractmethod
    def outcomes(self) -> list[int]:
        """The possible outcomes, ascending."""

    @property
    @abstractmethod
    def cumulative(self) -> Cumulative:
        """The running totals of `ways`, made once and shared. Read them, but change nothing."""
