"""`Pool`: dice thrown together, whose order does not matter."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from rolltwice import endless, limits
from rolltwice.checks import DiceError, among, dropped, quoted, whole
from rolltwice.counting import fair_hands, hands
from rolltwice.counting.dealing import Groups, faces_of
from rolltwice.counting.keeping import job_for
from rolltwice.counting.ways import Ways, tally
from rolltwice.protocol import FiniteRoll, NumericRoll


class Pool:
    """Like or unlike dice, thrown together. `d(6).pool(5)` makes a pool of like dice.

    Each method gives a roll. To apply a rule of your own, hand the pool to `combine` or `chances`.
    Another pool among the dice adds all of its own, and a number is a die that always shows it.

    >>> from rolltwice import d
    >>> Pool(d(4), d(6), d(8)).keep_highest(2).mean()
    Fraction(69, 8)
    >>> d(6).pool(5).longest_run().chance(5)
    Fraction(5, 162)
    """

    _dice: dict[Any, int]

    def __init__(self, *dice: "NumericRoll | Pool | int") -> None:
        counts: dict[Any, int] = {}
        for die in dice:
            if not isinstance(die, (Pool, int, NumericRoll)):
                raise DiceError(f"A pool cannot hold {quoted(die)}. Write it as Pool(d(6), d(8)).")
            for kind, n in die._dice.items() if isinstance(die, Pool) else [(die, 1)]:
                counts[kind] = counts.get(kind, 0) + n
        numbers = [kind for kind in counts if isinstance(kind, int)]
        if len(numbers) == len(counts):
            raise DiceError("A pool needs at least one roll, as in Pool(d(6), d(8)).")
        self._roll: Callable[[Ways], Any] = endless.finite_kind(counts).from_ways
        for number in numbers:
            kind = self._roll({int(number): 1})
            counts[kind] = counts.get(kind, 0) + counts.pop(number)
        self._dice = counts

    @classmethod
    def of(cls, die: FiniteRoll, dice: int) -> "Pool":
        pool = cls(die)
        pool._dice[die] = whole(dice, "The number of dice", least=0, most=limits.MOST_POOLED)
        return pool

    def __len__(self) -> int:
        return sum(self._dice.values())

    def total(self) -> Any:
        """The sum of all the dice."""
        return _added([n @ die for die, n in self._dice.items()])

    def count(self, faces: Iterable[int]) -> Any:
        """How many dice show one of these faces."""
        counted = among(faces, "The faces to count")
        if self._is_endless():
            return _added([n @ endless.shows(die, counted) for die, n in self._dice.items()])
        return self._kept(range(1, len(self) + 1), lambda face: face in counted)

    def keep_highest(self, count: int) -> Any:
        """The sum of the highest `count` dice."""
        return self.drop(lowest=dropped(count, len(self)))

    def keep_lowest(self, count: int) -> Any:
        """The sum of the lowest `count` dice."""
        return self.drop(highest=dropped(count, len(self)))

    def drop(self, *, lowest: int = 0, highest: int = 0) -> Any:
        """The sum of the dice, less so many of the lowest and so many of the highest."""
        low = whole(lowest, "The number of lowest dice dropped", least=0, most=len(self))
        high = whole(highest, "The number of highest dice dropped", least=0, most=len(self) - low)
        return self._kept(range(low + 1, len(self) - high + 1))

    def keep(self, ranks: Iterable[int], score: Callable[[int], int] | None = None) -> Any:
        """The sum of the dice at these ranks, 1 being the lowest, or of `score(face)` for each."""
        chosen = among(ranks, "The ranks")
        kept = chosen if isinstance(chosen, range) and chosen.step > 0 else sorted(chosen)
        for end in (*kept[:1], *kept[-1:]):
            whole(end, f"A rank among {len(self)} dice", least=1, most=len(self))
        return self._kept(kept, score)

    def _kept(self, kept: Sequence[int], score: Callable[[int], int] | None = None) -> Any:
        if not kept:
            return self._roll({0: 1})
        if len(kept) == len(self) and score is None:
            return self.total()
        if score is None and self._is_endless():
            return endless.kept(self._thrown(), kept)
        groups = self._groups()
        scores = {k: whole(score(k), "A score") for k in faces_of(groups)} if score else None
        if scores and len(kept) == len(self):
            scored = [(tally((scores[k], w) for k, w in ways.items()), n) for ways, n in groups]
            return _added([n @ self._roll(ways) for ways, n in scored])
        limits.check_kept(job := job_for(groups, kept, scores))
        return self._roll(job())

    def largest_set(self) -> Any:
        """The most dice that show the same face."""
        groups, dice = self._groups(), len(self)
        if sides := _fair_sides(groups):
            limits.check_fair_hands(dice, sides, terms=dice**3 // 3)
            return self._roll(fair_hands.largest_set(dice, sides))
        limits.check_dealing(groups, slots=dice + 1, cap=dice)
        return self._roll(hands.largest_set(groups))

    def longest_run(self) -> Any:
        """The most consecutive whole numbers that all appear."""
        groups, dice = self._groups(), len(self)
        if sides := _fair_sides(groups):
            limits.check_fair_hands(dice, sides, terms=10 * min(dice, sides) ** 2)
            return self._roll(fair_hands.longest_run(dice, sides))
        limits.check_dealing(groups, slots=min(dice, len(faces_of(groups))) ** 2)
        return self._roll(hands.longest_run(groups))

    def distinct(self) -> Any:
        """How many different faces appear."""
        groups = self._groups()
        limits.check_dealing(groups, slots=min(len(self), len(faces_of(groups))))
        return self._roll(hands.distinct(groups))

    def hands(self) -> dict[tuple[int, ...], int]:
        """Each different hand, as an ascending tuple, with a whole weight."""
        limits.check_hands(groups := self._groups())
        return dict(hands.every_hand(groups))

    def _is_endless(self) -> bool:
        return not all(isinstance(die, FiniteRoll) for die in self._dice)

    def _groups(self) -> Groups:
        return [(die.ways(), n) for die, n in self._thrown()] or [({0: 1}, 0)]

    def _thrown(self) -> list[tuple[Any, int]]:
        return [(die, n) for die, n in self._dice.items() if n]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pool):
            return NotImplemented
        return dict(self._thrown()) == dict(other._thrown())

    def __hash__(self) -> int:
        return hash(frozenset(self._thrown()))

    def __repr__(self) -> str:
        return f"Pool({', '.join(f'{die}.pool({n})' for die, n in self._dice.items())})"


def _fair_sides(groups: Groups) -> int:
    """The number of sides, for like fair dice with consecutive faces. Otherwise 0."""
    ways = groups[0][0]
    fair = len(groups) == 1 and max(ways) - min(ways) + 1 == sum(ways.values()) == len(ways)
    return len(ways) if fair else 0


def _added(rolls: list[Any]) -> Any:
    return sum(rolls[1:], rolls[0])
