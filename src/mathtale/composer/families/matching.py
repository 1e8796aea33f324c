"""Matching by algebra, not by shape: which of an equation's numbers make a pattern the same equation.

Both are moved to one side and multiplied out, and must then agree term by term, up to a sign. So the
order of terms and sides is of no account, and `m - 2n = 2*8 - 8` matches `x - d = k*(y - d)`.
"""

import operator
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from math import isclose, nan
from typing import NamedTuple

from mathtale.algebra.polynomial import Monomial
from mathtale.algebra.tree import Node, Num, Op, Unary, Var, number, walk
from mathtale.composer.families.numbers import Number, numbers
from mathtale.memory.entries import pattern_roles
from mathtale.memory.families import UNKNOWNS

Sizes = dict[str, float]
Roles = dict[str, Number]
_OPERATIONS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "=": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    ":": operator.truediv,
    "^": operator.pow,
}
_POINTS = ((1.37, 2.11, 0.83), (2.71, 0.59, 1.93), (0.43, 3.29, 2.47))  # to compare what is no polynomial
_MAX_POWER, _MAX_TERMS = 3, 40


class _Formula(NamedTuple):
    roles: tuple[str, ...]
    at: Callable[[Sizes], float]


class Matcher:
    """It stops matching after so many tries, so that planning takes bounded time."""

    def __init__(self, tries: int) -> None:
        self.tries = tries
        self._found: dict[tuple[Node, Node], list[Roles]] = {}
        self._numbers: dict[Node, list[Number]] = {}

    def matches(self, pattern: Node, equation: Node) -> list[Roles]:
        """The equation's unknowns must be named as in patterns."""
        if (pattern, equation) not in self._found:
            self._found[pattern, equation] = list(self._match(pattern, equation))
        return self._found[pattern, equation]

    def _match(self, pattern: Node, equation: Node) -> Iterator[Roles]:
        (wanted, shape), (given, own_shape) = _formulas(pattern), _formulas(equation)
        if shape != own_shape:
            return
        if equation not in self._numbers:
            self._numbers[equation] = numbers(equation)
        goals = [(wanted[key], _size(given[key], {}) if key in given else 0.0) for key in wanted]
        if any(abs(_size(given[key], {})) > 1e-12 for key in given.keys() - wanted.keys()):
            return
        goals.sort(key=lambda goal: len(goal[0].roles))
        for sign in (1, -1):
            yield from self._assign([(f, sign * size) for f, size in goals], self._numbers[equation], {}, {})

    def _assign(
        self, goals: Sequence[tuple[_Formula, float]], pool: list[Number], roles: Roles, sizes: Sizes
    ) -> Iterator[Roles]:
        if not goals:
            yield dict(roles)
            return
        formula, size = goals[0]
        free = next((role for role in formula.roles if role not in roles), None)
        self.tries -= 1
        if free is None:
            if isclose(_size(formula, sizes), size, rel_tol=1e-11, abs_tol=1e-11):
                yield from self._assign(goals[1:], pool, roles, sizes)
        elif self.tries > 0:
            for roles[free] in pool:
                sizes[free] = roles[free].size
                yield from self._assign(goals, pool, roles, sizes)
            del roles[free]


def _size(formula: _Formula, sizes: Sizes) -> float:
    try:
        size = formula.at(sizes)
    except (ZeroDivisionError, OverflowError):
        return nan
    return size if isinstance(size, float) else nan


@lru_cache(maxsize=4096)
def _formulas(equation: Node) -> tuple[Mapping[Monomial, _Formula], frozenset[Monomial]]:
    """Each term's coefficient, or else the value at a few points; and which unknowns stand how."""
    names = pattern_roles(equation)
    if (expanded := _expand(equation)) is not None:
        total: dict[Monomial, Node] = {}
        for monomial, part in expanded:
            total[monomial] = Op("+", total[monomial], part) if monomial in total else part
        formulas = {m: _Formula(tuple(sorted(pattern_roles(n))), _compile(n, {})) for m, n in total.items()}
        return formulas, frozenset(total) - {()}
    roles = tuple(sorted(names - set(UNKNOWNS)))
    at = [_compile(equation, dict(zip(UNKNOWNS, point, strict=True))) for point in _POINTS]
    is_exponential = any(isinstance(n, Op) and n.op == "^" and _has_unknown(n.right) for n in walk(equation))
    shape = ("^" if is_exponential else "/", *sorted(names.intersection(UNKNOWNS)))
    return {(str(i),): _Formula(roles, value) for i, value in enumerate(at)}, frozenset([shape])


def _has_unknown(node: Node) -> bool:
    return not pattern_roles(node).isdisjoint(UNKNOWNS)


@lru_cache(maxsize=4096)
def _expand(node: Node) -> tuple[tuple[Monomial, Node], ...] | None:
    """A polynomial's terms, not yet collected, with their coefficients left as expressions."""
    if not _has_unknown(node):
        return (((), node),)
    match node:
        case Var(name):
            return (((name,), number(1)),)
        case Unary("-" | "%" as op, inner):
            return _expand(Op("/", inner, number(-1 if op == "-" else 100)))
        case Op("^", base, Num(power)) if power in range(1, _MAX_POWER + 1):
            return _expand(base if power == 1 else Op("*", base, Op("^", base, number(power - 1))))
        case Op("+" | "-" | "=" | "*" | "/" | ":" as op, left, right):
            one, other = _expand(left), _expand(right)
            if one is None or other is None or (op in "/:" and _has_unknown(right)):
                return None
            if op in "+-=":
                return (*one, *((m, n if op == "+" else Unary("-", n)) for m, n in other))
            pairs = tuple((tuple(sorted(m + k)), Op(op, a, b)) for m, a in one for k, b in other)
            return pairs if len(pairs) <= _MAX_TERMS and all(len(m) <= _MAX_POWER for m, _ in pairs) else None
    return None


def reshaping(pattern: Node, roles: Roles, equation: Node) -> int:
    """How many terms with an unknown differ before they are collected: `2x - 3x` is not told as `x - 2x`."""
    sizes = {role: found.size for role, found in roles.items()}
    one, other = (
        Counter((m, round(abs(_compile(n, {})(sizes)), 9)) for m, n in _expand(node) or () if m)
        for node in (pattern, equation)
    )
    return max((one - other).total(), (other - one).total())


def _compile(node: Node, point: Sizes) -> Callable[[Sizes], float]:
    match node:
        case Var(name) if name not in point:
            return operator.itemgetter(name)
        case Op(op, left, right):
            apply, first, second = _OPERATIONS[op], _compile(left, point), _compile(right, point)
            return lambda sizes: apply(first(sizes), second(sizes))
        case Unary(op, inner):
            part, (scale, power) = (
                _compile(inner, point),
                {"-": (-1, 1), "%": (0.01, 1), "sqrt": (1, 0.5)}[op],
            )
            return lambda sizes: scale * part(sizes) ** power
    size = point[node.name] if isinstance(node, Var) else float(node.value) if isinstance(node, Num) else nan
    return lambda sizes: size
