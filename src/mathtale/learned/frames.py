"""Frames: problems that leave their things open, as they do their numbers. The shipped writers learned some.

A frame's topic words are the signs that its text is to have: its cast, and perhaps an extra and a setting.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from pathlib import Path

import msgspec

from mathtale.algebra.tree import Node, Num, Op, Slot, System, Var
from mathtale.banks.example import Example
from mathtale.banks.postfix import system_of
from mathtale.composer.readings import typed_fraction
from mathtale.language.numbers import Numeral, digits
from mathtale.neural.card import read_json

FILE = "frames.json"
# One character each, so that each is a token in both languages.
SIGNS = {
    **{"things": "ⓣ", "groups": "ⓖ", "group": "ⓞ", "in": "ⓘ", "kind1": "ⓚ", "kind2": "ⓛ"},
    **{"where": "ⓦ", "units": "ⓤ", "m": "ⓜ", "setting": "ⓟ"},
    **{"A": "ⓐ", "B": "ⓑ", "C": "ⓒ", "he": "ⓗ", "his": "ⓢ", "him": "ⓙ"},
}
CASTS = {"things": SIGNS["things"], "goods": "$", "crowd": SIGNS["where"], "stuff": SIGNS["units"]}
_COMMUTING = ("+", "*", "=", ";")

Bound = dict[Node, Node]


class Frame(msgspec.Struct, frozen=True, array_like=True):
    """What one or more frames ask of a request."""

    topics: tuple[str, ...]
    equation: tuple[str, ...]
    forms: tuple[str, ...]  # for each number, "/" if it is a fraction and "%" if a percent

    @classmethod
    def of(cls, example: Example) -> "Frame":
        return cls(example.topics, example.equation, tuple(map(_form, example.numbers)))


def frames_in(folder: Path) -> list[Frame]:
    return read_json(folder / FILE, list[Frame]) if (folder / FILE).exists() else []


def has_signs(tokens: Sequence[str]) -> bool:
    return not set(SIGNS.values()).isdisjoint(tokens)


def requests(frames: Sequence[Frame], system: System) -> list[Example]:
    """One for each frame and each way in which the system is its equation, whichever side things stand on."""
    own, found = _as_one(system), []
    ways: dict[tuple[tuple[str, ...], tuple[str, ...]], list[tuple[str, ...]]] = {}
    for frame in frames:
        if (key := (frame.equation, frame.forms)) not in ways:
            ways[key] = list(dict.fromkeys(_numbers(frame, own)))
        found += [Example(frame.equation, frame.topics, numbers=numbers) for numbers in ways[key]]
    return found


def _numbers(frame: Frame, own: Node) -> Iterator[tuple[str, ...]]:
    system = system_of(frame.equation)
    assert system
    for bound in _matches(_as_one(system), own, {}):
        shown = tuple(_shown(bound[Slot(f"N{i}")]) for i in range(len(frame.forms)))
        unknowns = {bound[Var(name)] for name in system.unknowns}
        if tuple(map(_form, shown)) == frame.forms and len(unknowns) == len(system.unknowns):
            yield shown


def _matches(known: Node, own: Node, bound: Bound) -> Iterator[Bound]:
    is_number = isinstance(own, Num) or typed_fraction(own) is not None
    if (isinstance(known, Slot) and is_number) or (isinstance(known, Var) and isinstance(own, Var)):
        if bound.get(known, own) == own:
            yield bound | {known: own}
    elif isinstance(known, Op) and isinstance(own, Op) and known.op == own.op:
        for left, right in [(own.left, own.right), *[(own.right, own.left)] * (own.op in _COMMUTING)]:
            for partly in _matches(known.left, left, bound):
                yield from _matches(known.right, right, partly)
    elif known == own:
        yield bound


def _as_one(system: System) -> Node:
    equations: list[Node] = [Op("=", equation.left, equation.right) for equation in system.equations]
    return reduce(lambda one, other: Op(";", one, other), equations)


def _shown(node: Node) -> str:
    if isinstance(node, Num):
        return digits(Numeral(node.value, "plain" if node.notation == "money" else node.notation))
    fraction = typed_fraction(node)
    assert fraction
    return digits(fraction)


def _form(shown: str) -> str:
    return next((sign for sign in "/%" if sign in shown), "")
