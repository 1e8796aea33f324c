"""What the quiz formats share: a pool of variants for each problem, with text as HTML."""

import html
import re
from random import Random
from typing import NamedTuple

from mathtale.classroom.paper import answer_of, steps_of
from mathtale.classroom.quiz.boxes import Box, box
from mathtale.classroom.quiz.mistakes import wrong_options
from mathtale.classroom.sheet import Item, Sheet, letter
from mathtale.classroom.words import WORDS
from mathtale.memory.phrases import phrases_in

_BLANK = "_____"


class Choice(NamedTuple):
    html: str
    is_right: bool
    feedback: str


class Variant(NamedTuple):
    name: str
    html: str
    boxes: list[Box]
    choices: list[Choice]  # none, unless it is multiple choice
    feedback: str
    words: dict[str, str]

    def with_boxes(self, fields: list[str]) -> str:
        """The text, and a line for each unknown with the format's own markup for its box."""
        lines = (
            f"<p>{escaped(b.before)}{field}{escaped(b.after)}</p>"
            for b, field in zip(self.boxes, fields, strict=True)
        )
        return self.html + self._hint("numbers", self.boxes) + "".join(lines)

    def with_one_box(self, box: Box) -> str:
        """The text, for a format that puts its one box after it."""
        if len(self.boxes) == 1:
            return self.html + self._hint("number", [box])
        return self.html + self._hint("only", [box]) + f"<p>{escaped(box.before + _BLANK + box.after)}</p>"

    def _hint(self, key: str, boxes: list[Box]) -> str:
        hints = [self.words["decimal"]] * any(box.needs_decimal for box in boxes) + [self.words[key]]
        return f"<p><em>{escaped(' '.join(hints))}</em></p>"


class Pool(NamedTuple):
    name: str
    tag: str | None
    variants: list[Variant]


def escaped(text: str) -> str:
    """Text as HTML that no filter takes for mathematics, a blank or an embedded answer.

    A delimiter of MathJax or Canvas cannot reach across an element, and Moodle looks for braces before it
    decodes entities.
    """
    text = html.escape(text, quote=False).replace("{", "&#123;").replace("}", "&#125;")
    return re.sub(r"[$\\\[@]", r"<span>\g<0></span>", text)


def pools(sheet: Sheet, choices: bool) -> list[Pool]:
    words, width = WORDS[sheet.lang], len(str(len(sheet.questions)))
    found = []
    for number, question in enumerate(sheet.questions, 1):
        name = words["problem"].format(f"{number:0{width}}")
        variants = [
            _variant(f"{name} {letter(version)}" if sheet.count > 1 else name, item, sheet.lang, choices)
            for version, item in enumerate(question.versions)
        ]
        found.append(Pool(name, question.skill, variants))
    return found


def _variant(name: str, item: Item, lang: str, choices: bool) -> Variant:
    boxes, text = [box(answer) for answer in item.answers], item.text
    if not choices:  # a box takes no fraction and no π
        phrases = phrases_in(lang)
        for instruction in (phrases("as-fraction"), phrases("as-pi"), *phrases.puzzles["exact"]):
            text = text.replace(instruction, "").strip()
    feedback = "".join(f"<p>{escaped(line)}</p>" for line in (*steps_of(item, lang), answer_of(item, lang)))
    options = _choices(item, boxes, lang) if choices else []
    return Variant(
        name,
        f"<p>{escaped(text)}</p>",
        boxes,
        options,
        feedback,
        WORDS[lang],
    )


def _choices(item: Item, boxes: list[Box], lang: str) -> list[Choice]:
    words = WORDS[lang]
    options = [(tuple(box.value for box in boxes), ""), *wrong_options(item, boxes)]
    if len(boxes) == 1 and boxes[0].after.startswith(" ") and any(values[0] <= 1 for values, _ in options):
        boxes = [boxes[0]._replace(after="")]  # the noun would not agree with all
    choices = []
    for values, mistake in options:
        parts = [each.shown(value) + each.after for each, value in zip(boxes, values, strict=True)]
        feedback = escaped(words[f"mistake {mistake}"]) if mistake else ""
        choices.append(Choice(escaped(words["and"].join(parts)), not mistake, feedback))
    return Random(item.text.encode()).sample(choices, len(choices))
