"""Word vectors in GloVe's text format: a word, then its numbers, on each line."""

import gzip
from collections.abc import Container, Iterable
from math import isfinite
from pathlib import Path

import torch

from mathtale.neural.recurrent import Recurrent
from mathtale.tables import bad_file


def read_vectors(path: Path, wanted: Container[str]) -> dict[str, list[float]]:
    """Only the wanted words are kept, so a file of any size can be read."""
    try:
        with (gzip.open if path.suffix == ".gz" else open)(
            path, "rt", encoding="utf-8-sig", errors="replace"
        ) as file:
            vectors = _parsed(path, file, wanted)
    except (OSError, EOFError) as error:
        raise bad_file(path, f"{getattr(error, 'strerror', None) or error}.") from None
    if not vectors:
        raise bad_file(
            path, "it has a vector for no word of the bank. Each line is a word and then its numbers."
        )
    return vectors


def _parsed(path: Path, lines: Iterable[str], wanted: Container[str]) -> dict[str, list[float]]:
    vectors: dict[str, list[float]] = {}
    for number, line in enumerate(lines, 1):
        word, *rest = line.split(maxsplit=1) or [""]
        if word.lower() not in wanted or word.lower() in vectors:
            continue
        size = len(next(iter(vectors.values()), ()))
        values = "".join(rest).split()
        if size and len(values) > size and not values[0].lstrip("-")[:1].isdigit():
            continue  # a phrase, as the largest GloVe file has
        try:
            vector = [float(value) for value in values]
        except ValueError:
            vector = []
        if not vector or len(vector) != (size or len(vector)) or not all(map(isfinite, vector)):
            raise bad_file(path, f"line {number} is not a word and {size or 'its'} numbers.")
        vectors[word.lower()] = vector
    return vectors


@torch.no_grad()
def set_vectors(model: Recurrent, vectors: dict[str, list[float]]) -> None:
    """They are centred, and scaled to the size of the other embeddings."""
    table, weight = torch.tensor(list(vectors.values())), model.embedding.weight
    table = table - table.mean(0) * (len(table) > 1)
    rows = [model.vocabulary.ids[word] for word in vectors]
    weight[rows, : table.shape[1]] = table * weight.std() / table.std().clamp(min=1e-6)
