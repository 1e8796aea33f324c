"""Other numbers for one story, drawn in microseconds.

Every value that the story holds gets a register. A new set of numbers must leave each value as it was in all
that the words depend on: whole or not, above 1, within its scene's range, and in the same order as its like.
Registers are floats that are rounded to their decimal places, so they are as exact as they are printed.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations, pairwise
from math import ceil, floor, inf, isclose
from random import Random

from mathtale.algebra.printing import decimal_places
from mathtale.algebra.tree import Node, Num, Op, System, Var, walk
from mathtale.algebra.values import Solution, evaluate
from mathtale.bulk.equations import OPERATIONS
from mathtale.composer.belief import comfortable
from mathtale.composer.plan import instantiate
from mathtale.composer.story import Quantity, Story

_SPREAD, _MOST_PLACES = 2.5, 3
_TRIES, _TRIES_A_ROW = 300, 30


class Fixed(Exception):
    """The story's words depend on its numbers in a way that registers do not follow."""


@dataclass(slots=True)
class Register:
    value: Fraction
    shadow: float  # its value for unrelated numbers: two expressions are the same if these are too
    is_free: bool  # it changes
    places: int = 0
    low: float = 0
    high: float = inf
    is_money: bool = False
    lever: tuple[int, int] | None = None  # a number that is added or taken away in it, and its sign


@dataclass
class Renumbering:
    """Raises Fixed if the numbers must stay."""

    story: Story
    solution: Solution
    kept: set[Fraction]  # numbers that may not change
    sizes: tuple[float, float]
    registers: list[Register] = field(default_factory=list)

    def __post_init__(self) -> None:
        story = self.story
        self.places: dict[Node, int] = {}
        self.program: list[tuple[int, Callable[[float, float], float], int, int]] = []
        self.orders: set[tuple[int, int]] = set()
        self.quantities = quantities = story.quantities
        if story.root.situation is None or story.root.kind.name == "balance" or len(self.solution) > 1:
            raise Fixed
        leaves = dict.fromkeys(q.node for q in quantities if self._may_change(q))
        self.leaves = [
            self._add(node, evaluate(node, self.solution), 1.37 + i * 0.713) for i, node in enumerate(leaves)
        ]
        for leaf in self.leaves:
            self.registers[leaf].lever = leaf, 1
        for quantity in quantities:
            self._hold(quantity)
        self._keep_orders()
        free = [register for register in self.registers if register.is_free]
        has_fractions = any(q.numeral and q.numeral.notation == "fraction" for q in quantities)
        has_part = any(
            q.kind.entry.unit == "portion" and self.registers[self.at(q.node)].is_free for q in quantities
        )
        if not free or (has_part and not story.percent) or (has_fractions and any(r.places for r in free)):
            raise Fixed

    def _may_change(self, quantity: Quantity) -> bool:
        entry, numeral = quantity.kind.entry, quantity.numeral
        is_plain = isinstance(quantity.node, Var) or (
            isinstance(quantity.node, Num) and numeral and numeral.notation == "plain"
        )
        is_set = (
            entry.unit in ("portion", "number")
            or entry.among
            or (entry.unit == "factor" and quantity.value < 3)
        )
        return bool(is_plain) and not is_set and quantity.value > 1 and quantity.value not in self.kept

    def _add(self, node: Node, value: Fraction, shadow: float | None) -> int:
        """A constant has no shadow of its own."""
        places = decimal_places(value)
        if shadow is not None and (value <= 0 or places is None or places > _MOST_PLACES):
            raise Fixed
        register = Register(
            value, float(value) if shadow is None else shadow, shadow is not None, places or 0
        )
        register.low, register.high = (
            (2 if value >= 2 else 1.01, self.sizes[1]) if value > 1 else (0.01, 0.99)
        )
        if shadow is not None and value == 1:
            raise Fixed
        self.registers.append(register)
        self.places[node] = len(self.registers) - 1
        return self.places[node]

    def at(self, node: Node) -> int:
        if node in self.places:
            return self.places[node]
        if not any(part in self.places and self.registers[self.places[part]].is_free for part in walk(node)):
            value = evaluate(node, self.solution)
            if not isinstance(value, Fraction):
                raise Fixed
            return self._add(node, value, None)
        if not isinstance(node, Op) or node.op not in OPERATIONS:
            raise Fixed
        i, j, operation = self.at(node.left), self.at(node.right), OPERATIONS[node.op]
        left, right = self.registers[i], self.registers[j]
        if node.op == "^" and (right.is_free or right.value.denominator > 1):
            raise Fixed
        value, shadow = operation(left.value, right.value), operation(left.shadow, right.shadow)
        for place, twin in enumerate(self.registers):
            if twin.value == value and twin.is_free and isclose(twin.shadow, shadow):
                return self.places.setdefault(node, place)
        place = self._add(node, value, shadow)
        sign = -1 if node.op == "-" else 1
        self.registers[place].lever = (
            (left.lever or (right.lever and (right.lever[0], sign * right.lever[1])))
            if node.op in "+-"
            else None
        )
        self.program.append((place, operation, i, j))
        return place

    def _within(self, place: int, low: float, high: float) -> None:
        register = self.registers[place]
        value = float(register.value)
        register.low, register.high = max(register.low, min(low, value)), min(register.high, max(high, value))

    def _hold(self, quantity: Quantity) -> None:
        """Gives registers to the quantity and to all that its situation works out or implies."""
        situation, is_said = (
            quantity.situation,
            bool(quantity.numeral or (quantity is self.story.root and self.story.revealed)),
        )
        nodes = {role: part.node for role, part in quantity.roles.items()}
        if situation:
            self.places.setdefault(quantity.node, self.at(instantiate(situation.pattern, nodes)))
            for role, bounds in situation.entry.limits.items():
                self._within(self.at(nodes[role]), *bounds)
            self.orders.update(pairwise(self.at(nodes[role]) for role in situation.entry.rising))
            for part in situation.parts:  # their ranges are the cast's, which is not at hand
                implied = self.at(instantiate(part, nodes))
                value = float(self.registers[implied].value)
                self._within(implied, value / 1.3, value * 1.3)
        place = self.at(quantity.node)
        self._within(place, *comfortable(quantity.kind, quantity.args, is_said=is_said))
        self.registers[place].is_money |= bool(quantity.unit and quantity.unit.word.unit == "dollar")

    def _keep_orders(self) -> None:
        """The dearer thing stays the dearer. A part stays within its whole, and splits no thing."""
        for one, other in combinations(self.quantities, 2):
            pair = sorted((one, other), key=lambda quantity: quantity.value)
            is_rival = one.kind is other.kind and one.args != other.args and not one.kind.entry.repeats
            for part, whole in (pair, pair[::-1]):
                if whole.kind.name in part.kind.entry.part_of and set(whole.args) < set(part.args):
                    is_rival = part.kind.entry.unit != "portion"
                    self.at(Op("*", whole.node, part.node) if not is_rival else part.node)
            if is_rival and one.value != other.value:
                self.orders.add((self.at(pair[0].node), self.at(pair[1].node)))

    def unclear(self, system: System) -> set[Fraction]:
        """The changing values that could be taken for a number that is printed and stays."""
        story, free = self.story, {r.value for r in self.registers if r.is_free}
        moving = {node for node, place in self.places.items() if self.registers[place].is_free}
        revealed = self.registers[self.at(story.root.node)].value if story.revealed else None
        patterns = [node for q in self.quantities if q.situation for node in walk(q.situation.pattern)]
        typed = (n for n in system.nodes() if n not in moving and getattr(n, "value", None) != revealed)
        constants = {n.value for n in (*patterns, *typed) if isinstance(n, Num)}
        constants |= {r.value for r in self.registers if not r.is_free}
        constants = set(map(abs, constants))
        parts = [
            (c.numerator, c.denominator, c.numerator % c.denominator, int(c)) for c in constants if c % 1
        ]
        constants |= {Fraction(part) for found in parts for part in found}
        if Num(Fraction(100)) in system.nodes() and story.percent:  # a part is printed as 0.4 and as 40
            raise Fixed
        return free & constants

    def beside(self, other: "Renumbering", values: list[float]) -> list[float] | None:
        """Its registers for the numbers that another story says, if those suit it."""
        new = {r.value: value for r, value in zip(other.registers, values, strict=True) if r.is_free}
        said = [{n.registers[leaf].value for leaf in n.leaves} for n in (self, other)]
        if said[0] != said[1] or self.story.revealed or other.story.revealed:
            return None
        own = [float(register.value) for register in self.registers]
        for leaf in self.leaves:
            own[leaf] = new[self.registers[leaf].value]
        is_sound = self._settle(own, may_mend=False) and all(own[a] < own[b] for a, b in self.orders)
        answers = own[self.at(self.story.root.node)], values[other.at(other.story.root.node)]
        return (
            own if is_sound and answers[0] not in (answers[1], *(own[leaf] for leaf in self.leaves)) else None
        )

    def draws(self, rng: Random, source: Iterator[list[float]] | None = None) -> Iterator[list[float]]:
        """The registers' values, for as long as new ones come easily. `source` may give the free numbers."""
        start = [float(register.value) for register in self.registers]
        ranges = [(leaf, *self._range(self.registers[leaf], rng)) for leaf in self.leaves]
        free = [place for place, register in enumerate(self.registers) if register.is_free]
        told = {*self.leaves, self.at(self.story.root.node)}
        fixed = {start[self.at(q.node)] for q in self.quantities if q.numeral and self.at(q.node) not in told}
        seen, misses, random = {tuple(start)}, 0, rng.random
        yield start
        while misses < (_TRIES + _TRIES_A_ROW * len(seen)) // (1 if source is None else 8):
            misses += 1
            values = start.copy()
            if source is None:
                for leaf, first, count, step in ranges:
                    values[leaf] = first + step * int(random() * count)
            else:
                for leaf, value in zip(self.leaves, next(source, ()), strict=False):
                    values[leaf] = value
            if not (
                self._settle(values, may_mend=source is None)
                and all(values[a] < values[b] for a, b in self.orders)
            ):
                continue
            is_distinct = len(fixed.union(values[place] for place in told)) == len(fixed) + len(told)
            if (
                is_distinct
                and tuple(values) not in seen
                and max(values[place] for place in free) >= self.sizes[0]
            ):
                seen.add(tuple(values))
                yield values

    def _range(self, leaf: Register, rng: Random) -> tuple[float, int, float]:
        """The first value, how many there are, and the step, which often keeps a round number round."""
        steps = [step for step in (Fraction(1, 4), Fraction(1, 20)) if leaf.is_money] + [
            Fraction(1, 10**leaf.places)
        ]
        if not leaf.places:
            steps = [Fraction(s) for s in (100, 10, 5) if leaf.value >= 8 * s and rng.random() < 0.7] + [
                Fraction(1)
            ]
        step, value = float(next(s for s in steps if leaf.value % s == 0)), float(leaf.value)
        leaf.low, leaf.high = (
            max(leaf.low, min(value / _SPREAD, 2) if value < 10 else value / _SPREAD, min(3, value)),
            min(leaf.high, max(value * _SPREAD, 9)),
        )
        first, last = ceil(leaf.low / step - 1e-9), floor(leaf.high / step + 1e-9)
        return first * step, max(last - first + 1, 1), step

    def _settle(self, values: list[float], *, may_mend: bool) -> bool:
        """Works out all registers. Where a division leaves a rest, its dividend is moved, once."""
        registers = self.registers
        for place, operation, i, j in self.program:
            register, value = registers[place], operation(values[i], values[j])
            values[place] = rounded = round(value, register.places)
            if not -1e-8 < value - rounded < 1e-8:
                if not (may_mend and operation is _DIVIDE and (lever := registers[i].lever)):
                    return False
                values[lever[0]] += lever[1] * (rounded * values[j] - values[i])
                return self._settle(values, may_mend=False)
            if not register.low <= rounded <= register.high or (register.places and not rounded % 1):
                return False
        for leaf in self.leaves:
            register, value = registers[leaf], values[leaf]
            values[leaf] = rounded = round(value, register.places)
            if not (-1e-8 < value - rounded < 1e-8 and register.low <= rounded <= register.high) or (
                register.places and not rounded % 1
            ):
                return False
        return True


_DIVIDE = OPERATIONS["/"]
