"""`mathtale.check`."""

import os
from os import PathLike
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

from mathtale.algebra.solving import solve
from mathtale.composer.placeholders import fill
from mathtale.errors import MathtaleError
from mathtale.generator import read_equation
from mathtale.problem import Verdict

if TYPE_CHECKING:
    from mathtale.checker.verdicts import Checker

MAX_TEXT = 5000  # characters


def check(text: str, equation: str, *, reader: str | PathLike[str] | None = None) -> Verdict:
    """Whether a word problem, in English or Chinese, is the one that the equation describes.

    The result's `verdict` is "agrees", "disagrees" or "unsure". `reader` is a folder made by `mathtale
    train`, whose reader is then used in place of the shipped one. Bad input raises MathtaleError.
    """
    return checked(open_checker(reader), text, equation)


def open_checker(reader: object) -> "Checker":
    from mathtale.checker.verdicts import Checker
    from mathtale.neural.card import CARD, READER

    if reader is None:
        return Checker()
    if not isinstance(reader, str | PathLike):
        raise MathtaleError("reader must be the path of a folder.")
    return Checker(Path(reader, READER) if os.path.isfile(Path(reader, READER, CARD)) else Path(reader))  # noqa: PTH113


def checked(checker: "Checker", text: object, equation: object) -> Verdict:
    if not isinstance(text, str) or not text.strip():
        raise MathtaleError("There is no text to check.", "empty")
    if len(text) > MAX_TEXT:
        raise MathtaleError(f"The text is too long: the limit is {MAX_TEXT:,} characters.", "limit")
    system = read_equation(equation)
    solve(fill(system, Random(0))[0] if system.slots else system)
    return checker.check("".join(c if c.isprintable() else " " for c in text), system)
