"""PDF, set by typst. The sheet goes in as data, so no text is ever read as markup."""

import re
from functools import cache
from pathlib import Path

import msgspec
import typst

from mathtale.classroom.paper import Pages, sections
from mathtale.classroom.sheet import Sheet
from mathtale.classroom.words import WORDS
from mathtale.errors import MathtaleError, quote

_TEMPLATE = Path(__file__).with_name("sheet.typ")


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts()


def pdf(sheet: Sheet, pages: Pages) -> bytes:
    data = {
        "title": sheet.title,
        "lang": sheet.lang,
        "paper": {"letter": "us-letter", "a4": "a4"}[sheet.paper],
        "words": WORDS[sheet.lang],
        "sections": [
            section._asdict() | {"exercises": [exercise._asdict() for exercise in section.exercises]}
            for section in sections(sheet, pages)
        ],
    }
    inputs = {"sheet": msgspec.json.encode(data).decode()}
    try:
        # PDF/A forbids the empty box that stands in for a character with no font, so typst refuses it.
        return typst.compile(
            _TEMPLATE.read_bytes(), font_paths=_fonts(), sys_inputs=inputs, pdf_standards="a-2b"
        )
    except typst.TypstError as error:
        if not (found := re.search(r'"(.*?)"`? could not be displayed', str(error))):
            raise
        is_chinese = re.search(r"[\u3000-\u9fff\uff00-\uffef]", found[1])
        font = (
            "a Chinese font, such as Noto Serif CJK SC (Debian: fonts-noto-cjk)"
            if is_chinese
            else "one that has it"
        )
        raise MathtaleError(
            f"No font on this computer can print {quote(found[1])}. Install {font}, or use .docx or .html.",
            "missing",
        ) from None
