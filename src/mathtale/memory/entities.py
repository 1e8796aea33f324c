"""A scene as a graph of entities, which is all that the composer sees of the scenario memory."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from mathtale.language import words
from mathtale.language.grammar import GRAMMARS, Grammar, language_of
from mathtale.language.units import UNITS
from mathtale.language.words import Word
from mathtale.memory.scenario import Container, Crowd, Gauge, Range, Scene, Shape, Task, Thing

SOURCES = ("actors", "recipients", "things", "purchases", "tasks", "crowds", "shapes", "gauges")
RANGES = (
    "amount",
    "money",
    "holds",
    "price",
    "spend",
    "sells",
    "rate",
    "span",
    "total",
    "each",
    "side",
    "level",
    "shift",
)
_PARTS = ("verbs", "get", "gain", "lose", "kinds", "containers", "rows", "period", "job", "occasions")
_MORE_PARTS = (
    "where",
    "arrive",
    "leave",
    "traits",
    "groups",
    "edge",
    "cover",
    "measure",
    "feature",
    "against",
)
# A flag is a link from an entity to itself, there or not.
_FLAGS = (
    "person",
    "business",
    "countable",
    "measured",
    "kept",
    "price",
    "sells",
    "journey",
    "local",
    "teamwork",
    "timed",
)
_MORE_FLAGS = ("long", "score", "hourly", "worth", "planned", "weighed", "large", "fenced", "have")
_FORMS = ("rectangle", "triangle", "circle", "box", "cylinder")
_LARGE_UNITS = ("kilogram", "liter", "meter", "pound", "foot")  # of a thing, for stories that convert them
LINKS = _PARTS + _MORE_PARTS + _FLAGS + _MORE_FLAGS + _FORMS + _LARGE_UNITS

EVENTS = ("get", "gain", "lose", "arrive", "leave")  # verbs that decide whether a number is added or taken
MAX_ACTORS = 3
_TIME = ("second", "minute", "hour", "day", "week", "month", "year")
_DIVISIBLE = ("second", "minute", "hour", "gallon", "liter")


@dataclass(eq=False, slots=True)
class Entity:
    sort: str
    word: Word
    key: str  # no two entities in a story have the same key
    family: str = ""  # the key of what it is a sort of; the two never stand side by side as equals
    divisible: bool = False
    ranges: dict[str, Range] = field(default_factory=dict)
    links: dict[str, tuple["Entity", ...]] = field(default_factory=dict)

    def flag(self, **flags: object) -> "Entity":
        self.links |= {name: (self,) for name, on in flags.items() if on}
        return self

    def follow(self, links: Iterable[str]) -> "Entity | None":
        entity = self
        for link in links:
            if not (found := entity.links.get(link)):
                return None
            entity = found[0]
        return entity


@dataclass(eq=False)
class Stage:
    """A scene that is ready to be cast."""

    sources: dict[str, tuple[Entity, ...]]
    names: tuple[str, ...]
    settings: tuple[str, ...]
    openings: tuple[str, ...]
    witnessed: bool
    people: tuple[str, ...] = ()
    types: tuple[str, ...] = ()


@cache
def common_entity(name: str) -> Entity:
    lang = language_of(name)
    word = words.common(name) if lang == "en" else GRAMMARS[lang].noun(name)
    return Entity("unit", word, name, divisible=word.unit not in ("", "point"))


class StageBuilder:
    """Builds a scene's entities. `topic` fills a class scenario's {word}; `renamed` replaces phrases."""

    def __init__(
        self, grammar: Grammar, topic: Word | None = None, renamed: Mapping[str, Word] | None = None
    ) -> None:
        self.grammar = grammar
        self.topic = topic
        self.renamed = renamed or {}

    def stage(self, scene: Scene, *, witnessed: bool) -> Stage:
        actor = self.noun(scene.actor) if scene.actor else Word()
        count = max(min(len(scene.names), MAX_ACTORS), 1) if scene.actor else MAX_ACTORS
        money = {"money": scene.money} if scene.money else {}
        sources = {
            "actors": [
                Entity("actor", actor, f"actor {i}", ranges=money).flag(
                    person=not scene.actor, business=scene.actor
                )
                for i in range(count)
            ],
            "recipients": [self.entity("recipient", noun) for noun in scene.recipients],
            "things": [self.thing(thing) for thing in scene.things],
            "purchases": [self.entity("purchase", p.noun, price=p.price) for p in scene.purchases],
            "tasks": [self.task(task, is_driven=bool(scene.actor)) for task in scene.tasks],
            "crowds": [self.crowd(crowd) for crowd in scene.crowds],
            "shapes": [self.shape(shape) for shape in scene.shapes],
            "gauges": [self.gauge(gauge) for gauge in scene.gauges],
        }
        return Stage(
            {name: tuple(entities) for name, entities in sources.items()},
            tuple(map(self.text, scene.names)),
            tuple(map(self.setting, scene.settings)),
            tuple(map(self.text, scene.openings)),
            witnessed,
            scene.people,
            scene.types,
        )

    def text(self, text: str) -> str:
        if self.topic is None:
            return text
        return self.topic.plural.join(p.replace("{word}", self.topic.singular) for p in text.split("{words}"))

    def setting(self, text: str) -> str:
        for old, new in self.renamed.items():
            if text.endswith(f" {old}"):
                return text.removesuffix(old) + new.singular
        return self.text(text)

    def noun(self, text: str, unit: str = "") -> Word:
        word = self.grammar.noun(text, unit)
        if self.topic and not word.measure and word.singular.endswith("{word}"):
            word = word._replace(measure=self.topic.measure)
        if new := self.renamed.get(word.singular):
            return word._replace(singular=new.singular, plural=new.singular if word.mass else new.plural)
        if word.plural.endswith("{word}s"):
            word = word._replace(plural=word.plural.removesuffix("{word}s") + "{words}")
        if self.topic and self.topic.mass and unit and word.plural.endswith("{words}"):
            word = word._replace(mass=True)
        return word._replace(singular=self.text(word.singular), plural=self.text(word.plural))

    def entity(self, sort: str, noun: str, unit: str = "", **ranges: Range | None) -> Entity:
        word = self.noun(noun, unit)
        entity = Entity(sort, word, word.singular, divisible=unit not in ("", "point"))
        entity.ranges = {name: bounds for name, bounds in ranges.items() if bounds}
        return entity.flag(countable=not unit, measured=unit)

    def phrases(self, *texts: str) -> tuple[Entity, ...]:
        filled = [self.setting(text) for text in texts if text]
        return tuple(Entity("phrase", Word(text, text, mass=True), text) for text in filled)

    def verbs(self, sort: str, texts: Sequence[str]) -> tuple[Entity, ...]:
        """ "Sell" and "sell to a café" are of one family: a question on the first would cover both."""
        entities = []
        for text in texts:
            word = self.grammar.verb(text)
            word = Word(verb=self.text(word.verb), tail=self.text(word.tail))
            entities.append(
                Entity(sort, word, f"{sort}: {text}", f"{sort}: {word.verb}" if word.tail else "")
            )
        return tuple(entities)

    def containers(self, containers: Sequence[Container]) -> tuple[Entity, ...]:
        entities = tuple(self.entity("container", c.noun, holds=c.holds) for c in containers)
        for entity, container in zip(entities, containers, strict=True):
            entity.word = entity.word._replace(prep=container.prep)
        return entities

    def with_kinds(self, parent: Entity, kinds: Sequence[str], values: Sequence[float]) -> Entity:
        children = []
        for i, kind in enumerate(kinds):
            child = self.entity(parent.sort, kind, parent.word.unit)
            if parent.word.mass != child.word.mass and "/" not in kind:
                child.word = self.noun(kind)._replace(unit=parent.word.unit)
            child.word = child.word._replace(measure=child.word.measure or parent.word.measure)
            child.family, child.ranges, child.links = parent.key, parent.ranges, dict(parent.links)
            if values:
                child.ranges = child.ranges | {"each": (values[i], values[i])}
            children.append(child)
        parent.links["kinds"] = tuple(children)
        return parent

    def thing(self, thing: Thing) -> Entity:
        entity = self.entity(
            "thing", thing.noun, thing.unit, amount=thing.amount, price=thing.price, sells=thing.sells
        )
        if thing.price:
            entity.ranges["spend"] = (
                thing.price[0] * min(thing.amount[0], 1),
                thing.price[1] * thing.amount[1],
            )
        if thing.get or thing.gain or thing.lose:
            get = self.verbs("get", thing.get)
            entity.flag(kept=True).links |= {
                "verbs": (self.verbs("have", [self.grammar.HAVE])[0].flag(have=True), *get),
                "get": get,
                "gain": self.verbs("gain", thing.gain),
                "lose": self.verbs("lose", thing.lose),
                "rows": self.phrases(thing.rows),
            }
        dimension = thing.unit and UNITS[thing.unit].dimension
        entity.flag(weighed=dimension == "mass", long=dimension == "length")
        entity.flag(**{unit: thing.unit == unit for unit in _LARGE_UNITS})
        entity.flag(price=thing.price, sells=thing.sells).links["containers"] = self.containers(
            thing.containers
        )
        return self.with_kinds(entity.flag(worth=thing.worth), thing.kinds, thing.worth)

    def task(self, task: Task, *, is_driven: bool) -> Entity:
        total = task.rate[0], task.rate[1] * task.span[1]
        entity = self.entity("task", task.noun, task.unit, rate=task.rate, span=task.span, total=total)
        entity.word = entity.word._replace(verb=self.text(task.verb), tail=self.text(task.tail))
        entity.key = f"{task.verb} {task.noun} {task.unit}"
        period = self.entity("period", task.per)
        per = period.word.singular
        period.divisible = per in _DIVISIBLE
        period.word = period.word._replace(prep="on" if per in ("gallon", "liter") else "in")
        times = words.occasions(period.word)
        entity.links |= {
            "period": (period,),
            "against": self.phrases(task.against),
            "job": (self.job(task.job, entity.word),) if task.job else (),
            "occasions": tuple(Entity("occasion", period.word, f"occasion {i}") for i in range(len(times)))
            if per in _TIME or not period.divisible
            else (),
        }
        return entity.flag(
            journey=task.journey,
            local=not task.journey,
            teamwork=task.teamwork and task.job and per in _TIME,
            timed=per in _TIME,
            planned=task.planned and not (is_driven and task.journey),  # a train makes no plans
            hourly=per == "hour",
            long=task.unit in ("meter", "kilometer", "mile", "foot", "yard"),
        )

    def job(self, noun: str, work: Word) -> Entity:
        """A word such as "batch" means nothing alone, so it becomes "batch of muffins"."""
        job = self.entity("job", noun)
        if noun in words.COLLECTIVES and work.plural:
            job.word = Word(f"{noun} of {work.plural}", f"{job.word.plural} of {work.plural}")
        return job

    def crowd(self, crowd: Crowd) -> Entity:
        entity = self.entity("crowd", crowd.noun, amount=crowd.amount)
        entity.links |= {
            "where": self.phrases(crowd.where),
            "arrive": self.verbs("arrive", crowd.arrive),
            "leave": self.verbs("leave", crowd.leave),
            "traits": self.verbs("trait", crowd.traits),
            "groups": self.containers(crowd.groups),
            "feature": (self.entity("feature", crowd.feature),) if crowd.feature else (),
        }
        return self.with_kinds(entity, crowd.kinds, crowd.each)

    def shape(self, shape: Shape) -> Entity:
        entity = self.entity("shape", shape.noun, side=shape.side)
        entity.links |= {
            "measure": (common_entity(shape.unit),),
            "edge": self.phrases(shape.edge),
            "cover": self.phrases(shape.cover),
        }
        return entity.flag(
            large=shape.unit in ("meter", "yard", "foot") and shape.side[1] >= 15,
            fenced=re.search(self.grammar.FENCE, shape.edge),
            **{shape.form: True},
        )

    def gauge(self, gauge: Gauge) -> Entity:
        span = gauge.level[1] - gauge.level[0]
        entity = self.entity("gauge", gauge.noun, level=gauge.level, span=(0, span), shift=(-span, span))
        entity.links["measure"] = (common_entity(gauge.unit),)
        return entity.flag(score=gauge.unit == "point")
