"""Near-duplicates. Similarity is 1 - (token edit distance) / (the longer length), with numbers masked."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

NEAR = 0.8
_RECENT = 100  # texts kept under one pair of tokens, so that time grows only as the bank does

Text = tuple[str, ...]


class Neighbours:
    """Finds the texts that are near a given one without comparing it to all.

    An edit spoils at most two pairs of adjacent tokens. So two near texts share one of their rarest pairs.
    """

    def __init__(self, texts: Iterable[Text]) -> None:
        self._counts = Counter(pair for text in texts for pair in _pairs(text))
        self._filed: dict[tuple[str, str], deque[Text]] = defaultdict(lambda: deque(maxlen=_RECENT))

    def add(self, text: Text) -> None:
        for pair in self._rarest(text):
            self._filed[pair].append(text)

    def near(self, text: Text) -> list[Text]:
        found = dict.fromkeys(other for pair in self._rarest(text) for other in self._filed.get(pair, ()))
        return [other for other in found if Levenshtein.normalized_similarity(text, other) >= NEAR]

    def _rarest(self, text: Text) -> list[tuple[str, str]]:
        edits = int(len(text) * (1 - NEAR) / NEAR + 1e-9)
        return sorted(_pairs(text), key=lambda pair: (self._counts[pair], pair))[: 2 * edits + 1]


def _pairs(text: Text) -> set[tuple[str, str]]:
    return set(pairwise(("", *text, "")))


def are_near(texts: Sequence[Text], others: Iterable[Text]) -> list[bool]:
    """For each text, whether one of the others is near it."""
    known = dict.fromkeys(others)
    neighbours = Neighbours(known)
    for other in known:
        neighbours.add(other)
    return [text in known or bool(neighbours.near(text)) for text in texts]


def groups(texts: Sequence[Text]) -> list[list[Text]]:
    """The distinct texts, with those that are near each other in one group."""
    group_of = {text: [text] for text in texts}
    neighbours = Neighbours(group_of)
    for text in list(group_of):
        for other in neighbours.near(text):
            small, large = sorted((group_of[text], group_of[other]), key=len)
            if small is not large:
                large += small
                group_of.update(dict.fromkeys(small, large))
        neighbours.add(text)
    return list({id(group): group for group in group_of.values()}.values())
