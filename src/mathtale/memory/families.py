"""The algebra memory: families give the unknowns a meaning, and clues tell equations. See docs/algebra.md."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from mathtale.algebra.tree import Node
from mathtale.memory.entries import Conditions, Cues, Patterned, Term, pattern, term
from mathtale.memory.scenario import Phrases
from mathtale.memory.wording import Wording

UNKNOWNS = ("x", "y", "z")


class ClueWords(Cues, frozen=True):
    tell: Phrases = ()


class FamilyWords(ClueWords, frozen=True):
    let: dict[str, str] = {}
    intro: Phrases = ()
    ask: Phrases = ()
    ask_one: dict[str, str] = {}


class ClueEntry(Conditions, frozen=True, kw_only=True):
    of: Phrases
    essential: bool = False
    once: bool = False
    en: ClueWords | None = None
    zh: ClueWords | None = None


class FamilyEntry(Conditions, frozen=True, kw_only=True):
    unknowns: dict[str, str]
    en: FamilyWords | None = None
    zh: FamilyWords | None = None
    alike: Phrases = ()
    clues: Phrases = ()
    named: dict[str, Phrases] = {}
    root: Literal["only", "least", "greatest"] = "only"
    unset: bool = False


@dataclass(eq=False)
class Clue(Patterned):
    """One or more equations in the unknowns x, y and z, and the sentences that tell them."""

    entry: ClueEntry | FamilyEntry
    text: ClueWords

    @cached_property
    def equations(self) -> tuple[Node, ...]:
        return tuple(pattern(text) for text in self.entry.pattern.split(";") if text)

    @cached_property
    def words(self) -> dict[str, tuple[Wording, ...]]:
        return {"tell": self._compile(self.text.tell, f"{self.name} [{self.entry.pattern}]", self.roles)}


@dataclass(eq=False)
class Family(Clue):
    """It has a pattern of its own, or else takes one clue for each equation."""

    entry: FamilyEntry
    text: FamilyWords

    @cached_property
    def unknowns(self) -> dict[str, Term]:
        return {name: term(text) for name, text in self.entry.unknowns.items()}

    @cached_property
    def words(self) -> dict[str, tuple[Wording, ...]]:
        owner = f"{self.name} [{self.entry.pattern or ', '.join(self.entry.unknowns.values())}]"
        words = {"tell": self.text.tell, "intro": self.text.intro, "ask": self.text.ask}
        words |= {f"ask {name}": (text,) for name, text in self.text.ask_one.items()}
        words |= {f"let {name}": (text,) for name, text in self.text.let.items()}
        return {use: self._compile(texts, owner, self.roles) for use, texts in words.items()}
