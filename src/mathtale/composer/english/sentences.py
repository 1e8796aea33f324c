"""Wordings to sentences: names, pronouns, articles and agreement, which depend on what was said before."""

import re
from collections.abc import Mapping, Sequence
from random import Random

from mathtale.composer.english.mentions import Mentions
from mathtale.composer.story import Cast, Quantity, Story
from mathtale.language import english
from mathtale.language.shortening import Shortener, short_name
from mathtale.language.words import fix_articles, occasions, third_person
from mathtale.memory.entities import Entity
from mathtale.memory.retrieval import Name
from mathtale.memory.wording import Sentence, Slot, Wording


def finish(sentence: str) -> str:
    sentence = re.sub(r" +([,.?])(?=\s|$)", r"\1", " ".join(sentence.split()))
    sentence = fix_articles(re.sub(r"\banother 1(?![\d/%]|[.,]\d| \d)", "1 more", sentence))
    return sentence[:1].upper() + sentence[1:]


class Speaker:
    def __init__(self, story: Story, names: Sequence[Name], shortener: Shortener, rng: Random) -> None:
        """`names` go to the actors in the order they appear. With none, the one actor is "a bakery"."""
        self.story = story
        self.names = names
        self.shortener = shortener
        self.rng = rng
        self.restart()

    def restart(self) -> None:
        self.mentions = Mentions(self.story, self.shortener)
        self.seen: dict[Entity, int] = {}  # its place among those of its sort
        self.previous: list[Entity] = []  # actors in the last sentence that had any
        self.current: list[Entity] = []
        self.subject = ""  # the words that the last sentence began with, if they name an actor
        self.pronoun_run = 0
        self.events = 0

    def sentence(self, sentence: Sentence, cast: Cast, roles: Mapping[str, Quantity], of: Quantity) -> str:
        """The sentence, not yet capitalised."""
        self.current = []
        self.mentions.start_sentence()
        named = {cast[p.path[0]] for p in sentence if isinstance(p, Slot) and p.path[0] in cast}
        is_question = str(sentence[-1]).endswith("?")
        if sum(entity.sort == "actor" for entity in named) > 1 or self.pronoun_run >= 2:
            self.previous = []
        if is_question and (self.rng.random() < 0.4 or self._share_a_pronoun()):
            self.previous = []
        self.pronoun_run += 1
        parts = [part if isinstance(part, str) else self._slot(part, cast, roles, of) for part in sentence]
        first = sentence[0]
        if isinstance(first, str):
            parts[0] = parts[0][:1].lower() + parts[0][1:]
        is_actor = isinstance(first, Slot) and self.current[:1] == [cast.get(first.path[0])]
        self.subject = parts[0] if is_actor else ""
        is_alone = sum(entity.sort == "actor" for entity in self.seen) == 1
        if self.current:  # among several people, a pronoun goes back only to a subject
            self.previous = self.current if is_alone or is_actor or first == Slot(("then",)) else []
        text = " ".join("".join(parts).split())
        is_business = not self.names or self.names[0][1] == "it"  # Top Toys' total, but James's
        return re.sub(r"(?<=[^su]s)'s\b", "'", text) if is_business else text

    def _share_a_pronoun(self) -> bool:
        pronouns = [pronoun for _, pronoun in self.names[: sum(e.sort == "actor" for e in self.seen)]]
        return len(set(pronouns)) < len(pronouns)

    def opening(self, text: str, actor: Entity) -> str:
        before, _, after = text.partition("{A}")
        return before + self.sentence((Slot(("A",), "name"), after), {"A": actor}, {}, self.story.root)

    def label(self, sentence: Sentence, cast: Cast) -> str:
        self.previous = []
        return finish(self.sentence(sentence, cast, {}, self.story.root))

    def phrase(self, wording: Wording, cast: Cast) -> str:
        """Words for the middle of a sentence, such as "the price of one taco"."""
        self.previous = []
        sentence = next(part for part in wording.parts if not isinstance(part, str))
        return fix_articles(self.sentence(sentence, cast, {}, self.story.root))

    def _slot(self, slot: Slot, cast: Cast, roles: Mapping[str, Quantity], of: Quantity) -> str:
        head = slot.path[0]
        if head in roles:
            return self._number(slot, roles[head])
        if head == "then":
            self.events += 1
            return english.CONNECTIVES[(self.events - 1) % len(english.CONNECTIVES)]
        if head not in cast:
            return english.story_word(head, earlier=of.earlier, percent=self.story.percent)
        entity = cast[head].follow(slot.path[1:])
        assert entity
        if slot.agrees:
            is_one = roles[slot.agrees].value == 1
            if verb := entity.word.verb:
                return third_person(verb) if is_one else verb
            word = self.mentions.word(entity)
            return word.singular if is_one else word.plural
        return self._entity(entity, slot.form, of)

    def _number(self, slot: Slot, quantity: Quantity) -> str:
        numeral, unit = quantity.numeral, quantity.unit
        assert numeral and unit
        if slot.agrees:
            singular, plural = slot.form.split("/")
            return singular if english.is_one(numeral) else plural
        form = "bare" if quantity.kind.entry.unit in ("portion", "number") else slot.form
        if form in english.NUMBER_ONLY_FORMS:
            return english.AMOUNT_FORMS[form](numeral, unit.word)
        word = self.mentions.word(unit) if form == "sized" else self.mentions.amount(unit, form)
        return english.AMOUNT_FORMS[form](numeral, word)

    def _entity(self, entity: Entity, form: str, of: Quantity) -> str:
        is_new = entity not in self.seen
        if entity.sort in ("actor", "occasion") or form in ("the", "one"):
            place = self.seen.setdefault(entity, sum(other.sort == entity.sort for other in self.seen))
        if entity.sort == "actor":
            return self._actor(entity, place, form, is_new, of)
        if entity.sort == "occasion":
            return occasions(entity.word)[place]
        if form in ("tail", "pace"):
            tail = self.mentions.tail(entity)
            return english.pace(tail, entity.links["period"][0].word) if form == "pace" else tail
        if form == "the":
            return f"{'a' if is_new else 'the'} {self.mentions.word(entity).singular}"
        if form == "how_many":  # "How many pears does Mia have, and how many does Leo have?"
            is_known = entity in self.mentions.counted and not entity.family
            self.mentions.counted.add(entity)
            if is_known:
                return english.WORD_FORMS[form](entity.word._replace(singular="", plural=""))
        word = entity.word if form in english.NOUNLESS_FORMS else self.mentions.word(entity)
        return english.WORD_FORMS.get(form, english.WORD_FORMS[""])(word)

    def _actor(self, actor: Entity, place: int, form: str, is_new: bool, of: Quantity) -> str:
        if form == "all":
            his = self._actor(actor, place, "his", is_new, of)
            return f"{his} remaining" if of.trend < 0 else f"all {his}"
        name, pronoun = self._name(actor, place, is_new)
        in_focus = self.current[-1:] == [actor] if self.current else set(self.previous) == {actor}
        if form != "his" and len(set(self.current)) > 1:  # "If Amir gave 4 to Theo, he would have…"
            in_focus = False
        word = english.PRONOUNS[pronoun].get(form) if in_focus else None
        if pronoun in ("it", "any") and not self.current and (form or self.pronoun_run > 1):
            word = None  # "it" could as well be the thing, and "their" needs its name nearby
        self.current.append(actor)
        if word:
            return word
        self.pronoun_run = 0
        return f"{name}'s" if form == "his" else name

    def _name(self, actor: Entity, place: int, is_new: bool) -> Name:
        if not self.names:
            return (
                f"a {actor.word.singular}" if is_new else f"the {self.mentions.short(actor).singular}"
            ), "it"
        name, pronoun = self.names[place]
        if pronoun == "it" and not is_new:
            name = short_name(name, [other for other, _ in self.names])
        return name, pronoun
