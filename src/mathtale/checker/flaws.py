"""Slips of a small writer that leave the equation readable, and so get past the reader."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import inf

from mathtale.banks.tokens import is_slot

_ENDS = {*".?!。？！．"}
_COMMON = {"en": 130, "zh": 110}  # of a vocabulary's first words: they carry the logic, and name no thing
_STEM = 4


def is_whole(tokens: Sequence[str], slots: set[str]) -> bool:
    """Each number is told once, nothing stutters, and the text ends with its question."""
    told = list(filter(is_slot, tokens))
    stutters = re.search(r" (\S+ \S+(?: \S+){0,3}) \1 |( [a-z]+)\2 ", f" {' '.join(tokens)} ")
    is_crowded = any(is_slot(one) and is_slot(other) for one, other in pairwise(tokens))
    return sorted(told) == sorted(slots) and not stutters and not is_crowded and tokens[-1] in _ENDS


def strangers(tokens: Sequence[str], ranks: Mapping[str, int], lang: str) -> int:
    """The uncommon words that first turn up after the last number: a question's about something else."""
    last = max((i for i, token in enumerate(tokens) if is_slot(token)), default=0)
    start = next((i for i in range(last, len(tokens) - 1) if tokens[i] in _ENDS or tokens[i] in ",，"), last)
    known = {token[:_STEM] for token in tokens[: start + 1]}
    return sum(
        token[:_STEM] not in known and ranks.get(token, inf) > _COMMON[lang] for token in tokens[start + 1 :]
    )
