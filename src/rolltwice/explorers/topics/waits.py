"""Explorers for waiting times."""

import re
from fractions import Fraction

from rolltwice.checks import DiceError, quoted
from rolltwice.display import points
from rolltwice.display.charts import Axis, Trace, chances, chart
from rolltwice.display.colours import OTHER, SECOND
from rolltwice.display.words import amount, counted, decimal, span
from rolltwice.explorers.engine import Note, Slider, Text, View, explorer
from rolltwice.explorers.topics.common import typed_roll
from rolltwice.roll import Roll
from rolltwice.rules import d
from rolltwice.waiting import throws_to_reach, throws_until

MOST_FACES = 20
COIN = {"h": "1", "t": "2"}
PAIRS = {
    "a double": {"first": "6 6", "second": "5 6", "roll": "d6"},
    "four faces": {"first": "1 2 1 2", "second": "1 1 2 2", "roll": "d6"},
    "a coin": {"first": "H T H", "second": "H T T", "roll": "d2"},
}
WEAPONS = {text: {"roll": text} for text in ("2d6", "d13", "d8+3", "8d6")}


def _typed_pattern(text: str, die: Roll) -> list[int]:
    """Faces need nothing between them if each has one digit. A coin's may be H and T."""
    low, high = die.bounds()
    words = re.findall(r"[^\s,;\[\]()]" + "+" * (low < 0 or high > 9), text.lower())
    faces = [COIN.get(word, word) if die == d(2) else word for word in words]
    if not 0 < len(faces) <= MOST_FACES:
        raise DiceError(f"A pattern needs from 1 to {MOST_FACES} faces, as in 1 2 1.")
    for face in faces:
        if not face.removeprefix("-").isdecimal() or not die.chance(int(face)):
            raise DiceError(
                f"This die never shows {quoted(face)}. Use faces from {span(low, high)}, "
                "with spaces between them."
            )
    return [int(face) for face in faces]


@explorer(
    "Which pattern takes longer?",
    first=Text("One pattern", "6 6"),
    second=Text("Another", "5 6"),
    roll=Text("Die", "d6", examples=PAIRS),
)
def pattern_wait(first: str, second: str, roll: str) -> View:
    die, reading = typed_roll(roll)
    traces, sentences, beside = [], [], dict(reading)
    for control, text, style in (("first", first, OTHER), ("second", second, SECOND)):
        faces = _typed_pattern(text, die)
        name, lengths = " ".join(map(str, faces)), range(1, len(faces) + 1)
        # The wait passes through each beginning of the pattern, so what remains is a difference.
        so_far = [Fraction(0), *[throws_until(die, faces[:j]).mean() for j in lengths]]
        to_come = [(j, so_far[-1] - mean) for j, mean in enumerate(so_far)]
        traces.append(Trace(f"{control}: {name}", to_come, style))
        sentences.append(f"The mean wait for {name} is {amount(so_far[-1])} throws.")
        overlaps = ", ".join(str(j) for j in lengths if faces[:j] == faces[-j:])
        beside[control] = [Note(f"Read as: {name}, which overlaps at {overlaps}.")]
    x, y = Axis("faces of the pattern in hand", "whole"), "mean throws still to come"
    return View(chart(x, Axis(y, zero=True), traces), " ".join(sentences), beside=beside)


@explorer(
    "How many hits does it take?",
    roll=Text("Damage", "2d6", examples=WEAPONS),
    health=Slider("Hit points", range(1, 101), 30),
)
def hits_to_fell(roll: str, health: int) -> View:
    damage, beside = typed_roll(roll)
    least, most = damage.bounds()
    if most <= 0:
        raise DiceError("This roll never deals any damage. Type one that can, such as 2d6.")
    if least < 0:
        raise DiceError("This damage can be negative. To count that as 0, write max(0, …).")
    hits = throws_to_reach(damage, health)
    starts = points.bins([hits])
    return View(
        chances({"hits": (hits, OTHER)}, starts, across="hits"),
        f"To deal {counted(health, 'point')} takes {amount(hits.mean())} hits on average. Dividing "
        f"by the mean damage gives {decimal(health / damage.mean())}, and the last blow wastes "
        f"{decimal(hits.mean() * damage.mean() - health)} on average.",
        notes=points.beyond(hits, starts),
        beside=beside,
    )
