"""An English story: its sentences in their frame, and the words of its key."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

from mathtale.composer.english.sentences import Speaker, finish
from mathtale.composer.english.style import wordiness
from mathtale.composer.narration import Line, Narrator, lines
from mathtale.composer.story import Cast, Quantity, Story, entity_at
from mathtale.language import english
from mathtale.language.numbers import Numeral, digits
from mathtale.language.words import third_person
from mathtale.memory.entities import MAX_ACTORS, Entity, Stage
from mathtale.memory.retrieval import Name, Retrieval
from mathtale.memory.wording import Sentence, Wording
from mathtale.problem import Answer

_SUFFIXES = {"portion": "%", "factor": " times", "number": ""}  # of quantities with no unit
_PLAIN_FACT = re.compile(
    r" (?P<verb>[a-z ]+?) (?P<what>(?:[\d$]|an? )(?!.* times |.*, and buys| as m).*?) ?\."
)


class EnglishNarrator(Narrator):
    def __init__(
        self,
        story: Story,
        stage: Stage,
        retrieval: Retrieval,
        rng: Random,
        names: Sequence[Name] | None = None,
    ) -> None:
        super().__init__(story, stage, retrieval, rng)
        self.speaker = Speaker(story, self._names() if names is None else names, retrieval.shortener, rng)

    @property
    def names(self) -> Sequence[Name]:
        return self.speaker.names

    def _names(self) -> list[Name]:
        stage, rng = self.stage, self.rng
        if stage.sources["actors"][0].word.singular:
            actors = sum(entity.sort == "actor" for entity in self.story.entities)
            return [(name, "it") for name in rng.sample(stage.names, actors)] if actors > 1 else []
        pupils = self.retrieval.names
        cast = [(name, "any") for name in stage.people] or self.retrieval.memory.lexicon.cast
        names = rng.sample(pupils, min(len(pupils), MAX_ACTORS))
        names += self.retrieval.roster[: MAX_ACTORS - len(names)]
        others = rng.sample(cast, min(12, len(cast)))
        while len(names) < MAX_ACTORS:  # names that start alike are easily confused
            others.sort(key=lambda other: sum((other[0] == n) + (other[0][0] == n[0]) for n, _ in names))
            names.append(others.pop(0))
        return names

    def tell(self) -> list[str]:
        return _tell(self.story, self.stage, self.speaker, self.rng, self.gain)

    def in_digits(self, text: str) -> str:
        return re.sub(r"\btwice\b", "2", text)

    def is_ambiguous(self, text: str, event: Entity) -> bool:
        is_bare = event.sort == "lose" and not event.word.tail
        return is_bare and text.count(f" {third_person(event.word.verb)} ") > 1

    def wordiness(self, sentences: list[str]) -> float:
        return wordiness(self.story, sentences)

    def label(self, sentence: Sentence, cast: Cast) -> str:
        return self.speaker.label(sentence, cast)

    def phrase(self, wording: Wording, cast: Cast) -> str:
        return self.speaker.phrase(wording, cast)

    def amount(self, numeral: Numeral, quantity: Quantity) -> tuple[str, str | None]:
        entry, unit = quantity.kind.entry, quantity.unit
        assert unit
        if entry.unit in _SUFFIXES:
            return digits(numeral) + _SUFFIXES[entry.unit], None
        power = {1: "", 2: "square", 3: "cubic"}[entry.power]
        text = english.AMOUNT_FORMS[power](numeral, self.speaker.mentions.word(unit))
        name = f"{power} {english.unit_name(unit.word)}".strip()
        if per := entity_at(entry.per, quantity.kind, quantity.args):
            text, name = (f"{words} per {per.word.singular}" for words in (text, name))
        return text, name

    def labelled(self, answer: Answer, meaning: str) -> Answer:
        """ "36 unicorns", or "tickets sold at full price: 60"."""
        label = re.sub("^the (?:(?:number|amount) of )?", "", meaning)
        text = re.sub(r" per \w+$", "", answer.text) if " each " in label else answer.text
        count, noun, *_ = *re.split(r" (?!\d)", text, maxsplit=1), ""  # 2 1/2 is one number
        if label == noun:
            return answer
        return replace(answer, text=f"{label}: {count if noun and noun in label else text}")


def _tell(
    story: Story, stage: Stage, speaker: Speaker, rng: Random, gain: Callable[[str], float]
) -> list[str]:
    told = lines(story)
    sentences = _narrate(told, speaker)
    if story.unset or any(
        entity.sort == "crowd" for entity in story.entities
    ):  # a crowd's sentences say where it is
        return [finish(sentence) for sentence in sentences]
    text = " ".join(sentences)
    actor = next((entity for entity in speaker.seen if entity.sort == "actor"), None)
    if not actor and any(gain(f"{opening} {text}") > gain(text) for opening in stage.openings):
        actor = stage.sources["actors"][0]  # only the opening says whose prices these are
    frames = [*stage.settings, *(stage.openings if actor else ())]
    frame = max(frames, key=lambda frame: gain(f"{frame} {text}") + rng.random() / 10, default="")
    adds_topic = gain(f"{frame} {text}") > gain(text)
    if frame in stage.openings and actor:
        speaker.restart()
        sentences = [speaker.opening(frame, actor), *_narrate(told, speaker)]
    elif frame and not _repeats(frame, sentences[0]):
        lead = re.match(
            r"(on|in|for|over|at|last|after|of|to|working|together|with|if|so|two|three) [^,]{1,60}, ",
            sentences[0],
        )
        if adds_topic or (actor and not lead and not gain(frame)):
            sentences[0] = f"{frame}{'' if lead and lead[1] in ('on', 'in', 'last') else ','} {sentences[0]}"
    return [finish(sentence) for sentence in sentences]


def _narrate(told: list[Line], speaker: Speaker) -> list[str]:
    """Facts that one actor and one verb share become a list: "She has 5 red beads and 3 blue beads"."""
    sentences: list[str] = []
    last, items = None, list[str]()
    for line in told:
        sentence = speaker.sentence(*line)
        fact = speaker.subject and _PLAIN_FACT.fullmatch(sentence.removeprefix(speaker.subject))
        this = (speaker.current[0], line.of.kind.entry.unit == "dollar", fact["verb"]) if fact else None
        is_plain = bool(fact) and line.of.situation is None and line.of.kind.entry.listed
        if fact and this == last and is_plain and items:
            items.append(fact["what"])
            sentences[-1] = f"{english.listed(items)}."
        elif fact and this == last and line.of.kind.entry.listed and " than " not in sentence:
            sentences.append(f"{speaker.subject} also {fact['verb']} {fact['what']}.")
            items = [sentences[-1][:-1]] * is_plain
        else:
            sentences.append(sentence)
            items = [sentence[:-1]] * is_plain
        last = None if " than " in sentence else this
    return sentences


def _repeats(setting: str, sentence: str) -> bool:
    """Whether the sentence already names the place."""
    place = re.sub(r"^\w+ (?:the |an? )?", "", setting)
    return re.search(rf"\b(?:the|an?) {re.escape(place)}\b", sentence) is not None
