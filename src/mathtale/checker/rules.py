"""What can be told of a text without reading it."""

import re
from typing import NamedTuple

from mathtale.algebra.tree import System
from mathtale.banks.masking import mask
from mathtale.banks.numerals import numerals
from mathtale.banks.questions import questions, sentences
from mathtale.errors import MathtaleError, quote

_MARKUP = re.compile(
    r"<(?:unk\w*|pad|/?s|blank|word \d+)>|\[(?:UNK|MASK|NUM)\]|\{\{?\w+\}\}?|\bNUM\b|\ufffd|@@", re.I
)
# Numbers that the text may hold and that are not parsed: "3 million", "a score", 2万, "a quarter".
_UNPARSED = re.compile(
    r"(?i)\b(?:[mb]illion|thousand|hundred|score|dozen|quarter|half|halves|[a-z]+(?:th|rd)s?\b(?<!with))"
    r"|[万亿半折]|[一二两三四五六七八九十]{2}|[三四五六七八九十百千]"
)


class Fault(NamedTuple):
    reason: str
    is_certain: bool = True


def fault_in(text: str, system: System) -> Fault | None:
    """`text` has its numbers in digits."""
    slots = [numeral.shown for numeral in numerals(text) if numeral.shown[0] in "Nn" and not system.slots]
    if leftovers := slots + _MARKUP.findall(text):
        return Fault(f"The text holds the leftover {quote(leftovers[0])}.")
    try:
        mask(text, system)
    except MathtaleError as error:
        return Fault(str(error), not _UNPARSED.search(text))
    asked = questions(text)
    if not asked:
        return Fault("The text asks no question.")
    if len(asked) > len(system.unknowns) + bool(system.division):
        return Fault(f"The text asks {len(asked)} questions.", is_certain=False)
    told = sentences(text)
    if len(set(told)) < len(told):
        return Fault("The text repeats a sentence.", is_certain=False)
    return None
