"""Equations as postfix tokens: `N0 N1 * N2 +`, or `x y + N0 = x y - N1 =` for a system."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from mathtale.algebra.printing import show_number
from mathtale.algebra.tree import Equation, Node, Num, Op, Pi, Slot, System, Unary, Var
from mathtale.banks.tokens import is_slot

_UNKNOWNS = "xyzuvw"
_BINARY = ("+", "-", "*", "/", "^", ":", "//")


def postfix(system: System) -> tuple[str, ...]:
    """Unknowns are renamed in order, and the `x =` of a plain expression is left out."""
    renamed = system.substitute(
        {Var(old): Var(new) for old, new in zip(system.unknowns, _UNKNOWNS, strict=False)}
    )
    first, *others = sorted(renamed.sides, key=lambda side: side != Var("x"))
    if len(others) == 1 and first == Var("x") and sum(isinstance(n, Var) for n in renamed.nodes()) == 1:
        return tuple(_tokens(others[0]))
    return tuple(t for e in renamed.equations for t in (*_tokens(e.left), *_tokens(e.right), "="))


def _tokens(node: Node) -> Iterator[str]:
    match node:
        case Op(op, left, right):
            yield from (*_tokens(left), *_tokens(right), op)
        case Unary(op, inner):
            yield from (*_tokens(inner), "neg" if op == "-" else op)
        case Num(value):
            yield from (show_number(Num(abs(value))), *["neg"] * (value < 0))
        case Pi():
            yield "pi"
        case Var(name) | Slot(name):
            yield name


def system_of(tokens: Sequence[str]) -> System | None:
    """None if the tokens are no equation, as a model's may not be."""
    stack: list[Node] = []
    equations = []
    try:
        for token in tokens:
            if token in _BINARY or token == "=":
                right, left = stack.pop(), stack.pop()
                if token == "=":
                    equations.append(Equation(left, right))
                else:
                    stack.append(Op(token, left, right))
            else:
                stack.append(_node(token, stack))
    except (IndexError, ValueError, ZeroDivisionError):
        return None
    if len(stack) == 1 and not equations:
        return System((Equation(Var("x"), stack[0]),))
    return System(tuple(equations)) if equations and not stack else None


def sort_of(token: str) -> str:
    return "operator" if _arity(token) else "unknown" if token in _UNKNOWNS else "number"


def _arity(token: str) -> int:
    return 2 if token in (*_BINARY, "=") else int(token in ("neg", "%", "sqrt"))


def edges(tokens: Sequence[str]) -> Iterator[tuple[int, int, int]]:
    """Places: (operator, operand, 1 or 2 for its side), and (a leaf, its next repeat, 0)."""
    stack: list[int] = []
    last: dict[str, int] = {}
    for place, token in enumerate(tokens):
        yield from ((place, stack.pop(), side) for side in range(_arity(token), 0, -1))
        if token in last and not _arity(token):
            yield last[token], place, 0
        stack.append(place)
        last[token] = place


def _node(token: str, stack: list[Node]) -> Node:
    match token:
        case "neg":
            return Unary("-", stack.pop())
        case "%" | "sqrt":
            return Unary(token, stack.pop())
        case "pi":
            return Pi()
    return Slot(token) if is_slot(token) else Var(token) if token in _UNKNOWNS else Num(Fraction(token))
