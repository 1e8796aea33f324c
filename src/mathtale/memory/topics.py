"""What a user's topic words are: pupils' names, things, or words that only a theme can hold."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from mathtale.language import wishes
from mathtale.language.units import UNITS
from mathtale.language.words import Word, add_s
from mathtale.memory.lexicon import Lexicon, fold
from mathtale.memory.store import UNFIT, Memory, ScenarioFile

_PREPOSITIONS = "for|at|in|on|of|to|with|from|about|by|under|near"
_SMALL_WORDS = {*_PREPOSITIONS.split("|"), "the", "a", "an", "and", "my", "our"}
_ACTIVITY = re.compile(r"(?i)(\w*[aeiouy]\w*ing) (?:(?:an?|the|my|our|your) )?(.+)")
_NOT_OF = re.compile(rf" (?!of )(?:{_PREPOSITIONS}) (?:(?:an?|the|my|our) )?")
_DOING = {"making", "baking", "collecting", "selling", "buying", "playing", "watching", "growing", "eating"}
_IMITATION = {"toy", "stuffed", "plush", "crochet", "knitted", "origami", "paper", "clay", "rubber", "wooden"}
_ANIMALS = ("animal", "bird", "bug", "creature", "fish", "livestock", "marine", "pet")
_INTERESTS = ("festival", "game", "hobby", "instrument", "region", "show", "sport")
_VAGUE = (None, "theme", "subject", "period")
_TITLES = {"mr": "he", "mrs": "she", "ms": "she", "miss": "she", "dr": "any", "coach": "any", "mx": "any"}


@dataclass(frozen=True)
class Topic:
    source: str  # the topic as typed; "cats and dogs" is the source of two
    word: Word
    word_class: str  # of the lexicon, or "name"
    stems: tuple[str, ...]  # the story uses the topic if it holds all of these
    head: str  # the stems of the part that a scenario may know: "bake sale" in "bake sale for the shelter"
    pronoun: str = ""


def read_topics(typed: Sequence[str], memory: Memory) -> list[Topic]:
    lexicon = memory.lexicon
    topics = []
    for source in typed:
        topics += [_topic(source, part, memory) for part in _parts(source, memory)]
    if any(topic.word_class == "name" for topic in topics):  # then a strange capitalised word is a name too
        topics = [
            _name(t.source, t.word.singular, "any", lexicon) if _could_be_name(t, lexicon) else t
            for t in topics
        ]
    return topics


def _parts(text: str, memory: Memory) -> list[str]:
    """The topics in what was typed. A phrase that is known as a whole stays whole."""
    if not _is_known(text, memory):
        text = wishes.bare(text)
    if _is_known(text, memory):
        return [text]
    fan = wishes.fan_and_interest(text)
    is_title = "'s " in fold(text) and text.split()[-1].istitle()  # Charlotte's Web
    if fan and not is_title and _pronoun(fan[0], memory.lexicon.look_up(fan[0]), memory):
        return [fan[0], *_parts(fan[1], memory)]
    return re.split(r" (?:and|&) ", text)


def _is_known(text: str, memory: Memory) -> bool:
    return bool(memory.lexicon.look_up(text)) or (" " in text and bool(_files_with(text, memory)))


def _files_with(text: str, memory: Memory) -> list[ScenarioFile]:
    quoted = f'"{fold(text)}"'
    return [file for file in memory.scenarios if quoted in file.text]


def _names_a_scenario(text: str, memory: Memory) -> bool:
    scenarios = (file.scenario for file in _files_with(text, memory))
    return any(fold(text) in map(fold, (scenario.name, *scenario.topics)) for scenario in scenarios)


def _could_be_name(topic: Topic, lexicon: Lexicon) -> bool:
    text = topic.word.singular
    return topic.word_class == "theme" and text.isalpha() and text.istitle() and not lexicon.look_up(text)


def _name(source: str, text: str, pronoun: str, lexicon: Lexicon) -> Topic:
    name = text if text[0].isupper() and not text.isupper() else text.title()
    stems = lexicon.stems(name)
    return Topic(source, Word(name, name), "name", tuple(stems.split()), stems, pronoun)


def _topic(source: str, text: str, memory: Memory) -> Topic:
    lexicon = memory.lexicon
    typed = text
    if not lexicon.look_up(text):
        text = re.sub(r"^(?:the|an?|my|our|his|her|their) (?=\S)", "", text, flags=re.IGNORECASE)
    if not _is_known(text, memory):
        text = _heart(text, memory)
    known = lexicon.look_up(text)
    if text == typed and (pronoun := _pronoun(text, known, memory)):  # "the Maya" is no pupil
        return _name(source, text, pronoun, lexicon)
    stems = tuple(stem for stem in lexicon.stems(text).split() if stem not in _SMALL_WORDS)
    if known:
        return Topic(source, *known, stems or tuple(lexicon.stems(text).split()), lexicon.stems(text))
    entries = [lexicon.look_up(word) for word in re.findall(r"\w+", text)]
    if not re.search("[a-z]", fold(text)) or any(entry and entry[1] == UNFIT for entry in entries):
        return Topic(source, Word(text, text), UNFIT, stems, "")
    return _phrase(source, text, stems, lexicon)


def _heart(text: str, memory: Memory) -> str:
    """The part of an unknown phrase that a story can be about, or else all of it."""
    lexicon = memory.lexicon
    if done_to := _ACTIVITY.fullmatch(text):  # mowing lawns is lawn mowing, and making jam is about jam
        known = lexicon.look_up(done_to[2])
        if known and lexicon.look_up(turned := f"{known[0].singular} {done_to[1]}"):
            return turned
        if known or (fold(done_to[1]) in _DOING and done_to[2].split()[0] not in _SMALL_WORDS):
            return done_to[2]
    if text.split()[-1][0].isupper() and text[0].isupper():  # a title
        return text
    main, *rest = _NOT_OF.split(text, maxsplit=1)
    if rest and not _names_a_scenario(main, memory):  # "a day at the beach", but not "parts of a plant"
        return next((part for part in (main, *rest) if lexicon.class_of(part) not in _VAGUE), text)
    words = text.split()
    if rest or lexicon.class_of(words[-1]) not in _VAGUE:
        return text
    starts = (" ".join(words[:end]) for end in range(len(words) - 1, 0, -1))
    # "Basketball playoffs" are about basketball, but "rock music" is not about rocks.
    return next((start for start in starts if lexicon.class_of(start) in _INTERESTS), text)


def _pronoun(text: str, known: tuple[Word, str] | None, memory: Memory) -> str | None:
    """The pronoun if the text is a person's name. "Rose" is a pupil, and "rose" a flower."""
    first, *rest = text.split()
    if rest and (title := _TITLES.get(fold(first).rstrip("."))) and not known:
        return title
    if any(text == unit.plural for unit in UNITS.values()):  # "miles"
        return None
    is_scenario = any(file.path.stem == fold(text) for file in memory.scenarios)
    if (known and not text.istitle()) or is_scenario or (rest and (known or not text.istitle())):
        return None
    if rest and memory.lexicon.look_up(rest[-1]) and memory.lexicon.look_up(first):  # Rose Garden
        return None
    return memory.lexicon.pronouns.get(fold(first))


def _phrase(source: str, text: str, stems: tuple[str, ...], lexicon: Lexicon) -> Topic:
    """A phrase takes the class of its head noun: "chocolate muffins" are muffins."""
    whole = Word(text, text, mass=True)
    main, *rest = re.split(rf" (?:{_PREPOSITIONS}) ", text, maxsplit=1)
    words = main.split()
    if text[0].isupper() and text.split()[-1][0].isupper():  # a title or a brand
        return Topic(source, whole, "theme", stems, lexicon.stems(text))
    if rest or len(words) > 3:
        return Topic(source, whole, "subject", stems, lexicon.stems(main))
    for start in range(1, len(words)):
        if known := lexicon.look_up(" ".join(words[start:])):
            head, word_class = known
            before = " ".join(words[:start])
            word = head._replace(singular=f"{before} {head.singular}", plural=f"{before} {head.plural}")
            word = whole if word_class == "subject" else word  # nobody reads about solar powers
            if fold(words[start - 1]) in _IMITATION and word_class in _ANIMALS:
                return Topic(source, word, "toy", stems, lexicon.stems(text))
            return Topic(source, word, word_class, stems, lexicon.stems(head.singular))
    return Topic(
        source,
        whole._replace(plural=text if text.endswith("s") else add_s(text)),
        "theme",
        stems,
        lexicon.stems(text),
    )
