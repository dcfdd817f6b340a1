"""How Roll20, Foundry and Avrae differ."""

from collections.abc import Mapping
from typing import NamedTuple

from rolltwice.notation.meaning import Faces

SIGN = "[<>=]=?"
PICK = rf"(?:{SIGN}-?\d+|\d+)"
POINT = rf"({SIGN}-?)?\d*"


class Tool(NamedTuple):
    """One tool's habits. The defaults are the book's."""

    name: str
    # A pattern for its modifiers. Arithmetic, functions and groups are open to every tool.
    modifiers: str
    # Where its modifiers end, if not where the grammar says. By default, != is not an explosion.
    tokens: str = rf"!(?![!p=]){PICK}?"
    tests: str = ""  # What a comparison outside a modifier tests: "each die", or the "total".
    inclusive: bool = False  # Whether < and > include the number.
    reroll: str = ""  # What r does.
    cs: str = ""  # Whether cs and cf only "colour" the result, or "replace" an earlier count.
    keeps_faces: bool = False  # Whether k3 keeps the dice that show 3.
    opens: str = ""  # Around one roll, these brackets let a modifier reach the dice inside.
    joins: tuple[str, ...] = ()  # Like modifiers of these kinds act as one, and not in turn.
    stages: Mapping[str, int] = {}  # The order of the kinds, where it is not left to right.
    rerolls_extras: bool = False  # Whether an explosion's dice are rerolled as the first were.
    percentile: int | Faces = 100
    remainder: str = "rem"
    rounding: str = "floor"


ROLL20 = Tool(
    "Roll20",
    rf"[kd][hl]?\d*|(ro?|![!p]?|c[sf]|f|){POINT}|s[ad]?",
    # Roll20 would read r1=1 as a count of the 1s that it has just rerolled away.
    tokens=rf"r1=1(?!\d)|!(?![!p]){PICK}?",
    tests="each die",
    inclusive=True,
    reroll="reroll",
    cs="colour",
    opens="braces",
    joins=("reroll", "explode"),
    stages={"reroll": 0, "explode": 1, "keep": 2, "limit": 2, "count": 3},
    rerolls_extras=True,
)
FOUNDRY = Tool(
    "Foundry",
    rf"[kd][hl]?\d*|(rr?|xo?)\d*{POINT}|(c[sf]|df){POINT}|(min|max)\d+",
    tokens=rf"(?:rr?|xo?)\d+{SIGN}\d+|!(?![!p=]){PICK}?",
    reroll="reroll once",
    cs="replace",
)
AVRAE = Tool(
    "Avrae",
    r"([kpe]|r[rao])[hl<>]?\d+|m[ia]\d+",
    tests="total",
    keeps_faces=True,
    opens="brackets",
    joins=("reroll", "explode", "keep"),
    percentile=Faces(tuple(range(0, 100, 10))),
    remainder="%",
    rounding="trunc",
)
TOOLS = {"roll20": ROLL20, "foundry": FOUNDRY, "avrae": AVRAE}
# With no sign of any tool, the spellings that the book teaches keep the book's meaning.
TAUGHT = r"[kdp][hl]?\d*|(r[ora]|![!p]?|xo?|e|cs(?=.?=))([<>]?=)?\d*|(min|max)\d+"
UNNAMED = TOOLS | {
    "roll20": ROLL20._replace(stages={**ROLL20.stages, "explode": 2}),
    "avrae": AVRAE._replace(
        modifiers=f"{AVRAE.modifiers}|{TAUGHT}",
        keeps_faces=False,
        joins=("reroll", "explode"),
        percentile=100,
        rounding="floor",
    ),
}
