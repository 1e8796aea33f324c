"""Trained models as writers: sample many texts, and keep one that is read back."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from random import Random

from mathtale.algebra.solving import solve
from mathtale.algebra.tree import System
from mathtale.algebra.values import Solution
from mathtale.composer.draft import Draft
from mathtale.composer.placeholders import fill
from mathtale.errors import MathtaleError, quote
from mathtale.language.grammar import language_of
from mathtale.learned.frames import requests
from mathtale.learned.free import NonePassedError, check_asking, with_key
from mathtale.learned.props import Props, values_of
from mathtale.learned.trained import HANDED_OVER_FROM, Judged, Round, Trained
from mathtale.memory.retrieval import Retrieval
from mathtale.neural.card import Candidate

_BATCH, _ROUNDS = 24, 12
_FRAME_BATCH = 8  # a model is sure of a frame, so more would be the same
_ENOUGH, _SOUND_FROM = 3, 0.7  # rounds with a sound text, to choose among
_FRAMED_FROM = 0.8  # a frame that the model is sure of is seldom wrong, so it needs less of the reader
_REPEAT = 4  # what a frame loses for each time that it has been handed over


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
        return Sampler(self, self.trained(lang), system, topics, ask, retrieval)


class Sampler:
    """Unchecked, the first problem is the best that beam search finds, and the others are sampled."""

    def __init__(
        self,
        learned: Learned,
        trained: Trained,
        system: System,
        topics: Sequence[str],
        ask: Sequence[str],
        retrieval: Retrieval,
    ) -> None:
        self.learned, self.trained, self.system, self.ask = learned, trained, system, ask
        self.topics = tuple(word for topic in topics for word in topic.split())
        self.props = Props(trained.frames, retrieval)
        self.solutions = [] if system.slots else solve(system)
        self.given: set[str] = set()
        self.endings: Counter[tuple[str, ...]] = Counter()

    def draft(self, rng: Random) -> Draft:
        learned = self.learned
        system, solutions = fill(self.system, rng) if self.system.slots else (self.system, self.solutions)
        text, candidate = (
            self._checked(system, solutions[-1], rng) if learned.is_checked else self._raw(system, rng)
        )
        self.given.add(text)
        self.endings[_ending(candidate)] += 1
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
        topics = self.topics or rng.choice(self.trained.own_topics)
        example = self.trained.request(self.system, system, topics, sampler)
        (candidate,) = self.trained.engine.write(example, self.trained.topic_for(self.topics), sampler, 1)
        return self.trained.text(candidate.tokens, example), candidate

    def framed(self, system: System, solution: Solution, rng: Random) -> Iterator[Round]:
        """Each has its own things. Placeholders keep their order."""
        kept = self.trained.request(self.system, system, (), None).numbers if self.system.slots else None
        for filling in islice(self.props.fillings(system, solution, kept, rng), _ROUNDS):
            yield Round(
                filling.request,
                self.trained.engine.write(filling.request, self.trained.topic_for(()), rng, _FRAME_BATCH),
                filling,
            )

    def free(self, system: System, rng: Random) -> Iterator[Round]:
        """Each has its own order of the numbers in the text, and later ones have fewer topic words."""
        trained = self.trained
        for turn in range(_ROUNDS):
            topics = self.topics or rng.choice(trained.own_topics)
            if turn >= _ROUNDS // 3 and len(topics) > 1:
                topics = tuple(rng.sample(topics, rng.randint(1, len(topics))))
            request = trained.request(self.system, system, topics, rng)
            yield Round(request, trained.engine.write(request, trained.topic_for(self.topics), rng, _BATCH))

    def _checked(self, system: System, solution: Solution, rng: Random) -> tuple[str, Candidate]:
        """A model that has frames keeps to them: what else of its texts fools the reader is nonsense."""
        frames, method = self.trained.frames, self.learned.method
        if frames and min(values_of(system, solution)) < 0:
            raise NonePassedError(f"{method} tells no story with a value below zero. Try --model composer.")
        rounds = self.framed(system, solution, rng) if frames else self.free(system, rng)
        if best := self._best(rounds, system):
            return best.text, best.candidate
        if frames and not requests(frames, system):
            raise NonePassedError(f"{method} has learned no story of this form. Try --model composer.")
        raise NonePassedError.by(method)

    def _best(self, rounds: Iterator[Round], system: System) -> Judged | None:
        """Of the new texts that are read back."""
        passed: list[tuple[float, Judged]] = []
        good = 0
        for batch in rounds:
            for each in self.trained.judged(batch, system, self.topics):
                is_read = each.confidence >= (_FRAMED_FROM if batch.filling else HANDED_OVER_FROM)
                if is_read and each.text not in self.given:
                    repeats = self.endings[_ending(each.candidate)]
                    cost = batch.filling.cost if batch.filling else 0
                    passed.append((each.merit - _REPEAT * repeats - cost / 2, each))
                    good += each.soundness >= _SOUND_FROM and not repeats
                    break
            if good == _ENOUGH:
                break
        return max(passed, key=lambda pair: pair[0])[1] if passed else None


def _ending(candidate: Candidate) -> tuple[str, ...]:
    """Enough to know a frame again, with or without its setting."""
    return candidate.tokens[-14:]
