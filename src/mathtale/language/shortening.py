"""How a phrase is said the second time: "owl stickers" and "books about owls" lose their owls."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from mathtale.language.units import UNITS
from mathtale.language.words import Word

_QUALIFIER = re.compile(r" (?:about|for|from|with|in|on|at|to|outside|inside|near|during|that) .*")
_CONTENTS = re.compile(r"^([a-z\0]+) of .*")
_PLACE = re.compile(r"(.*?\b)(?:the|an?) (.+)")
_PARTITIVES = ("pair", "piece", "kind", "bar", "ball", "head", "ear")  # these need their "of"
_TOPIC = "\0"
THERE = "there"


@dataclass(frozen=True)
class Shortener:
    topics: Sequence[Word]
    class_of: Callable[[str], str | None]  # None unless the words name one thing, as "ice cream" does

    _nouns: dict[Word, Word] = field(default_factory=dict)

    def noun(self, word: Word) -> Word:
        if word not in self._nouns:
            self._nouns[word] = self._noun(word)
        return self._nouns[word]

    def _noun(self, word: Word) -> Word:
        if not word.singular:
            return word
        if word_class := self.class_of(word.singular):  # a car mechanic is a mechanic, but a hot dog no dog
            head = head_only(word)
            is_same = word.singular.endswith(head.singular) and self.class_of(head.singular) == word_class
            return head if is_same and not word.mass else word
        forms = {form for topic in self.topics for form in (topic.singular, topic.plural)}
        pattern = "|".join(map(re.escape, sorted(forms, key=lambda form: (-len(form), form)))) or _TOPIC
        topic = re.compile(rf"(?<![\w-])(?:{pattern})(?:-themed)?(?![\w'’-])", re.IGNORECASE)
        keeps_contents = word.singular.split()[0] in (*_PARTITIVES, *UNITS)
        singular, plural = (self._cut(text, topic, keeps_contents) for text in (word.singular, word.plural))
        return word._replace(singular=singular, plural=plural)

    def _cut(self, text: str, topic: re.Pattern[str], keeps_contents: bool) -> str:
        found = topic.findall(text)
        main = _QUALIFIER.sub("", topic.sub(_TOPIC, text))
        *modifiers, head = (main if keeps_contents else _CONTENTS.sub(r"\1", main)).split()
        if head == _TOPIC:
            head = found[modifiers.count(_TOPIC)]
        for word, after in pairwise(modifiers):  # "fairy tale ball" must keep its fairy
            if word == _TOPIC and (after in ("of", "and") or self.class_of(f"{found[0]} {after}")):
                return text
        if not head[0].isupper():  # a title goes whole or stays whole
            titled = [i for i, modifier in enumerate(modifiers) if modifier[0].isupper()]
            modifiers[min(titled, default=0) : max(titled, default=-1) + 1] = []
        return " ".join([*(modifier for modifier in modifiers if modifier != _TOPIC), head])

    def place(self, word: Word) -> Word:
        """From "at an exhibit about owls" to "at the exhibit"."""
        if not (place := _PLACE.fullmatch(word.singular)):
            return word
        text = f"{place[1]}the {self.noun(Word(place[2], place[2])).singular}"
        return word._replace(singular=text, plural=text)


def short_name(name: str, others: list[str]) -> str:
    """From "the Hillside chess club" to "the Hillside club", if the others are chess clubs too."""
    article, *words = name.split()
    if article != "the" or len(words) < 3 or not all(other.split()[-2:] == words[-2:] for other in others):
        return name
    own = [w for w in words[:-1] if w[0].isupper() or not all(w in other.split() for other in others)]
    return " ".join([article, *own, words[-1]])


def head_only(word: Word) -> Word:
    """From "set of owl cards" to "set", and from "Taylor Swift book" to "book"."""
    singular, plural = (_CONTENTS.sub(r"\1", _QUALIFIER.sub("", text)).split()[-1] for text in word[:2])
    return word._replace(singular=singular, plural=plural) if singular.islower() else word


def qualifier(noun: str) -> str:
    """The " for the fair" of "balloons for the fair"."""
    found = _QUALIFIER.search(noun)
    return found[0] if found else ""


def definite(phrase: str) -> str:
    """From "to a friend" to "to the friend"."""
    return re.sub(r"^(to|from|at|for|in) an? ", r"\1 the ", phrase)
