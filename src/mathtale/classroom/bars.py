"""Bar models (线段图): one drawing for each step of a short story, if all its situations have one."""

from collections.abc import Callable
from fractions import Fraction

from mathtale.algebra.tree import Op, Var
from mathtale.classroom.sheet import Bar, Segment
from mathtale.composer.narration import Narrator
from mathtale.composer.steps import Working
from mathtale.composer.story import Quantity
from mathtale.language.numbers import Numeral, digits

_MOST_STEPS, _MOST_BOXES = 3, 10
_NARROWEST = 0.13


def bar_models(narrator: Narrator) -> list[list[Bar]]:
    root = narrator.story.root
    steps = [q for q in root.walk() if q.situation and not q.situation.is_link]
    if not 1 <= len(steps) <= _MOST_STEPS or any(q.value <= 0 for q in root.walk()):
        return []
    drawer = _Drawer(narrator)
    # A step with no unknown in it is worked out before the one that it feeds.
    known = [q for q in reversed(steps) if not any(part.withheld for part in q.walk())]
    drawings = [drawer.draw(q) for q in (*known, *(q for q in steps if q not in known))]
    return drawings if all(drawings) else []


class _Drawer:
    def __init__(self, narrator: Narrator) -> None:
        self.story = story = narrator.story
        self.label = Working(story, narrator).label
        self.notation = (
            "fraction"
            if any(q.numeral and q.numeral.notation == "fraction" for q in story.root.walk())
            else "plain"
        )

    def text(self, quantity: Quantity) -> str:
        if self.story.asked in _linked(quantity) or quantity in _linked(self.story.asked):
            return "?"
        if quantity.unit and quantity.unit.word.unit == "dollar":
            return digits(Numeral(quantity.value), 2 * (quantity.value.denominator > 1))
        said = (q.numeral for q in _linked(quantity) if q.numeral)
        return digits(next(said, Numeral(quantity.value, self.notation)))

    def draw(self, quantity: Quantity) -> list[Bar]:
        """`whole` is the sum or the product, whichever of the quantities that is."""
        situation = quantity.situation
        assert situation
        pattern, roles = situation.pattern, list(quantity.roles.values())
        if not isinstance(pattern, Op) or not situation.entry.bar:
            return []
        whole, parts = quantity, roles
        if pattern.op in "-/" and isinstance(pattern.left, Var) and isinstance(pattern.right, Var):
            whole, parts = quantity.roles[pattern.left.name], [quantity.roles[pattern.right.name], quantity]
        ways: dict[str, Callable[[Quantity, list[Quantity]], list[Bar]]] = {
            "parts": self._parts,
            "compare": self._compare,
            "groups": self._groups,
            "times": self._times,
            "fraction": self._fraction,
        }
        is_sum = situation.entry.bar in ("parts", "compare")
        return ways[situation.entry.bar](whole, parts) if is_sum == (pattern.op in "+-") else []

    def _parts(self, whole: Quantity, parts: list[Quantity]) -> list[Bar]:
        widths = _widths([part.value for part in parts])
        segments = [Segment(width=w, text=self.text(part)) for w, part in zip(widths, parts, strict=True)]
        segments[0].look = "shaded"
        return [Bar(segments=segments, total=self.text(whole))]

    def _compare(self, larger: Quantity, parts: list[Quantity]) -> list[Bar]:
        smaller, gap = sorted(
            parts, key=lambda part: part.kind.name != larger.kind.name and not _is_like(part, larger)
        )[:2]
        width, rest = _widths([smaller.value, gap.value])
        below = [
            Segment(width=width, text=self.text(smaller)),
            Segment(width=rest, text=self.text(gap), look="missing"),
        ]
        above = [Segment(width=1, text=self.text(larger), look="shaded")]
        return [Bar(segments=above, label=self._name(larger)), Bar(segments=below, label=self._name(smaller))]

    def _groups(self, whole: Quantity, parts: list[Quantity]) -> list[Bar]:
        each, count = sorted(parts, key=lambda part: not _counts_the_same(part, whole))[:2]
        if count.value.denominator > 1 or count.value < 2:
            return []
        return [Bar(segments=self._boxes(each, count), total=self.text(whole))]

    def _boxes(self, each: Quantity, count: Quantity) -> list[Segment]:
        text = self.text(each)
        if count.value <= _MOST_BOXES and self.text(count) != "?":
            return [Segment(width=1 / int(count.value), text=text) for _ in range(int(count.value))]
        box = Segment(width=0.16, text=text)
        return [box, box, Segment(width=0.52, text=f"… × {self.text(count)}", look="missing"), box]

    def _times(self, larger: Quantity, parts: list[Quantity]) -> list[Bar]:
        smaller, factor = sorted(parts, key=lambda part: part.kind.entry.unit == "factor")[:2]
        if factor.value.denominator > 1:
            return []
        boxes = self._boxes(smaller, factor)
        one = Segment(width=boxes[0].width, text=self.text(smaller), look="shaded")
        return [
            Bar(segments=[one], label=self._name(smaller)),
            Bar(segments=boxes, total=self.text(larger), label=self._name(larger)),
        ]

    def _fraction(self, part: Quantity, parts: list[Quantity]) -> list[Bar]:
        whole, share = sorted(parts, key=lambda q: q.kind.entry.unit == "portion")[:2]
        if share.value >= 1 or self.text(share) == "?":
            return []
        taken, count = share.value.numerator, share.value.denominator
        width, rest = float(share.value), float(1 - share.value)
        top = [Segment(width=width, text=self.text(share), look="shaded"), Segment(width=rest)]
        if count <= _MOST_BOXES:
            top = [Segment(width=1 / count, look="shaded" if i < taken else "plain") for i in range(count)]
        if count > _MOST_BOXES and width < _NARROWEST:
            return []
        below = Segment(width=width, text=self.text(part), look="shaded")
        return [Bar(segments=top, total=self.text(whole)), Bar(segments=[below], label=self.text(share))]

    def _name(self, quantity: Quantity) -> str:
        told = _linked(quantity)[-1]
        return self.label(told if not told.situation else quantity) if told.args else ""


def _linked(quantity: Quantity) -> list[Quantity]:
    """It, and the quantities that it only stands for."""
    is_link = quantity.situation and quantity.situation.is_link
    return [quantity, *(_linked(next(iter(quantity.roles.values()))) if is_link else ())]


def _is_like(part: Quantity, larger: Quantity) -> bool:
    return any(a.kind is b.kind for a in _linked(part) for b in _linked(larger))


def _counts_the_same(part: Quantity, whole: Quantity) -> bool:
    return part.unit is whole.unit


def _widths(values: list[Fraction]) -> list[float]:
    """To scale, as far as leaves room for a number in each."""
    shares = [max(float(value / sum(values)), _NARROWEST) for value in values]
    return [share / sum(shares) for share in shares]
