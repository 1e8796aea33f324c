"""The numbers of an equation that a story could say: those typed, and what a few of them come to."""

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from itertools import combinations
from typing import NamedTuple

from mathtale.algebra.tree import Node, Num, Op, Unary, is_constant, number, terms, walk
from mathtale.algebra.values import evaluate
from mathtale.composer.readings import factors, numeral
from mathtale.errors import MathtaleError

_WORKED_OUT = 1.5  # for each typed number that the story would hide in a sum or product
_IMPLIED_ONE, _IMPLIED_RISE = 0.5, 1.5
_MAX_NUMBERS, _MAX_JOINED = 16, 4
SCALES = {Fraction(1), Fraction(100), Fraction(1, 100)}


class Number(NamedTuple):
    size: float
    node: Node
    typed: tuple[Fraction, ...]  # what it stands for in the equation
    cost: float


def typed_values(node: Node) -> list[Fraction]:
    return [abs(part.value) for part in walk(node) if isinstance(part, Num) and part.value]


def numbers(equation: Node) -> list[Number]:
    """All are positive, and no two are equal. The cheapest come first."""
    found = {1.0: Number(1.0, number(1), (), _IMPLIED_ONE)}
    for candidate in _candidates(equation):
        known = found.get(candidate.size)
        if not known or (candidate.cost, -len(candidate.typed)) < (known.cost, -len(known.typed)):
            found[candidate.size] = candidate
    return sorted(found.values(), key=lambda candidate: candidate.cost)[:_MAX_NUMBERS]


def _candidates(equation: Node) -> Iterator[Number]:
    for constant in _constants(equation):
        try:
            value = evaluate(constant)
        except MathtaleError:
            continue
        if not isinstance(value, Fraction) or not 1e-9 < abs(value) < 1e12:
            continue
        value, typed = abs(value), tuple(typed_values(constant))
        if isinstance(constant, Num):
            yield Number(float(value), Num(value, constant.notation), typed, 0)
            if 1 < value < 2:  # 1.2 may be a rise of 20%
                yield Number(float(value - 1), Num(value - 1, "percent"), typed, _IMPLIED_RISE)
        elif (said := numeral(constant, portion=True)) and said[0].value == value:
            yield Number(float(value), constant, typed, 0)
        else:
            hidden = max(sum(size not in SCALES for size in typed) - 1, 0)
            yield Number(float(value), number(value), typed, _WORKED_OUT * hidden + 0.1)


def _constants(equation: Node) -> Iterator[Node]:
    for node in walk(equation):
        if isinstance(node, Num | Op | Unary) and getattr(node, "op", "") != "=" and is_constant(node):
            yield node
        if isinstance(node, Op) and node.op in ("*", "/"):
            yield from _joined(factors(node, 1), "*", "/", number(1))
        elif isinstance(node, Op) and node.op in ("+", "-"):
            yield from _joined(terms(node), "+", "-", number(0))


def _joined(parts: list[tuple[int, Node]], op: str, inverse: str, neutral: Node) -> Iterator[Node]:
    """Each choice of the constants in a sum or product, as one constant."""
    constants = [part for part in parts if is_constant(part[1])][:_MAX_JOINED]
    for size in range(1, len(constants) + 1):
        for chosen in combinations(constants, size):
            first, *rest = chosen if chosen[0][0] > 0 else [(1, neutral), *chosen]
            yield reduce(lambda tree, part: Op(op if part[0] > 0 else inverse, tree, part[1]), rest, first[1])
