"""How hard an equation's numbers are to work with."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from math import inf, log

from mathtale.algebra.printing import decimal_places
from mathtale.algebra.tree import Node, Num, Op, System
from mathtale.algebra.values import Value, approximate, evaluate

Worked = tuple[System, Mapping[str, Value]]  # with its solution


def carries(system: System, solution: Mapping[str, Value]) -> int | None:
    """How often sums, differences and long products regroup. None if there are none of those."""
    counts = [count for node in system.nodes() if (count := _carries(node, solution)) is not None]
    return sum(counts) if counts else None


def _carries(node: Node, solution: Mapping[str, Value]) -> int | None:
    if not isinstance(node, Op) or node.op not in "+-*":
        return None
    values = [abs(approximate(evaluate(side, solution))) for side in (node.left, node.right)]
    places = [decimal_places(value) for value in values]
    if any(p not in range(5) for p in places) or any(_is_part(side) for side in (node.left, node.right)):
        return None
    if node.op == "*":
        small, large = sorted(int(v * 10 ** (p or 0)) for v, p in zip(values, places, strict=True))
        products = [a * b for a in _digits(small) for b in list(_digits(large))[:-1]]
        return sum(product > 9 for product in products) if large > 10 else None
    a, b = (int(value * 10 ** max(p or 0 for p in places)) for value in values)
    a, b = (
        (a, b) if node.op == "+" else (abs(a - b), min(a, b))
    )  # a difference borrows where its check carries
    return (sum(_digits(a)) + sum(_digits(b)) - sum(_digits(a + b))) // 9


def _is_part(node: Node) -> bool:
    if isinstance(node, Op) and node.op == "/" and isinstance(node.left, Num) and isinstance(node.right, Num):
        return bool(node.left.value % node.right.value)
    return isinstance(node, Num) and node.notation in ("fraction", "percent")


def _digits(whole: int) -> Iterator[int]:
    return map(int, reversed(str(whole)))


def distance(one: Worked, other: Worked) -> float:
    """How unlike two equations of one shape are to work out. Sharing numbers counts a little too."""
    first, second = list(one[0].nodes()), list(other[0].nodes())
    if [getattr(node, "op", "") for node in first] != [getattr(node, "op", "") for node in second]:
        return inf
    total = 0.0
    for a, b in zip(first, second, strict=True):
        old, new = approximate(evaluate(a, one[1])), approximate(evaluate(b, other[1]))
        if (old > 0) != (new > 0) or (old == 0) != (new == 0):
            return inf
        total += 1.5 * (len(str(int(old))) != len(str(int(new)))) + 4 * (fineness(new) != fineness(old))
        total += max(abs(log(new / old)) - 0.45, 0) * 2 if old else 0
        if isinstance(a, Num):
            total += 0.4 * (old == new) + 0.3 * sum(old % k == 0 and new % k != 0 for k in (2, 5))
    before, after = carries(*one) or 0, carries(*other) or 0
    return total + 3 * (bool(before) != bool(after)) + min(abs(before - after), 3) / 2


def fineness(value: Fraction) -> int:
    """Whole, an ordinary fraction or decimal, or an awkward one."""
    return (value.denominator > 1) + (value.denominator > 60 and 100 % value.denominator > 0)
