"""The equation and the topics in a row of a file, as spreadsheets and scripts leave them."""

import datetime
import re
from typing import Any

from mathtale.errors import MathtaleError, quote
from mathtale.tables import Row

_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_DATE = re.compile(
    r"(?:19|20)\d\d-[01]\d-[0-3]\d(?:[ T].*)?|\d\d?/\d\d?/(?:19|20)\d\d"
    rf"|\d\d?-(?:{_MONTHS})|(?:{_MONTHS})-\d\d?",
    re.IGNORECASE,
)


def bad_row(cause: str) -> MathtaleError:
    return MathtaleError(cause, "bad-row")


def check_shape(row: Row) -> None:
    if row.problem:
        raise bad_row(f"The line is {row.problem}")
    if row.extra and not _are_topics(row):
        raise bad_row(
            "The row has more cells than the header. Put quotes around a cell with a separator in it."
        )


def equation_of(row: Row) -> str:
    check_shape(row)
    cells = row.cells.get("equation", [])
    if len(cells) != 1:
        raise bad_row("The row has more than one equation column." if cells else "The row has no equation.")
    cell = cells[0]
    if isinstance(cell, list) and all(isinstance(part, str) for part in cell):
        return "; ".join(cell)
    shown = quote(str(cell))
    if _runs_into_topic(row):
        raise bad_row(
            f"The equation {shown} seems to go on in the topic column. Put quotes around all of it."
        )
    if isinstance(cell, datetime.date | datetime.time | datetime.timedelta) or _DATE.fullmatch(
        str(cell).strip()
    ):
        raise bad_row(f"The equation is a date or time, {shown}. Format the column as text and retype it.")
    if not isinstance(cell, str) or re.fullmatch(r"-?[\d.]+", cell):
        raise bad_row(f"The equation is the value {shown}. In a spreadsheet, type it with no = in front.")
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


def topics_of(row: Row) -> list[str]:
    topics = []
    cell: Any
    for cell in [*row.cells.get("topic", ()), *row.extra]:
        if isinstance(cell, str) and re.fullmatch(r"\s*\[.*\]\s*", cell):  # a list, as pandas writes it
            cell = [a or b for a, b in re.findall(r'"([^"]*)"|\'([^\']*)\'', cell)] or cell.strip(" []")
        for part in cell if isinstance(cell, list) else [cell]:
            if isinstance(part, list | dict):
                raise bad_row("The topic must be text or a list of texts.")
            if part is not None and part == part:  # NaN is an empty cell
                topics.append(str(part))
    return topics
