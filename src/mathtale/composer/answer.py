"""The answer as a teacher writes it, and what the question must say about its form."""

from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from mathtale.algebra.printing import decimal_places
from mathtale.algebra.values import Solution, Value, approximate, show_value
from mathtale.composer.narration import Narrator
from mathtale.composer.story import Quantity, Story
from mathtale.language.numbers import Numeral, digits
from mathtale.problem import Answer


class _Form(NamedTuple):
    numeral: Numeral
    instruction: str = ""
    is_rounded: bool = False


def answers(solution: Solution, narrator: Narrator) -> tuple[list[Answer], str]:
    """The answers, and an instruction on rounding or form if one is needed."""
    (name, exact), *rest = solution.items()
    first, instruction = answer_for(name, exact, narrator.story.asked, narrator)
    if not rest:
        return [first], instruction
    left = replace(narrator.story.root.roles["total"], value=rest[0][1])
    leftover = answer_for("remainder", left.value, left, narrator)[0]
    return [first, replace(leftover, text=narrator.phrases("left-over", leftover.text))], instruction


def answer_for(name: str, exact: Value, asked: Quantity, narrator: Narrator) -> tuple[Answer, str]:
    is_portion = asked.kind.entry.unit == "portion"
    if is_portion and not narrator.story.percent:
        return Answer(name, show_value(exact), None, str(asked.value)), ""
    form = _form(exact, asked, narrator.story)
    text, unit = narrator.amount(form.numeral, asked)
    unit = "percent" if is_portion and exact != asked.value else unit
    answer = Answer(
        name, show_value(exact), unit, narrator.phrases("about", text) if form.is_rounded else text
    )
    return answer, form.instruction and narrator.phrases(f"as-{form.instruction}")


def _form(exact: Value, asked: Quantity, story: Story) -> _Form:
    """In the notation of the story's own numbers, and rounded only if nothing exact will do."""
    is_percent = asked.kind.entry.unit == "portion"
    is_money = bool(asked.unit and asked.unit.word.unit == "dollar")
    value = asked.value * 100 if is_percent else asked.value
    places = decimal_places(value)
    said = [numeral for numeral in (*(q.numeral for q in story.root.walk()), story.revealed) if numeral]
    has_fractions = any(n.notation == "fraction" for n in said)
    has_decimals = any(n.notation != "fraction" and n.value.denominator > 1 for n in said)
    if not isinstance(exact, Fraction) and (multiple := _multiple_of_pi(exact)):
        return _Form(Numeral(value, typed=f"{digits(Numeral(multiple)) * (multiple != 1)}π"), "pi")
    if value.denominator > 1 and not (is_money or is_percent):
        if has_fractions and not has_decimals and value.denominator <= 1000:
            return _Form(Numeral(value, "fraction"), "fraction" * (value.denominator > 8 and value > 1))
        if places is None and value.denominator <= (60 if has_fractions else 12 * (not has_decimals)):
            return _Form(Numeral(value, "fraction"), "fraction")
    if places is not None and places <= (2 if is_money else 4):
        return _Form(Numeral(value))
    rounded = Fraction(digits(Numeral(value), 1 if is_percent else 2).replace(",", ""))
    return _Form(Numeral(rounded), "cent" if is_money else "percent" if is_percent else "hundredth", True)


def _multiple_of_pi(value: Value) -> Fraction | None:
    coefficient, rest = value.as_coeff_Mul()
    return approximate(coefficient).limit_denominator(10**9) if str(rest) == "pi" else None
