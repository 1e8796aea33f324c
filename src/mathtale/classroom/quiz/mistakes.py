"""Wrong options for multiple choice: what pupils get by the mistakes that they really make."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice, permutations

from mathtale.algebra.parsing import parse
from mathtale.algebra.polynomial import NotPolynomial, as_polynomial, degree
from mathtale.algebra.printing import decimal_places
from mathtale.algebra.solving import solve
from mathtale.algebra.tree import Equation, Node, Num, Op, Pi, System, is_constant, number
from mathtale.algebra.values import approximate, evaluate
from mathtale.classroom.quiz.boxes import PI, Box
from mathtale.classroom.sheet import Item
from mathtale.errors import MathtaleError

Values = tuple[Fraction, ...]

WRONG_OPTIONS = 3
_MOST_CHANGES, _FARTHEST = 40, 30
_CONFUSED = {"+": "-*", "-": "+", "*": "+/", "/": "*-"}


def wrong_options(item: Item, boxes: Sequence[Box]) -> list[tuple[Values, str]]:
    """Each with the name of its mistake. None is half a ticket, or a negative price."""
    right = tuple(box.value for box in boxes)
    by_kind: dict[str, list[Values]] = {}
    seen = {_shown(right, boxes)}
    for values, kind in _mistakes(item, boxes):
        if all(map(_is_believable, values, boxes)) and _shown(values, boxes) not in seen:
            seen.add(_shown(values, boxes))
            by_kind.setdefault(kind, []).append(values)
    last = ("slip", "one fact")
    ranked = [
        (kind in last, i, values, kind) for kind, found in by_kind.items() for i, values in enumerate(found)
    ]
    ranked.sort(key=lambda row: row[:2])
    return [(values, kind) for _, _, values, kind in ranked[:WRONG_OPTIONS]]


def _shown(values: Values, boxes: Sequence[Box]) -> tuple[str, ...]:
    return tuple(box.shown(value) for box, value in zip(boxes, values, strict=True))


def _is_believable(value: Fraction, box: Box) -> bool:
    right = box.value
    if value == 1 != right and box.after.startswith(" "):  # "1 muffins"
        return False
    if right > 0 >= value or (right and not abs(right) / _FARTHEST <= abs(value) <= abs(right) * _FARTHEST):
        return False
    if box.notation == "pi":
        return (value / box.unit).denominator == 1
    if box.notation == "fraction":
        return value.denominator <= max(2 * right.denominator, 24)
    if box.places is not None:
        return value.denominator > 1 and abs(value - right) > Fraction(1, 10**box.places)
    return decimal_places(value) in range(
        3 if box.notation == "money" and right % 1 else (decimal_places(right) or 0) + 1
    )


def _mistakes(item: Item, boxes: Sequence[Box]) -> Iterator[tuple[Values, str]]:
    right = tuple(box.value for box in boxes)
    yield from ((values, "swapped") for values in islice(permutations(right), 1, 3))
    with suppress(MathtaleError, KeyError, ValueError, ZeroDivisionError):  # irrational, or edited by hand
        yield from _misreadings(item, boxes)
    if len(right) == 1:
        yield (-right[0],), "sign"
    for size in (1, -1, 10, -10, 2, -2, 3, 4, 5):
        unit = boxes[0].unit
        moved = (
            right[0] + size * unit,
            *(v - size * b.unit for v, b in zip(right[1:2], boxes[1:2], strict=True)),
            *right[2:],
        )
        yield moved, "slip" if len(right) == 1 else "one fact"
    for size in (1, 2, 3):
        yield tuple(value + size * box.unit for value, box in zip(right, boxes, strict=True)), "slip"


def _misreadings(item: Item, boxes: Sequence[Box]) -> Iterator[tuple[Values, str]]:
    system, names = parse(item.equation), [answer.name for answer in item.answers]
    system = system.substitute({Pi(): number(PI)})
    if system.division:
        return
    for changed, kind in islice(_changed_systems(system), _MOST_CHANGES):
        try:
            if all(degree(as_polynomial(equation)) <= 1 for equation in changed.equations):
                found = solve(changed)[0]
                yield (
                    tuple(approximate(found[n]) * box.scale for n, box in zip(names, boxes, strict=True)),
                    kind,
                )
        except (MathtaleError, NotPolynomial, KeyError):
            continue
    if len(boxes) == 1:
        solution = {name: Fraction(value) for name, value in item.solution.items()}
        parts = (node for node in system.nodes() if isinstance(node, Op) and node not in system.sides)
        values = [*(evaluate(part, solution) for part in parts), *solution.values()]
        values[:0] = (abs(root[names[0]]) for root in solve(system))
        yield from (((value * boxes[0].scale,), "midway") for value in values if isinstance(value, Fraction))


def _changed_systems(system: System) -> Iterator[tuple[System, str]]:
    for i, equation in enumerate(system.equations):
        changed = [(Equation(left, equation.right), kind) for left, kind in _changed(equation.left)]
        changed += [(Equation(equation.left, right), kind) for right, kind in _changed(equation.right)]
        for new, kind in changed:
            yield System((*system.equations[:i], new, *system.equations[i + 1 :])), kind


def _changed(node: Node) -> Iterator[tuple[Node, str]]:
    """The expression with one misreading in it."""
    if not isinstance(node, Op):
        return
    left, right = node.left, node.right
    if node.op not in _CONFUSED:
        yield from [(Op("*", left, right), "operation")] * (node.op == "^")
        return
    if node.op in "+-" and left == number(1) and is_constant(right):  # the discount, and not the price
        yield right, "midway"
    if node.op == "*" and isinstance(left, Num) and isinstance(right, Num) and left.value.denominator == 1:
        yield from ((Op("*", number(left.value + off), right), "slip") for off in (-1, 1))
    yield from ((Op(op, left, right), "operation") for op in _CONFUSED[node.op])
    if isinstance(left, Op) and left.op in _CONFUSED:
        yield Op(left.op, left.left, Op(node.op, left.right, right)), "grouping"
    if isinstance(right, Op) and right.op in _CONFUSED:
        yield Op(right.op, Op(node.op, left, right.left), right.right), "grouping"
    if is_constant(right) and isinstance(left, Op):
        yield left, "dropped"
    yield from ((Op(node.op, new, right), kind) for new, kind in _changed(left))
    yield from ((Op(node.op, left, new), kind) for new, kind in _changed(right))
