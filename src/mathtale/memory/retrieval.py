"""Retrieval: the scenes that may hold a request's topics, each with a penalty for how loosely it does."""

import re
from collections.abc import Collection, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from random import Random

from mathtale.language.grammar import Grammar
from mathtale.language.shortening import Shortener
from mathtale.language.words import Word
from mathtale.memory.entities import MAX_ACTORS, SOURCES, Entity, Stage, StageBuilder
from mathtale.memory.entries import Patterned
from mathtale.memory.families import Clue
from mathtale.memory.lexicon import Lexicon
from mathtale.memory.logic import Situation
from mathtale.memory.scenario import Scene
from mathtale.memory.store import UNFIT, Memory, ScenarioFile
from mathtale.memory.topics import Topic, read_topics

# Penalties, on the scale of the plans' costs.
NAMED, EXACT, CLASS, MENTIONED, SECOND_CHOICE, THEME, UNUSED = 0.0, 0.4, 1.0, 2.4, 3.0, 5.5, 10.0
_TRIES = 60
_AWAY = 4.0  # for a class scenario, when a written one is named for a topic
LAST_RESORT = 7.5  # the theme, for a word that has a class
OWN_FOLDER = 2.5  # a bonus: users expect to see the scenarios that they wrote
_PURPOSE = re.compile(" for .*")  # a topic that only says what something is for is pasted on
_PARTS = ("kinds", "where", "edge", "cover", "job", "containers")

Name = tuple[str, str]  # a name and its pronoun


@dataclass(eq=False)
class Candidate:
    grammar: Grammar
    file: ScenarioFile
    scene: Scene
    penalty: float
    covers: float = 0  # how many of the topics it could use
    topics: tuple[Topic, ...] = ()  # those that fill a class scenario
    renamed: tuple[tuple[str, Word], ...] = ()
    is_named: bool = False  # a topic is the scenario's name, or in its list of topics
    stretch: float = 1  # how much wider than written its ranges are taken

    def with_wider_ranges(self, stretch: float, penalty: float) -> "Candidate":
        wider = copy(self)  # with its stage, if that is built
        wider.penalty, wider.stretch = self.penalty + penalty, stretch
        return wider

    @property
    def place(self) -> str:
        index = next(i for i, scene in enumerate(self.file.scenario.scene) if scene is self.scene)
        return f"{self.file.path.parent.name}/{self.file.path.stem}/{index}"

    @property
    def is_theme(self) -> bool:
        name = self.file.scenario.name
        return bool(self.topics) and (name == "theme" or name != self.topics[0].word_class)

    @cached_property
    def stage(self) -> Stage:
        builders = [StageBuilder(self.grammar, topic.word) for topic in self.topics] or [
            StageBuilder(self.grammar, None, dict(self.renamed))
        ]
        first, *others = (builder.stage(self.scene, witnessed=self.file.witnessed) for builder in builders)
        family = self.grammar.noun(self.file.scenario.family)
        return _merge(first, others, self.topics, family) if others else first


class Retrieval:
    # How far ranges may be widened, and at what cost: a size at the edge of belief beats a lost topic.
    stretches: tuple[tuple[float, float], ...] = ((2.0, 2.5), (4.0, 6.0))
    unsaid = 0.4  # how much a topic is missed in a story from its own scenario that does not say the word

    def __init__(self, topics: Sequence[Topic], memory: Memory) -> None:
        self.memory = memory
        self.grammar = memory.logic.grammar
        self.all_topics = topics
        self.names = [(t.word.singular, t.pronoun) for t in topics if t.word_class == "name"]
        self.roster: list[Name] = []  # a class's pupils, in the order that they get parts
        self.scenarios = memory.scenarios  # for a story on any topic
        self.topics = [topic for topic in topics if topic.word_class not in ("name", UNFIT)]
        self.shortener = Shortener([topic.word for topic in self.topics], memory.lexicon.class_of)
        self._likeness: dict[Entity, float] = {}
        self._interest: dict[Entity, float] = {}

    @classmethod
    def of(cls, typed: Sequence[str], memory: Memory) -> "Retrieval":
        return cls(read_topics(typed, memory), memory)

    def seat(self, roster: Sequence[Name]) -> None:
        self.roster = [pupil for pupil in roster if pupil[0] not in dict(self.names)][:MAX_ACTORS]

    def prefer(self, scenarios: Collection[str]) -> None:
        """Only these, and a user's own, for when no topic chooses one."""
        files = self.memory.scenarios
        self.scenarios = (
            [f for f in files if f.path.stem in scenarios or not f.witnessed] if scenarios else files
        )

    def forget(self) -> None:
        """What it has worked out about entities, which a long run would pile up."""
        self._likeness.clear()
        self._interest.clear()

    def at(self, place: str) -> Candidate | None:
        """The scene that `Candidate.place` names."""
        found = (candidate for candidate in self.candidates if candidate.place == place)
        files = (file for file in self.memory.scenarios if place.startswith(f"scenarios/{file.path.stem}/"))
        plain = (candidate for file in files for candidate in _plain_candidates(file, self.memory))
        return next(found, None) or next((c for c in plain if c.place == place), None)

    def cued(self, also: Sequence[str] = ()) -> list[Situation | Clue]:
        """The situations that a topic such as "sales tax" or "area" asks for."""
        cues = {topic.head.strip() for topic in self.topics} | set(also)
        return [entry for entry, own in _cues_of(self.memory) if not cues.isdisjoint(own)]

    @cached_property
    def _cues(self) -> set[str]:
        return {self.memory.lexicon.stems(cue) for situation in self.cued() for cue in situation.cues}

    def anywhere(
        self, rng: Random, penalty: float, fitting: Sequence[Patterned], *, for_cues: bool
    ) -> Candidate:
        """Any scene. `for_cues` prefers one with what the cued situations are about, such as a triangle.

        `fitting` are those of them that suit the equation.
        """
        cues = [cue.strip() for cue in sorted(self._cues)] * for_cues
        if fitting and not self._cues:
            return self._fitting(rng, penalty, fitting)
        files = [file for file in self.memory.scenarios if any(f'"{cue}"' in file.text for cue in cues)]
        file = rng.choice(files or self.scenarios)
        scenes = [scene for scene in file.scenario.scene if any(shape.form in cues for shape in scene.shapes)]
        return Candidate(self.grammar, file, rng.choice(scenes or file.scenario.scene), penalty)

    def _fitting(self, rng: Random, penalty: float, fitting: Sequence[Patterned]) -> Candidate:
        """A scene that has what one of the entries needs, if a few tries find one."""
        cast, needs = self.memory.logic.cast, []
        if fitting:
            entry = rng.choice(fitting)
            paths = [*entry.needs, *((v,) for term in entry.roles.values() for v in term.variables)]
            needs = [(*cast[path[0]], *path[1:]) for path in paths]
        for _ in range(_TRIES):
            file = rng.choice(self.scenarios)
            candidate = rng.choice(_plain_candidates(file, self.memory))
            if self._is_miscast(candidate.scene) or ((self.names or self.roster) and candidate.scene.actor):
                continue
            rooted = (need for need in needs if need[0] in SOURCES)
            if all(any(e.follow(need[1:]) for e in candidate.stage.sources[need[0]]) for need in rooted):
                break
        return candidate.with_wider_ranges(1, penalty)

    def _is_miscast(self, scene: Scene) -> bool:
        return False

    def coverage(self, text: str) -> list[float]:
        """For each topic, the share of its words that the text holds."""
        stems = self.memory.lexicon.stems(text) if self.all_topics else ""
        return [_share(topic, stems) if topic.word_class != UNFIT else 0 for topic in self.all_topics]

    def likeness(self, entity: Entity) -> float:
        """Above zero if the entity's own words hold a topic, and 1.5 if it is the topic itself."""
        if not self.topics:
            return 0
        if entity not in self._likeness:
            word, stems = entity.word, self.memory.lexicon.stems
            own, exact = stems(f"{word.singular} {word.verb} {word.tail} {word.unit}"), stems(word.singular)
            core = stems(_PURPOSE.sub("", f"{word.singular} {word.verb} {word.tail} {word.unit}"))
            shares = (
                0.2 * _share(t, own) + 0.8 * _share(t, core) + (t.head == exact) / 2 for t in self.topics
            )
            self._likeness[entity] = round(sum(shares), 6)
        return self._likeness[entity]

    def interest(self, entity: Entity) -> float:
        """Above zero if the entity, or a part of it, would bring a topic into the story."""
        if not self.topics:
            return 0
        if entity not in self._interest:
            self._interest[entity] = score = self.likeness(entity)
            parts = (part for link in _PARTS for part in entity.links.get(link, ()))
            self._interest[entity] += 0.6 * sum(
                self.interest(p) for p in parts if not score or p.sort == "phrase"
            )
        return self._interest[entity]

    @cached_property
    def candidates(self) -> list[Candidate]:
        written = [candidate for file in self.memory.scenarios for candidate in self._written(file)]
        if any(c.is_named and not c.renamed for c in written):  # "shoveling snow" is no kind of snow
            written = [c for c in written if c.is_named or not c.renamed]
        return written + list(self._by_class(written))

    def _written(self, file: ScenarioFile) -> Iterator[Candidate]:
        if not any(
            stem[:-2] in file.text if len(stem) > 5 else stem[:3] in file.text
            for t in self.topics
            for stem in t.stems
        ):
            return
        if not any(f" {stem} " in _file_stems(file, self.memory) for t in self.topics for stem in t.stems):
            return
        scenario, lexicon = file.scenario, self.memory.lexicon
        names = [lexicon.stems(name) for name in (scenario.name, *scenario.topics)]
        for scene in scenario.scene:
            nouns, text = _scene_words(scene, lexicon)
            things = [lexicon.stems(thing.noun.partition("/")[0]) for thing in scene.things]
            penalties, covers, renamed = [], 0.0, {}
            for topic in self.topics:
                share = _share(topic, text)
                if (
                    whole := lexicon.stems(topic.word.singular)
                ) != topic.head and whole in names:  # "taxi fares"
                    penalties.append(NAMED)
                    covers += max(share, 0.6)
                elif topic.head in nouns or topic.head in names:
                    is_named = topic.head in names
                    if not is_named and share < 1 and topic.head not in things:
                        continue  # a shop that sells lamps is no sandwich shop
                    penalties.append(NAMED if is_named else EXACT)
                    is_renamed = topic.head in nouns or topic.head == names[0]  # "vegan bakery" is a bakery
                    if is_renamed and share < 1 and topic.head.split() != list(topic.stems):
                        renamed[nouns.get(topic.head, scenario.name)], share = topic.word, 1
                    covers += max(share, 0.6)
                elif share > 0.5 and topic.head not in self._cues:  # a wide-angle lens teaches no angles
                    penalties.append(MENTIONED)
                    covers += share
            if penalties:
                penalty = min(penalties) - OWN_FOLDER * (not file.witnessed)
                yield Candidate(
                    self.grammar, file, scene, penalty, covers, (), tuple(renamed.items()), NAMED in penalties
                )

    def _by_class(self, written: list[Candidate]) -> Iterator[Candidate]:
        lexicon = self.memory.lexicon
        away = _AWAY * any(c.is_named for c in written)
        for topic in self.topics:
            if topic.head in self._cues and topic.word_class in ("subject", "theme"):
                continue  # nobody wants stickers about sales tax
            if topic.word.singular.split()[0].endswith("ing") and self._is_named_whole(topic, written):
                continue  # "moving house" is no kind of house
            alike = tuple(t for t in self.topics if t.word_class == topic.word_class)
            ways = [(topic.word_class, alike, CLASS)]
            if topic.word_class in ("theme", "subject"):
                ways = [(topic.word_class, (topic,), THEME if topic.word_class == "theme" else SECOND_CHOICE)]
            own = self.memory.classes.get(topic.word_class)
            if own and own.scenario.themed and len(topic.word.singular.split()) <= 3:
                ways.append(("theme", (topic,), LAST_RESORT))
            if away:  # beside a scenario of its own, a topic is never a mere label
                ways = [way for way in ways if way[0] not in ("theme", "subject")]
            for name, topics, penalty in ways:
                if topics[0] is topic and (file := self.memory.classes.get(name)):
                    for scene in file.scenario.scene:
                        if name == "theme" != topic.word_class and any(thing.unit for thing in scene.things):
                            continue  # there is Spider-Man fabric, but no mall fabric
                        text = _scene_words(scene, lexicon)[1]
                        others = sum(_share(t, text) for t in self.topics if t not in topics)
                        yield Candidate(
                            self.grammar, file, scene, penalty + away, len(topics) + others, topics
                        )

    def _is_named_whole(self, topic: Topic, written: list[Candidate]) -> bool:
        stems = self.memory.lexicon.stems
        scenarios = (c.file.scenario for c in written if c.is_named)
        names = {stems(name) for scenario in scenarios for name in (scenario.name, *scenario.topics)}
        return stems(topic.word.singular) in names - {topic.head}


@lru_cache(maxsize=4)
def _cues_of(memory: Memory) -> list[tuple[Situation | Clue, set[str]]]:
    logic, stems = memory.logic, memory.lexicon.stems
    entries: list[Situation | Clue] = [*logic.situations, *logic.families, *logic.clues]
    return [(entry, {stems(cue).strip() for cue in entry.cues}) for entry in entries if entry.cues]


@lru_cache(maxsize=1024)
def _plain_candidates(file: ScenarioFile, memory: Memory) -> list[Candidate]:
    """Kept, so that each one's stage is built once."""
    return [Candidate(memory.logic.grammar, file, scene, 0) for scene in file.scenario.scene]


def _share(topic: Topic, stems: str) -> float:
    return sum(f" {stem} " in stems for stem in topic.stems) / max(len(topic.stems), 1)


@lru_cache(maxsize=512)
def _file_stems(file: ScenarioFile, memory: Memory) -> str:
    return memory.lexicon.stems(" ".join(set(file.text.split())))


def _scene_words(scene: Scene, lexicon: Lexicon) -> tuple[dict[str, str], str]:
    """The scene's own nouns by their stems, and the stems of all that says what it is about."""
    parts = scene.things, scene.purchases, scene.tasks, scene.crowds, scene.shapes, scene.gauges
    nouns = [scene.actor, *(entry.noun for entries in parts for entry in entries)]
    nouns += [kind for entries in (scene.things, scene.crowds) for entry in entries for kind in entry.kinds]
    nouns = [text.partition("/")[0] for text in nouns if text]
    rest = [*scene.settings, *scene.openings, *(crowd.where for crowd in scene.crowds)]
    rest += [f"{task.verb} {task.tail} {task.job} {task.unit} {task.per}" for task in scene.tasks]
    rest += [f"{shape.edge} {shape.cover}" for shape in scene.shapes]
    rest += [container.noun for thing in scene.things for container in thing.containers]
    rest += [group.noun for crowd in scene.crowds for group in crowd.groups]
    return {lexicon.stems(text): text for text in nouns}, lexicon.stems(" ".join(nouns + rest))


def _merge(first: Stage, others: list[Stage], topics: Sequence[Topic], family: Word) -> Stage:
    """One stage for several words of a class. Words that are things become kinds of their family."""
    if any(other.sources["actors"][0].word != first.sources["actors"][0].word for other in others):
        return first  # a papaya farm grows no mangoes
    sources = {}
    for name, entities in first.sources.items():
        merged: list[Entity] = []
        for group in zip(entities, *(other.sources[name] for other in others), strict=True):
            merged += {entity.key: entity for entity in group}.values()
            if (
                family.singular
                and name in ("things", "crowds")
                and group[0].word.singular == topics[0].word.singular
            ):
                word = family._replace(unit=group[0].word.unit)
                kinds = tuple(replace(entity, family=word.singular) for entity in group)
                merged[-len(group) :] = [
                    replace(group[0], word=word, key=word.singular, links=group[0].links | {"kinds": kinds})
                ]
                merged += kinds
        sources[name] = tuple(merged)
    settings = tuple(text for text in first.settings if text in others[0].settings)
    openings = tuple(text for text in first.openings if text in others[0].openings)
    return replace(first, sources=sources, settings=settings, openings=openings)
