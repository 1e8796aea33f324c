"""A file of requests, for `--from`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from mathtale.algebra.solving import solve
from mathtale.cells import equation_of, topics_of
from mathtale.composer.placeholders import fill
from mathtale.errors import MathtaleError
from mathtale.generator import Settings, language, read_equation, topic_words
from mathtale.tables import Row, read_rows

HEADINGS = {
    "id": r"(?:request |problem )?id|[编序题]号",
    "equation": r"equations?|expressions?|formulas?|算式|方程组?|列式|表达式",
    "topic": r"(?:topic|theme)s?(?: words?| ?\d+)?|(?:主题|情境|话题|关键)[词字]? ?\d*",
    "lang": r"lang|language|语言",
}


@dataclass
class Request:
    id: str | int | None
    place: str = ""
    equation: str = ""
    topics: list[str] = field(default_factory=list)
    lang: str | None = None
    error: MathtaleError | None = None


def read_requests(path: Path) -> Iterator[Request]:
    for number, row in enumerate(read_rows(path, _column, "equation"), 1):
        request = Request(id_of(row, number), row.place)
        try:
            request.equation, request.topics = equation_of(row), topics_of(row)
            request.lang = next(map(str, row.cells.get("lang", ())), None)
        except MathtaleError as error:
            request.error = error
        yield request


def id_of(row: Row, number: int) -> str | int:
    """A row with no id gets its number among the rows."""
    given = row.cells.get("id", [str(number)])[0]
    return given if type(given) is int else str(given).strip()


def _column(heading: str) -> str | None:
    return next((name for name, pattern in HEADINGS.items() if re.fullmatch(pattern, heading)), None)


def checked_requests(path: Path, settings: Settings, most: int) -> list[Request]:
    """For a job that is no use with a row missing, so that a bad one stops it."""
    requests: list[Request] = []
    for request in read_requests(path):
        if len(requests) == most:
            raise MathtaleError(f"{path}: there are too many requests: the limit is {most:,}.", "limit")
        try:
            if request.error:
                raise request.error
            system = read_equation(request.equation)
            solve(fill(system, Random(0))[0] if system.slots else system)
            request.topics, request.lang = topic_words(request.topics), language(request.lang, settings)
        except MathtaleError as error:
            raise MathtaleError(f"{path}, {request.place}: {error}", error.code) from None
        requests.append(request)
    if not requests:
        raise MathtaleError(f"{path}: the file holds no requests.", "bad-file")
    return requests
