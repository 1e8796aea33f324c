"""Beam search and sampling, over any decoder."""

from collections.abc import Callable
from math import inf

import torch
from torch import Tensor

from mathtale.neural.layers import State
from mathtale.neural.settings import LENGTH_POWER, NUCLEUS, TEMPERATURE
from mathtale.neural.vocabulary import END, START

# From (tokens, source, past) to log-probabilities (batch, step, word). It adds the steps to `past`.
Decode = Callable[[Tensor, State, State], Tensor]


def search(
    decode: Decode, source: State, banned: Tensor, beam: int, longest: int, sampler: torch.Generator | None
) -> list[list[int]]:
    """The best text for each row, by log-probability / (1 + length)^0.6; or with a sampler, a drawn one."""
    count, device, beam = len(banned), banned.device, 1 if sampler else beam
    rows = torch.arange(count, device=device)  # those still being written
    source = {name: value.repeat_interleave(beam, 0) for name, value in source.items()}
    past: State = {}
    texts = torch.full((count * beam, 1), START, device=device)
    totals = torch.full((count, beam), -inf, device=device)
    totals[:, 0] = 0
    best: dict[int, list[int]] = {}
    for step in range(1, longest + 1):
        scores = decode(texts[:, -1:], source, past)[:, 0].unflatten(0, (-1, beam))  # (row, beam, word)
        scores = scores.masked_fill(banned[rows, None], -inf)
        if step == 1:
            scores[..., END] = -inf
        # A finished text stays in the beam, and goes on with END at no cost.
        lengths = (texts != END).sum(1).view(-1, beam)
        is_done = (texts[:, -1] == END).view(-1, beam)
        scores[is_done] = torch.where(torch.arange(scores.shape[-1], device=device) == END, 0, -inf)
        candidates = totals[..., None] + scores
        if sampler:
            chosen = _draw(scores[:, 0], sampler)
        else:
            chosen = (candidates / (1 + lengths[..., None]) ** LENGTH_POWER).flatten(1).topk(beam).indices
        totals = candidates.flatten(1).gather(1, chosen)
        parents = (
            chosen // scores.shape[-1] + beam * torch.arange(len(rows), device=device)[:, None]
        ).flatten()
        texts = torch.cat([texts[parents], (chosen % scores.shape[-1]).view(-1, 1)], 1)
        is_over = ((texts[:, -1].view(-1, beam) == END) | totals.isinf()).all(1) | (step == longest)
        for row, text in zip(rows[is_over].tolist(), texts[::beam][is_over].tolist(), strict=True):
            best[row] = [token for token in text[1:] if token != END]
        if is_over.all():
            break
        goes_on = (~is_over).repeat_interleave(beam)
        rows, totals, texts = rows[~is_over], totals[~is_over], texts[goes_on]
        past = {name: value[parents[goes_on]] for name, value in past.items()}
        if is_over.any():
            source = {name: value[goes_on] for name, value in source.items()}
    return [best[row] for row in range(count)]


def _draw(scores: Tensor, sampler: torch.Generator) -> Tensor:
    chances, words = (scores / TEMPERATURE).softmax(-1).sort(descending=True)
    chances[chances.cumsum(-1) - chances > NUCLEUS] = 0
    return words.gather(1, torch.multinomial(chances.cpu(), 1, generator=sampler).to(words.device))
