"""What a user's topic words are: pupils' names, things, or words that only a theme can hold."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from mathtale.language.units import UNITS
from mathtale.language.words import Word, add_s
from mathtale.memory.lexicon import Lexicon, fold
from mathtale.memory.store import UNFIT, Memory

_PREPOSITIONS = "for|at|in|on|of|to|with|from|about|by|under|near"
_SMALL_WORDS = {*_PREPOSITIONS.split("|"), "the", "a", "an", "and", "my", "our"}
_ACTIVITY = re.compile(r"(?i)(\w*[aeiouy]\w*ing) (?:(?:an?|the|my|our|your) )?(.+)")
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
        parts = [source] if lexicon.look_up(source) else re.split(r" (?:and|&) ", source)
        topics += [_topic(source, part, memory) for part in parts]
    if any(topic.word_class == "name" for topic in topics):  # then a strange capitalised word is a name too
        topics = [
            _name(t.source, t.word.singular, "any", lexicon) if _could_be_name(t, lexicon) else t
            for t in topics
        ]
    return topics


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
        text = re.sub(r"^(?:the|an?|my|our) (?=\S)", "", text, flags=re.IGNORECASE)
    if (
        not lexicon.look_up(text)
        and (done_to := _ACTIVITY.fullmatch(text))
        and not any(f'"{fold(text)}"' in file.text for file in memory.scenarios)
        and (known := lexicon.look_up(done_to[2]))
    ):
        turned = (
            f"{known[0].singular} {done_to[1]}"  # mowing lawns is lawn mowing, and making jam is about jam
        )
        text = turned if lexicon.look_up(turned) else done_to[2]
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
            return Topic(source, word, word_class, stems, lexicon.stems(head.singular))
    return Topic(
        source,
        whole._replace(plural=text if text.endswith("s") else add_s(text)),
        "theme",
        stems,
        lexicon.stems(text),
    )
