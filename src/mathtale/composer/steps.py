"""Worked steps: one for each situation going up, then each undone on the way down to an unknown."""

from collections.abc import Iterator
from fractions import Fraction

from mathtale.algebra.printing import decimal_places
from mathtale.algebra.tree import Node, Num, Op, Unary, Var, is_constant, number, rewrite, walk
from mathtale.algebra.undoing import can_undo, undo
from mathtale.algebra.values import Value, evaluate, show_value
from mathtale.composer.narration import Narrator
from mathtale.composer.readings import percent_of, typed_fraction
from mathtale.composer.story import Cast, Quantity, Story
from mathtale.memory.wording import Wording
from mathtale.problem import Step


class Working:
    def __init__(self, story: Story, narrator: Narrator) -> None:
        self.story = story
        self.narrator = narrator
        said = [q.numeral for q in story.root.walk() if q.numeral]
        self.notations = {numeral.notation for numeral in said}
        self.has_decimals = any(n.notation == "plain" and n.value.denominator > 1 for n in said)

    def steps(self, node: Node, given: Node | None, scaled: bool) -> list[Step]:
        """`scaled`: the equation multiplies the story's result, `node`, by 100."""
        steps = self._one_by_one(given, scaled)
        if len(steps) > 1 and (label := self.narrator.phrases("in-one-line")):
            whole = _in_one_line(Op("*", node, number(100)) if scaled else node, given)
            is_plain = not scaled and not any(
                percent_of(q.node) for q in self.story.root.walk() if q.withheld
            )
            steps += [self._step(label, whole, self.story.asked if is_plain else None)[0]] if whole else []
        return steps

    def _one_by_one(self, given: Node | None, scaled: bool) -> list[Step]:
        root = self.story.root
        if given is None and root.kind.name != "balance":
            steps, result = self._up(root)
            if scaled:
                steps.append(self._step(self.narrator.phrases("to-percent"), Op("*", result, number(100)))[0])
            return steps
        return list(self._down(root, given))

    def _up(self, quantity: Quantity) -> tuple[list[Step], Node]:
        """The steps that work out a quantity with no unknown in it, and its value."""
        situation = quantity.situation
        if situation is None:
            return [], self._as_said(quantity)
        steps, expression = self._roles(quantity)
        if situation.is_link:
            return steps, expression
        step, result = self._step(self.label(quantity), expression, quantity)
        return [*steps, step], result

    def _roles(self, quantity: Quantity) -> tuple[list[Step], Node]:
        """The steps for a situation's known roles and named parts, and its pattern with those filled in."""
        situation = quantity.situation
        assert situation
        steps: list[Step] = []
        known: dict[Node, Node] = {}
        for name, role in quantity.roles.items():
            if is_constant(role.node):
                role_steps, known[Var(name)] = self._up(role)
                steps += role_steps

        def fill(part: Node) -> Node:
            if part not in known and isinstance(part, Op):
                filled = Op(part.op, fill(part.left), fill(part.right))
                if part not in situation.steps or not is_constant(filled):
                    return filled
                step, known[part] = self._step(self._say(situation.steps[part], quantity.cast), filled)
                steps.append(step)
            return known.get(part) or rewrite(part, lambda leaf: known.get(leaf, leaf))

        return steps, fill(situation.pattern)

    def _down(self, quantity: Quantity, target: Node | None) -> Iterator[Step]:
        if quantity.situation is None:
            if percent_of(quantity.node) and target:
                yield self._step(
                    self.narrator.phrases("to-percent"), Op("*", self._plain(target), number(100))
                )[0]
            return
        steps, expression = self._roles(quantity)
        yield from steps
        pattern = quantity.situation.pattern
        if isinstance(expression, Op) and isinstance(pattern, Op) and expression.op == "=":
            known, side = (expression.right, 0) if is_constant(expression.right) else (expression.left, 1)
            expression, pattern = (
                (expression.left, expression.right)[side],
                (pattern.left, pattern.right)[side],
            )
            target = known
        assert target
        (name,) = {part.name for part in walk(expression) if isinstance(part, Var)}
        role, moved = quantity.roles[name], False
        while not isinstance(expression, Var):
            pattern = _open_part(pattern, expression)
            expression, target = undo(expression, target)
            moved = True
            if label := quantity.situation.steps.get(pattern):
                step, target = self._step(self._say(label, quantity.cast), target)
                yield step
        if moved:
            step, target = self._step(self.label(role), target, role)
            yield step
        yield from self._down(role, target)

    def _step(self, label: str, expression: Node, of: Quantity | None = None) -> tuple[Step, Node]:
        value = evaluate(expression)
        if isinstance(expression, Op) and expression.op == "//":
            rest = evaluate(expression.left) % evaluate(expression.right)
            division = Op("/", expression.left, expression.right)
            return self.narrator.step(label, division, f"{value} R {rest}", of), expression
        if not isinstance(value, Fraction):
            return self.narrator.step(label, expression, show_value(value), of), expression
        result = self._number(value, of, expression)
        return self.narrator.step(label, expression, result, of), result

    def _number(self, value: Value, of: Quantity | None, expression: Node) -> Num:
        """The value in the notation of the story's own numbers."""
        if of and of.unit and of.unit.word.unit == "dollar":
            return Num(value, "money")
        leaves = [part for part in walk(expression) if isinstance(part, Num) and part.value != 1]
        is_sum = all(part.op in "+-" for part in walk(expression) if isinstance(part, Op))
        if (
            self.narrator.keeps_percents
            and is_sum
            and leaves
            and all(n.notation == "percent" for n in leaves)
        ):
            return Num(value, "percent")
        parts = [part for part in walk(expression) if part is not expression or "fraction" in self.notations]
        has_fraction = any(typed_fraction(n) or getattr(n, "notation", "") == "fraction" for n in parts)
        is_part = of is not None and of.kind.entry.unit == "portion" and not self.story.percent
        if (
            decimal_places(value) is None
            or is_part
            or (has_fraction and not (self.story.percent or self.has_decimals))
        ):
            return Num(value, "fraction")
        return Num(value)

    def _plain(self, node: Node) -> Node:
        return Num(node.value) if isinstance(node, Num) and node.notation == "percent" else node

    def _as_said(self, quantity: Quantity) -> Node:
        numeral = quantity.numeral
        if numeral and numeral.notation == "percent":
            return Num(numeral.value, "percent")
        if numeral and numeral.notation == "fraction":
            return quantity.node if numeral.typed else Num(numeral.value, "fraction")
        return self._number(quantity.value, quantity, quantity.node)

    def label(self, quantity: Quantity) -> str:
        situation = quantity.situation
        if situation and situation.words["label"]:
            return self._say(situation.words["label"][0], quantity.cast)
        if situation and situation.is_link:
            return self.label(next(iter(quantity.roles.values())))
        return self._say(quantity.kind.words["label"][0], quantity.kind_cast)

    def _say(self, label: Wording, cast: Cast) -> str:
        sentences = [part for part in label.parts if not isinstance(part, str)]
        if not sentences or not all(p[0] in cast and cast[p[0]].follow(p[1:]) for p in label.needs):
            return self.narrator.phrases("next-value")
        return self.narrator.label(sentences[0], cast)


def _in_one_line(node: Node, given: Node | None) -> Node | None:
    """One expression for the unknown, from the numbers that were typed."""
    if given is None:
        return node
    if isinstance(node, Op) and node.op == "=":
        node = node.left
    while not isinstance(node, Var):
        if not can_undo(node):
            return None
        node, given = undo(node, given)
    return given


def _open_part(pattern: Node, expression: Node) -> Node:
    """The child of the pattern that holds the unknown."""
    if isinstance(pattern, Op) and isinstance(expression, Op):
        return pattern.left if is_constant(expression.right) else pattern.right
    return pattern.inner if isinstance(pattern, Unary) else pattern
