"""The logic memory: kinds of quantity, and situations that relate them. See docs/situations.md."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path as FilePath
from typing import NamedTuple

from mathtale.algebra.grammar import parse_expression
from mathtale.algebra.lexer import split, tokenize
from mathtale.algebra.tree import Node, Op, Var, walk
from mathtale.memory.files import Entry, bad_memory
from mathtale.memory.scenario import Phrases, Range
from mathtale.memory.wording import Path, Wording, compile_wording


class KindWords(Entry, frozen=True):
    label: str = ""
    fact: Phrases = ()
    withheld: Phrases = ()
    ask: Phrases = ()
    close: Phrases = ()


class KindEntry(Entry, frozen=True):
    unit: str
    of: str = ""
    per: str = ""
    power: int = 1
    range: str | Range = ""
    upto: str = ""
    floor: str = ""
    least: float = 0
    among: tuple[float, ...] = ()
    whole: bool = False
    average: bool = False
    repeats: bool = False
    zero: bool = False
    signed: bool = False
    negative: bool = False
    not_one: bool = False
    listed: bool = False
    part_of: Phrases = ()
    en: KindWords = KindWords()


class SituationWords(Entry, frozen=True):
    tell: Phrases
    label: str = ""
    steps: dict[str, str] = {}
    ask: Phrases = ()
    close: Phrases = ()
    topics: Phrases = ()


class SituationEntry(Entry, frozen=True):
    name: str
    result: str
    pattern: str
    roles: dict[str, str]
    en: SituationWords
    cost: float = 1
    top: bool = False
    changes: str = ""
    needs: Phrases = ()
    limits: dict[str, Range] = {}
    rising: Phrases = ()
    not_one: Phrases = ()
    derived: Phrases = ()
    parts: dict[str, str] = {}
    inner: bool = False
    closed: str = ""
    complete: bool = False


class LogicFile(Entry, frozen=True):
    cast: dict[str, str] = {}
    kind: dict[str, KindEntry] = {}
    situation: tuple[SituationEntry, ...] = ()


class Term(NamedTuple):
    """A kind with its variables: `amount(B T V)`."""

    kind: str
    variables: tuple[str, ...]


@dataclass(eq=False)
class _Worded:
    """Wordings are compiled when first used: a request needs few of them."""

    name: str
    file: FilePath
    witnessed: bool

    def _compile(self, texts: Iterable[str], owner: str, roles: Iterable[str]) -> tuple[Wording, ...]:
        wordings = []
        for text in texts:
            try:
                wordings.append(compile_wording(text, owner, tuple(roles), self.witnessed))
            except ValueError as error:
                raise bad_memory(self.file, f'"{self.name}", wording "{text}": {error}') from None
        return tuple(wordings)


@dataclass(eq=False)
class Kind(_Worded):
    entry: KindEntry

    @cached_property
    def variables(self) -> tuple[str, ...]:
        return tuple(self.entry.of.split())

    @cached_property
    def words(self) -> dict[str, tuple[Wording, ...]]:
        en = self.entry.en
        texts = {"fact": en.fact, "withheld": en.withheld, "ask": en.ask, "close": en.close}
        words = {use: self._compile(texts[use], f"{self.name} {use}", ["n"]) for use in texts}
        words["close"] = words["close"] or words["fact"]
        return words | {"label": self._compile([en.label], self.name, [])}


@dataclass(eq=False)
class Situation(_Worded):
    entry: SituationEntry

    @cached_property
    def pattern(self) -> Node:
        return _pattern(self.entry.pattern)

    @cached_property
    def result(self) -> Term:
        return _term(self.entry.result)

    @cached_property
    def roles(self) -> dict[str, Term]:
        return {role: _term(text) for role, text in self.entry.roles.items()}

    @cached_property
    def parts(self) -> dict[Node, Term]:
        """Values that the story implies and never says, which must be believable too."""
        return {_pattern(part): _term(text) for part, text in self.entry.parts.items()}

    @cached_property
    def needs(self) -> tuple[Path, ...]:
        return tuple(tuple(need.split(".")) for need in self.entry.needs)

    @cached_property
    def variables(self) -> tuple[str, ...]:
        terms = (self.result, *self.roles.values())
        return tuple(
            dict.fromkeys([*(v for term in terms for v in term.variables), *(p[0] for p in self.needs)])
        )

    @cached_property
    def is_link(self) -> bool:
        """It has no operator, and only lets one kind stand for another."""
        return isinstance(self.pattern, Var)

    @cached_property
    def words(self) -> dict[str, tuple[Wording, ...]]:
        en, owner = self.entry.en, f"{self.name} [{self.entry.pattern}]"
        return {
            "tell": self._compile(en.tell, owner, self.roles),
            "ask": self._compile(en.ask, owner, []),
            "close": self._compile(en.close, owner, ["n"]),
            "label": self._compile([en.label] if en.label else [], owner, []),
        }

    @cached_property
    def steps(self) -> dict[Node, Wording]:
        """Labels for the parts of the pattern that get a step of their own."""
        labels = self._compile(self.entry.en.steps.values(), self.name, [])
        return dict(zip(map(_pattern, self.entry.en.steps), labels, strict=True))


@dataclass
class Logic:
    cast: dict[str, Path] = field(default_factory=dict)
    kinds: dict[str, Kind] = field(default_factory=dict)
    situations: list[Situation] = field(default_factory=list)

    def add(self, file: LogicFile, path: FilePath, *, witnessed: bool) -> None:
        for name in [*(file.cast.keys() & self.cast), *(file.kind.keys() & self.kinds)]:
            raise bad_memory(path, f'"{name}" is already defined. Choose another name.')
        self.cast |= {variable: tuple(source.split(".")) for variable, source in file.cast.items()}
        self.kinds |= {name: Kind(name, path, witnessed, entry) for name, entry in file.kind.items()}
        self.situations += [Situation(entry.name, path, witnessed, entry) for entry in file.situation]

    @cached_property
    def giving(self) -> dict[str, list[Situation]]:
        """The situations that give each kind."""
        table: dict[str, list[Situation]] = {name: [] for name in self.kinds}
        for situation in self.situations:
            table[situation.result.kind].append(situation)
        return table


@cache
def _term(text: str) -> Term:
    kind, *variables = re.findall(r"\w+", text) or [""]
    return Term(kind, tuple(variables))


@cache
def _pattern(text: str) -> Node:
    if "//" in text:
        return Op("//", *map(_pattern, text.split("//", 1)))
    sides = [parse_expression(side) for side in split(tokenize(text, plain=True), "=")]
    return Op("=", sides[0], sides[1]) if len(sides) == 2 else sides[0]


def pattern_roles(pattern: Node) -> set[str]:
    return {node.name for node in walk(pattern) if isinstance(node, Var)}
