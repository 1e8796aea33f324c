"""Worked steps for a number puzzle. Each line is true at the solution."""

from collections.abc import Mapping
from fractions import Fraction

from mathtale.algebra.printing import decimal_places, show
from mathtale.algebra.tree import Node, Num, Op, System, Unary, Var, is_constant, rewrite, walk
from mathtale.algebra.values import Solution, evaluate, show_value
from mathtale.composer.algebra_steps import algebra_steps
from mathtale.composer.readings import typed_fraction
from mathtale.memory.phrases import Phrases
from mathtale.problem import Step


def puzzle_steps(
    system: System, solution: Solution, solutions: list[Solution], names: Mapping[str, str], phrases: Phrases
) -> list[Step]:
    steps: list[Step] = []
    if division := system.division:
        sides = Op("/", _work_out(division.left, steps, phrases), _work_out(division.right, steps, phrases))
        return [*steps, phrases.step(phrases("/"), sides, " R ".join(map(str, solution.values())))]
    left, right, *others = sorted(system.sides, key=is_constant)
    if not others and isinstance(left, Var) and is_constant(right):
        _work_out(right, steps, phrases)
        return steps or [phrases.step(phrases("lone-number"), left, right)]
    opening = phrases("let", phrases.grammar.in_a_row([phrases("be", *pair) for pair in names.items()]))
    return algebra_steps(system, solution, solutions, opening, "puzzle", names, phrases)


def _work_out(node: Node, steps: list[Step], phrases: Phrases) -> Node:
    count = sum(isinstance(part, Op | Unary) for part in walk(node))
    operations = iter(range(1, count + 1))

    def settle(part: Node) -> Node:
        if not isinstance(part, Op | Unary):
            return part
        value = evaluate(part)
        is_last = next(operations) == count
        if not is_last and typed_fraction(part) and abs(value) < 1:
            return Num(value, "fraction")
        has_fraction = any(getattr(inner, "notation", "") == "fraction" for inner in walk(part))
        result = _number(value, has_fraction) if isinstance(value, Fraction) else part
        if is_last or show(result) != show(part):
            verb = phrases(part.op.replace(":", "/") if isinstance(part, Op) else f"unary {part.op}")
            steps.append(phrases.step(verb, part, show_value(value) if result is part else result))
        return result

    return rewrite(node, settle)


def _number(value: Fraction, has_fraction: bool) -> Num:
    is_decimal = value.denominator == 1 or (not has_fraction and decimal_places(value) in range(5))
    return Num(value, "plain" if is_decimal else "fraction")
