"""The answer as a teacher writes it, and what the question must say about its form."""

from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from mathtale.algebra.printing import decimal_places
from mathtale.algebra.values import Solution, Value, approximate, show_value
from mathtale.composer.mentions import Mentions
from mathtale.composer.story import Quantity, Story, entity_at
from mathtale.language import english
from mathtale.language.numbers import Numeral, digits
from mathtale.problem import Answer

_SUFFIXES = {"portion": "%", "factor": " times", "number": ""}  # of quantities with no unit


class _Form(NamedTuple):
    numeral: Numeral
    instruction: str = ""
    prefix: str = ""


def answers(story: Story, solution: Solution, mentions: Mentions) -> tuple[list[Answer], str]:
    """The answers, and an instruction on rounding or form if one is needed."""
    (name, exact), *rest = solution.items()
    first, instruction = answer_for(name, exact, story.asked, story, mentions)
    if not rest:
        return [first], instruction
    left = replace(story.root.roles["total"], value=rest[0][1])
    leftover = answer_for("remainder", left.value, left, story, mentions)[0]
    return [first, replace(leftover, text=f"{leftover.text} left over")], instruction


def answer_for(
    name: str, exact: Value, asked: Quantity, story: Story, mentions: Mentions
) -> tuple[Answer, str]:
    entry, unit = asked.kind.entry, asked.unit
    assert unit
    if entry.unit == "portion" and not story.percent:
        return Answer(name, show_value(exact), None, str(asked.value)), ""
    form = _form(exact, asked, story)
    if entry.unit in _SUFFIXES:
        text = digits(form.numeral) + _SUFFIXES[entry.unit]
        unit_name = "percent" if entry.unit == "portion" and exact != asked.value else None
    else:
        power = {1: "", 2: "square", 3: "cubic"}[entry.power]
        text = english.AMOUNT_FORMS[power](form.numeral, mentions.word(unit))
        unit_name = f"{power} {english.unit_name(unit.word)}".strip()
        if per := entity_at(entry.per, asked.kind, asked.args):
            text, unit_name = (f"{words} per {per.word.singular}" for words in (text, unit_name))
    answer = Answer(name, show_value(exact), unit_name, form.prefix + text)
    return answer, english.INSTRUCTIONS[form.instruction]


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
    return _Form(Numeral(rounded), "cent" if is_money else "percent" if is_percent else "hundredth", "about ")


def _multiple_of_pi(value: Value) -> Fraction | None:
    coefficient, rest = value.as_coeff_Mul()
    return approximate(coefficient).limit_denominator(10**9) if str(rest) == "pi" else None
