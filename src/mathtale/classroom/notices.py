"""Where a sheet falls short of what was asked."""

from collections import Counter
from collections.abc import Iterator

from mathtale.classroom.sheet import Sheet
from mathtale.classroom.words import WORDS
from mathtale.errors import quote


def notices(sheet: Sheet, lang: str) -> list[str]:
    words = WORDS[lang]
    return [words[key].format(words["and"].join(map(str, found))) for key, found in _faults(sheet) if found]


def _faults(sheet: Sheet) -> Iterator[tuple[str, list[object]]]:
    firsts = [question.versions[0] for question in sheet.questions]
    used = {topic for item in firsts for topic in item.topic if topic not in item.topic_unused}
    wanted = [topic for item in firsts for topic in item.topic] + sheet.wishes.topic
    texts = " ".join(item.text for item in firsts).casefold()
    missing = (t for t in dict.fromkeys(wanted) if t not in used and t.casefold() not in texts)
    yield "unused", [quote(topic) for topic in missing]
    yield "puzzles", [place for place, item in enumerate(firsts, 1) if item.style == "puzzle"]
    stories = Counter(mark for item in firsts for mark in item.origin.signature[:1])
    yield (
        "repeats",
        [i for i, item in enumerate(firsts, 1) if any(stories[m] > 1 for m in item.origin.signature[:1])],
    )
    answers = ([tuple(a.exact for a in item.answers) for item in q.versions] for q in sheet.questions)
    yield "same answers", [place for place, found in enumerate(answers, 1) if len(set(found)) < len(found)]
