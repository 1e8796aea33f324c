"""The algebra memory: families give the unknowns a meaning, and clues tell equations. See docs/algebra.md."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from mathtale.algebra.tree import Node
from mathtale.memory.entries import Conditions, Patterned, Term, pattern, term
from mathtale.memory.files import Entry
from mathtale.memory.scenario import Phrases
from mathtale.memory.wording import Wording

UNKNOWNS = ("x", "y", "z")


class ClueWords(Entry, frozen=True):
    tell: Phrases = ()
    topics: Phrases = ()


class FamilyWords(ClueWords, frozen=True):
    let: dict[str, str] = {}
    intro: Phrases = ()
    ask: Phrases = ()
    ask_one: dict[str, str] = {}


class ClueEntry(Conditions, frozen=True, kw_only=True):
    of: Phrases
    essential: bool = False
    once: bool = False
    en: ClueWords


class FamilyEntry(Conditions, frozen=True, kw_only=True):
    unknowns: dict[str, str]
    en: FamilyWords
    alike: Phrases = ()
    clues: Phrases = ()
    named: dict[str, Phrases] = {}
    root: Literal["only", "least", "greatest"] = "only"
    unset: bool = False


@dataclass(eq=False)
class Clue(Patterned):
    """One or more equations in the unknowns x, y and z, and the sentences that tell them."""

    entry: ClueEntry | FamilyEntry

    @cached_property
    def equations(self) -> tuple[Node, ...]:
        return tuple(pattern(text) for text in self.entry.pattern.split(";") if text)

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
