"""The ways a subtree can be read: as one number that a story says, or regrouped to fit a pattern."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import combinations, pairwise

from mathtale.algebra.printing import decimal_places
from mathtale.algebra.tree import Node, Num, Op, Unary, Var, number, terms
from mathtale.language.numbers import Numeral

Roles = dict[str, Node]

# What it costs to tell an equation in another order than it was typed.
_SWAP = {"+": 1.2, "*": 0.5, "=": 0.0}
_REGROUP_SUM, _REGROUP_PRODUCT, _TRIVIAL, _INVENTED_FRACTION = 2.5, 1.5, 0.2, 4.0
_MAX_REGROUPED = 5  # terms or factors
_HUNDRED, _HUNDREDTH = number(100), number(Fraction(1, 100))


def typed_fraction(node: Node) -> Numeral | None:
    """3/4 may be a fraction as well as a division. 24/3 is only a division."""
    match node:
        case Op("/", Num(top, "plain"), Num(bottom, "plain")) if top.denominator == bottom.denominator == 1:
            if 0 < abs(top) < 3 * bottom and 1 < bottom <= 100 and top % bottom:
                return Numeral(top / bottom, "fraction", f"{top}/{bottom}")
    return None


@lru_cache(maxsize=8192)
def numeral(node: Node, *, portion: bool) -> tuple[Numeral, float] | None:
    """The subtree as one spoken number, and the cost of speaking it so."""
    if fraction := typed_fraction(node):
        top, bottom = map(int, fraction.typed.split("/"))
        is_unreduced = bottom > 12 and fraction.value.denominator < bottom
        cost = (
            2.5 * (top > bottom)
            + (bottom > 12)
            + 2 * (bottom > 25)
            + 2 * is_unreduced
            + (0 if portion else 0.6)
        )
        return fraction._replace(typed="") if is_unreduced or top > bottom else fraction, cost
    if isinstance(node, Num):
        if node.notation == "fraction" or (node.notation == "percent" and portion):
            return Numeral(node.value, node.notation), 0
        if (places := decimal_places(node.value)) is None:  # it was worked out, not typed
            return (Numeral(node.value, "fraction"), 1) if node.value.denominator <= 12 else None
        if node.notation != "percent" and places <= (6 if portion else 4):
            return (Numeral(node.value, "percent"), 2) if portion else (Numeral(node.value), 0)
    elif isinstance(size := percent_of(node), Num):
        if portion:
            return Numeral(size.value / 100, "percent"), 0
        if isinstance(node, Op) and node.op == "*" and size.value.denominator == 1:  # as cents are written
            return Numeral(size.value / 100), 1.5
    return None


def percent_of(node: Node) -> Node | None:
    """The 15 of 15*0.01 or 15/100, or the x of x%."""
    match node:
        case Unary("%", inner):
            return inner
        case Op("*", inner, scale) if scale == _HUNDREDTH and not isinstance(inner, Op):
            return inner
        case Op("*", scale, inner) if scale == _HUNDREDTH and not isinstance(inner, Op):
            return inner
        case Op("/", inner, scale) if scale == _HUNDRED and not isinstance(inner, Op):
            return inner
    return None


def is_unknown(node: Node, *, portion: bool) -> bool:
    return isinstance(node, Var) or (portion and isinstance(percent_of(node), Var))


def match(pattern: Node, node: Node, roles: Roles) -> Iterator[tuple[Roles, float]]:
    """Every way to bind the pattern's roles to subtrees of `node`, with its cost."""
    if isinstance(pattern, Var):
        if pattern.name not in roles:
            yield {**roles, pattern.name: node}, 0
        elif roles[pattern.name] == node:
            yield roles, 0
    elif isinstance(pattern, Op):
        for left, right, cost in splits(node).get(pattern.op, ()):
            for first, first_cost in match(pattern.left, left, roles):
                for both, second_cost in match(pattern.right, right, first):
                    yield both, cost + first_cost + second_cost
    elif isinstance(pattern, Unary):
        if isinstance(node, Unary) and node.op == pattern.op:
            yield from match(pattern.inner, node.inner, roles)
        elif isinstance(node, Num) and pattern.op == "-" and node.value < 0:
            yield from match(pattern.inner, Num(-node.value, node.notation), roles)
    elif pattern == node or (
        isinstance(pattern, Num) and isinstance(node, Num) and pattern.value == node.value
    ):
        yield roles, 0


@lru_cache(maxsize=4096)
def splits(node: Node) -> dict[str, list[tuple[Node, Node, float]]]:
    """By operator, the ways to see the node as `left op right`: as typed, swapped or regrouped."""
    ways: dict[tuple[str, Node, Node], float] = {}
    for op, left, right, cost in _splits(node):
        ways[op, left, right] = min(cost, ways.get((op, left, right), cost))
        if op in _SWAP:
            ways[op, right, left] = min(cost + _SWAP[op], ways.get((op, right, left), 99))
    table: dict[str, list[tuple[Node, Node, float]]] = {}
    for (op, left, right), cost in ways.items():
        table.setdefault(op, []).append((left, right, cost))
    return table


def _splits(node: Node) -> Iterator[tuple[str, Node, Node, float]]:
    if isinstance(node, Num) and 1 < node.value < 2 and node.notation in ("plain", "percent"):
        yield "+", number(1), Num(node.value - 1, "percent"), 3 if node.notation == "plain" else 0.5
    if not isinstance(node, Op):
        return
    yield node.op, node.left, node.right, 0
    match node:
        case Op("/", Op("-", a, b), Op("-", c, d)):  # both differences may be negative
            yield "/", Op("-", b, a), Op("-", d, c), _REGROUP_PRODUCT
    if node.op in ("+", "-"):
        parts = terms(node)
        yield from ((*way, _REGROUP_SUM) for way in _regroup(parts, "+", "-"))
        if len(parts) > _MAX_REGROUPED and parts[-1][0] > 0:
            # A long sum keeps its order, except that a last gain may come before a loss.
            losses = [i for i, (sign, _) in enumerate(parts) if sign < 0]
            for i in losses[-1:]:
                yield "-", _join(parts[:i] + parts[i + 1 :], "+", "-"), parts[i][1], _REGROUP_SUM
    elif node.op in ("*", "/"):
        parts = factors(node, 1)
        typed: set[Node] = {Op("/", a, b) for (up, a), (down, b) in pairwise(parts) if up > 0 > down}
        typed |= {factor for _, factor in parts}
        for op, left, right in _regroup(parts, "*", "/"):
            numbers = [side for side in (left, right) if typed_fraction(side) or percent_of(side)]
            if any(typed_fraction(side) and side not in typed for side in numbers):
                yield op, left, right, _INVENTED_FRACTION
            else:
                yield op, left, right, _TRIVIAL if numbers else _REGROUP_PRODUCT


def factors(node: Node, sign: int, *, top: bool = True) -> list[tuple[int, Node]]:
    fraction = typed_fraction(node)
    if isinstance(node, Op) and node.op in ("*", "/") and (top or not fraction or fraction.value > 1):
        right_sign = sign if node.op == "*" else -sign
        return factors(node.left, sign, top=False) + factors(node.right, right_sign, top=False)
    return [(sign, node)]


def _regroup(parts: list[tuple[int, Node]], op: str, inverse: str) -> Iterator[tuple[str, Node, Node]]:
    """Every way to part a sum or a product in two. Each part keeps the order typed."""
    if not 3 <= len(parts) <= _MAX_REGROUPED:
        return
    for size in range(1, len(parts)):
        for chosen in combinations(range(len(parts)), size):
            left = [part for i, part in enumerate(parts) if i not in chosen]
            right = [parts[i] for i in chosen]
            if all(sign < 0 for sign, _ in left):
                continue
            if 0 not in chosen and any(sign > 0 for sign, _ in right):
                yield op, _join(left, op, inverse), _join(right, op, inverse)
            if any(sign < 0 for sign, _ in right):
                flipped = [(-sign, part) for sign, part in right]
                yield inverse, _join(left, op, inverse), _join(flipped, op, inverse)


def _join(parts: list[tuple[int, Node]], op: str, inverse: str) -> Node:
    first = next(i for i, (sign, _) in enumerate(parts) if sign > 0)
    rest = parts[:first] + parts[first + 1 :]
    return reduce(lambda tree, part: Op(op if part[0] > 0 else inverse, tree, part[1]), rest, parts[first][1])
