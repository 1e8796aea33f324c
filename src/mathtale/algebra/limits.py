"""The limits on an equation. Input past one is refused before any slow work starts."""

from fractions import Fraction

from mathtale.errors import MathtaleError

MAX_LENGTH = 500  # characters
MAX_NESTING = 20  # brackets and signs inside each other
MAX_OPERATORS = 60
MAX_DIGITS = 18  # of a number as typed, before or after the point
MAX_WORKING_DIGITS = 200  # of any numerator or denominator along the way
MAX_DEGREE = 4
MAX_UNKNOWNS = 6
MAX_NONLINEAR_UNKNOWNS = 3

MAX_BITS = (10**MAX_WORKING_DIGITS).bit_length()


def past_limit(message: str) -> MathtaleError:
    return MathtaleError(message, "limit")


def too_large() -> MathtaleError:
    return past_limit(
        f"A number is too large: the limit is {MAX_DIGITS} digits as typed"
        f" and {MAX_WORKING_DIGITS} in the working."
    )


def degree_too_high() -> MathtaleError:
    return past_limit(f"The degree is too high: the limit is {MAX_DEGREE}.")


def bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())
