"""What the planners need from a language's narrator, and the order in which any story is told."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from mathtale.algebra.tree import Node
from mathtale.composer.plan import asks_result
from mathtale.composer.story import Cast, Quantity, Story
from mathtale.language.numbers import Numeral
from mathtale.memory.entities import Entity, Stage
from mathtale.memory.phrases import Phrases
from mathtale.memory.retrieval import Name, Retrieval
from mathtale.memory.wording import Sentence, Wording
from mathtale.problem import Answer, Step


class Line(NamedTuple):
    sentence: Sentence
    cast: Cast
    roles: Mapping[str, Quantity]
    of: Quantity


class Narrator(ABC):
    """Tells one story. It remembers what it has said, so the key is worded after the text."""

    keeps_percents = False  # 1 - 25% is 75%, and not 0.75

    def __init__(
        self,
        story: Story,
        stage: Stage,
        retrieval: Retrieval,
        rng: Random,
        names: Sequence[Name] | None = None,
    ) -> None:
        """`names` are those of an earlier telling."""
        self.story = story
        self.stage = stage
        self.retrieval = retrieval
        self.rng = rng
        self.phrases: Phrases = retrieval.memory.phrases

    @property
    @abstractmethod
    def names(self) -> Sequence[Name]:
        """Those that the actors get, in the order that they appear."""

    def gain(self, text: str) -> float:
        """How much of the topics a text holds."""
        return sum(self.retrieval.coverage(text))

    @abstractmethod
    def tell(self) -> list[str]:
        """The sentences, or clauses, each with its closing mark."""

    @abstractmethod
    def in_digits(self, text: str) -> str:
        """The text with those of its numbers that were said in words put back."""

    @abstractmethod
    def is_ambiguous(self, text: str, event: Entity) -> bool:
        """Whether a question that names this event fits a second one too."""

    @abstractmethod
    def wordiness(self, sentences: list[str]) -> float:
        """What it costs that the words are stiff, repeated or too many."""

    @abstractmethod
    def label(self, sentence: Sentence, cast: Cast) -> str:
        """The heading of a step."""

    @abstractmethod
    def phrase(self, wording: Wording, cast: Cast) -> str:
        """Words for the middle of a sentence, such as "the price of one taco"."""

    @abstractmethod
    def amount(self, numeral: Numeral, quantity: Quantity) -> tuple[str, str | None]:
        """An answer's words, and the name of its unit."""

    @abstractmethod
    def labelled(self, answer: Answer, meaning: str) -> Answer:
        """One of several answers says which it is."""

    def with_unit(self, node: Node, quantity: Quantity) -> str:
        """An expression for the quantity, in a let-statement."""
        return self.phrases.grammar.shown(node)

    def step(self, label: str, left: Node, right: Node | str, of: Quantity | None) -> Step:
        return self.phrases.step(label, left, right)

    def reply(self, answers: Sequence[Answer], questions: Sequence[Wording]) -> str | None:
        """The answer as a sentence, where that is the custom. `questions` ask for one answer each."""
        return None


def lines(story: Story) -> list[Line]:
    """The facts in order, then what is revealed, then the question."""
    root, ending = story.root, story.ending
    told = list(_facts(root))
    if ending:
        revealed = {"n": replace(root, numeral=story.revealed)}
        said = [part for part in (*ending.parts, ending.question) if part and not isinstance(part, str)]
        told += [Line(sentence, story.ending_cast, revealed, root) for sentence in said]
    for quantity in root.walk():
        wording, situation = quantity.wording, quantity.situation
        if wording and wording.question and not (ending and situation and asks_result(wording, situation)):
            asked = next((role for role in quantity.roles.values() if role.withheld), quantity)
            told.append(Line(wording.question, quantity.cast, quantity.roles, asked))
    if story.spare:
        told[story.spare_at : story.spare_at] = _facts(story.spare)
    return told


def _facts(quantity: Quantity) -> Iterator[Line]:
    for part in quantity.wording.parts if quantity.wording else ():
        if isinstance(part, str):
            yield from _facts(quantity.roles[part])
        else:
            yield Line(part, quantity.cast, quantity.roles or {"n": quantity}, quantity)
