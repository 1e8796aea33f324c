"""The records that mathtale hands over."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from mathtale.version import __version__

SCHEMA = 1


@dataclass(frozen=True)
class Answer:
    """One thing that the question asks for. `exact` is such as "29", "3/2" or "25*pi"."""

    name: str
    exact: str
    unit: str | None
    text: str


@dataclass(frozen=True)
class Step:
    """`written` is the line as a Chinese pupil writes it: "3×8=24（个）"."""

    text: str
    equation: str
    written: str | None = None


@dataclass(frozen=True)
class Retrieved:
    """An item that a learned writer took from one of its memories."""

    memory: str
    text: str
    score: float


@dataclass(frozen=True, kw_only=True)
class Problem:
    """A word problem with its key. docs/usage.md describes each field."""

    id: str | int | None = None
    index: int
    seed: int
    text: str
    equation: str
    solution: dict[str, str]
    answers: list[Answer]
    steps: list[Step]
    topic: list[str]
    topic_unused: list[str]
    lang: str
    model: str
    style: str
    structure: str
    assurance: str
    skill: str | None = None
    reply: str | None = None
    retrieved: list[Retrieved] | None = None

    @property
    def answer(self) -> str:
        """The answer in words: "29 muffins"."""
        return ("，" if self.lang == "zh" else ", ").join(answer.text for answer in self.answers)

    def to_dict(self) -> dict[str, Any]:
        """The record that `--format jsonl` prints."""
        record = {"schema": SCHEMA, "version": __version__, **asdict(self)}
        for fields in (record, *record["steps"]):
            for name in ("skill", "reply", "retrieved", "written"):
                if fields.get(name, "") is None:
                    del fields[name]
        return record


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """The checker's, on a text and an equation."""

    verdict: Literal["agrees", "disagrees", "unsure"]
    reason: str
    read: str | None = None  # the equation that the reader finds likeliest
    confidence: float = 0  # how likely it finds the given equation, in any spelling
