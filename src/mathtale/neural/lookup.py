"""The baseline that learns nothing: it returns a training problem."""

from collections import defaultdict
from collections.abc import Sequence

import torch

from mathtale.banks.example import Example
from mathtale.neural.model import Decoding, Model, Text
from mathtale.neural.settings import Settings
from mathtale.problem import Retrieved

_DRAWN_FROM = 30


class Lookup(Model):
    """Of those with the same equation, or of all if none has it, the one that shares the most topic words."""

    phases = ()

    def __init__(self, settings: Settings, examples: Sequence[Example]) -> None:
        super().__init__(settings, examples)
        self.by_equation: dict[Text, list[Example]] = defaultdict(list)
        for example in examples:
            self.by_equation[example.equation].append(example)

    def _ranked(self, example: Example) -> list[Example]:
        topics = {topic.lower() for topic in example.topics}
        alike = self.by_equation.get(example.equation, self.examples)
        return sorted(alike, key=lambda other: -len(topics.intersection(other.topics)))

    def write(self, examples: Sequence[Example], decoding: Decoding) -> list[Text]:
        texts = []
        for example in examples:
            best = self._ranked(example)[: _DRAWN_FROM if decoding.sampler else 1]
            texts.append(best[int(torch.randint(len(best), (), generator=decoding.sampler))].tokens)
        return texts

    def explain(self, example: Example) -> list[Retrieved]:
        best = self._ranked(example)[0]
        return [Retrieved("problem", " ".join(best.tokens), len(set(example.topics) & set(best.topics)))]
