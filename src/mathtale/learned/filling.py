"""The words chosen for a frame, and how well a text that was written for them takes them."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import chain, product
from typing import NamedTuple

from mathtale.banks.example import Example
from mathtale.banks.masking import numbers_of
from mathtale.learned.frames import CASTS, SIGNS
from mathtale.memory.scenario import Range


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text.replace("#", r"(N\d+)").format(**SIGNS))


_MEASURED = _pattern(r"\$ #|# (?:[{units}元倍]|times)")
_ASKS_A_SIZE = _pattern("{units}|much|cost|price|元|钱")
# Where a number stands that has a range.
_ROLES = {
    "price": _pattern(r"\$ # (?:each|apiece)|每 {m} [^，。]*?# 元"),
    "holds": _pattern(r"{groups} of #|# \S* ?{in} (?:each|every)|(?:each|every|每) {group} (?:\S+ ){{0,2}}#"),
    "amount": _pattern("# (?:more |fewer )?[{things}{kind1}{kind2}{m}{units}]"),
    "few": _pattern("# (?:times|friends|neighbors|projects|weeks|months|hours|倍|位|周|个 [朋班月])"),
}
# Where a number stands that must be less than another, and where that one does.
_ORDERED = [
    [_pattern(rf"{size} \S+ (?:holds?|has|of|with) #|# \S+ each {size}") for size in ("small", "large")],
    [_pattern(rf"{price} \$ #") for price in ("sale (?:for|at)", "(?:full|regular) price of")],
]
_PAID = _pattern(r"\$ #")
_OWN_PLACE = _pattern("{setting} .*(?:店|年 级|班)")
_FEW, _SLACK = (2, 10), 1.5


class Filling(NamedTuple):
    request: Example
    words: dict[str, str]  # by sign
    singulars: dict[str, str]
    ranges: dict[str, Range]  # by role
    is_whole: bool  # the answer
    cost: float

    def suits(self, tokens: Sequence[str]) -> bool:
        """It has its cast and no other sign, and only what is measured or paid is not whole.

        Two counts do not follow from sums of money alone.
        """
        text, cast = " ".join(tokens), self.request.topics[0]
        measured = _slots(_MEASURED, text)
        question = re.split("[.。，]", text.rstrip(" .。"))[-1]
        counts_two = "y" in self.request.equation and "many" in question
        return (
            all(token in self.words for token in tokens if token in SIGNS.values())
            and (cast in tokens or (cast == CASTS["goods"] and "元" in tokens) or cast == CASTS["things"])
            and any(SIGNS[name] in tokens for name in ("things", "kind1"))
            and all(f"N{i}" in measured for i, shown in enumerate(self.request.numbers) if "." in shown)
            and (self.is_whole or _ASKS_A_SIZE.search(question) is not None)
            and not (counts_two and _slots(_PAID, text) == self.request.slots)
            and self._is_ordered(text)
        )

    def _is_ordered(self, text: str) -> bool:
        values = self._values()
        pairs = (product(*(_slots(pattern, text) for pattern in pair)) for pair in _ORDERED)
        return all(values[less] <= values[more] for less, more in chain(*pairs))

    def _values(self) -> dict[str, Fraction]:
        return {slot.name: number.value for slot, number in numbers_of(self.request).items()}

    def strain(self, tokens: Sequence[str]) -> int:
        """How much in it is hard to believe: numbers out of their ranges, or a second setting."""
        text, ranges = " ".join(tokens), self.ranges | {"few": _FEW}
        values = self._values()
        faults = [
            not low / _SLACK <= values[slot] <= high * _SLACK
            for role, (low, high) in ranges.items()
            for slot in _slots(_ROLES[role], text)
        ]
        return sum(faults) + bool(_OWN_PLACE.search(text))

    def spelling(self, tokens: Sequence[str]) -> tuple[list[str], dict[str, str]]:
        """The tokens, in which a thing after 1 has a token of its own; and the word for each."""
        ones = {f"N{i}" for i, shown in enumerate(self.request.numbers) if shown == "1"}
        single = {
            i + 1 + ("more" in tokens[i + 1 : i + 2]) for i, token in enumerate(tokens) if token in ones
        }
        marked = [f"1{t}" if i in single and t in self.singulars else t for i, t in enumerate(tokens)]
        return marked, self.words | {f"1{sign}": word for sign, word in self.singulars.items()}


def _slots(pattern: re.Pattern[str], text: str) -> set[str]:
    return {slot for found in pattern.finditer(text) for slot in found.groups() if slot}
