"""Twins: a problem again with other numbers, as hard as the first and with another answer."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice
from math import inf
from random import Random

from mathtale.algebra.parsing import parse
from mathtale.algebra.printing import show_system
from mathtale.algebra.solving import solve
from mathtale.algebra.tree import System
from mathtale.algebra.values import Solution, Value, show_value
from mathtale.composer.brief import Likeness
from mathtale.composer.compose import Composer
from mathtale.composer.puzzle import puzzle
from mathtale.curriculum.difficulty import distance
from mathtale.curriculum.sampling import samples
from mathtale.curriculum.skills import Form
from mathtale.curriculum.variation import variations
from mathtale.errors import MathtaleError
from mathtale.lesson.page import Entry, Page

_DRAWS, _SEARCHES = 60, 6
_SAME_ANSWER = 50


@dataclass(frozen=True)
class Original:
    system: System
    solution: dict[str, str]
    ask: Sequence[str]
    topics: tuple[str, ...]
    form: Form | None
    likeness: Likeness | None  # a puzzle has none
    said: Collection[Fraction] | None  # the numbers that the story gives, and does not assume


def twin(
    original: Original, others: Sequence[tuple[str, Mapping[str, str]]], page: Page, rng: Random
) -> Entry:
    """`others` are the equations and solutions so far. If no new numbers are found, the old ones stay."""
    retrieval, likeness = page.retrieval(original.topics, rng), original.likeness
    candidates = list(islice(_candidates(original, others, page, rng), _SEARCHES))
    if likeness is None:
        system, solutions = next(iter(candidates), (original.system, solve(original.system)))
        name, _ = rng.choice(retrieval.roster or retrieval.memory.lexicon.cast)
        draft = puzzle(system, solutions, original.ask, name, retrieval.memory.phrases, rng)
        return Entry(draft, original.topics, retrieval)
    own = replace(page.brief(original.form), avoid=frozenset())
    names = frozenset(re.findall(r"[^(),:]+", likeness.structure or ""))
    for brief in (replace(own, like=likeness, using=own.using or names), own):
        for system, solutions in candidates:
            composer = Composer(system, solutions, original.ask, retrieval, brief, 0.5)
            if found := composer.draft(rng, page.told):
                return Entry(found, original.topics, retrieval, original.form)
    return replace(page.for_equation(original.system, original.ask, original.topics, rng), form=original.form)


def _candidates(
    original: Original, others: Sequence[tuple[str, Mapping[str, str]]], page: Page, rng: Random
) -> Iterator[tuple[System, list[Solution]]]:
    """The likest first."""
    roots = solve(original.system)
    place = next((i for i, root in enumerate(roots) if _shown(root) == original.solution), 0)
    drawn: Iterator[tuple[System, Solution]]
    if original.form:
        drawn = (
            (s.system, s.solutions[min(place, len(s.solutions) - 1)])
            for s in samples(original.form, rng, page.options.carrying)
        )
    else:
        drawn = variations(original.system, roots[place], original.said, rng)
    first = _as_read(original.system), roots[place]
    equations = {equation for equation, _ in others}
    answers = {pair for _, found in others for pair in found.items() if pair[0] != "remainder"}
    scored: dict[str, tuple[float, System]] = {}
    for system, solution in islice(drawn, _DRAWS + 4 * len(others)):
        if (shown := show_system(system)) not in scored and shown not in equations:
            far = distance(first, (_as_read(system), solution))
            if far < inf or original.form:
                taken = len(answers & _shown(solution).items())
                scored[shown] = (
                    min(far, _SAME_ANSWER / 2) + _SAME_ANSWER * taken + rng.random() / 2,
                    system,
                )
    for _, system in sorted(scored.values(), key=lambda pair: pair[0]):
        with suppress(MathtaleError):
            yield system, solve(system)


def _as_read(system: System) -> System:
    """A mixed number is stored as a division, so shapes are compared in that form."""
    return parse(show_system(system))


def _shown(solution: Mapping[str, Value]) -> dict[str, str]:
    return {name: show_value(value) for name, value in solution.items()}
