"""A spare fact: one number that the question has no use for."""

from fractions import Fraction
from math import ceil, floor
from random import Random

from mathtale.algebra.tree import number
from mathtale.composer.story import Quantity, Story
from mathtale.language.numbers import Numeral
from mathtale.memory.entities import Entity, Stage
from mathtale.memory.logic import Kind

_TRIES = 8


def spare_fact(story: Story, stage: Stage, kind: Kind, rng: Random) -> Quantity | None:
    """That somebody else has some of the same thing, or the same person some of another."""
    cast = story.entities
    actors = [entity for entity in cast if entity.sort == "actor"]
    things = [entity for entity in stage.sources["things"] if "kept" in entity.links]
    newcomers = [actor for actor in stage.sources["actors"] if actor not in actors and len(actors) == 1]
    is_one_owner = any(e in cast for e in things) and not any(e.sort in ("crowd", "recipient") for e in cast)
    choices = [
        (actor, thing) for actor in newcomers[: int(is_one_owner)] for thing in things if thing in cast
    ]
    owners = actors[:1] or stage.sources["actors"][:1]
    choices += [(actor, thing) for actor in owners for thing in things if _is_unrelated(thing, cast)]
    taken = {q.value for q in story.root.walk()}
    sizes = [q.value for q in story.root.walk() if q.numeral and q.value > 1] or [Fraction(9)]
    for actor, thing in rng.sample(choices, len(choices)):
        low, high = thing.ranges["amount"]
        low, high = max(ceil(low), ceil(min(sizes) / 2), 2), min(floor(high), max(ceil(max(sizes)), 9))
        values = (Fraction(rng.randint(low, high)) for _ in range(_TRIES * (low <= high)))
        if value := next((value for value in values if value not in taken), None):
            args = actor, thing, thing.links["verbs"][0]
            spare = Quantity(number(value), value, kind, args, numeral=Numeral(value))
            spare.wording, spare.cast = kind.words["fact"][0], spare.kind_cast
            return spare
    return None


def _is_unrelated(thing: Entity, cast: list[Entity]) -> bool:
    """It shares no word and no unit with the story, so no question could take it in."""
    own = _pieces(thing.word.singular)
    words = (f"{entity.word.singular} {entity.family} {entity.word.tail}" for entity in cast)
    return "countable" in thing.links and not any(own & _pieces(text) for text in words)


def _pieces(text: str) -> set[str]:
    return {word.removesuffix("s") for word in text.split()} if text.isascii() else set(text) - {" "}
