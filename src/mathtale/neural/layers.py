"""The layers that the models share. A mask is True where a token is real."""

from math import inf
from typing import Any, TypeAlias

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from mathtale.neural.padding import Packing, is_traced
from mathtale.neural.settings import Settings

State: TypeAlias = dict[str, Tensor]  # each with the batch first, so that search can pick rows


class Embedding(nn.Module):
    """Also the output layer, which is tied to it."""

    def __init__(self, size: int, width: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(size, width) * width**-0.5)

    def forward(self, ids: Tensor) -> Tensor:
        return functional.embedding(ids, self.weight) * float(self.weight.shape[1] ** 0.5)

    def logits(self, states: Tensor) -> Tensor:
        return functional.linear(states, self.weight).float()


def placed(vectors: Tensor, start: int = 0) -> Tensor:
    """With sinusoidal positions added."""
    _, length, width = vectors.shape
    rates = 10_000 ** (-torch.arange(0, width, 2, device=vectors.device) / width)
    angles = torch.arange(start, start + length, device=vectors.device)[:, None] * rates
    return vectors + torch.cat([angles.sin(), angles.cos()], -1)


def mean(vectors: Tensor, mask: Tensor) -> Tensor:
    return (vectors * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


class Dropout(nn.Module):
    """Draws eight choices with each random number: on a CPU, nn.Dropout takes a sixth of a training step."""

    def __init__(self, share: float) -> None:
        super().__init__()
        self.dropped = min(round(share * 256), 255)

    def forward(self, vectors: Tensor) -> Tensor:
        if not (self.training and self.dropped):
            return vectors
        count = vectors.numel()
        bits = torch.empty(-(-count // 8), dtype=torch.long, device=vectors.device).random_(-(2**63), None)
        is_kept = bits.view(torch.uint8)[:count].view(vectors.shape) >= self.dropped
        return vectors * is_kept.to(vectors.dtype).mul_(256 / (256 - self.dropped))


class FeedForward(nn.Sequential):
    def __init__(self, width: int, inner: int, dropout: float) -> None:
        super().__init__(
            nn.LayerNorm(width), nn.Linear(width, inner), nn.ReLU(), nn.Linear(inner, width), Dropout(dropout)
        )


class Attention(nn.Module):
    def __init__(self, width: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.heads = heads
        self.query, self.key_value = nn.Linear(width, width), nn.Linear(width, 2 * width)
        self.output = nn.Sequential(nn.Linear(width, width), Dropout(dropout))

    def forward(self, states: Tensor, pairs: Tensor, mask: Tensor | None) -> Tensor:
        """`pairs` come from `key_value`, so that a decoder can keep them."""
        return self.output(self.mix(self.query(states), pairs, mask))

    def within(self, packed: Tensor, packing: Packing) -> Tensor:
        queries, pairs = packing.spread(self.query(packed)), packing.spread(self.key_value(packed))
        return self.output(packing.packed(self.mix(queries, pairs, packing.mask[:, None, None])))

    def mix(self, queries: Tensor, pairs: Tensor, mask: Tensor | None) -> Tensor:
        parts = (queries, *pairs.split(self.query.out_features, -1))
        if is_traced():
            bias = None if mask is None else torch.where(mask, 0, -inf).expand(-1, -1, queries.shape[1], -1)
            return _Fused.apply(*parts, bias, self.heads)  # type: ignore[no-untyped-call]
        query, key, value = (part.unflatten(-1, (self.heads, -1)).transpose(1, 2) for part in parts)
        # Written out, because the fused kernel's backward pass is several times slower on a CPU in bfloat16.
        scores = (query * query.shape[-1] ** -0.5) @ key.transpose(-1, -2)  # (batch, head, step, key)
        if mask is not None:
            scores = scores + torch.where(mask, 0, -inf).to(scores.dtype)
        return (scores.softmax(-1) @ value).transpose(1, 2).flatten(2)


class _Fused(torch.autograd.Function):
    """In an exported graph, ONNX Runtime's own attention. Tracing needs only the shape of its result."""

    @staticmethod
    def forward(context: Any, query: Tensor, *others: Any) -> Tensor:
        return query.clone()

    @staticmethod
    def symbolic(graph: Any, query: Any, key: Any, value: Any, bias: Any, heads: int) -> Any:
        nothing = graph.op("prim::Constant").setType(torch.OptionalType.ofTensor())
        more = [] if bias is None else [nothing, nothing, bias]
        fused = graph.op("com.microsoft::MultiHeadAttention", query, key, value, *more, num_heads_i=heads)
        return fused.setType(query.type())


class _Layer(nn.Module):
    def __init__(self, settings: Settings, width: int, reads_source: bool) -> None:
        super().__init__()
        self.norm, self.own = nn.LayerNorm(width), Attention(width, settings.heads, settings.dropout)
        if reads_source:
            self.source_norm, self.source = (
                nn.LayerNorm(width),
                Attention(width, settings.heads, settings.dropout),
            )
        self.feed = FeedForward(width, settings.feed_forward * width // settings.width, settings.dropout)


class TransformerEncoder(nn.Module):
    def __init__(self, settings: Settings, layers: int, width: int) -> None:
        super().__init__()
        self.layers = [_Layer(settings, width, False) for _ in range(layers)]
        self.stack, self.norm = nn.ModuleList(self.layers), nn.LayerNorm(width)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        packing = Packing(mask)
        states = packing.packed(states)
        for layer in self.layers:
            states = states + layer.own.within(layer.norm(states), packing)
            states = states + layer.feed(states)
        return packing.spread(self.norm(states))


class TransformerDecoder(nn.Module):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.layers = [_Layer(settings, settings.width, True) for _ in range(settings.decoder_layers)]
        self.stack, self.norm = nn.ModuleList(self.layers), nn.LayerNorm(settings.width)
        self.dropout = Dropout(settings.dropout)

    def read(self, source: Tensor, mask: Tensor) -> State:
        return {"source mask": mask} | {
            f"source {i}": a.source.key_value(source) for i, a in enumerate(self.layers)
        }

    def forward(self, vectors: Tensor, source: State, past: State) -> Tensor:
        """Adds these steps' keys and values to `past`."""
        start, steps = past["own 0"].shape[1] if "own 0" in past else 0, vectors.shape[1]
        causal = None  # a traced graph takes one step at a time
        if not is_traced():
            causal = torch.ones(steps, start + steps, dtype=torch.bool, device=vectors.device).tril(start)
        states = self.dropout(placed(vectors, start))
        for i, layer in enumerate(self.layers):
            normed = layer.norm(states)
            states = states + layer.own(normed, extend(past, f"own {i}", layer.own.key_value(normed)), causal)
            mask = source["source mask"][:, None, None]
            normed, pairs = layer.source_norm(states), source[f"source {i}"]
            if is_traced():  # the candidates share their source, and ask it as the steps of one text would
                states = states + layer.source(normed.transpose(0, 1), pairs, mask).transpose(0, 1)
            else:
                states = states + layer.source(normed, pairs, mask)
            states = states + layer.feed(states)
        return self.norm(states)


def extend(past: State, name: str, steps: Tensor) -> Tensor:
    past[name] = torch.cat([past[name], steps], 1) if name in past else steps
    return past[name]


def attend(queries: Tensor, keys: Tensor, mask: Tensor) -> Tensor:
    """Weights, (batch, step, key)."""
    return (queries @ keys.transpose(-1, -2)).float().masked_fill(~mask[:, None], -inf).softmax(-1)


class RecurrentEncoder(nn.Module):
    """Bidirectional, with half the width for each direction."""

    def __init__(self, inputs: int, width: int, layers: int, cell: type[nn.GRU | nn.LSTM] = nn.GRU) -> None:
        super().__init__()
        self.rnn = cell(inputs, width // 2, layers, batch_first=True, bidirectional=True)

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        if is_traced():  # one row, with no padding
            return self.rnn(vectors)[0]
        packed = pack_padded_sequence(
            vectors.float(), mask.sum(1).cpu(), batch_first=True, enforce_sorted=False
        )
        with torch.autocast(vectors.device.type, enabled=False):
            return pad_packed_sequence(self.rnn(packed)[0], batch_first=True, total_length=mask.shape[1])[0]


class SummedGru(RecurrentEncoder):
    """A bidirectional GRU whose two directions are summed."""

    def __init__(self, width: int) -> None:
        super().__init__(width, 2 * width, 1)

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        return super().forward(vectors, mask).unflatten(-1, (2, -1)).sum(-2)
