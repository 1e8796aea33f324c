"""The arithmetic planner: an equation whose unknown stands once is covered with situations."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from mathtale.algebra.tree import Node, Num, Op, System, Var, is_constant, number
from mathtale.composer.answer import answers
from mathtale.composer.cast import Caster
from mathtale.composer.draft import Key
from mathtale.composer.narration import Narrator
from mathtale.composer.plan import Chart, Option
from mathtale.composer.readings import percent_of, splits
from mathtale.composer.steps import Working
from mathtale.composer.story import Story
from mathtale.memory.logic import Kind, Situation

_ALL = Num(Fraction(1), "percent")


class Tiling(NamedTuple):
    chart: Chart
    node: Node
    kind: Kind
    option: Option
    given: Node | None  # the other side, if the unknown is in `node`
    scaled: bool  # the equation multiplies `node` by 100, to get a percent
    percent: bool

    @property
    def cost(self) -> float:
        return self.option.cost - self.scaled

    @property
    def variables(self) -> tuple[str, ...]:
        assert self.option.situation
        return self.option.situation.variables

    @property
    def entries(self) -> list[Situation]:
        return [self.option.situation] if self.option.situation else []

    def cast(self, caster: Caster) -> Story | None:
        story = caster.story(self.node, self.kind, self.option, self.given, self.percent)
        if story:
            story.root.cost -= self.scaled
        return story

    def key(self, story: Story, narrator: Narrator) -> Key:
        found, instruction = answers(self.chart.solution, narrator)
        steps = Working(story, narrator).steps(self.node, self.given, self.scaled)
        return Key(self.chart.solution, found, instruction, steps, narrator.reply(found, []))


def tilings(system: System, chart: Chart) -> Iterator[Tiling]:
    percent = any(percent_of(node) or _is_decimal(node) for node in system.nodes())
    left, right = sorted(system.map(_ratio_as_division).sides, key=is_constant)
    if isinstance(left, Var):  # 48/50*100% only asks for a percent
        right = next((a for a, b, _ in splits(right).get("*", ()) if b == _ALL), right)
    goals: list[tuple[Node, Node | None, bool]] = [(right, None, False)]
    if isinstance(left, Var):
        for op, scale in (("*", number(100)), ("/", number(Fraction(1, 100)))):
            goals += [(a, None, True) for a, b, _ in splits(right).get(op, ()) if b == scale]
    else:
        goals = [(left, right, False), (Op("=", left, right), right, False)]
    for node, given, scaled in goals:
        is_balance = isinstance(node, Op) and node.op == "="
        for kind in (kind for name, kind in chart.logic.kinds.items() if name in chart.giving):
            if is_balance == (kind.name == "balance") and (kind.entry.unit == "portion" or not scaled):
                for option in chart.options(node, kind, "ask" if given is None else "close"):
                    yield Tiling(chart, node, kind, option, given, scaled, scaled or percent)


def _is_decimal(node: Node) -> bool:
    if not isinstance(node, Num):
        return False
    return node.notation == "percent" or (node.notation != "fraction" and node.value.denominator > 1)


def _ratio_as_division(node: Node) -> Node:
    return Op("/", node.left, node.right) if isinstance(node, Op) and node.op == ":" else node
