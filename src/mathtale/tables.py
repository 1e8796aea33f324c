"""Rows from a JSONL, CSV or spreadsheet file, as people really save them."""

import csv
import gzip
import io
import json
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import charset_normalizer
from python_calamine import CalamineError, CalamineWorkbook

from mathtale.errors import MathtaleError

MAX_BYTES = 50_000_000
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # zip and OLE
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "gb18030"]
_NO_SEPARATOR = "\x1f"
_TITLE_ROWS = 50
_FENCE = re.compile(r"^```\w*[ \t]*(?=\r?$)", re.MULTILINE)  # around text copied from a chat
_NEXT_OBJECT = re.compile(r"^\}\s*\{(?=\r?$)", re.MULTILINE)
_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"')

Column = Callable[[str], str | None]  # from a heading, folded, to the column's name


class Row(NamedTuple):
    place: str  # "line 3" or "row 3"
    cells: dict[str, list[Any]]  # by column name; several headings may give the same one
    extra: tuple[str, ...] = ()  # cells past the last heading
    problem: str = ""
    separator: str = ""  # of a CSV file


def read_rows(path: Path, column: Column, required: str, hint: str = "") -> Iterator[Row]:
    """The rows that are not empty. The header is the first row that has the `required` column."""
    data = read_bytes(path)

    def name(heading: object) -> str | None:
        return column(fold_heading(heading))

    if data.startswith(_WORKBOOKS):
        tables, separator = _sheets(path, data), ""
    else:
        text = _FENCE.sub("", decode(path, data))
        if path.suffix.lower() in (".jsonl", ".ndjson", ".json") or _JSON_START.match(text):
            return _json_rows(text, name)
        separator = _separator(text, name, required)
        tables = [("line", _csv_table(path, text, separator))]
    headed = [(place, table) for place, table in tables if _header(table, name, required) is not None]
    if not any(table for _, table in tables):
        raise bad_file(path, "the file is empty.")
    if not headed:
        raise bad_file(path, f'no column is headed "{required}".{hint}')
    return (row for place, table in headed for row in _table_rows(place, table, name, required, separator))


def read_bytes(path: Path) -> bytes:
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
            data: bytes = file.read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise bad_file(path, f"{getattr(error, 'strerror', None) or error}.") from None
    if len(data) > MAX_BYTES:
        raise MathtaleError(f"{path}: the file is too large: the limit is {MAX_BYTES // 10**6} MB.", "limit")
    return data


def decode(path: Path, data: bytes) -> str:
    decoded = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=1).best()
    if decoded is None:
        raise bad_file(path, "this is not a JSONL, CSV or XLSX file.")
    return str(decoded).lstrip("\ufeff")


def fold_heading(heading: object) -> str:
    return " ".join(re.findall(r"[^\W_]+", str(heading).casefold()))


Table = list[tuple[int, Sequence[Any]]]  # rows that are not empty, with their numbers


def bad_file(path: Path, cause: str) -> MathtaleError:
    return MathtaleError(f"{path}: {cause}", "bad-file")


def _filled(rows: Iterable[tuple[int, Sequence[Any]]]) -> Table:
    return [(number, cells) for number, cells in rows if any(str(cell).strip() for cell in cells)]


def _sheets(path: Path, data: bytes) -> list[tuple[str, Table]]:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {title: book.get_sheet_by_name(title) for title in book.sheet_names}
        return [
            (f"{title}, row" if len(sheets) > 1 else "row", _filled(enumerate(sheet.iter_rows(), 1)))
            for title, sheet in sheets.items()
            if sheet.height
        ]
    except CalamineError as error:
        raise bad_file(path, f"the workbook cannot be opened ({error}).") from None


def _separator(text: str, name: Column, required: str) -> str:
    """Whichever separator makes the most of the header."""

    def headings(separator: str) -> tuple[int, int]:
        lines = [line for line in re.split(r"[\r\n]+", text[:100_000]) if line.strip()][:_TITLE_ROWS]
        rows = (next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines)
        named = ((set(map(name, row)) - {None}, len(row)) for row in rows)
        return max(((len(names), width) for names, width in named if required in names), default=(0, 0))

    return max((_NO_SEPARATOR, ",", ";", "\t", "|", "，"), key=headings)


def _csv_table(path: Path, text: str, separator: str) -> Table:
    csv.field_size_limit(MAX_BYTES)
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    table = _filled((reader.line_num, cells) for cells in reader)
    if text.count('"') % 2 and table and "\n" in table[-1][1][-1].strip():
        opened = table[-2][0] + 1 if len(table) > 1 else 1
        raise bad_file(path, f"a quotation mark on line {opened} or just after it is never closed.")
    return table


def _header(table: Table, name: Column, required: str) -> int | None:
    """A title may be the one word "Equations", so the row that names the most columns wins."""
    names = [set(map(name, cells)) - {None} for _, cells in table[:_TITLE_ROWS]]
    return max(
        (i for i, found in enumerate(names) if required in found), key=lambda i: len(names[i]), default=None
    )


def _table_rows(place: str, table: Table, name: Column, required: str, separator: str) -> Iterator[Row]:
    start = _header(table, name, required) or 0
    headings = [str(cell).strip() for cell in table[start][1]]
    names = list(map(name, headings))
    width = len(headings) if separator else None
    for number, cells in table[start + 1 :]:
        if required in map(name, cells) and all(
            n in (None, name(c)) for n, c in zip(names, cells, strict=False)
        ):
            continue  # the header again
        found: dict[str, list[Any]] = {}
        for column, cell in zip(names, cells, strict=False):
            if column and str(cell).strip():
                is_whole = isinstance(cell, float) and cell.is_integer()
                found.setdefault(column, []).append(str(int(cell)) if is_whole else cell)
        extra = tuple(cell for cell in cells[width:] if cell.strip()) if width else ()
        yield Row(f"{place} {number}", found, extra, separator=separator)


def _json_rows(text: str, name: Column) -> Iterator[Row]:
    """One object a line, one JSON list of objects, or indented objects that follow each other."""
    try:
        whole = json.loads(f"[{_NEXT_OBJECT.sub('},{', text)}]" if _NEXT_OBJECT.search(text) else text)
    except (ValueError, RecursionError):
        pass
    else:
        for number, value in enumerate(whole if isinstance(whole, list) else [whole], 1):
            yield _json_row(f"item {number}", value, name)
        return
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        line = line.strip().strip(",\ufeff")
        if line not in ("", "[", "]") and not line.startswith(("#", "//")):
            try:
                yield _json_row(f"line {number}", json.loads(line), name)
            except (ValueError, RecursionError) as error:
                cause = error.msg if isinstance(error, json.JSONDecodeError) else "too large a value"
                yield Row(f"line {number}", {}, problem=f"not valid JSON ({cause}).")


def _json_row(place: str, value: object, name: Column) -> Row:
    if not isinstance(value, dict):
        return Row(place, {}, problem="not a JSON object.")
    cells: dict[str, list[Any]] = {}
    for key, cell in value.items():
        if (column := name(key)) and cell not in (None, ""):
            cells.setdefault(column, []).append(cell)
    return Row(place, cells)
