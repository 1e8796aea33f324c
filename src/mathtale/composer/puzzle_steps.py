"""Worked steps for a number puzzle. Each line is true at the solution."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import reduce
from math import gcd, lcm

from mathtale.algebra.polynomial import NotPolynomial, Polynomial, add, as_polynomial, degree
from mathtale.algebra.printing import decimal_places, show
from mathtale.algebra.tree import Node, Num, Op, System, Unary, Var, is_constant, number, rewrite
from mathtale.algebra.undoing import can_undo, undo
from mathtale.algebra.values import Solution, evaluate, show_value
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
    meaning = "Write " + ", ".join(f"{name} for {words}" for name, words in names.items())
    for i, equation in enumerate(system.equations):
        steps.append(
            Step("The next clue" if i else meaning, f"{show(equation.left)} = {show(equation.right)}")
        )
    if not others and sum(isinstance(node, Var) for node in system.nodes()) == 1:
        while can_undo(left):
            left, right = undo(left, right)
            right = _work_out(right, steps, "Work backward: ")
        if isinstance(left, Var):
            return steps
    else:
        steps += _simplified(system)
    is_only = len(solutions) == 1
    for name, value in solution.items():
        roots = " and ".join(dict.fromkeys(show_value(other[name]) for other in solutions))
        label = f"Solve for {name}" + ("" if is_only else f": of {roots}, the clues allow only one")
        steps.append(Step(label, f"{name} = {show_value(value)}"))
    return steps


def _work_out(node: Node, steps: list[Step], prefix: str = "") -> Node:
    def settle(part: Node) -> Node:
        if not isinstance(part, Op | Unary):
            return part
        value = evaluate(part)
        result = _number(value) if isinstance(value, Fraction) else part
        shown = show(result) if result is not part else show_value(value)
        if shown != show(part) or part == node:
            verb = (_VERBS if isinstance(part, Op) else _UNARY_VERBS)[part.op]
            steps.append(Step(prefix + verb.lower() if prefix else verb, f"{show(part)} = {shown}"))
        return result

    return rewrite(node, settle)


def _number(value: Fraction) -> Num:
    return Num(value, "plain" if decimal_places(value) in range(5) else "fraction")


def _simplified(system: System) -> Iterator[Step]:
    """The equations with like terms collected, and then, if linear, the unknowns eliminated one by one."""
    try:
        rows = [as_polynomial(equation) for equation in system.equations]
    except NotPolynomial:
        return
    for row, equation in zip(rows, system.equations, strict=True):
        if row and (line := _line(row)) != f"{show(equation.left)} = {show(equation.right)}":
            yield Step("Collect like terms", line)
    if max(map(degree, rows)) > 1:
        return
    for name in system.unknowns[:-1]:
        pivot = rows.pop(next(i for i, row in enumerate(rows) if (name,) in row))
        for i, row in enumerate(rows):
            if (name,) in row:
                factor = row[name,] / pivot[name,]
                rows[i] = add(row, {term: factor * size for term, size in pivot.items()}, -1)
                if rows[i]:
                    yield Step(f"Eliminate {name}", _line(rows[i]))


def _line(polynomial: Polynomial) -> str:
    """`polynomial = 0` in whole numbers. A linear one has its constant on the right."""
    order = sorted(polynomial, key=lambda term: (-len(term), term))
    scale = Fraction(lcm(*(size.denominator for size in polynomial.values())))
    if degree(polynomial) > 1:
        scale /= gcd(*(int(size * scale) for size in polynomial.values()))
    scale *= 1 if polynomial[order[0]] > 0 else -1
    constant = polynomial.get((), 0) * scale if degree(polynomial) == 1 else Fraction(0)
    total: Node | None = None
    for term in order:
        size = polynomial[term] * scale
        if term or not constant:
            factors = [
                Op("^", Var(n), number(k)) if (k := term.count(n)) > 1 else Var(n)
                for n in dict.fromkeys(term)
            ]
            parts: list[Node] = [*([number(abs(size))] if abs(size) != 1 or not term else []), *factors]
            product = reduce(lambda a, b: Op("*", a, b), parts)
            total = product if total is None else Op("+" if size > 0 else "-", total, product)
    assert total
    return f"{show(total)} = {-constant}"
