"""Text to tokens and back. English is cut into words, and Chinese into characters."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

HAN = "\u3400-\u9fff"
_TOKEN = re.compile(rf"N\d+|[^\W\d_{HAN}]+|'(?:s|t|d|m|re|ve|ll)\b|\S")
_SLOT = re.compile(r"N\d+")
_ENDS = (".", "?", "!")


def tokenize(text: str) -> list[str]:
    text = unicodedata.normalize("NFC", text).replace("’", "'")
    return _TOKEN.findall("".join(c if c.isprintable() else " " for c in text))


def is_slot(token: str) -> bool:
    return token[0] == "N" and _SLOT.fullmatch(token) is not None


def fold(token: str) -> str:
    return token if is_slot(token) else token.lower()


def language_of(texts: Sequence[str]) -> str:
    return "zh" if 2 * sum(bool(re.search(f"[{HAN}]", text)) for text in texts) > len(texts) else "en"


def capitals(texts: Iterable[Sequence[str]]) -> dict[str, str]:
    """The words that mostly have a capital inside a sentence, or are never seen without one."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for words in texts:
        for before, word in zip((".", *words), words, strict=False):
            votes[fold(word)][word] += 1 if before in _ENDS else 1000
    forms = {token: counts.most_common(1)[0][0] for token, counts in votes.items()}
    return {token: form for token, form in forms.items() if form != token}


def detokenize(tokens: Sequence[str], forms: Mapping[str, str], lang: str) -> str:
    """`forms` gives a token's spelling: its capitals, or a slot's number."""
    words = [forms.get(token, token) for token in tokens]
    if lang == "zh":
        return "".join(words)
    starts = (before in _ENDS for before in (".", *words))
    text = " ".join(
        w[:1].upper() + w[1:] if is_start else w for w, is_start in zip(words, starts, strict=False)
    )
    return re.sub(r" (?=[.,?!;:%)'/-]|n 't)|(?<=[$(/-]) ", "", text)
