"""What a lesson asks of a story, beyond its equation and topics."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from mathtale.language.grammar import Grammar


class Reading(NamedTuple):
    """The longest sentence and text: in words, or in Chinese characters."""

    sentence: int
    text: int


class Likeness(NamedTuple):
    """Enough of a story to tell it again with other numbers. It can be stored."""

    scene: str
    structure: str | None  # or any
    marks: tuple[str, ...]  # of its wordings and its cast


@dataclass(frozen=True, kw_only=True)
class Brief:
    using: frozenset[str] = frozenset()  # the situations and families allowed, or else all
    counting: frozenset[str] = frozenset()  # "things", "travel" or dimensions such as "mass"
    scenarios: frozenset[str] = frozenset()  # those to choose from when no topic does
    reading: Reading | None = None
    units: str | None = None
    currency: str | None = None
    spare_fact: bool = False
    avoid: frozenset[str] = frozenset()  # the marks of stories already on the page
    like: Likeness | None = None

    def allows(self, *names: str) -> bool:
        return not self.using or not self.using.isdisjoint(names)

    def is_too_long(self, sentences: list[str], grammar: Grammar) -> bool:
        if not self.reading:
            return False
        lengths = list(map(grammar.length, sentences))
        return max(lengths) > self.reading.sentence or sum(lengths) > self.reading.text


@lru_cache(maxsize=8192)
def mark(key: str) -> str:
    return f"{crc32(key.encode(errors='replace')):08x}"


def marks(keys: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(map(mark, keys))))
