"""Telling: a cast story as text. The facts come in order, then what is revealed, then the question."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from random import Random
from typing import NamedTuple

from mathtale.composer.narrator import Narrator, finish
from mathtale.composer.plan import asks_result
from mathtale.composer.story import Cast, Quantity, Story
from mathtale.language import english
from mathtale.memory.entities import Stage
from mathtale.memory.wording import Sentence

_PLAIN_FACT = re.compile(r" (?P<verb>[a-z ]+?) (?P<what>(?:[\d$]|an? )(?!.* times | as m).*?) ?\.")


class _Line(NamedTuple):
    sentence: Sentence
    cast: Cast
    roles: Mapping[str, Quantity]
    of: Quantity


def tell(
    story: Story, stage: Stage, narrator: Narrator, rng: Random, gain: Callable[[str], float]
) -> list[str]:
    """The story's sentences. `gain` says how much of the topic a text holds."""
    lines = _lines(story)
    sentences = _narrate(lines, narrator)
    if story.unset or any(
        entity.sort == "crowd" for entity in story.entities
    ):  # a crowd's sentences say where it is
        return [finish(sentence) for sentence in sentences]
    text = " ".join(sentences)
    actor = next((entity for entity in narrator.seen if entity.sort == "actor"), None)
    if not actor and any(gain(f"{opening} {text}") > gain(text) for opening in stage.openings):
        actor = stage.sources["actors"][0]  # only the opening says whose prices these are
    frames = [*stage.settings, *(stage.openings if actor else ())]
    frame = max(frames, key=lambda frame: gain(f"{frame} {text}") + rng.random() / 10, default="")
    adds_topic = gain(f"{frame} {text}") > gain(text)
    if frame in stage.openings and actor:
        narrator.restart()
        sentences = [narrator.opening(frame, actor), *_narrate(lines, narrator)]
    elif frame and not _repeats(frame, sentences[0]):
        lead = re.match(
            r"(on|in|for|over|at|last|after|of|to|working|together|with|if|so|two|three) [^,]{1,60}, ",
            sentences[0],
        )
        if adds_topic or (actor and not lead and not gain(frame)):
            sentences[0] = f"{frame}{'' if lead and lead[1] in ('on', 'in', 'last') else ','} {sentences[0]}"
    return [finish(sentence) for sentence in sentences]


def _narrate(lines: list[_Line], narrator: Narrator) -> list[str]:
    """Facts that one actor and one verb share become a list: "She has 5 red beads and 3 blue beads"."""
    sentences: list[str] = []
    last, items = None, list[str]()
    for line in lines:
        sentence = narrator.sentence(*line)
        fact = narrator.subject and _PLAIN_FACT.fullmatch(sentence.removeprefix(narrator.subject))
        this = (narrator.current[0], line.of.kind.entry.unit == "dollar", fact["verb"]) if fact else None
        is_plain = bool(fact) and line.of.situation is None and line.of.kind.entry.listed
        if fact and this == last and is_plain and items:
            items.append(fact["what"])
            sentences[-1] = f"{english.listed(items)}."
        elif fact and this == last and line.of.kind.entry.listed and " than " not in sentence:
            sentences.append(f"{narrator.subject} also {fact['verb']} {fact['what']}.")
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


def _lines(story: Story) -> list[_Line]:
    root, ending = story.root, story.ending
    lines = list(_facts(root))
    if ending:
        revealed = {"n": replace(root, numeral=story.revealed)}
        said = [part for part in (*ending.parts, ending.question) if part and not isinstance(part, str)]
        lines += [_Line(sentence, story.ending_cast, revealed, root) for sentence in said]
    for quantity in root.walk():
        wording, situation = quantity.wording, quantity.situation
        if wording and wording.question and not (ending and situation and asks_result(wording, situation)):
            asked = next((role for role in quantity.roles.values() if role.withheld), quantity)
            lines.append(_Line(wording.question, quantity.cast, quantity.roles, asked))
    return lines


def _facts(quantity: Quantity) -> Iterator[_Line]:
    for part in quantity.wording.parts if quantity.wording else ():
        if isinstance(part, str):
            yield from _facts(quantity.roles[part])
        else:
            yield _Line(part, quantity.cast, quantity.roles or {"n": quantity}, quantity)
