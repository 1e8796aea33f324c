"""What all entries of the logic memory are made of: terms, patterns and wordings."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path as FilePath
from typing import NamedTuple

from mathtale.algebra.grammar import parse_expression
from mathtale.algebra.lexer import split, tokenize
from mathtale.algebra.tree import Node, Op, Var, walk
from mathtale.language.grammar import Grammar
from mathtale.memory.files import Entry, bad_memory
from mathtale.memory.scenario import Phrases, Range
from mathtale.memory.wording import Path, Wording, compile_wording


class Cues(Entry, frozen=True):
    """What an entry's table for one language holds besides wordings."""

    topics: Phrases = ()
    types: Phrases = ()
    cost: float | None = None
    limits: dict[str, Range] | None = None


class Conditions(Entry, frozen=True):
    name: str
    pattern: str = ""
    roles: dict[str, str] = {}
    cost: float = 1
    needs: Phrases = ()
    limits: dict[str, Range] = {}
    rising: Phrases = ()
    not_one: Phrases = ()
    parts: dict[str, str] = {}


class Term(NamedTuple):
    """A kind with its variables: `amount(B T V)`."""

    kind: str
    variables: tuple[str, ...]


@dataclass(eq=False)
class Worded:
    """Wordings are compiled when first used: a request needs few of them."""

    name: str
    file: FilePath
    grammar: Grammar
    witnessed: bool

    def _compile(self, texts: Iterable[str], owner: str, roles: Iterable[str]) -> tuple[Wording, ...]:
        wordings = []
        for text in texts:
            try:
                wordings.append(compile_wording(text, owner, tuple(roles), self.grammar, self.witnessed))
            except ValueError as error:
                raise bad_memory(self.file, f'"{self.name}", wording "{text}": {error}') from None
        return tuple(wordings)


@dataclass(eq=False)
class Patterned(Worded):
    entry: Conditions
    text: Cues  # in the grammar's language

    @cached_property
    def cues(self) -> tuple[str, ...]:
        """The topic words that ask for it."""
        return self.text.topics + self.text.types

    @cached_property
    def subjects(self) -> tuple[str, ...]:
        """The topics that its stories are about, even if they do not say them."""
        return self.text.topics[:1] + self.text.types

    @cached_property
    def roles(self) -> dict[str, Term]:
        return {role: term(text) for role, text in self.entry.roles.items()}

    @cached_property
    def parts(self) -> dict[Node, Term]:
        """Values that the story implies and never says, which must be believable too."""
        return {pattern(part): term(text) for part, text in self.entry.parts.items()}

    @cached_property
    def needs(self) -> tuple[Path, ...]:
        return tuple(tuple(need.split(".")) for need in self.entry.needs)


@cache
def term(text: str) -> Term:
    kind, *variables = re.findall(r"\w+", text) or [""]
    return Term(kind, tuple(variables))


@cache
def pattern(text: str) -> Node:
    if "//" in text:
        return Op("//", *map(pattern, text.split("//", 1)))
    sides = [parse_expression(side) for side in split(tokenize(text, plain=True), "=")]
    return Op("=", sides[0], sides[1]) if len(sides) == 2 else sides[0]


def pattern_roles(node: Node) -> set[str]:
    return {part.name for part in walk(node) if isinstance(part, Var)}
