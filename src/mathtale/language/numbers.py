"""Numbers as a textbook prints them."""

from fractions import Fraction
from typing import NamedTuple

from mathtale.algebra.printing import decimal, decimal_places


class Numeral(NamedTuple):
    value: Fraction
    notation: str = "plain"  # or "fraction", "percent"
    typed: str = ""  # a fraction as typed: 2/8 is not reduced


def digits(numeral: Numeral, places: int | None = None) -> str:
    """1,200 or 2.5 or 2 3/4 or 15%; rounded if `places` is given."""
    if numeral.typed:
        return numeral.typed
    value, sign = (numeral.value * 100, "%") if numeral.notation == "percent" else (numeral.value, "")
    if places is None:
        places = decimal_places(value)
    if places is None or (numeral.notation == "fraction" and value.denominator > 1):
        whole, part = divmod(abs(value), 1)
        return ("-" if value < 0 else "") + (f"{whole:,} {part}" if whole else str(part)) + sign
    return decimal(value, places, ",") + sign


def dollars(value: Fraction) -> str:
    amount = decimal(abs(value), 0 if value.denominator == 1 else 2, ",")
    return f"-${amount}" if value < 0 else f"${amount}"
