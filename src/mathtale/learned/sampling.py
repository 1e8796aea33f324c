"""Trained models as writers: sample many texts, and keep one that is read back."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random

from mathtale.algebra.solving import solve
from mathtale.algebra.tree import System
from mathtale.composer.draft import Draft
from mathtale.composer.placeholders import fill
from mathtale.errors import MathtaleError, quote
from mathtale.language.grammar import language_of
from mathtale.learned.free import NonePassedError, check_asking, with_key
from mathtale.learned.trained import HANDED_OVER_FROM, Judged, Trained
from mathtale.memory.retrieval import Retrieval
from mathtale.neural.card import Candidate

_BATCH, _ROUNDS = 24, 12
_ENOUGH = 3  # rounds with a text that passes, to choose among


class Learned:
    """One model, or one for each language. Each is loaded when it is first needed."""

    def __init__(
        self, method: str, folders: Mapping[str, Path], is_checked: bool, explain: bool, topic: int | None
    ) -> None:
        self.method, self.folders, self.langs = method, folders, tuple(folders)
        self.is_checked, self.explain, self.topic = is_checked, explain, topic
        self.loaded: dict[str, Trained] = {}
        if len(folders) == 1 or topic is not None:  # so that a fault shows before the first request
            self.trained(self.langs[0])

    def trained(self, lang: str) -> Trained:
        if lang not in self.loaded:
            self.loaded[lang] = Trained(self.folders[lang], self.explain, self.topic)
        return self.loaded[lang]

    def writer(
        self, system: System, topics: Sequence[str], ask: Sequence[str], retrieval: Retrieval
    ) -> "Sampler":
        lang = retrieval.grammar.CODE
        if self.is_checked:
            check_asking(system, ask)
            if lang == "en" and (foreign := [topic for topic in topics if language_of(topic) != lang]):
                raise MathtaleError(
                    f"{self.method} cannot write English about {quote(foreign[0])}.", "language"
                )
        return Sampler(self, self.trained(lang), system, topics, ask)


class Sampler:
    """Unchecked, the first problem is the best that beam search finds, and the others are sampled."""

    def __init__(
        self, learned: Learned, trained: Trained, system: System, topics: Sequence[str], ask: Sequence[str]
    ) -> None:
        self.learned, self.trained, self.system, self.ask = learned, trained, system, ask
        self.topics = tuple(word for topic in topics for word in topic.split())
        self.solutions = [] if system.slots else solve(system)
        self.given: set[str] = set()

    def draft(self, rng: Random) -> Draft:
        learned = self.learned
        system, solutions = fill(self.system, rng) if self.system.slots else (self.system, self.solutions)
        text, candidate = self._checked(system, rng) if learned.is_checked else self._raw(system, rng)
        self.given.add(text)
        return with_key(
            text,
            self.trained.card.lang,
            (system, solutions),
            self.ask,
            rng,
            is_checked=learned.is_checked,
            retrieved=candidate.retrieved if learned.explain else None,
        )

    def _raw(self, system: System, rng: Random) -> tuple[str, Candidate]:
        sampler = rng if self.given else None
        topics = self.topics or rng.choice(self.trained.digest.topics)
        example = self.trained.request(self.system, system, topics, sampler)
        (candidate,) = self.trained.engine.write(example, self.trained.topic_for(self.topics), sampler, 1)
        return self.trained.text(candidate.tokens, example), candidate

    def _checked(self, system: System, rng: Random) -> tuple[str, Candidate]:
        """Each round has its own order of the numbers in the text, and later ones have fewer topic words."""
        trained = self.trained
        passed: list[Judged] = []
        for turn in range(_ROUNDS):
            topics = self.topics or rng.choice(trained.digest.topics)
            if turn >= _ROUNDS // 3 and len(topics) > 1:
                topics = tuple(rng.sample(topics, rng.randint(1, len(topics))))
            example = trained.request(self.system, system, topics, rng)
            candidates = trained.engine.write(example, trained.topic_for(self.topics), rng, _BATCH)
            fresh = [c for c in candidates if trained.text(c.tokens, example) not in self.given]
            judged = trained.judged(fresh, example, system, self.topics)
            passed += filter(None, [next((j for j in judged if j.confidence >= HANDED_OVER_FROM), None)])
            if len(passed) == _ENOUGH:
                break
        if not passed:
            raise NonePassedError.by(self.learned.method)
        best = max(passed, key=lambda each: each.merit)
        return best.text, best.candidate
