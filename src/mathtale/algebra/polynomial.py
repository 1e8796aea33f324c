"""Polynomials with rational coefficients: enough for school algebra without importing sympy."""

from fractions import Fraction
from typing import TypeAlias

from mathtale.algebra.limits import MAX_BITS, MAX_DEGREE, bits, degree_too_high, too_large
from mathtale.algebra.tree import Equation, Node, Num, Op, Unary, Var, is_constant
from mathtale.algebra.values import evaluate
from mathtale.errors import MathtaleError

Monomial: TypeAlias = tuple[str, ...]  # x*x*y is ("x", "x", "y")
Polynomial: TypeAlias = dict[Monomial, Fraction]

ONE: Polynomial = {(): Fraction(1)}


class NotPolynomial(Exception):
    """The expression holds a root, pi, or an unknown in an exponent."""


def degree(polynomial: Polynomial) -> int:
    return max(map(len, polynomial), default=0)


def add(one: Polynomial, other: Polynomial, sign: int = 1) -> Polynomial:
    total = dict(one)
    for monomial, coefficient in other.items():
        total[monomial] = total.get(monomial, 0) + sign * coefficient
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def multiply(one: Polynomial, other: Polynomial) -> Polynomial:
    if degree(one) + degree(other) > MAX_DEGREE:
        raise degree_too_high()
    product: Polynomial = {}
    for first, a in one.items():
        for second, b in other.items():
            monomial = tuple(sorted(first + second))
            product[monomial] = product.get(monomial, 0) + a * b
    if any(bits(coefficient) > MAX_BITS for coefficient in product.values()):
        raise too_large()
    return {monomial: coefficient for monomial, coefficient in product.items() if coefficient}


def as_fraction(node: Node) -> tuple[Polynomial, Polynomial]:
    """The expression as numerator and denominator. A constant denominator is always 1."""
    if is_constant(node):
        if not isinstance(value := evaluate(node), Fraction):
            raise NotPolynomial
        return ({(): value} if value else {}), ONE
    match node:
        case Var(name):
            return {(name,): Fraction(1)}, ONE
        case Unary("-" | "%" as op, inner):
            return as_fraction(Op("*", Num(Fraction(-1) if op == "-" else Fraction(1, 100)), inner))
        case Op("^", base, exponent) if is_constant(exponent):
            return _power(base, evaluate(exponent))
        case Op("+" | "-" | "*" | "/" | ":" as op, left, right):
            return _combine(op, *as_fraction(left), *as_fraction(right))
    raise NotPolynomial


def _power(base: Node, exponent: object) -> tuple[Polynomial, Polynomial]:
    if not isinstance(exponent, Fraction) or exponent.denominator != 1:
        raise NotPolynomial
    if abs(exponent) > MAX_DEGREE:
        raise degree_too_high()
    result, factor = (ONE, ONE), as_fraction(base)
    for _ in range(abs(int(exponent))):
        result = _combine("*" if exponent > 0 else "/", *result, *factor)
    return result


def _combine(
    op: str, a: Polynomial, b: Polynomial, c: Polynomial, d: Polynomial
) -> tuple[Polynomial, Polynomial]:
    """a/b op c/d."""
    if op in "+-":
        sign = 1 if op == "+" else -1
        if b == d:
            return add(a, c, sign), b
        return add(multiply(a, d), multiply(c, b), sign), multiply(b, d)
    if op == "*":
        return multiply(a, c), multiply(b, d)
    if not c:
        raise MathtaleError("Division by zero: a divisor is 0 whatever the unknown is.", "division-by-zero")
    top, bottom = multiply(a, d), multiply(b, c)
    return (top, bottom) if degree(bottom) else (multiply(top, {(): 1 / bottom[()]}), ONE)


def as_polynomial(equation: Equation) -> Polynomial:
    """The polynomial that the equation sets to zero, with its denominators cleared."""
    return as_fraction(Op("-", equation.left, equation.right))[0]
