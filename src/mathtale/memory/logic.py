"""The logic memory: kinds of quantity, and situations that relate them. See docs/situations.md."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path as FilePath
from typing import Any, Literal, TypeVar

from msgspec.structs import replace

from mathtale.algebra.tree import Node, Var
from mathtale.language.grammar import Grammar
from mathtale.language.units import BY_CHINESE_NAME
from mathtale.memory.entries import Conditions, Cues, Patterned, Term, Worded, pattern, term
from mathtale.memory.families import Clue, ClueEntry, Family, FamilyEntry
from mathtale.memory.files import Entry, bad_memory
from mathtale.memory.scenario import Phrases, Range
from mathtale.memory.wording import Path, Wording

E = TypeVar("E", bound=Entry)
_OVERRIDES = ("cost", "limits", "unit", "range", "among")


class KindWords(Entry, frozen=True):
    label: str = ""
    fact: Phrases = ()
    withheld: Phrases = ()
    ask: Phrases = ()
    close: Phrases = ()
    unit: str | None = None
    range: Range | None = None
    among: tuple[float, ...] | None = None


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
    present: bool = False
    zero: bool = False
    signed: bool = False
    negative: bool = False
    not_one: bool = False
    listed: bool = False
    part_of: Phrases = ()
    en: KindWords | None = None
    zh: KindWords | None = None


class SituationWords(Cues, frozen=True, kw_only=True):
    tell: Phrases
    label: str = ""
    percent: bool = False
    steps: dict[str, str] = {}
    ask: Phrases = ()
    close: Phrases = ()


class SituationEntry(Conditions, frozen=True, kw_only=True):
    result: str
    en: SituationWords | None = None
    zh: SituationWords | None = None
    top: bool = False
    changes: str = ""
    derived: Phrases = ()
    inner: bool = False
    closed: str = ""
    complete: bool = False
    bar: Literal["", "parts", "compare", "groups", "times", "fraction"] = ""


class LogicFile(Entry, frozen=True):
    cast: dict[str, str] = {}
    kind: dict[str, KindEntry] = {}
    situation: tuple[SituationEntry, ...] = ()
    family: tuple[FamilyEntry, ...] = ()
    clue: tuple[ClueEntry, ...] = ()


@dataclass(eq=False)
class Kind(Worded):
    entry: KindEntry
    text: KindWords

    @cached_property
    def variables(self) -> tuple[str, ...]:
        return tuple(self.entry.of.split())

    @cached_property
    def words(self) -> dict[str, tuple[Wording, ...]]:
        own = self.text
        texts = {"fact": own.fact, "withheld": own.withheld, "ask": own.ask, "close": own.close}
        words = {use: self._compile(texts[use], f"{self.name} {use}", ["n"]) for use in texts}
        words["close"] = words["close"] or words["fact"]
        return words | {"label": self._compile([own.label], self.name, [])}


@dataclass(eq=False)
class Situation(Patterned):
    entry: SituationEntry
    text: SituationWords

    @cached_property
    def pattern(self) -> Node:
        return pattern(self.entry.pattern)

    @cached_property
    def result(self) -> Term:
        return term(self.entry.result)

    @cached_property
    def variables(self) -> tuple[str, ...]:
        terms = (self.result, *self.roles.values())
        return tuple(
            dict.fromkeys([*(v for each in terms for v in each.variables), *(p[0] for p in self.needs)])
        )

    @cached_property
    def is_link(self) -> bool:
        """It has no operator, and only lets one kind stand for another."""
        return isinstance(self.pattern, Var)

    @cached_property
    def words(self) -> dict[str, tuple[Wording, ...]]:
        own, owner = self.text, f"{self.name} [{self.entry.pattern}]"
        return {
            "tell": self._compile(own.tell, owner, self.roles),
            "ask": self._compile(own.ask, owner, []),
            "close": self._compile(own.close, owner, ["n"]),
            "label": self._compile([own.label] if own.label else [], owner, []),
        }

    @cached_property
    def steps(self) -> dict[Node, Wording]:
        """Labels for the parts of the pattern that get a step of their own."""
        labels = self._compile(self.text.steps.values(), self.name, [])
        return dict(zip(map(pattern, self.text.steps), labels, strict=True))


@dataclass
class Logic:
    """The entries that have words in one language."""

    grammar: Grammar
    cast: dict[str, Path] = field(default_factory=dict)
    kinds: dict[str, Kind] = field(default_factory=dict)
    situations: list[Situation] = field(default_factory=list)
    families: list[Family] = field(default_factory=list)
    clues: list[Clue] = field(default_factory=list)

    @property
    def entries(self) -> list[Kind | Situation | Clue]:
        return [*self.kinds.values(), *self.situations, *self.families, *self.clues]

    def add(self, file: LogicFile, path: FilePath, *, witnessed: bool) -> None:
        for name in [*(file.cast.keys() & self.cast), *(file.kind.keys() & self.kinds)]:
            raise bad_memory(path, f'"{name}" is already defined. Choose another name.')
        self.cast |= {variable: tuple(source.split(".")) for variable, source in file.cast.items()}
        source, lang = (path, self.grammar, witnessed), self.grammar.CODE
        for name, kind in file.kind.items():
            if (text := getattr(kind, lang)) or kind.en or not kind.zh:
                self.kinds[name] = Kind(name, *source, _localized(kind, text), text or KindWords())

        def worded(entries: Sequence[SituationEntry | FamilyEntry | ClueEntry]) -> Iterator[tuple[Any, ...]]:
            for entry in entries:
                if not (entry.en or entry.zh):
                    raise bad_memory(path, f'"{entry.name}": it has no wordings. Add `en.tell` or `zh.tell`.')
                if text := getattr(entry, lang):
                    yield entry.name, *source, _localized(entry, text), text

        self.situations += [Situation(*parts) for parts in worded(file.situation)]
        self.families += [Family(*parts) for parts in worded(file.family)]
        self.clues += [Clue(*parts) for parts in worded(file.clue)]

    @cached_property
    def giving(self) -> dict[str, list[Situation]]:
        """The situations that give each kind."""
        table: dict[str, list[Situation]] = {name: [] for name in self.kinds}
        for situation in self.situations:
            table[situation.result.kind].append(situation)
        return table


def _localized(entry: E, text: Entry | None) -> E:
    """A language may have its own sizes and units, and find a situation more or less far-fetched."""
    changes = {key: value for key in _OVERRIDES if (value := getattr(text, key, None)) is not None}
    if "unit" in changes:
        changes["unit"] = BY_CHINESE_NAME.get(changes["unit"], changes["unit"])
    return replace(entry, **changes) if changes else entry
