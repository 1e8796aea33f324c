"""A trained model as a writer. The text is the model's; the answer and the steps come from the equation."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

import torch

from mathtale.algebra.solving import solve
from mathtale.algebra.tree import System
from mathtale.banks.example import Example
from mathtale.banks.tokens import capitals, detokenize, is_slot, tokenize
from mathtale.composer.draft import Draft
from mathtale.composer.placeholders import fill
from mathtale.composer.puzzle import puzzle
from mathtale.errors import MathtaleError
from mathtale.language.numbers import Numeral, digits
from mathtale.language.words import add_s, without_s
from mathtale.memory.phrases import phrases_in
from mathtale.neural.folder import bad_folder, load_writer
from mathtale.neural.model import Decoding, write_all
from mathtale.neural.numbering import Numberings


class Learned:
    def __init__(self, folder: Path, explain: bool = False, topic: int | None = None) -> None:
        card, self.model = load_writer(folder)
        self.method, self.lang, self.explain = card.method, card.lang, explain
        self.numberings = Numberings(self.model.examples)
        self.capitals = capitals(example.words for example in self.model.examples)
        self.folder = folder
        if topic is not None and not 1 <= topic <= len(self.topics()):
            raise MathtaleError(
                f"The learned topic must be from 1 to {len(self.topics())}. See: mathtale topics DIR"
            )
        self.topic = topic

    def topics(self) -> list[list[str]]:
        if not (topics := self.model.topic_words()):
            raise bad_folder(
                self.folder, "it has no learned topics. Only a topic-vae with its topic memory has."
            )
        return topics

    def topic_for(self, words: Sequence[str]) -> int | None:
        """The topic that was forced; or, with no keywords to feed, the one that ranks a word highest."""
        if self.topic or self.model.settings.topic_words:
            return self.topic and self.topic - 1
        forms = [
            form for word in words for t in tokenize(word.lower()) for form in (t, add_s(t), *without_s(t))
        ]
        topics = enumerate(self.model.topic_words())
        ranks = [(own.index(form), topic) for topic, own in topics for form in forms if form in own]
        return min(ranks)[1] if ranks else None

    def writer(self, system: System, topics: Sequence[str], ask: Sequence[str]) -> "LearnedWriter":
        return LearnedWriter(self, system, topics, ask)


class LearnedWriter:
    """The first problem is the best that beam search finds, and the others are sampled."""

    def __init__(self, learned: Learned, system: System, topics: Sequence[str], ask: Sequence[str]) -> None:
        self.learned, self.system, self.ask = learned, system, ask
        self.topics = tuple(word for topic in topics for word in topic.split())
        self.solutions = [] if system.slots else solve(system)
        self.is_first = True

    def draft(self, rng: Random) -> Draft:
        learned, model = self.learned, self.learned.model
        is_first, self.is_first = self.is_first, False
        system, solutions = fill(self.system, rng) if self.system.slots else (self.system, self.solutions)
        equation, numbers = learned.numberings.choose(self.system, system, None if is_first else rng)
        topics = self.topics or rng.choice(model.examples).topics
        example = Example(equation, topics[: model.settings.topic_words])
        sampler = None if is_first else torch.Generator().manual_seed(rng.getrandbits(63))
        decoding = Decoding(
            model.settings.beam, sampler, is_strict=True, topic=learned.topic_for(self.topics)
        )
        (tokens,) = write_all(model, [example], decoding)
        forms = {topic.lower(): topic for topic in topics if not topic.islower()}
        forms |= {slot: str(rng.randint(2, 20)) for slot in filter(is_slot, tokens)}  # one that is not used
        forms |= {slot: digits(Numeral(n.value, n.notation)) for slot, n in numbers.items()}
        return replace(
            puzzle(system, solutions, self.ask, "", phrases_in(learned.lang), rng),  # for its bare key
            text=detokenize(tokens, learned.capitals | forms, learned.lang),
            style="story",
            structure="free-text",
            wordings=(),
            witnessed=False,
            retrieved=model.explain(example, tokens) if learned.explain else None,
        )
