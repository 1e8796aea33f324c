"""From a request to problems."""

import os
import re
import secrets
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING
from unicodedata import normalize

from mathtale.algebra.parsing import parse
from mathtale.algebra.printing import show_system
from mathtale.algebra.tree import Op, Slot, System, Unary
from mathtale.algebra.values import show_value
from mathtale.composer.draft import Draft
from mathtale.composer.writer import Writer
from mathtale.errors import MathtaleError, quote, train_extra
from mathtale.language.grammar import language_of
from mathtale.memory.chinese_retrieval import ChineseRetrieval
from mathtale.memory.lexicon import fold
from mathtale.memory.retrieval import Retrieval
from mathtale.memory.store import Memory, built_in, load
from mathtale.neural.methods import METHODS
from mathtale.problem import Problem

if TYPE_CHECKING:
    from mathtale.learned import Learned

MAX_PROBLEMS = 10_000
MAX_TOPICS = 20
MAX_TOPIC_LENGTH = 80
MODEL = "composer"
_LANGUAGES = {"en": r"en([ _]\w+)*|eng(lish)?|英[文语]", "zh": r"zh([ _]\w+)*|cn|chinese|(简体)?中文|汉语"}
_RETRIEVALS = {"en": Retrieval, "zh": ChineseRetrieval}
_TRIES = 25  # for a text that has not come before

Words = str | Sequence[str] | None


def generate(
    equation: str,
    *,
    topic: Words = None,
    n: int = 1,
    seed: int | None = None,
    lang: str | None = None,
    model: str | PathLike[str] = MODEL,
    ask: Words = None,
    memory: str | PathLike[str] | None = None,
    unchecked: bool = False,
    explain: bool = False,
    learned_topic: int | None = None,
) -> list[Problem]:
    """Write `n` different word problems for an equation, or as many as there are if that is fewer.

    `topic` is a word, words separated by commas, or a list; Chinese ones select Chinese, unless `lang` says
    "en" or "zh". The same `seed` gives the same problems; without
    one, a seed is drawn and recorded in each problem. `ask` names the unknowns to ask for, and `memory` a
    folder of your own scenarios and wordings. `model` may be a folder made by `mathtale train`; its texts may
    be wrong, so it needs `unchecked=True`, and with `explain` each problem says what the model retrieved.
    `learned_topic` forces one of a topic-vae's topics, by its number.
    Bad input raises MathtaleError.
    """
    if not isinstance(memory, str | PathLike | None):
        raise MathtaleError("memory must be the path of a folder.")
    folder = None if memory is None else Path(memory)
    settings = Settings.checked(
        n=n,
        seed=seed,
        model=model,
        memory=folder,
        unchecked=unchecked,
        explain=explain,
        learned_topic=learned_topic,
    )
    return list(Job(equation, topic, lang, ask, settings).problems())


@dataclass(frozen=True)
class Settings:
    """What all requests of one run share."""

    n: int
    seed: int
    own: Mapping[str, Memory]  # by language, if there is a memory folder
    learned: "Learned | None" = None  # or else the composer writes

    @classmethod
    def checked(
        cls,
        *,
        n: int,
        seed: int | None,
        model: str | PathLike[str],
        memory: Path | None,
        unchecked: bool = False,
        explain: bool = False,
        learned_topic: int | None = None,
    ) -> "Settings":
        if not _is_whole(n) or not 1 <= n <= MAX_PROBLEMS:
            raise MathtaleError(f"n must be a whole number from 1 to {MAX_PROBLEMS:,}.", "limit")
        if seed is not None and not (_is_whole(seed) and abs(seed) < 2**64):
            raise MathtaleError("The seed must be a whole number of at most 64 bits.")
        if model == MODEL and explain:
            raise MathtaleError("--explain shows what a trained model retrieved. Give one with --model DIR.")
        if learned_topic is not None and (model == MODEL or not _is_whole(learned_topic)):
            raise MathtaleError(
                "--learned-topic takes the number of a topic of a trained topic-vae, with --model DIR."
            )
        learned = None if model == MODEL else _learned(model, memory, unchecked, explain, learned_topic)
        own = {lang: load(memory, lang) for lang in _LANGUAGES if memory}
        return cls(int(n), secrets.randbelow(10**6) if seed is None else int(seed), own, learned)

    def memory(self, lang: str) -> Memory:
        return self.own.get(lang) or built_in(lang)


def _learned(
    model: str | PathLike[str], memory: Path | None, unchecked: bool, explain: bool, topic: int | None
) -> "Learned":
    if not isinstance(model, str | PathLike) or not model or not os.path.isdir(model):  # noqa: PTH112
        raise MathtaleError(
            f'There is no model {quote(str(model))}. Use "{MODEL}", or a folder made by train.'
        )
    if isinstance(model, str) and model in METHODS:  # these names are kept for models that ship
        raise MathtaleError(f"There is no model {quote(model)} built in. For the folder, write {model}/.")
    if not unchecked:
        raise MathtaleError(
            "A trained model's problems often do not match the equation. Add --unchecked to see them."
        )
    if memory:
        raise MathtaleError("A memory folder is for the composer, not for a trained model.")
    with train_extra():
        from mathtale.learned import Learned

        return Learned(Path(model), explain, topic)


class Job:
    """One request. Making it checks the input; its problems then come one at a time."""

    def __init__(self, equation: str, topic: Words, lang: str | None, ask: Words, settings: Settings) -> None:
        if not isinstance(equation, str):
            raise MathtaleError('The equation must be text, such as "3*8+5".')
        self.settings = settings
        asked_in = language(lang, settings)
        self.topics = topic_words(topic)
        self.lang = asked_in or language_of(" ".join(self.topics))
        self.system = parse(equation)
        if not any(isinstance(node, Op | Unary) for node in self.system.nodes()):
            what = "placeholder" if any(isinstance(node, Slot) for node in self.system.nodes()) else "number"
            cause = f"{quote(equation)} is a lone {what}, with nothing to work out."
            raise MathtaleError(f"{cause} Write an equation such as 3*8+5.", "empty")
        self.retrieval = _RETRIEVALS[self.lang].of(self.topics, settings.memory(self.lang))
        asked, learned = _asked(ask, self.system), settings.learned
        self.writer = (
            learned.writer(self.system, self.topics, asked)
            if learned
            else Writer(self.system, self.retrieval, asked)
        )

    @property
    def reading(self) -> str:
        return show_system(self.system)

    def drafts(self) -> Iterator[Draft]:
        texts = set()
        for index in range(self.settings.n):
            # Random hashes a string with SHA-512. The request is in it so that the rows of a file differ.
            rng = Random(repr((self.settings.seed, index, self.reading, self.topics)).encode())
            drafts = (self.writer.draft(rng) for _ in range(_TRIES))
            if (draft := next((draft for draft in drafts if draft.text not in texts), None)) is None:
                return
            texts.add(draft.text)
            yield draft

    def problems(self, id: str | int | None = None) -> Iterator[Problem]:
        for index, draft in enumerate(self.drafts()):
            yield Problem(
                id=id,
                index=index,
                seed=self.settings.seed,
                text=draft.text,
                equation=show_system(draft.system),
                solution={name: show_value(value) for name, value in draft.solution.items()},
                answers=draft.answers,
                steps=draft.steps,
                topic=list(self.topics),
                topic_unused=self.unused(draft),
                lang=self.lang,
                model=self.settings.learned.method if self.settings.learned else MODEL,
                style=draft.style,
                structure=draft.structure,
                assurance="constructed" if draft.witnessed else "unchecked",
                reply=draft.reply,
                retrieved=draft.retrieved,
            )

    def unused(self, draft: Draft) -> list[str]:
        text = " ".join([draft.text, *draft.subjects])
        shares = zip(self.retrieval.all_topics, self.retrieval.coverage(text), strict=True)
        used = {topic.source for topic, share in shares if share > 0.5}
        return [topic for topic in self.topics if topic not in used]


def language(lang: str | None, settings: Settings) -> str | None:
    """The code of the language asked for, or of the only one that the writer knows."""
    only = settings.learned.lang if settings.learned else None
    if lang is None or (isinstance(lang, str) and not lang.strip()):
        return only
    known = [only] if only else list(_LANGUAGES)
    for code in known:
        if isinstance(lang, str) and re.fullmatch(_LANGUAGES[code], fold(lang).strip()):
            return code
    choices = " or ".join(f'"{code}"' for code in known)
    raise MathtaleError(f"The language {quote(str(lang))} is not available. Use {choices}.", "language")


def topic_words(topic: Words) -> list[str]:
    topics = list({word.casefold(): word for word in _words(topic, "topic")}.values())
    if len(topics) > MAX_TOPICS:
        raise MathtaleError(f"There are too many topics: the limit is {MAX_TOPICS}.", "limit")
    for word in topics:
        if len(word) > MAX_TOPIC_LENGTH:
            raise MathtaleError(
                f"{quote(word)} is too long a topic: the limit is {MAX_TOPIC_LENGTH} characters.", "limit"
            )
    return topics


def _words(words: Words, what: str) -> list[str]:
    texts = [] if words is None else [words] if isinstance(words, str) else words
    if not isinstance(texts, Sequence) or not all(isinstance(text, str) for text in texts):
        raise MathtaleError(f"{what} must be text or a list of texts.")
    if sum(map(len, texts)) > 100 * MAX_TOPICS * MAX_TOPIC_LENGTH:
        raise MathtaleError(
            f"{what} is too long: the limit is {MAX_TOPICS} of {MAX_TOPIC_LENGTH} characters.", "limit"
        )
    parts = (part for text in texts for part in re.split(r"[,;|，；、\r\n]", normalize("NFC", text)))
    visible = ("".join(c for c in " ".join(part.split()) if c.isprintable()).strip() for part in parts)
    return [part for part in visible if part]


def _asked(ask: Words, system: System) -> list[str]:
    unknowns = [*system.unknowns, *(["remainder"] if system.division else [])]
    names = _words(ask, "ask")
    for name in names:
        if name not in unknowns:
            raise MathtaleError(f"Cannot ask for {quote(name)}: the unknowns are {', '.join(unknowns)}.")
    return [name for name in unknowns if name in names or not names]


def _is_whole(value: object) -> bool:
    return hasattr(value, "__index__") and not isinstance(value, bool)
