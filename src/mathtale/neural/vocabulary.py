"""One vocabulary for equations, topic words, memories and texts, so that anything can be copied."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from mathtale.banks.example import Example
from mathtale.banks.rows import MAX_NUMBERS

_MARKS = ("<pad>", "<unknown>", "<start>", "<end>", "<break>", "<blank>")
PAD, UNKNOWN, START, END, BREAK, BLANK = range(len(_MARKS))
STAND_INS = range(len(_MARKS), len(_MARKS) + 10)
SLOTS = range(STAND_INS.stop, STAND_INS.stop + MAX_NUMBERS)
FIXED = (*_MARKS, *(f"<word {i}>" for i in STAND_INS), *(f"N{i}" for i in range(len(SLOTS))))
KINDS = ("<fraction>", "<percent>", "<decimal>", "<one>", "<tens>", "<hundreds>")
BLANKS = tuple(f"<blank {i}>" for i in range(1, 13))
_MAX_WORDS = 30_000
_HIDDEN = 0.7  # how often, in training, a word of only one text is treated as never seen

StandIns = dict[str, int]


class Vocabulary:
    """A topic word that was never seen gets a stand-in, which the model has learned to write in its place."""

    def __init__(self, tokens: list[str], lone: frozenset[str] = frozenset()) -> None:
        """`lone` are the words of only one text."""
        self.tokens, self._lone = tokens, lone
        self.ids = {token: i for i, token in enumerate(tokens)}

    @classmethod
    def of(cls, examples: Sequence[Example], marks: Sequence[str] = ()) -> "Vocabulary":
        texts = {e.tokens: {*e.tokens, *e.equation, *e.topic_tokens} for e in examples}
        equations = {token for e in examples for token in e.equation}
        counts = Counter(token for tokens in texts.values() for token in tokens)
        common = sorted({*counts, *equations}, key=lambda token: (-counts[token], token))
        tokens = list(dict.fromkeys([*FIXED, *marks, *common[:_MAX_WORDS]]))
        return cls(tokens, frozenset(token for token, count in counts.items() if count == 1))

    @property
    def ranks(self) -> dict[str, int]:
        """Each word's place among the bank's, the commonest first."""
        marks = {*FIXED, *KINDS, *BLANKS}
        return {token: i for i, token in enumerate(t for t in self.tokens if t not in marks)}

    def __len__(self) -> int:
        return len(self.tokens)

    def stand_ins(self, example: Example, draw: Callable[[], float] | None = None) -> StandIns:
        """In training, `draw` gives numbers from 0 to 1."""

        def is_strange(token: str) -> bool:
            is_hidden = draw is not None and token in self._lone and draw() < _HIDDEN
            return is_hidden or token not in self.ids

        return dict(zip(filter(is_strange, dict.fromkeys(example.topic_tokens)), STAND_INS, strict=False))

    def encode(self, tokens: Iterable[str], stand_ins: StandIns | None = None) -> list[int]:
        own = stand_ins or {}
        return [own.get(token) or self.ids.get(token, UNKNOWN) for token in tokens]

    def equation(self, example: Example) -> list[int]:
        """With the kind of each number after it, if this vocabulary has them and it is no small count."""
        kinds = {f"N{i}": kind_of(shown) for i, shown in enumerate(example.numbers) if KINDS[0] in self.ids}
        return self.encode(filter(None, (t for token in example.equation for t in (token, kinds.get(token)))))

    def topics(self, example: Example, stand_ins: StandIns) -> list[int]:
        """After START, so that there is always something."""
        return [START, *self.encode(example.topic_tokens, stand_ins)]

    def banned(self, equation: Iterable[int], stand_ins: StandIns, is_strict: bool) -> list[int]:
        """What a text may not hold. If strict, that includes the numbers that its equation lacks."""
        allowed = {END, *stand_ins.values(), *(token for token in equation if token in SLOTS)}
        marks = [self.ids[mark] for mark in (*KINDS, *BLANKS) if mark in self.ids]
        return [t for t in range((SLOTS if is_strict else STAND_INS).stop) if t not in allowed] + marks

    def shown(self, item: Iterable[int]) -> str:
        """An item of a memory."""
        return " ".join(
            "_" if i == BLANK or self.tokens[i] in BLANKS else self.tokens[i]
            for i in item
            if i not in (PAD, START, END, BREAK)
        )

    def decode(self, ids: Iterable[int], stand_ins: StandIns) -> tuple[str, ...]:
        own = {i: token for token, i in stand_ins.items()}
        return tuple(own.get(i) or self.tokens[i] for i in ids)


def kind_of(shown: str) -> str | None:
    if marked := next((kind for sign, kind in zip("/%.", KINDS, strict=False) if sign in shown), None):
        return marked
    digits = shown.replace(",", "")
    size = int(digits) if digits.isdecimal() else 2
    return "<one>" if size == 1 else "<hundreds>" if size >= 100 else "<tens>" if size > 12 else None
