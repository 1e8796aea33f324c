"""What a planner hands to the composer, and the composer to the generator."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from mathtale.algebra.tree import System
from mathtale.algebra.values import Solution
from mathtale.composer.brief import Likeness
from mathtale.composer.cast import Caster
from mathtale.composer.narration import Narrator
from mathtale.composer.story import Story
from mathtale.memory.entries import Patterned
from mathtale.problem import Answer, Retrieved, Step


class Key(NamedTuple):
    """All that goes with a story's text."""

    solution: Solution
    answers: list[Answer]
    instruction: str  # on rounding, to follow the question
    steps: list[Step]
    reply: str | None


class Plan(Protocol):
    """One way to tell the equation, whatever the scene. Each planner offers many."""

    @property
    def cost(self) -> float: ...

    @property
    def variables(self) -> Iterable[str]: ...

    @property
    def entries(self) -> Iterable[Patterned]:
        """Those of the logic memory that it starts from."""

    def cast(self, caster: Caster) -> Story | None: ...

    def key(self, story: Story, narrator: Narrator) -> Key: ...


@dataclass(frozen=True, kw_only=True)
class Draft:
    text: str
    system: System  # with its placeholders filled
    solution: Solution
    answers: list[Answer]
    steps: list[Step]
    style: str
    structure: str
    wordings: tuple[str, ...]  # the keys that their witnesses are filed under
    assurance: str = "constructed"
    subjects: tuple[str, ...] = ()  # topics that it is about, whether or not the text names them
    reply: str | None = None
    by_theme: bool = False
    cost: float = 0  # lower is more natural
    retrieved: list[Retrieved] | None = None
    signature: tuple[str, ...] = ()  # what no page should repeat: its words first, then its plan and noun
    likeness: Likeness | None = None
    narrator: Narrator | None = None  # with its story
