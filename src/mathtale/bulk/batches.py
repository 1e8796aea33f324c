"""A batch of rows: a function of the recipe and the batch's number alone, wherever it runs."""

import gc
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from random import Random

import msgspec

from mathtale.bulk.casting import Caster
from mathtale.bulk.mold import Row
from mathtale.bulk.recipe import Recipe
from mathtale.bulk.stories import Finder, Found
from mathtale.curriculum.skills import find_skills
from mathtale.errors import MathtaleError
from mathtale.generator import read_equation
from mathtale.language.grammar import language_of
from mathtale.lesson.page import Page
from mathtale.version import __version__

TURNS = 8  # in a batch; each is worth `per_story` rows
_TRIES, _TRIES_OF_A_MODEL = 60, 2  # each of a model's is many texts already, and may be paid for
_WORTH_MORE = 8  # rows from an equation's first story, for it to get others
_LENGTHS = (0, 6, 17, 36, 29, 12, 6, 3, 2)  # how common each number of operators is

Group = Sequence[Row]  # a row, or a contrast pair


def batch(recipe: bytes, number: int) -> list[Group]:
    maker = _maker(recipe)
    return [group for turn in range(number * TURNS, (number + 1) * TURNS) for group in maker.turn(turn)]


@lru_cache(maxsize=1)
def _maker(recipe: bytes) -> "_Maker":
    gc.set_threshold(50_000)  # the memories are many objects that never die
    return _Maker(msgspec.json.decode(recipe, type=Recipe))


class _Maker:
    def __init__(self, recipe: Recipe) -> None:
        if recipe.version != __version__:
            raise MathtaleError(f"A worker has mathtale {__version__}, and not {recipe.version}.", "workers")
        self.recipe, self.settings = recipe, recipe.settings()
        self.skills = find_skills(recipe.skills, None)
        langs = {*recipe.langs, *(request.lang for request in recipe.requests if request.lang)}
        self.pages = {lang: Page(self.settings, lang, ()) for lang in langs}
        self.retrieval = lru_cache(maxsize=64)(self.settings.retrieval)

    def turn(self, turn: int) -> Iterator[Group]:
        """Rows from one source. If its story has too few in it, more stories follow."""
        recipe, rng = self.recipe, Random(f"{self.recipe.seed} {turn}".encode())
        has_spare, has_pair = rng.random() < recipe.spare_facts, rng.random() < recipe.contrast_pairs
        left, failures, source = recipe.per_story, 0, self._source(turn, rng)
        while left > 0 and failures < (_TRIES_OF_A_MODEL if self.settings.learned else _TRIES):
            (finder, find, id), is_early, before = source(), failures < _TRIES // 2, left
            finder.brief = replace(finder.brief, spare_fact=has_spare and is_early)
            roster = self.pages[finder.retrieval.grammar.CODE].roster
            for found in find(failures):
                as_pairs = has_pair and left > 1 and is_early
                groups = Caster(recipe, finder, found, roster, id).groups(left, as_pairs)
                for group in islice(groups, left // (1 + as_pairs)):
                    left -= len(group)
                    yield group
                if left <= 0 or before - left < _WORTH_MORE:
                    break
            failures += left == before
            finder.retrieval.forget()

    def _source(
        self, turn: int, rng: Random
    ) -> Callable[[], tuple[Finder, Callable[[int], Iterator[Found]], str | None]]:
        recipe = self.recipe
        request = recipe.requests[turn % len(recipe.requests)] if recipe.requests else None
        count = len(self.skills) + max(len(self.skills), 1) * bool(recipe.operators)
        skill = next(iter(self.skills[turn % max(count, 1) :]), None)
        lang = rng.choice(recipe.langs)
        lang = (request and request.lang) or (skill.lang if skill and skill.lang in recipe.langs else lang)
        page = self.pages[lang]
        own = [topic for topic in recipe.topics if len(recipe.langs) == 1 or language_of(topic) == lang]
        low, high = recipe.operators or (1, 1)
        (operators,) = rng.choices(range(low, high + 1), _LENGTHS[low : high + 1])
        topics = request.topics if request and request.topics else tuple(rng.sample(own, min(len(own), 1)))
        retrieval = self.retrieval(topics, lang)

        def source() -> tuple[Finder, Callable[[int], Iterator[Found]], str | None]:
            form = rng.choice([form for form in skill.forms if page.offers(form)]) if skill else None
            retrieval.seat(rng.sample(page.roster, len(page.roster)))
            finder = Finder(self.settings, retrieval, topics, page.brief(form), rng)
            if request:
                return (
                    finder,
                    lambda tries: finder.of_request(read_equation(request.equation), tries),
                    request.id,
                )
            if form:
                return finder, lambda tries: finder.of_form(form, tries), None
            return finder, lambda tries: finder.of_length(operators, recipe.sizes, tries), None

        return source
