"""What the memories and the composer need to know of a language. Each one is a module of this shape."""

import re
from collections.abc import Callable, Mapping
from typing import Protocol

from mathtale.algebra.tree import Node
from mathtale.language import chinese, english
from mathtale.language.numbers import Numeral
from mathtale.language.words import Word


class Grammar(Protocol):
    CODE: str
    HAVE: str
    FENCE: str  # a pattern for the edges that are fences
    QUESTION_JOINS: tuple[str, str]  # between questions, and before the last
    REFERS_BACK: str  # a pattern for words that lean on the sentence before

    @property
    def WORD_FORMS(self) -> Mapping[str, Callable[[Word], str]]: ...

    @property
    def AMOUNT_FORMS(self) -> Mapping[str, Callable[[Numeral, Word], str]]: ...

    @property
    def STORY_FORMS(self) -> tuple[str, ...]:
        """Forms that depend on what has been said before. The narrator supplies them."""

    @property
    def STORY_WORDS(self) -> tuple[str, ...]: ...

    @property
    def NOTATIONS(self) -> Mapping[str, Callable[[Numeral], bool]]:
        """The amount forms that can say only some numbers."""

    def noun(self, text: str, unit: str = "") -> Word: ...

    def verb(self, text: str) -> Word: ...

    def listed(self, items: list[str]) -> str: ...

    def in_a_row(self, clauses: list[str]) -> str: ...

    def length(self, sentence: str) -> int:
        """In the units that reading levels are given in."""

    def size(self, noun: str) -> int | None:
        """The rank of a noun that comes in sizes."""

    def shown(self, node: Node) -> str:
        """An expression inside a sentence."""

    def written(self, left: Node, right: Node | str, unit: str) -> str | None:
        """A step as pupils write it, if that is not as it is typed."""


GRAMMARS: dict[str, Grammar] = {"en": english, "zh": chinese}


def language_of(text: str) -> str:
    """Chinese if it has Han characters, and no kana."""
    is_chinese = re.search(r"[\u3400-\u9fff]", text) and not re.search(r"[\u3041-\u30fa]", text)
    return "zh" if is_chinese else "en"
