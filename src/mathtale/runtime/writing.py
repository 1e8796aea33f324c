"""A writer's texts for one request, from its graphs."""

from pathlib import Path
from random import Random

import numpy as np

from mathtale.banks.example import Example
from mathtale.neural.card import WORDS, Candidate, Card, read_json
from mathtale.neural.vocabulary import Vocabulary
from mathtale.problem import Retrieved
from mathtale.runtime.graphs import Arrays, Graphs

_SHOWN = 5  # of a topic's words


class PortableWriter:
    def __init__(self, folder: Path, card: Card) -> None:
        self.settings, self.graphs = card.settings, Graphs(folder)
        self.digest = self.graphs.digest
        self.vocabulary = Vocabulary(read_json(folder / WORDS, list[str]))

    def write(
        self, example: Example, topic: int | None, rng: Random | None, count: int = 1
    ) -> list[Candidate]:
        """Sampled; or with no `rng`, the best that beam search finds."""
        vocabulary, settings = self.vocabulary, self.settings
        draws = np.random.default_rng(rng.getrandbits(63) if rng else settings.seed)
        stand_ins, equation = vocabulary.stand_ins(example), vocabulary.equation(example)
        noise = draws.standard_normal((1, settings.noise_width)) * (1 if rng else settings.spread)
        inputs: Arrays = {
            "equation": np.array([equation], np.int64),
            "topics": np.array([vocabulary.topics(example, stand_ins)], np.int64),
            "noise": noise.astype(np.float32),
            "topic": np.array([-1 if topic is None else topic], np.int64),
        }
        source = self.graphs.start(inputs)
        bars = np.zeros(len(vocabulary), np.float32)
        bars[vocabulary.banned(equation, stand_ins, is_strict=True)] = -np.inf
        if rng:
            texts = self.graphs.sample(source, bars, count, draws)
        else:
            texts = self.graphs.beam(source, bars, settings.beam)[:count]
        retrieved = self._retrieved(source)
        return [
            Candidate(vocabulary.decode(tokens, stand_ins), score / (len(tokens) + 1), retrieved)
            for tokens, score in texts
        ]

    def _retrieved(self, source: Arrays) -> list[Retrieved]:
        if "topic" in source:
            topic = int(source["topic"][0])
            return [
                Retrieved(f"topic {topic + 1}", " ".join(self.digest.learned_topics[topic][:_SHOWN]), 1.0)
            ]
        memories = [name.removeprefix("found ") for name in source if name.startswith("found ")]
        return [
            Retrieved(name, self.vocabulary.shown(item), round(score, 3))
            for name in memories
            for item, score in zip(
                *(source[f"{part} {name}"][0].tolist() for part in ("found", "scores")), strict=True
            )
        ]
