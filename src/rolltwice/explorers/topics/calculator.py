"""The calculator: type some rolls and compare them."""

from collections.abc import Sequence
from functools import lru_cache, partial

from rolltwice.checks import DiceError, whole
from rolltwice.display import points
from rolltwice.display.charts import chances
from rolltwice.display.colours import SPARE, WAYS, Style
from rolltwice.display.words import odds, span
from rolltwice.explorers.engine import Menu, Note, Text, View, explorer
from rolltwice.explorers.topics.calculator_tables import QUESTIONS, Entry, Tables, check_listing
from rolltwice.explorers.topics.typed import read_as, refusal
from rolltwice.limits import MOST_STEPS_IN_TEXT, budget
from rolltwice.notation.reading import Reading, understand
from rolltwice.notation.tools import TOOLS
from rolltwice.protocol import NumericRoll
from rolltwice.roll import Roll
from rolltwice.rules import advantage, d, disadvantage

LETTERS = "ABCDEF"
WRITTEN_FOR = {"any": "any tool: ask me if they differ"} | {k: t.name for k, t in TOOLS.items()}
EXAMPLES = {
    name: {"rolls": rolls, "target": target, "tool": "any"}
    for name, rolls, target in [
        ("Advantage or a bonus", "1d20\n2d20kh1\n1d20+3", "15"),
        ("Greatsword or greataxe", "2d6\n1d12\n2d6ro<=2", "8"),
        ("Ability scores", "3d6\n4d6kh3\n4d6ro1kh3", "15"),
        ("Nestings", "d20\ndis(adv(d20))\nadv(dis(d20))", "11"),
        ("Counting successes", "10d6cs>=5\n6d10cs>=6", "3"),
        ("Savage Worlds", "{1d4!,1d6!}kh1\n{1d6!,1d6!}kh1\n{1d8!,1d6!}kh1", "8"),
        ("Ten-again", "5d10cs>=8\n5d10x10cs>=8\n5d10x>=9cs>=8", "3"),
        ("Chains or separate dice", "5d10!!k3\n5d10!k3", "25"),
    ]
}


@lru_cache(maxsize=24)
def _read_line(text: str, tool: str) -> Reading:
    reading = understand(text, tool if tool in TOOLS else None)
    if isinstance(reading.roll, Roll):
        ways = reading.roll.ways()
        check_listing(len(ways), sum(ways.values()))
    else:
        # An endless roll is worked out only when asked, so find out now whether it can be drawn.
        with budget(MOST_STEPS_IN_TEXT):
            points.bins([reading.roll])
    return reading


_tables = lru_cache(maxsize=4)(Tables)


def _entries(rolls: str, tool: str) -> tuple[tuple[Entry, ...], list[Note]]:
    lines = [line.strip() for line in rolls.splitlines() if line.strip()]

    def retyped(at: int, text: str) -> dict[str, str]:
        return {"rolls": "\n".join([*lines[:at], text, *lines[at + 1 :]])}

    entries, notes = [], []
    for at, (letter, line) in enumerate(zip(LETTERS, lines)):
        try:
            reading = _read_line(line, tool)
            entries.append(Entry(letter, line, reading.roll, reading.words, reading.is_test))
            notes.append(read_as(reading, f"{letter} is read"))
        except DiceError as error:
            notes.append(refusal(error, line, partial(retyped, at), f"{letter}: "))
    if len(lines) > len(LETTERS):
        crowded = f"Only the first {len(LETTERS)} rolls are shown. Remove one to see another."
        notes.append(Note(crowded, problem=True))
    return tuple(entries), notes


def _read_target(text: str, entries: Sequence[Entry]) -> int | None:
    if not text.strip():
        return None
    try:
        target = whole(int(text.replace("−", "-").replace(" ", "")), "The target")
    except ValueError:
        raise DiceError("Type a whole number, such as 15, with no separators.") from None
    # Far enough out, an exploding die's chance has too many digits to write.
    for entry in entries:
        entry.roll.chance(target)
    return target


@lru_cache(maxsize=4)
def _styled(entries: tuple[Entry, ...]) -> dict[str, tuple[NumericRoll, Style]]:
    """The book's own colour for a way of rolling that has one, and otherwise a spare."""
    styles: list[Style] = []
    for entry in entries:
        die = d(max(1, min(100, entry.roll.bounds()[1] or 1)))
        high, low = advantage(die), disadvantage(die)
        known: dict[object, str] = {disadvantage(high): "DA", advantage(low): "AD"}
        known |= {high: "advantage", low: "disadvantage", die: "plain"}
        own = [WAYS[known[entry.roll]]] if entry.roll in known else []
        styles.append(next(style for style in [*own, *SPARE] if style not in styles))
    return {entry.name: (entry.roll, style) for entry, style in zip(entries, styles)}


def _sentence(entries: Sequence[Entry], question: str, target: int | None) -> str:
    tests = [entry for entry in entries if entry.is_test]
    totals = [entry for entry in entries if not entry.is_test]
    said = [f"{e.text} succeeds with chance {odds(e.roll.chance(1))}." for e in tests]
    if totals and target is not None:
        answers = "; ".join(f"{odds(e.chance(question, target))} with {e.text}" for e in totals)
        said.append(f"The chance of {QUESTIONS[question]} {span(target, target)} is {answers}.")
    elif totals:
        said.append("Type a target to see its chance.")
    return " ".join(said)


@explorer(
    "Dice calculator",
    [lambda old: old | {"tool": "any"}],
    rolls=Text("Rolls, one on each line", EXAMPLES["Advantage or a bonus"]["rolls"], 4, EXAMPLES),
    tool=Menu("Written for", WRITTEN_FOR, "any"),
    question=Menu("Chance of rolling", QUESTIONS, "at-least"),
    target=Text("Target", "15"),
)
def calculator(rolls: str, tool: str, question: str, target: str) -> View:
    entries, notes = _entries(rolls, tool)
    beside = {"rolls": notes}
    if not entries:
        return View(
            None, "No result yet." if notes else "Type a roll, such as 2d6+3.", beside=beside
        )
    with budget(3 * MOST_STEPS_IN_TEXT):
        tables, goal = _tables(entries), None
        try:
            goal = _read_target(target, entries)
        except DiceError as error:
            beside["target"] = [Note(str(error), problem=True)]
        starts = tables.starts
        marker = goal if goal is not None and starts.start <= goal < starts.stop else None
        drawn = chances(_styled(entries), starts, QUESTIONS[question], marker=marker)
        beyond = [
            f"{entry.name}. {' '.join(said)}"
            for entry in entries
            if (said := points.beyond(entry.roll, starts))
        ]
        shown = list(tables.for_page(question, goal))
    sentence = _sentence(entries, question, goal)
    return View(drawn, sentence, beyond, shown, beside=beside, csv=lambda: tables.for_csv(goal))
