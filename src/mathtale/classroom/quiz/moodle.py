"""Moodle XML: a category for each pool, and numerical, cloze or multiple-choice questions."""

import html
from xml.etree.ElementTree import Element

from mathtale.classroom.quiz.markup import document, tag
from mathtale.classroom.quiz.questions import Pool, Variant, pools
from mathtale.classroom.sheet import Sheet


def moodle(sheet: Sheet, choices: bool) -> bytes:
    questions = []
    for pool in pools(sheet, choices):
        questions.append(tag("question", _text("category", category(sheet, pool)), type="category"))
        questions += [_question(variant, pool) for variant in pool.variants]
    return document(tag("quiz", *questions))


def category(sheet: Sheet, pool: Pool) -> str:
    """In a path, a doubled stroke is a stroke. Moodle strips what looks like a tag from a category's name."""
    title = html.escape(sheet.title, quote=False).replace("/", "//").strip("/") or "mathtale"
    return "/".join(["$course$", "top", title, *([pool.name] * (sheet.count > 1))])


def _text(name: str, text: str, /, *more: Element, **attributes: str) -> Element:
    return tag(name, tag("text", text), *more, **attributes)


def _question(variant: Variant, pool: Pool) -> Element:
    if variant.choices:
        kind, text = "multichoice", variant.html
        rest = [tag("single", "true"), tag("shuffleanswers", "true"), tag("answernumbering", "abc")]
        for choice in variant.choices:
            feedback = _text("feedback", choice.feedback, format="html")
            rest.append(
                _text("answer", choice.html, feedback, fraction=str(100 * choice.is_right), format="html")
            )
    elif len(variant.boxes) == 1:
        (box,) = variant.boxes
        kind, text = "numerical", variant.with_one_box(box)
        rest = [_text("answer", box.number, tag("tolerance", box.tolerance), fraction="100")]
    else:
        fields = [f"{{1:NUMERICAL:={box.number}:{box.tolerance}}}" for box in variant.boxes]
        kind, text, rest = "cloze", variant.with_boxes(fields), []
    return tag(
        "question",
        _text("name", variant.name),
        _text("questiontext", text, format="html"),
        _text("generalfeedback", variant.feedback, format="html"),
        *rest,
        *([tag("tags", _text("tag", pool.tag))] if pool.tag else []),
        type=kind,
    )
