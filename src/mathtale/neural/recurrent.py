"""The recurrent models with attention: the LSTM baseline, MaGNET, and the solver."""

from collections.abc import Sequence
from math import inf

import torch
from torch import Tensor, nn

from mathtale.banks.example import Example
from mathtale.neural.layers import Dropout, Embedding, RecurrentEncoder, State, mean
from mathtale.neural.model import Text
from mathtale.neural.network import Batch, Network
from mathtale.neural.next_word import NextWord
from mathtale.neural.settings import Settings
from mathtale.neural.vocabulary import PAD, SLOTS, START


class Recurrent(Network):
    """An encoder for each source, and a decoder that attends to each and mixes them by a gate."""

    sources: tuple[str, ...] = ("both",)

    def __init__(self, settings: Settings, examples: Sequence[Example]) -> None:
        super().__init__(settings, examples)
        size, width, count = settings.embedding, settings.width, len(self.sources)
        self.embedding = Embedding(len(self.vocabulary), size)
        self.encoders = nn.ModuleList(
            RecurrentEncoder(size, width, settings.rnn_layers, nn.LSTM) for _ in range(count)
        )
        self.keys = nn.ModuleList(nn.Linear(width, width, bias=False) for _ in range(count))
        self.first = nn.Linear(count * width, settings.rnn_layers * width)
        self.rnn = nn.LSTM(size, width, settings.rnn_layers, batch_first=True)
        self.gate = nn.Linear((count + 1) * width, count)
        self.output = nn.Sequential(nn.Linear(2 * width, size), nn.LayerNorm(size))
        self.dropout = Dropout(settings.dropout)

    def rows(self, batch: Batch, source: str) -> Tensor:
        return batch.both if source == "both" else batch.equations if source == "equation" else batch.topics

    def encode(self, batch: Batch) -> State:
        ids = [self.rows(batch, source) for source in self.sources]
        return self.read([(self.embedding(row), row != PAD) for row in ids])

    def read(self, inputs: Sequence[tuple[Tensor, Tensor]]) -> State:
        """From each source's vectors and mask."""
        source: State = {}
        summaries = []
        for name, (vectors, mask), encoder, key in zip(
            self.sources, inputs, self.encoders, self.keys, strict=True
        ):
            states = encoder(self.dropout(vectors), mask)
            source |= {name: states, f"{name} keys": key(states), f"{name} mask": mask}
            summaries.append(mean(states, mask))
        first = self.first(torch.cat(summaries, -1)).float().tanh()
        first = first.view(-1, self.settings.rnn_layers, self.settings.width)
        return source | {"hidden": first, "cell": first}

    def next_word(self, tokens: Tensor, source: State, past: State) -> NextWord:
        before = [past.get(name, source[name]).transpose(0, 1).contiguous() for name in ("hidden", "cell")]
        with torch.autocast(tokens.device.type, enabled=False):
            states, (hidden, cell) = self.rnn(self.dropout(self.embedding(tokens)), before)
        past.update(hidden=hidden.transpose(0, 1), cell=cell.transpose(0, 1))
        contexts = []
        for name in self.sources:
            scores = (states @ source[f"{name} keys"].transpose(-1, -2)).masked_fill(
                ~source[f"{name} mask"][:, None], -inf
            )
            contexts.append(scores.softmax(-1) @ source[name])  # (batch, step, width)
        shares = self.gate(torch.cat([states, *contexts], -1)).softmax(-1)
        context = (torch.stack(contexts, -1) * shares[..., None, :]).sum(-1)
        return NextWord(self.output(self.dropout(torch.cat([states, context], -1))), self.embedding)


class Magnet(Recurrent):
    """Zhou and Huang's MaGNET, whose loss also asks for each of the equation's numbers to be told."""

    sources: tuple[str, ...] = ("equation", "topics")
    watched = SLOTS
    _ENFORCEMENT = 0.7

    def penalty(self, batch: Batch, scores: Tensor, mask: Tensor) -> Tensor | float:
        if "equation" not in self.sources:
            return 0
        is_given = torch.tensor(
            [[slot in equation for slot in SLOTS] for equation in batch.equations.tolist()]
        )
        peaks = (scores.exp() * mask[..., None]).amax(1)  # (batch, slot)
        return self._ENFORCEMENT * (1 - peaks)[is_given.to(peaks.device)].sum() / mask.sum()


class EquationMagnet(Magnet):
    sources = ("equation",)


class TopicMagnet(Magnet):
    sources = ("topics",)


class Solver(Recurrent):
    """From a text to its equation. It judges the writers, and is trained apart from them."""

    is_portable, is_scored_exactly = False, True
    sources = ("text",)

    def target(self, example: Example) -> Text:
        return example.equation

    def batch(self, examples: Sequence[Example]) -> Batch:
        nothing = self.pad([[] for _ in examples])
        return Batch(examples, [{} for _ in examples], nothing, nothing)

    def rows(self, batch: Batch, source: str) -> Tensor:
        return self.pad([[START, *self.vocabulary.encode(example.tokens)] for example in batch.examples])
