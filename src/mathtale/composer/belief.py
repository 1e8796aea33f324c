"""Whether a value is believable for the entities that it was cast with."""

from fractions import Fraction
from math import inf

from mathtale.algebra.printing import decimal_places
from mathtale.algebra.tree import Node, Num, Pi, walk
from mathtale.composer.story import entity_at
from mathtale.language.numbers import Numeral
from mathtale.memory.entities import Entity
from mathtale.memory.logic import Kind

_ABSTRACT = ("portion", "factor", "number")
_FIXED = (".each", ".level", ".shift")  # ranges that are facts, and never stretched
_PI = Fraction("3.14")


def strain(
    node: Node,
    value: Fraction,
    kind: Kind,
    args: tuple[Entity, ...],
    said: Numeral | None,
    *,
    last: bool,
    stretch: float,
) -> float | None:
    """How awkward the value is here, or None if it cannot be. Only the `last` value may need rounding.

    The scene's ranges are widened by the factor `stretch` at both ends.
    """
    entry = kind.entry
    if (cost := _size_strain(value, kind, args, said is not None, stretch)) is None:
        return None
    unit = entity_at(entry.unit, kind, args)
    if unit is None:
        return None
    is_money = unit.word.unit == "dollar"
    cost += 1.5 * (value == 0 and not entry.signed)
    if isinstance(node, Num) and node.notation == "money" and not is_money:
        cost += 3
    if said and value == _PI:
        cost += 5
    if said and entry.unit == "factor" and value.denominator > 5:  # nobody has 1 8/15 times as many
        cost += 2 + 2 * (value.denominator > 10)
    cost += 1.5 * (entry.unit == "number" and value > 12)  # the terms of a ratio are small
    if value.denominator == 1 or (said and entry.unit in _ABSTRACT):
        return cost
    if not (unit.divisible or entry.unit in _ABSTRACT or (entry.average and said is None)):
        return None
    places = decimal_places(value)
    if is_money:
        if places is not None and places <= 2:
            return None if said and said.notation == "fraction" else cost
        return cost + 2.5 if last else None
    if said and places == 2:  # it looks like a price, the more so if it ends in 9 or 95
        cost += 2 if value * 100 % 10 == 9 or value * 100 % 100 == 95 else 0.4
    if unit.word.unit in ("second", "minute", "gram", "milliliter") and (places != 1 or value < 2):
        cost += 1.5
    if {unit.word.singular, unit.word.unit} & {"hour", "minute"} and 4 % value.denominator:
        cost += 0.5 if 6 % value.denominator == 0 and places != 1 else 2.5
    if said or (places is not None and places <= 3) or any(isinstance(part, Pi) for part in walk(node)):
        return cost + (1 if (places or 0) > 2 else 0)
    if value.denominator <= 12 or (entry.unit == "portion" and value.denominator <= 400):
        return cost + 0.5
    return cost + (2 if last else 4)


def comfortable(kind: Kind, args: tuple[Entity, ...], *, is_said: bool) -> tuple[float, float]:
    """The values whose size costs nothing."""
    entry = kind.entry
    low, high = entry.range if isinstance(entry.range, tuple) else (entry.least, inf)
    for use, path in (("range", entry.range), ("upto", entry.upto), ("floor", is_said and entry.floor)):
        if path and isinstance(path, str) and (bounds := _bounds(path, kind, args)):
            low, high = max(low, bounds[0] / (1.5 if use == "upto" else 1)), min(high, bounds[1])
    return low, high


def _bounds(path: str, kind: Kind, args: tuple[Entity, ...]) -> tuple[float, float] | None:
    owner, _, name = path.rpartition(".")
    entity = entity_at(owner, kind, args)
    return entity.ranges.get(name) if entity else None


def _size_strain(
    value: Fraction, kind: Kind, args: tuple[Entity, ...], is_said: bool, stretch: float
) -> float | None:
    entry, size = kind.entry, float(value)
    cost = 0.0
    for use, path in (("range", entry.range), ("upto", entry.upto), ("floor", is_said and entry.floor)):
        if path and isinstance(path, str):
            bounds = _bounds(path, kind, args)
            slack = 1 if path.endswith(_FIXED) else stretch
            if not bounds or size > bounds[1] * slack:
                return None
            if use == "range" and size * slack < bounds[0] and not (value == 0 and bounds[0] <= 3):
                return None
            cost += 3 * (use == "floor" and size < bounds[0])
            cost += sum(0 < size < bounds[0] / k for k in (1.5, 5))  # a factory does not deal in spoonfuls
    return cost
