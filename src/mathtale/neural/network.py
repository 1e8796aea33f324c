"""An encoder and a decoder over our own vocabulary: the base of all the models but lookup and GPT-2."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from mathtale.banks.example import Example
from mathtale.neural.layers import State
from mathtale.neural.model import Decoding, Model, Text
from mathtale.neural.next_word import NextWord
from mathtale.neural.padding import padded, squeezed
from mathtale.neural.search import search
from mathtale.neural.settings import Settings
from mathtale.neural.vocabulary import BLANKS, END, KINDS, PAD, START, StandIns, Vocabulary


class Batch(NamedTuple):
    examples: Sequence[Example]
    stand_ins: list[StandIns]
    equations: Tensor  # (batch, token)
    topics: Tensor

    @property
    def both(self) -> Tensor:
        ids = torch.cat([self.topics, self.equations], 1)
        return squeezed(ids != PAD, ids)[0]


class Network(Model):
    is_portable = True
    watched: Sequence[int] = ()  # the words whose scores `penalty` gets

    def __init__(self, settings: Settings, examples: Sequence[Example]) -> None:
        super().__init__(settings, examples)
        self.vocabulary = Vocabulary.of(
            examples, KINDS * settings.number_kinds + BLANKS * settings.exact_logic
        )
        self.longest = max(len(self.target(example)) for example in examples) + 10

    def encode(self, batch: Batch) -> State:
        raise NotImplementedError

    def next_word(self, tokens: Tensor, source: State, past: State) -> NextWord:
        raise NotImplementedError

    def decode(self, tokens: Tensor, source: State, past: State) -> Tensor:
        return self.next_word(tokens, source, past).scores()

    def source(self, batch: Batch, decoding: Decoding) -> State:
        """What a text is written from."""
        return self.encode(batch)

    def inputs(self) -> State:
        batch = self.batch(self.examples[:1])
        return {"equation": batch.equations, "topics": batch.topics}

    def start(self, inputs: State) -> State:
        return self.encode(Batch((), [], inputs["equation"], inputs["topics"]))

    def pad(self, rows: Sequence[Sequence[int]]) -> Tensor:
        return padded(rows, self.device)

    def batch(self, examples: Sequence[Example]) -> Batch:
        vocabulary = self.vocabulary
        draw = (lambda: torch.rand(()).item()) if self.training else None
        stand_ins = [vocabulary.stand_ins(example, draw) for example in examples]
        equations, topics = map(vocabulary.equation, examples), map(vocabulary.topics, examples, stand_ins)
        return Batch(examples, stand_ins, self.pad(list(equations)), self.pad(list(topics)))

    def forward(self, examples: Sequence[Example], phase: str) -> Tensor:
        batch = self.batch(examples)
        return self.loss(batch, self.encode(batch))

    def loss(self, batch: Batch, source: State) -> Tensor:
        pairs = zip(batch.examples, batch.stand_ins, strict=True)
        texts = self.pad([[START, *self.vocabulary.encode(self.target(e), own), END] for e, own in pairs])
        next_word, wanted = self.next_word(texts[:, :-1], source, {}), texts[:, 1:]
        watched = torch.tensor(self.watched, dtype=torch.long, device=self.device).expand(*wanted.shape, -1)
        scores, mean = next_word.scores_of(torch.cat([wanted[..., None], watched], -1))
        smoothing = self.settings.smoothing * self.training
        losses = -(1 - smoothing) * scores[..., 0] - smoothing * mean[..., 0]
        return losses[wanted != PAD].mean() + self.penalty(batch, scores[..., 1:], wanted != PAD)

    def penalty(self, batch: Batch, scores: Tensor, mask: Tensor) -> Tensor | float:
        return 0

    def write(self, examples: Sequence[Example], decoding: Decoding) -> list[Text]:
        batch = self.batch(examples)
        banned = torch.zeros(len(examples), len(self.vocabulary), dtype=torch.bool, device=self.device)
        for row, own, equation in zip(banned, batch.stand_ins, batch.equations.tolist(), strict=True):
            row[self.vocabulary.banned(equation, own, decoding.is_strict)] = True
        texts = search(
            self.decode, self.source(batch, decoding), banned, decoding.beam, self.longest, decoding.sampler
        )
        return [self.vocabulary.decode(text, own) for text, own in zip(texts, batch.stand_ins, strict=True)]
