"""Whether two equations are the same mathematics, which is more than having the same answer."""

from fractions import Fraction

from mathtale.algebra.solving import solve
from mathtale.algebra.tree import Node, Num, Op, System, Unary
from mathtale.algebra.values import approximate
from mathtale.errors import MathtaleError

# Numbers that one spelling shows and another hides: 2x and x + x, 25% and 25*0.01.
_STRUCTURAL = {Fraction(2), Fraction(1, 2), Fraction(100), Fraction(1, 100)}
_CLOSE = Fraction(1, 10**20)


def equivalent(one: System, other: System) -> bool:
    """True if both give the same solutions, and still do when their numbers are nudged.

    So 3*8 + 5 is equivalent to 5 + 8*3 and to x - 5 = 3*8, but not to 24 + 5. Unknowns' names do not matter.
    """
    one, other = one.map(_spell_out), other.map(_spell_out)
    first, second = _numbers(one), _numbers(other)
    given = sorted((first | second) - {Fraction(0), Fraction(1)} - (_STRUCTURAL - (first & second)))
    nudged = {value: value + Fraction(i * i + 1, 1009) for i, value in enumerate(given)}
    return _agree(one, other) and _agree(_replace(one, nudged), _replace(other, nudged))


def _spell_out(node: Node) -> Node:
    """Signs and percent signs become operators, so that -5, 5 and 5% hold the same number."""
    if not isinstance(node, Num):
        return node
    size: Node = Num(abs(node.value))
    if node.notation == "percent":
        size = Unary("%", Num(abs(node.value) * 100))
    elif node.notation == "fraction":
        size = Op("/", Num(Fraction(abs(node.value.numerator))), Num(Fraction(node.value.denominator)))
    return Unary("-", size) if node.value < 0 else size


def _numbers(system: System) -> set[Fraction]:
    return {node.value for node in system.nodes() if isinstance(node, Num)}


def _replace(system: System, nudged: dict[Fraction, Fraction]) -> System:
    original = {value: old for old, value in nudged.items()}

    def change(node: Node) -> Node:
        match node:
            case Num(value) if not system.division:
                return Num(nudged.get(value, value))
            case Op("^", base, Num(exponent)):  # a square stays a square
                return Op("^", base, Num(original.get(exponent, exponent)))
        return node

    return system.map(change)


def _agree(one: System, other: System) -> bool:
    first, second = _roots(one), _roots(other)
    if isinstance(first, str) or isinstance(second, str):
        return first == second == "no-solution" or one == other
    pairs = zip(first, second, strict=False)
    return len(first) == len(second) and all(abs(a - b) <= _CLOSE * (1 + abs(a)) for a, b in pairs)


def _roots(system: System) -> list[Fraction] | str:
    try:
        solutions = sorted(sorted(map(approximate, solution.values())) for solution in solve(system))
    except MathtaleError as error:
        return error.code
    return [value for solution in solutions for value in solution]
