"""How a phrase is said the second time: "visitor badges" become "badges"."""

import re
from collections.abc import Callable

from mathtale.language.words import Word

IsTerm = Callable[[str], bool]  # whether the words name one thing, as "ice cream" does

_QUALIFIER = re.compile(r" (?:of|about|for|from|with|in|on|at|to|outside|inside|near|during|that) ")
_PLACE = re.compile(r"(.*?\b)(?:the|an?) (.+)")
# Without these words the noun would name the real thing.
_LIKENESS = {"toy", "model", "stuffed", "plush", "gummy", "rubber", "paper", "origami", "clay", "chocolate"}


def short_noun(word: Word, is_term: IsTerm) -> Word:
    if not word.singular or is_term(word.singular):
        return word
    singular, plural = (_QUALIFIER.split(text)[0].split() for text in (word.singular, word.plural))
    if len(singular) != len(plural):
        return word
    starts = (i for i, first in enumerate(singular) if first in _LIKENESS or is_term(" ".join(singular[i:])))
    start = next(starts, len(singular) - 1)
    return word._replace(singular=" ".join(singular[start:]), plural=" ".join(plural[start:]))


def short_place(word: Word, is_term: IsTerm) -> Word:
    """From "at a museum exhibit about owls" to "at the exhibit"."""
    if not (place := _PLACE.fullmatch(word.singular)):
        return word
    text = f"{place[1]}the {short_noun(Word(place[2], place[2]), is_term).singular}"
    return word._replace(singular=text, plural=text)


def short_name(name: str, others: list[str]) -> str:
    """From "the Hillside chess club" to "the Hillside club", if the others are chess clubs too."""
    article, *words = name.split()
    if (
        article != "the"
        or len(words) < 3
        or not all(other.endswith(" ".join(words[-2:])) for other in others)
    ):
        return name
    own = [word for word in words[:-1] if not all(word in other.split() for other in others)]
    return " ".join([article, *own, words[-1]])
