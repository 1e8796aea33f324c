"""The composer as the generator sees it: a story if one can be cast, and otherwise a puzzle."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from mathtale.algebra.solving import solve
from mathtale.algebra.tree import System
from mathtale.algebra.values import Solution
from mathtale.composer.compose import Composer
from mathtale.composer.draft import Draft
from mathtale.composer.placeholders import fill
from mathtale.composer.puzzle import puzzle
from mathtale.memory.retrieval import Retrieval

_SETS_OF_NUMBERS = 3
_GOOD_ENOUGH = 1.5  # cost, for each operator


class Writer:
    """Writes problems for one request, each as unlike the earlier ones as it can be."""

    def __init__(self, system: System, retrieval: Retrieval, ask: Sequence[str]) -> None:
        self.system = system
        self.retrieval = retrieval
        self.ask = ask
        self.told: Counter[str] = Counter()
        self.solutions = [] if system.slots else solve(system)
        self.composer = Composer(system, self.solutions, ask, retrieval) if self.solutions else None

    def draft(self, rng: Random) -> Draft:
        if self.composer:
            story = self.composer.draft(rng, self.told)
            return story or self._puzzle(self.system, self.solutions, rng)
        stories = []
        for _ in range(_SETS_OF_NUMBERS):
            system, solutions = fill(self.system, rng)
            composer = Composer(system, solutions, self.ask, self.retrieval, 1 / _SETS_OF_NUMBERS)
            if story := composer.draft(rng, self.told):
                stories.append(story)
                if story.cost < _GOOD_ENOUGH * len(self.system.slots):
                    break
        return min(stories, key=lambda story: story.cost) if stories else self._puzzle(system, solutions, rng)

    def _puzzle(self, system: System, solutions: list[Solution], rng: Random) -> Draft:
        name, _ = rng.choice(self.retrieval.names or self.retrieval.memory.lexicon.cast)
        return puzzle(system, solutions, self.ask, name, self.retrieval.memory.phrases, rng)
