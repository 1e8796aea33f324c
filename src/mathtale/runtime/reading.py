"""A reader's equations for one text, from its graphs."""

from math import exp
from pathlib import Path

import numpy as np

from mathtale.banks.example import Example
from mathtale.neural.card import bad_folder, check_finished, read_card
from mathtale.neural.pieces import MAX_PIECES, READER_WORDS, as_input, load_pieces
from mathtale.runtime.graphs import Graphs

_BEAM = 5


class PortableReader:
    def __init__(self, folder: Path) -> None:
        if read_card(folder).method != "reader":
            raise bad_folder(folder, "it holds no reader. Make one with: mathtale train reader BANK -o DIR")
        check_finished(folder)
        self.graphs, self.tokenizer = Graphs(folder), load_pieces(folder)

    def read(self, example: Example) -> list[tuple[tuple[str, ...], float]]:
        """The likeliest equations in postfix, each with its probability; none if the text is too long.

        Texts are read one at a time: in int8, a text's scores would depend on the others in its batch.
        """
        pieces, numbers = as_input(self.tokenizer, example)
        if len(pieces) == MAX_PIECES:
            return []
        source = self.graphs.start(
            {"text": np.array([pieces], np.int64), "numbers": np.array([numbers], np.int64)}
        )
        found = self.graphs.beam(source, np.zeros(len(READER_WORDS), np.float32), _BEAM)
        return [(tuple(READER_WORDS[word] for word in tokens), exp(score)) for tokens, score in found]
