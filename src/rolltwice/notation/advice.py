"""Why a text is refused, and what to tell the reader."""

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
# For a word in doubt, notation that says the like.
EXAMPLES = {
    "^dis": "`2d20kl1+5` or `dis(2d6)`",
    "^adv": "`2d20kh1+5` or `adv(2d6)`",
    "drop|keep|highest|lowest|best|worst": "`4d6dl1`, `4d6kh3` or `2d20kl1`",
    "roll|gwf": "`2d6ro<=2` for once, or `2d6rr1` for until it clears",
    "explod|ac[ei]|again": "`3d6!`",
    "^(vs|versus|dc|ac|against)": "`1d20+5>=15`",
    "": "`1d20+1d4`, `2*2d6` or `8d6/2`",
}


class Refusal(Exception):
    """A fault at a place in the formula, or in another `line`."""

    def __init__(self, at: int | None, cause: str, line: str = "") -> None:
        self.at, self.cause, self.line = at or 0, cause, line


class Unclear(Refusal):
    """The text has no one meaning as it stands. Another tool or spelling may give it one."""
