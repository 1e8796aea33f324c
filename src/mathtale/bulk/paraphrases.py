"""Other ways to say each part of one story.

The story is told again with one thing changed: a wording, a verb or the opening. Each telling is inspected as
any is. Changes that touch different sentences can then be combined.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from math import prod
from random import Random
from typing import NamedTuple

from mathtale.composer.compose import Attempt, Composer
from mathtale.composer.plan import asks_result
from mathtale.composer.story import Cast, Quantity, Story
from mathtale.memory.entities import Stage
from mathtale.memory.phrases import Phrases
from mathtale.memory.wording import Wording

_SYNONYMS = 3
_WORSE = 1.0  # how much more a paraphrase may cost
_PRONOUN = re.compile(r"\b(?:[Ss]he|[Hh]e|[Hh]er|[Hh]im|[Hh]is|[Ii]ts?)\b|[他她]")
_EVENTS = ("gain", "lose", "arrive", "leave")


class _Steady(Random):
    """Gives one number every time, so that tellings differ only in what was changed."""

    number = 0.5

    def random(self) -> float:
        return self.number


class _Change(NamedTuple):
    start: int
    end: int
    sentences: list[str]


def paraphrases(
    composer: Composer, attempt: Attempt, enough: int, rng: Random
) -> tuple[Attempt, list[list[list[str]]]]:
    """One telling, and its stretches with their choices, until there are `enough` combinations."""
    steady, stage = _Steady(0), attempt.narrator.stage
    steady.number = rng.random()
    stages = _frames(stage, rng)
    first = composer.retold(attempt, stages[0], steady) if enough > 1 else None
    if first is None or first.cost > attempt.cost + _WORSE:
        return attempt, _stretches(attempt.sentences, []) if enough > 1 else [[attempt.sentences]]
    changes: list[_Change] = []
    stretches = _stretches(first.sentences, changes)
    is_crowded = sum(entity.sort == "actor" for entity in first.story.entities) > 1
    for changed in _changed(first.story, stages):
        if prod(map(len, stretches)) < enough and (other := composer.retold(first, changed, steady)):
            change = _difference(first.sentences, other.sentences)
            # Among several people, a new pronoun might follow another change that it was not made for.
            is_risky = is_crowded and _pronouns(other) > _pronouns(first)
            if change and other.cost <= first.cost + _WORSE and not is_risky:
                changes.append(change)
                stretches = _stretches(first.sentences, changes)
    return first, stretches


def with_synonyms(sentences: list[str], phrases: Phrases, typed: Sequence[str]) -> list[list[str]]:
    """First as they are, and then with a few words put for others. Typed words are left alone."""
    places = [
        (i, found, words)
        for i, sentence in enumerate(sentences)
        for pattern, words in phrases.synonyms.items()
        if (found := pattern.search(sentence)) and not any(found[0].lower() in text.lower() for text in typed)
    ]
    ways = [sentences]
    for i, found, words in sorted(places[:_SYNONYMS], key=lambda place: -place[1].start()):
        others = [word for word in words if word != found[0]]
        ways += [
            [*way[:i], way[i][: found.start()] + word + way[i][found.end() :], *way[i + 1 :]]
            for way in ways
            for word in others
        ]
    return ways


def _pronouns(attempt: Attempt) -> int:
    return len(_PRONOUN.findall(" ".join(attempt.sentences)))


def _frames(stage: Stage, rng: Random) -> list[Stage]:
    """The stage with each of its openings, or else with each of its settings."""
    openings = [replace(stage, openings=(opening,), settings=()) for opening in stage.openings]
    settings = [replace(stage, openings=(), settings=(setting,)) for setting in stage.settings]
    stages = (openings if rng.random() < 0.75 else settings) or openings or settings or [stage]
    return rng.sample(stages, len(stages))


def _changed(story: Story, stages: list[Stage]) -> Iterator[Stage]:
    """At each yield the story has one thing changed, and at the end it is as it was."""
    root, ending, stage = story.root, story.ending, stages[0]
    if ending and root.situation:
        place = "close" if story.revealed else "ask"
        for other in _like(ending, root.situation.words[place] or root.kind.words[place], story.ending_cast):
            story.ending = other
            yield stage
        story.ending = ending
    yield from stages[1:]
    for quantity in root.walk():
        wording, cast = quantity.wording, quantity.cast
        for other in _wordings(quantity) if root.situation else ():
            quantity.wording = other
            yield stage
        quantity.wording = wording
        for changed in _recast(quantity, story):
            quantity.cast = changed
            yield stage
        quantity.cast = cast


def _like(wording: Wording, others: tuple[Wording, ...], cast: Cast) -> list[Wording]:
    """Those that say the same numbers, ask the same thing and need nobody new."""
    return [
        other
        for other in others
        if other is not wording
        and (set(other.said), other.delegated, bool(other.question), other.notations)
        == (set(wording.said), wording.delegated, bool(wording.question), wording.notations)
        and all(path[0] in cast and cast[path[0]].follow(path[1:]) for path in other.needs)
        and other.witnessed >= wording.witnessed
    ]


def _wordings(quantity: Quantity) -> list[Wording]:
    wording, situation = quantity.wording, quantity.situation
    if wording is None:
        return []
    if situation is None:
        return _like(wording, quantity.kind.words["withheld" if quantity.withheld else "fact"], quantity.cast)
    alike = _like(wording, situation.words["tell"], quantity.cast)
    return [other for other in alike if asks_result(other, situation) == asks_result(wording, situation)]


def _recast(quantity: Quantity, story: Story) -> list[Cast]:
    """With another verb for its event, if neither a question nor the key names that."""
    cast, situation, used = quantity.cast, quantity.situation, story.entities
    if quantity.wording is None or quantity.wording.question or quantity is story.root:
        return []
    labels = [
        *quantity.kind.words["label"],
        *((*situation.words["label"], *situation.steps.values()) if situation else ()),
    ]
    named = {path[0] for label in labels for path in label.needs}
    taken = {key for entity in used for key in (entity.key, entity.family)} - {""}
    return [
        cast | {variable: other}
        for variable, verb in cast.items()
        if verb.sort in _EVENTS and variable not in named
        if sum(verb in q.cast.values() for q in story.root.walk()) == 1
        and verb not in story.ending_cast.values()
        for owner in cast.values()
        if verb in owner.links.get(verb.sort, ())
        for other in owner.links[verb.sort]
        if other.key not in taken and other.family not in taken
    ]


def _difference(old: list[str], new: list[str]) -> _Change | None:
    start = next((i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), None)
    if start is None:
        return None
    same = 0
    while start + same + 1 < min(len(old), len(new)) and old[-1 - same] == new[-1 - same]:
        same += 1
    return _Change(start, len(old) - same, new[start : len(new) - same])


def _stretches(sentences: list[str], changes: list[_Change]) -> list[list[list[str]]]:
    """Changes that overlap are choices for one stretch."""
    inside = {i for change in changes for i in range(change.start + 1, change.end)}
    cuts = [i for i in range(len(sentences) + 1) if i not in inside]
    stretches = []
    for start, end in pairwise(cuts):
        own = (change for change in changes if start <= change.start < end)
        choices = [sentences[start : c.start] + c.sentences + sentences[c.end : end] for c in own]
        stretches.append(
            [list(choice) for choice in dict.fromkeys(map(tuple, [sentences[start:end], *choices]))]
        )
    return stretches
