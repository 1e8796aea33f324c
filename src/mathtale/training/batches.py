"""Batches of like length, in an order that depends only on the seed and the step."""

from collections.abc import Iterator, Sequence
from itertools import count
from math import ceil
from random import Random

from mathtale.banks.example import Example

_BUCKET = 20  # batches that are sorted by length together


def steps_an_epoch(examples: Sequence[Example], size: int) -> int:
    return ceil(len(examples) / size)


def batches(
    examples: Sequence[Example], size: int, seed: str, start: int, by_length: bool
) -> Iterator[list[Example]]:
    """Without end, from step `start`."""
    first, skipped = divmod(start, steps_an_epoch(examples, size))
    for epoch in count(first):
        rng = Random(f"{seed} {epoch}")
        order = rng.sample(examples, len(examples))
        found = []
        for at in range(0, len(order), size * _BUCKET):
            bucket = sorted(
                order[at : at + size * _BUCKET], key=lambda example: len(example.words) * by_length
            )
            found += [bucket[i : i + size] for i in range(0, len(bucket), size)]
        rng.shuffle(found)
        yield from found[skipped if epoch == first else 0 :]
