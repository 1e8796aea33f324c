"""One vocabulary for equations, topic words, memories and texts, so that anything can be copied."""

from collections import Counter
from collections.abc import Iterable, Sequence

import torch
from torch import Tensor

from mathtale.banks.example import Example
from mathtale.banks.rows import MAX_NUMBERS

_MARKS = ("<pad>", "<unknown>", "<start>", "<end>", "<break>", "<blank>")
PAD, UNKNOWN, START, END, BREAK, BLANK = range(len(_MARKS))
STAND_INS = range(len(_MARKS), len(_MARKS) + 10)
SLOTS = range(STAND_INS.stop, STAND_INS.stop + MAX_NUMBERS)
_MAX_WORDS = 30_000
_HIDDEN = 0.7  # how often, in training, a word of only one text is treated as never seen

StandIns = dict[str, int]


class Vocabulary:
    """A topic word that was never seen gets a stand-in, which the model has learned to write in its place."""

    def __init__(self, examples: Sequence[Example]) -> None:
        texts = {e.tokens: {*e.tokens, *e.equation, *e.topic_tokens} for e in examples}
        equations = {token for e in examples for token in e.equation}
        self._texts = Counter(token for tokens in texts.values() for token in tokens)
        common = sorted({*self._texts, *equations}, key=lambda token: (-self._texts[token], token))
        fixed = [*_MARKS, *(f"<word {i}>" for i in STAND_INS), *(f"N{i}" for i in range(len(SLOTS)))]
        self.tokens = list(dict.fromkeys([*fixed, *common[:_MAX_WORDS]]))
        self.ids = {token: i for i, token in enumerate(self.tokens)}

    def __len__(self) -> int:
        return len(self.tokens)

    def stand_ins(self, example: Example, is_training: bool) -> StandIns:
        def is_strange(token: str) -> bool:
            is_hidden = is_training and self._texts[token] == 1 and torch.rand(()).item() < _HIDDEN
            return is_hidden or token not in self.ids

        return dict(zip(filter(is_strange, dict.fromkeys(example.topic_tokens)), STAND_INS, strict=False))

    def encode(self, tokens: Iterable[str], stand_ins: StandIns | None = None) -> list[int]:
        own = stand_ins or {}
        return [own.get(token) or self.ids.get(token, UNKNOWN) for token in tokens]

    def decode(self, ids: Iterable[int], stand_ins: StandIns) -> tuple[str, ...]:
        own = {i: token for token, i in stand_ins.items()}
        return tuple(own.get(i) or self.tokens[i] for i in ids)


def roomy(size: int) -> int:
    """The next of a few sizes. In bfloat16 a CPU compiles a kernel for each new shape of a product."""
    step = max(4, 2 ** (size.bit_length() - 4), 8 * (size > 32))
    return -(-size // step) * step


def padded(rows: Sequence[Sequence[int]], device: torch.device | None = None) -> Tensor:
    width = roomy(max(map(len, rows)))
    return torch.tensor(
        [[*row, *[PAD] * (width - len(row))] for row in rows], dtype=torch.long, device=device
    )


def trimmed(ids: Tensor) -> Tensor:
    """Without most of the columns at the end that are all padding."""
    return ids[..., : roomy(int((ids != PAD).sum(-1).max()))]
