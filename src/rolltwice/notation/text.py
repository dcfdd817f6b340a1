"""Take apart what was typed: the chat command, the formula, and the comments around it."""

import re
import unicodedata
from typing import NamedTuple

from rolltwice.notation.advice import GAPS, Refusal, with_edge
from rolltwice.notation.tools import TOOLS

# Only full-width forms are folded: folding everything would turn d6² into d62.
PLAIN = str.maketrans("−–—×·÷`", "---**/ ") | {0xFF01 + n: ord("!") + n for n in range(94)}
START, END = r"^[\s\[]*", r"(?![a-ce-z])"
# Each sign of a tool, and the tools that have it. Group 1 is no part of the formula.
COMMANDS = {
    **{rf"^\s*({tool}\s*(?:vtt)?:)": (tool,) for tool in TOOLS},
    rf"{START}(!r(?:oll)?|!(?:rr|multiroll)\s+(?P<times>\d+)(?=\s)){END}": ("avrae",),
    r"(&\{(?:tracker[^}]*|noerror)\})": ("roll20",),
    r"\]\]\s*(?P<comment>\{[^{}]*\})\s*$": ("foundry",),
    rf"{START}(/gr){END}": ("roll20",),
    rf"{START}(/(?:[bsp]r|gmr|(?:b|blind|self|public)roll)){END}": ("foundry",),
    rf"{START}(/(?:r|roll|gmroll|em|me)){END}": ("roll20", "foundry"),
    r'^\s*(/w(?:hisper)?\s+(?:"[^"]*"|[^\s\[]+))': ("roll20", "foundry"),
    r"^\s*(roll)\s": tuple(TOOLS),
    r"^\s*(?P<comment>[^\W\d][\w' -]*:)": tuple(TOOLS),
    r"()\[\[": ("roll20", "foundry"),
}
LABEL = r"\[[^\[\]]*\]"
INLINE = rf"\[\[((?:[^\[\]]|{LABEL})*)\]\]"
ROLL_AS_LABEL = r"\[\s*([+-]\s*\d+|[+-]?\s*\d*d\d+[\d\s+-]*)\s*\]"
LABEL_AS_NUMBER = rf"[-+*/]\s*{LABEL}\s*([-+]|$)"
# Avrae's adv or dis, which acts on a roll that starts with 1d20.
EDGE = r"^[\s(+-]*1?d20(?!\d).*?\s(adv|dis)(?!\S)(?!\s*\()"
# With no dice before it, # needs a space to be a comment: some bots read 6#3d6 as six rolls.
BEFORE_HASH = r"^[^#\\]*d[^#\\]*(?=[#\\])|^[^#]*\s(?=#\s)"
NOTATION = r"[kpd][hl]?|d?f|r[ora]?|(?:r[ora]|e)[hl]|e|xo?|c[sf]|min?|max?|s[ad]?"
FUNCTION = r"(?:adv|dis|advantage|disadvantage|floor|ceil|round|abs)\s*\("
# After a space, and where a formula could end, a word that is not notation starts a comment.
BEFORE_WORDS = (
    rf"(?<=[\w%)}}!])\s+(?!(?:{NOTATION})(?![^\W\d])|{FUNCTION})(?=[\"“'(]?[^\W\d_]{{2}}|[^\W\d_])"
    rf"(?!\((?:{NOTATION}|{FUNCTION})[\d(%f])"
)


class Typed(NamedTuple):
    """What was typed, taken apart. `times` is the count that follows Avrae's !rr."""

    formula: str
    tools: tuple[str, ...]
    comments: list[str]
    times: str


def take_apart(text: str, tool: str) -> Typed:
    """The parts of a text. The `tool` counts unless the text names its own."""
    text = text.translate(PLAIN).replace("≥", ">=").replace("≤", "<=")
    text = "".join(" " if unicodedata.category(c) == "Cf" else c for c in text)
    tools, comments, times = tuple(TOOLS), [], ""
    for pattern, having in COMMANDS.items():
        if found := re.search(pattern, text, re.I):
            tools = tuple(one for one in tools if one in having) or tools
            comments.append(found.groupdict().get("comment", ""))
            text, times = _without(found), found.groupdict().get("times") or times
    tools = (tool,) if tool and len(tools) > 1 else tools
    text, labels = _take_brackets(text)
    # Avrae itself finds its adv even after a #.
    edge = ""
    found = re.search(EDGE, text, re.I) if "avrae" in tools else None
    if found and (len(tools) == 1 or "#" not in found[0]):
        edge, text = found[1].lower(), _without(found)
    for pattern in BEFORE_HASH, BEFORE_WORDS:
        if found := re.search(pattern, text, re.I):
            labels.append(text[found.end() :])
            text = text[: found.end()]
    for pattern, cause in GAPS.items():
        if found := re.search(pattern, text, re.I):
            raise Refusal(found.end() - 1, cause, text)
    formula = "".join(text.lower().split()).removesuffix(".")
    return Typed(with_edge(formula, edge) if edge else formula, tools, comments + labels, times)


def _without(found: re.Match[str]) -> str:
    return f"{found.string[: found.start(1)]} {found.string[found.end(1) :]}"


def _take_brackets(text: str) -> tuple[str, list[str]]:
    """[[ ]] means nothing around the only roll, and brackets around a part. [ ] holds a label."""
    lead = ""
    while found := re.search(INLINE, text):
        before, after = text[: found.start()], text[found.end() :]
        if re.search(r"[\d\[\]+*/-]", before + after.partition("#")[0]):
            text = f"{before}( {found[1]} ){after}"
        else:
            lead, text = before, f"{found[1]} {after}"
    if found := re.search(f"{ROLL_AS_LABEL}|{LABEL_AS_NUMBER}", text, re.I):
        cause = "Square brackets hold labels, which are ignored. Type the number without them."
        raise Refusal(text.index("[", found.start()), cause, text)
    return re.sub(LABEL, " ", text), [lead, *re.findall(LABEL, text)]
