"""Why a text is refused, and what to tell the reader."""

import re
from collections.abc import Callable

TIMES = "This x could explode dice, or multiply. Type it as in `2d6x=6` or `2d6*6`."
# Each pattern is tried on a formula that fits no grammar, with a space where reading stopped.
ADVICE = {
    r"^ $": "There is no roll here. Type one, such as `2d6+3`.",
    r"@|\?\{": "Type the number itself in place of a name from a character sheet, as in `1d20+3`.",
    r" $": "The roll stops too soon. Finish it, and close any brackets, as in `(2d6+3)*2`.",
    r"": (
        "This part cannot be read. Type one roll, such as `2*d6+3`, `4d6kh3`, `adv(d20)` or "
        "`1d20+5>=15`, with any label in [square brackets]."
    ),
}
# With its spaces closed up, a text with one of these would be a different roll.
GAPS = {
    r"(?<=\d)\s+\d": "Two numbers have no sign between them. To add, type it as in `2d6+3`.",
    r"d\s*[\d%f][\w\s]*\sd\s*([4-9]|[1-9]\d)": (
        "Two dice have no sign between them. Add as in `8d6+d4`, or drop dice as in `8d6dl4`."
    ),
    r"(?<!a)x\s+\d": TIMES,
}
# Words that state a rule. In a label or after a #, only these are in doubt.
RULE_WORDS = (
    r"\b(?:(?:dis)?adv(?:antage\w*)?|dis|re-?roll\w*|half(?!-| cover)|halve\w*|doubl\w+|tripl\w+"
    r"|twice|drop\w*|keep\w*|highest|lowest|explod\w+|plus|minus|times|subtract|divided?"
    r"|multipl\w+|m(?:in|ax)(?:imum|imi[sz]ed?)?|round(?:ed|ing)?\s+(?:up|down)|ignor\w+"
    r"|resist(?:ed|an\w+)|vulnerab\w+|or\s+(?:more|less|higher|lower)|with\s+bless)\b"
)
# Unmarked, so are sums, targets, and names that in a label only say what a die is for.
LOOSE_WORDS = (
    rf"{RULE_WORDS}|\b(?:best|worst|take|add|per|crit|critical|success\w*|again|aces?|acing"
    r"|bless(?:ed)?|guidance|bane|inspiration|lucky|gwf|ea|elven accuracy|vs|versus|dc"
    r"|(?:ac|and|against) \d+)\b"
    r"|\b\d*d(?:\d+|%)|[-+*/<>=]\s*\d\w*|\b(?:x|k[hl]?|d[hlc]|r[or]?|cs)\d+"
)


class Refusal(Exception):
    """A fault at a place in the formula, or in another `line`."""

    def __init__(self, at: int | None, cause: str, line: str = "") -> None:
        self.at, self.cause, self.line = at or 0, cause, line


class Unclear(Refusal):
    """The text has no one meaning as it stands. Another tool or spelling may give it one."""


def with_edge(formula: str, edge: str) -> str:
    """The formula with "adv" or "dis" on its first d20, or failing that on all of it."""
    keep = "kh1" if edge == "adv" else "kl1"
    edged = re.sub(r"^([(+-]*)1?d20(?!\d)", rf"\g<1>2d20{keep}", formula)
    return edged if edged != formula else f"{edge}({formula})"


def meant(formula: str, words: str) -> list[str]:
    """The notation for a formula and its words, if they give one common rule and nothing else."""

    def on_the_dice(*modifiers: str) -> list[str]:
        dice = re.fullmatch(r"(\d*d\d+)([-+]\d+)?", formula)
        return [dice[1] + modifier + (dice[2] or "") for modifier in modifiers] if dice else []

    rules: dict[str, Callable[..., list[str]]] = {
        r"\b(adv|dis)(?:adv)?(?:antage)?\b": lambda edge: [with_edge(formula, edge)],
        r"\bhal(?:f|ved?)\b": lambda: [f"({formula})//2"],
        r"\b(?:vs\.?|versus|against|dc|ac) ?(?:[ad]c )?(\d+)": lambda target: (
            [f"({formula})>={target}"] if "d20" in formula else []
        ),
        r"re-?roll(?:ing)? 1s? (?:and|or) 2s?\b": lambda: on_the_dice("ro<=2", "rr<=2"),
        r"re-?roll(?:ing)? (\d+)s?\b": lambda face: on_the_dice(f"ro{face}", f"rr{face}"),
        r"(?:(k)eep|drop) (?:the )?(?:(h)igh|low)est ?(\d*)": lambda keep, high, count: on_the_dice(
            (keep or "d") + (high or "l") + count
        ),
        r"(?:\+|\bplus|\band) *(\d+(?:d\d+)?)\b": lambda more: [f"{formula}+{more}"],
    }
    for pattern, formulas in rules.items():
        if found := re.search(pattern, words):
            left = words[: found.start()] + " " + words[found.end() :]
            unsaid = re.search(rf"{LOOSE_WORDS}|\d|\b(no|not|without|if|on)\b", left)
            return [] if unsaid else formulas(*found.groups())
    return []
