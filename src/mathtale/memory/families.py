"""The algebra memory: families give the unknowns a meaning, and clues tell equations. See docs/algebra.md."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from mathtale.algebra.tree import Node
from mathtale.memory.entries import Term, Worded, pattern, term
from mathtale.memory.files import Entry
from mathtale.memory.scenario import Phrases, Range
from mathtale.memory.wording import Path, Wording

UNKNOWNS = ("x", "y", "z")


class ClueWords(Entry, frozen=True):
    tell: Phrases = ()
    topics: Phrases = ()


class FamilyWords(ClueWords, frozen=True):
    let: dict[str, str] = {}
    intro: Phrases = ()
    ask: Phrases = ()
    ask_one: dict[str, str] = {}


class _Conditions(Entry, frozen=True):
    name: str
    pattern: str = ""
    roles: dict[str, str] = {}
    cost: float = 1
    needs: Phrases = ()
    limits: dict[str, Range] = {}
    rising: Phrases = ()
    not_one: Phrases = ()
    parts: dict[str, str] = {}


class ClueEntry(_Conditions, frozen=True, kw_only=True):
    of: Phrases
    essential: bool = False
    once: bool = False
    en: ClueWords


class FamilyEntry(_Conditions, frozen=True, kw_only=True):
    unknowns: dict[str, str]
    en: FamilyWords
    alike: Phrases = ()
    clues: Phrases = ()
    named: dict[str, Phrases] = {}
    root: Literal["only", "least", "greatest"] = "only"
    unset: bool = False


@dataclass(eq=False)
class Clue(Worded):
    """One or more equations in the unknowns x, y and z, and the sentences that tell them."""

    entry: ClueEntry | FamilyEntry

    @cached_property
    def equations(self) -> tuple[Node, ...]:
        return tuple(pattern(text) for text in self.entry.pattern.split(";") if text)

    @cached_property
    def roles(self) -> dict[str, Term]:
        return {role: term(text) for role, text in self.entry.roles.items()}

    @cached_property
    def parts(self) -> dict[Node, Term]:
        return {pattern(part): term(text) for part, text in self.entry.parts.items()}

    @cached_property
    def needs(self) -> tuple[Path, ...]:
        return tuple(tuple(need.split(".")) for need in self.entry.needs)

    @cached_property
    def words(self) -> dict[str, tuple[Wording, ...]]:
        return {"tell": self._compile(self.entry.en.tell, f"{self.name} [{self.entry.pattern}]", self.roles)}


@dataclass(eq=False)
class Family(Clue):
    """It has a pattern of its own, or else takes one clue for each equation."""

    entry: FamilyEntry

    @cached_property
    def unknowns(self) -> dict[str, Term]:
        return {name: term(text) for name, text in self.entry.unknowns.items()}

    @cached_property
    def words(self) -> dict[str, tuple[Wording, ...]]:
        en = self.entry.en
        owner = f"{self.name} [{self.entry.pattern or ', '.join(self.entry.unknowns.values())}]"
        words = {"tell": en.tell, "intro": en.intro, "ask": en.ask}
        words |= {f"ask {name}": (text,) for name, text in en.ask_one.items()}
        words |= {f"let {name}": (text,) for name, text in en.let.items()}
        return {use: self._compile(texts, owner, self.roles) for use, texts in words.items()}
