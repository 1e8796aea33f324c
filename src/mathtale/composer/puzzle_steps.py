"""Worked steps for a number puzzle. Each line is true at the solution."""

from collections.abc import Mapping
from fractions import Fraction

from mathtale.algebra.printing import decimal_places, show
from mathtale.algebra.tree import Node, Num, Op, System, Unary, Var, is_constant, rewrite, walk
from mathtale.algebra.values import Solution, evaluate, show_value
from mathtale.composer.algebra_steps import algebra_steps
from mathtale.composer.readings import typed_fraction
from mathtale.language import english
from mathtale.problem import Step

_VERBS = {
    "+": "Add",
    "-": "Subtract",
    "*": "Multiply",
    "/": "Divide",
    ":": "Divide",
    "^": "Raise to the power",
}
_UNARY_VERBS = {"-": "Change the sign", "%": "Write the percent as a number", "sqrt": "Take the square root"}


def puzzle_steps(
    system: System, solution: Solution, solutions: list[Solution], names: Mapping[str, str]
) -> list[Step]:
    steps: list[Step] = []
    if division := system.division:
        sides = Op("/", _work_out(division.left, steps), _work_out(division.right, steps))
        return [*steps, Step("Divide", f"{show(sides)} = {' R '.join(map(str, solution.values()))}")]
    left, right, *others = sorted(system.sides, key=is_constant)
    if not others and isinstance(left, Var) and is_constant(right):
        _work_out(right, steps)
        return steps or [Step("The number", f"{left.name} = {show(right)}")]
    opening = f"Let {english.listed([f'{name} be {words}' for name, words in names.items()])}"
    return algebra_steps(system, solution, solutions, opening, english.ROOT_REASONS["puzzle"], names)


def _work_out(node: Node, steps: list[Step]) -> Node:
    def settle(part: Node) -> Node:
        if not isinstance(part, Op | Unary):
            return part
        value = evaluate(part)
        if part != node and typed_fraction(part) and abs(value) < 1:
            return Num(value, "fraction")
        has_fraction = any(getattr(inner, "notation", "") == "fraction" for inner in walk(part))
        result = _number(value, has_fraction) if isinstance(value, Fraction) else part
        shown = show(result) if result is not part else show_value(value)
        if part == node or (result is not part and shown != show(part)):
            verb = (_VERBS if isinstance(part, Op) else _UNARY_VERBS)[part.op]
            steps.append(Step(verb, f"{show(part)} = {shown}"))
        return result

    return rewrite(node, settle)


def _number(value: Fraction, has_fraction: bool) -> Num:
    is_decimal = value.denominator == 1 or (not has_fraction and decimal_places(value) in range(5))
    return Num(value, "plain" if is_decimal else "fraction")
