"""A decoder's distribution over the next word: written from the vocabulary, or copied."""

from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from mathtale.neural.layers import Embedding

_FLOOR = 1e-12


class NextWord(NamedTuple):
    states: Tensor  # (batch, step, width)
    embedding: Embedding
    copies: tuple[Tensor, Tensor] | None = None  # ids, and their chances by (batch, step, token)

    def scores(self) -> Tensor:
        """The log-probability of every word, (batch, step, word)."""
        logits = self.embedding.logits(self.states)
        if self.copies is None:
            return logits.log_softmax(-1)
        ids, copied = self.copies
        chances = _written(copied) * logits.softmax(-1)
        return chances.scatter_add_(-1, ids[:, None].expand_as(copied), copied).add_(_FLOOR).log()

    def scores_of(self, words: Tensor) -> tuple[Tensor, Tensor]:
        """Those of a few words, (batch, step, k), and the mean one of the words that are written.

        A loss needs no more, and the gradient of `scores` would take half of a training step.
        """
        states, weight = self.states.float(), self.embedding.weight
        total = _LogTotal.apply(states, weight)  # type: ignore[no-untyped-call]
        scores = (states[:, :, None] * functional.embedding(words, weight)).sum(-1) - total
        mean = (states * weight.mean(0)).sum(-1, keepdim=True) - total
        if self.copies is None:
            return scores, mean
        ids, copied = self.copies
        own = (copied[:, :, None] * (ids[:, None, None] == words[..., None])).sum(-1)
        written = _written(copied)
        return (written * scores.exp() + own + _FLOOR).log(), mean + (written + _FLOOR).log()


def _written(copied: Tensor) -> Tensor:
    return (1 - copied.sum(-1, keepdim=True)).clamp(min=0)


class _LogTotal(torch.autograd.Function):
    """The logsumexp of the logits. Its gradient is their softmax, which is kept."""

    @staticmethod
    def forward(context: Any, states: Tensor, weight: Tensor) -> Tensor:
        logits = functional.linear(states, weight)
        with torch.autocast(states.device.type, enabled=False):
            chances = logits.softmax(-1)
        context.save_for_backward(states, weight, chances)
        return logits.amax(-1, keepdim=True).float() - chances.amax(-1, keepdim=True).float().log()

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, Tensor]:
        states, weight, chances = context.saved_tensors
        scaled = (gradients[0] * states).flatten(0, 1).to(chances.dtype)
        return gradients[0] * (chances @ weight.to(chances.dtype)), (chances.flatten(0, 1).T @ scaled).float()
