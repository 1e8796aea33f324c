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
    """Of those with the same equation, or of all if none has it, the one whose topics overlap the most."""

    phases = ()

    def __init__(self, settings: Settings, examples: Sequence[Example]) -> None:
        super().__init__(settings, examples)
        self.by_equation: dict[Text, list[Example]] = defaultdict(list)
        self.topics = {example: _tokens(example) for example in examples}
        for example in examples:
            self.by_equation[example.equation].append(example)

    def _ranked(self, example: Example) -> list[Example]:
        topics = _tokens(example)
        alike = self.by_equation.get(example.equation, self.examples)
        return sorted(alike, key=lambda other: -_overlap(topics, self.topics[other]))

    def write(self, examples: Sequence[Example], decoding: Decoding) -> list[Text]:
        texts = []
        for example in examples:
            best = self._ranked(example)[: _DRAWN_FROM if decoding.sampler else 1]
            texts.append(best[int(torch.randint(len(best), (), generator=decoding.sampler))].tokens)
        return texts

    def explain(self, example: Example, text: Text) -> list[Retrieved]:
        best = self._ranked(example)[0]
        score = round(_overlap(_tokens(example), self.topics[best]), 3)
        return [Retrieved("problem", " ".join(best.tokens), score)]


def _overlap(one: set[str], other: set[str]) -> float:
    return len(one & other) / max(len(one | other), 1)


def _tokens(example: Example) -> set[str]:
    """Words in English, and characters in Chinese."""
    return set(example.topic_tokens) - {","}
