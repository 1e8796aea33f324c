"""From a solved equation and its topics to the best of several drafts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf
from random import Random
from typing import NamedTuple

from mathtale.algebra.tree import Op, System, Var, is_constant
from mathtale.algebra.values import Solution
from mathtale.composer.brief import Brief, Likeness, marks
from mathtale.composer.cast import NOISE, Caster
from mathtale.composer.chinese.narrator import ChineseNarrator
from mathtale.composer.draft import Draft, Plan
from mathtale.composer.english.narrator import EnglishNarrator
from mathtale.composer.families.planner import family_plans
from mathtale.composer.inspection import defect
from mathtale.composer.locale import adapted, in_currency, is_foreign
from mathtale.composer.narration import Narrator
from mathtale.composer.plan import Chart
from mathtale.composer.ranking import centrality, clumsiness, repetition, signature, staleness, timelessness
from mathtale.composer.spare import add_spare_fact
from mathtale.composer.story import Story
from mathtale.composer.tiling import tilings
from mathtale.memory.entities import EVENTS, Stage
from mathtale.memory.retrieval import THEME, UNUSED, Candidate, Name, Retrieval

_NARRATORS: dict[str, type[Narrator]] = {"en": EnglishNarrator, "zh": ChineseNarrator}
# The search is budgeted in steps, not seconds, so that it gives the same story on any machine.
_STEPS, _STEPS_A_SCENE, _STEPS_A_PLAN, _STEPS_A_TELLING = 24_000, 2_500, 800, 40
_DRAFTS = 12
_SCENES_ON_TOPIC, _SCENES_ANYWHERE = 48, 60
_MAX_OPERATORS = 16  # a longer story would be a list
# Past these costs a story is so contrived that a puzzle serves better.
_WORST, _WORST_AN_OPERATOR, _WORST_IN_ALGEBRA = 8, 1.2, 7.5
_ASKED_FOR = 2  # a situation that the lesson names is not far-fetched
_UNLIKE = 2  # for each wording or member of the cast that a twin lacks


class Attempt(NamedTuple):
    cost: float
    plan: Plan
    story: Story
    sentences: list[str]
    narrator: Narrator
    candidate: Candidate


class Composer:
    """Plans one equation once, and tells it as often as asked."""

    def __init__(
        self,
        system: System,
        solutions: list[Solution],
        ask: Sequence[str],
        retrieval: Retrieval,
        brief: Brief,
        effort: float = 1,
    ) -> None:
        self.system = system
        self.brief = brief
        self.effort = effort
        self.retrieval = retrieval
        operators = [node.op for node in system.nodes() if isinstance(node, Op)]
        self.worst = _WORST + _WORST_AN_OPERATOR * len(operators)
        cued = retrieval.cued(["ratio"] * (":" in operators))
        self.chart = Chart(retrieval.memory.logic, solutions[0], cued, effort, brief)
        self.plans: list[Plan] = []
        is_once = len(system.equations) == sum(isinstance(node, Var) for node in system.nodes()) == 1
        if is_once and len(operators) <= _MAX_OPERATORS and set(ask) == set(solutions[0]):
            self.plans += tilings(system, self.chart)
        if not self.plans and not _is_worked_out(system):
            self.plans += family_plans(system, solutions, ask, self.chart, effort)
            self.worst = _WORST_IN_ALGEBRA
        self.worst += _ASKED_FOR * bool(brief.using)

    @property
    def floor(self) -> float:
        """The least that a plan costs, in the best of scenes."""
        return min((plan.cost for plan in self.plans), default=inf)

    def draft(self, rng: Random, told: Counter[str]) -> Draft | None:
        """A story, or None if no plan can be cast. `told` counts what earlier problems have used."""
        best, best_cost = None, 0.0
        for attempt in self.attempts(rng):
            cost = attempt.cost + staleness(attempt.story, told) + NOISE * rng.random()
            if best is None or cost < best_cost:
                best, best_cost = attempt, cost
            if self.brief.like and not self._unlikeness(attempt.story):
                best = attempt
                break
        return best and self.finish(best)

    def attempts(self, rng: Random) -> Iterator[Attempt]:
        """Stories from the most promising scenes, until enough are in hand that no later scene could beat."""
        if not self.plans:
            return
        steps, costs, floor = int(_STEPS * self.effort), list[float](), self.floor
        for handicap, candidate in self._scenes(rng):
            margin = min(costs, default=inf) - floor - handicap  # what this scene could gain at best
            is_enough = margin < (2 * NOISE if len(costs) >= _DRAFTS else -NOISE) or len(costs) >= 3 * _DRAFTS
            if steps < 0 or is_enough:
                return
            if candidate.covers and not costs and steps < _STEPS * self.effort / 3:
                continue  # what is left goes to a story on any topic
            stage = self._stage(candidate)
            caster = Caster(self.chart, stage, self.retrieval.interest, rng, candidate.stretch)
            allowance, found = _STEPS_A_SCENE, 0
            for plan in self._ranked_plans(stage, rng):
                caster.steps = min(_STEPS_A_PLAN, allowance)
                allowance -= caster.steps
                story = plan.cast(caster)
                allowance += caster.steps - (_STEPS_A_TELLING if story else 1)
                if story and (attempt := self._told(plan, story, candidate, stage, rng)):
                    costs.append(attempt.cost)
                    found += 1
                    yield attempt
                if allowance <= 0 or found == 4:
                    break
            steps -= _STEPS_A_SCENE - allowance + 50

    def _stage(self, candidate: Candidate) -> Stage:
        brief = self.brief
        if not (brief.units or brief.counting):
            return candidate.stage
        return replace(candidate, scene=adapted(candidate.scene, brief.units, brief.counting)).stage

    def _unlikeness(self, story: Story) -> int:
        return len(set(self.brief.like.marks) ^ set(_marks(story))) if self.brief.like else 0

    def _scenes(self, rng: Random) -> Iterator[tuple[float, Candidate]]:
        """Scenes, each with the least that its topics will add to a story's cost."""
        retrieval = self.retrieval
        count = len(retrieval.topics)
        retrieval.prefer(self.brief.scenarios)
        if self.brief.like and (same := retrieval.at(self.brief.like.scene)):
            for stretch, extra in ((1, 0), (1, 0), retrieval.stretches[0]):
                yield same.penalty + extra, same.with_wider_ranges(stretch, extra)
        scored = [(c.penalty + UNUSED * _missing(c.covers, count), c) for c in retrieval.candidates]
        if retrieval.names or retrieval.roster:  # a business has no part for a pupil
            scored = [(cost + NOISE * bool(c.scene.actor), c) for cost, c in scored]
        written = [pair for pair in scored if not pair[1].is_theme]
        for stretch, extra in retrieval.stretches:
            scored += [(cost + extra, c.with_wider_ranges(stretch, extra)) for cost, c in written]
        scored.sort(key=lambda pair: pair[0] + NOISE * rng.random())
        cued = bool(self.chart.cued)
        elsewhere = UNUSED * _missing(float(cued), count) + (THEME / 2 if count else 0)
        yield from (pair for pair in scored[:_SCENES_ON_TOPIC] if pair[0] <= elsewhere)
        entries = [entry for plan in self.plans for entry in plan.entries]
        fitting = [entry for entry in entries if entry in self.chart.cued or self.brief.using]
        for i in range(_SCENES_ANYWHERE):
            if i == 12:
                yield from (pair for pair in scored[:_SCENES_ON_TOPIC] if pair[0] > elsewhere)
            yield (
                elsewhere,
                retrieval.anywhere(rng, THEME / 2 if count else 0, fitting, for_cues=i < 12 and i % 2 == 0),
            )

    def _ranked_plans(self, stage: Stage, rng: Random) -> list[Plan]:
        """Cheap plans first, and those about what the topics name."""
        sources, interest = self.chart.logic.cast, self.retrieval.interest
        appeal = {name: max(map(interest, entities)) for name, entities in stage.sources.items() if entities}
        ranked = []
        for plan in self.plans:
            needed = [sources[v][0] for v in plan.variables if len(sources[v]) == 1]
            if all(name in appeal for name in needed):
                bonus = 1.5 * min(max((appeal[name] for name in needed), default=0), 2)
                ranked.append((plan.cost - bonus + 2 * NOISE * rng.random(), plan))
        return [plan for _, plan in sorted(ranked, key=lambda pair: pair[0])]

    def retold(self, attempt: Attempt, stage: Stage, rng: Random) -> Attempt | None:
        """Its story as that now stands, with the same names."""
        return self._told(attempt.plan, attempt.story, attempt.candidate, stage, rng, attempt.narrator.names)

    def _told(
        self,
        plan: Plan,
        story: Story,
        candidate: Candidate,
        stage: Stage,
        rng: Random,
        names: Sequence[Name] | None = None,
    ) -> Attempt | None:
        retrieval, brief = self.retrieval, self.brief
        if (brief.like and brief.like.structure not in (None, story.structure)) or (
            brief.avoid and signature(story)[0] in brief.avoid
        ):
            return None
        amount = self.chart.logic.kinds["amount"]
        if brief.spare_fact and not (
            story.spare or add_spare_fact(story, stage, amount, retrieval.grammar, rng)
        ):
            return None
        narrator = _NARRATORS[retrieval.grammar.CODE](story, stage, retrieval, rng, names)
        sentences = narrator.tell()
        if defect(sentences, narrator) or brief.is_too_long(sentences, retrieval.grammar):
            return None
        if is_foreign(story, " ".join(sentences), brief.units, brief.currency):
            return None
        coverage = retrieval.coverage(" ".join([*sentences, *story.subjects, *stage.types]))
        missing = _missing(sum(coverage), len(coverage))
        if candidate.is_named:  # the story is about the topic even without the word
            missing *= retrieval.unsaid if stage.witnessed else 0
        cost = story.root.cost + clumsiness(story, sentences) + narrator.wordiness(sentences)
        if cost > self.worst:
            return None
        cost += repetition(story) + timelessness(story) + _UNLIKE * self._unlikeness(story)
        cost += candidate.penalty + UNUSED * missing - centrality(story, retrieval.likeness)
        return Attempt(cost, plan, story, sentences, narrator, candidate)

    def finish(self, attempt: Attempt) -> Draft:
        story = attempt.story
        key = attempt.plan.key(story, attempt.narrator)
        events = [entity.key for entity in story.entities if entity.sort in EVENTS]
        is_witnessed = attempt.narrator.stage.witnessed and all(w.witnessed for w in story.wordings)
        draft = Draft(
            text=attempt.narrator.phrases.joined([*attempt.sentences, key.instruction]),
            system=self.system,
            solution=key.solution,
            answers=key.answers,
            steps=key.steps,
            style="story",
            structure=story.structure,
            wordings=(*(line for wording in story.wordings for line in wording.key.splitlines()), *events),
            assurance="constructed" if is_witnessed else "unchecked",
            subjects=story.subjects + attempt.narrator.stage.types,
            reply=key.reply,
            by_theme=attempt.candidate.is_theme,
            cost=attempt.cost,
            signature=tuple(signature(story)),
            likeness=Likeness(attempt.candidate.place, story.structure, _marks(story)),
            narrator=attempt.narrator,
        )
        return in_currency(draft, self.brief.currency)


def _marks(story: Story) -> tuple[str, ...]:
    cast = (entity for quantity in story.root.walk() for entity in quantity.cast.values())
    return marks([*(wording.key for wording in story.wordings), *(entity.key for entity in cast)])


def _is_worked_out(system: System) -> bool:
    """With the unknown alone on its side, a family would only match the value, and tell other mathematics."""
    unknown, *others = sorted(system.sides, key=is_constant)
    return isinstance(unknown, Var) and len(others) == 1 and is_constant(others[0])


def _missing(covered: float, count: int) -> float:
    """The first topic used matters most."""
    if not count:
        return 0
    return 1 - min(covered, 1) + 0.35 * min(count - max(covered, 1), 2)
