"""Wordings to sentences: names, pronouns, articles and agreement, which depend on what was said before."""

import re
from collections.abc import Mapping, Sequence
from random import Random

from mathtale.composer.story import Cast, Quantity
from mathtale.language import english
from mathtale.language.words import Word, fix_articles, occasions, third_person
from mathtale.memory.entities import Entity
from mathtale.memory.wording import Sentence, Slot

Name = tuple[str, str]  # a name and its pronoun


def finish(sentence: str) -> str:
    sentence = re.sub(r" +([,.?])(?=\s|$)", r"\1", " ".join(sentence.split()))
    sentence = fix_articles(sentence)
    return sentence[:1].upper() + sentence[1:]


class Narrator:
    def __init__(self, names: Sequence[Name], rng: Random, *, percent: bool) -> None:
        """`names` go to the actors in the order they appear. With none, the one actor is "a bakery"."""
        self.names = names
        self.rng = rng
        self.percent = percent
        self.restart()

    def restart(self) -> None:
        self.seen: dict[Entity, int] = {}  # its place among those of its sort
        self.previous: list[Entity] = []  # actors in the last sentence that had any
        self.current: list[Entity] = []
        self.pronoun_run = 0
        self.events = 0

    def sentence(self, sentence: Sentence, cast: Cast, roles: Mapping[str, Quantity], of: Quantity) -> str:
        """The sentence, not yet capitalised."""
        self.current = []
        actors = {cast[p.path[0]] for p in sentence if isinstance(p, Slot) and p.path[0] in cast}
        if sum(entity.sort == "actor" for entity in actors) > 1 or self.pronoun_run >= 2 or (str(sentence[-1]).endswith("?") and self.rng.random() < 0.5):
            self.previous = []
        self.pronoun_run += 1
        parts = [part if isinstance(part, str) else self._slot(part, cast, roles, of) for part in sentence]
        if isinstance(sentence[0], str):
            parts[0] = parts[0][:1].lower() + parts[0][1:]
        self.previous = self.current or self.previous
        return "".join(parts)

    def opening(self, text: str, actor: Entity, of: Quantity) -> str:
        before, _, after = text.partition("{A}")
        return before + self.sentence((Slot(("A",), "name"), after), {"A": actor}, {}, of)

    def label(self, sentence: Sentence, cast: Cast, of: Quantity) -> str:
        self.previous = []
        return finish(self.sentence(sentence, cast, {}, of))

    def _slot(self, slot: Slot, cast: Cast, roles: Mapping[str, Quantity], of: Quantity) -> str:
        head = slot.path[0]
        if head in roles:
            numeral, unit = roles[head].numeral, roles[head].unit
            assert numeral and unit
            if slot.agrees:
                singular, plural = slot.form.split("/")
                return english.agree(singular, plural, numeral, unit.word)
            form = "bare" if roles[head].kind.entry.unit in ("portion", "number") else slot.form
            return english.AMOUNT_FORMS[form](numeral, unit.word)
        if head == "then":
            self.events += 1
            return english.CONNECTIVES[(self.events - 1) % len(english.CONNECTIVES)]
        if head not in cast:
            return english.story_word(head, earlier=of.earlier, percent=self.percent)
        entity = cast[head].follow(slot.path[1:])
        assert entity
        if slot.agrees:
            word, is_one = entity.word, roles[slot.agrees].value == 1
            forms = (third_person(word.verb), word.verb) if word.verb else (word.singular, word.plural)
            return forms[0] if is_one else forms[1]
        return self._entity(entity, slot.form, of)

    def _entity(self, entity: Entity, form: str, of: Quantity) -> str:
        is_new = entity not in self.seen
        if entity.sort in ("actor", "occasion") or form in ("the", "one"):
            place = self.seen.setdefault(entity, sum(other.sort == entity.sort for other in self.seen))
        if entity.sort == "actor":
            return self._actor(entity, place, form, is_new, of)
        if entity.sort == "occasion":
            return occasions(entity.word)[place]
        if form == "the":
            return f"{'a' if is_new else 'the'} {entity.word.singular}"
        return english.WORD_FORMS.get(form, english.WORD_FORMS[""])(entity.word)

    def _actor(self, actor: Entity, place: int, form: str, is_new: bool, of: Quantity) -> str:
        if form == "all":
            his = self._actor(actor, place, "his", is_new, of)
            return f"{his} remaining" if _has_shrunk(of) else f"all {his}"
        name, pronoun = self.names[place] if self.names else (_described(actor.word, is_new), "it")
        in_focus = self.current[-1:] == [actor] if self.current else set(self.previous) == {actor}
        word = english.PRONOUNS[pronoun].get(form) if in_focus else None
        if pronoun in ("it", "any") and not self.current and (form or self.pronoun_run > 1):
            word = None  # "it" could as well be the thing, and "their" needs its name nearby
        self.current.append(actor)
        if word:
            return word
        self.pronoun_run = 0
        return f"{name}'s" if form == "his" else name


def _described(actor: Word, is_new: bool) -> str:
    return f"{'a' if is_new else 'the'} {actor.singular}"


def _has_shrunk(quantity: Quantity) -> bool:
    """Whether the last event before this one took something away."""

    def changed(q: Quantity) -> Quantity | None:
        return q.roles.get(q.situation.entry.changes) if q.situation else None

    now = changed(quantity)
    before = now and changed(now)
    return bool(now and before and now.value < before.value)
