"""One unknown may stand for several quantities: in `3x + 6(150 - x) = 660`, the bracket is a second one."""

from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

from mathtale.algebra.polynomial import NotPolynomial, as_fraction, degree
from mathtale.algebra.tree import Equation, Node, Op, System, Var, is_constant, rewrite, terms, walk

_MAX_LIFTED = 2


class Lifted(NamedTuple):
    equations: tuple[Equation, ...]
    meanings: dict[str, Node]  # of the new unknowns


def liftings(system: System) -> Iterator[Lifted]:
    """The system as it is, and then with some of its parts as unknowns of their own."""
    yield Lifted(system.equations, {})
    if len(system.equations) == len(system.unknowns) == 1:
        (equation,), unknown = system.equations, Var(system.unknowns[0])
        yield from _lift(
            equation, unknown, list(dict.fromkeys(b for s in system.sides for b in _brackets(s)))
        )
        side, other = sorted(system.sides, key=is_constant)
        if is_constant(other):
            for parts in _groupings(side):
                regrouped = Equation(_sum(parts), other)
                yield from _lift(regrouped, unknown, [part for _, part in parts if part != unknown])


def _lift(equation: Equation, unknown: Var, parts: list[Node]) -> Iterator[Lifted]:
    if not 0 < len(parts) <= _MAX_LIFTED or not all(map(_is_linear, parts)):
        return
    names = {part: Var(f"_{i}") for i, part in enumerate(sorted(parts, key=lambda p: len(list(walk(p)))))}
    main = Equation(_replace(equation.left, names), _replace(equation.right, names))
    if any(unknown in walk(side) for side in (main.left, main.right)):
        definitions = tuple(Equation(name, part) for part, name in names.items())
        yield Lifted((*definitions, main), {name.name: part for part, name in names.items()})


def _replace(node: Node, names: dict[Node, Var]) -> Node:
    """Outer parts first."""
    if node in names:
        return names[node]
    if isinstance(node, Op):
        return Op(node.op, _replace(node.left, names), _replace(node.right, names))
    return rewrite(node, lambda part: names.get(part, part))


def _brackets(node: Node, *, is_bracket: bool = False) -> Iterator[Node]:
    if not isinstance(node, Op) or is_constant(node):
        return
    is_sum = node.op in ("+", "-")
    if is_sum and is_bracket:
        yield node
    else:
        yield from _brackets(node.left, is_bracket=not is_sum)
        yield from _brackets(node.right, is_bracket=True)


def _groupings(side: Node) -> Iterator[list[tuple[int, Node]]]:
    """A sum as parts that each hold the unknown once: x + 3x - 95 is x and 3x - 95."""
    groups: list[list[tuple[int, Node]]] = []
    for sign, term in terms(side):
        if is_constant(term) and groups:
            groups[-1].append((sign * groups[-1][0][0], term))
        else:
            groups.append([(sign, term)])
    if len(groups) > 1 and not any(is_constant(group[0][1]) for group in groups):
        yield [(group[0][0], _sum([(1, group[0][1]), *group[1:]])) for group in groups]


def _sum(parts: list[tuple[int, Node]]) -> Node:
    return reduce(lambda tree, part: Op("+" if part[0] > 0 else "-", tree, part[1]), parts[1:], parts[0][1])


def _is_linear(node: Node) -> bool:
    try:
        top, bottom = as_fraction(node)
    except NotPolynomial:
        return False
    return degree(top) == 1 and degree(bottom) == 0
