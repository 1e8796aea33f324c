"""A spare fact: one number that the question has no use for."""

import re
from fractions import Fraction
from math import ceil, floor
from random import Random

from mathtale.algebra.tree import number
from mathtale.composer.narration import Line, lines
from mathtale.composer.story import Quantity, Story
from mathtale.language.grammar import Grammar
from mathtale.language.numbers import Numeral
from mathtale.memory.entities import Entity, Stage
from mathtale.memory.logic import Kind
from mathtale.memory.wording import Slot

_TRIES = 8


def add_spare_fact(story: Story, stage: Stage, kind: Kind, grammar: Grammar, rng: Random) -> bool:
    """That somebody else has some of the same thing, or the same person some of another."""
    told, cast = lines(story), story.entities
    breaks = [
        i for i in range(1, len(told)) if _names_its_actor(told[i]) and not _refers_back(told[i], grammar)
    ]
    actors = [entity for entity in cast if entity.sort == "actor"]
    things = [entity for entity in stage.sources["things"] if "kept" in entity.links]
    owner = (actors or stage.sources["actors"])[0]
    choices = [(owner, thing, [0, *breaks]) for thing in things if _is_unrelated(thing, cast)]
    # "How many is that in all?" would take in the other's too, so every line must say whose they are.
    if len(actors) == 1 and breaks and all(map(_names_its_actor, told)):
        others = [actor for actor in stage.sources["actors"] if actor is not owner][:1]
        choices += [(actor, thing, breaks) for actor in others for thing in things if thing in cast]
    for actor, thing, places in rng.sample(choices, len(choices)):
        if value := _value(story, thing, rng):
            args = actor, thing, thing.links["verbs"][0]
            story.spare = spare = Quantity(number(value), value, kind, args, numeral=Numeral(value))
            spare.wording, spare.cast, story.spare_at = (
                kind.words["fact"][0],
                spare.kind_cast,
                rng.choice(places),
            )
            return True
    return False


def _value(story: Story, thing: Entity, rng: Random) -> Fraction | None:
    """Of the size of the story's own numbers, and none of them."""
    taken = {q.value for q in story.root.walk()}
    sizes = [q.value for q in story.root.walk() if q.numeral and q.value > 1] or [Fraction(9)]
    least, most = thing.ranges["amount"]
    low, high = max(ceil(least), ceil(min(sizes) / 2), 2), min(floor(most), max(ceil(max(sizes)), 9))
    values = (Fraction(rng.randint(low, high)) for _ in range(_TRIES * (low <= high)))
    return next((value for value in values if value not in taken), None)


def _names_its_actor(line: Line) -> bool:
    named = (line.cast.get(part.path[0]) for part in line.sentence if isinstance(part, Slot))
    return any(entity and entity.sort == "actor" for entity in named)


def _refers_back(line: Line, grammar: Grammar) -> bool:
    words = (part if isinstance(part, str) else part.form for part in line.sentence)
    return re.search(grammar.REFERS_BACK, " ".join(words)) is not None


def _is_unrelated(thing: Entity, cast: list[Entity]) -> bool:
    """It shares no word and no unit with the story, so no question could take it in."""
    own = _pieces(thing.word.singular)
    words = (f"{entity.word.singular} {entity.family} {entity.word.tail}" for entity in cast)
    return "countable" in thing.links and not any(own & _pieces(text) for text in words)


def _pieces(text: str) -> set[str]:
    return {word.removesuffix("s") for word in text.split()} if text.isascii() else set(text) - {" "}
