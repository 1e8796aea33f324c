"""What a printed sheet holds, whatever the file format: each version's problems, and then each one's key."""

from typing import Literal, NamedTuple

from mathtale.classroom.notation import Stacked, runs
from mathtale.classroom.sheet import Bar, Item, Sheet, letter
from mathtale.classroom.words import WORDS

Pages = Literal["all", "problems", "key"]
Runs = list[str | Stacked]

_LEAST_ROOM, _ROOM_A_STEP, _MOST_ROOM = 1.3, 0.45, 5.0  # centimeters


class Exercise(NamedTuple):
    text: Runs
    room: float  # to work in, in centimeters
    answer: Runs
    steps: list[Runs]
    bars: list[list[Bar]]
    warning: str


class Section(NamedTuple):
    title: str
    tag: str  # the version, and that it is the key
    is_key: bool
    exercises: list[Exercise]


def sections(sheet: Sheet, pages: Pages) -> list[Section]:
    words, found = WORDS[sheet.lang], []
    for is_key in {"all": (False, True), "problems": (False,), "key": (True,)}[pages]:
        for version in range(sheet.count):
            tags = [words["key"]] * is_key + [words["version"].format(letter(version))] * (sheet.count > 1)
            exercises = [_exercise(question.versions[version], sheet.lang) for question in sheet.questions]
            found.append(Section(sheet.title, " · ".join(tags), is_key, exercises))
    return found


def steps_of(item: Item, lang: str) -> list[str]:
    return [f"{step.text}{WORDS[lang]['colon']}{step.written}" for step in item.steps]


def answer_of(item: Item, lang: str) -> str:
    words = WORDS[lang]
    gap = " " * (lang == "en")
    return item.reply or f"{words['answer']}{gap}{words['and'].join(answer.text for answer in item.answers)}"


def _exercise(item: Item, lang: str) -> Exercise:
    warning = "edited" if item.is_edited else "unchecked" if item.assurance == "unchecked" else ""
    return Exercise(
        runs(item.text),
        min(_LEAST_ROOM + _ROOM_A_STEP * len(item.steps), _MOST_ROOM),
        runs(answer_of(item, lang)),
        [runs(step) for step in steps_of(item, lang)],
        item.bars,
        WORDS[lang].get(warning, ""),
    )
