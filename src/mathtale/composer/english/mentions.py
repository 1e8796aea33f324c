"""Which words a thing gets: its whole name at first, and then as little as stays clear."""

from collections import Counter

from mathtale.composer.story import Story
from mathtale.language.shortening import THERE, Shortener, definite, head_only, qualifier
from mathtale.language.words import Word
from mathtale.memory.entities import Entity

_LONG_TAIL = 3  # words


class Mentions:
    def __init__(self, story: Story, shortener: Shortener) -> None:
        self.entities = story.entities
        quantities = (q for q in story.quantities if q.kind.entry.unit not in ("portion", "factor"))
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
        if self.said[key] > 2 and any(entity in e.links.get("where", ()) for e in self.entities):
            return Word(THERE, THERE, mass=True)
        if self.said[key] > 1 and not entity.family:
            return self.short(entity)
        head = head_only(entity.word) if key else entity.word
        kinds = [
            e.word.singular for e in self.entities if e.family == entity.key and e.word.singular in self.said
        ]
        if (
            kinds
            and all(kind.endswith(f" {head.singular}") for kind in kinds)
            and key.endswith(head.singular)
        ):
            return head  # after green stars and blue stars, the question is about stars
        purpose = qualifier(key)  # of "napkins for the fair and balloons for the fair", one will do
        if purpose and any(other != key and other.endswith(purpose) for other in self.said):
            word = entity.word
            return word._replace(singular=key.removesuffix(purpose), plural=word.plural.removesuffix(purpose))
        return entity.word

    def amount(self, entity: Entity, form: str) -> Word:
        """The word after a number. It is left out now and then, if the number can count nothing else."""
        times = self.said.get(entity.word.singular, 0)
        word = self.word(entity)
        rivals = self.units - {entity}
        if word.unit:
            is_clear = times > 0 and not any(r.word.unit == word.unit or r.sort == "thing" for r in rivals)
        else:
            is_clear = times > 1 and times % 2 == 0 and entity.sort == "thing" and not rivals
        is_clear = (is_clear and not entity.family) or (
            bool(form) and self.counted == {entity} and entity.sort != "period"
        )
        self.counted.add(entity)
        return word._replace(singular="", plural="") if is_clear else word

    def tail(self, verb: Entity) -> str:
        """An event needs its tail each time, and a task only once."""
        tail, is_known = verb.word.tail, verb in self.tails
        self.tails.add(verb)
        if not is_known:
            return tail
        return "" if verb.sort == "task" and len(tail.split()) >= _LONG_TAIL else definite(tail)

    def short(self, entity: Entity) -> Word:
        word = entity.word
        if entity.sort == "phrase":
            return self.shortener.place(word)
        short = head_only(word) if entity.sort == "job" else self.shortener.noun(word)
        for other in self.entities:
            if other.word.singular != word.singular and entity.key != other.family:
                tail = other.word.tail.split() if other.sort != "task" else []
                if short.singular in (self.shortener.noun(other.word).singular, *tail):
                    return word
        return short


def _within(word: Word, full: Word, short: Word) -> Word:
    return word._replace(
        singular=word.singular.replace(full.singular, short.singular),
        plural=word.plural.replace(full.plural, short.plural),
    )
