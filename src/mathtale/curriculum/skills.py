"""The skills that ship, and finding one by what a teacher types. docs/skills.md has the file format."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal
from unicodedata import normalize

from mathtale.errors import MathtaleError, quote
from mathtale.memory.files import Entry, convert, read_toml

Numbers = dict[str, tuple[float | str, ...] | str]
Tidiness = Literal["steps", "whole", "decimal", "fraction"]

_DATA = Path(__file__).parent / "data"
_GRADE_WORDS = {
    "K": "k|0|kindergarten|幼儿园",
    "9": "hs|high ?school|algebra ?(?:1|i)|九|初三|1[012]",
    "7": "七|初一",
    "8": "八|初二",
    **{str(i): han for i, han in enumerate("一二三四五六", 1)},
}


class FormEntry(Entry, frozen=True):
    equation: str
    using: str
    ask: str = "result"
    numbers: Numbers = {}
    answer: tuple[float, float] | None = None
    tidy: Tidiness | None = None
    counting: str | None = None
    only: Literal["en", "zh", "metric", "us"] | None = None


class SkillEntry(Entry, frozen=True):
    id: str
    grade: str
    title: str
    forms: tuple[FormEntry, ...]
    numbers: Numbers = {}
    most: float = 100_000
    tidy: Tidiness = "steps"
    signed: bool = False
    counting: str = ""
    units: Literal["metric", "us"] | None = None


class Level(Entry, frozen=True):
    grades: tuple[str, ...]
    reading: tuple[int, int] | None = None
    scenarios: str = ""


class _File(Entry, frozen=True):
    groups: dict[str, str]
    level: tuple[Level, ...]
    skill: tuple[SkillEntry, ...]


@dataclass(frozen=True, eq=False)
class Form:
    """One pattern of a skill, with the unknown in one place."""

    key: str
    skill: SkillEntry
    lang: str
    entry: FormEntry
    ask: str
    using: frozenset[str]

    @property
    def counting(self) -> frozenset[str]:
        return frozenset(
            (self.skill.counting if self.entry.counting is None else self.entry.counting).split()
        )


@dataclass(frozen=True, eq=False)
class Skill:
    id: str
    grade: str
    title: str
    lang: str
    forms: tuple[Form, ...]

    def to_dict(self) -> dict[str, str]:
        return {"id": self.id, "grade": self.grade, "title": self.title, "lang": self.lang}


@cache
def _file(lang: str) -> _File:
    return convert(read_toml(_DATA / f"{lang}.toml"), _File, _DATA / f"{lang}.toml")


def _expanded(names: str, lang: str) -> frozenset[str]:
    groups = _file(lang).groups
    return frozenset().union(*(_expanded(groups[n[1:]], lang) if n[0] == "@" else {n} for n in names.split()))


@cache
def skills_in(lang: str) -> tuple[Skill, ...]:
    def forms(skill: SkillEntry) -> tuple[Form, ...]:
        return tuple(
            Form(f"{skill.id} {i} {ask}", skill, lang, entry, ask, _expanded(entry.using, lang))
            for i, entry in enumerate(skill.forms)
            for ask in entry.ask.split()
        )

    return tuple(Skill(s.id, s.grade, s.title, lang, forms(s)) for s in _file(lang).skill)


def all_skills() -> tuple[Skill, ...]:
    return skills_in("en") + skills_in("zh")


def find_form(key: str) -> Form | None:
    return next((form for skill in all_skills() for form in skill.forms if form.key == key), None)


def level(grade: str, lang: str) -> tuple[tuple[int, int] | None, frozenset[str]]:
    """The grade's longest sentence and text, and the scenarios that suit its age."""
    found = next((each for each in _file(lang).level if grade in each.grades), Level(()))
    return found.reading, _expanded(found.scenarios, lang)


def read_grade(grade: object) -> str:
    """From "K" to "9", which stands for first-year algebra too."""
    if isinstance(grade, str | int) and not isinstance(grade, bool):
        text = normalize("NFKC", str(grade)[:40]).strip().lower()
        text = re.sub(r"^grade ?|(?<=\d)(?:st|nd|rd|th)\b| grade$|年级$", "", text)
        for name, words in _GRADE_WORDS.items():
            if re.fullmatch(f"{name}|{words}", text):
                return name
    raise MathtaleError(f"There is no grade {quote(str(grade))}. Use K, or a number from 1 to 9.")


def skills_of(grade: str, lang: str) -> list[Skill]:
    found = [skill for skill in skills_in(lang) if skill.grade == grade]
    if not found:
        raise MathtaleError(f"There are no Chinese skills for grade {grade}. Use a number from 1 to 9.")
    return found


def find_skills(names: Sequence[str], grade: str | None) -> list[Skill]:
    """By id, however it is dotted. A part of one, such as 3.OA or 行程, gives all that it covers."""
    found: list[Skill] = []
    for name in names:
        typed = _parts(name)
        fits = [skill for skill in all_skills() if _parts(skill.id) == typed]
        fits = fits or [skill for skill in all_skills() if typed and _covers(typed, _parts(skill.id))]
        if not fits:
            raise MathtaleError(f"There is no skill {quote(name)}. `mathtale skills` lists them.")
        found += [skill for skill in fits if skill.grade == grade] or fits
    return list(dict.fromkeys(found))


def _parts(name: str) -> list[str]:
    text = re.sub(r"^ccss\W+(?:math\W+)?(?:content\W+)?|问题$", "", normalize("NFKC", name).strip().lower())
    return re.findall(r"\d+|[a-z]+|[\u3400-\u9fff]+", re.sub(r"^a\W(?=ced|rei)", "hsa.", text))


def _covers(typed: list[str], full: list[str]) -> bool:
    if not full[-1].isascii():
        return typed[-1] in full[-1] and not typed[-1].isascii() and typed[:-1] in ([], full[:-1])
    without_cluster = full[:2] + full[3:]  # 3.OA.8
    is_finer = typed[:-1] == full and typed[-1].isalpha()  # 6.RP.A.3c
    return len(typed) > 1 and (is_finer or typed in (full[: len(typed)], without_cluster[: len(typed)]))
