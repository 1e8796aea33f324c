"""Retrieval for Chinese topics, which have no spaces or endings."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from random import Random

from mathtale.memory.chinese_topics import is_grown_up, read_topics
from mathtale.memory.entities import Entity
from mathtale.memory.entries import Patterned
from mathtale.memory.lexicon import fold
from mathtale.memory.retrieval import (
    CLASS,
    EXACT,
    LAST_RESORT,
    MENTIONED,
    NAMED,
    OWN_FOLDER,
    THEME,
    Candidate,
    Retrieval,
)
from mathtale.memory.scenario import Scene
from mathtale.memory.store import UNFIT, Memory, ScenarioFile
from mathtale.memory.topics import Topic

_MISCAST = 4.0
_AWAY = 5.5  # for a class scenario, when a written one is named for its word


class ChineseRetrieval(Retrieval):
    stretches = ((1.5, 2.5), (2.0, 4.5), (5.0, 7.0))
    unsaid = 0.8

    @classmethod
    def of(cls, typed: Sequence[str], memory: Memory) -> Retrieval:
        return cls(read_topics(typed, memory), memory)

    def anywhere(
        self, rng: Random, penalty: float, fitting: Sequence[Patterned], *, for_cues: bool
    ) -> Candidate:
        """A type is asked for in earnest, so every scene has what one of its situations needs."""
        return self._fitting(rng, penalty, fitting)

    def coverage(self, text: str) -> list[float]:
        text = fold(text) if self.all_topics else ""
        return [float(topic.word_class != UNFIT and topic.head in text) for topic in self.all_topics]

    def likeness(self, entity: Entity) -> float:
        if entity not in self._likeness:
            word = entity.word
            own = fold(f"{word.verb}{word.singular}")
            shares = ((t.head in own) + (t.head == fold(word.singular)) / 2 for t in self.topics)
            self._likeness[entity] = sum(shares)
        return self._likeness[entity]

    @cached_property
    def candidates(self) -> list[Candidate]:
        files = [file for file in self.memory.scenarios if any(t.head in file.text for t in self.topics)]
        written = [candidate for file in files for candidate in self._written(file)]
        named = {name for file in files for name in _names(file)} | {
            t for c in written for t in c.scene.types
        }
        found = written + [c for topic in self.topics for c in self._for_class(topic, topic.head in named)]
        for candidate in found:
            candidate.penalty += _MISCAST * self._is_miscast(candidate.scene)
        return found

    def _is_miscast(self, scene: Scene) -> bool:
        """A pupil drives no lorry, and 王师傅 collects no stickers."""
        return not scene.actor and any(is_grown_up(name) != bool(scene.people) for name, _ in self.names)

    def _written(self, file: ScenarioFile) -> Iterator[Candidate]:
        for scene in file.scenario.scene:
            nouns, text = _scene_words(scene)
            fits = {}
            for topic in self.topics:
                if topic.head in (*_names(file), *scene.types):
                    is_said = topic.head in text or topic.head in self._cues
                    fits[topic] = NAMED, 1 if is_said else 1 - self.unsaid
                elif topic.head in nouns:
                    fits[topic] = EXACT, 1
                elif len(topic.head) > 1 and topic.head in text:
                    fits[topic] = MENTIONED, 1
            if fits:
                penalties, covers = zip(*fits.values(), strict=True)
                penalty = min(penalties) - OWN_FOLDER * (not file.witnessed)
                yield Candidate(self.grammar, file, scene, penalty, sum(covers), is_named=NAMED in penalties)

    def _for_class(self, topic: Topic, is_named: bool) -> Iterator[Candidate]:
        own = self.memory.classes.get(topic.word_class)
        if own is None or topic.head in self._cues:
            return
        is_theme = topic.word_class == "theme"
        alike = (topic,) if is_theme else tuple(t for t in self.topics if t.word_class == topic.word_class)
        ways = [(own, alike, THEME if is_theme else CLASS)] * (
            alike[0] is topic and not (is_theme and is_named)
        )
        if own.scenario.themed and not is_theme:
            ways.append((self.memory.classes["theme"], (topic,), LAST_RESORT - is_named))
        for file, topics, penalty in ways:
            for scene in file.scenario.scene:
                if file is not own and any(thing.unit for thing in scene.things):
                    continue  # ribbon for an exhibition about taxis has nothing to do with taxis
                others = sum(t.head in _scene_words(scene)[1] for t in self.topics if t not in topics)
                yield Candidate(
                    self.grammar,
                    file,
                    scene,
                    penalty + _AWAY * is_named,
                    len(topics) + others,
                    topics,
                )


def _names(file: ScenarioFile) -> list[str]:
    return [fold(name) for name in (file.scenario.name, *file.scenario.topics)]


@lru_cache(maxsize=1024)
def _scene_words(scene: Scene) -> tuple[set[str], str]:
    """The scene's own nouns, and all that says what it is about."""
    parts = scene.things, scene.purchases, scene.tasks, scene.crowds, scene.shapes, scene.gauges
    nouns = [scene.actor, *scene.names, *(entry.noun for entries in parts for entry in entries)]
    nouns += [kind for entries in (scene.things, scene.crowds) for entry in entries for kind in entry.kinds]
    nouns += [text for task in scene.tasks for text in (task.job, task.verb + task.noun)]
    nouns = [fold(text.partition("/")[0]) for text in nouns if text]
    rest = [*scene.settings, *scene.openings, *scene.types, *scene.recipients]
    rest += [crowd.where for crowd in scene.crowds] + [f"{s.edge} {s.cover}" for s in scene.shapes]
    return set(nouns), fold(" ".join(nouns + rest))
