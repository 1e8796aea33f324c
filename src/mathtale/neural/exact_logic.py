"""`exact_logic`: logic items of the very equation, which say which of their blanks are the same thing."""

from collections.abc import Sequence
from itertools import groupby

import torch
from torch import Tensor, nn

from mathtale.banks.example import Example
from mathtale.neural.padding import padded
from mathtale.neural.vocabulary import BLANK, BLANKS, KINDS, PAD, Vocabulary

_SAME_EQUATION, _SAME_TOPICS, _SAME_SIZES = 6, 2, 0.6
_PRIME = 1_000_003


def numbered_blanks(example: Example, vocabulary: Vocabulary) -> list[int]:
    """One blank for each run of scenario words, and the same one where a run ends as an earlier one did."""
    ids, seen = [], dict[str, int]()
    for role, run in groupby(zip(example.tokens, example.roles, strict=True), key=lambda pair: pair[1]):
        words = [word for word, _ in run]
        if role == "s":
            place = seen.setdefault("".join(words[-1:] if words[-1].isascii() else words[-2:]), len(seen))
            words = [BLANKS[min(place, len(BLANKS) - 1)]]
        ids += vocabulary.encode(words)
    return ids


class ExactLogic(nn.Module):
    plain: Tensor  # (word,): each word, with BLANK for every numbered blank
    is_size: Tensor  # (word,)
    hashes: Tensor  # (2, item)
    topics: Tensor  # (item,): their hashes

    def __init__(self, memory: Sequence[Example], vocabulary: Vocabulary) -> None:
        super().__init__()
        plain = [BLANK if token in BLANKS else i for i, token in enumerate(vocabulary.tokens)]
        self.register_buffer("plain", torch.tensor(plain), persistent=False)
        self.register_buffer(
            "is_size", torch.tensor([t in KINDS[2:] for t in vocabulary.tokens]), persistent=False
        )
        equations = padded([vocabulary.equation(example) for example in memory])
        self.register_buffer("hashes", self._hashed(equations), persistent=False)
        topics = padded([vocabulary.topics(example, {}) for example in memory])
        self.register_buffer("topics", self._hashed(topics)[1], persistent=False)

    def _hashed(self, equations: Tensor) -> Tensor:
        """Of each equation without the marks of its numbers' sizes, and with them."""
        is_kept = torch.stack([(equations != PAD) & ~self.is_size[equations], equations != PAD]).long()
        mixed = equations * 7919 + is_kept.cumsum(-1) * 104_729
        return (mixed * mixed % _PRIME * is_kept).sum(-1)

    def bonus(self, equations: Tensor, topics: Tensor) -> Tensor:
        """(batch, item)"""
        is_same = (self._hashed(equations)[..., None] == self.hashes[:, None]).float()
        has_topics = (self._hashed(topics)[1][:, None] == self.topics).float()
        return _SAME_EQUATION * is_same[0] + _SAME_TOPICS * has_topics + _SAME_SIZES * is_same[1]
