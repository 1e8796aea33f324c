"""What a writer hands to the generator."""

from dataclasses import dataclass

from mathtale.algebra.tree import System
from mathtale.algebra.values import Solution
from mathtale.problem import Answer, Step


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
    witnessed: bool = True
    by_theme: bool = False
    cost: float = 0  # lower is more natural
