"""A dual encoder that finds the memory items for a query: f(q, m) = unit(Wq·Enc(q)) · unit(Wm·Enc(m))."""

from collections.abc import Sequence
from copy import deepcopy
from math import inf

import torch
from torch import Tensor, nn
from torch.nn import functional

from mathtale.neural.layers import Embedding, RecurrentEncoder, TransformerEncoder, mean, placed
from mathtale.neural.network import Batch
from mathtale.neural.padding import is_traced, padded, trimmed
from mathtale.neural.settings import Settings
from mathtale.neural.vocabulary import PAD, START, UNKNOWN

_CHUNK = 256
_FAINT = 4


class Retriever(nn.Module):
    items: Tensor  # (item, token)
    index: Tensor  # (item, width): the items' vectors as of the last refresh

    def __init__(
        self, settings: Settings, words: int, items: Sequence[list[int]], asks: Sequence[str]
    ) -> None:
        """The query is made of what `asks` names: "topics", "equation" or both."""
        super().__init__()
        self.settings, width = settings, settings.retriever_width
        self.embedding = Embedding(words, width)
        self.item_encoder = TransformerEncoder(settings, settings.retriever_layers, width)
        self.item_map = nn.Linear(width, width, bias=False)
        nn.init.orthogonal_(self.item_map.weight)
        # Both sides start alike, so shared words score from the first step. A small bank cannot teach that.
        self.query_map = deepcopy(self.item_map)
        self.topic_encoder = (
            TransformerEncoder(settings, settings.retriever_layers, width) if "topics" in asks else None
        )
        if self.topic_encoder:
            self.topic_encoder.load_state_dict(self.item_encoder.state_dict())
        self.equation_encoder = (
            RecurrentEncoder(width, width, settings.rnn_layers) if "equation" in asks else None
        )
        self.register_buffer("items", padded(items), persistent=False)
        self.register_buffer("index", torch.zeros(len(items), width))

    def query(self, batch: Batch, dropout: float = 0) -> Tensor:
        parts = []
        if self.topic_encoder:
            parts.append(self._pooled(self.topic_encoder, self._dropped(batch.topics, dropout)))
        if self.equation_encoder:
            ids = batch.equations
            parts.append(mean(self.equation_encoder(self.embedding(ids), ids != PAD), ids != PAD))
        return functional.normalize(self.query_map(sum(parts)).float(), dim=-1)

    def vectors(self, ids: Tensor) -> Tensor:
        return functional.normalize(
            self.item_map(self._pooled(self.item_encoder, trimmed(ids))).float(), dim=-1
        )

    def _pooled(self, encoder: TransformerEncoder, ids: Tensor) -> Tensor:
        # The positions are faint, or all texts of one length would look alike at the start.
        return mean(encoder(placed(_FAINT * self.embedding(ids)) / _FAINT, ids != PAD), ids != PAD)

    def _dropped(self, ids: Tensor, dropout: float) -> Tensor:
        if is_traced():
            return ids
        return ids.masked_fill((torch.rand(ids.shape, device=ids.device) < dropout) & (ids > START), UNKNOWN)

    def contrast(self, batch: Batch, own: Sequence[list[int]]) -> Tensor:
        """The pre-training loss: each query must pick its own item out of the batch's."""
        dropout = self.settings.word_dropout * self.training
        ids = padded(own, self.index.device)
        scores = (
            self.settings.sharpness * self.query(batch, dropout) @ self.vectors(self._dropped(ids, dropout)).T
        )
        places = torch.arange(len(own), device=scores.device)
        kinds = ids.unique(dim=0, return_inverse=True)[1]
        is_twin = (kinds[:, None] == kinds) & (places[:, None] != places)  # the same item is no negative
        return functional.cross_entropy(scores.float().masked_fill(is_twin, -inf), places)

    def scores(self, query: Tensor) -> Tensor:
        """Against every item, (batch, item)."""
        with torch.autocast(query.device.type, enabled=False):
            return query @ self.index.T

    def relevance(self, query: Tensor, chosen: Tensor) -> Tensor:
        """f for the chosen items, (batch, k). Training encodes them anew, so the loss reaches both sides."""
        if not self.training:
            return self.scores(query).gather(1, chosen)
        return (query[:, None] * self.vectors(self.items[chosen.flatten()]).unflatten(0, chosen.shape)).sum(
            -1
        )

    @torch.no_grad()
    def refresh(self) -> None:
        was_training = self.training
        self.eval()
        for chunk in (self.items != PAD).sum(1).argsort(stable=True).split(_CHUNK):
            self.index[chunk] = self.vectors(self.items[chunk])
        self.train(was_training)
