"""What a text means, in terms that belong to no tool."""

from collections.abc import Sequence
from decimal import Decimal
from operator import eq, ge, gt, le, lt, ne
from typing import NamedTuple

COMPARISONS = {">=": ge, "<=": le, ">": gt, "<": lt, "=": eq, "!=": ne}
ROUNDINGS = ("floor", "ceil", "round", "trunc")
# What a modifier can do: its kind, its spellings with the plainest first, and its words.
ACTIONS = {
    "reroll once": ("reroll", ["ro"], "rerolling {} once"),
    "reroll": ("reroll", ["rr"], "rerolling {} until it clears"),
    "explode": ("explode", ["x", "e", "!"], "exploding on {}, each extra die on its own"),
    "explode once": ("explode", ["xo", "ra"], "exploding once on {}, each extra die on its own"),
    "chain": ("explode", ["!!"], "exploding on {}, each chain added up as one die"),
    "penetrate": ("explode", ["!p"], "exploding on {}, with 1 taken off each extra die"),
    "raise": ("limit", ["mi", "min"], "raising anything under {0} to {0}"),
    "lower": ("limit", ["ma", "max"], "lowering anything over {0} to {0}"),
    "keep": ("keep", ["k"], "keeping {}"),
    "drop": ("keep", ["d", "p"], "dropping {}"),
    "count": ("count", ["cs", "cf", ""], "counting how many show {}"),
    "failure": ("count", ["f"], "taking 1 off for each {}"),
    "botch": ("count", ["df"], "counting each {} as −1"),
}


class Pick(NamedTuple):
    """Some dice: those that show ">=", "<=" or "=" a number, or the "h"ighest or "l"owest few.

    Where the sides are worked out or rolled, "top" picks those that show their top face.
    """

    how: str
    number: int


class Step(NamedTuple):
    """One of the `ACTIONS`, done to the picked dice."""

    action: str
    picks: tuple[Pick, ...]
    # The most dice that it acts on, if there is a limit.
    most: int | None = None
    # A target that is rolled once for all the dice, and added to the picks' numbers.
    target: "Node" = 0
    # Whether the extra dice of an explosion are rerolled as the first dice were.
    alike: bool = False

    @property
    def kind(self) -> str:
        return ACTIONS[self.action][0]

    @property
    def by_rank(self) -> bool:
        return any(how in ("h", "l") for how, _ in self.picks)

    def takes(self, face: int) -> bool:
        return any(how in COMPARISONS and COMPARISONS[how](face, n) for how, n in self.picks)

    def shifted(self, by: int) -> "Step":
        return self._replace(picks=tuple(Pick(how, number + by) for how, number in self.picks))


class Faces(NamedTuple):
    """The sides of a die that is not numbered from 1 up."""

    faces: tuple[int, ...]


class Dice(NamedTuple):
    number: "Node"
    sides: "Node | Faces"
    steps: tuple[Step, ...] = ()


class Group(NamedTuple):
    """Rolls whose totals are kept or counted as dice are."""

    members: tuple["Node", ...]
    steps: tuple[Step, ...] = ()


class Call(NamedTuple):
    """A function of one part, or a sign between two. `words.CALLS` says what each does."""

    name: str
    parts: tuple["Node", ...]


Node = int | Decimal | Dice | Group | Call


def is_whole(node: Node) -> bool:
    """Whether the node's form rules out a fraction."""
    if isinstance(node, Group):
        return is_counted(node) or all(map(is_whole, node.members))
    if isinstance(node, Call) and node.name not in ("//", *ROUNDINGS, *COMPARISONS):
        return node.name != "/" and all(map(is_whole, node.parts))
    return not isinstance(node, Decimal)


def is_counted(pool: Dice | Group) -> bool:
    return any(step.action == "count" for step in pool.steps)


def kept_ranks(dice: int, steps: Sequence[Step]) -> range | None:
    """The ranks that are left of so many dice, if each step keeps or drops from one end."""
    ranks = range(1, dice + 1)
    for step in steps:
        if step.kind != "keep" or not step.by_rank or len(step.picks) > 1:
            return None
        how, number = step.picks[0]
        cut = number if how == "l" else max(0, ranks.stop - ranks.start - number)
        ranks = ranks[:cut] if (how == "l") == (step.action == "keep") else ranks[cut:]
    return ranks


def terms(node: Node) -> list[Node]:
    """What a node adds up."""
    match node:
        case Call("+", (left, right)):
            return terms(left) + terms(right)
        case Call("-", (left, int() as number)):
            return [*terms(left), -number]
    return [node]


def bonus(node: Node) -> int:
    """The total of the plain numbers that a node adds."""
    return sum(term for term in terms(node) if isinstance(term, int))
