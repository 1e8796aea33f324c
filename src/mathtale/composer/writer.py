"""The composer as the generator sees it: a story if one can be cast, and otherwise a puzzle."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from mathtale.algebra.solving import solve
from mathtale.algebra.tree import System
from mathtale.algebra.values import Solution
from mathtale.composer.brief import Brief
from mathtale.composer.compose import Composer
from mathtale.composer.draft import Draft
from mathtale.composer.placeholders import fill
from mathtale.composer.puzzle import puzzle
from mathtale.memory.retrieval import Retrieval

_SETS_OF_NUMBERS = 3
_GOOD_ENOUGH = 1.5  # cost, for each operator


class Writer:
    """Writes problems for one request, each as unlike the earlier ones as it can be."""

    def __init__(
        self,
        system: System,
        retrieval: Retrieval,
        ask: Sequence[str],
        brief: Brief,
        told: Counter[str] | None = None,
    ) -> None:
        """`told` counts the signatures of the earlier problems, and takes those of the new ones."""
        self.system = system
        self.retrieval = retrieval
        self.ask = ask
        self.briefs = list(dict.fromkeys(_giving_way(brief)))
        self.told = Counter() if told is None else told
        self.solutions = [] if system.slots else solve(system)
        self.composers: dict[Brief, Composer] = {}

    def draft(self, rng: Random) -> Draft:
        for brief in self.briefs:
            draft, system, solutions = (self._fixed if self.solutions else self._filled)(brief, rng)
            if draft:
                self.told.update(draft.signature)
                return draft
        name, _ = rng.choice(
            self.retrieval.names or self.retrieval.roster or self.retrieval.memory.lexicon.cast
        )
        return puzzle(system, solutions, self.ask, name, self.retrieval.memory.phrases, rng)

    def _fixed(self, brief: Brief, rng: Random) -> tuple[Draft | None, System, list[Solution]]:
        """A story if there is one, and what a puzzle would be made from."""
        if brief not in self.composers:
            self.composers[brief] = Composer(self.system, self.solutions, self.ask, self.retrieval, brief)
        return self.composers[brief].draft(rng, self.told), self.system, self.solutions

    def _filled(self, brief: Brief, rng: Random) -> tuple[Draft | None, System, list[Solution]]:
        stories = []
        for _ in range(_SETS_OF_NUMBERS):
            system, solutions = fill(self.system, rng)
            composer = Composer(system, solutions, self.ask, self.retrieval, brief, 1 / _SETS_OF_NUMBERS)
            if story := composer.draft(rng, self.told):
                stories.append(story)
                if story.cost < _GOOD_ENOUGH * len(self.system.slots):
                    break
        return min(stories, key=lambda story: story.cost, default=None), system, solutions


def _giving_way(brief: Brief) -> Iterator[Brief]:
    """A typed equation must be told, so its wishes are dropped one by one. Units and money never are."""
    yield brief
    yield (brief := replace(brief, reading=None, scenarios=frozenset(), counting=frozenset()))
    yield (brief := replace(brief, spare_fact=False))
    yield replace(brief, avoid=frozenset())
