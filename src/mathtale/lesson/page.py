"""Problems that take turns at skills, forms, interests and pupils, and share no story."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice
from random import Random
from typing import TypeVar

from mathtale.algebra.printing import show_system
from mathtale.algebra.tree import System
from mathtale.composer.brief import Brief
from mathtale.composer.compose import Composer
from mathtale.composer.draft import Draft
from mathtale.composer.writer import Writer
from mathtale.curriculum.sampling import samples
from mathtale.curriculum.skills import Form, Skill
from mathtale.errors import MathtaleError
from mathtale.generator import TRIES, Settings, unused
from mathtale.learned.free import NonePassedError
from mathtale.memory.retrieval import Retrieval

T = TypeVar("T")

_GOOD = 1.0  # how far a story's cost may be above its plan's, for the search to stop
_SEARCHES = 9
_NEXT_FORM = 0.6  # what it costs to pass over the form whose turn it is
_UNUSED, _ONLY_A_SETTING = 5, 0.9  # for a topic that is not there, and one that nothing counted belongs to
_AVOIDED = 100  # so many stories back, none repeats


@dataclass(frozen=True)
class Entry:
    draft: Draft
    topics: tuple[str, ...]
    retrieval: Retrieval
    form: Form | None = None


class Page:
    def __init__(self, settings: Settings, lang: str, topics: Sequence[str]) -> None:
        self.settings, self.lang = settings, lang
        self.options = settings.options
        self.options.brief(lang)  # refuses what the language lacks
        self._retrievals: dict[tuple[str, ...], Retrieval] = {}
        read = settings.retrieval(topics, lang)
        self.interests = list(dict.fromkeys(t.source for t in read.all_topics if t.word_class != "name"))
        named = [(t.word.singular, t.pronoun) for t in read.all_topics if t.source not in self.interests]
        self.roster = list(dict([*named, *self.options.roster(read.memory.lexicon)]).items())
        self.told: Counter[str] = Counter()  # parts of stories' signatures
        self.used: Counter[str] = Counter()  # skills, forms, interests, pupils, equations and texts
        self.stories: list[str] = []
        self.failed: Counter[str] = Counter()

    def note(self, text: str, equation: str, signature: Sequence[str], turns: Sequence[str]) -> None:
        """A problem is on the page. `turns` are its skill, form and topics."""
        self.told.update(signature)
        self.stories += signature[:1]
        self.used.update([text, equation, *turns, *(name for name, _ in self.roster if name in text)])

    def add(self, entry: Entry) -> Entry:
        draft, form = entry.draft, entry.form
        turns = [*entry.topics, *([form.skill.id, form.key] if form else [])]
        self.note(draft.text, show_system(draft.system), draft.signature, turns)
        return entry

    def in_turn(self, items: Sequence[T], key: Callable[[T], str], rng: Random) -> list[T]:
        return sorted(items, key=lambda item: self.used[key(item)] + self.failed[key(item)] + rng.random())

    def retrieval(self, topics: tuple[str, ...], rng: Random) -> Retrieval:
        if topics not in self._retrievals:
            self._retrievals[topics] = self.settings.retrieval(topics, self.lang)
        self._retrievals[topics].seat(self.in_turn(self.roster, lambda pupil: pupil[0], rng))
        return self._retrievals[topics]

    def brief(self, form: Form | None) -> Brief:
        brief = self.options.brief(self.lang, form.skill.grade if form else None)
        brief = replace(brief, avoid=frozenset(self.stories[-_AVOIDED:]))
        if form is None:
            return brief
        units = brief.units or (form.skill.units if self.lang == "en" else None)
        return replace(brief, using=form.using, counting=form.counting, units=units)

    def for_equation(self, system: System, ask: Sequence[str], topics: Sequence[str], rng: Random) -> Entry:
        """With its own topics, or else the interest whose turn it is."""
        chosen = tuple(topics or self.in_turn(self.interests, str, rng)[:1])
        retrieval, learned = self.retrieval(chosen, rng), self.settings.learned
        writer = (
            learned.writer(system, chosen, ask, retrieval)
            if learned
            else Writer(system, retrieval, ask, self.brief(None), self.told.copy())
        )
        for _ in range(TRIES):
            if not self.used[(draft := writer.draft(rng)).text]:
                break
        return Entry(draft, chosen, retrieval)

    def for_skills(self, skills: Sequence[Skill], rng: Random, topics: Sequence[str] = ()) -> Entry:
        for is_strict in (True, False):
            for skill in self.in_turn(skills, lambda skill: skill.id, rng):
                if entry := self._for_skill(skill, tuple(topics), is_strict, rng):
                    return entry
                self.failed[skill.id] += 1
        names = ", ".join(skill.id for skill in skills[:3])
        raise MathtaleError(f"No problem for {names} was found with these options and in this language.")

    def _for_skill(self, skill: Skill, own: tuple[str, ...], is_strict: bool, rng: Random) -> Entry | None:
        """The first good story, or else the best of a few. Unless strict, some wishes give way."""
        forms = self.in_turn([form for form in skill.forms if self.offers(form)], lambda form: form.key, rng)
        interests: list[tuple[str, ...]] = [(t,) for t in self.in_turn(self.interests, str, rng)]
        interests = [own] if own or not interests else interests
        found: list[tuple[float, Entry]] = []
        for searches, (place, form, topics) in enumerate(_pairings(forms, interests)):
            if found and searches >= _SEARCHES:
                break
            brief = self.brief(form) if is_strict else _relaxed(self.brief(form))
            if scored := self._story(form, topics, brief, rng):
                found.append((scored[0] + _NEXT_FORM * place, scored[1]))
                if scored[0] < _GOOD:
                    break
        return min(found, key=lambda pair: pair[0])[1] if found else None

    def offers(self, form: Form) -> bool:
        only, units = form.entry.only, "metric" if self.lang == "zh" else self.options.units
        return only in (None, self.lang) or (only in ("metric", "us") and units in (None, only))

    def _story(
        self, form: Form, topics: tuple[str, ...], brief: Brief, rng: Random
    ) -> tuple[float, Entry] | None:
        drawn = samples(form, rng, self.options.carrying)
        sample = next((s for s in islice(drawn, 5) if not self.used[show_system(s.system)]), None) or next(
            drawn, None
        )
        if sample is None:
            return None
        retrieval, ask = self.retrieval(topics, rng), list(sample.solutions[0])
        if learned := self.settings.learned:
            try:
                written = learned.writer(sample.system, topics, ask, retrieval).draft(rng)
            except NonePassedError:
                return None
            return 0, Entry(written, topics, retrieval, form)
        composer = Composer(*sample, ask, retrieval, brief, 0.5)
        draft = composer.draft(rng, self.told)
        if draft is None or self.used[draft.text]:
            return None
        excess = draft.cost - composer.floor + _UNUSED * bool(unused(draft, topics, retrieval))
        if topics and draft.narrator and not any(map(retrieval.likeness, draft.narrator.story.entities)):
            excess += _ONLY_A_SETTING
        return excess, Entry(draft, topics, retrieval, form)


def _relaxed(brief: Brief) -> Brief:
    return replace(brief, avoid=frozenset(), reading=None, spare_fact=False)


def _pairings(
    forms: list[Form], interests: list[tuple[str, ...]]
) -> Iterator[tuple[int, Form, tuple[str, ...]]]:
    """Each form a few times, with the interests whose turn is next."""
    turns = cycle(interests[:3])
    for place, form in enumerate(forms):
        tries = min(max(len(interests), 2), 3) if place == 0 or len(forms) < 5 else min(len(interests), 2)
        yield from ((place, form, next(turns)) for _ in range(tries))
