"""Finding one story for each kind of source: an equation of some length, a skill, or a request."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile
from random import Random

from mathtale.algebra.solving import solve
from mathtale.algebra.tree import Op, System, Var
from mathtale.algebra.values import Solution, approximate
from mathtale.bulk.equations import grow
from mathtale.composer.brief import Brief
from mathtale.composer.compose import Attempt, Composer
from mathtale.composer.draft import Draft
from mathtale.composer.placeholders import fill
from mathtale.composer.writer import Writer
from mathtale.curriculum.sampling import samples
from mathtale.curriculum.skills import Form
from mathtale.errors import MathtaleError
from mathtale.generator import Settings
from mathtale.learned.free import NonePassedError
from mathtale.memory.retrieval import Retrieval

_EFFORT, _EFFORT_ON_A_TOPIC = 0.05, 0.2
_MARGIN, _MARGIN_ON_A_TOPIC = 2.5, 4.5  # how far a story's cost may be above its plan's
_SEARCHES, _BEFORE_A_PUZZLE = 4, 3
_STORIES_IF_SHORT, _STORIES_IF_LONG = 8, 2  # for one equation: only long ones keep bringing new structures
_OPPOSITES = {"+": "-", "-": "+"}


@dataclass(frozen=True)
class Found:
    """A story that can be told again, or else a finished draft."""

    told: tuple[Composer, Attempt] | Draft
    form: Form | None = None
    kept: System | None = None  # as typed: its numbers stay


class Finder:
    def __init__(
        self, settings: Settings, retrieval: Retrieval, topics: Sequence[str], brief: Brief, rng: Random
    ) -> None:
        self.settings, self.retrieval, self.topics, self.brief, self.rng = (
            settings,
            retrieval,
            topics,
            brief,
            rng,
        )

    def of_length(self, operators: int, sizes: tuple[int, int], tries: int) -> Iterator[Found]:
        """`tries` counts the failures so far. After many, any story will do."""
        if grown := grow(self.retrieval.memory, operators, sizes, self.rng):
            yield from self._stories(
                grown.system, grown.solutions, replace(self.brief, using=grown.using), tries
            )

    def of_form(self, form: Form, tries: int) -> Iterator[Found]:
        if sample := next(samples(form, self.rng, self.settings.options.carrying), None):
            yield from (replace(found, form=form) for found in self._stories(*sample, self.brief, tries, 4))

    def of_request(self, typed: System, tries: int) -> Iterator[Found]:
        system, solutions = fill(typed, self.rng) if typed.slots else (typed, solve(typed))
        yield from (
            replace(found, kept=typed) for found in self._stories(system, solutions, self.brief, tries, 8)
        )
        if tries >= _BEFORE_A_PUZZLE and not self.settings.learned:
            yield Found(Writer(system, self.retrieval, list(solutions[0]), self.brief).draft(self.rng))

    def _stories(
        self, system: System, solutions: list[Solution], brief: Brief, tries: int, effort: float = 1
    ) -> Iterator[Found]:
        """Planning and failing cost the most, so an equation that has one story is asked for a few more."""
        ask, has_topic = list(solutions[0]), bool(self.retrieval.topics)
        if learned := self.settings.learned:
            with suppress(NonePassedError):
                yield Found(learned.writer(system, self.topics, ask, self.retrieval).draft(self.rng))
            return
        effort *= _EFFORT_ON_A_TOPIC if has_topic else _EFFORT
        is_algebra = sum(isinstance(node, Var) for node in system.nodes()) > 1
        composer = Composer(system, solutions, ask, self.retrieval, brief, max(effort, 0.5 * is_algebra))
        most = (
            composer.floor + (_MARGIN_ON_A_TOPIC if has_topic else _MARGIN) + tries / 2 * (effort > _EFFORT)
        )
        operators = sum(isinstance(node, Op) for node in system.nodes())
        told: set[tuple[str, str]] = set()
        for _ in range(_SEARCHES):
            count = len(told)
            for attempt in composer.attempts(self.rng):
                if (
                    attempt.cost < most
                    and (story := (attempt.candidate.place, attempt.story.structure)) not in told
                ):
                    told.add(story)
                    yield Found((composer, attempt))
                    if len(told) == (_STORIES_IF_LONG if operators > 2 else _STORIES_IF_SHORT):
                        return
            if len(told) == count:
                return

    def contrast(self, composer: Composer, attempt: Attempt, draft: Draft) -> tuple[Composer, Attempt] | None:
        """The same people, things and numbers with one plus or minus turned round, and so another answer."""
        assert draft.likeness
        brief = replace(
            composer.brief, like=draft.likeness._replace(structure=None), using=frozenset(), spare_fact=False
        )
        systems = list(_turned(draft.system))
        for system in self.rng.sample(systems, min(len(systems), 2)):
            try:
                solutions = solve(system)
            except MathtaleError:
                continue
            if min(map(approximate, solutions[0].values())) <= 0 or solutions[0] == draft.solution:
                continue
            other = Composer(system, solutions, list(solutions[0]), self.retrieval, brief, _EFFORT)
            stories = takewhile(
                lambda a: a.candidate.scene is attempt.candidate.scene, other.attempts(self.rng)
            )
            best = min(stories, key=lambda story: story.cost, default=None)
            if best and _subjects(best) == _subjects(attempt):
                told = other.retold(
                    best._replace(narrator=attempt.narrator), attempt.narrator.stage, self.rng
                )
                return told and (other, told)
        return None


def _subjects(attempt: Attempt) -> set[str]:
    sorts = ("actor", "thing", "task", "crowd", "shape", "purchase")
    return {entity.key for entity in attempt.story.entities if entity.sort in sorts}


def _turned(system: System) -> Iterator[System]:
    sums = (node for node in system.nodes() if isinstance(node, Op) and node.op in _OPPOSITES)
    for old in dict.fromkeys(sums):
        yield system.substitute({old: Op(_OPPOSITES[old.op], old.left, old.right)})
