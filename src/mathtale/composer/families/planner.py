"""Planning: a family gives each unknown one meaning, and one of its clues tells each equation."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise, permutations, product
from math import inf

from mathtale.algebra.tree import Node, Op, System, Var, number, rewrite, walk
from mathtale.algebra.values import Solution, approximate, evaluate
from mathtale.composer.brief import Brief
from mathtale.composer.families.lifting import Lifted, liftings
from mathtale.composer.families.matching import Matcher, Roles, reshaping
from mathtale.composer.families.numbers import SCALES, typed_values
from mathtale.composer.families.plan import Fact, FamilyPlan, Request
from mathtale.composer.plan import CUE_BONUS, Chart, spoken
from mathtale.errors import MathtaleError
from mathtale.memory.entries import pattern_roles
from mathtale.memory.families import UNKNOWNS, Clue, Family

_TRIES = 250_000
_MAX_NODES, _MAX_PLANS, _PLANS_A_FAMILY, _CLUES_AN_EQUATION = 90, 40, 4, 3
_LIFTED, _LEFT_OUT, _RESHAPED, _NAMED_BONUS = 0.4, 2.0, 1.2, 0.6
_Names = dict[str, str]  # x, y and z to the request's unknowns


def family_plans(
    system: System, solutions: list[Solution], ask: Sequence[str], chart: Chart, effort: float
) -> list[FamilyPlan]:
    count = len(system.unknowns)
    if not count == len(system.equations) <= len(UNKNOWNS) or len(list(system.nodes())) > _MAX_NODES:
        return []
    matcher, plans = Matcher(int(_TRIES * effort)), list[FamilyPlan]()
    for lifted in liftings(system):
        planner = _Planner(Request(system, solutions, ask, lifted.meanings), lifted, chart, matcher)
        for family in chart.logic.families:
            if len(family.unknowns) == len(lifted.equations) and _is_wanted(family, chart.brief):
                found = (plan for plan in planner.plans(family) if chart.brief.allows(family.name, plan.name))
                plans += sorted(found, key=lambda plan: plan.cost)[:_PLANS_A_FAMILY]
    return sorted((plan for plan in plans if plan.cost < inf), key=lambda plan: plan.cost)[:_MAX_PLANS]


def _is_wanted(family: Family, brief: Brief) -> bool:
    return brief.allows(family.name, *family.entry.named)


class _Planner:
    def __init__(self, request: Request, lifted: Lifted, chart: Chart, matcher: Matcher) -> None:
        self.request = request
        self.chart = chart
        self.matcher = matcher
        self.equations = [Op("=", equation.left, equation.right) for equation in lifted.equations]
        self.names = [*request.system.unknowns, *lifted.meanings]
        self.roots = [
            {
                name: approximate(evaluate(lifted.meanings.get(name, Var(name)), solution))
                for name in self.names
            }
            for solution in request.solutions
        ]
        self._renamed: dict[tuple[Node, tuple[str, ...]], Node] = {}

    def plans(self, family: Family) -> Iterator[FamilyPlan]:
        orders = [tuple(self.names)] if family.entry.alike else permutations(self.names)
        for order in orders:
            names = dict(zip(UNKNOWNS, order, strict=False))
            for facts in self._own_facts(family, names) if family.equations else self._facts(family, names):
                if (root := self._root(family, names, facts)) is not None:
                    name = _name(family, facts)
                    cost = family.entry.cost + sum(fact.cost for fact in facts) + self._misfit(facts)
                    cost += _LIFTED * len(self.request.meanings) - _NAMED_BONUS * (name in family.entry.named)
                    cost -= CUE_BONUS * any(c in self.chart.cued for c in (family, *(f.clue for f in facts)))
                    yield FamilyPlan(cost, name, self.request, family, names, facts, root, self.roots[root])

    def _own_facts(self, family: Family, names: _Names) -> Iterator[tuple[Fact, ...]]:
        for equations in permutations(self.equations):
            yield from ((fact,) for fact in self._matched(family, equations, names, {}))

    def _facts(self, family: Family, names: _Names) -> Iterator[tuple[Fact, ...]]:
        clues = [
            c for c in self.chart.logic.clues if set(getattr(c.entry, "of", ())) & set(family.entry.clues)
        ]
        alike = dict(zip(names.values(), family.entry.alike, strict=False))
        choices = []
        for equation in self.equations:
            facts = []
            for order in permutations(names.values()) if alike else [tuple(names.values())]:
                own = dict(zip(UNKNOWNS, order, strict=False))
                swap = {
                    variable: alike[name] for variable, name in zip(family.entry.alike, order, strict=False)
                }
                facts += [fact for clue in clues for fact in self._matched(clue, [equation], own, swap)]
            best = {fact.clue: fact for fact in sorted(facts, key=lambda fact: fact.cost, reverse=True)}
            choices.append(sorted(best.values(), key=lambda fact: fact.cost)[:_CLUES_AN_EQUATION])
            if not facts:
                return
        essential = [clue for clue in clues if getattr(clue.entry, "essential", False)]
        for chosen in product(*choices):
            if sum(getattr(fact.clue.entry, "once", False) for fact in chosen) > 1:
                continue
            if not essential or any(fact.clue in essential for fact in chosen):
                leads = not family.words["intro"]  # with no introduction, the essential clue sets the scene
                yield tuple(sorted(chosen, key=lambda fact: leads and fact.clue not in essential))

    def _matched(
        self, clue: Clue, equations: Sequence[Node], names: _Names, swap: dict[str, str]
    ) -> Iterator[Fact]:
        pairs = [(p, self._rename(e, names)) for p, e in zip(clue.equations, equations, strict=True)]
        for found in product(*(self.matcher.matches(p, e) for p, e in pairs)):
            roles: Roles = {role: value for each in found for role, value in each.items()}
            if all(roles[role].size == value.size for each in found for role, value in each.items()):
                cost = self._cost(clue, roles)
                if cost is not None:
                    cost += _RESHAPED * sum(reshaping(p, roles, e) for p, e in pairs)
                    backward = list(names.values()) != self.names and bool(swap)
                    cost += 0.1 * backward + (clue.entry.cost if not isinstance(clue, Family) else 0)
                    yield Fact(cost, clue, roles, names, swap)

    def _rename(self, equation: Node, names: _Names) -> Node:
        key = equation, tuple(names.values())
        if key not in self._renamed:
            new: dict[Node, Node] = {Var(name): Var(standard) for standard, name in names.items()}
            self._renamed[key] = rewrite(equation, lambda node: new.get(node, node))
        return self._renamed[key]

    def _cost(self, clue: Clue, roles: Roles) -> float | None:
        """Of saying these numbers, or None if one cannot have its role in any scene."""
        total = 0.0
        for role, found in roles.items():
            kind = self.chart.logic.kinds[clue.roles[role].kind]
            said = spoken(found.node, kind)
            if (
                not said
                or not self.chart.admits(found.node, kind)
                or (found.size == 1 and role in clue.entry.not_one)
            ):
                return None
            if not found.typed and role not in _coefficients(clue):
                return None
            total += found.cost + said[1]
        return total

    def _misfit(self, facts: Sequence[Fact]) -> float:
        """The story should say each typed number, and none more often than it was typed."""
        typed = Counter(value for side in self.request.system.sides for value in typed_values(side))
        used = Counter(value for fact in facts for found in fact.roles.values() for value in found.typed)
        known = SCALES.union(*(typed_values(e) for fact in facts for e in fact.clue.equations))
        if (used - typed).keys() - SCALES:  # the match is a coincidence
            return inf
        return _LEFT_OUT * len(typed.keys() - used.keys() - known)

    def _root(self, family: Family, names: _Names, facts: Sequence[Fact]) -> int | None:
        """The one root that the story means. Its words must rule out the others."""
        uses = [(family, names, {}), *((fact.clue, fact.names, fact.roles) for fact in facts)]
        possible = [
            i
            for i, root in enumerate(self.roots)
            if all(_is_possible(c, _values(n, r, root)) for c, n, r in uses)
        ]
        if not possible or (len(possible) > 1 and family.entry.root == "only"):
            return None
        if family.entry.root == "greatest" and len(self.roots) == 1:  # a square has no longer side
            return None
        if family.entry.root == "least" and any(root[names["x"]] == 0 for root in self.roots):
            return None
        choose = min if family.entry.root == "least" else max
        best = choose(possible, key=lambda i: self.roots[i][names["x"]])
        kinds = self.chart.logic.kinds
        values = _values(names, {}, self.roots[best])
        if all(self.chart.admits(number(values[u]), kinds[t.kind]) for u, t in family.unknowns.items()):
            return best if all(_is_within(c, _values(n, r, self.roots[best])) for c, n, r in uses) else None
        return None


@lru_cache(maxsize=1024)
def _coefficients(clue: Clue) -> set[str]:
    """The roles that may be a 1 which was not typed."""
    products = (n for e in clue.equations for n in walk(e) if isinstance(n, Op) and n.op == "*")
    return {
        n.left.name for n in products if isinstance(n.left, Var) and pattern_roles(n.right) & set(UNKNOWNS)
    }


def _values(names: _Names, roles: Roles, root: Mapping[str, Fraction]) -> dict[str, Fraction]:
    return {u: root[name] for u, name in names.items()} | {r: evaluate(n.node) for r, n in roles.items()}


def _is_possible(clue: Clue, values: Mapping[str, Fraction]) -> bool:
    """Whether every quantity is positive, and in the order that the words imply."""
    try:
        parts = [evaluate(part, values) for part in clue.parts if pattern_roles(part) <= values.keys()]
    except MathtaleError:
        return False
    ordered = [values[name] for name in clue.entry.rising if name in values]
    return all(value > 0 for value in (*values.values(), *parts)) and all(a < b for a, b in pairwise(ordered))


def _is_within(clue: Clue, values: Mapping[str, Fraction]) -> bool:
    limits = clue.entry.limits.items()
    return all(low <= float(values[name]) <= high for name, (low, high) in limits if name in values)


def _name(family: Family, facts: Sequence[Fact]) -> str:
    """The name of the family or of a well-known pairing of its clues, or else the clues, fact by fact."""
    if family.equations:
        return family.name
    clues = sorted(fact.clue.name for fact in facts)
    named = (name for name, listed in family.entry.named.items() if sorted(listed) == clues)
    return next(named, f"facts({family.name}:{','.join(clues)})" if family.entry.named else family.name)
