"""What a finished story costs, beyond its plan: the lower, the more like a textbook it reads."""

import re
from collections import Counter
from collections.abc import Callable
from math import gcd

from mathtale.composer.brief import mark
from mathtale.composer.story import Story
from mathtale.memory.entities import Entity

_SUBJECTS = ("thing", "task", "crowd", "shape", "purchase", "gauge")
_RATIO = re.compile(r"(?<![:∶\d])(\d+)[:∶](\d+)(?![:∶\d])")


def clumsiness(story: Story, sentences: list[str]) -> float:
    """A situation overused, or a crowded or faceless cast."""
    quantities = list(story.root.walk())
    numbers = [q.value for q in quantities if q.numeral]
    situations = [q.situation for q in quantities if q.situation and not q.situation.is_link]
    actors = [entity for entity in story.entities if entity.sort == "actor"]
    cost = 0.4 * (len(situations) - len(set(situations)))
    cost += 1.0 * max(len(actors) - 2, 0)
    is_small = max(q.value for q in quantities) <= 150
    cost += (1.4 if is_small else 0.6) * sum("business" in actor.links for actor in actors)
    if story.asked.value in numbers and any(
        q.shared for q in quantities
    ):  # the text may give the answer away
        cost += 4
    if all(q.value.denominator == 1 or q.kind.entry.unit == "portion" for q in quantities):
        cost += 1.0 * any(entity.sort == "thing" and entity.divisible for entity in story.entities)
        cost += 0.4 * any(q.kind.entry.unit == "dollar" for q in quantities)
    cost += 4 * sum(gcd(int(a), int(b)) > 1 for a, b in _RATIO.findall(" ".join(sentences)))
    return cost + 3 * _has_unnamed_kinds(story) + 3 * _asks_a_multiple_from_a_multiple(story)


def _has_unnamed_kinds(story: Story) -> bool:
    """After 10 blue and 4 gold cranes, "5% are gold" sounds like a contradiction."""
    kinds = {entity for entity in story.entities if entity.family and entity.sort in ("thing", "crowd")}
    quantities = list(story.root.walk())
    parts = {e for q in quantities if q.kind.entry.unit == "portion" and q.kind.entry.part_of for e in q.args}
    is_complete = any(q.situation and q.situation.entry.complete for q in quantities)
    return bool(kinds & parts) and bool(kinds - parts) and not is_complete


def _asks_a_multiple_from_a_multiple(story: Story) -> bool:
    """Told "7 times as many, less 3", nobody asks how many times as many that is."""
    factors = [q for q in story.root.walk() if q.kind.entry.unit == "factor"]
    return story.asked in factors and any(q.numeral for q in factors)


def repetition(story: Story) -> float:
    """A number that stands twice in arithmetic is more often one quantity than two."""
    numbers = [q.value for q in story.root.walk() if q.numeral and story.root.situation]
    return 3 * (len(numbers) - len(set(numbers)))


def timelessness(story: Story) -> float:
    """A task's large total needs the time that it took: nobody just walks 432 dogs."""
    quantities = [(q.unit, q.value) for q in story.root.walk() if q.unit]
    if any(unit.sort == "period" for unit, _ in quantities):
        return 0
    return 2.5 * any(unit.sort == "task" and value > 4 * unit.ranges["rate"][1] for unit, value in quantities)


def centrality(story: Story, likeness: Callable[[Entity], float]) -> float:
    """The topic should be what is counted, and not only where some visitors are counted."""
    subjects = [entity for entity in story.entities if entity.sort in _SUBJECTS]
    best = max(map(likeness, subjects), default=0)
    if not subjects:  # money comes and goes, and nothing else
        return -2.5 * (not story.unset)
    if best == 0:
        return -0.6 * any(entity.sort == "crowd" for entity in subjects)
    if best >= 1.5:
        return 2.5
    units = {q.unit for q in story.root.walk()}
    is_counted = any(likeness(entity) >= 0.5 and entity in units for entity in subjects)
    return min(best, 1) if is_counted else -1.5  # the topic only labels something with a price or a size


def signature(story: Story) -> list[str]:
    nouns = [entity.key for entity in story.entities if entity.sort in _SUBJECTS]
    return [mark(" ".join(wording.key for wording in story.wordings)), story.structure, *nouns[:1]]


def staleness(story: Story, told: Counter[str]) -> float:
    """A page should not tell one story twice."""
    wordings, *rest = signature(story)
    earlier = told.total() / 3
    return 2.5 * min(told[wordings], 2) + sum(
        w * told[key] / (earlier + 3) for w, key in zip((9, 3), rest, strict=False)
    )
