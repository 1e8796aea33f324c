"""Planning: every way to cover a subtree with situations, whatever the scenario.

The chart is memoised on (subtree, kind of quantity), as a compiler's instruction selection is.
"""

from collections.abc import Collection, Iterator
from fractions import Fraction
from itertools import pairwise
from math import inf
from typing import Literal, NamedTuple

from mathtale.algebra.tree import Node, Op, Var, rewrite, walk
from mathtale.algebra.values import Solution, apply, approximate, evaluate
from mathtale.composer.brief import Brief
from mathtale.composer.readings import Roles, is_unknown, match, numeral
from mathtale.errors import MathtaleError
from mathtale.language.numbers import Numeral
from mathtale.memory.families import Clue
from mathtale.memory.logic import Kind, Logic, Situation
from mathtale.memory.wording import Wording

# Where a quantity stands: inside the story, or at its top, where it is asked for or revealed.
Place = Literal["inner", "ask", "close"]

MAX_ENTRIES = 12_000  # past this the chart stops growing, so that planning takes bounded time
CUE_BONUS = 2.5


class Option(NamedTuple):
    """One way to tell a quantity: by a situation, or else by one of its kind's own sentences."""

    cost: float  # the least that it can come to, with all below it
    own_cost: float
    wordings: tuple[tuple[Wording, float], ...]
    situation: Situation | None = None
    roles: Roles = {}  # noqa: RUF012


def instantiate(pattern: Node, roles: Roles) -> Node:
    return rewrite(pattern, lambda part: roles[part.name] if isinstance(part, Var) else part)


def spoken(node: Node, kind: Kind) -> tuple[Numeral, float] | None:
    return numeral(node, portion=kind.entry.unit == "portion")


class Chart:
    def __init__(
        self,
        logic: Logic,
        solution: Solution,
        cued: Collection[Situation | Clue],
        effort: float,
        brief: Brief,
    ) -> None:
        self.brief = brief
        self.giving = _giving(logic, brief.using)
        self.room = MAX_ENTRIES * effort
        self.logic = logic
        self.solution = solution
        self.cued = cued
        self.unknowns = {Var(name) for name in solution}
        self._options: dict[tuple[Node, str, Place], list[Option]] = {}
        self._matches: dict[tuple[Node, Node], list[tuple[Roles, float]]] = {}
        self._admitted: dict[tuple[Node, Kind], bool] = {}
        self._values: dict[Node, Fraction | None] = {}

    def value(self, node: Node) -> Fraction | None:
        """The subtree's value, near enough to check its size; None if regrouping made it undefined."""
        if node not in self._values:
            self._values[node] = self._evaluate(node)
        return self._values[node]

    def _evaluate(self, node: Node) -> Fraction | None:
        try:
            if not isinstance(node, Op) or node.op == "^":
                return approximate(evaluate(node, self.solution))
            left, right = self.value(node.left), self.value(node.right)
            if left is None or right is None or node.op == "=":
                return left
            return approximate(apply(node.op, left, right))
        except (MathtaleError, ZeroDivisionError):
            return None

    def admits(self, node: Node, kind: Kind) -> bool:
        """Whether the value could be of this kind in any scenario."""
        if (found := self._admitted.get((node, kind))) is None:
            found = self._admitted[node, kind] = self._admits(node, kind)
        return found

    def _admits(self, node: Node, kind: Kind) -> bool:
        value, entry = self.value(node), kind.entry
        if value is None or (entry.negative and value >= 0) or (entry.not_one and value == 1):
            return False
        if value <= 0 and not (entry.signed if value else entry.zero):
            return False
        if entry.unit == "portion":
            return value < 1 or (value == 1 and spoken(node, kind) is None)
        if entry.whole and value.denominator > 1:
            return False
        if isinstance(entry.range, tuple) and not entry.range[0] <= float(value) <= entry.range[1]:
            return False
        return (entry.signed or value >= entry.least) and (not entry.among or float(value) in entry.among)

    def options(self, node: Node, kind: Kind, place: Place = "inner") -> list[Option]:
        key = node, kind.name, place
        if key not in self._options:
            if len(self._options) > self.room:
                return []
            self._options[key] = []  # a kind never derives from itself at the same subtree
            if self.admits(node, kind):
                self._options[key] = sorted(self._find(node, kind, place), key=lambda option: option.cost)
        return self._options[key]

    def _find(self, node: Node, kind: Kind, place: Place) -> Iterator[Option]:
        unknown = is_unknown(node, portion=kind.entry.unit == "portion")
        if place == "inner":
            if unknown and kind.words["withheld"]:
                yield Option(0, 0, tuple((wording, 0) for wording in kind.words["withheld"]))
                return
            if (said := spoken(node, kind)) and kind.words["fact"]:
                yield Option(said[1], said[1], tuple((wording, 0) for wording in kind.words["fact"]))
        for situation in self.giving.get(kind.name, ()):
            if situation.entry.top if place == "inner" else situation.entry.inner:
                continue
            for roles, cost in self._bindings(situation.pattern, node):
                if self._holds(situation, roles) and (wordings := self._wordings(situation, roles, place)):
                    cost += situation.entry.cost - CUE_BONUS * (situation in self.cued)
                    yield Option(cost + min(c for _, c in wordings), cost, wordings, situation, roles)

    def _bindings(self, pattern: Node, node: Node) -> list[tuple[Roles, float]]:
        if (pattern, node) not in self._matches:
            found = sorted(match(pattern, node, {}), key=lambda way: way[1])
            cheapest = {tuple(roles.values()): (roles, cost) for roles, cost in reversed(found)}
            self._matches[pattern, node] = list(cheapest.values())
        return self._matches[pattern, node]

    def _holds(self, situation: Situation, roles: Roles) -> bool:
        entry, kinds = situation.entry, self.logic.kinds
        if not all(self.admits(roles[role], kinds[term.kind]) for role, term in situation.roles.items()):
            return False
        values = {role: float(self.value(node) or 0) for role, node in roles.items()}
        if not (
            all(low <= values[role] <= high for role, (low, high) in entry.limits.items())
            and all(values[a] < values[b] for a, b in pairwise(entry.rising))
            and all(values[role] != 1 for role in entry.not_one)
            and all(self.admits(instantiate(p, roles), kinds[t.kind]) for p, t in situation.parts.items())
        ):
            return False
        if any(kinds[term.kind].entry.signed for term in situation.roles.values()):
            return True
        # Nobody gives away more than they have, also in the middle of a pattern.
        inner = [part for part in walk(situation.pattern) if isinstance(part, Op) and part.op == "-"]
        return all(p is situation.pattern or (self.value(instantiate(p, roles)) or 0) > 0 for p in inner)

    def _wordings(
        self, situation: Situation, roles: Roles, place: Place
    ) -> tuple[tuple[Wording, float], ...]:
        costed = ((w, self._wording_cost(w, situation, roles, place)) for w in situation.words["tell"])
        return tuple((wording, cost) for wording, cost in costed if cost < inf)

    def _wording_cost(self, wording: Wording, situation: Situation, roles: Roles, place: Place) -> float:
        if not _suits(wording, situation, self.logic.kinds[situation.result.kind], place):
            return inf
        total = 0.0
        for role, term in situation.roles.items():
            node, kind = roles[role], self.logic.kinds[term.kind]
            if role in wording.delegated:
                options = self.options(node, kind)
                if place != "inner" and situation.is_link:
                    options = [option for option in options if option.situation]
                total += options[0].cost if options else inf
            elif role in wording.said:
                said = spoken(node, kind)
                needed = dict(wording.notations).get(role)
                total += said[1] if said and (not needed or needed(said[0])) else inf
            elif not is_unknown(node, portion=kind.entry.unit == "portion"):
                return inf
            if total == inf:
                break
        return total


def _giving(logic: Logic, using: frozenset[str]) -> dict[str, list[Situation]]:
    """By kind, the situations allowed. A link that only lets one kind stand for another always is."""
    if not using:
        return logic.giving
    table: dict[str, list[Situation]] = {}
    for situation in logic.situations:
        if situation.name in using or (situation.is_link and not situation.entry.top):
            table.setdefault(situation.result.kind, []).append(situation)
    return table


def asks_result(wording: Wording, situation: Situation) -> bool:
    return bool(wording.question) and len(wording.said) + len(wording.delegated) == len(situation.roles)


def _suits(wording: Wording, situation: Situation, kind: Kind, place: Place) -> bool:
    """Whether a story can end as it must in this place: with a question, or with the result revealed."""
    if kind.name == "balance":
        return not asks_result(wording, situation)
    if asks_result(wording, situation):
        says_numbers = any(not isinstance(p, str) and p.path[0] in situation.roles for p in wording.question)
        return place == "ask" or (place == "close" and bool(situation.words["close"]) and not says_numbers)
    if place == "inner":
        return True
    stands_alone = bool(situation.words["ask"] or kind.words["ask"]) and not situation.is_link
    return stands_alone and (place == "ask" or bool(situation.words["close"] or kind.words["close"]))
