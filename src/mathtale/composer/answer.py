"""The answer as a teacher writes it, and what the question must say about its form."""

from dataclasses import replace
from fractions import Fraction

from mathtale.algebra.printing import decimal_places
from mathtale.algebra.values import Solution, Value, approximate, show_value
from mathtale.composer.story import Quantity, Story, entity_at
from mathtale.language import english
from mathtale.language.numbers import Numeral, digits
from mathtale.problem import Answer

_NO_UNIT = ("portion", "factor", "number")


def answers(story: Story, solution: Solution) -> tuple[list[Answer], str]:
    """The answers, and an instruction on rounding or form if one is needed."""
    (name, exact), *rest = solution.items()
    asked = story.asked
    numerals = [q.numeral for q in story.root.walk() if q.numeral] + [story.revealed or Numeral(Fraction(0))]
    first, instruction = _answer(name, exact, asked, numerals, story.percent)
    if not rest:
        return [first], instruction
    left = replace(story.root.roles["total"], value=rest[0][1])
    leftover = _answer("remainder", left.value, left, numerals, False)[0]
    return [first, replace(leftover, text=f"{leftover.text} left over")], instruction


def _answer(
    name: str, exact: Value, asked: Quantity, said: list[Numeral], percent: bool
) -> tuple[Answer, str]:
    entry, unit = asked.kind.entry, asked.unit
    assert unit
    has_percents, percent = any(n.notation == "percent" for n in said), percent and entry.unit == "portion"
    if entry.unit == "portion" and not percent:
        return Answer(name, show_value(exact), None, str(asked.value)), ""
    shown = asked.value * 100 if entry.unit == "portion" else asked.value
    places = decimal_places(shown)
    is_money = unit.word.unit == "dollar"
    fractions = any(n.notation == "fraction" for n in said)
    decimals = any(n.notation != "fraction" and n.value.denominator > 1 for n in said)
    notation, prefix, instruction, typed = "plain", "", "", ""
    if not isinstance(exact, Fraction) and (multiple := _multiple_of_pi(exact)):
        typed, instruction = f"{digits(Numeral(multiple))}π".removeprefix("1" * (multiple == 1)), "pi"
    elif (
        not (is_money or percent or has_percents or decimals)
        and shown.denominator > 1
        and (fractions or places is None)
    ) and shown.denominator <= (1000 if fractions else 12):
        notation, instruction = "fraction", "" if fractions else "fraction"
    if notation == "plain" and not typed and (places is None or places > (2 if is_money else 4)):
        instruction = "cent" if is_money else "percent" if percent else "hundredth"
        shown, prefix = Fraction(digits(Numeral(shown), 1 if percent else 2).replace(",", "")), "about "
    numeral = Numeral(shown, notation, typed)
    if entry.unit in _NO_UNIT:
        text = digits(numeral) + {"portion": "%", "factor": " times", "number": ""}[entry.unit]
        unit_name = "percent" if percent and exact != asked.value else None
    else:
        power = {1: "", 2: "square", 3: "cubic"}[entry.power]
        text = english.AMOUNT_FORMS[power](numeral, unit.word)
        unit_name = f"{power} {english.unit_name(unit.word)}".strip()
        if per := entity_at(entry.per, asked.kind, asked.args):
            text, unit_name = (f"{words} per {per.word.singular}" for words in (text, unit_name))
    return Answer(name, show_value(exact), unit_name, prefix + text), english.INSTRUCTIONS[instruction]


def _multiple_of_pi(value: Value) -> Fraction | None:
    coefficient, rest = value.as_coeff_Mul()
    return approximate(coefficient).limit_denominator(10**9) if str(rest) == "pi" else None
