"""An encoder and a decoder over our own vocabulary: the base of all the models but lookup and GPT-2."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from mathtale.banks.example import Example
from mathtale.neural.layers import State
from mathtale.neural.model import Decoding, Model, Text
from mathtale.neural.search import search
from mathtale.neural.settings import Settings
from mathtale.neural.vocabulary import END, PAD, SLOTS, STAND_INS, START, StandIns, Vocabulary, padded


class Batch(NamedTuple):
    examples: Sequence[Example]
    stand_ins: list[StandIns]
    equations: list[list[int]]
    topics: list[list[int]]  # each after START, so that none is empty


class Network(Model):
    def __init__(self, settings: Settings, examples: Sequence[Example]) -> None:
        super().__init__(settings, examples)
        self.vocabulary = Vocabulary(examples)
        self.longest = max(len(self.target(example)) for example in examples) + 10

    def encode(self, batch: Batch) -> State:
        raise NotImplementedError

    def decode(self, tokens: Tensor, source: State, past: State) -> Tensor:
        """Log-probabilities of each next token, (batch, step, word). Adds the steps to `past`."""
        raise NotImplementedError

    def source(self, batch: Batch, decoding: Decoding) -> State:
        """What a text is written from."""
        return self.encode(batch)

    def pad(self, rows: Sequence[Sequence[int]]) -> Tensor:
        return padded(rows, self.device)

    def batch(self, examples: Sequence[Example]) -> Batch:
        vocabulary = self.vocabulary
        stand_ins = [vocabulary.stand_ins(example, self.training) for example in examples]
        topics = [
            [START, *vocabulary.encode(e.topic_tokens, own)]
            for e, own in zip(examples, stand_ins, strict=True)
        ]
        return Batch(examples, stand_ins, [vocabulary.encode(e.equation) for e in examples], topics)

    def forward(self, examples: Sequence[Example], phase: str) -> Tensor:
        batch = self.batch(examples)
        return self.loss(batch, self.encode(batch))

    def loss(self, batch: Batch, source: State) -> Tensor:
        pairs = zip(batch.examples, batch.stand_ins, strict=True)
        texts = self.pad([[START, *self.vocabulary.encode(self.target(e), own), END] for e, own in pairs])
        scores, wanted = self.decode(texts[:, :-1], source, {}), texts[:, 1:]
        smoothing = self.settings.smoothing * self.training
        losses = -(1 - smoothing) * scores.gather(-1, wanted[..., None])[..., 0] - smoothing * scores.mean(-1)
        return losses[wanted != PAD].mean() + self.penalty(batch, scores, wanted != PAD)

    def penalty(self, batch: Batch, scores: Tensor, mask: Tensor) -> Tensor | float:
        return 0

    def write(self, examples: Sequence[Example], decoding: Decoding) -> list[Text]:
        batch = self.batch(examples)
        banned = torch.zeros(len(examples), len(self.vocabulary), dtype=torch.bool, device=self.device)
        banned[:, : (SLOTS if decoding.is_strict else STAND_INS).stop] = True
        for row, own, equation in zip(banned, batch.stand_ins, batch.equations, strict=True):
            row[[END, *own.values(), *(token for token in equation if token in SLOTS)]] = False
        texts = search(
            self.decode, self.source(batch, decoding), banned, decoding.beam, self.longest, decoding.sampler
        )
        return [self.vocabulary.decode(text, own) for text, own in zip(texts, batch.stand_ins, strict=True)]
