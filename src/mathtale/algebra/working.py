"""Solving by hand: the lines that lead from equations to a known solution, by the methods of school."""

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from math import gcd, isqrt, lcm
from typing import NamedTuple

from mathtale.algebra.polynomial import NotPolynomial, Polynomial, add, as_fraction, as_polynomial, degree
from mathtale.algebra.printing import decimal_places
from mathtale.algebra.tree import (
    Equation,
    Node,
    Num,
    Op,
    System,
    Unary,
    Var,
    is_constant,
    rewrite,
    terms,
    walk,
)
from mathtale.algebra.undoing import can_undo, undo
from mathtale.algebra.values import Solution, approximate, equal, evaluate


class Line(NamedTuple):
    note: str  # what was done, as a key of the language's phrases
    left: Node
    right: Node
    about: tuple[Node, ...] = ()  # what the note names


def solving(system: System, solution: Solution) -> Iterator[Line]:
    """Every line is true at the solution. Where no school method applies, there are none."""
    try:
        if len(system.equations) > 1:
            yield from _system([as_polynomial(e) for e in system.equations], system, solution)
        elif sum(isinstance(node, Var) for node in system.nodes()) == 1:
            left, right = sorted(system.sides, key=is_constant)
            yield from _backward(left, right, solution)
        else:
            yield from _single(system.equations[0], solution)
    except NotPolynomial:
        return


def _number(value: Fraction) -> Num:
    return Num(value, "plain" if decimal_places(value) in range(5) else "fraction")


def _worked(node: Node) -> Node:
    return _number(value) if isinstance(value := evaluate(node), Fraction) else node


def _written(polynomial: Polynomial) -> Node:
    """Highest powers first, but a positive term in front."""
    order = sorted(polynomial, key=lambda term: (-len(term), term))
    if order and polynomial[order[0]] < 0 and polynomial[order[-1]] > 0 and degree(polynomial) == 1:
        order.insert(0, order.pop())
    total: Node | None = None
    for term in order:
        size = polynomial[term] if total is None else abs(polynomial[term])
        powers = [
            Op("^", Var(n), _number(Fraction(k))) if (k := term.count(n)) > 1 else Var(n)
            for n in dict.fromkeys(term)
        ]
        parts: list[Node] = [*([_number(size)] if abs(size) != 1 or not term else []), *powers]
        product = reduce(lambda a, b: Op("*", a, b), parts)
        product = Unary("-", product) if size == -1 and term else product
        total = product if total is None else Op("+" if polynomial[term] > 0 else "-", total, product)
    return total or _number(Fraction(0))


def _scaled(polynomial: Polynomial, factor: Fraction | int) -> Polynomial:
    return {term: size * factor for term, size in polynomial.items()}


def _row(note: str, row: Polynomial, *about: Node) -> Line:
    """`row = 0`, with its constant on the right."""
    return Line(
        note, _written({t: s for t, s in row.items() if t}), _number(-row.get((), Fraction(0))), about
    )


def _facing_forward(row: Polynomial) -> Polynomial:
    return _scaled(row, 1 if row[min(row, key=lambda term: (-len(term), term))] > 0 else -1)


def _fraction_free(*rows: Polynomial) -> int:
    """What clears the fractions. Decimals may stay."""
    sizes = [size for row in rows for size in row.values()]
    return (
        lcm(*(s.denominator for s in sizes)) if any(decimal_places(s) not in range(5) for s in sizes) else 1
    )


def _backward(left: Node, right: Node, solution: Solution) -> Iterator[Line]:
    """The unknown stands once, so each operation on it can be undone."""
    while isinstance(left, Op | Unary):
        if can_undo(left):
            left, right = undo(left, right)
            note = f"undo {right.op if isinstance(right, Op) else '*'}"
            right = _worked(right)
            yield Line(note, left, right, (left,))
        elif isinstance(left, Unary):
            left, right = left.inner, _worked(Op("^", right, _number(Fraction(2))))
            yield Line("square", left, right)
        elif is_constant(left.right):
            exponent, left = left.right, left.left
            root = (
                Unary("sqrt", right)
                if evaluate(exponent) == 2
                else Op("^", right, Op("/", _number(Fraction(1)), exponent))
            )
            value = evaluate(left, solution)
            right = (
                _number(value)
                if isinstance(value, Fraction)
                else root
                if approximate(value) > 0
                else Unary("-", root)
            )
            yield Line("square-root" if evaluate(exponent) == 2 else "root", left, right)
        elif isinstance(power := evaluate(left.right, solution), Fraction):
            yield Line("as-power", left, Op("^", left.left, _number(power)), (left.left,))
            left, right = left.right, _number(power)
            yield Line("exponents", left, right)
        else:
            return


def _single(equation: Equation, solution: Solution) -> Iterator[Line]:
    (left, below), (right, other_below) = as_fraction(equation.left), as_fraction(equation.right)
    if degree(below) or degree(other_below):
        row = as_polynomial(equation)
        yield Line("clear-denominators", _written(_whole(row)), _written({}))
        yield from _one_unknown(_whole(row), solution)
        return
    if (factor := _fraction_free(left, right)) > 1:
        left, right = _scaled(left, factor), _scaled(right, factor)
    note = "clear-fractions" if factor > 1 else "simplify-sides"
    typed = [term for side in (equation.left, equation.right) for _, term in terms(side)]
    is_simple = len(typed) == max(len(left), 1) + max(len(right), 1) and all(
        len(list(walk(t))) <= 3 for t in typed
    )
    if factor > 1 or not is_simple:
        yield Line(note, _written(left), _written(right), (_number(Fraction(factor)),))
    yield from _one_unknown(add(left, right, -1), solution)


def _whole(row: Polynomial) -> Polynomial:
    """In the smallest whole numbers."""
    common = lcm(*(size.denominator for size in row.values()))
    return _facing_forward(
        _scaled(row, Fraction(common, gcd(*(int(size * common) for size in row.values()))))
    )


def _one_unknown(row: Polynomial, solution: Solution) -> Iterator[Line]:
    name = max(row, key=len)[0]
    if degree(row) == 1:
        row = _facing_forward(row)
        yield _row("sort-sides", row, Var(name))
        if row[name,] != 1:
            yield Line("divide-sides", Var(name), _number(solution[name]), (_number(row[name,]),))
        return
    row, zero = _whole(row), _written({})
    yield Line("standard-form", _written(row), zero)
    if degree(row) > 2:
        return
    a, b, c = (row.get((name,) * n, Fraction(0)) for n in (2, 1, 0))
    square = int(b * b - 4 * a * c)
    if isqrt(square) ** 2 == square:
        roots = [(-b + sign * isqrt(square)) / (2 * a) for sign in (1, -1)]
        one, other = (
            _written(add({(name,): Fraction(r.denominator)}, {(): Fraction(-r.numerator)})) for r in roots
        )
        yield Line("factor", Op("*", one, other) if square else Op("^", one, _number(Fraction(2))), zero)
        if not square:
            yield Line("one-root", Var(name), _number(roots[0]))
        return
    for op in "+-":
        root = Op("/", Op(op, _number(-b), Unary("sqrt", _number(Fraction(square)))), _number(2 * a))
        if equal(evaluate(root), solution[name]):
            yield Line("formula", Var(name), root)


def _system(rows: list[Polynomial], system: System, solution: Solution) -> Iterator[Line]:
    rows = [_facing_forward(_scaled(row, _fraction_free(row))) for row in rows if row]
    for row, equation in zip(rows, system.equations, strict=False):
        line = _row("collect", row)
        is_solved = any(isinstance(side, Var) for side in (equation.left, equation.right))
        if not is_solved and as_fraction(line.left) != as_fraction(equation.left):
            yield line
    solved: list[Line] = []
    has_formula = any(isinstance(side, Var) for side in system.sides)
    while len({name for row in rows for term in row for name in term}) > 1:
        linear = [
            (row, term[0]) for row in rows if degree(row) == 1 for term in sorted(row, reverse=True) if term
        ]
        if not linear:
            return
        pivot, name = min(linear, key=lambda pair: (len(pair[0].keys() - {()}), abs(pair[0][pair[1],]) != 1))
        rows = [row for row in rows if row is not pivot]
        cancels = not has_formula and all(abs(row.get((name,), 0)) == abs(pivot[name,]) for row in rows)
        is_easy = len(pivot.keys() - {()}) == 1 or (abs(pivot[name,]) == 1 and not cancels)
        if is_easy or max(map(degree, rows)) > 1:
            value = _written({term: -size / pivot[name,] for term, size in pivot.items() if term != (name,)})
            solved.append(Line(name, Var(name), value))
            yield from _substitute(name, value, rows)
        else:
            solved.append(_row(name, pivot))
            yield from _eliminate(name, pivot, rows)
        rows = [row for row in rows if degree(row)]
    if rows:
        yield from _one_unknown(rows[0], solution)
    if all(isinstance(value, Fraction) for value in solution.values()):
        for name, left, right, _ in reversed(solved):
            known: dict[Node, Node] = {Var(n): _number(v) for n, v in solution.items() if n != name}
            line = Line("put-in", _with(left, known), _with(right, known))
            if (line.left, line.right) != (left, right):
                yield line
                yield Line("solve", Var(name), _number(solution[name]), (Var(name),))


def _with(node: Node, values: dict[Node, Node]) -> Node:
    return rewrite(node, lambda part: values.get(part, part))


def _substitute(name: str, value: Node, rows: list[Polynomial]) -> Iterator[Line]:
    """`rows` lose the unknown."""
    yield Line("solve-one", Var(name), value, (Var(name),))
    for i, row in enumerate(rows):
        line = _row("substitute", row, Var(name))
        if Var(name) in walk(line.left):
            yield (line := line._replace(left=_with(line.left, {Var(name): value})))
            rows[i] = as_polynomial(Equation(line.left, line.right))
            if degree(rows[i]):
                rows[i] = _facing_forward(rows[i])
                yield _row("simplify", rows[i])


def _eliminate(name: str, pivot: Polynomial, rows: list[Polynomial]) -> Iterator[Line]:
    """`rows` lose the unknown."""
    for i, row in enumerate(rows):
        if (name,) in row:
            ratio = row[name,] / pivot[name,]
            pair = [(pivot, abs(ratio.numerator)), (row, ratio.denominator)]
            for each, factor in pair:
                if factor != 1:
                    line = _row("", each)
                    yield _row(
                        "scale", _scaled(each, factor), line.left, line.right, _number(Fraction(factor))
                    )
            rows[i] = add(_scaled(*pair[1]), _scaled(*pair[0]), -1 if ratio > 0 else 1)
            if degree(rows[i]):
                rows[i] = _facing_forward(rows[i])
                yield _row("subtract-equations" if ratio > 0 else "add-equations", rows[i], Var(name))
