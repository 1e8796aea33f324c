"""Working backward: taking the operations off an unknown that stands once."""

from collections.abc import Callable

from mathtale.algebra.tree import Node, Op, Unary, is_constant, number

_INVERSE = {"+": "-", "-": "+", "*": "/", "/": "*", ":": "*"}


def can_undo(node: Node) -> bool:
    """Whether the outermost operation has an inverse with one value."""
    return (isinstance(node, Op) and node.op in _INVERSE) or (isinstance(node, Unary) and node.op != "sqrt")


def undo(node: Node, target: Node, is_known: Callable[[Node], bool] = is_constant) -> tuple[Node, Node]:
    """Peel the outermost operation off `node = target`: the part with the unknown, and what it equals."""
    if isinstance(node, Unary):
        return node.inner, Unary("-", target) if node.op == "-" else Op("*", target, number(100))
    assert isinstance(node, Op)
    if is_known(node.right):
        return node.left, Op(_INVERSE[node.op], target, node.right)
    if node.op in "+*":
        return node.right, Op(_INVERSE[node.op], target, node.left)
    return node.right, Op(node.op.replace(":", "/"), node.left, target)
