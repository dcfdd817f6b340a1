"""`Endless`, an exact distribution on infinitely many integers."""

from collections.abc import Callable, Collection, Iterable, Sequence
from fractions import Fraction
from math import inf
from typing import Any, NoReturn

from rolltwice import limits
from rolltwice.answers import printable
from rolltwice.checks import LARGEST, DiceError, among, checked_layer, dropped, whole
from rolltwice.counting import ratios, roots, series
from rolltwice.counting.ratios import Ratio
from rolltwice.counting.ways import Ways, tally
from rolltwice.endless.chances import Tabulated
from rolltwice.endless.recipes import Clipped, Kept, Mixed, Plain, Recipe, Sum
from rolltwice.protocol import AnyRoll, FiniteRoll, NumericRoll, Unsupported


class Endless(Tabulated):
    """A roll with no largest result, or no smallest. Its answers are exact, and never cut off.

    `Roll.explode` and `rolltwice.waiting` make them. They add, subtract, repeat, scale and rank as
    ordinary rolls do, and mix with those. A result with finitely many outcomes is a `Roll` again.

    >>> from rolltwice import advantage, d
    >>> ace = d(6).explode()
    >>> ace.mean(), advantage(ace).mean(), (ace - ace).at_least(1)
    (Fraction(21, 5), Fraction(29, 5), Fraction(3, 7))
    """

    way_out = "Give it an end first, as in roll.clipped(-100, 100) or d(6).explode(times=9)."

    def __init__(self, recipe: Recipe, finite: type[FiniteRoll]) -> None:
        super().__init__(recipe)
        self._finite = finite

    def mean(self) -> Fraction:
        """The expected value."""
        limits.check_endless(sum([pool.steps_for_mean() for pool in self._recipe.pools()]))
        return printable(self._recipe.mean())

    def variance(self) -> Fraction:
        """The expected squared distance from the mean."""
        limits.check_endless(sum([pool.steps for pool in self._recipe.pools()]))
        return printable(self._recipe.variance())

    def clipped(self, low: int, high: int) -> Any:
        """The ordinary `Roll` that counts each result past `low` or `high` as that end."""
        low = whole(low, "The low end")
        high = whole(high, "The high end", least=low)
        return self._finite.from_ways(worked_out(self._recipe.clipped(low, high)).top)

    def ways(self) -> NoReturn:
        raise Unsupported(
            "A roll without end has too many outcomes to list. Use roll.chance(k) for each that "
            "you need, or roll.clipped(low, high) for an ordinary roll with the rest at its ends."
        )

    pmf = outcomes = __iter__ = ways

    def ranked(self, rank: int, of: int) -> "Endless":
        """The `rank`-th lowest of `of` such rolls."""
        rank, of = checked_layer(rank, of)
        return kept([(self, of)], [rank])  # type: ignore[no-any-return]

    @classmethod
    def extreme_of(cls, rolls: Sequence[AnyRoll], highest: bool) -> Any:
        return kept([(roll, 1) for roll in rolls], [len(rolls) if highest else 1])

    def keep_highest(self, count: int, of: int) -> Any:
        """The sum of the highest `count` of `of` such rolls."""
        return self.drop(lowest=dropped(count, of), of=of)

    def keep_lowest(self, count: int, of: int) -> Any:
        """The sum of the lowest `count` of `of` such rolls."""
        return self.drop(highest=dropped(count, of), of=of)

    def drop(self, *, lowest: int = 0, highest: int = 0, of: int) -> Any:
        """The sum of `of` such rolls, less so many of the lowest and so many of the highest."""
        of = whole(of, "The number of rolls", least=0)
        lowest = whole(lowest, "The number of lowest dice dropped", least=0, most=of)
        highest = whole(highest, "The number of highest dice dropped", least=0, most=of - lowest)
        return kept([(self, of)], range(lowest + 1, of - highest + 1))

    def pool(self, dice: int) -> Any:
        """A `Pool` of so many such rolls."""
        # The pool's module imports this one, so borrow the method of ordinary rolls.
        return self._finite.pool(self, dice)  # type: ignore[attr-defined]

    def given(self, condition: Callable[[int], object]) -> NoReturn:
        raise Unsupported(
            "A roll without end has too many outcomes to try a condition on each. For k > 9, use "
            "roll.without(range(1, 10)). For 0 < k < 9, use roll.clipped(0, 9).given(condition)."
        )

    def without(self, outcomes: Iterable[int]) -> Any:
        """Roll again until the result is none of these outcomes."""
        return self._rerolled(outcomes, once=False)

    def reroll(self, outcomes: Iterable[int]) -> Any:
        """Roll again, once, on any of these outcomes, and keep the new result."""
        return self._rerolled(outcomes, once=True)

    def _rerolled(self, outcomes: Iterable[int], once: bool) -> Any:
        """Take the outcomes' ways away from the roll's. One reroll gives as many back."""
        again, total = ways_of(self, among(outcomes, "The outcomes to reroll"))
        gone = sum(again.values())
        if not gone:
            return self
        choices = [(total + once * gone, self._recipe), (-gone, Plain(Ratio(again, {})))]
        return made(Plain(worked_out(Mixed(choices))), self._finite)

    def explode(self, *args: object, **options: object) -> NoReturn:
        raise Unsupported(f"Only a roll with a largest result can explode. {self.way_out}")

    def __add__(self, other: Any) -> "Endless":
        return self._sum((self._recipe, 1, 1), (recipe_of(other), 1, 1))

    __radd__ = __add__

    def __sub__(self, other: Any) -> "Endless":
        return self._sum((self._recipe, 1, 1), (recipe_of(other), -1, 1))

    def __rsub__(self, other: Any) -> "Endless":
        return self._sum((self._recipe, -1, 1), (recipe_of(other), 1, 1))

    def __neg__(self) -> "Endless":
        return self._sum((self._recipe, -1, 1))

    def _sum(self, *terms: tuple[Recipe, int, int]) -> "Endless":
        return made(Sum(terms), self._finite)  # type: ignore[no-any-return]

    def __rmatmul__(self, dice: int) -> Any:
        return self._sum((self._recipe, 1, whole(dice, "The number of dice", least=0)))

    def __mul__(self, other: Any) -> Any:
        ways = self._numbers(other)
        return mixture([(n, self._sum((self._recipe, k, 1))) for k, n in ways.items()])

    __rmul__ = __mul__

    def __floordiv__(self, other: Any) -> Any:
        parts = [(n, Plain(roots.floored(ratio, k))) for k, n, ratio in self._lifted(other)]
        return mixture([(n, made(part, self._finite)) for n, part in parts])

    def __mod__(self, other: Any) -> Any:
        parts = [(n, [(p % k, c) for p, c in r.top.items()]) for k, n, r in self._lifted(other)]
        return mixture([(n, self._finite.from_ways(tally(ways))) for n, ways in parts])

    def _lifted(self, other: Any) -> list[tuple[int, int, Ratio]]:
        """Each divisor k, its ways, and this roll with a denominator in powers of x**k."""
        divisors, recipe = self._numbers(other), self._recipe
        if 0 in divisors:
            raise DiceError("The divisor can be 0. Divide by something that never is.")
        lifts = [limits.steps_to_lift(recipe.size, k) for k in divisors]
        limits.check_endless(recipe.steps + sum(lifts))
        return [(k, n, roots.lifted(recipe.ratio, abs(k))) for k, n in divisors.items()]

    def _numbers(self, other: Any) -> Ways:
        """The outcomes and ways of a multiplier or a divisor."""
        if isinstance(other, Endless):
            raise Unsupported(
                f"Two rolls without end cannot be multiplied or divided exactly. {self.way_out}"
            )
        ways = recipe_of(other).ratio.top
        limits.check_endless(parts=len(ways))
        return ways

    def __abs__(self) -> "Endless":
        if self._recipe.low >= 0:
            return self
        limits.check_endless(Clipped(self._recipe, 0, 0).steps)
        (weight, below), above = series.cut(self._recipe.ratio, 0)
        ratio = ratios.mixed([(weight, ratios.scaled(below, -1)), above])
        return Endless(Plain(ratio), self._finite)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Endless):
            return NotImplemented
        if self._recipe == other._recipe:
            return True
        if self.bounds() != other.bounds():
            return False
        low = self.bounds()[0]
        if low is not None and self._up_to(low) != other._up_to(low):
            return False
        return not worked_out(Mixed([(1, self._recipe), (-1, other._recipe)])).top

    def __hash__(self) -> int:
        return hash(self.bounds())

    def __repr__(self) -> str:
        low, high = self.bounds()
        where = f"from {low} up" if low is not None else f"from {high} down"
        return f"<Endless roll, {'in both directions' if low is high is None else where}>"


def made(recipe: Recipe, finite: type[FiniteRoll]) -> Any:
    """The roll that a recipe describes: an `Endless`, unless it has two ends."""
    if any(LARGEST < abs(end) < inf for end in (recipe.low, recipe.high)):
        raise DiceError("An outcome is past the limit of 10^100. Use smaller numbers.")
    limits.check_endless(parts=recipe.pieces, depth=recipe.depth)
    if recipe.low == -inf or recipe.high == inf:
        return Endless(recipe, finite)
    return finite.from_ways(worked_out(recipe.clipped(int(recipe.low), int(recipe.high))).top)


def worked_out(recipe: Recipe) -> Ratio:
    """The generating function, unless it would take too long."""
    limits.check_endless(recipe.steps)
    return recipe.ratio


def recipe_of(roll: object) -> Recipe:
    """The recipe of a roll with or without an end, or of a whole number."""
    if isinstance(roll, Endless):
        return roll._recipe
    if isinstance(roll, FiniteRoll):
        return Plain(Ratio(roll.ways(), {}))
    if isinstance(roll, AnyRoll):
        raise DiceError("A roll without end cannot meet a symbol. Give each die its sides.")
    return Plain(Ratio({whole(roll, "A number used as a roll"): 1}, {}))


def ways_of(roll: Any, outcomes: Collection[int]) -> tuple[Ways, int]:
    """The ways to get each of some outcomes, and the number of ways in all."""
    ends = [*outcomes[:1], *outcomes[-1:]] if isinstance(outcomes, range) else outcomes
    if isinstance(roll, Endless):
        roll = roll.clipped(min(ends, default=0) - 1, max(ends, default=0) + 1)
    ways = roll.ways()
    return {k: count for k, count in ways.items() if k in outcomes}, sum(ways.values())


def shows(die: NumericRoll, faces: Collection[int]) -> FiniteRoll:
    """The roll that is 1 when a die shows one of these faces, and otherwise 0."""
    some, total = ways_of(die, faces)
    hits = sum(some.values())
    return finite_kind([die]).from_ways(tally([(0, total - hits), (1, hits)]))


def finite_kind(rolls: Iterable[object]) -> type[FiniteRoll]:
    """The class of ordinary rolls, which this package cannot import because it imports us."""
    for roll in rolls:
        if isinstance(roll, Endless | FiniteRoll):
            return roll._finite if isinstance(roll, Endless) else type(roll)
    raise DiceError("There is no roll to choose from. Give at least one.")


def mixture(choices: Sequence[tuple[int, Any]]) -> Any:
    """One of some rolls or numbers, chosen by whole weights: `[(weight, roll), ...]`."""
    finite = finite_kind(roll for _, roll in choices)
    if len(choices) == 1:
        return choices[0][1]
    return made(Mixed([(weight, recipe_of(roll)) for weight, roll in choices if weight]), finite)


def kept(dice: Sequence[tuple[Any, int]], ranks: Sequence[int]) -> Any:
    """The sum at some ascending ranks, 1 being the lowest, of so many dice of each kind."""
    kinds: dict[Recipe, int] = {}
    for die, n in dice:
        recipe = recipe_of(die)
        kinds[recipe] = kinds.get(recipe, 0) + n
    finite, size = finite_kind(die for die, _ in dice), sum(kinds.values())
    limits.check_endless(size)
    if len(ranks) in (0, size):
        return made(Sum([(die, 1, n) for die, n in kinds.items() if ranks]), finite)
    return made(Kept(kinds, ranks), finite)
