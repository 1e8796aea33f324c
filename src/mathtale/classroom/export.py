"""A sheet in any of its formats. A format's library is loaded only when it is asked for."""

from mathtale.classroom.formats.table import table
from mathtale.classroom.paper import Pages
from mathtale.classroom.quiz.canvas import canvas
from mathtale.classroom.quiz.gift import gift
from mathtale.classroom.quiz.moodle import moodle
from mathtale.classroom.sheet import Sheet, dump
from mathtale.errors import MathtaleError, quote

MEDIA_TYPES = {
    "pdf": "application/pdf",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "html": "text/html; charset=utf-8",
    "xml": "application/xml",
    "gift": "text/plain; charset=utf-8",
    "zip": "application/zip",
    "csv": "text/csv; charset=utf-8",
    "json": "application/json",
}


def known_format(name: str) -> str:
    if name.lower() not in MEDIA_TYPES:
        endings = ", ".join(f".{ending}" for ending in MEDIA_TYPES)
        raise MathtaleError(f"There is no format {quote(name)}. Use one of {endings}.")
    return name.lower()


def export(sheet: Sheet, format: str, *, pages: Pages = "all", choices: bool = False) -> bytes:
    match known_format(format):
        case "pdf":
            from mathtale.classroom.formats.pdf import pdf

            return pdf(sheet, pages)
        case "docx":
            from mathtale.classroom.formats.word import word

            return word(sheet, pages)
        case "html":
            from mathtale.classroom.formats.html import html

            return html(sheet, pages)
        case "csv":
            return table(sheet)
        case "json":
            return dump(sheet)
        case quiz:
            return {"xml": moodle, "gift": gift, "zip": canvas}[quiz](sheet, choices)
