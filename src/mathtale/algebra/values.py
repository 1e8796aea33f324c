"""Exact values. A rational is a Fraction; only an irrational, such as 5*sqrt(2), brings in sympy."""

from collections.abc import Mapping
from fractions import Fraction
from math import comb, isqrt
from typing import Any, TypeAlias

from mathtale.algebra.limits import (
    MAX_BITS,
    MAX_DEGREE,
    MAX_IRRATIONAL_OPERATIONS,
    MAX_ROOT_DIGITS,
    MAX_ROOT_INDEX,
    MAX_WORKING_DIGITS,
    bits,
    past_limit,
    too_large,
)
from mathtale.algebra.printing import show
from mathtale.algebra.tree import Node, Num, Op, Pi, Slot, Unary, Var
from mathtale.errors import MathtaleError

Value: TypeAlias = Any  # a Fraction, or a real sympy expression that is not rational
Solution: TypeAlias = dict[str, Value]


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
        _check_irrational_power(base, exponent)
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
        if max(base.numerator, base.denominator) >= 10**MAX_ROOT_DIGITS:
            raise past_limit(f"A number under a root is too large: the limit is {MAX_ROOT_DIGITS} digits.")
    if isinstance(exponent, Fraction) and exponent.denominator > MAX_ROOT_INDEX:
        raise past_limit(f"The exponent is too fine: the limit is a denominator of {MAX_ROOT_INDEX}.")
    return tidy(to_sympy(base) ** to_sympy(exponent))


def _check_irrational_power(base: Value, exponent: Value) -> None:
    """Refuse a power that would be slow to multiply out."""
    if abs(exponent) > MAX_BITS:
        raise too_large()
    if not isinstance(base, Fraction) and base.is_Add:
        whole = int(abs(exponent))
        if whole > 2 * MAX_DEGREE or comb(len(base.args) + whole - 1, whole) > MAX_IRRATIONAL_OPERATIONS:
            raise _too_long()


def _too_long() -> MathtaleError:
    limit = MAX_IRRATIONAL_OPERATIONS
    return past_limit(f"An irrational value grows too long: the limit is {limit} operations.")


def to_sympy(value: Value) -> Any:
    import sympy

    return sympy.Rational(value.numerator, value.denominator) if isinstance(value, Fraction) else value


def tidy(value: Value) -> Value:
    """The value in its one usual form: a Fraction whenever it is rational."""
    if not isinstance(value, Fraction):
        import sympy

        _check_irrational(value)
        # Clearing roots from a denominator is quick only if they are roots of plain numbers.
        if all(part.exp.is_Integer or part.base.is_Atom for part in value.atoms(sympy.Pow)):
            value = sympy.radsimp(value, max_terms=2)
        value = sympy.expand(value, log=False)
        if not value.is_Rational:
            _check_irrational(value)
            size = _size(value)
            if size and not 10.0**-MAX_WORKING_DIGITS < size < 10.0**MAX_WORKING_DIGITS:
                raise too_large()
            return value if size else Fraction(0)
        value = Fraction(int(value.p), int(value.q))
    if bits(value) > MAX_BITS:
        raise too_large()
    return value


def _check_irrational(value: Value) -> None:
    import sympy

    if any(max(abs(part.p), part.q).bit_length() > MAX_BITS for part in value.atoms(sympy.Rational)):
        raise too_large()
    if sympy.count_ops(value) > MAX_IRRATIONAL_OPERATIONS:
        raise _too_long()


def _size(value: Value) -> Any:
    """The absolute value, roughly. It is 0 for a zero in disguise: sqrt(3 + 2*sqrt(2)) - sqrt(2) - 1."""
    from sympy.core.evalf import PrecisionExhausted

    try:
        return abs(value.evalf(5, maxn=2 * MAX_WORKING_DIGITS, strict=True))
    except PrecisionExhausted:
        return 0


def equal(one: Value, other: Value) -> bool:
    difference = one - other
    if isinstance(difference, Fraction | int):
        return difference == 0
    return not _size(difference)


def approximate(value: Value) -> Fraction:
    return (
        value if isinstance(value, Fraction) else Fraction(str(value.evalf(30, maxn=2 * MAX_WORKING_DIGITS)))
    )


def show_value(value: Value) -> str:
    """29, 3/2, 5*sqrt(2) or 25*pi."""
    return str(value).replace("**", "^")
