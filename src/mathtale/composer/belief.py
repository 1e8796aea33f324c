"""Whether a value is believable for the entities that it was cast with."""

from fractions import Fraction

from mathtale.algebra.printing import decimal_places
from mathtale.algebra.tree import Node, Num, Pi, walk
from mathtale.composer.story import entity_at
from mathtale.language.numbers import Numeral
from mathtale.memory.entities import Entity
from mathtale.memory.logic import Kind

_ABSTRACT = ("portion", "factor", "number")


def strain(
    node: Node, value: Fraction, kind: Kind, args: tuple[Entity, ...], said: Numeral | None, *, last: bool
) -> float | None:
    """How awkward the value is here, or None if it cannot be. Only the `last` value may need rounding."""
    entry = kind.entry
    for path, has_floor in ((entry.range, True), (entry.upto, False)):
        if path and isinstance(path, str):
            owner, _, name = path.rpartition(".")
            entity = entity_at(owner, kind, args)
            bounds = entity and entity.ranges.get(name)
            if not bounds or float(value) > bounds[1]:
                return None
            if has_floor and float(value) < bounds[0] and not (value == 0 and bounds[0] <= 3):
                return None
    unit = entity_at(entry.unit, kind, args)
    if unit is None:
        return None
    is_money = unit.word.unit == "dollar"
    cost = 1.5 * (value == 0 and not entry.signed)
    if isinstance(node, Num) and node.notation == "money" and not is_money:
        cost += 3
    if value.denominator == 1 or (said and entry.unit in _ABSTRACT):
        return cost
    if not (unit.divisible or entry.unit in _ABSTRACT or (entry.average and said is None)):
        return None
    places = decimal_places(value)
    if is_money:
        if places is not None and places <= 2:
            return None if said and said.notation == "fraction" else cost
        return cost + 2.5 if last else None
    if unit.word.unit in ("second", "gram", "milliliter") and places != 1:
        cost += 1.5
    if said or (places is not None and places <= 3) or any(isinstance(part, Pi) for part in walk(node)):
        return cost + (1 if (places or 0) > 2 else 0)
    if value.denominator <= 12 or (entry.unit == "portion" and value.denominator <= 400):
        return cost + 0.5
    return cost + (2 if last else 4)
