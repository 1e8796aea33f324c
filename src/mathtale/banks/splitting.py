"""Holding problems out, so that no near-duplicate of one is trained on."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence

from mathtale.banks.example import Example
from mathtale.banks.similarity import Text, groups

SHARE = 0.1
_MOST = 2000  # held out for each split


def hold_out(examples: Sequence[Example], count: int) -> tuple[list[list[Example]], bool]:
    """What is left to train on, then `count` parts; and whether near-duplicates could be kept together.

    The order of the rows does not matter. Each part keeps it.
    """
    alike: dict[Text, list[Example]] = defaultdict(list)
    for example in examples:
        alike[example.tokens].append(example)
    texts = sorted(alike, key=_shuffled)
    wanted = max(min(round(SHARE * len(examples)), _MOST), 1)
    for is_clean, grouped in ((True, groups(texts)), (False, [[text] for text in texts])):
        sizes, part_of = [0] * (count + 1), {}
        for group in grouped:
            size = sum(len(alike[text]) for text in group)
            has_room = (i for i in range(count, 0, -1) if sizes[i] < wanted and sizes[i] + size <= 2 * wanted)
            part = next(has_room, 0) if sizes[0] else 0
            sizes[part] += size
            part_of.update(dict.fromkeys(group, part))
        if all(sizes) or not is_clean:
            break
    return [[e for e in examples if part_of[e.tokens] == part] for part in range(count + 1)], is_clean


def _shuffled(text: Text) -> bytes:
    return hashlib.sha256(" ".join(text).encode()).digest()
