"""Equations for a form of a skill: numbers in its ranges, tidy as it asks, and with no empty step."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from random import Random
from typing import NamedTuple

from mathtale.algebra.printing import decimal_places
from mathtale.algebra.solving import solve
from mathtale.algebra.tree import Equation, Node, Num, Op, System, Var, is_constant, rewrite, walk
from mathtale.algebra.values import Solution, evaluate
from mathtale.curriculum.difficulty import carries
from mathtale.curriculum.skills import Form
from mathtale.errors import MathtaleError
from mathtale.memory.entries import pattern

_TRIES = 1500
_UNKNOWNS = ("x", "y", "z")
_X = Var("x")
_AS_PERCENT = Num(Fraction(1), "percent")


class Sample(NamedTuple):
    system: System
    solutions: list[Solution]


def samples(form: Form, rng: Random, carrying: bool | None = None) -> Iterator[Sample]:
    """As many as a fixed number of draws gives."""
    for _ in range(_TRIES):
        try:
            system, given = _draw(form, rng)
            if len(set(given)) < len(given) or not _is_plausible(form, system, given):
                continue
            solutions = solve(system)
        except MathtaleError:
            continue
        if meant := next((solution for solution in solutions if _suits(form, system, solution, given)), None):
            count = None if carrying is None else carries(system, meant)
            if count is None or bool(count) == carrying:
                yield Sample(system, solutions)


@cache
def _patterns(equation: str) -> list[Node]:
    return [pattern(part) for part in equation.split(";")]


@cache
def _letters(form: Form) -> dict[str, tuple[float | str, ...] | str]:
    """Those that the form needs, each after the ones that it is worked out from."""
    specs = form.skill.numbers | form.entry.numbers
    needed: dict[str, tuple[float | str, ...] | str] = {}

    def visit(node: Node) -> None:
        for name in (part.name for part in walk(node) if isinstance(part, Var) and part.name in specs):
            if isinstance(spec := specs[name], str):
                visit(pattern(spec))
            needed.setdefault(name, spec)

    for node in _patterns(form.entry.equation):
        visit(node)
    return needed


def _draw(form: Form, rng: Random) -> tuple[System, list[Fraction]]:
    """The equation, and the numbers in it that were chosen."""
    numbers: dict[str, Node] = {}

    def filled(node: Node) -> Node:
        return rewrite(node, lambda part: numbers.get(part.name, part) if isinstance(part, Var) else part)

    for letter, spec in _letters(form).items():
        numbers[letter] = _worked_out(filled(pattern(spec))) if isinstance(spec, str) else _pick(spec, rng)
    patterns = _patterns(form.entry.equation)
    if not (isinstance(patterns[0], Op) and patterns[0].op == "="):
        if form.ask == "result":
            patterns = [Op("=", _X, patterns[0])]
        else:
            numbers["result"] = _worked_out(filled(patterns[0]))
            hidden = rewrite(patterns[0], lambda part: _X if part == Var(form.ask) else part)
            patterns = [Op("=", hidden, Var("result"))]
    pairs = [(node.left, node.right) for node in patterns if isinstance(node, Op)]
    for left, right in pairs:
        if isinstance(right, Var) and right.name not in (*numbers, *_UNKNOWNS):
            numbers[right.name] = _worked_out(filled(left))
    for name in _UNKNOWNS:
        numbers.pop(name, None)
    used = dict.fromkeys(part.name for node in patterns for part in walk(node) if isinstance(part, Var))
    system = System(tuple(Equation(filled(left), filled(right)) for left, right in pairs))
    return system, [evaluate(numbers[name]) for name in used if name in numbers]


def _pick(spec: tuple[float | str, ...], rng: Random) -> Node:
    if isinstance(spec[0], str):
        return pattern(str(rng.choice(spec)))
    low, high, step = (Fraction(str(bound)) for bound in (*spec, 1)[:3])
    return Num(low + step * rng.randint(0, int((high - low) / step)))


def _worked_out(node: Node) -> Num:
    value = evaluate(node)
    has_fraction = any(
        getattr(part, "op", "") == "/" or getattr(part, "notation", "") == "fraction" for part in walk(node)
    )
    return Num(value, "fraction" if has_fraction and value.denominator > 1 else "plain")


def _is_plausible(form: Form, system: System, given: list[Fraction]) -> bool:
    has_leftover = any(isinstance(node, Num) and node.notation == "fraction" for node in system.nodes())
    if has_leftover and not _takes_mixed_numbers(form):
        return False
    is_tidy = all(v.denominator <= 24 or decimal_places(v) in range(5) for v in given)
    return is_tidy and all(v > 0 or (form.skill.signed and v) for v in given)


@cache
def _takes_mixed_numbers(form: Form) -> bool:
    return any(
        " " in str(choice) for spec in _letters(form).values() if not isinstance(spec, str) for choice in spec
    )


def _suits(form: Form, system: System, solution: Solution, given: list[Fraction]) -> bool:
    skill, tidy = form.skill, form.entry.tidy or form.skill.tidy
    answers = list(solution.values())
    if not all(isinstance(value, Fraction) and _is_tidy(value, tidy) for value in answers):
        return False
    low, high = form.entry.answer or (-skill.most, skill.most)
    if len({*answers, *given}) < len(answers) + len(given) or not low <= answers[0] <= high or 0 in answers:
        return False
    for node in system.nodes():
        value = evaluate(node, solution)
        if (
            abs(value) > skill.most
            or (value <= 0 and not skill.signed)
            or (tidy == "steps" and value.denominator > 1)
        ):
            return False
        if isinstance(node, Op) and _is_empty(node, value, solution, given, node in system.sides):
            return False
    return not skill.signed or any(evaluate(node, solution) < 0 for node in system.nodes())


def _is_tidy(value: Fraction, tidy: str) -> bool:
    if tidy == "decimal":
        return 100 % value.denominator == 0
    return value.denominator <= (24 if tidy == "fraction" else 1)


def _is_empty(node: Op, value: Fraction, solution: Solution, given: list[Fraction], is_side: bool) -> bool:
    """A step that changes nothing, or comes to a number that was given."""
    left, right = evaluate(node.left, solution), evaluate(node.right, solution)
    if node.right == _AS_PERCENT:
        return False
    if value == 0 or (node.op == "*" and 1 in (left, right)) or (node.op[0] == "/" and 1 in (right, value)):
        return True
    return not is_side and value.denominator == 1 and value in given and is_constant(node)
