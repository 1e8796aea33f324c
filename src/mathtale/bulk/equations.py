"""Equations of a given length, grown from the logic memory's own situations, so that each has a story.

Numbers are tried as floats, which is quick. The tree is exact, and the composer checks it all again.
"""

import operator
from fractions import Fraction
from functools import cache
from itertools import accumulate, pairwise
from math import exp
from random import Random
from typing import NamedTuple

from mathtale.algebra.tree import Equation, Node, Num, Op, Pi, System, Unary, Var, number, rewrite, walk
from mathtale.algebra.values import Solution, evaluate
from mathtale.composer.plan import instantiate
from mathtale.memory.logic import Kind, Situation
from mathtale.memory.store import Memory

OPERATIONS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
}

_X = Var("x")
_HIDDEN = 0.35  # how often a number is picked to be the unknown
_DEEPEST, _TRIES = 9, 14
_PERCENTS = (10, 15, 20, 25, 30, 40, 60, 75)
_FRACTIONS = ((1, 2), (1, 3), (2, 3), (1, 4), (3, 4), (1, 5), (2, 5), (3, 5), (1, 6), (3, 8))
# What most scenes allow, by the name of a kind's range, or by its unit.
_USUAL = {
    "holds": (3, 12),
    "price": (2, 15),
    "sells": (2, 9),
    "rate": (3, 25),
    "span": (2, 8),
    "side": (3, 20),
}
_USUAL |= {"factor": (2, 6), "number": (2, 7), "G": (2, 9), "R": (2, 9), "Team": (2, 9), "dollar": (3, 80)}
_ANY = (4, 90)


class Grown(NamedTuple):
    system: System
    solutions: list[Solution]
    using: frozenset[str]


class _Part(NamedTuple):
    node: Node
    value: float


class _Choice(NamedTuple):
    situation: Situation
    operators: int
    open_roles: list[list[str]]  # by wording: those that another situation may tell


@cache
def _choices(memory: Memory, kind: str, operators: int) -> tuple[list[_Choice], list[float]]:
    """Those that give the kind, or for "" can end a story, with their cumulative weights."""
    logic, found = memory.logic, []
    for situation in logic.giving[kind] if kind else logic.situations:
        nodes, entry = list(walk(situation.pattern)), situation.entry
        kinds = [logic.kinds[term.kind] for term in (situation.result, *situation.roles.values())]
        is_odd = any(isinstance(n, Pi | Unary) or getattr(n, "op", "") in ("=", "//") for n in nodes)
        if is_odd or any(each.entry.signed for each in kinds) or (entry.top if kind else entry.inner):
            continue
        tell, own = situation.words["tell"], sum(isinstance(node, Op) for node in nodes)
        growing = (
            [r for r in wording.delegated if logic.giving[situation.roles[r].kind]] for wording in tell
        )
        choice = _Choice(situation, own, [roles for roles in growing if roles])
        can_ask = situation.words["ask"] or kinds[0].words["ask"] or any(w.question for w in tell)
        if (kind or (can_ask and (own or entry.top))) and (
            own == operators or (own < operators and choice.open_roles)
        ):
            found.append(choice)
    return found, list(accumulate(exp(-max(choice.situation.entry.cost, 0.8) / 1.2) for choice in found))


def grow(memory: Memory, operators: int, sizes: tuple[int, int], rng: Random) -> Grown | None:
    """None if this draw leads nowhere. The largest value, midway ones too, is within `sizes`."""
    grower = _Grower(memory, sizes, rng)
    if (part := grower.tree("", operators, 0)) is None or grower.largest < sizes[0]:
        return None
    tree, using = part.node, frozenset(grower.names)
    value, nodes = evaluate(tree), list(walk(tree))
    hidden = rng.choice(nodes) if rng.random() < _HIDDEN and value > 1 else None
    if isinstance(hidden, Num) and hidden.value in grower.taken and nodes.count(hidden) == 1:
        equation = Equation(rewrite(tree, lambda node: _X if node == hidden else node), number(value))
        return Grown(System((equation,)), [{"x": hidden.value}], using)
    return Grown(System((Equation(_X, tree),)), [{"x": value}], using)


class _Grower:
    def __init__(self, memory: Memory, sizes: tuple[int, int], rng: Random) -> None:
        self.memory, self.kinds, self.rng, self.most = memory, memory.logic.kinds, rng, sizes[1]
        self.as_percent = rng.random() < 0.5
        self.scale = max(sizes[0] // 40, rng.choice((1, 1, 1, 1, 4, 10)) if sizes[1] >= 1000 else 1)
        self.names: set[str] = set()
        self.taken: set[float] = set()  # no number comes twice
        self.largest = 0.0

    def tree(self, kind: str, operators: int, depth: int) -> _Part | None:
        choices, weights = _choices(self.memory, kind, operators)
        if not choices or depth > _DEEPEST:
            return None
        (choice,) = self.rng.choices(choices, cum_weights=weights)
        situation, rest = choice.situation, operators - choice.operators
        grown = self.rng.choices(self.rng.choice(choice.open_roles), k=rest) if rest else []
        if not set(situation.entry.derived) <= set(grown):
            return None
        below = {}
        for role in dict.fromkeys(grown):
            if (part := self.tree(situation.roles[role].kind, grown.count(role), depth + 1)) is None:
                return None
            below[role] = part
        self.names.add(situation.name)
        return next(filter(None, (self._filled(situation, below) for _ in range(_TRIES))), None)

    def _filled(self, situation: Situation, below: dict[str, _Part]) -> _Part | None:
        entry, kind = situation.entry, self.kinds[situation.result.kind].entry
        own = {
            r: self._pick(self.kinds[t.kind], entry.limits.get(r))
            for r, t in situation.roles.items()
            if r not in below
        }
        values = {role: part.value for role, part in below.items()} | {
            r: a / b for r, (a, b, _) in own.items()
        }
        seen: list[float] = []
        is_money = kind.unit == "dollar"
        value = _worked(situation.pattern, values, 100 if is_money else 1, seen)
        if (
            value is None
            or (value >= 1) == (kind.unit == "portion")
            or any(values[a] >= values[b] for a, b in pairwise(entry.rising))
        ):
            return None
        if abs(value * 100 - round(value * 100)) > 1e-6 and value > 1:
            return None
        new = [values[role] for role in own] + [value] * (not situation.is_link)
        if len(self.taken.union(new)) < len(self.taken) + len(new) or value == 1 or max(seen) > self.most:
            return None
        if isinstance(kind.range, tuple) and not kind.range[0] <= value <= kind.range[1]:
            return None
        self.taken.update(new)
        self.largest = max(self.largest, *seen)
        nodes = {role: part.node for role, part in below.items()} | {
            role: _node(*pick) for role, pick in own.items()
        }
        return _Part(instantiate(situation.pattern, nodes), value)

    def _pick(self, kind: Kind, limits: tuple[float, float] | None) -> tuple[int, int, str]:
        """A numerator, a denominator, and how it is written."""
        entry, rng = kind.entry, self.rng
        if entry.unit == "portion":
            return (
                (rng.choice(_PERCENTS), 100, "percent") if self.as_percent else (*rng.choice(_FRACTIONS), "/")
            )
        if entry.among:
            return int(rng.choice(entry.among)), 1, "plain"
        named = entry.range.rpartition(".")[2] if isinstance(entry.range, str) else ""
        usual = _USUAL.get(named) or _USUAL.get(entry.unit.rpartition(".")[2].rstrip("2"))
        low, high = usual or (_ANY[0] * self.scale, _ANY[1] * self.scale)
        if fixed := limits or (entry.range if isinstance(entry.range, tuple) else None):
            low = max(int(fixed[0] + 0.99), 2)
            high = min(int(fixed[1]), max(5 * low, high if usual else 12))
        high = max(min(high, self.most), low)
        if entry.unit == "dollar" and high <= 20 < self.most / 5 and rng.random() < 0.4:
            return rng.randint(4 * low, 4 * high), 4, "plain"
        step = rng.choice((1, 2, 4, 5, 10)) if high > 40 else 1
        return max(step * (int(low + (high - low + 1) * rng.random() ** 1.5) // step), low), 1, "plain"


def _node(top: int, bottom: int, notation: str) -> Node:
    if notation == "/":
        return Op("/", number(top), number(bottom))
    return Num(Fraction(top, bottom), "percent" if notation == "percent" else "plain")


def _worked(node: Node, values: dict[str, float], fineness: int, seen: list[float]) -> float | None:
    """None unless every step is positive, and whole or a part. `seen` takes all the values."""
    if not isinstance(node, Op):
        value = values[node.name] if isinstance(node, Var) else float(evaluate(node))
    else:
        left, right = _worked(node.left, values, fineness, seen), _worked(node.right, values, fineness, seen)
        if not (left and right):
            return None
        value = OPERATIONS[node.op](left, right)
        is_part = (
            (left <= 1 and right <= 1)
            or (node.op == "/" and value < 1)
            or (node.op == "+" and min(left, right) < 1)
        )
        if abs(value * fineness - round(value * fineness)) < 1e-7:
            value = round(value * fineness) / fineness
        elif not (is_part or 3.14 in (left, right)):
            return None
    seen.append(value)
    return value if value > 1e-9 else None
