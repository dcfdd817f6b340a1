"""Read a text as its tool does. With no tool, answer only if the readings agree."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from rolltwice.checks import DiceError, quoted
from rolltwice.limits import MOST_CHARACTERS, MOST_STEPS_IN_TEXT, budget
from rolltwice.notation.advice import LOOSE_WORDS, RULE_WORDS, Refusal, Unclear, meant
from rolltwice.notation.dice import Exact
from rolltwice.notation.meaning import Node
from rolltwice.notation.reader import Reader
from rolltwice.notation.rolls import roll_of
from rolltwice.notation.text import Typed, take_apart
from rolltwice.notation.tools import TOOLS
from rolltwice.notation.words import spelling, words

DISPUTED = r"c[sf]|r[or]?(?![a-z])|!?[<>=]|/|(?<!d)%|(?<=\})\w"
SHOWN = 30


class Reading(NamedTuple):
    """A text, understood."""

    roll: Exact
    words: str
    tool: str  # The name of the tool whose way was followed, if one was known.
    is_test: bool  # Whether the roll is a pass or a fail, as 1d20+5>=15 is.
    meaning: Node


class Offer(NamedTuple):
    """Something else to type, what it means, and how that bears on the first text."""

    spelling: str
    words: str
    aside: str


class NotationError(DiceError):
    """A refused text: why, a mark under the place, and what could be typed instead."""

    cause: str
    mark: str
    offers: Sequence[Offer]


def understand(text: object, tool: object = None) -> Reading:
    """What `read` finds, with the facts that the calculator needs."""
    if not isinstance(text, str):
        raise DiceError(f'Dice notation is text, such as "3d6", not {quoted(text)}.')
    if len(text) > MOST_CHARACTERS:
        raise DiceError(f"The text is longer than {MOST_CHARACTERS:,} characters. Shorten it.")
    key = re.sub(r"\s|vtt", "", tool.lower()) if isinstance(tool, str) else ""
    if tool is not None and key not in TOOLS:
        raise DiceError(f'The tool must be "roll20", "foundry" or "avrae", not {quoted(tool)}.')
    try:
        typed = take_apart(text, key)
        return _agreed(typed)
    except Refusal as refusal:
        offers = list(_offers(typed, key)) if isinstance(refusal, Unclear) else []
        raise _error(refusal.line or typed.formula, refusal.at, refusal.cause, offers) from None
    except RecursionError:
        raise _error(text, 0, "The roll has too many parts or brackets. Use fewer.", []) from None
    finally:
        _result.cache_clear()


def _agreed(typed: Typed) -> Reading:
    for comment in typed.comments:
        # Each tool ignores a marked comment, so a known tool lets any pass.
        marked = comment.startswith(("[", "{", "#", "\\"))
        rule = re.search(RULE_WORDS if marked else LOOSE_WORDS, comment, re.I)
        if rule and not (marked and len(typed.tools) == 1):
            cause = f"“{rule[0]}” could change the roll. Say it in notation, or leave it out."
            raise Unclear(rule.start(), cause, comment)
    (roll, readers), *others = results = _results(_readers(typed))
    faults = [str(result) for result, _ in results if isinstance(result, DiceError)]
    if others and len(faults) < len(results):
        found = re.search(DISPUTED, typed.formula)
        fault = f" One cannot be worked out: {faults[0]}" if faults else ""
        raise Unclear(found and found.start(), f"This can be read in more than one way.{fault}")
    if isinstance(roll, DiceError):
        raise Refusal(0, str(roll))
    # Of equal readings, the last is a test of a total where another is a count of one die.
    reader = [reader for reader in readers if not reader.stepwise][-1]
    is_test = reader.tests and set(roll.bounds()) <= {0, 1}
    tool = reader.tool.name if reader.named and not reader.foreign else ""
    return Reading(roll, _said(typed, reader), tool, is_test, reader.node)


def _said(typed: Typed, reader: Reader) -> str:
    said = [words(reader.node)]
    said += [f"made {typed.times} times, each with these chances"] if typed.times else []
    said += [f"{token} only colours the result" for token in reader.ignored]
    if reader.named and reader.foreign:
        said += [f"{reader.tool.name} itself has no {reader.foreign[0]}"]
    comments = (" ".join(comment.strip("[]{}#\\: ").split()) for comment in typed.comments)
    if shown := ", ".join(f"“{comment}”" for comment in comments if comment):
        said += [f"taken as a comment: {shown}"]
    return "; ".join(said)


def _readers(typed: Typed) -> list[Reader]:
    """The readings of the tools that have every part, or failing that all that make sense."""
    readers, faults = [], []
    for key in typed.tools:
        try:
            readers.append(Reader(typed, key))
        except Unclear as fault:
            faults.append(fault)
    if not readers:
        raise max(faults, key=lambda fault: fault.at)
    at_home = [reader for reader in readers if not reader.foreign]
    if len(typed.tools) < len(TOOLS):
        named = [reader for reader in readers if reader.named]
        return at_home or _readers(typed._replace(tools=tuple(TOOLS))) + named
    readers = at_home or readers
    return [*readers, Reader(typed, readers[0].key, True)] if "/" in typed.formula else readers


@cache
def _result(node: Node) -> Exact | DiceError:
    """The roll, or the reason that there is none. Readings and offers often share a meaning."""
    try:
        return roll_of(node)
    except DiceError as error:
        return error


def _same(a: Exact | DiceError, b: Exact | DiceError) -> bool:
    """Rolls without end can be slow to compare, so try their means first, and give up in time."""
    if a is b or isinstance(a, DiceError) or isinstance(b, DiceError):
        return a is b
    with suppress(DiceError), budget(MOST_STEPS_IN_TEXT):
        return a.mean() == b.mean() and a == b
    return False


def _results(readers: list[Reader]) -> list[tuple[Exact | DiceError, list[Reader]]]:
    """Each different result, with the readings that give it."""
    results: list[tuple[Exact | DiceError, list[Reader]]] = []
    for reader in readers:
        same = next((group for roll, group in results if _same(roll, _result(reader.node))), None)
        if same is None:
            results.append((_result(reader.node), same := []))
        same.append(reader)
    return results


def _offers(typed: Typed, key: str) -> Iterator[Offer]:
    """A spelling for each reading: one that needs no tool, or else one that names its tool."""
    said = " ".join(typed.comments).strip().lower()
    for formula in meant(typed.formula, said):
        yield from _offers(typed._replace(formula=formula, comments=[]), key)
    aside = ", with the words left out" if said else ""
    with suppress(Refusal, DiceError, RecursionError):
        try:
            results = _results(_readers(typed))
        except Unclear:
            results = _results(_readers(typed._replace(tools=tuple(TOOLS))))
        for roll, readers in results:
            plain, names = spelling(readers[-1].node), [reader.tool.name for reader in readers]
            texts = [plain] + [f"{name}: {one}" for one in (typed.formula, plain) for name in names]
            good = {text: reading for text in texts if (reading := _read_back(text, key, roll))}
            own = [one.tool for text, one in good.items() if text == f"{one.tool}: {typed.formula}"]
            whose = f", as in {' or '.join(own)}" if own and results[1:] else ""
            if text := next(iter(good), ""):
                yield Offer(text, good[text].words, whose + aside)


def _read_back(text: str, key: str, roll: Exact | DiceError) -> Reading | None:
    """The text's reading, if it gives this roll both with the tool and without."""
    with suppress(Refusal, DiceError):
        readings = [_agreed(take_apart(text, tool)) for tool in dict.fromkeys([key, ""])]
        if len(text) <= MOST_CHARACTERS and all(_same(one.roll, roll) for one in readings):
            return readings[0]
    return None


def _error(text: str, place: int, cause: str, offers: Sequence[Offer]) -> NotationError:
    first = max(0, place - SHOWN)
    line = "".join(c if c.isprintable() else " " for c in text[first:][: 2 * SHOWN])
    mark = f"  {line}\n  {' ' * (place - first)}^"
    choices = "; or ".join(f"`{one.spelling}` for {one.words}{one.aside}" for one in offers)
    error = NotationError(cause + f" Type {choices}." * bool(offers) + f"\n{mark}")
    error.cause, error.mark, error.offers = cause, mark, offers
    return error
