"""The verdict on a text and an equation."""

from collections import defaultdict
from functools import cache
from pathlib import Path

from mathtale.algebra.printing import show_system
from mathtale.algebra.solving import solve
from mathtale.algebra.tree import Node, Slot, System
from mathtale.banks.example import Example
from mathtale.banks.lessons import NONSENSE, ODD
from mathtale.banks.masking import mask_text
from mathtale.banks.postfix import system_of
from mathtale.banks.questions import asks_for_percent
from mathtale.banks.rows import MAX_NUMBERS
from mathtale.banks.spelled import in_digits
from mathtale.checker.rules import fault_in
from mathtale.checker.sameness import is_same
from mathtale.errors import MathtaleError
from mathtale.problem import Verdict
from mathtale.runtime.reading import PortableReader
from mathtale.runtime.shipped import READER

AGREES_FROM, DISAGREES_FROM = 0.2, 0.7  # chosen on validation splits: docs/checker.md has the error rates
_ODDS = 40  # against an equation, for the reader to disagree


@cache
def _shipped() -> PortableReader:
    return PortableReader(READER)


class Checker:
    def __init__(self, reader: Path | None = None) -> None:
        self.reader = PortableReader(reader) if reader else _shipped()

    def check(self, text: str, system: System) -> Verdict:
        return self.weigh(text, system)[0]

    def weigh(self, text: str, system: System) -> tuple[Verdict, float]:
        """With the text's soundness: how likely it is both to have this equation and to make sense."""
        text = in_digits(text)
        words, found = mask_text(text)
        told: dict[Node, Node] = {Slot(f"N{i}"): numeral.node for i, numeral in enumerate(found)}
        if system.slots and not any(isinstance(node, Slot) for node in told.values()):
            system = system.substitute(told)  # N0 is the text's first number
        if fault := fault_in(text, system):
            return Verdict(verdict="disagrees" if fault.is_certain else "unsure", reason=fault.reason), 0
        example = Example((), (), words, tuple(numeral.shown for numeral in found))
        if len(found) > MAX_NUMBERS or not (proposals := dict(self.reader.read(example))):
            return Verdict(verdict="unsure", reason="The text is too long for the reader."), 0
        chances: dict[tuple[str, ...], float] = defaultdict(float)
        for tokens, chance in proposals.items():
            chances[tuple(token for token in tokens if token != ODD)] += chance
        readings = {tokens: read.substitute(told) for tokens in chances if (read := system_of(tokens))}
        is_percent = asks_for_percent(text)
        same = [tokens for tokens, read in readings.items() if is_same(read, system, is_percent)]
        confidence = round(sum(chances[tokens] for tokens in same), 4)
        soundness = sum(proposals.get(tokens, 0) for tokens in same)
        rivals = [chance for tokens, chance in chances.items() if tokens not in same]
        agrees = confidence >= max([AGREES_FROM, *rivals])
        if not agrees and (not readings or max(chances, key=chances.__getitem__) == (NONSENSE,)):
            reason = "The reader finds no problem that hangs together."
            return Verdict(verdict="unsure", reason=reason, confidence=confidence), soundness
        best = max(same if agrees else readings, key=chances.__getitem__)
        return _verdict(agrees, readings[best], chances[best], confidence), soundness


def _verdict(agrees: bool, best: System, chance: float, confidence: float) -> Verdict:
    read = show_system(best)
    if agrees:
        return Verdict(verdict="agrees", reason=f"It reads as {read}.", read=read, confidence=confidence)
    if chance >= max(DISAGREES_FROM, _ODDS * confidence) and _is_solvable(best):
        return Verdict(verdict="disagrees", reason=f"It reads as {read}.", read=read, confidence=confidence)
    return Verdict(verdict="unsure", reason=f"It may read as {read}.", read=read, confidence=confidence)


def _is_solvable(system: System) -> bool:
    try:
        return bool(system.slots or solve(system))
    except MathtaleError:
        return False
