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
from mathtale.neural.vocabulary import kind_of

FILE = "frames.json"
# One character each, so that each is a token in both languages.
SIGNS = {
    **{"things": "ⓣ", "groups": "ⓖ", "group": "ⓞ", "in": "ⓘ", "kind1": "ⓚ", "kind2": "ⓛ"},
    **{"where": "ⓦ", "units": "ⓤ", "m": "ⓜ", "setting": "ⓟ"},
    **{"A": "ⓐ", "B": "ⓑ", "C": "ⓒ", "he": "ⓗ", "his": "ⓢ", "him": "ⓙ"},
}
CASTS = {"things": SIGNS["things"], "goods": "$", "crowd": SIGNS["where"], "stuff": SIGNS["units"]}
_COMMUTING = ("+", "*", "=", ";")
_SIZES = {"<one>": -1, None: 0, "<decimal>": 0, "<tens>": 1, "<hundreds>": 2}
_SWAPPED = 4  # the question then asks for the unknowns in another order than the key has
_UNLIKE = 100  # a fraction or a percent, and any other number

Bound = dict[Node, Node]


class Frame(msgspec.Struct, frozen=True, array_like=True):
    """What one or more frames ask of a request."""

    topics: tuple[str, ...]
    equation: tuple[str, ...]
    kinds: tuple[str | None, ...]  # of its numbers

    @classmethod
    def of(cls, example: Example) -> "Frame":
        return cls(example.topics, example.equation, tuple(map(kind_of, example.numbers)))


def frames_in(folder: Path) -> list[Frame]:
    return read_json(folder / FILE, list[Frame]) if (folder / FILE).exists() else []


def has_signs(tokens: Sequence[str]) -> bool:
    return not set(SIGNS.values()).isdisjoint(tokens)


def requests(frames: Sequence[Frame], system: System) -> dict[Example, int]:
    """Each way in which the system is a frame's equation, whichever side things stand on.

    With it, how far it is from the nearest frame, in the sizes of its numbers and the order of its unknowns.
    """
    own, found = _as_one(system), dict[Example, int]()
    equations = {frame.equation for frame in frames}
    ways = {equation: list(_numbers(equation, own, system.unknowns)) for equation in equations}
    for frame in frames:
        for numbers, is_swapped in ways[frame.equation]:
            distance = sum(map(_distance, map(kind_of, numbers), frame.kinds)) + _SWAPPED * is_swapped
            request = Example(frame.equation, frame.topics, numbers=numbers)
            if distance < found.get(request, _UNLIKE):
                found[request] = distance
    return found


def _numbers(
    equation: tuple[str, ...], own: Node, unknowns: Sequence[str]
) -> Iterator[tuple[tuple[str, ...], bool]]:
    """With whether the unknowns have changed places."""
    system = system_of(equation)
    assert system
    for bound in _matches(_as_one(system), own, {}):
        named = [bound[Var(name)] for name in sorted(system.unknowns)]
        if len(set(named)) == len(named):
            numbers = tuple(_shown(bound[Slot(f"N{i}")]) for i in range(len(system.slots)))
            yield numbers, named != list(map(Var, unknowns))


def _distance(asked: str | None, written: str | None) -> int:
    if asked == written:
        return 0
    if asked not in _SIZES or written not in _SIZES:
        return _UNLIKE
    return 3 if asked == "<decimal>" else abs(_SIZES[asked] - _SIZES[written])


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
