"""All that decides a dataset's rows. The number of workers and the engine do not."""

import re
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from mathtale.algebra.parsing import parse
from mathtale.bulk.layouts import columns
from mathtale.errors import MathtaleError, quote
from mathtale.generator import Settings
from mathtale.learned.endpoint import Address
from mathtale.options import Options

MAX_ROWS, MAX_OPERATORS, MAX_NUMBER, MAX_SHARD = 1_000_000_000, 8, 10_000_000, 100_000
MAX_REQUESTS, MAX_A_STORY = 100_000, 1000
_MOST_A_STORY, _FEWEST_STORIES = 300, 400


class Request(Struct, frozen=True):
    id: str
    equation: str
    topics: tuple[str, ...]
    lang: str | None


class Recipe(Struct, frozen=True, kw_only=True):
    version: str
    n: int
    seed: int
    per_story: int
    langs: tuple[str, ...]
    skills: tuple[str, ...]
    operators: tuple[int, int] | None
    sizes: tuple[int, int]
    topics: tuple[str, ...]
    requests: tuple[Request, ...]
    options: Options
    model: str
    memory: str | None
    spare_facts: float
    contrast_pairs: float
    layout: str
    format: str
    splits: tuple[tuple[str, float], ...]
    shard_size: int
    unchecked: bool = False
    llm_model: str | None = None

    def settings(self) -> Settings:
        memory = Path(self.memory) if self.memory else None
        return Settings.checked(
            n=1,
            seed=self.seed,
            model=self.model,
            memory=memory,
            unchecked=self.unchecked,
            llm=Address(model=self.llm_model),
            options=self.options,
        )

    @property
    def columns(self) -> dict[str, Any]:
        typed = (name for request in self.requests for name in _unknowns(request.equation))
        unknowns = dict.fromkeys(["x", *("y", "remainder") * bool(self.skills), *typed])
        return columns(self.layout, list(unknowns), has_pairs=bool(self.contrast_pairs))

    def to_dict(self) -> dict[str, object]:
        found: dict[str, object] = msgspec.json.decode(msgspec.json.encode(self))
        return found


@cache
def _unknowns(equation: str) -> tuple[str, ...]:
    system = parse(equation)
    return (*system.unknowns, *["remainder"] * bool(system.division))


def usual_per_story(n: int, requests: int, has_pairs: bool, settings: Settings) -> int:
    """Few enough that a small dataset has many stories, and that every request has its turn."""
    most = 1 if settings.learned else _MOST_A_STORY
    return max(min(n // max(_FEWEST_STORIES, requests), most), 1 + has_pairs)


def read_range(text: str, what: str, most: int, *, lone_is_most: bool = False) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,12})(?:\s*(?:-|–|\.\.|to)\s*(\d{1,12}))?\s*", text.replace(",", ""))
    low, high = (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
    low = 1 if found and lone_is_most and not found[2] else low
    if not 1 <= low <= high <= most:
        raise MathtaleError(
            f"{what} takes a number or a range such as 2-4, from 1 to {most:,}, not {quote(text)}.", "limit"
        )
    return low, high


def read_splits(text: str | None) -> tuple[tuple[str, float], ...]:
    """ "train=90,test=10", or shares alone for train, validation and test."""
    parts = [part.strip().rstrip("%") for part in re.split("[,/]", text or "train=1")]
    names = ["train", "validation", "test"] if len(parts) == 3 else ["train", "test"]
    found = [
        re.fullmatch(r"(?:([a-z]\w{0,30}) ?[=:] ?)?(\d{1,9}(?:\.\d{1,9})?|\.\d{1,9})", part.lower(), re.ASCII)
        for part in parts
    ]
    shares = {
        each[1] or names[min(i, len(names) - 1)]: float(each[2]) for i, each in enumerate(found) if each
    }
    if len(shares) != len(parts) or min(shares.values()) <= 0 or len(shares) > 10:
        raise MathtaleError("--splits takes up to 10 different names with their shares: train=90,test=10.")
    return tuple((name, share / sum(shares.values())) for name, share in shares.items())
