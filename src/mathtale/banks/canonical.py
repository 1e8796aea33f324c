"""One spelling for the many ways to write an equation, so that a reader has one answer to learn."""

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from itertools import permutations

from mathtale.algebra.tree import Equation, Node, Num, Op, Slot, System, Unary, Var, number, terms, walk
from mathtale.algebra.undoing import can_undo, undo
from mathtale.banks.postfix import postfix

_ONE = number(1)
_LAST = 10**6
_MOST_RENAMED = 3  # unknowns


def canonical(system: System) -> tuple[str, ...]:
    """Postfix. An unknown that stands once is solved for, and terms and factors follow the text's order."""
    if system.division:
        return postfix(system)
    if (value := solved(system)) is not None:
        return postfix(System((Equation(Var("x"), _sorted(value)),)))
    names = system.unknowns
    orders = permutations("xyz"[: len(names)]) if len(names) <= _MOST_RENAMED else [names]
    spellings = []
    for order in orders:
        renamed = system.substitute({Var(old): Var(new) for old, new in zip(names, order, strict=True)})
        equations = sorted(map(_balanced, renamed.equations), key=lambda e: _place(Op("-", e.left, e.right)))
        spellings.append(postfix(System(tuple(equations))))
    return min(spellings, key=lambda tokens: [token for token in tokens if token.isalnum()])


def solved(system: System) -> Node | None:
    """What the unknown equals, if it stands once."""
    if len(system.equations) > 1 or sum(isinstance(node, Var) for node in system.nodes()) != 1:
        return None
    value, side = sorted(system.sides, key=lambda side: not _is_known(side))
    while can_undo(side):
        side, value = undo(side, value, _is_known)
    return value if isinstance(side, Var) else None


def _is_known(node: Node) -> bool:
    return not any(isinstance(part, Var) for part in walk(node))


def _place(node: Node) -> tuple[int, list[str]]:
    """Where the text first tells one of its numbers. An unknown alone comes first, and a constant last."""
    slots = [int(part.name[1:]) for part in walk(node) if isinstance(part, Slot)]
    unknowns = [part.name for part in walk(node) if isinstance(part, Var)]
    return min(slots, default=-1 if unknowns else _LAST), unknowns


def _balanced(equation: Equation) -> Equation:
    """Each term on the side where it is added, with the first one on the left."""
    found = sorted(terms(Op("-", equation.left, equation.right)), key=lambda term: _place(term[1]))
    left, right = ([_sorted(t) for sign, t in found if sign == side * found[0][0]] for side in (1, -1))
    return Equation(_joined("+-", left, []), _joined("+-", right or [number(0)], []))


def _sorted(node: Node) -> Node:
    match node:
        case Op("+" | "-"):
            signs, found = "+-", terms(node)
        case Op("*" | "/" | ":"):
            signs, found = "*/", list(_factors(node, 1))
        case Op(op, left, right):
            return Op(op, _sorted(left), _sorted(right))
        case Unary(op, inner):
            return Unary(op, _sorted(inner))
        case _:
            return node
    parts = sorted(((sign, _sorted(part)) for sign, part in found), key=lambda pair: _place(pair[1]))
    above, below = ([part for sign, part in parts if sign == side] for side in (1, -1))
    return _joined(signs, above or [_ONE], below)


def _factors(node: Node, power: int) -> Iterator[tuple[int, Node]]:
    match node:
        case Op("*" | "/" | ":" as op, left, right):
            yield from _factors(left, power)
            yield from _factors(right, power if op == "*" else -power)
        case Num(value) if value in (Fraction(1, 2), Fraction(1, 100)):
            yield -power, Num(1 / value)
        case _ if node != _ONE:
            yield power, node


def _joined(signs: str, first: list[Node], second: list[Node]) -> Node:
    joined = reduce(lambda left, right: Op(signs[0], left, right), first)
    return reduce(lambda left, right: Op(signs[1], left, right), second, joined)
