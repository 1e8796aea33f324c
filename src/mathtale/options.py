"""What a class wants of its problems, whatever their equations."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from unicodedata import normalize

from mathtale.composer.brief import Brief, Reading
from mathtale.curriculum.skills import level, read_grade
from mathtale.errors import MathtaleError, quote
from mathtale.memory.lexicon import Lexicon, fold
from mathtale.memory.retrieval import Name

MAX_NAMES, MAX_NAME_LENGTH = 100, 40

Words = str | Sequence[str] | None

_UNITS = {"metric": "metric", "si": "metric", "us": "us", "customary": "us", "imperial": "us"}
_CURRENCIES = {"USD": r"usd|cad|aud|nzd|\$|dollars?", "EUR": "eur|€|euros?", "GBP": "gbp|£|pounds?"}
_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£"}
_PRONOUNS = {
    "she": "she",
    "her": "she",
    "她": "she",
    "女": "she",
    "he": "he",
    "him": "he",
    "他": "he",
    "男": "he",
}
_WITH_PRONOUN = re.compile(r"(.+?) ?[(（](she|her|he|him|they|them|[她他女男])(?:/\w+)*[)）]", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class Options:
    grade: str | None = None
    names: tuple[str, ...] = ()
    units: str | None = None
    currency: str | None = None
    spare_fact: bool = False
    carrying: bool | None = None

    @classmethod
    def checked(
        cls,
        *,
        grade: str | int | None = None,
        names: Words = None,
        units: str | None = None,
        currency: str | None = None,
        spare_fact: bool = False,
        carrying: bool | None = None,
    ) -> "Options":
        if units is not None and str(units).strip().lower() not in _UNITS:
            raise MathtaleError(f'There are no units {quote(str(units))}. Use "metric" or "us".')
        typed = str(currency).strip().lower()
        code = next((code for code, words in _CURRENCIES.items() if re.fullmatch(words, typed)), None)
        if currency is not None and code is None:
            raise MathtaleError(f"There is no currency {quote(str(currency))}. Use USD, EUR or GBP.")
        if not isinstance(spare_fact, bool) or not isinstance(carrying, bool | None):
            raise MathtaleError("spare_fact and carrying must be True or False.")
        return cls(
            grade=None if grade is None else read_grade(grade),
            names=_names(names),
            units=units and _UNITS[units.strip().lower()],
            currency=code,
            spare_fact=spare_fact,
            carrying=carrying,
        )

    def brief(self, lang: str, grade: str | None = None) -> Brief:
        """`grade` is a skill's own, for when none was asked for."""
        if lang == "zh" and (self.currency or self.units == "us"):
            raise MathtaleError(
                "Chinese problems use 元 and metric units. Leave out the currency and the units."
            )
        grade = self.grade or grade
        reading, scenarios = level(grade, lang) if grade else (None, frozenset[str]())
        extra = (12 if lang == "zh" else 7) * self.spare_fact
        return Brief(
            scenarios=scenarios,
            reading=reading and Reading(reading[0], reading[1] + extra),
            units=None if lang == "zh" else self.units,
            currency=self.currency and _SIGNS[self.currency],
            spare_fact=self.spare_fact,
        )

    def roster(self, lexicon: Lexicon) -> list[Name]:
        """With the pronoun given, or the one that a known name mostly has, or else none."""
        pupils = {}
        for typed in self.names:
            found = _WITH_PRONOUN.fullmatch(typed)
            name = found[1] if found else typed
            name = name.title() if name.islower() or (name.isupper() and len(name) > 2) else name
            known = lexicon.pronouns.get(fold(name.split()[0]), "any")
            pupils[name] = _PRONOUNS.get(found[2].lower(), "any") if found else known
        return list(pupils.items())


def words(typed: Words, what: str, count: int, length: int) -> list[str]:
    """A list as people type or paste one, with no control characters and no repeats."""
    texts = [] if typed is None else [typed] if isinstance(typed, str) else typed
    if not isinstance(texts, Sequence) or not all(isinstance(text, str) for text in texts):
        raise MathtaleError(f"{what} must be text or a list of texts.")
    if sum(map(len, texts)) > 100 * count * length:
        raise MathtaleError(f"{what} is too long: the limit is {count} of {length} characters.", "limit")
    parts = (part for text in texts for part in re.split(r"[,;|，；、\r\n]", normalize("NFC", text)))
    visible = ("".join(c for c in " ".join(part.split()) if c.isprintable()).strip() for part in parts)
    return [part for part in visible if part]


def limited(found: Sequence[str], what: str, count: int, length: int) -> list[str]:
    distinct = list({word.casefold(): word for word in found}.values())
    if len(distinct) > count:
        raise MathtaleError(f"There are too many {what}s: the limit is {count}.", "limit")
    for word in distinct:
        if len(word) > length:
            raise MathtaleError(
                f"{quote(word)} is too long a {what}: the limit is {length} characters.", "limit"
            )
    return distinct


def _names(names: Words) -> tuple[str, ...]:
    if isinstance(names, str):  # a row of a spreadsheet
        names = names.replace("\t", ",")
    found = words(names, "names", MAX_NAMES, MAX_NAME_LENGTH)
    found = [re.sub(r"^(?:\d+[.)、]\s*|[-•*]\s+|and )(?=\S)", "", name) for name in found]
    spaced = (
        name.split() if re.fullmatch(r"[\u3400-\u9fff]{2,4}(?: [\u3400-\u9fff]{2,4})+", name) else [name]
        for name in found
    )
    return tuple(limited([name for names in spaced for name in names], "name", MAX_NAMES, MAX_NAME_LENGTH))
