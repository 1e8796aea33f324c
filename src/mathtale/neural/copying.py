"""Gated copy attention: each next token is either written from the vocabulary or copied from a memory."""

from math import inf

import torch
from torch import Tensor, nn
from torch.nn import functional

from mathtale.neural.layers import Embedding, FeedForward, State, extend
from mathtale.neural.next_word import NextWord
from mathtale.neural.settings import Settings
from mathtale.neural.vocabulary import BLANK, BREAK, PAD, START


class CopyAttention(nn.Module):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        width, self.reach = settings.width, settings.follow
        self.query, self.context = nn.Linear(width, width, bias=False), nn.Linear(width, width)
        self.beta = nn.Parameter(torch.ones(()))
        self.gate = nn.Linear(2 * width, 1)
        self.feed, self.norm = (
            FeedForward(width, settings.feed_forward, settings.dropout),
            nn.LayerNorm(width),
        )
        if self.reach:
            self.follow = nn.Linear(width, 2 * self.reach + 2)  # a bonus for each kind of run
            self.follow.bias.data = torch.arange(2 * self.reach + 2) / 2

    def read(self, ids: Tensor, vectors: Tensor, relevance: Tensor) -> State:
        """All three are by (batch, memory token)."""
        return {"ids": ids, "vectors": vectors, "relevance": relevance}

    def forward(
        self, states: Tensor, tokens: Tensor, source: State, past: State, embedding: Embedding
    ) -> NextWord:
        ids = source["ids"]
        logits = (self.query(states) @ source["vectors"].transpose(-1, -2)).float() * states.shape[
            -1
        ] ** -0.5  # (batch, step, memory token)
        # Adding the retrieval score here is what lets the loss reach the retriever.
        logits = logits + self.beta * source["relevance"][:, None]
        if self.reach:
            runs = _runs(extend(past, "tokens", tokens), ids, self.reach, tokens.shape[1])
            logits = logits + self.follow(states).float().gather(-1, runs)
        attention = logits.masked_fill((ids == PAD)[:, None], -inf).softmax(-1)
        context = self.context(attention @ source["vectors"])
        copied = self.gate(torch.cat([states, context], -1)).float().sigmoid() * attention
        # A blank or a mark cannot be copied, so its share goes to the vocabulary.
        copied = copied * ((ids != BLANK) & (ids != START) & (ids != BREAK))[:, None]
        states = states + context
        return NextWord(self.norm(states + self.feed(states)), embedding, (ids, copied))


def _runs(written: Tensor, ids: Tensor, reach: int, steps: int) -> Tensor:
    """For (batch, step, memory token), twice the number of tokens before it that are the last ones written.

    At most `reach` count. A blank matches any token, so a last token that really is the same adds one.
    """
    written, before = functional.pad(written, (reach, 0), value=-1), functional.pad(ids, (reach, 0), value=-2)
    is_unbroken = torch.tensor(True, device=ids.device)
    runs = (written[:, -steps:, None] == before[:, None, reach - 1 : -1]).long()
    for back in range(reach):
        mine = written[:, written.shape[1] - steps - back : written.shape[1] - back, None]
        theirs = before[:, None, reach - back - 1 : -back - 1]
        is_unbroken = is_unbroken & ((mine == theirs) | (theirs == BLANK))
        runs.add_(is_unbroken, alpha=2)
    return runs
