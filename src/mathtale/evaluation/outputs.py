"""A written problem, ready to be scored."""

from typing import NamedTuple

from mathtale.algebra.tree import Node, Slot
from mathtale.banks.example import Example
from mathtale.banks.masking import mask_text, numbers_of
from mathtale.banks.tokens import fold, is_slot, tokenize


class Output(NamedTuple):
    tokens: tuple[str, ...]  # with its numbers masked
    told: tuple[Node, ...]  # its numbers in reading order, each the reference's slot if it can be

    @classmethod
    def of_tokens(cls, tokens: tuple[str, ...]) -> "Output":
        return cls(tokens, tuple(Slot(token) for token in tokens if is_slot(token)))

    @classmethod
    def of_text(cls, text: str, example: Example) -> "Output":
        """A text may have slots, or the reference's own numbers."""
        if any(map(is_slot, tokens := tokenize(text))):
            return cls.of_tokens(tuple(map(fold, tokens)))
        words, found = mask_text(text)
        given = sorted(numbers_of(example).items(), key=lambda pair: pair[0].name not in example.slots)
        told: list[Node] = []
        for numeral in found:
            slots = [slot for slot, number in given if number.value == getattr(numeral.node, "value", None)]
            told.append(next((s for s in slots if s not in told), slots[0]) if slots else numeral.node)
        return cls(tuple(map(fold, words)), tuple(told))
