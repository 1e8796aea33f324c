"""Which words a thing gets: its whole name at first, and then as little as stays clear."""

from collections import Counter

from mathtale.composer.story import Story
from mathtale.language.shortening import Shortener
from mathtale.language.words import Word
from mathtale.memory.entities import Entity

_LONG_TAIL = 3  # words


class Mentions:
    def __init__(self, story: Story, shortener: Shortener) -> None:
        self.entities = story.entities
        quantities = (q for q in story.root.walk() if q.kind.entry.unit not in ("portion", "factor"))
        self.units = {q.unit for q in quantities if q.unit}
        self.shortener = shortener
        self.said: Counter[str] = Counter()
        self.tails: set[Entity] = set()
        self.counted: set[Entity] = set()  # in this sentence

    def start_sentence(self) -> None:
        self.counted = set()

    def word(self, entity: Entity) -> Word:
        key = entity.word.singular
        self.said[key] += 1
        parent = next((other for other in self.entities if entity.family == other.key), None)
        if parent and parent.word.singular in key:  # "small owl sticker" is said as its family is
            is_known = self.said[parent.word.singular] > 0
            self.said[parent.word.singular] += 1
            return _within(entity.word, parent.word, self.short(parent)) if is_known else entity.word
        return self.short(entity) if self.said[key] > 1 and not entity.family else entity.word

    def amount(self, entity: Entity, form: str) -> Word:
        """The word after a number. It is left out now and then, if the number can count nothing else."""
        times = self.said[entity.word.singular]
        word = self.word(entity)
        rivals = self.units - {entity}
        if word.unit:
            is_clear = times > 0 and not any(rival.word.unit == word.unit for rival in rivals)
        else:
            is_clear = times > 1 and times % 2 == 0 and entity.sort == "thing" and not rivals
        is_clear = (is_clear and not entity.family) or (bool(form) and self.counted == {entity})
        self.counted.add(entity)
        return word._replace(singular="", plural="") if is_clear else word

    def tail(self, task: Entity) -> str:
        is_known = task in self.tails and len(task.word.tail.split()) >= _LONG_TAIL
        self.tails.add(task)
        return "" if is_known else task.word.tail

    def short(self, entity: Entity) -> Word:
        word = entity.word
        if entity.sort == "phrase":
            return self.shortener.place(word)
        short = self.shortener.noun(word)
        for other in self.entities:
            if other.word.singular != word.singular and entity.key != other.family:
                nouns = self.shortener.noun(other.word).singular, *other.word.tail.split()
                if short.singular in nouns:
                    return word
        return short


def _within(word: Word, full: Word, short: Word) -> Word:
    return word._replace(
        singular=word.singular.replace(full.singular, short.singular),
        plural=word.plural.replace(full.plural, short.plural),
    )
