"""The numbers in a text."""

import re
import unicodedata
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from mathtale.algebra.lexer import read_number
from mathtale.algebra.limits import MAX_DIGITS
from mathtale.algebra.spelling import NUMBER_WORDS
from mathtale.algebra.tree import Num, Slot

_WHOLE = rf"\d{{1,{MAX_DIGITS}}}"
_PLAIN = rf"\d{{1,3}}(?:,\d{{3}}(?!\d)){{1,5}}(?:\.{_WHOLE})?|{_WHOLE}(?:\.{_WHOLE})?|(?<![\w.])\.{_WHOLE}"
_NUMERAL = re.compile(
    r"(?<![A-Za-z])(?P<slot>(?:[Nn]|number|NUM_?)\d\d?)(?!\d)"
    rf"|(?:(?P<whole>{_WHOLE}) +)?(?P<over>{_WHOLE}) ?/ ?(?P<under>(?!0){_WHOLE})(?!\.?\d)"
    rf"|(?P<plain>{_PLAIN})(?P<percent> ?%)?"
)
_BRACKETED = re.compile(r"\((\d+)/(\d+)\)|\(\((\d+)\)/\((\d+)\)\)")  # as Math23K writes fractions
_WIDE = str.maketrans("０１２３４５６７８９％／", "0123456789%/")
_WORD = "|".join(NUMBER_WORDS)


class Numeral(NamedTuple):
    start: int
    end: int
    node: Num | Slot
    shown: str
    parts: tuple["Numeral", ...] = ()  # the plain numbers in a fraction or percent


def plain_numbers(text: str) -> str:
    """The text with its wide digits, fraction signs and bracketed fractions typed plainly."""
    text = re.sub("[¼-¾⅐-⅞]", lambda sign: f" {unicodedata.normalize('NFKC', sign[0])}", text)
    text = text.translate(_WIDE).replace("⁄", "/")
    return _BRACKETED.sub(lambda found: f" {found[1] or found[3]}/{found[2] or found[4]} ", text)


def numerals(text: str) -> Iterator[Numeral]:
    for found in _NUMERAL.finditer(text):
        parts = tuple(_plain(found, name) for name in ("whole", "over", "under", "plain") if found[name])
        values = [part.node.value for part in parts if isinstance(part.node, Num)]
        if found["slot"]:
            yield Numeral(*found.span(), Slot(found["slot"]), found["slot"])
        elif found["over"]:
            value = sum(values[:-2]) + values[-2] / values[-1]
            yield Numeral(*found.span(), Num(value, "fraction"), re.sub(" ?/ ?", "/", found[0]), parts)
        elif found["percent"]:
            yield Numeral(*found.span(), Num(values[0] / 100, "percent"), f"{found['plain']}%", parts)
        else:
            yield parts[0]


def _plain(found: re.Match[str], name: str) -> Numeral:
    return Numeral(*found.span(name), Num(read_number(found[name]).value), found[name])


def numbers_in_words(text: str) -> Iterator[Numeral]:
    """From two to ninety-nine. "One" is more often a pronoun."""
    words = list(re.finditer(rf"\b(?:{_WORD})\b", text, re.IGNORECASE | re.ASCII))
    while words:
        first = last = words.pop(0)
        value = NUMBER_WORDS[first[0].lower()]
        if words and value >= 20 and words[0].start() == first.end() + 1:
            last = words.pop(0)
            value += NUMBER_WORDS[last[0].lower()]
        if value > 1:
            yield Numeral(first.start(), last.end(), Num(Fraction(value)), str(value))
