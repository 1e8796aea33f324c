"""The logic memory: kinds of quantity, and situations that relate them. See docs/situations.md."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path as FilePath

from mathtale.algebra.tree import Node, Var
from mathtale.memory.entries import Conditions, Patterned, Term, Worded, pattern, term
from mathtale.memory.families import Clue, ClueEntry, Family, FamilyEntry
from mathtale.memory.files import Entry, bad_memory
from mathtale.memory.scenario import Phrases, Range
from mathtale.memory.wording import Path, Wording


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


class SituationEntry(Conditions, frozen=True, kw_only=True):
    result: str
    en: SituationWords
    top: bool = False
    changes: str = ""
    derived: Phrases = ()
    inner: bool = False
    closed: str = ""
    complete: bool = False


class LogicFile(Entry, frozen=True):
    cast: dict[str, str] = {}
    kind: dict[str, KindEntry] = {}
    situation: tuple[SituationEntry, ...] = ()
    family: tuple[FamilyEntry, ...] = ()
    clue: tuple[ClueEntry, ...] = ()


@dataclass(eq=False)
class Kind(Worded):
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
class Situation(Patterned):
    entry: SituationEntry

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
        return dict(zip(map(pattern, self.entry.en.steps), labels, strict=True))


@dataclass
class Logic:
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
        self.kinds |= {name: Kind(name, path, witnessed, entry) for name, entry in file.kind.items()}
        self.situations += [Situation(entry.name, path, witnessed, entry) for entry in file.situation]
        self.families += [Family(entry.name, path, witnessed, entry) for entry in file.family]
        self.clues += [Clue(entry.name, path, witnessed, entry) for entry in file.clue]

    @cached_property
    def giving(self) -> dict[str, list[Situation]]:
        """The situations that give each kind."""
        table: dict[str, list[Situation]] = {name: [] for name in self.kinds}
        for situation in self.situations:
            table[situation.result.kind].append(situation)
        return table
