"""A text as the reader takes it: word pieces, with one piece for each kind of number."""

from pathlib import Path

from tokenizers import Tokenizer

from mathtale.banks.example import Example
from mathtale.banks.lessons import SYMBOLS
from mathtale.banks.tokens import detokenize, language_of
from mathtale.neural.card import PIECES, bad_folder
from mathtale.neural.vocabulary import FIXED, SLOTS

MAX_PIECES = 256
READER_WORDS = (*FIXED, *SYMBOLS)
# Each kind's piece, with the sign that shows it and the number whose embedding it starts from.
NUMBERS = {
    "<fraction>": ("/", "1/3"),
    "<percent>": ("%", "30%"),
    "<decimal>": (".", "2.5"),
    "<whole>": ("", "12"),
}


def load_pieces(folder: Path) -> Tokenizer:
    try:
        return Tokenizer.from_file(str(folder / PIECES))
    except Exception as error:  # the library raises nothing narrower
        raise bad_folder(folder, f"{PIECES} cannot be read ({error}).") from None


def as_input(tokenizer: Tokenizer, example: Example) -> tuple[list[int], list[int]]:
    """The pieces; and for each of the reader's words, the place of the number that it stands for, or 0."""
    kinds = {
        f"N{i}": next(kind for kind, (sign, _) in NUMBERS.items() if sign in shown)
        for i, shown in enumerate(example.numbers)
    }
    words = [word for word in example.words if word not in "<>"]  # or a text could spell a kind's piece
    text = detokenize(words, kinds, language_of(["".join(words)]))
    encoded = tokenizer.encode(text.replace("．", "。"))
    found = [place for place, piece in enumerate(encoded.tokens[:MAX_PIECES]) if piece.strip() in NUMBERS]
    places = [0] * SLOTS.start + found
    return encoded.ids[:MAX_PIECES], places + [0] * (len(READER_WORDS) - len(places))
