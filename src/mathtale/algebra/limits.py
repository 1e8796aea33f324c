"""The limits on an equation. Input past one is refused before any slow work starts."""

from fractions import Fraction

from mathtale.errors import MathtaleError

MAX_LENGTH = 500  # characters
MAX_NESTING = 20  # brackets and signs inside each other
MAX_OPERATORS = 60
MAX_DIGITS = 18  # of a number as typed, before or after the point
MAX_WORKING_DIGITS = 200  # of any numerator or denominator along the way
MAX_ROOT_DIGITS = 24  # of a number under a root that does not come out even: it has to be factored
MAX_ROOT_INDEX = 100
MAX_IRRATIONAL_OPERATIONS = 40  # in a value such as 1 + 5*sqrt(2), which has four
MAX_DEGREE = 4
MAX_SYSTEM_DEGREE = 8  # the product of the degrees of a nonlinear system's equations
MAX_COEFFICIENT_DIGITS = 9  # in a nonlinear system, with fractions cleared
MAX_UNKNOWNS = 6
MAX_EQUATIONS = 12
MAX_NONLINEAR_UNKNOWNS = 3

MAX_BITS = (10**MAX_WORKING_DIGITS).bit_length()


def past_limit(message: str) -> MathtaleError:
    return MathtaleError(message, "limit")


def too_large() -> MathtaleError:
    return past_limit(
        f"A number is too large: the limit is {MAX_DIGITS} digits as typed"
        f" and {MAX_WORKING_DIGITS} in the working."
    )


def too_deep() -> MathtaleError:
    return past_limit(f"The equation is nested too deeply: the limit is {MAX_NESTING} levels.")


def degree_too_high() -> MathtaleError:
    return past_limit(f"The degree is too high: the limit is {MAX_DEGREE}.")


def bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())
