"""The reader: from a text alone to its equation.

A pretrained encoder reads the text, and sees of each number only its kind, so that no size can hint at the
operation. A small decoder writes the equation, pointing at the numbers.
"""

from collections.abc import Sequence
from math import inf
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from mathtale.banks.example import Example
from mathtale.banks.lessons import LONGEST
from mathtale.neural.card import PIECES, write_whole
from mathtale.neural.layers import Attention, Dropout, State, TransformerDecoder
from mathtale.neural.model import Decoding, Model, Text
from mathtale.neural.padding import Packing, padded
from mathtale.neural.pieces import MAX_PIECES, READER_WORDS, as_input, load_pieces
from mathtale.neural.search import search
from mathtale.neural.settings import Settings
from mathtale.neural.vocabulary import END, PAD, SLOTS, START

_HEAD_WIDTH = 32


class EncoderLayer(nn.Module):
    """BERT's."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.attention = Attention(width, width // _HEAD_WIDTH, dropout)
        self.inner, self.outer = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)
        self.first_norm, self.second_norm = nn.LayerNorm(width, 1e-12), nn.LayerNorm(width, 1e-12)
        self.dropout = Dropout(dropout)

    def forward(self, states: Tensor, packing: Packing) -> Tensor:
        states = self.first_norm(states + self.attention.within(states, packing))
        return self.second_norm(states + self.dropout(self.outer(functional.gelu(self.inner(states)))))


class Reader(Model):
    is_portable, is_scored_exactly = True, True
    longest = LONGEST

    def __init__(self, settings: Settings, examples: Sequence[Example]) -> None:
        super().__init__(settings, examples)
        inner, width = settings.embedding, settings.width
        self.places, self.norm = nn.Embedding(MAX_PIECES, inner), nn.LayerNorm(inner, 1e-12)
        self.layers = nn.ModuleList(
            EncoderLayer(inner, settings.dropout) for _ in range(settings.encoder_layers)
        )
        self.narrow = nn.Sequential(nn.Linear(inner, width), nn.LayerNorm(width))
        self.symbols = nn.Parameter(torch.randn(len(READER_WORDS), width))
        self.decoder, self.pointer = TransformerDecoder(settings), nn.Linear(width, width)

    def adopt(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self.pieces = nn.Embedding(tokenizer.get_vocab_size(), self.settings.embedding).requires_grad_(False)

    def fetch(self) -> None:
        from mathtale.neural.pretrained import start_from_hub

        start_from_hub(self)

    def describe(self, folder: Path) -> None:
        write_whole(folder / PIECES, self.tokenizer.to_str().encode())

    def attach(self, folder: Path) -> None:
        self.adopt(load_pieces(folder))

    def target(self, example: Example) -> Text:
        return example.equation

    def paces(self, phase: str) -> list[tuple[list[nn.Parameter], float]]:
        encoder = [*self.layers.parameters(), *self.places.parameters(), *self.norm.parameters()]
        others = [p for p in self.parameters() if p.requires_grad and all(p is not own for own in encoder)]
        return [(others, 1), (encoder, self.settings.encoder_pace)]

    def inputs(self) -> State:
        return self._inputs(self.examples[:1])

    def _inputs(self, examples: Sequence[Example]) -> State:
        texts, numbers = zip(*(as_input(self.tokenizer, example) for example in examples), strict=True)
        return {"text": padded(texts, self.device), "numbers": torch.tensor(numbers, device=self.device)}

    def start(self, inputs: State) -> State:
        """`numbers` has for each word of the equations its place in the text, or 0."""
        ids, numbers = inputs["text"], inputs["numbers"]
        packing = Packing(ids != PAD)
        states = self.norm(packing.packed(self.pieces(ids) + self.places.weight[: ids.shape[1]]))
        for layer in self.layers:
            states = layer(states, packing)
        states = packing.spread(self.narrow(states))  # (batch, piece, width)
        pointed = states.gather(1, numbers[..., None].expand(-1, -1, self.settings.width))
        words = torch.arange(len(READER_WORDS), device=ids.device)
        is_slot = (words >= SLOTS.start) & (words < SLOTS.stop)
        is_open = (numbers > 0) | (words >= SLOTS.stop) | (words == END)
        return self.decoder.read(states, ids != PAD) | {
            "words": torch.where(is_slot[:, None], pointed + self.symbols[SLOTS.start], self.symbols),
            "bars": torch.where(is_open, 0, -inf)[:, None],
        }

    def decode(self, tokens: Tensor, source: State, past: State) -> Tensor:
        words = source["words"]  # (batch, word, width)
        chosen = (tokens[..., None] == torch.arange(len(READER_WORDS), device=tokens.device)).to(words.dtype)
        states = self.pointer(self.decoder(chosen @ words, source, past))
        return (
            (states @ words.transpose(-1, -2)).float() * self.settings.width**-0.5 + source["bars"]
        ).log_softmax(-1)

    def forward(self, examples: Sequence[Example], phase: str) -> Tensor:
        wanted = padded([[START, *map(READER_WORDS.index, e.equation), END] for e in examples], self.device)
        scores = self.decode(wanted[:, :-1], self.start(self._inputs(examples)), {})
        return functional.nll_loss(scores.flatten(0, 1), wanted[:, 1:].flatten(), ignore_index=PAD)

    def write(self, examples: Sequence[Example], decoding: Decoding) -> list[Text]:
        banned = torch.zeros(len(examples), len(READER_WORDS), dtype=torch.bool, device=self.device)
        found = search(self.decode, self.start(self._inputs(examples)), banned, decoding.beam, LONGEST, None)
        return [tuple(READER_WORDS[word] for word in equation) for equation in found]
