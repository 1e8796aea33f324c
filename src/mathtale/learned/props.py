"""What fills a frame: things from a scene that suits the topics and the numbers, and people's names."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from math import exp
from random import Random
from typing import NamedTuple

from mathtale.algebra.tree import Num, System
from mathtale.algebra.values import Solution, approximate, evaluate
from mathtale.banks.example import Example
from mathtale.language import chinese, english
from mathtale.language.units import UNITS
from mathtale.learned.filling import Filling
from mathtale.learned.frames import CASTS, SIGNS, Frame, requests
from mathtale.memory.entities import Entity, Stage
from mathtale.memory.retrieval import UNUSED, Candidate, Retrieval
from mathtale.memory.scenario import Range

_SCENES = 12
# Costs, on the scale of the scenes' penalties.
_TOPICAL, _MISFIT, _OTHER_SIZE, _WORDY = 4, 4, 1.2, 0.6
_SIZES = ("mass", "capacity", "length")
_PLACE = re.compile(
    r"(?:shop|store|market|farm|museum|school|club|factory|library|park|zoo|ery|[店厂场馆园站])$"
)


def values_of(system: System, solution: Solution) -> list[Fraction]:
    """The numbers, each step's result and the answers."""
    return [approximate(evaluate(node, solution)) for node in system.nodes()]


class _Sizes(NamedTuple):
    values: list[Fraction]  # without the shares
    is_whole: bool  # the answer
    is_counted: bool  # every value
    is_payable: bool  # in cents

    @classmethod
    def of(cls, system: System, solution: Solution, request: Example) -> "_Sizes":
        has_share = any(sign in shown for shown in request.numbers for sign in "/%")
        answers = list(map(approximate, solution.values()))
        values = [
            value
            for value in values_of(system, solution)
            if not (has_share and value < 2 and value.denominator > 1)
        ]
        cents = [100 * value for value in values]
        return cls(values, *(all(v.denominator == 1 for v in part) for part in (answers, values, cents)))

    def misfit(self, bounds: Range) -> bool:
        low, high = bounds
        return not any(low <= value <= high for value in self.values)


class Props:
    def __init__(self, frames: Sequence[Frame], retrieval: Retrieval) -> None:
        self.frames, self.retrieval, self.is_chinese = frames, retrieval, retrieval.grammar.CODE == "zh"

    @cached_property
    def scenes(self) -> list[Candidate]:
        return sorted(self.retrieval.candidates, key=_cost)[:_SCENES]

    def fillings(
        self, system: System, solution: Solution, numbers: tuple[str, ...] | None, rng: Random
    ) -> Iterator[Filling]:
        """Without end, the better ones the more often; or none, if no frame has the equation.

        `numbers`, if given, is the order in which they must be told.
        """
        asked: dict[tuple[str, ...], dict[Example, float]] = defaultdict(dict)
        for request, distance in requests(self.frames, system).items():
            if numbers in (None, request.numbers):
                asked[request.topics][request] = _OTHER_SIZE * distance
        if not asked:
            return
        is_money = any(isinstance(node, Num) and node.notation == "money" for node in system.nodes())
        others = [
            self.retrieval.anywhere(rng, UNUSED * bool(self.scenes), (), for_cues=False) for _ in range(4)
        ]
        options = []
        for topics, own in asked.items():
            if topics[0] == CASTS["goods"] or not is_money:
                sizes = _Sizes.of(system, solution, next(iter(own)))
                options += [
                    filling._replace(request=request, cost=filling.cost + _cost(scene) + cost)
                    for scene in [*self.scenes, *others]
                    for filling in self._cast(scene, topics, sizes, rng)
                    for request, cost in own.items()
                ]
        weights = [exp(-option.cost) for option in options]
        while options:
            (chosen,) = rng.choices(options, weights)
            yield chosen._replace(words=chosen.words | _by_sign(self._people(rng)))

    def _cast(
        self, scene: Candidate, topics: tuple[str, ...], sizes: _Sizes, rng: Random
    ) -> Iterator[Filling]:
        """One for each of the scene's things that can play the part."""
        cast, words = topics[0], {}
        if SIGNS["setting"] in topics:
            if not (settings := self._settings(scene)):
                return
            words["setting"] = rng.choice(settings)
        if not (sizes.is_counted or cast == CASTS["stuff"] or (cast == CASTS["goods"] and sizes.is_payable)):
            return
        for thing in _things(scene.stage, cast):
            parts = {"things": thing}
            ranges = {"amount": (0.0, thing.ranges["amount"][1])}
            misfits = [max(sizes.values, default=0) > ranges["amount"][1]]
            if cast == CASTS["goods"]:
                ranges["price"] = thing.ranges.get("price") or thing.ranges["sells"]
                misfits = [sizes.misfit(ranges["price"]), ranges["price"][0] > 20]
            if SIGNS["kind1"] in topics:
                if len(kinds := thing.links["kinds"]) < 2:
                    continue
                parts["kind1"], parts["kind2"] = rng.sample(kinds, 2)
            if SIGNS["groups"] in topics:
                if not (groups := self._groups(thing)):
                    continue
                parts["groups"] = rng.choice(groups)
                ranges["holds"] = parts["groups"].ranges["holds"]
                misfits.append(sizes.misfit(ranges["holds"]))
            own = words | self._words(parts)
            said = [word for name, word in own.items() if name != "things" or "kind1" not in own]
            shares = self.retrieval.coverage(" ".join(said))
            cost = _MISFIT * sum(misfits) - _TOPICAL * (max(shares, default=0) + sum(shares) / 2)
            cost += _WORDY * max(len(part.word.singular.split()) - 2 for part in parts.values())
            singulars = _by_sign({name: part.word.singular for name, part in parts.items()})
            yield Filling(Example(()), _by_sign(own), singulars, ranges, sizes.is_whole, cost)

    def _settings(self, scene: Candidate) -> Sequence[str]:
        if scene.stage.settings or not _PLACE.search(place := scene.stage.sources["actors"][0].word.singular):
            return scene.stage.settings
        return [f"在{place}" if self.is_chinese else f"at the {place}"]

    def _groups(self, thing: Entity) -> list[Entity]:
        """In Chinese, those that can stand right after a number: 3盒 for things, and 3个小组 for a crowd."""
        groups = thing.links.get("containers") or thing.links.get("groups", ())
        return [g for g in groups if not self.is_chinese or bool(g.word.measure) == (thing.sort == "crowd")]

    def _words(self, parts: dict[str, Entity]) -> dict[str, str]:
        thing = parts["things"]
        words = {name: part.word.plural or part.word.singular for name, part in parts.items()}
        if group := parts.get("groups"):
            words |= {"group": group.word.measure + group.word.singular, "in": group.word.prep}
        if unit := thing.word.unit:
            words["units"] = UNITS[unit].chinese if self.is_chinese else UNITS[unit].plural
        elif self.is_chinese:
            words["m"] = thing.word.measure
        if where := thing.follow(["where"]):
            words["where"] = where.word.singular
        return words

    def _people(self, rng: Random) -> dict[str, str]:
        retrieval = self.retrieval
        usual = rng.sample(retrieval.memory.lexicon.cast, 3)
        people = list(dict([*retrieval.names, *retrieval.roster, *usual]).items())[:3]
        name, pronoun = people[0]
        if self.is_chinese:
            forms = dict.fromkeys(("he", "him", "his"), chinese.PRONOUNS.get(pronoun, name))
        else:
            known = {"": name, "him": name} | english.PRONOUNS[pronoun]
            forms = {"he": known[""], "him": known["him"], "his": known["his"]}
        return forms | {letter: name for letter, (name, _) in zip("ABC", people, strict=False)}


def _things(stage: Stage, cast: str) -> list[Entity]:
    if cast == CASTS["crowd"]:
        return list(stage.sources["crowds"])
    things = [t for t in stage.sources["things"] if t.word.singular and "worth" not in t.links]
    if cast != CASTS["goods"]:
        things = list(filter(_is_owned, things))
    if cast == CASTS["stuff"]:
        return [thing for thing in things if thing.word.unit and UNITS[thing.word.unit].dimension in _SIZES]
    counted = [thing for thing in things if not thing.word.unit]
    return [t for t in counted if cast == CASTS["things"] or "price" in t.ranges or "sells" in t.ranges]


def _is_owned(thing: Entity) -> bool:
    """Nobody gives away a haircut, which is not kept, or points and staff, which are only lost."""
    verbs = {verb.word.verb for verb in thing.links.get("lose", ())}
    return "kept" in thing.links and bool(thing.links["containers"] or verbs - {"lose", "transfer"})


def _by_sign(words: dict[str, str]) -> dict[str, str]:
    return {SIGNS[name]: word for name, word in words.items()}


def _cost(scene: Candidate) -> float:
    return scene.penalty - scene.covers
