"""Whether two equations are the same mathematics, which is more than having the same answer."""

from collections.abc import Callable
from fractions import Fraction

from mathtale.algebra.solving import solve
from mathtale.algebra.tree import Equation, Node, Num, Op, Slot, System, Unary, number
from mathtale.algebra.values import approximate
from mathtale.errors import MathtaleError

# Numbers that one spelling shows and another hides: 2x and x + x, 25% and 25*0.01.
_STRUCTURAL = {Fraction(2), Fraction(1, 2), Fraction(100), Fraction(1, 100)}
_CLOSE = Fraction(1, 10**20)


def equivalent(one: System, other: System) -> bool:
    """True if both give the same solutions, and still do when their numbers are nudged.

    So 3*8 + 5 is equivalent to 5 + 8*3 and to x - 5 = 3*8, but not to 24 + 5. Unknowns' names do not matter.
    """
    if one.division or other.division:
        parts = [_parts(system) for system in (one, other)]
        return len(parts[0]) == len(parts[1]) and all(map(equivalent, *parts))
    slots = sorted({*one.slots, *other.slots})
    stand_ins: dict[Node, Node] = {Slot(name): number(1013 + 101 * i**3) for i, name in enumerate(slots)}
    one, other = (system.substitute(stand_ins).map(_spell_out) for system in (one, other))
    one, other = _match_decimals(one, _numbers(other)), _match_decimals(other, _numbers(one))
    first, second = _numbers(one), _numbers(other)
    given = sorted((first | second) - {Fraction(0), Fraction(1)} - (_STRUCTURAL - (first & second)))
    return _agree(one, other) and all(
        _agree(_nudge(one, given, step), _nudge(other, given, step), unsolvable_too=True) for step in (5, 23)
    )


def _nudge(system: System, given: list[Fraction], step: int) -> System:
    """The nudges follow no pattern that the numbers might share, as 1 and 2 would with 3 and 6."""
    nudges = {value: Fraction(pow(step, i + 3, 97), 1009) for i, value in enumerate(given)}
    return _change(system, lambda value: Num(value + nudges.get(value, 0)))


def _parts(system: System) -> list[System]:
    """The dividend and divisor of a division with remainder."""
    division = system.division
    sides = (division.left, division.right) if division else ()
    return [System((Equation(system.equations[0].left, side),)) for side in sides]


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


def _match_decimals(system: System, others: set[Fraction]) -> System:
    """Write 0.75 as 75% or 3/4 if that is how the other equation has it."""

    def respell(value: Fraction) -> Node:
        if value.denominator > 1 and value not in others:
            if value * 100 in others:
                return Unary("%", Num(value * 100))
            if {value.numerator, value.denominator} <= others | {1}:
                return Op("/", number(value.numerator), number(value.denominator))
        return Num(value)

    return _change(system, respell)


def _numbers(system: System) -> set[Fraction]:
    found: set[Fraction] = set()

    def note(value: Fraction) -> Node:
        found.add(value)
        return Num(value)

    _change(system, note)
    return found


def _change(system: System, change: Callable[[Fraction], Node]) -> System:
    """Change every number outside the exponents: a square stays a square."""

    def visit(node: Node) -> Node:
        match node:
            case Num(value):
                return change(value)
            case Unary(op, inner):
                return Unary(op, visit(inner))
            case Op(op, left, right):
                return Op(op, visit(left), right if op == "^" else visit(right))
        return node

    return System(tuple(Equation(visit(e.left), visit(e.right)) for e in system.equations))


def _agree(one: System, other: System, *, unsolvable_too: bool = False) -> bool:
    """With `unsolvable_too`, failing alike counts: a nudged cubic has no exact root."""
    first, second = _roots(one), _roots(other)
    if isinstance(first, str) or isinstance(second, str):
        return one == other or (unsolvable_too and first == second != "limit")
    pairs = zip(first, second, strict=False)
    return len(first) == len(second) and all(abs(a - b) <= _CLOSE * (1 + abs(a)) for a, b in pairs)


def _roots(system: System) -> list[Fraction] | str:
    try:
        solutions = sorted(sorted(map(approximate, solution.values())) for solution in solve(system))
    except MathtaleError as error:
        return error.code
    return [value for solution in solutions for value in solution]
