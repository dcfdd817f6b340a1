"""A meaning in plain words, and as notation that no tool's habits can change."""

from decimal import Decimal

from rolltwice.notation import meaning
from rolltwice.notation.meaning import Call, Dice, Faces, Group, Node, Step

CALLS = {
    "+": "{} plus {}",
    "-": "{} minus {}",
    "*": "{} times {}",
    "/": "{} divided by {}",
    "//": "{} divided by {}, rounded down",
    "%": "{} modulo {}",
    "rem": "the remainder of {} divided by {}",
    ">=": "1 if {} is at least {}, otherwise 0",
    "<=": "1 if {} is at most {}, otherwise 0",
    ">": "1 if {} is more than {}, otherwise 0",
    "<": "1 if {} is less than {}, otherwise 0",
    "=": "1 if {} is exactly {}, otherwise 0",
    "!=": "1 if {} is not {}, otherwise 0",
    "neg": "−{}",
    "abs": "the size of {}",
    "adv": "the higher of two rolls of {}",
    "dis": "the lower of two rolls of {}",
    "floor": "{}, rounded down",
    "ceil": "{}, rounded up",
    "round": "{}, rounded to the nearest",
    "trunc": "{}, rounded toward 0",
}
PICKS = {
    ">=": "{} or more",
    "<=": "{} or less",
    "h": "the highest {}",
    "l": "the lowest {}",
    "top": "the top face",
}


def words(node: Node) -> str:
    """The node in plain words."""
    match node:
        case Call(name, (first, *others)):
            lead = words(first) if name in meaning.ROUNDINGS or _adds_on(node) else _enclosed(first)
            return CALLS[name].format(lead, *map(_enclosed, others))
        case Dice(int() as number, sides):
            text = spelling(Dice(number, sides))
        case Dice(number, sides):
            text = f"{_enclosed(number)} dice, each a d{_number(sides)}"
        case Group(members):
            text = f"the total of {' and '.join(map(_enclosed, members))}"
        case _:
            return spelling(node).replace("-", "−")
    return f"{text}, {', then '.join(map(_step, node.steps))}" if node.steps else text


def _adds_on(node: Call) -> bool:
    """Whether the node adds to a sum, which then needs no brackets."""
    first = node.parts[0]
    return isinstance(first, Call) and {node.name, first.name} <= {"+", "-"}


def _enclosed(node: Node) -> str:
    text = words(node)
    return f"({text})" if " " in text else text


def _step(step: Step) -> str:
    shared = "one shared roll of " * bool(step.target)
    picks = [PICKS.get(how, "{}").format(shared + _enclosed(n)) for how, n in _picks(step)]
    picked = (" together with " if step.by_rank else " or ").join(picks)
    each = "each " * (step.kind in ("keep", "reroll") and not step.by_rank)
    said = meaning.ACTIONS[step.action][2].format(each + picked)
    # Avrae takes the first of several equal dice, from either end.
    said += ", which can be the same dice in a tie" * (step.by_rank and len(picks) > 1)
    said += ", the extra dice rerolled alike" * step.alike
    return said if step.most is None else f"{said}, for at most {step.most} of the dice"


def _picks(step: Step) -> list[tuple[str, Node]]:
    """The step's picks, with any rolled target in place of their numbers."""
    if not step.target:
        return list(step.picks)
    return [(how, Call("+", (step.target, n)) if n else step.target) for how, n in step.picks]


def spelling(node: Node) -> str:
    """The node as notation. Only a tool can say some things, so read it back before use."""
    match node:
        case Call(name, (part,)):
            return f"-{_atom(part)}" if name == "neg" else f"{name}({spelling(part)})"
        case Call(sign, parts):
            left, right = parts
            # Without brackets, Roll20 would test each die of a pool.
            is_pool = isinstance(left, Dice) and (left.number != 1 or left.steps)
            if sign in meaning.COMPARISONS and is_pool:
                return f"({spelling(left)}){sign}{_atom(right)}"
            return (spelling(left) if _adds_on(node) else _atom(left)) + sign + _atom(right)
        case Dice(1, sides, (Step("count", (pick,), target=0),)):
            return f"(1d{_number(sides)}{pick.how}{pick.number})"
        case Dice(number, sides, steps):
            return f"{_number(number)}d{_number(sides)}{''.join(map(_modifier, steps))}"
        case Group(members, steps):
            return f"{{{','.join(map(spelling, members))}}}{''.join(map(_modifier, steps))}"
    return f"{Decimal(node):f}"


def _atom(node: Node) -> str:
    return _number(node) if isinstance(node, Call) and len(node.parts) > 1 else spelling(node)


def _number(part: Node | Faces) -> str:
    """What can stand beside a d, or at the end of a modifier."""
    if isinstance(part, Faces):
        return "F" if part.faces == (-1, 0, 1) else f"{{{','.join(map(str, part.faces))}}}"
    return str(part) if isinstance(part, int) else f"({spelling(part)})"


def _modifier(step: Step) -> str:
    letters = meaning.ACTIONS[step.action][1][0]
    bare = "=" if step.kind in ("reroll", "limit", "keep") else ""
    return "".join(letters + ("" if how == bare else how) + _number(n) for how, n in _picks(step))
