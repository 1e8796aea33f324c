"""Topic words: a text's most telling words by TF-IDF, with the frequencies of the training split."""

from collections import Counter
from math import log

import msgspec

from mathtale.banks.example import Bank, Example
from mathtale.banks.tokens import is_slot, language_of, tokenize


def pick_topics(bank: Bank, count: int) -> None:
    """Give each example at most `count` topic words: its own if it came with any."""
    words = {example: _content_words(example, bank.lang) for example in bank.rows if not example.topics}
    texts = Counter(word for example in bank.train for word in set(words.get(example, ())))

    def topics(example: Example) -> tuple[str, ...]:
        counts = Counter(words.get(example, ()))
        weights = {w: n * (1 + log((1 + len(bank.train)) / (1 + texts[w]))) for w, n in counts.items()}
        return (example.topics or tuple(sorted(weights, key=lambda word: (-weights[word], word))))[:count]

    topical = {example: msgspec.structs.replace(example, topics=topics(example)) for example in bank.rows}
    for examples in (bank.rows, bank.train, bank.valid, bank.test):
        examples[:] = [topical[example] for example in examples]


def content_words(example: Example) -> list[str]:
    """Those of its tokens that can tell a topic."""
    lang = language_of(["".join(example.words)])
    return [token for word in _content_words(example, lang) for token in tokenize(word)]


def _content_words(example: Example, lang: str) -> list[str]:
    tokens = [" " if is_slot(token) else token for token in example.tokens]
    if lang == "zh":
        import rjieba

        return [word for word, tag in rjieba.tag("".join(tokens)) if tag[0] in "na" and len(word) > 1]
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return [
        token for token in tokens if token.isalpha() and len(token) > 1 and token not in ENGLISH_STOP_WORDS
    ]
