"""Cao et al.'s baselines, which see the equation alone: an attention GRU, and one with a graph encoder."""

from collections.abc import Sequence
from math import inf

import torch
from torch import Tensor, nn
from torch.nn import functional

from mathtale.banks.example import Example
from mathtale.banks.postfix import edges
from mathtale.neural.layers import Dropout, Embedding, State, SummedGru, attend, mean
from mathtale.neural.network import Batch, Network
from mathtale.neural.next_word import NextWord
from mathtale.neural.settings import Settings
from mathtale.neural.vocabulary import PAD


class Seq2Seq(Network):
    def __init__(self, settings: Settings, examples: Sequence[Example]) -> None:
        super().__init__(settings, examples)
        width = settings.width
        self.embedding, self.dropout = Embedding(len(self.vocabulary), width), Dropout(settings.dropout)
        self.encoder = self.new_encoder()
        self.first, self.key = nn.Linear(width, width), nn.Linear(width, width, bias=False)
        self.rnn = nn.GRU(width, width, batch_first=True)
        self.output = nn.Sequential(nn.Linear(2 * width, width), nn.Tanh(), Dropout(settings.dropout))

    def new_encoder(self) -> nn.Module:
        return SummedGru(self.settings.width)

    def read(self, vectors: Tensor, mask: Tensor, batch: Batch) -> Tensor:
        return self.encoder(vectors, mask)

    def encode(self, batch: Batch) -> State:
        ids = batch.equations
        mask = ids != PAD
        states = self.read(self.dropout(self.embedding(ids)), mask, batch)  # (batch, token, width)
        first = self.first(mean(states, mask)).float().tanh()
        return {"states": states, "keys": self.key(states), "mask": mask, "hidden": first}

    def next_word(self, tokens: Tensor, source: State, past: State) -> NextWord:
        states = run_gru(self.rnn, self.dropout(self.embedding(tokens)), source["hidden"], past)
        context = attend(states, source["keys"], source["mask"]) @ source["states"]
        return NextWord(self.output(torch.cat([states, context], -1)), self.embedding)


def run_gru(rnn: nn.GRU, inputs: Tensor, first: Tensor, past: State) -> Tensor:
    """Goes on from the state in `past`, and leaves the new one there."""
    with torch.autocast(inputs.device.type, enabled=False):
        states, last = rnn(inputs.float(), past.get("hidden", first)[None].float().contiguous())
    past["hidden"] = last[0]
    return states


class GraphEncoder(nn.Module):
    """Residual graph convolutions with max aggregation, as in Li et al.'s DeepGCNs."""

    def __init__(self, width: int, layers: int) -> None:
        super().__init__()
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(layers + 1))
        self.updates = nn.ModuleList(nn.Linear(2 * width, width) for _ in range(layers))
        self.sides = nn.Embedding(3, width)  # no operand, a left one or a right one: a - b is not b - a

    def forward(self, states: Tensor, neighbours: Tensor, sides: Tensor) -> Tensor:
        """`neighbours` is (batch, token, neighbour), padded with the token itself."""
        states = states + self.sides(sides)
        rows = neighbours + states.shape[1] * torch.arange(len(states), device=states.device)[:, None, None]
        for norm, update in zip(self.norms, self.updates, strict=False):
            normed = norm(states)
            around = functional.embedding(rows, normed.flatten(0, 1)).amax(2) - normed
            states = states + update(torch.cat([normed, around], -1)).relu()
        return self.norms[-1](states)


class DeepGcn(Seq2Seq):
    """Its graph is the equation's tree, with the places of one unknown or number linked in a chain."""

    is_portable = False
    _LAYERS, _NEIGHBOURS = 7, 5

    def new_encoder(self) -> nn.Module:
        return GraphEncoder(self.settings.width, self._LAYERS)

    def read(self, vectors: Tensor, mask: Tensor, batch: Batch) -> Tensor:
        length = mask.shape[1]
        around: list[list[list[int]]] = [[[] for _ in range(length)] for _ in batch.examples]
        sides = [[0] * length for _ in batch.examples]
        for example, own, side in zip(batch.examples, around, sides, strict=True):
            for one, other, place in edges(example.equation):
                own[one].append(other)
                own[other].append(one)
                side[other] = side[other] or place
        padded = [
            [(n + [i] * self._NEIGHBOURS)[: self._NEIGHBOURS] for i, n in enumerate(own)] for own in around
        ]
        return self.encoder(vectors, *(torch.tensor(rows, device=self.device) for rows in (padded, sides)))


class ConvEncoder(nn.Module):
    """A text as one vector: convolutions of widths 2, 3 and 4, each max-pooled."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.filters = nn.ModuleList(nn.Linear(size * width, width // 2) for size in (2, 3, 4))
        self.output = nn.Linear(3 * (width // 2), width)

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        length = vectors.shape[1]
        vectors = functional.pad(vectors * mask[..., None], (0, 0, 0, 3))
        pooled = []
        for size, apply in enumerate(self.filters, 2):
            windows = torch.cat([vectors[:, i : i + length] for i in range(size)], -1)
            pooled.append(apply(windows).masked_fill(~mask[..., None], -inf).amax(1).relu())
        return self.output(torch.cat(pooled, -1)).float().tanh()
