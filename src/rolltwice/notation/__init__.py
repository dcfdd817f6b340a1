"""Dice notation as people type it. Nothing more loads until a text is read.

`text` finds the formula in what was typed, `grammar` makes it a tree, and a `reader` gives the tree
the `meaning` that it has in one of the `tools`. `rolls` and `dice` work a meaning out, and `words`
says it. `reading` runs these passes, and compares the tools when none is named.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rolltwice.notation.dice import Exact


def parse(text: str, tool: str | None = None) -> "Exact":
    """The exact roll that a piece of dice notation describes.

    `tool` is "roll20", "foundry" or "avrae". With none, a text that the tools read differently
    raises `DiceError`, which offers a spelling for each reading. A text that names its own tool,
    as in `!r 1d%` or `Foundry: 4d6r1`, is always read by that one.

    >>> parse("/roll 2D20KH + 5 [attack]").mean()
    Fraction(753, 40)
    >>> parse("1d6/2*2", tool="avrae").mean()
    Fraction(7, 2)
    """
    return read(text, tool)[0]


def read(text: str, tool: str | None = None) -> "tuple[Exact, str]":
    """The roll, and how it was understood, in plain words.

    >>> read("4d6d1 + 2")[1]
    '(4d6, dropping the lowest 1) plus 2'
    """
    from rolltwice.notation.reading import understand

    reading = understand(text, tool)
    return reading.roll, reading.words
