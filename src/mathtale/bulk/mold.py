"""A mold: one problem's row with its numbers, names and wordings left open, to be filled many times."""

import json
import operator
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from hashlib import blake2b
from itertools import islice
from math import prod
from random import Random
from typing import Any, NamedTuple

from mathtale.algebra.grammar import parse_expression
from mathtale.algebra.lexer import split, tokenize
from mathtale.algebra.tree import Var, walk
from mathtale.algebra.values import evaluate
from mathtale.bulk.renumbering import Fixed, Renumbering
from mathtale.memory.retrieval import Name

_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
_MASKED = re.compile(
    rf"{_NUMBER}(?: \d+)?(?:/\d+)?|\b(?:[Ss]he|[Hh]e|[Hh]er|[Hh]im|[Hh]is)\b|[他她]|\x00n\d\x00"
)
_SLOT = re.compile(r"\\u0000(\w+)\\u0000")
_NOT_PROSE = {"version", "id", "name", "unit", "topic", "topic_unused", "lang", "model", "style", "structure"}
_NOT_PROSE |= {"assurance", "skill", "role"}
_TRIALS = 5
_TEXT = "\0text\0"


class Row(NamedTuple):
    line: bytes
    text: int  # a hash of it
    masked: int  # and of it with numbers, names and pronouns masked
    structure: str


def digest(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest(), signed=True)


class Mold:
    def __init__(
        self,
        row: dict[str, Any],
        text: str,
        stretches: list[list[str]],
        names: Sequence[Name],
        numbers: Renumbering | None,
        structure: str,
        lang: str,
    ) -> None:
        """`text` is the first choices of `stretches`. Raises Fixed if a number is unclear."""
        self.text, self.names, self.numbers, self.structure = text, names, numbers, structure
        self.slots: dict[tuple[int, str], int] = {}  # by register and style
        self.free: dict[Fraction, int] = {}
        for place, register in enumerate(numbers.registers if numbers else ()):
            if register.is_free and self.free.setdefault(register.value, place) != place:
                raise Fixed
        self.is_english, self.count = lang == "en", prod(map(len, stretches))
        self.first = [float(register.value) for register in numbers.registers] if numbers else []
        spelled = sorted((name for name, _ in names), key=len, reverse=True)
        edge = r"(?<![A-Za-z])(?:{})(?![A-Za-z])"
        self._name = re.compile(edge.format("|".join(map(re.escape, spelled))) if names else "(?!)")
        self.masks = [[_MASKED.sub("#", self._named(choice)) for choice in choices] for choices in stretches]
        self.stretches = [
            [_format(self._opened(choice, "text"))[1:-1] for choice in choices] for choices in stretches
        ]
        self.line = _format(self._walked(row, ""))

    def _walked(self, value: Any, key: str) -> Any:
        if isinstance(value, dict):
            inner = {"solution": "exact", "answers": "shown"}.get(key)
            return {
                k: self._walked(v, inner if inner == "exact" or (inner and k == "text") else k)
                for k, v in value.items()
            }
        if isinstance(value, list):
            return [self._walked(item, key) for item in value]
        if not isinstance(value, str) or key in _NOT_PROSE:
            return value
        return _TEXT if value == self.text else self._opened(value, key)

    def _named(self, text: str) -> str:
        places = {name: place for place, (name, _) in enumerate(self.names)}
        return self._name.sub(lambda found: f"\0n{places[found[0]]}\0", text)

    def _opened(self, text: str, key: str) -> str:
        """With a slot for each name, and for each number that changes."""
        if not self.numbers:
            return self._named(text)
        registers = self.numbers.registers
        if key == "exact":
            place = self.free.get(Fraction(text))
            return text if place is None else self._slot(place, "exact")

        def opened(found: re.Match[str]) -> str:
            value, is_percent = _value(found[1]), bool(found[2])
            if (place := self.free.get(value / 100 if is_percent else value)) is None:
                return found[0]
            is_grouped = self.is_english and (key in ("text", "shown") or "," in found[1])
            has_cents = (
                self.is_english
                and registers[place].is_money
                and (found[1][-3:-2] == "." or key == "equation")
            )
            style = (
                "percent"
                if is_percent
                else "," * is_grouped + (".2f" if has_cents and registers[place].places else "")
            )
            return self._slot(place, style) + found[2]

        pieces = re.split(r"(\0n\d\0)", self._named(text))
        return "".join(p if p.startswith("\0") else re.sub(rf"({_NUMBER})(%?)", opened, p) for p in pieces)

    def _slot(self, place: int, style: str) -> str:
        return f"\0{self.slots.setdefault((place, style), len(self.slots))}\0"

    def check(self, equations: Sequence[str], unknown: Fraction, rng: Random) -> None:
        """Raises Fixed unless these stay true with other numbers, as they do if each has its own slot."""
        assert self.numbers
        trials = islice(self.numbers.draws(rng), 1, _TRIALS)
        values = max(trials, key=lambda values: sum(map(operator.ne, values, self.first)), default=self.first)
        solved = Fraction(repr(values[self.free[unknown]])) if unknown in self.free else unknown
        for equation in equations:
            form = _format(self._opened(equation, "equation"))[1:-1]
            filled = form.format(*(_printed(values[place], style) for place, style in self.slots))
            sides = [parse_expression(side) for side in split(tokenize(filled), "=")]
            names = {node.name: solved for side in sides for node in walk(side) if isinstance(node, Var)}
            if evaluate(sides[0], names) != evaluate(sides[1], names):
                raise Fixed

    def texts(self, rng: Random) -> Iterator[list[int]]:
        """A choice for each stretch. All combinations come before any comes again."""
        while True:
            for code in rng.sample(range(self.count), min(self.count, 256)):
                choices = []
                for stretch in self.stretches:
                    code, choice = divmod(code, len(stretch))
                    choices.append(choice)
                yield choices

    def row(self, values: Sequence[float], names: Sequence[str], choices: Sequence[int]) -> Row:
        numbers = [_printed(values[place], style) for place, style in self.slots]
        text = "".join([stretch[choice] for stretch, choice in zip(self.stretches, choices, strict=True)])
        text = text.format(*numbers, n=names)
        masked = "".join([masks[choice] for masks, choice in zip(self.masks, choices, strict=True)])
        line = self.line.format(*numbers, n=names, text=text)
        return Row(line.encode(errors="replace"), digest(text), digest(masked), self.structure)


def _format(value: Any) -> str:
    """As JSON, and that as a format string with the slots as its fields."""
    text = json.dumps(value, ensure_ascii=False).replace("{", "{{").replace("}", "}}")
    return _SLOT.sub(lambda found: f"{{n[{found[1][1]}]}}" if found[1][0] == "n" else f"{{{found[1]}}}", text)


@cache
def escaped(name: str) -> str:
    return json.dumps(name, ensure_ascii=False)[1:-1]


def _value(token: str) -> Fraction:
    return Fraction(int(token)) if token.isdigit() else Fraction(token.replace(",", ""))


def _printed(value: float, style: str) -> str:
    if style == "percent":
        value, style = round(value * 100, 6), ""
    if not value % 1:
        return f"{int(value):,}" if style[:1] == "," else str(int(value))
    return str(Fraction(repr(value))) if style == "exact" else format(value, style)
