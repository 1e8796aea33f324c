"""A language's fixed words: the headings of steps, instructions on rounding, number puzzles and synonyms."""

import re
from functools import cache, cached_property

from mathtale.algebra.printing import show
from mathtale.algebra.tree import Node
from mathtale.language.grammar import GRAMMARS
from mathtale.memory.files import DATA, read_toml
from mathtale.problem import Step


class Phrases:
    def __init__(self, lang: str) -> None:
        self.lang = lang
        self.grammar = GRAMMARS[lang]
        table = read_toml(DATA / lang / "phrases.toml")
        self.ordinals: list[str] = table["ordinals"]
        self.counts: list[str] = table["counts"]
        self._texts: dict[str, str] = table["phrases"]

    def __call__(self, key: str, *parts: str | Node) -> str:
        shown = (part if isinstance(part, str) else self.grammar.shown(part) for part in parts)
        return self._texts[key].format(*shown)

    def joined(self, sentences: list[str]) -> str:
        return self("space").join(filter(None, sentences))

    def step(self, label: str, left: Node, right: Node | str, unit: str = "") -> Step:
        equation = f"{show(left)} = {right if isinstance(right, str) else show(right)}"
        return Step(label, equation, self.grammar.written(left, right, unit))

    @cached_property
    def synonyms(self) -> dict[re.Pattern[str], list[str]]:
        table: dict[str, list[str]] = read_toml(DATA / self.lang / "synonyms.toml")["synonyms"]
        return {re.compile(pattern): words for pattern, words in table.items()}

    @cached_property
    def puzzles(self) -> dict[str, list[str]]:
        wordings: dict[str, list[str]] = read_toml(DATA / self.lang / "puzzles.toml")["wordings"]
        return wordings


@cache
def phrases_in(lang: str) -> Phrases:
    return Phrases(lang)
