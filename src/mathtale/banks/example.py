"""A problem as the learned writers see it."""

import hashlib
from dataclasses import dataclass, field

import msgspec

from mathtale.banks.tokens import fold, is_slot, tokenize

SPLITS = ("train", "valid", "test")


class Example(msgspec.Struct, frozen=True, cache_hash=True):
    """A text and its equation, with N0, N1... for the text's numbers in reading order."""

    equation: tuple[str, ...]  # postfix
    topics: tuple[str, ...] = ()  # the most telling first
    words: tuple[str, ...] = ()  # in their own letter case
    numbers: tuple[str, ...] = ()  # what the slots stand for
    roles: str = ""  # for each word, "s" if it is of the scenario and "l" if of the logic; DMR fills it in

    @property
    def tokens(self) -> tuple[str, ...]:
        return tuple(map(fold, self.words))

    @property
    def slots(self) -> set[str]:
        return set(filter(is_slot, self.equation))

    @property
    def topic_tokens(self) -> list[str]:
        """A comma closes each topic of several tokens, such as a Chinese word."""
        parts = [[fold(token) for token in tokenize(topic)] for topic in self.topics]
        return [token for part in parts for token in part + [","] * (len(part) > 1)]


@dataclass
class Bank:
    lang: str
    train: list[Example]
    valid: list[Example]
    test: list[Example]
    rows: list[Example] = field(default_factory=list)  # all of them, in the bank's order and with its repeats
    is_split_given: bool = True
    bad_rows: list[str] = field(default_factory=list)  # each with its place and cause
    notes: list[str] = field(default_factory=list)

    @property
    def fingerprint(self) -> str:
        texts = [[(e.equation, e.words) for e in split] for split in (self.train, self.valid, self.test)]
        return hashlib.sha256(msgspec.json.encode(texts)).hexdigest()[:16]
