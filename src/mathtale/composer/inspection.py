"""Inspecting the finished text, as a last guard that owes nothing to how it was put together."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise

from mathtale.composer.narration import Narrator
from mathtale.composer.story import Story
from mathtale.language.numbers import digits

_NUMBER = re.compile(r"\d(?:[\d,]*\d)?(?:\.\d+)?")


def _numbers(text: str) -> Counter[str]:
    numbers = (found.replace(",", "") for found in _NUMBER.findall(text))
    return Counter(re.sub(r"(\.\d*[1-9])0+$|\.0+$", r"\1", found) for found in numbers)


def defect(sentences: list[str], narrator: Narrator) -> str | None:
    """What is wrong with the text, if anything."""
    story, text = narrator.story, " ".join(sentences)
    retrieval = narrator.retrieval
    typed = [
        *(topic.word.singular for topic in retrieval.all_topics),
        *(name for name, _ in retrieval.roster),
    ]
    for words in typed:  # they may hold any sign
        if not words.replace(" ", "").isalpha():
            text = re.sub(rf"(?<![A-Za-z\d_$.,/]){re.escape(words)}", "", text, flags=re.IGNORECASE)
    numerals = [q.numeral for q in story.quantities] + [story.revealed]
    expected = _numbers(" ".join(digits(numeral) for numeral in numerals if numeral))
    for wording in story.wordings:  # a known value, such as 3.14
        fixed = (p for part in wording.parts if not isinstance(part, str) for p in part if isinstance(p, str))
        expected += _numbers(narrator.in_digits(" ".join(fixed)))
    if _numbers(narrator.in_digits(text)) != expected:
        return "the numbers told are not the numbers given"
    if len({sentence[:-1] for sentence in sentences}) < len(sentences):
        return "a sentence repeats"
    if len(re.findall("[?？]", text)) != 1 or text[-1] not in "?？":
        return "it does not end with its one question"
    return (
        _question_defect(text, narrator)
        or _counting_defect(story)
        or _partition_defect(story)
        or _share_defect(story)
        or _price_defect(story, narrator.retrieval.grammar.size)
    )


def _question_defect(text: str, narrator: Narrator) -> str | None:
    """A question about one event must not fit a second."""
    story = narrator.story
    questions = [(q.wording.question, q.cast) for q in story.root.walk() if q.wording]
    slots = [
        (slot.path[0], cast) for question, cast in questions for slot in question if not isinstance(slot, str)
    ]
    for event in (cast[variable] for variable, cast in slots if variable in cast):
        alike = sum(entity.sort == event.sort for entity in story.entities)
        if (event.sort in ("arrive", "leave") and alike > 1) or narrator.is_ambiguous(text, event):
            return "the question fits two events"
    return None


def _counting_defect(story: Story) -> str | None:
    """A fact that is told once may be compared with often, but goes into a running total only once."""
    counted: Counter[tuple[str, object]] = Counter()
    for quantity in story.root.walk():
        if quantity.situation and not any(q.numeral or q.withheld for q in quantity.walk()):
            return "a quantity has no fact of its own"
        if quantity.kind.entry.repeats:
            counted.update((q.kind.name, q.args) for q in quantity.roles.values() if not q.kind.entry.repeats)
    shared = [(q.kind.name, q.args) for q in story.root.walk() if q.shared]
    return "a fact is counted twice" if any(counted[key] > 1 for key in shared) else None


def _partition_defect(story: Story) -> str | None:
    """Kinds that make up a whole leave room for no other, and the other way round."""
    kinds = {entity for entity in story.entities if entity.family and entity.sort in ("thing", "crowd")}
    quantities = list(story.root.walk())
    wholes = [q for q in quantities if q.situation and q.situation.entry.complete]
    if any(not kinds <= set(whole.cast.values()) for whole in wholes):
        return "a kind stands outside the whole"
    has_part = any(q.kind.entry.unit == "portion" and kinds.intersection(q.args) for q in quantities)
    if has_part and not wholes and any(kinds == set(e.links.get("kinds", ())) for e in story.entities):
        return "all kinds are named, yet they do not make up the whole"
    return None


def _share_defect(story: Story) -> str | None:
    """Parts must fit in their whole, and come to whole things, even where no step works them out."""
    quantities = [q for q in story.root.walk() if not q.shared]
    shares: dict[tuple[str, object], Fraction] = defaultdict(Fraction)
    for q in quantities:
        if q.kind.entry.part_of and q.kind.entry.unit == "portion":
            shares[q.kind.name, q.args[0]] += q.value
    if max(shares.values(), default=0) > 1:
        return "the parts are more than the whole"
    for whole in quantities:
        parts = [
            q for q in quantities if whole.kind.name in q.kind.entry.part_of and set(whole.args) < set(q.args)
        ]
        sizes = {q.args: q.value * (whole.value if q.kind.entry.unit == "portion" else 1) for q in parts}
        if sizes and sum(sizes.values()) > whole.value:
            return "the parts are more than the whole"
        if whole.unit and not whole.unit.divisible and any(size.denominator > 1 for size in sizes.values()):
            return "a part splits a thing"
    return None


def _price_defect(story: Story, size: Callable[[str], int | None]) -> str | None:
    priced = (q for q in story.root.walk() if q.kind.entry.unit == "dollar" and len(q.args) == 1)
    sized = sorted((rank, q.value) for q in priced if (rank := size(q.args[0].word.singular)) is not None)
    return "the smaller costs more" if any(a[1] > b[1] for a, b in pairwise(sized)) else None
