"""The plain Transformer, which reads the equation and the topic words as one sequence."""

from collections.abc import Sequence

from torch import Tensor

from mathtale.banks.example import Example
from mathtale.neural.layers import Embedding, State, TransformerDecoder, TransformerEncoder, placed
from mathtale.neural.network import Batch, Network
from mathtale.neural.next_word import NextWord
from mathtale.neural.settings import Settings
from mathtale.neural.vocabulary import PAD


class Transformer(Network):
    def __init__(self, settings: Settings, examples: Sequence[Example]) -> None:
        super().__init__(settings, examples)
        self.embedding = Embedding(len(self.vocabulary), settings.width)
        self.encoder = TransformerEncoder(settings, settings.encoder_layers, settings.width)
        self.decoder = TransformerDecoder(settings)

    def encode(self, batch: Batch) -> State:
        ids = batch.both
        return self.decoder.read(self.encoder(placed(self.embedding(ids)), ids != PAD), ids != PAD)

    def next_word(self, tokens: Tensor, source: State, past: State) -> NextWord:
        return NextWord(self.decoder(self.embedding(tokens), source, past), self.embedding)
