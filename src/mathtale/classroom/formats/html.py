"""One HTML file that needs nothing else, and prints as the PDF does."""

from pathlib import Path

import jinja2

from mathtale.classroom.paper import Pages, sections
from mathtale.classroom.sheet import Sheet
from mathtale.classroom.words import WORDS

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=jinja2.StrictUndefined
)


def html(sheet: Sheet, pages: Pages) -> bytes:
    template = _TEMPLATES.get_template("sheet.html")
    return template.render(sheet=sheet, sections=sections(sheet, pages), words=WORDS[sheet.lang]).encode()
