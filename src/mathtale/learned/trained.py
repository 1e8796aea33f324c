"""A trained model, with the checker that reads its texts back."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from math import log
from pathlib import Path
from random import Random
from typing import NamedTuple, Protocol

from mathtale.algebra.tree import System
from mathtale.banks.example import Example
from mathtale.banks.tokens import detokenize, fold, is_slot, tokenize
from mathtale.checker.flaws import is_whole, strangers
from mathtale.checker.verdicts import Checker
from mathtale.errors import MathtaleError, train_extra
from mathtale.language.numbers import Numeral, digits
from mathtale.language.words import add_s, fix_articles, without_s
from mathtale.learned.filling import Filling
from mathtale.learned.frames import CASTS, frames_in, has_signs
from mathtale.neural import card as files
from mathtale.neural.methods import TOPIC_VAES
from mathtale.neural.numbering import Numberings
from mathtale.runtime.writing import PortableWriter

HANDED_OVER_FROM = 0.9  # stricter than a check: of many tries, some fool the reader
_READ = 10  # of a batch's texts, the most promising
_SURE_OF_A_FRAME = -0.2  # with less fluency, a model has lost its way between two frames
_STRAIN = 4  # strangers that a number out of its range is as bad as
_FLUENCY, _STRANGER, _TOPIC, _SOUND = 3, 0.6, 1.2, 3


class Engine(Protocol):
    digest: files.Digest

    def write(
        self, example: Example, topic: int | None, rng: Random | None, count: int
    ) -> list[files.Candidate]: ...


class Round(NamedTuple):
    request: Example
    candidates: Sequence[files.Candidate]
    filling: Filling | None = None


class Judged(NamedTuple):
    merit: float
    confidence: float
    soundness: float
    text: str
    candidate: files.Candidate


class Trained:
    def __init__(self, folder: Path, explain: bool = False, topic: int | None = None) -> None:
        self.folder, self.card = folder, files.check_writer(folder)
        files.check_finished(folder)
        self.engine = self._engine(explain)
        self.digest = self.engine.digest
        self.numberings = Numberings(dict(self.digest.numberings))
        self.frames = frames_in(folder)
        self.own_topics = [topics for topics in self.digest.topics if set(CASTS.values()).isdisjoint(topics)]
        if topic is not None and not 1 <= topic <= len(self.topics()):
            count = len(self.topics())
            raise MathtaleError(f"The learned topic must be from 1 to {count}. See: mathtale topics DIR")
        self.topic = topic

    def _engine(self, explain: bool) -> Engine:
        """A VAE's paths are not in its graphs."""
        has_paths = explain and self.card.method in TOPIC_VAES and (self.folder / files.EXAMPLES).exists()
        if (self.folder / files.DIGEST).exists() and not has_paths:
            return PortableWriter(self.folder, self.card)
        with train_extra():
            from mathtale.neural.writing import EagerWriter

            return EagerWriter(self.folder, explain)

    @cached_property
    def checker(self) -> Checker:
        """With the reader that was fitted to the model's bank, or else the shipped one."""
        own = self.folder / files.READER
        return Checker(own if own.is_dir() else None)

    @cached_property
    def ranks(self) -> dict[str, int]:
        return self.engine.vocabulary.ranks if isinstance(self.engine, PortableWriter) else {}

    def topics(self) -> list[list[str]]:
        if not self.digest.learned_topics:
            cause = "it has no learned topics. Only a topic-vae with its topic memory has."
            raise files.bad_folder(self.folder, cause)
        return self.digest.learned_topics

    def topic_for(self, words: Sequence[str]) -> int | None:
        """The topic that was forced; or, with no keywords to feed, the one that ranks a word highest."""
        if self.topic or self.card.settings.topic_words:
            return self.topic and self.topic - 1
        forms = [form for word in words for token in tokenize(word.lower()) for form in _forms(token)]
        topics = enumerate(self.digest.learned_topics)
        ranks = [(own.index(form), topic) for topic, own in topics for form in forms if form in own]
        return min(ranks)[1] if ranks else None

    def request(self, typed: System, system: System, topics: Sequence[str], rng: Random | None) -> Example:
        """With one order of the numbers in the text. `system` is `typed` with its placeholders filled."""
        equation, numbers = self.numberings.choose(typed, system, rng)
        in_order = (numbers[slot] for slot in sorted(numbers, key=lambda slot: int(slot[1:])))
        shown = tuple(digits(Numeral(number.value, number.notation)) for number in in_order)
        return Example(equation, tuple(topics[: self.card.settings.topic_words]), numbers=shown)

    def text(self, tokens: Sequence[str], example: Example, filling: Filling | None = None) -> str:
        forms = {topic.lower(): topic for topic in example.topics if not topic.islower()}
        forms |= {slot: str(2 + int(slot[1:])) for slot in filter(is_slot, tokens)}  # one that is not used
        comma = "" if self.card.lang == "zh" else ","
        forms |= {f"N{i}": shown.replace(",", comma) for i, shown in enumerate(example.numbers)}
        tokens, words = filling.spelling(tokens) if filling else (tokens, {})
        text = detokenize(tokens, self.digest.capitals | forms | words, self.card.lang)
        text = fix_articles(text) if filling and self.card.lang == "en" else text
        return re.sub(r"\$[\d,]+\.\d\b", r"\g<0>0", text)

    def ranked(self, batch: Round, topics: Sequence[str]) -> list[tuple[float, str, files.Candidate]]:
        """The whole texts, each with its promise, the most promising first."""
        found = []
        for tokens, candidate in {c.tokens: c for c in batch.candidates}.items():
            is_sure = candidate.fluency >= _SURE_OF_A_FRAME
            is_suited = is_sure and batch.filling.suits(tokens) if batch.filling else not has_signs(tokens)
            if is_suited and is_whole(tokens, batch.request.slots):
                text = self.text(tokens, batch.request, batch.filling)
                odd = strangers(tokens, self.ranks, self.card.lang) if self.ranks else 0
                odd += _STRAIN * batch.filling.strain(tokens) if batch.filling else 0
                promise = _FLUENCY * candidate.fluency - _STRANGER * odd + _TOPIC * _share_used(topics, text)
                found.append((promise, text, candidate))
        return sorted(found, key=lambda each: -each[0])

    def judged(self, batch: Round, system: System, topics: Sequence[str]) -> Iterator[Judged]:
        """The most promising first. Each is read only when it is asked for."""
        for promise, text, candidate in self.ranked(batch, topics)[:_READ]:
            verdict, soundness = self.checker.weigh(text, system)
            merit = promise + _SOUND * log(max(soundness, 1e-3))
            yield Judged(merit, verdict.confidence, soundness, text, candidate)


def _share_used(topics: Sequence[str], text: str) -> float:
    told = set(map(fold, tokenize(text)))
    used = [all(told.intersection(_forms(fold(token))) for token in tokenize(topic)) for topic in topics]
    return sum(used) / max(len(used), 1)


def _forms(word: str) -> tuple[str, ...]:
    return (word, add_s(word), *without_s(word))
