"""What the writers of free text share."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Protocol

from mathtale.algebra.tree import System
from mathtale.algebra.values import Solution
from mathtale.composer.draft import Draft
from mathtale.composer.puzzle import puzzle
from mathtale.errors import MathtaleError
from mathtale.memory.phrases import phrases_in
from mathtale.memory.retrieval import Retrieval
from mathtale.problem import Retrieved


class NonePassedError(MathtaleError):
    def __init__(self, message: str, code: str = "not-read-back") -> None:
        super().__init__(message, code)

    @classmethod
    def by(cls, method: str) -> "NonePassedError":
        return cls(
            f"None of the texts that {method} wrote was read back as the equation. Try --model composer."
        )


class Drafter(Protocol):
    def draft(self, rng: Random) -> Draft:
        """Raises NonePassedError if no new text passes the check."""


class FreeWriter(Protocol):
    method: str
    langs: tuple[str, ...]

    def writer(
        self, system: System, topics: Sequence[str], ask: Sequence[str], retrieval: Retrieval
    ) -> Drafter: ...


def check_asking(system: System, ask: Sequence[str]) -> None:
    if len(ask) < len(system.unknowns) + bool(system.division):
        raise MathtaleError(
            "A reader cannot tell which unknown is which. Leave out --ask, or use the composer."
        )


def with_key(
    text: str,
    lang: str,
    solved: tuple[System, list[Solution]],
    ask: Sequence[str],
    rng: Random,
    *,
    is_checked: bool,
    retrieved: list[Retrieved] | None,
) -> Draft:
    """The key is a number puzzle's, which names no thing and no unit."""
    return replace(
        puzzle(*solved, ask, "", phrases_in(lang), rng),
        text=text,
        style="story",
        structure="free-text",
        wordings=(),
        assurance="read-back" if is_checked else "unchecked",
        retrieved=retrieved,
    )
