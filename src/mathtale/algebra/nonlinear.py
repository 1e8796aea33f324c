"""What linear elimination and the quadratic formula cannot solve. sympy's objects are built from our tree."""

from fractions import Fraction
from math import comb, log, prod
from typing import Any

import sympy

from mathtale.algebra.limits import (
    MAX_COEFFICIENT_DIGITS,
    MAX_DEGREE,
    MAX_NONLINEAR_UNKNOWNS,
    MAX_SYSTEM_DEGREE,
    degree_too_high,
    past_limit,
)
from mathtale.algebra.tree import Node, Num, Op, System, Unary, Var, is_constant, walk
from mathtale.algebra.values import Solution, Value, apply, equal, evaluate, power, tidy, to_sympy
from mathtale.errors import MathtaleError

_MAX_EXPANDED_TERMS = 60


def solve_nonlinear(system: System) -> list[Solution] | None:
    """Candidates for the real solutions, or None if there are infinitely many."""
    if len(system.equations) == 1:
        left, right = system.sides
        for side, other in ((left, right), (right, left)):
            if is_constant(other) and sum(isinstance(node, Var) for node in walk(side)) == 1:
                return [{system.unknowns[0]: value} for value in _undo(side, evaluate(other))]
    return _solve_polynomials(system)


def _no_exact_form() -> MathtaleError:
    return MathtaleError("No exact solution in fractions, roots and logarithms was found.", "unsolved")


def _undo(node: Node, value: Value) -> list[Value]:
    """Solve `node = value` for an unknown that stands once, by undoing each operation."""
    if isinstance(node, Unary):
        return _undo(node.inner, tidy({"-": -value, "%": value * 100, "sqrt": value * value}[node.op]))
    if not isinstance(node, Op):
        return [value]
    on_left = not is_constant(node.left)
    inner, known = (node.left, evaluate(node.right)) if on_left else (node.right, evaluate(node.left))
    if node.op == "^":
        values = _bases(value, known) if on_left else _exponents(known, value)
    elif node.op in "+-":
        values = [value - known if node.op == "+" else value + known if on_left else known - value]
    elif equal(known, 0) and equal(value, 0) and (node.op == "*" or not on_left):
        raise MathtaleError("Infinitely many solutions: both sides are always 0.", "many-solutions")
    elif equal(known, 0) or (node.op != "*" and not on_left and equal(value, 0)):
        values = []
    else:
        values = [value / known if node.op == "*" else value * known if on_left else known / value]
    return [root for value in values for root in _undo(inner, tidy(value))]


def _bases(value: Value, exponent: Value) -> list[Value]:
    if not isinstance(exponent, Fraction) or not exponent:
        raise _no_exact_form()
    if equal(value, 0):
        return [value]
    root = power(abs(value), 1 / exponent)
    return [root, -root]  # the caller's check drops the one that does not fit


def _exponents(base: Value, value: Value) -> list[Value]:
    if not (isinstance(base, Fraction) and isinstance(value, Fraction)) or base <= 0 or base == 1:
        raise _no_exact_form()
    if value <= 0:
        return []
    guess = Fraction(log(value) / log(base)).limit_denominator(12)
    if abs(guess.numerator) <= 700 and base**guess.numerator == value**guess.denominator:
        return [guess]
    return [sympy.log(to_sympy(value)) / sympy.log(to_sympy(base))]


def _solve_polynomials(system: System) -> list[Solution] | None:
    symbols = {name: sympy.Symbol(name) for name in system.unknowns}
    roots: dict[Node, tuple[Any, Any]] = {}  # each square root is one more unknown, with its square

    def build(node: Node) -> Any:
        if is_constant(node):
            return to_sympy(evaluate(node))
        match node:
            case Unary("sqrt", inner):
                return roots.setdefault(inner, (sympy.Dummy(), build(inner)))[0]
            case Unary(op, inner):
                return -build(inner) if op == "-" else build(inner) / 100
            case Op("^", base, Num(exponent)) if exponent.denominator == 1:
                return _defined(build(base) ** int(exponent))
            case Op("+" | "-" | "*" | "/" | ":" as op, left, right):
                a, b = build(left), build(right)
                return a + b if op == "+" else a - b if op == "-" else a * b if op == "*" else _defined(a / b)
            case Var(name):
                return symbols[name]
        raise _no_exact_form()

    sides = [_common_base(equation.left, equation.right) for equation in system.equations]
    if max(_degree_bound(side) for pair in sides for side in pair) > MAX_SYSTEM_DEGREE:
        raise degree_too_high()
    zeros = [build(left) - build(right) for left, right in sides]
    zeros += [root**2 - square for root, square in roots.values()]
    unknowns = [*(root for root, _ in roots.values()), *symbols.values()]
    if len(unknowns) > MAX_NONLINEAR_UNKNOWNS:
        raise past_limit(f"A nonlinear system may have {MAX_NONLINEAR_UNKNOWNS} unknowns and roots at most.")
    numerators = [sympy.together(zero).as_numer_denom()[0] for zero in zeros]
    found = _back_substitute(_triangular(numerators, unknowns), unknowns)
    if found is None:
        return None
    solutions = [{name: tidy(values[symbol]) for name, symbol in symbols.items()} for values in found]
    return [solution for i, solution in enumerate(solutions) if solution not in solutions[:i]]


def _defined(expression: Any) -> Any:
    if expression.has(sympy.zoo, sympy.nan):
        raise MathtaleError("Division by zero: a divisor is 0 whatever the unknown is.", "division-by-zero")
    return expression


def _triangular(zeros: list[Any], unknowns: list[Any]) -> list[Any]:
    """Equations with the same roots, in which the unknowns can be found one after another."""
    irrationals = {a for zero in zeros for a in zero.atoms(sympy.Pow, sympy.NumberSymbol) if a.is_number}
    if irrationals and len(unknowns) > 1:
        raise _no_exact_form()
    if any(_expanded_terms(zero) > _MAX_EXPANDED_TERMS for zero in zeros if irrationals):
        raise degree_too_high()
    polynomials = [sympy.Poly(zero, *unknowns) for zero in zeros]
    if prod(max(p.total_degree(), 1) for p in polynomials) > MAX_SYSTEM_DEGREE:
        raise past_limit(
            f"The degrees of the equations multiply to more than the limit, {MAX_SYSTEM_DEGREE}."
        )
    if len(unknowns) == 1:
        return [p.as_expr() for p in polynomials]
    polynomials = [p.clear_denoms(convert=True)[1].primitive()[1] for p in polynomials]
    if any(p.max_norm() >= 10**MAX_COEFFICIENT_DIGITS for p in polynomials):
        raise past_limit(
            f"The limit on a coefficient of a nonlinear system is {MAX_COEFFICIENT_DIGITS} digits."
        )
    basis = sympy.groebner([p.as_expr() for p in polynomials], *unknowns, order="grevlex", domain="QQ")
    if basis.exprs == [1]:
        return [sympy.S.One]
    # Going straight to the order that eliminates can take minutes.
    return list(basis.fglm("lex").exprs) if basis.is_zero_dimensional else []


def _expanded_terms(expression: Any) -> int:
    """At least how many terms the expression has when it is multiplied out."""
    if expression.is_Add:
        return sum(map(_expanded_terms, expression.args))
    if expression.is_Pow and expression.exp.is_Integer and expression.exp > 0:
        return comb(_expanded_terms(expression.base) + int(expression.exp) - 1, int(expression.exp))
    return prod(map(_expanded_terms, expression.args)) if expression.is_Mul else 1


def _common_base(left: Node, right: Node) -> tuple[Node, Node]:
    """2^(x+1) = 4^x becomes x + 1 = 2x."""
    match left, right:
        case Op("^", Num(a), one), Op("^", Num(b), other) if not is_constant(Op("+", one, other)):
            scales = _exponents(a, b)
            if scales and isinstance(scales[0], Fraction):
                return one, Op("*", Num(scales[0]), other)
    return left, right


def _degree_bound(node: Node) -> int:
    """At least the degree of numerator and denominator, without multiplying anything out."""
    match node:
        case Unary(_, inner):
            return _degree_bound(inner)
        case Op("^", base, Num(exponent)):
            return _degree_bound(base) * int(abs(exponent))
        case Op(op, left, right):
            divides = any(isinstance(n, Op) and n.op == "/" and not is_constant(n.right) for n in walk(node))
            degrees = _degree_bound(left), _degree_bound(right)
            return max(degrees) if op in "+-" and not divides else sum(degrees)
    return int(isinstance(node, Var))


def _back_substitute(basis: list[Any], unknowns: list[Any]) -> list[dict[Any, Any]] | None:
    """Solve a triangular system from its last unknown to its first."""
    if any(expression.is_number and expression != 0 for expression in basis):
        return []
    found: list[dict[Any, Any]] = [{}]
    for unknown in reversed(unknowns):
        extended = []
        for values in found:
            left = [sympy.expand(e.subs(values)) for e in basis if e.free_symbols <= {unknown, *values}]
            polynomials = [sympy.Poly(e, unknown) for e in left if e.has(unknown)]
            if not polynomials:
                return None
            lowest = min(polynomials, key=lambda polynomial: polynomial.degree())
            extended += [{**values, unknown: root} for root in _real_roots(lowest)]
        found = extended
    return found


def _real_roots(polynomial: Any) -> list[Any]:
    rational = polynomial.domain.is_ZZ or polynomial.domain.is_QQ
    if polynomial.degree() > (MAX_SYSTEM_DEGREE if rational else MAX_DEGREE):
        raise degree_too_high()
    roots: list[Value] = []
    for factor in [factor for factor, _ in polynomial.factor_list()[1]] if rational else [polynomial]:
        if rational and factor.degree() > 2 and not factor.intervals(fast=True):
            continue
        if factor.degree() > MAX_DEGREE:
            raise _no_exact_form()
        terms = [tidy(term) for term in factor.all_coeffs()]
        if len(terms) == 2:
            roots.append(apply("/", -terms[1], terms[0]))
        elif len(terms) == 3:
            roots += _quadratic_roots(*terms)
        elif len(terms) == 5 and terms[1] == terms[3] == 0:
            squares = [square for square in _quadratic_roots(*terms[::2]) if square > 0]
            roots += [root for square in squares for root in _bases(square, Fraction(2))]
        elif len(terms) == 4 and terms[1] == terms[2] == 0:
            roots.append(power(apply("/", -terms[3], terms[0]), Fraction(1, 3)))
        else:
            raise _no_exact_form()
    return [to_sympy(root) for root in roots]


def _quadratic_roots(a: Value, b: Value, c: Value) -> list[Value]:
    square = tidy(b * b - 4 * a * c)
    if square < 0:
        return []
    root = power(square, Fraction(1, 2))
    return [apply("/", -b + sign * root, 2 * a) for sign in ((1, -1) if square else (1,))]
