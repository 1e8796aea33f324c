"""From a request to problems."""

import re
import secrets
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from random import Random

from mathtale.algebra.parsing import parse
from mathtale.algebra.printing import show_system
from mathtale.algebra.tree import Op, Slot, System, Unary
from mathtale.algebra.values import show_value
from mathtale.composer.draft import Draft
from mathtale.composer.writer import Writer
from mathtale.errors import MathtaleError, quote
from mathtale.language.grammar import language_of
from mathtale.learned.choosing import open_writer
from mathtale.learned.endpoint import Address
from mathtale.learned.free import FreeWriter, NonePassedError
from mathtale.memory.chinese_retrieval import ChineseRetrieval
from mathtale.memory.lexicon import fold
from mathtale.memory.retrieval import Retrieval
from mathtale.memory.store import Memory, built_in, load
from mathtale.options import Options, Words, limited, words
from mathtale.problem import Problem

MAX_PROBLEMS = 10_000
MAX_TOPICS = 20
MAX_TOPIC_LENGTH = 80
MODEL = "composer"
_LANGUAGES = {"en": r"en([ _]\w+)*|eng(lish)?|英[文语]", "zh": r"zh([ _]\w+)*|cn|chinese|(简体)?中文|汉语"}
_RETRIEVALS = {"en": Retrieval, "zh": ChineseRetrieval}
TRIES = 25  # for a text that has not come before
_PLAIN, _NOWHERE = Options(), Address()


@dataclass(frozen=True)
class Settings:
    """What all requests of one run share."""

    n: int
    seed: int
    own: Mapping[str, Memory]  # by language, if there is a memory folder
    learned: FreeWriter | None = None  # or else the composer writes
    options: Options = _PLAIN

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
        llm: Address = _NOWHERE,
        options: Options = _PLAIN,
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
        if model != MODEL and replace(options, grade=None, carrying=None) != _PLAIN:
            raise MathtaleError(
                "Names, units, currency and a spare fact are for the composer, not a trained model."
            )
        if model != MODEL and memory:
            raise MathtaleError("A memory folder is for the composer, not for a trained model.")
        if model != "llm" and llm != _NOWHERE:
            raise MathtaleError("--llm-url and --llm-model are for --model llm.")
        learned = None if model == MODEL else open_writer(model, not unchecked, explain, learned_topic, llm)
        own = {lang: load(memory, lang) for lang in _LANGUAGES if memory}
        return cls(int(n), secrets.randbelow(10**6) if seed is None else int(seed), own, learned, options)

    def memory(self, lang: str) -> Memory:
        return self.own.get(lang) or built_in(lang)

    def retrieval(self, topics: Sequence[str], lang: str) -> Retrieval:
        return _RETRIEVALS[lang].of(topics, self.memory(lang))


class Job:
    """One request. Making it checks the input; its problems then come one at a time."""

    def __init__(
        self, equation: str | None, topic: Words, lang: str | None, ask: Words, settings: Settings
    ) -> None:
        self.settings = settings
        asked_in = language(lang, settings)
        self.topics = topic_words(topic)
        self.lang = asked_in or language_of(" ".join([*self.topics, *settings.options.names]))
        self.system = read_equation(equation)
        asked, brief = asked_for(ask, self.system), settings.options.brief(self.lang)
        self.retrieval = settings.retrieval(self.topics, self.lang)
        self.roster = settings.options.roster(self.retrieval.memory.lexicon)
        self.writer = (
            settings.learned.writer(self.system, self.topics, asked, self.retrieval)
            if settings.learned
            else Writer(self.system, self.retrieval, asked, brief)
        )

    @property
    def reading(self) -> str:
        return show_system(self.system)

    def drafts(self) -> Iterator[Draft]:
        texts = set()
        for index in range(self.settings.n):
            # Random hashes a string with SHA-512. The request is in it so that the rows of a file differ.
            rng = Random(repr((self.settings.seed, index, self.reading, self.topics)).encode())
            if self.roster:
                self.retrieval.seat(rng.sample(self.roster, len(self.roster)))
            drafts = (self.writer.draft(rng) for _ in range(TRIES))
            try:
                draft = next((draft for draft in drafts if draft.text not in texts), None)
            except NonePassedError:
                if not index:
                    raise
                draft = None
            if draft is None:
                return
            texts.add(draft.text)
            yield draft

    def problems(self, id: str | int | None = None) -> Iterator[Problem]:
        for index, draft in enumerate(self.drafts()):
            yield replace(as_problem(draft, index, self.topics, self.retrieval, self.settings), id=id)


def as_problem(
    draft: Draft, index: int, topics: Sequence[str], retrieval: Retrieval, settings: Settings
) -> Problem:
    return Problem(
        index=index,
        seed=settings.seed,
        text=draft.text,
        equation=show_system(draft.system),
        solution={name: show_value(value) for name, value in draft.solution.items()},
        answers=draft.answers,
        steps=draft.steps,
        topic=list(topics),
        topic_unused=unused(draft, topics, retrieval),
        lang=retrieval.grammar.CODE,
        model=settings.learned.method if settings.learned else MODEL,
        style=draft.style,
        structure=draft.structure,
        assurance=draft.assurance,
        reply=draft.reply,
        retrieved=draft.retrieved,
    )


def unused(draft: Draft, topics: Sequence[str], retrieval: Retrieval) -> list[str]:
    shares = retrieval.coverage(" ".join([draft.text, *draft.subjects]))
    used = {topic.source for topic, share in zip(retrieval.all_topics, shares, strict=True) if share > 0.5}
    return [topic for topic in topics if topic not in used]


def language(lang: str | None, settings: Settings) -> str | None:
    """The code of the language asked for, or of the only one that the writer knows."""
    known = settings.learned.langs if settings.learned else tuple(_LANGUAGES)
    if lang is None or (isinstance(lang, str) and not lang.strip()):
        return known[0] if len(known) == 1 else None
    for code in known:
        if isinstance(lang, str) and re.fullmatch(_LANGUAGES[code], fold(lang).strip()):
            return code
    choices = " or ".join(f'"{code}"' for code in known)
    raise MathtaleError(f"The language {quote(str(lang))} is not available. Use {choices}.", "language")


def topic_words(topic: Words) -> list[str]:
    limits = MAX_TOPICS, MAX_TOPIC_LENGTH
    return limited(words(topic, "topic", *limits), "topic", *limits)


def read_equation(equation: object) -> System:
    if not isinstance(equation, str):
        raise MathtaleError('The equation must be text, such as "3*8+5".')
    system = parse(equation)
    if not any(isinstance(node, Op | Unary) for node in system.nodes()):
        what = "placeholder" if any(isinstance(node, Slot) for node in system.nodes()) else "number"
        cause = f"{quote(equation)} is a lone {what}, with nothing to work out."
        raise MathtaleError(f"{cause} Write an equation such as 3*8+5.", "empty")
    return system


def asked_for(ask: Words, system: System) -> list[str]:
    unknowns = [*system.unknowns, *(["remainder"] if system.division else [])]
    names = words(ask, "ask", MAX_TOPICS, MAX_TOPIC_LENGTH)
    for name in names:
        if name not in unknowns:
            raise MathtaleError(f"Cannot ask for {quote(name)}: the unknowns are {', '.join(unknowns)}.")
    return [name for name in unknowns if name in names or not names]


def _is_whole(value: object) -> bool:
    return hasattr(value, "__index__") and not isinstance(value, bool)
