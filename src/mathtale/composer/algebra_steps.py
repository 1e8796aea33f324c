"""Algebra as a teacher writes it: the equations, the solving line by line, the check and the conclusion."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

from mathtale.algebra.parsing import parse
from mathtale.algebra.printing import decimal_places, show
from mathtale.algebra.tree import Equation, Node, Num, System, Var, rewrite
from mathtale.algebra.values import Solution, Value, equal, evaluate, show_value
from mathtale.algebra.working import Line, solving
from mathtale.memory.phrases import Phrases
from mathtale.problem import Step


def algebra_steps(
    system: System,
    solution: Solution,
    solutions: list[Solution],
    opening: str,
    reason: str,
    meanings: Mapping[str, str],
    phrases: Phrases,
) -> list[Step]:
    """`opening` says what the unknowns stand for, and `reason` why the other roots are ruled out."""
    values: dict[Node, Node] = {Var(name): _as_node(value) for name, value in solution.items()}
    lines = [
        Line(phrases("nth-equation", phrases.ordinals[i]) if i else opening, *_sides(equation))
        for i, equation in enumerate(system.equations)
    ]
    lines += [line._replace(note=phrases(line.note, *line.about)) for line in solving(system, solution)]
    choice = None
    if len(solutions) > 1:
        name = next(name for name in solution if any(other[name] != solution[name] for other in solutions))
        roots = dict.fromkeys(phrases.grammar.shown(_as_node(other[name])) for other in solutions)
        note = phrases(f"roots-{reason}", name, phrases.grammar.listed(list(roots)))
        lines.append(choice := Line(note, Var(name), values[Var(name)]))
    for equation in system.equations:
        left, right = (rewrite(side, lambda n: values.get(n, n)) for side in _sides(equation))
        lines.append(Line(phrases("check"), left, right))
    steps: list[Step] = []
    for line in _verified(lines, solution):
        step = phrases.step(line.note, line.left, line.right)
        if not steps or step.equation != steps[-1].equation or line is choice:
            steps.append(step)
    return steps + [
        phrases.step(phrases("conclusion", meanings[name]), Var(name), values[Var(name)]) for name in solution
    ]


def _sides(equation: Equation) -> tuple[Node, Node]:
    return equation.left, equation.right


def _verified(lines: list[Line], solution: Solution) -> Iterator[Line]:
    for line in lines:
        if not equal(evaluate(line.left, solution), evaluate(line.right, solution)):
            raise AssertionError(f"A false step: {show(line.left)} = {show(line.right)}")
        yield line


def _as_node(value: Value) -> Node:
    if isinstance(value, Fraction):
        return Num(value, "plain" if decimal_places(value) in range(5) else "fraction")
    return parse(f"x = {show_value(value)}").equations[0].right
