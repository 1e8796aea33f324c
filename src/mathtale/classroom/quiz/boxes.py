"""An answer as a box to type a number in, with the words around it and how near the number must be."""

import re
from fractions import Fraction
from typing import NamedTuple

from mathtale.algebra.parsing import parse
from mathtale.algebra.printing import decimal, decimal_places
from mathtale.algebra.values import approximate, evaluate
from mathtale.classroom.sheet import Answer
from mathtale.errors import MathtaleError, quote
from mathtale.language.numbers import Numeral, digits

_NUMBER = (
    r"(?P<about>about |约)?(?P<minus>-?)(?P<sign>[$€£]?)(?P<number>\d[\d,]*(?: \d+/\d+|/\d+|\.\d+)?π?|π)"
)
PI = Fraction("3.14159265358979")
_LABELLED = re.compile(rf"(?P<label>.*(?:: |：| = )|\D*?){_NUMBER}(?P<unit>.*)")


class Box(NamedTuple):
    before: str
    after: str
    value: Fraction
    scale: Fraction  # 100 where the text has as a percent what the equation has as a part
    places: int | None  # to which the pupil rounds, if the value is not exact
    needs_decimal: bool  # the key is no decimal, though a box takes nothing else
    notation: str  # "plain", "money", "fraction" or "pi"

    @property
    def number(self) -> str:
        return _plain(self.value)

    @property
    def tolerance(self) -> str:
        """A little over half a unit in the last place, so that a value on the edge passes."""
        if self.notation == "pi":  # 3.14 for π must pass
            return decimal(self.value / 1900 + Fraction(1, 100), 3)
        return "0" if self.places is None else _plain(Fraction(51, 10 ** (self.places + 2)))

    @property
    def unit(self) -> Fraction:
        """The size of a slip in the last place."""
        if self.notation == "pi":
            return PI
        return Fraction(1, self.value.denominator) if self.notation == "fraction" else Fraction(1)

    def spellings(self) -> list[str]:
        """For a system that compares answers as text."""
        rounded = Fraction(decimal(self.value, 2 if self.places is None else self.places))
        exact = [digits(Numeral(self.value, "fraction")), str(self.value)] * (self.notation == "fraction")
        value = self.value if self.places is None else rounded
        places = decimal_places(value) or 0
        plain = [decimal(value, p, comma) for p in range(places, max(places, 2) + 1) for comma in ("", ",")]
        short = [text.removeprefix("0") for text in plain if text.startswith("0.")]
        signed = (
            [self.before[-1] + text for text in plain] if self.notation == "money" and self.before else []
        )
        return list(dict.fromkeys([*plain, *short, *signed, *exact]))

    def shown(self, value: Fraction) -> str:
        """Another value, in the key's notation."""
        if self.notation == "pi":
            return f"{digits(Numeral(value / PI))}π"
        places = 2 * (value.denominator > 1) if self.notation == "money" else None
        places = self.places if self.places is not None and not self.needs_decimal else places
        number = digits(Numeral(abs(value), "fraction" if self.notation == "fraction" else "plain"), places)
        label, sign = (self.before[:-1], self.before[-1]) if self.notation == "money" else (self.before, "")
        return f"{label}{'-' * (value < 0)}{sign}{number}"


def box(answer: Answer) -> Box:
    exact = _value(answer.exact)
    found = _LABELLED.fullmatch(answer.text)
    if not found or re.search(
        r"sqrt|pi|log|\^", answer.text.rpartition(" = ")[2] if answer.unit is None else ""
    ):
        label = re.match(r".* = |", answer.text)
        return Box(label[0] if label else "", "", exact, Fraction(1), 2, True, "plain")
    number, before, after = found["number"].replace(",", ""), found["label"] + found["sign"], found["unit"]
    if number == "1" and answer.unit and after.startswith(f" {answer.unit}"):  # or it would give the 1 away
        after = after.replace(answer.unit, f"{answer.unit}(s)", 1)
    if number.endswith("π"):
        return Box(before, after, Fraction(number[:-1] or 1) * PI, Fraction(1), 2, True, "pi")
    told = sum(map(Fraction, number.split()), Fraction(0)) * (-1 if found["minus"] else 1)
    scale = Fraction(100 if after.startswith("%") and abs(told - exact) > abs(told - 100 * exact) else 1)
    notation = "money" if found["sign"] else "fraction" if "/" in number else "plain"
    if found["about"]:
        places = 1 if after.startswith("%") else 2
        return Box(before, after, exact * scale, scale, places, False, notation)
    is_short = decimal_places(told) in range(3)
    needs_decimal = notation == "fraction"
    return Box(
        before, after, told, scale, 2 if needs_decimal and not is_short else None, needs_decimal, notation
    )


def _value(exact: str) -> Fraction:
    if re.fullmatch(r"-?\d{1,200}(/[1-9]\d{0,200})?", exact):
        return Fraction(exact)
    try:
        return approximate(evaluate(parse(f"x = {exact}").equations[0].right))
    except (MathtaleError, KeyError):
        raise MathtaleError(
            f"The answer {quote(exact)} is no number that a quiz could mark.", "bad-file"
        ) from None


def _plain(value: Fraction) -> str:
    places = decimal_places(value)
    return decimal(value, 6 if places is None or places > 12 else places)
