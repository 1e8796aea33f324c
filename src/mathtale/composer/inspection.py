"""Inspecting the finished text, as a last guard that owes nothing to how it was put together."""

import re
from collections import Counter
from collections.abc import Iterable

from mathtale.composer.story import Story
from mathtale.language.numbers import digits

_NUMBER = re.compile(r"\d(?:[\d,]*\d)?(?:\.\d+)?")


def _numbers(text: str) -> Counter[str]:
    return Counter(re.sub(r"(\.\d*[1-9])0+$|\.0+$", r"\1", found) for found in _NUMBER.findall(text))


def defect(sentences: list[str], story: Story, foreign: Iterable[str]) -> str | None:
    """What is wrong with the text, if anything. `foreign` are users' words, which may hold any sign."""
    text = " ".join(sentences)
    for words in foreign:
        if not words.replace(" ", "").isalpha():
            text = re.sub(rf"(?<![\w$.,/]){re.escape(words)}", "", text, flags=re.IGNORECASE)
    numerals = [q.numeral for q in story.root.walk()] + [story.revealed]
    expected = _numbers(" ".join(digits(numeral) for numeral in numerals if numeral))
    for wording in story.wordings:  # a known value, such as 3.14
        fixed = (p for part in wording.parts if not isinstance(part, str) for p in part if isinstance(p, str))
        expected += _numbers(" ".join(fixed))
    if _numbers(text) != expected:
        return "the numbers told are not the numbers given"
    if len(set(sentences)) < len(sentences):
        return "a sentence repeats"
    if text.count("?") != 1 or not text.endswith("?"):
        return "it does not end with its one question"
    return None
