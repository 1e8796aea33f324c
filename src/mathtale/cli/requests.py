"""A file of requests, for `generate --from`."""

import datetime
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from mathtale.errors import MathtaleError, quote
from mathtale.tables import Row, read_rows

_HEADINGS = {
    "id": r"(?:request |problem )?id",
    "equation": r"equations?|expressions?|formulas?",
    "topic": r"(?:topic|theme)s?(?: words?| ?\d+)?",
    "lang": r"lang|language",
}
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_DATE = re.compile(
    r"(?:19|20)\d\d-[01]\d-[0-3]\d(?:[ T].*)?|\d\d?/\d\d?/(?:19|20)\d\d"
    rf"|\d\d?-(?:{_MONTHS})|(?:{_MONTHS})-\d\d?",
    re.IGNORECASE,
)


@dataclass
class Request:
    id: str | int | None
    place: str = ""
    equation: str = ""
    topics: list[str] = field(default_factory=list)
    lang: str | None = None
    error: MathtaleError | None = None


def read_requests(path: Path) -> Iterator[Request]:
    """A row with no id gets its number among the requests."""
    for number, row in enumerate(read_rows(path, _column, "equation"), 1):
        given = row.cells.get("id", [str(number)])[0]
        request = Request(given if type(given) is int else str(given).strip(), row.place)
        try:
            request.equation, request.topics = _equation(row), _topics(row)
            request.lang = next(map(str, row.cells.get("lang", ())), None)
        except MathtaleError as error:
            request.error = error
        yield request


def _column(heading: str) -> str | None:
    return next((name for name, pattern in _HEADINGS.items() if re.fullmatch(pattern, heading)), None)


def _bad_row(cause: str) -> MathtaleError:
    return MathtaleError(cause, "bad-row")


def _equation(row: Row) -> str:
    if row.problem:
        raise _bad_row(f"The line is {row.problem}")
    if row.extra and not _are_topics(row):
        raise _bad_row(
            "The row has more cells than the header. Put quotes around a cell with a separator in it."
        )
    cells = row.cells.get("equation", [])
    if len(cells) != 1:
        raise _bad_row("The row has more than one equation column." if cells else "The row has no equation.")
    cell = cells[0]
    if isinstance(cell, list) and all(isinstance(part, str) for part in cell):
        return "; ".join(cell)
    shown = quote(str(cell))
    if _runs_into_topic(row):
        raise _bad_row(
            f"The equation {shown} seems to go on in the topic column. Put quotes around all of it."
        )
    if isinstance(cell, datetime.date | datetime.time | datetime.timedelta) or _DATE.fullmatch(
        str(cell).strip()
    ):
        raise _bad_row(f"The equation is a date or time, {shown}. Format the column as text and retype it.")
    if not isinstance(cell, str) or re.fullmatch(r"-?[\d.]+", cell):
        raise _bad_row(f"The equation is the value {shown}. In a spreadsheet, type it with no = in front.")
    return cell.strip().removeprefix("'")


def _runs_into_topic(row: Row) -> bool:
    """Whether a comma with no quotes has cut "350 + 1,200" or "x + y = 5, x - y = 1" in two."""
    equation, topic = (str(row.cells.get(column, [""])[0]).strip() for column in ("equation", "topic"))
    is_cut = equation[-1:].isdigit() and re.fullmatch(r"\d[\d.]*(?:\s*[-+*/×÷=)].*)?|.*\w\s*=\s*\w.*", topic)
    return row.separator == "," and bool(is_cut)


def _are_topics(row: Row) -> bool:
    """Whether the cells past the header can only be more topics, typed with commas and no quotes."""
    ends_with_topic = list(row.cells)[-1:] == ["topic"]
    return ends_with_topic and not re.search(r"[\d=]", "".join([*row.extra, *row.cells["topic"]]))


def _topics(row: Row) -> list[str]:
    topics = []
    for cell in [*row.cells.get("topic", ()), *row.extra]:
        if isinstance(cell, str) and re.fullmatch(r"\s*\[.*\]\s*", cell):  # a list, as pandas writes it
            cell = [a or b for a, b in re.findall(r'"([^"]*)"|\'([^\']*)\'', cell)] or cell.strip(" []")
        for part in cell if isinstance(cell, list) else [cell]:
            if isinstance(part, list | dict):
                raise _bad_row("The topic must be text or a list of texts.")
            if part is not None and part == part:  # NaN is an empty cell
                topics.append(str(part))
    return topics
