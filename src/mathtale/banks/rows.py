"""From a row of a bank to an example, or to the reason why it cannot be one."""

import re
from fractions import Fraction
from math import ceil, floor

import msgspec

from mathtale.algebra.tree import System, Var, is_constant
from mathtale.algebra.values import approximate, evaluate, show_value
from mathtale.banks.dialects import from_steps, has_steps, read_equation
from mathtale.banks.example import Example
from mathtale.banks.masking import mask
from mathtale.banks.numerals import numerals, plain_numbers
from mathtale.banks.postfix import system_of
from mathtale.banks.tokens import is_slot
from mathtale.cells import bad_row, check_shape, equation_of, topics_of
from mathtale.errors import quote
from mathtale.tables import Row

MAX_TOKENS = 200
MAX_NUMBERS = 30
_LABEL = re.compile(r"[A-Za-z]*[ #-]*\d*[a-z]?[.)]?")  # a column headed "Problem" may hold only its number
_TOLERANCE = Fraction(1, 100)


def example_of(row: Row) -> Example:
    example = _premasked(row) if "postfix" in row.cells else _masked(row)
    if len(example.words) > MAX_TOKENS:
        raise bad_row(f"The text is too long: the limit is {MAX_TOKENS} tokens.")
    if sum(map(is_slot, example.words)) > MAX_NUMBERS:
        raise bad_row(f"The text has too many numbers: the limit is {MAX_NUMBERS}.")
    topics = (word.strip() for cell in topics_of(row) for word in re.split(r"[,;|，；、\s]+", cell))
    return msgspec.structs.replace(example, topics=tuple(filter(None, topics)))


def _premasked(row: Row) -> Example:
    equation, words, numbers = (tuple(row.cells[name]) for name in ("postfix", "masked", "numbers"))
    if not words:
        raise bad_row("The row has no text.")
    if system_of(equation) is None:
        raise bad_row(f"{quote(' '.join(equation))} is not an equation in postfix order.")
    return Example(equation, (), words, numbers)


def _masked(row: Row) -> Example:
    check_shape(row)
    cells = row.cells.get("text") or row.cells.get("original", [])
    texts = [cell.strip() for cell in cells if isinstance(cell, str) and not _LABEL.fullmatch(cell.strip())]
    parts = dict.fromkeys(texts)
    text = " ".join(part for part in parts if not any(part in other for other in parts if other != part))
    if not text:
        raise bad_row("The row has no text.")
    if len(text) > 20 * MAX_TOKENS:
        raise bad_row(f"The text is too long: the limit is {MAX_TOKENS} tokens.")
    answer = _answer(row)
    is_worked = "equation" not in row.cells and has_steps(answer)
    equation, answer = from_steps(answer) if is_worked else (equation_of(row), answer)
    system = read_equation(equation)
    _check_answer(system, answer)
    return mask(text, system)


def _answer(row: Row) -> str:
    (options, *_), (letter, *_), (answer, *_) = (
        row.cells.get(name) or [""] for name in ("options", "correct", "answer")
    )
    if chosen := re.search(rf"\b{re.escape(str(letter))} \) ([^,]*)", str(options)):  # MathQA
        return chosen[1]
    return f"{answer:.10f}".rstrip("0").rstrip(".") if isinstance(answer, float) else str(answer)


def _check_answer(system: System, answer: str) -> None:
    """Only a plain expression's answer, of one number, is checked. It may be rounded, or a percent."""
    left, right, *others = sorted(system.sides, key=is_constant)
    found = list(numerals(plain_numbers(answer)))
    if others or system.division or not (isinstance(left, Var) and is_constant(right)) or len(found) != 1:
        return
    value = evaluate(right)
    size, stated = abs(approximate(value)), getattr(found[0].node, "value", None)
    allowed = (size, floor(size), ceil(size), size * 100, size / 100)
    if stated is not None and all(abs(one - stated) > _TOLERANCE * max(stated, 1) for one in allowed):
        raise bad_row(f"The equation gives {show_value(value)}, but the answer is {found[0].shown}.")
