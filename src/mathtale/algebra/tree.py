"""The expression tree. It keeps an equation as it was typed: nothing is simplified or reordered."""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import Literal, TypeAlias

import msgspec

Notation: TypeAlias = Literal["plain", "money", "percent", "fraction"]


class _Node(msgspec.Struct, frozen=True, cache_hash=True):
    pass


class Num(_Node, frozen=True):
    """A number. 25% has the value 1/4 and the notation "percent"."""

    value: Fraction
    notation: Notation = "plain"


class Var(_Node, frozen=True):
    """An unknown."""

    name: str


class Slot(_Node, frozen=True):
    """A placeholder, such as N0, that has no number yet."""

    name: str


class Pi(_Node, frozen=True):
    pass


class Unary(_Node, frozen=True):
    op: Literal["-", "%", "sqrt"]
    inner: "Node"


class Op(_Node, frozen=True):
    """`op` is one of + - * / ^, or : for a ratio, or // for the quotient of a division with remainder."""

    op: str
    left: "Node"
    right: "Node"


Node: TypeAlias = Num | Var | Slot | Pi | Unary | Op


class Equation(_Node, frozen=True):
    left: Node
    right: Node


class System(_Node, frozen=True):
    """One or more equations. A bare expression is `x = expression`."""

    equations: tuple[Equation, ...]

    @property
    def sides(self) -> list[Node]:
        return [side for equation in self.equations for side in (equation.left, equation.right)]

    def nodes(self) -> Iterator[Node]:
        for side in self.sides:
            yield from walk(side)

    @property
    def unknowns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(node.name for node in self.nodes() if isinstance(node, Var)))

    @property
    def slots(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(node.name for node in self.nodes() if isinstance(node, Slot)))

    @property
    def division(self) -> Op | None:
        """The division with remainder, if that is what this is."""
        right = self.equations[0].right
        return right if isinstance(right, Op) and right.op == "//" else None

    def map(self, change: Callable[[Node], Node]) -> "System":
        return System(
            tuple(Equation(rewrite(e.left, change), rewrite(e.right, change)) for e in self.equations)
        )

    def substitute(self, values: Mapping[Node, Node]) -> "System":
        return self.map(lambda node: values.get(node, node))


def number(value: int | Fraction) -> Num:
    return Num(Fraction(value))


def walk(node: Node) -> Iterator[Node]:
    """Every node, left to right, parents first."""
    yield node
    if isinstance(node, Op):
        yield from walk(node.left)
        yield from walk(node.right)
    elif isinstance(node, Unary):
        yield from walk(node.inner)


def rewrite(node: Node, change: Callable[[Node], Node]) -> Node:
    """Apply `change` to every node, children first."""
    if isinstance(node, Op):
        node = Op(node.op, rewrite(node.left, change), rewrite(node.right, change))
    elif isinstance(node, Unary):
        node = Unary(node.op, rewrite(node.inner, change))
    return change(node)


def is_constant(node: Node) -> bool:
    return not any(isinstance(part, Var | Slot) for part in walk(node))


def terms(node: Node, sign: int = 1) -> list[tuple[int, Node]]:
    """A sum as (+1 or -1, term) pairs, in the order typed."""
    if isinstance(node, Op) and node.op in ("+", "-"):
        return terms(node.left, sign) + terms(node.right, sign if node.op == "+" else -sign)
    return [(sign, node)]
