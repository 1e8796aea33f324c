"""Exact values. A rational is a Fraction; only an irrational, such as 5*sqrt(2), brings in sympy."""

from collections.abc import Mapping
from fractions import Fraction
from math import isqrt
from typing import Any, TypeAlias

from mathtale.algebra.limits import MAX_BITS, MAX_DEGREE, bits, past_limit, too_large
from mathtale.algebra.printing import show
from mathtale.algebra.tree import Node, Num, Op, Pi, Slot, Unary, Var
from mathtale.errors import MathtaleError

Value: TypeAlias = Any  # a Fraction, or a real sympy expression that is not rational
Solution: TypeAlias = dict[str, Value]

_MAX_ROOT_BITS = 80  # taking a root means factoring
_MAX_TERMS = 40  # operations in an irrational value


def evaluate(node: Node, values: Mapping[str, Value] | None = None) -> Value:
    match node:
        case Num(value):
            return value
        case Var(name) | Slot(name):
            return (values or {})[name]
        case Pi():
            import sympy

            return sympy.pi
        case Unary("-", inner):
            return -evaluate(inner, values)
        case Unary("%", inner):
            return evaluate(inner, values) / 100
        case Unary(_, inner):
            return power(evaluate(inner, values), Fraction(1, 2))
        case Op(op, left, right):
            first, second = evaluate(left, values), evaluate(right, values)
            if op in ("/", ":", "//") and equal(second, 0):
                raise MathtaleError(f"Division by zero in {show(node)}.", "division-by-zero")
            return apply(op, first, second)


def apply(op: str, first: Value, second: Value) -> Value:
    match op:
        case "+":
            return tidy(first + second)
        case "-":
            return tidy(first - second)
        case "*":
            return tidy(first * second)
        case "^":
            return power(first, second)
        case "//":
            if not all(isinstance(v, Fraction) and v.denominator == 1 and v > 0 for v in (first, second)):
                raise MathtaleError("A division with remainder takes positive whole numbers.", "syntax")
            return Fraction(first // second)
    return tidy(first / second)


def power(base: Value, exponent: Value) -> Value:
    if equal(base, 0) and exponent <= 0:
        raise MathtaleError("Division by zero: 0 has no power of 0 or less.", "division-by-zero")
    if not isinstance(base, Fraction) or not isinstance(exponent, Fraction):
        if abs(exponent) > (MAX_BITS if isinstance(base, Fraction) else MAX_DEGREE):
            raise too_large()
    elif abs(base) not in (0, 1) and (bits(base) - 1) * abs(exponent) > MAX_BITS:
        raise too_large()
    if isinstance(exponent, Fraction) and exponent.denominator == 1:
        return tidy(base ** int(exponent))
    if base < 0:
        if isinstance(exponent, Fraction) and exponent.denominator % 2:
            return power(-base, exponent) * (-1 if exponent.numerator % 2 else 1)
        raise MathtaleError("No real solution: a negative number has no real even root.", "no-solution")
    if isinstance(base, Fraction) and isinstance(exponent, Fraction):
        root = Fraction(isqrt(base.numerator), isqrt(base.denominator))
        if exponent.denominator == 2 and root * root == base:
            return tidy(root**exponent.numerator)
        if bits(base) > _MAX_ROOT_BITS or exponent.denominator > 100:
            raise too_large()
    return tidy(to_sympy(base) ** to_sympy(exponent))


def to_sympy(value: Value) -> Any:
    import sympy

    return sympy.Rational(value.numerator, value.denominator) if isinstance(value, Fraction) else value


def tidy(value: Value) -> Value:
    """The value in its one usual form: a Fraction whenever it is rational."""
    if not isinstance(value, Fraction):
        import sympy

        if sympy.count_ops(value) > _MAX_TERMS:
            raise past_limit(f"An irrational value grows too long: the limit is {_MAX_TERMS} operations.")
        value = sympy.expand(sympy.radsimp(value, max_terms=2), log=False)
        if not value.is_Rational:
            return value
        value = Fraction(int(value.p), int(value.q))
    if bits(value) > MAX_BITS:
        raise too_large()
    return value


def equal(one: Value, other: Value) -> bool:
    difference = one - other
    if isinstance(difference, Fraction | int):
        return difference == 0
    return bool(abs(difference.evalf(60)) < 1e-45)


def approximate(value: Value) -> Fraction:
    return value if isinstance(value, Fraction) else Fraction(str(value.evalf(30)))


def show_value(value: Value) -> str:
    """29, 3/2, 5*sqrt(2) or 25*pi."""
    return str(value).replace("**", "^")
