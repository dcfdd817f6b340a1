"""A formula as a tree. The tools differ only in where a modifier ends and a comparison starts."""

import re
from functools import cache
from typing import Any

from rolltwice.notation.advice import ADVICE, Unclear
from rolltwice.notation.tools import PICK, SIGN, TOOLS

GRAMMAR = r"""
?start: sum | start COMPARISON sum -> test
?sum: product | sum SIGN product -> arithmetic
?product: signed | product TIMES signed -> arithmetic
?signed: atom | SIGNS atom -> signed
?atom: number
     | [number | bracket] _D (sides | inner | faces) modifiers -> dice
     | "{" members "}" modifiers -> braces
     | "(" start "," [members] ")" plain_modifiers -> listed
     | bracket plain_modifiers -> brackets
     | FUNCTION "(" members ")" -> call
?bracket: "(" start ")"
// The same again, since only after this one can a comparison be a modifier.
?inner: "(" start ")"
number: NUMBER
sides: SIDES
faces: "{" FACE ("," FACE)* "}"
members: start ("," start)*
modifiers: (modifier | point | against)*
modifier: MODIFIER
// The same again, since no comparison after these can be a modifier.
plain_modifiers: plain*
plain: MODIFIER
against: AGAINST inner
point: POINT

AGAINST.2: /cs[<>=]=?(?=\()/
_D.3: /d(?=[\d%f({])/
NUMBER: /\d*\.?\d+/
SIDES: /\d+|%|f/
FACE: /-?\d+/
FUNCTION: /advantage|disadvantage|adv|dis|max|min|floor|ceil|round|abs/
COMPARISON: /[<>=]=?|!=/
SIGN: /[+-]/
SIGNS: /[+-]+/
TIMES: /\*|\/\/?|%/
"""
MODIFIERS = [
    rf"c[sf]{PICK}?|d?f{PICK}",
    r"[kpd](?:[hl]\d*|[<>]=?\d+|\d+)|[kd]",
    rf"r[ora]?(?:[hl]\d+|{PICK})?|e(?:[hl]\d+|{PICK})",
    rf"(?:![!p]|xo?){PICK}?",
    r"(?:min?|max?)\d+",
    r"sa|sd(?![hl\d])|s(?!f)",
]


@cache
def _parser(key: str) -> Any:
    # Lark loads with the first text, so an explorer that reads none starts without it.
    from lark import Lark

    tool = TOOLS[key]
    # In Roll20 a comparison straight after dice belongs to them: 5d6>4+1 is a count, plus 1.
    point = rf"{SIGN}-?\d+(?![\d.]|d[\d%f])" if tool.tests == "each die" else "(?!)."
    modifier = "|".join([tool.tokens, *MODIFIERS])
    return Lark(f"{GRAMMAR}MODIFIER.1: /{modifier}/\nPOINT.1: /{point}/", parser="lalr")


def tree(formula: str, key: str) -> Any:
    """The formula's parts, as this tool divides it."""
    from lark import UnexpectedInput, UnexpectedToken

    try:
        # Most formulas have no comparison, and so need only one of the parsers to be built.
        return _parser(key if set(formula) & set("<>=") else "roll20").parse(formula)
    except UnexpectedInput as error:
        ended = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        at = len(formula) if ended else error.pos_in_stream or 0
    marked = f"{formula[:at]} {formula[at:]}"
    raise Unclear(at, next(say for pattern, say in ADVICE.items() if re.search(pattern, marked)))
