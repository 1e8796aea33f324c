"""From a user's equation to a model's input.

A slot's number says where in the text its value is told, so a model knows only the numberings of its bank.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from random import Random

from mathtale.algebra.tree import Node, Num, Op, Slot, System, Unary
from mathtale.banks.example import Example
from mathtale.banks.postfix import postfix
from mathtale.banks.rows import MAX_NUMBERS
from mathtale.banks.tokens import is_slot
from mathtale.errors import MathtaleError

Numbered = tuple[tuple[str, ...], dict[str, Num]]  # the postfix tokens, and each slot's number


class Numberings:
    def __init__(self, counts: Mapping[tuple[str, ...], int]) -> None:
        self.counts = counts

    @classmethod
    def of(cls, examples: Sequence[Example]) -> "Numberings":
        """Equations that skip a slot are left out: their texts tell a number that is not used."""
        whole = (e.equation for e in examples if e.slots == {f"N{i}" for i in range(len(e.slots))})
        return cls(Counter(whole))

    def choose(self, typed: System, filled: System, rng: Random | None) -> Numbered:
        """Placeholders keep their order. Numbers take the bank's commonest numbering, or a drawn one."""
        readings = [_in_order(typed, filled)]
        if not typed.slots:
            folded = filled.map(_fold_fraction)
            if any(isinstance(node, Op) for node in folded.nodes()):  # 3/4 alone is a division
                readings.insert(0, _in_order(folded, folded))
            for reading in readings:
                fits = {known: fit for known in self.counts if (fit := _fit(known, reading)) is not None}
                if fits:
                    weights = [self.counts[known] for known in fits]
                    known = (
                        rng.choices(list(fits), weights)[0] if rng else max(fits, key=self.counts.__getitem__)
                    )
                    return known, fits[known]
        return readings[0]


def _fold_fraction(node: Node) -> Node:
    match node:
        case Op("/", Num(over), Num(under)) if 0 < over < under and (over / under).denominator == under:
            return Num(over / under, "fraction")
    return node


def _in_order(typed: System, filled: System) -> Numbered:
    """Placeholders by their own numbers, and then the other numbers from left to right."""
    values = {
        slot: n for slot, n in zip(typed.nodes(), filled.nodes(), strict=True) if isinstance(slot, Slot)
    }
    order = sorted(values, key=lambda slot: (int(re.sub(r"\D", "", slot.name) or 0), slot.name))
    numbers = {f"N{i}": number for i, slot in enumerate(order) if isinstance(number := values[slot], Num)}

    def slotted(node: Node) -> Node:
        if isinstance(node, Slot):
            return Slot(f"N{order.index(node)}")
        if not isinstance(node, Num) or (order and node.value == 1):
            return node
        name = f"N{len(numbers)}"
        numbers[name] = Num(abs(node.value), node.notation)
        return Unary("-", Slot(name)) if node.value < 0 else Slot(name)

    tokens = postfix(typed.map(slotted))
    if len(numbers) > MAX_NUMBERS:
        raise MathtaleError(
            f"The equation has too many numbers for a model: the limit is {MAX_NUMBERS}.", "limit"
        )
    return tokens, numbers


def _fit(known: tuple[str, ...], reading: Numbered) -> dict[str, Num] | None:
    """The numbers for a bank's equation, if it has the same shape and its constants are right."""
    tokens, numbers = reading
    if len(known) != len(tokens):
        return None
    found: dict[str, Num] = {}
    for theirs, ours in zip(known, tokens, strict=True):
        if ours not in numbers:
            is_same = theirs == ours
        elif is_slot(theirs):
            is_same = found.setdefault(theirs, numbers[ours]) == numbers[ours]
        else:
            is_same = theirs[0].isdigit() and Fraction(theirs) == numbers[ours].value
        if not is_same:
            return None
    return found
