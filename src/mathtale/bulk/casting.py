"""From one story to its rows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice, repeat
from math import inf
from typing import NamedTuple

from mathtale.algebra.printing import show_system
from mathtale.algebra.tree import Num, Var
from mathtale.algebra.values import Solution
from mathtale.bulk.layouts import row
from mathtale.bulk.mold import Mold, Row, escaped
from mathtale.bulk.paraphrases import paraphrases, with_synonyms
from mathtale.bulk.recipe import Recipe
from mathtale.bulk.renumbering import Fixed, Renumbering
from mathtale.bulk.stories import Finder, Found
from mathtale.composer.compose import Attempt, Composer
from mathtale.composer.draft import Draft
from mathtale.composer.locale import exchanged
from mathtale.composer.story import Story
from mathtale.curriculum.sampling import samples
from mathtale.generator import as_problem
from mathtale.memory.retrieval import Name

_TELLINGS_A_TEXT, _FEWEST_TELLINGS = 1.8, 45
_AFTER_AN_ARTICLE = re.compile(r"\b[Aa]n? \$?(\d[\d,]*(?:\.\d+)?)")  # a $20 bill, but an $80 one


class _Ready(NamedTuple):
    mold: Mold
    draft: Draft


class Caster:
    def __init__(
        self, recipe: Recipe, finder: Finder, found: Found, roster: Sequence[Name], id: str | None
    ) -> None:
        self.recipe, self.finder, self.found, self.id, self.rng = recipe, finder, found, id, finder.rng
        self.people = roster if len(roster) > 3 else [] if roster else finder.retrieval.memory.lexicon.cast

    def groups(self, wanted: int, as_pairs: bool) -> Iterator[Sequence[Row]]:
        if isinstance(told := self.found.told, Draft):
            mold = self._mold(told, [[told.text]], [], None)
            yield [mold.row((), (), [0])]
            return
        mold, draft = self._ready(*told, 1 if as_pairs else wanted)
        names, texts = self._names(mold.names, told[1].narrator.names), mold.texts(self.rng)
        if as_pairs:
            if other := self.finder.contrast(*told, draft):
                yield from self._pairs(mold, self._ready(*other, 1, mold.names).mold, names)
            return
        # With a typed equation the numbers stay, and only the words change.
        count = min(mold.count, wanted) if self.found.kept and not self.found.kept.slots else 1
        most = max(int(_TELLINGS_A_TEXT * mold.count), _FEWEST_TELLINGS)
        draws = mold.numbers and mold.numbers.draws(self.rng, self._skills_numbers(mold.numbers, draft))
        for values in islice(draws, most) if draws else repeat((), count):
            yield [mold.row(values, next(names), next(texts))]

    def _pairs(self, one: Mold, other: Mold, names: Iterator[list[str]]) -> Iterator[Sequence[Row]]:
        """Both halves get the same names and numbers."""
        yield [one.row(one.first, people := next(names), [0]), other.row(other.first, people, [0])]
        if not (one.numbers and other.numbers) or self.found.form:
            return
        for values in islice(one.numbers.draws(self.rng), 1, 3 * _FEWEST_TELLINGS):
            if twin := other.numbers.beside(one.numbers, values):
                yield [one.row(values, people := next(names), [0]), other.row(twin, people, [0])]

    def _ready(
        self, composer: Composer, attempt: Attempt, wanted: int, names: Sequence[Name] | None = None
    ) -> _Ready:
        if not (self.found.kept or _can_change(attempt.story, composer.chart.solution)):
            wanted = 1
        attempt, stretches = paraphrases(composer, attempt, wanted, self.rng)
        draft, phrases, sign = composer.finish(attempt), attempt.narrator.phrases, composer.brief.currency
        if wanted > 1:
            typed = [*self.finder.topics, *(name for name, _ in attempt.narrator.names)]
            stretches = [
                [way for choice in choices for way in with_synonyms(choice, phrases, typed)]
                for choices in stretches
            ]
        space = phrases("space")
        texts = [
            [space * bool(i) + exchanged(phrases.joined(choice), sign) for choice in choices]
            for i, choices in enumerate(stretches)
        ]
        instruction = draft.text[len("".join(choices[0] for choices in texts)) :]
        texts[-1] = [text + instruction for text in texts[-1]]
        names = self._open_names(attempt) if names is None else names
        try:
            numbers = (
                None
                if instruction
                else self._numbers(attempt, draft, " ".join(t for ts in texts for t in ts))
            )
            mold = self._mold(draft, texts, names, numbers)
            if numbers:
                (unknown,) = draft.solution.values()
                mold.check(
                    [show_system(draft.system), *(step.equation for step in draft.steps)], unknown, self.rng
                )
            return _Ready(mold, draft)
        except Fixed:
            return _Ready(self._mold(draft, texts, names, None), draft)

    def _mold(
        self, draft: Draft, texts: list[list[str]], names: Sequence[Name], numbers: Renumbering | None
    ) -> Mold:
        finder, form = self.finder, self.found.form
        problem = as_problem(draft, 0, finder.topics, finder.retrieval, finder.settings)
        problem = replace(problem, id=self.id, skill=form.skill.id if form else None)
        return Mold(
            row(problem, self.recipe.layout),
            draft.text,
            texts,
            names,
            numbers,
            problem.structure,
            problem.lang,
        )

    def _numbers(self, attempt: Attempt, draft: Draft, texts: str) -> Renumbering:
        """Every printed number must be either one register's or a constant, and never both."""
        typed, form = self.found.kept, self.found.form
        kept = {node.value for node in typed.nodes() if isinstance(node, Num)} if typed else set()
        kept |= {Fraction(found.replace(",", "")) for found in _AFTER_AN_ARTICLE.findall(texts)}
        if typed and not typed.slots:
            raise Fixed
        sizes = (1, form.skill.most) if form else self.recipe.sizes
        if any(
            map(str.isdigit, "".join([*self.finder.topics, *(name for name, _ in attempt.narrator.names)]))
        ):
            raise Fixed
        numbers = Renumbering(attempt.story, draft.solution, kept, sizes)
        if unclear := numbers.unclear(draft.system):
            numbers = Renumbering(attempt.story, draft.solution, kept | unclear, sizes)
            if numbers.unclear(draft.system):
                raise Fixed
        return numbers

    def _skills_numbers(self, numbers: Renumbering, draft: Draft) -> Iterator[list[float]] | None:
        """Draws for the form, as far as they differ from the story only in numbers that may change."""
        if not (form := self.found.form):
            return None
        places = {
            node: numbers.leaves.index(place)
            for node, place in numbers.places.items()
            if place in numbers.leaves
        }
        start = [float(numbers.registers[leaf].value) for leaf in numbers.leaves]
        revealed = draft.system.equations[0].right if numbers.story.revealed else None

        def drawn() -> Iterator[list[float]]:
            for system, (solution, *_) in samples(form, self.rng, self.recipe.options.carrying):
                values, old, new = start.copy(), list(draft.system.nodes()), list(system.nodes())
                for was, now in zip(old, new, strict=False):
                    if was in places and isinstance(now, Num | Var):
                        values[places[was]] = float(now.value if isinstance(now, Num) else solution[now.name])
                    elif isinstance(was, Num) and was != now and was != revealed:
                        values = start
                        break
                yield values if len(old) == len(new) else start

        return drawn()

    def _open_names(self, attempt: Attempt) -> list[Name]:
        """The people whose names may change, as no topic or scene has chosen them."""
        stage, text = attempt.narrator.stage, " ".join(attempt.sentences)
        own = " ".join(
            [*stage.openings, *stage.settings, *self.finder.topics, *(e.key for e in attempt.story.entities)]
        )
        return [
            n
            for n in attempt.narrator.names
            if n in self.people and n[0] in text and n[0].lower() not in own.lower()
        ]

    def _names(self, old: Sequence[Name], cast: Sequence[Name]) -> Iterator[list[str]]:
        """Others with the same pronouns. Nobody gets a name that somebody else keeps."""
        staying = {name for name, _ in cast} - {name for name, _ in old}
        pools = [
            [escaped(n) for n, p in self.people if p == pronoun and n not in staying] for _, pronoun in old
        ]
        random = self.rng.random
        while True:
            names = [pool[int(random() * len(pool))] for pool in pools]
            if len(set(names)) == len(names):
                yield names


def _can_change(story: Story, solution: Solution) -> bool:
    try:
        Renumbering(story, solution, set(), (1, inf))
    except Fixed:
        return False
    return True
