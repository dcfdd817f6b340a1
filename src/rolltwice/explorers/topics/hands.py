"""The explorer for whole hands."""

import re
from collections.abc import Callable

from rolltwice.checks import DiceError, quoted
from rolltwice.display import points
from rolltwice.display.charts import chances
from rolltwice.display.colours import OTHER
from rolltwice.display.words import amount, odds
from rolltwice.explorers.engine import Menu, Note, Slider, Text, View, explorer
from rolltwice.pool import Pool
from rolltwice.roll import Roll
from rolltwice.rules import d

MOST_DICE, MOST_SIDES = 40, 100
QUESTIONS: dict[str, tuple[str, Callable[[Pool], Roll]]] = {
    "set": ("the largest set", Pool.largest_set),
    "run": ("the longest run", Pool.longest_run),
    "distinct": ("the number of different faces", Pool.distinct),
    "best": ("the total of the best two", lambda pool: pool.keep_highest(min(2, len(pool)))),
}
EXAMPLES = {text: {"pool": text} for text in ("5d6", "9d10", "d4, d6, d8, d10, d12, d20")}


def _typed_dice(text: str) -> list[tuple[int, int]]:
    """(dice, sides) for each part of a list such as "2d8, d10"."""
    joined = re.sub(r"(?<![d\d])(\d+) +d *(?=\d)", r"\1d", re.sub(r"d +", "d", text.lower()))
    groups = []
    for part in re.findall(r"[^\s,;+{}]+", joined) or [""]:
        if not (match := re.fullmatch(r"(\d*)d(\d+)", part)):
            raise DiceError(f"{quoted(part)} is not a die. List plain dice, as in 2d8, d10.")
        groups.append((int(match[1] or 1), int(match[2])))
    if not 0 < sum(n for n, _ in groups) <= MOST_DICE or max(s for _, s in groups) > MOST_SIDES:
        raise DiceError(f"This explorer takes 1 to {MOST_DICE} dice, of up to {MOST_SIDES} sides.")
    return groups


@explorer(
    "What is in the hand?",
    pool=Text("Pool", "5d6", examples=EXAMPLES),
    question=Menu("Question", {name: words for name, (words, _) in QUESTIONS.items()}, "set"),
    target=Slider("At least", range(1, 41), 3),
)
def whole_hands(pool: str, question: str, target: int) -> View:
    groups, (words, ask) = _typed_dice(pool), QUESTIONS[question]
    roll = ask(Pool(*[d(sides).pool(n) for n, sides in groups]))
    name = words.removeprefix("the ")
    return View(
        chances({name: (roll, OTHER)}, points.bins([roll]), across=name),
        f"On average {words} is {amount(roll.mean())}. "
        f"It is {target} or more with chance {odds(roll.at_least(target))}.",
        beside={"pool": [Note(f"Read as: {', '.join(f'{n}d{sides}' for n, sides in groups)}.")]},
    )
