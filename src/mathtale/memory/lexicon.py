"""What is known of a word that no scenario holds: its class and plural, or that it is a given name."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal

from mathtale.language.words import Word, add_s, without_s
from mathtale.memory.files import Entry

Pronoun = Literal["she", "he", "any"]


class WordsFile(Entry, frozen=True):
    """`words` maps "noun" or "noun/plural" to a class. `cast` holds the names that stories use unasked."""

    lang: Literal["en", "zh"] | None = None
    words: dict[str, str] = {}
    names: dict[Pronoun, tuple[str, ...]] = {}
    cast: dict[Pronoun, tuple[str, ...]] = {}


def fold(text: str) -> str:
    """Lower case with no accents or hyphens, so that "pokemon" finds "Pokémon"."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text).replace("’", "'")
        text = "".join(c for c in text if not unicodedata.combining(c))
    return text.casefold().replace("-", " ")


@dataclass
class Lexicon:
    rows: dict[str, str] = field(default_factory=dict)  # folded word: "word TAB class TAB plural"
    pronouns: dict[str, str] = field(default_factory=dict)  # by folded name
    cast: list[tuple[str, str]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._stem = lru_cache(maxsize=50_000)(self._find_stem)

    def add_table(self, text: str) -> None:
        self.rows.update((fold(line.partition("\t")[0]), line) for line in text.splitlines())

    def add(self, file: WordsFile) -> None:
        for text, word_class in file.words.items():
            singular, _, plural = text.partition("/")
            self.rows[fold(singular)] = f"{singular}\t{word_class}\t{plural}"
        for pronoun, names in [*file.names.items(), *file.cast.items()]:
            self.pronouns |= dict.fromkeys(map(fold, names), pronoun)
        if file.cast:
            self.cast = [(name, pronoun) for pronoun, names in file.cast.items() for name in names]

    @cached_property
    def irregular(self) -> dict[str, str]:
        rows = ((key, row) for key, row in self.rows.items() if row[-1] not in "\t-")
        return {fold(row.rpartition("\t")[2]): key for key, row in rows}

    def singular(self, folded: str) -> str:
        """The key that a folded word or its plural is filed under."""
        guesses = [guess for guess in without_s(folded) if guess in self.rows]
        if folded in self.rows and not (guesses and "\ttheme\t" in self.rows[folded]):
            return folded
        return self.irregular.get(folded) or next(iter(guesses), folded)

    def look_up(self, text: str) -> tuple[Word, str] | None:
        """The word's forms and class."""
        if (row := self.rows.get(self.singular(fold(text)))) is None:
            return None
        word, word_class, plural = row.split("\t")
        return Word(word, word if plural == "-" else plural or add_s(word), mass=plural == "-"), word_class

    def class_of(self, text: str) -> str | None:
        known = self.look_up(text)
        return known[1] if known else None

    def stems(self, text: str) -> str:
        """The words in a form in which singular and plural are equal, with a space around each."""
        return f" {' '.join(map(self._stem, re.findall(_WORD, fold(text))))} "

    def _find_stem(self, word: str) -> str:
        word = word.removesuffix("'s")
        guesses = without_s(word)
        known = next((guess for guess in guesses if guess in self.rows), None)
        return self.irregular.get(word) or known or (word if word in self.rows or not guesses else guesses[0])


class ChineseLexicon(Lexicon):
    """A row's last column is the noun's measure word. Nothing is inflected."""

    def look_up(self, text: str) -> tuple[Word, str] | None:
        if (row := self.rows.get(fold(text))) is None:
            return None
        word, word_class, measure = row.split("\t")
        return Word(word, word, measure=measure or "个"), word_class

    def stems(self, text: str) -> str:
        return fold(text)


_WORD = re.compile(r"\w+(?:'\w+)?")
