"""Mathematics as it is printed: school signs in steps, and fractions that stand upright."""

import re
from typing import NamedTuple

_DIVISION = re.compile(r"(?<![\d./^])(?<!/\(-)(\d+)/(\d+)(?![\d.^%])")
_FRACTION = re.compile(
    r"(?:(?<![\w√)])(\()|(?<=\d)[ 又](?=\d+/)|(?<![\d./]))(\d{1,4})/(\d{1,4})(?![\d/]|\.\d)(?(1)\)(?![²³^]))"
)


class Stacked(NamedTuple):
    top: str
    bottom: str


def written(equation: str, has_fractions: bool) -> str:
    """From "2*x^2 = 24/3" to "2x² = 24 ÷ 3". A stroke is left only where it is a fraction's."""

    def stroke(found: re.Match[str]) -> str:
        top, bottom = int(found[1]), int(found[2])
        is_whole_step = equation.startswith(f"{found[0]} = ") and found.start() == 0
        is_result = equation.endswith((f"= {found[0]}", f"= -{found[0]}")) and found.end() == len(equation)
        is_fraction = bottom and top % bottom and (is_result or (has_fractions and not is_whole_step))
        return f"{top}\0{bottom}" if is_fraction else found[0]

    text = _DIVISION.sub(stroke, equation).replace("/", " ÷ ").replace("\0", "/")
    text = re.sub(r"(?<![\d./^])(?<!÷ )(\d[\d.]*)\*(?=[a-z](?![a-z\d])|pi|sqrt)", r"\1", text)
    text = re.sub(r"\^([23])(?![\d.^%])", lambda found: "²³"[int(found[1]) - 2], text)
    text = re.sub(r"sqrt\((\d+)\)", r"√\1", text).replace("sqrt", "√")
    return re.sub(r"(?<![a-z])pi\b", "π", text).replace("*", " × ").replace("-", "−")


def runs(text: str) -> list[str | Stacked]:
    """The text in pieces. Brackets that only held a fraction together go, and so does the gap in 2 1/2."""
    pieces: list[str | Stacked] = []
    position = 0
    for found in _FRACTION.finditer(text):
        pieces += [text[position : found.start()], Stacked(found[2], found[3])]
        position = found.end()
    return [piece for piece in (*pieces, text[position:]) if piece]
