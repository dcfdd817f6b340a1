"""What a tree means to one tool."""

import re
from decimal import Decimal
from typing import Any

from rolltwice.notation import grammar, meaning
from rolltwice.notation.advice import TIMES, Refusal, Unclear
from rolltwice.notation.meaning import Call, Dice, Faces, Group, Node, Pick, Step, is_counted
from rolltwice.notation.text import Typed
from rolltwice.notation.tools import TOOLS, UNNAMED

SPELLED = {text: action for action, (_, texts, _) in meaning.ACTIONS.items() for text in texts}
# A modifier's letters, its end of the pool, its cap, its sign and its number.
PARTS = re.compile(r"(.*?)([hl]?)(?:(\d+)(?=[<>=]))?([<>=]?=?)(-?\d*)$")
EACH_DIE = "Roll20 would test each die here. To test the total, type it as in `(3d6+1d4)>=10`."


class Reader:
    """One tool's reading of a text, in `node`. With `stepwise`, each division rounds down.

    Each method that the grammar names takes that rule's parts, and gives their meaning.
    """

    def __init__(self, typed: Typed, key: str, stepwise: bool = False) -> None:
        self.key, self.stepwise = key, stepwise
        self.named, self.pasted = len(typed.tools) == 1, len(typed.tools) < len(TOOLS)
        self.tool = (TOOLS if self.pasted else UNNAMED)[key]
        self.foreign: list[str] = []  # What this tool itself would not take.
        self.ignored: list[str] = []  # What it takes, but only to colour the result.
        self.tests = False
        node = self._node(grammar.tree(typed.formula, key))
        self.node = node if meaning.is_whole(node) else Call(self.tool.rounding, (node,))

    def _node(self, tree: Any) -> Node:
        node: Node = getattr(self, tree.data)(*tree.children)
        return node

    def number(self, digits: str) -> Node:
        value = Decimal(digits)
        return int(value) if value == int(value) else value

    def signed(self, signs: str, part: Any) -> Node:
        return Call("neg", (self._node(part),)) if signs.count("-") % 2 else self._node(part)

    def arithmetic(self, left: Any, sign: Any, right: Any) -> Node:
        first = self._node(left)
        if _ends_in_point(right) and not (isinstance(first, int | Decimal) or self.tests):
            raise Unclear(sign.start_pos, EACH_DIE)
        parts = first, self._node(right)
        if sign == "//" or (sign == "/" and self.stepwise):
            return Call("//", parts)
        return Call(self.tool.remainder if sign == "%" else str(sign), parts)

    def call(self, name: Any, members: Any) -> Node:
        stepwise = self.stepwise
        self.stepwise = stepwise and name not in meaning.ROUNDINGS
        parts = tuple(map(self._node, members.children))
        self.stepwise = stepwise
        if (name in ("max", "min")) != (len(parts) > 1):
            cause = "max and min take several rolls, as in `max(d6,d8)`. Other functions take one."
            raise Refusal(name.start_pos, cause)
        if len(parts) > 1:
            return Group(parts, (Step("keep", (Pick("h" if name == "max" else "l", 1),)),))
        return Call(name[:3] if name.endswith("advantage") else str(name), parts)

    def dice(self, count: Any, sides: Any, modifiers: Any) -> Node:
        return self._modified(Dice(self._node(count) if count else 1, self._node(sides)), modifiers)

    def sides(self, sides: str) -> Node | Faces:
        return {"f": Faces((-1, 0, 1)), "%": self.tool.percentile}.get(sides) or int(sides)

    def faces(self, *faces: str) -> Faces:
        return Faces(tuple(map(int, faces)))

    def listed(self, first: Any, others: Any, modifiers: Any) -> Node:
        members = [first, *(others.children if others else [])]
        return self._modified(Group(tuple(map(self._node, members))), modifiers)

    def brackets(self, inside: Any, modifiers: Any) -> Node:
        node = self._node(inside)
        if not modifiers.children:
            return node
        if self.tool.opens != "brackets":
            raise Unclear(_start(modifiers), "Put this on the dice themselves, as in `4d6kh3`.")
        return self._modified(node if isinstance(node, Dice | Group) else Group((node,)), modifiers)

    def braces(self, members: Any, modifiers: Any) -> Node:
        first, *others = map(self._node, members.children)
        if not others and not modifiers.children:
            return first
        opens = not others and self.tool.opens == "braces"
        if opens and (pool := _as_pool(first)):
            return self._modified(pool, modifiers)
        group = self._modified(Group((first, *others)), modifiers)
        if not opens or _one_die_each(first):
            return group
        if all(step.kind == "count" for step in group.steps):
            return _each_die(first, group.steps, _start(modifiers))
        cause = "Roll20 applies this to each die, and Foundry to the total. Modify the dice, or use"
        raise Refusal(_start(modifiers), f"{cause} commas as in `{{4d6,3d8}}kh1`.")

    def test(self, left_tree: Any, sign: Any, right_tree: Any) -> Node:
        left, right, self.tests = self._node(left_tree), self._node(right_tree), True
        how = sign.replace("==", "=")
        if self.tool.tests == "each die" and how != "!=":
            how += "=" * (how in "<>")
            if _has_bare_pool(left_tree) and not _one_die_each(left):
                if not isinstance(right, int) and right_tree.data != "brackets":
                    raise Unclear(sign.start_pos, EACH_DIE)
                number, target = (right, 0) if isinstance(right, int) else (0, right)
                count = Step("count", (Pick(how, number),), target=target)
                return _each_die(left, (count,), sign.start_pos)
        elif self.tool.tests != "total" and (self.named or how not in (">=", "<=")):
            self.foreign.append(sign)
        if how in "<>" and isinstance(right, int) and meaning.is_whole(left):
            how, right = self._pick(how, right)
        return Call(how, (left, right))

    def _modified(self, pool: Dice | Group, modifiers: Any) -> Dice | Group:
        inside = len(pool.steps)
        for token, *target in (modifier.children for modifier in modifiers.children):
            if not re.fullmatch(self.tool.modifiers, token):
                self.foreign.append(token)
            if self._only_colours(token, pool):
                self.ignored.append(token)
            elif not token.startswith("s"):
                step = self._step(token, pool, self._node(target[0]) if target else 0)
                pool = pool._replace(steps=self._placed(step, pool.steps, inside, token))
                self._check(pool, step, token)
        return pool

    def _only_colours(self, token: str, pool: Dice | Group) -> bool:
        """The book teaches cs>= as a count, but on a lone d20 it is more likely a critical hit."""
        taught = token.startswith(("cs>=", "cs<=")) or (token[:3] == "cs=" and not self.pasted)
        lone = isinstance(pool, Dice) and _dice_left(pool) == 1
        counts = taught and not (self.named or (lone and (self.pasted or _top_face(pool) == 20)))
        return self.tool.cs == "colour" and token.startswith("c") and not counts

    def _pick(self, sign: str, number: int) -> Pick:
        strict = len(sign) == 1 and not self.tool.inclusive
        if sign.startswith(">"):
            return Pick(">=", number + strict)
        return Pick("<=", number - strict) if sign.startswith("<") else Pick("=", number)

    def _step(self, token: Any, pool: Dice | Group, target: Node) -> Step:
        letters, end, cap, sign, number = PARTS.findall(token)[0]
        if not (action := SPELLED.get(letters, self.tool.reroll)):
            raise Unclear(token.start_pos, f"{self.tool.name} has no r.")
        kind = meaning.ACTIONS[action][0]
        by_face = letters == "p" or (letters == "k" and number and self.tool.keeps_faces)
        if end or (kind == "keep" and not (sign or by_face)):
            pick = Pick(end or ("h" if action == "keep" else "l"), int(number or 1))
        elif number or sign:
            pick = self._pick(sign, int(number or 0))
        elif kind != "explode" and letters != "cs":
            pick = Pick("=", 1)
        elif isinstance(pool, Dice):
            pick = Pick("top", 0) if (top := _top_face(pool)) is None else Pick("=", top)
        else:
            raise Refusal(token.start_pos, "A group has no top face. Put this on the dice.")
        self.tests |= kind == "count"
        action += " once" * (cap == "1" and action in ("reroll", "explode"))
        return Step(action, (pick,), int(cap) if cap else 1 if letters == "ra" else None, target)

    def _placed(
        self, step: Step, steps: tuple[Step, ...], inside: int, token: Any
    ) -> tuple[Step, ...]:
        """The steps, with one more where this tool takes it. So many were `inside` brackets."""
        stage = self.tool.stages.get
        at = sum(stage(other.kind, 0) <= stage(step.kind, 0) for other in steps)
        last = steps[at - 1] if at else None
        joins = step.kind in self.tool.joins and not (self.named and token in self.foreign)
        if joins and at > inside and last and (last.action, last.most) == (step.action, step.most):
            return (*steps[: at - 1], last._replace(picks=last.picks + step.picks), *steps[at:])
        if last and last.kind == "count" and step.action not in ("failure", "botch"):
            if self.tool.cs == "replace" and step.action == "count":
                return (*(other for other in steps if other.kind != "count"), step)
            fault = Unclear if step.action == "count" else Refusal
            raise fault(token.start_pos, "Count the dice once, and last, as in `5d10x10cs>=8`.")
        steps = (*steps[:at], step, *steps[at:])
        alike = self.tool.rerolls_extras and steps[0].kind == "reroll"
        return tuple(one._replace(alike=alike and one.kind == "explode") for one in steps)

    def _check(self, pool: Dice | Group, step: Step, token: Any) -> None:
        """Refuse what has no meaning, and what is more likely a slip than a roll."""
        at, number, top = token.start_pos, step.picks[0].number, _top_face(pool)
        no_such_face = top is not None and number > top
        if isinstance(pool, Group) and step.kind in ("reroll", "explode"):
            raise Refusal(at, "A group cannot do this. Put it on the dice, as in `2d6ro1`.")
        if step.kind == "count" and not is_counted(pool):
            raise Refusal(at, "Failures are taken from a count, as in `10d10cs>=7df=1`.")
        if re.fullmatch(r"x\d+", token) and (no_such_face if self.named else number != top):
            raise Refusal(at, TIMES)
        if not self.named and token.startswith("d") and _dice_left(pool) == 0:
            raise Refusal(at, "This would drop every die. To add a die, type it as in `2d6+d8`.")
        if not self.named and step.kind == "limit" and no_such_face and _dice_left(pool) != 1:
            raise Refusal(at, "This limits each die. Limit a total as in `min(2d6,10)`.")


def _as_pool(node: Node) -> Dice | Group | None:
    """The node's dice one by one, if it is a pool or a small sum of plain dice."""
    if isinstance(node, Dice | Group):
        return node
    dice: list[Node] = []
    for term in meaning.terms(node):
        match term:
            case Dice(int() as count, sides, ()) if 0 < count < 100 - len(dice):
                dice += [Dice(1, sides)] * count
            case _:
                return None
    return Group(tuple(dice))


def _each_die(node: Node, counts: tuple[Step, ...], at: int) -> Node:
    """Roll20 adds the numbers around a pool to each of its dice, before it counts them."""
    pool, *others = [term for term in meaning.terms(node) if not isinstance(term, int)]
    if others or not isinstance(pool, Dice | Group) or is_counted(pool):
        raise Unclear(at, EACH_DIE)
    return pool._replace(steps=(*pool.steps, *(s.shifted(-meaning.bonus(node)) for s in counts)))


def _top_face(pool: Dice | Group) -> int | None:
    if isinstance(pool, Dice) and isinstance(pool.sides, Faces):
        return max(pool.sides.faces)
    return pool.sides if isinstance(pool, Dice) and isinstance(pool.sides, int) else None


def _dice_left(pool: Dice | Group) -> int | None:
    """How many dice or members are left after the steps, if that is always the same."""
    count = len(pool.members) if isinstance(pool, Group) else pool.number
    steps = [s for s in pool.steps if s.kind in ("keep", "explode") and s.action != "chain"]
    ranks = meaning.kept_ranks(count, steps) if isinstance(count, int) else None
    return None if ranks is None else ranks.stop - ranks.start


def _one_die_each(node: Node) -> bool:
    """Whether no pool in the node has several dice to test one by one."""
    if isinstance(node, Call):
        return len(node.parts) == 1 or all(map(_one_die_each, node.parts))
    return not isinstance(node, Dice | Group) or _dice_left(node) == 1 or is_counted(node)


def _start(modifiers: Any) -> Any:
    return modifiers.children[0].children[0].start_pos


def _ends_in_point(tree: Any) -> bool:
    """Whether Roll20 would count the last dice alone, where 1d20+1d4>=15 surely tests the total."""
    last = tree.children[-1]
    if tree.data == "arithmetic":
        return _ends_in_point(last)
    return _has_bare_pool(tree) and any(modifier.data == "point" for modifier in last.children)


def _has_bare_pool(tree: Any) -> bool:
    """Whether some dice stand outside all brackets, which would make a total of them."""
    if tree.data == "arithmetic":
        return _has_bare_pool(tree.children[0]) or _has_bare_pool(tree.children[2])
    return tree.data in ("dice", "braces")
