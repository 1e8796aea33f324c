"""CSV: a row for each problem, for a spreadsheet."""

import csv
import io
import re

from mathtale.classroom.paper import steps_of
from mathtale.classroom.sheet import Sheet, letter
from mathtale.classroom.words import WORDS

_COLUMNS = ("version", "number", "text", "answer", "equation", "steps", "skill", "topic", "assurance")


def table(sheet: Sheet) -> bytes:
    file = io.StringIO()
    writer = csv.writer(file, quoting=csv.QUOTE_ALL)
    writer.writerow(_COLUMNS)
    for version in range(sheet.count):
        for number, question in enumerate(sheet.questions, 1):
            item = question.versions[version]
            answer = WORDS[sheet.lang]["and"].join(answer.text for answer in item.answers)
            steps = "\n".join(steps_of(item, sheet.lang))
            cells = item.text, answer, item.equation, steps, question.skill or "", ", ".join(item.topic)
            writer.writerow([letter(version), number, *map(_as_text, cells), _as_text(item.assurance)])
    return file.getvalue().encode("utf-8-sig")


def _as_text(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running the cell as a formula, or making 3/4 a date."""
    is_number = re.fullmatch(r"-?[\d.]+", cell)
    return f"'{cell}" if re.match(r"[=+\-@＝＋－＠]|\d+/\d+$", cell) and not is_number else cell
