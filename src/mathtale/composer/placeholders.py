"""Numbers for placeholders: tidy at every step, and of the sizes that stories use.

Each try draws all numbers, unknowns included, and then mends the draw: where a division leaves a rest, a
difference is negative or an equation is false, one placeholder is worked out backward to put it right.
"""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from random import Random

from mathtale.algebra.printing import decimal_places
from mathtale.algebra.solving import solve
from mathtale.algebra.tree import Node, Num, Op, Pi, Slot, System, Unary, Var, number, rewrite, terms, walk
from mathtale.algebra.undoing import can_undo, undo
from mathtale.algebra.values import Solution, approximate, evaluate
from mathtale.errors import MathtaleError

_WORK = 6_000  # tries, times the nodes in the equation
_SOLVES = 4
_SLOW_TRIES = 12  # where values are irrational or huge
_ONE = number(1)
_PERCENTS = (5, 10, 15, 20, 25, 30, 40, 50, 60, 75)
_FRACTIONS = tuple(
    map(Fraction, ["1/2", "1/3", "2/3", "1/4", "3/4", "1/5", "2/5", "3/5", "1/6", "1/8", "3/8"])
)


def fill(system: System, rng: Random) -> tuple[System, list[Solution]]:
    """The system with numbers in it, and its solutions."""
    uses = dict(use for side in system.sides for use in _uses(side, "amount"))
    uses |= {leaf: use for side in system.sides for leaf, use in _uses(side, "amount") if use != "amount"}
    tries = max(_WORK // len(list(system.nodes())), 20)
    if any(isinstance(n, Pi) or getattr(n, "op", "") == "sqrt" or _is_tower(n) for n in system.nodes()):
        tries = _SLOW_TRIES
    draws: list[tuple[float, System]] = []
    problem = MathtaleError("No numbers were found that make this equation solvable.", "no-solution")
    for i in range(tries):
        draw = _Draw(system, uses, rng, portions=i > tries / 4)
        try:
            draw.mend()
            filled = system.substitute(
                {leaf: n for leaf, n in draw.numbers.items() if isinstance(leaf, Slot)}
            )
            if (untidiness := draw.untidiness()) == 0 and len(draws) < _SOLVES * tries:
                return filled, solve(filled)
            draws.append((untidiness, filled))
        except MathtaleError as error:
            problem = error
            draws += [(float("inf"), system)] * (tries * (error.code != "division-by-zero"))
    for untidiness, filled in sorted(draws, key=lambda pair: pair[0])[:_SOLVES]:
        try:
            if untidiness < float("inf"):
                return filled, solve(filled)
        except MathtaleError as error:
            problem = error
    raise problem


def _is_tower(node: Node) -> bool:
    return isinstance(node, Op) and node.op == "^" and isinstance(node.right, Op)


def _uses(node: Node, use: str) -> Iterator[tuple[Node, str]]:
    """What each placeholder and unknown is, going by its neighbors."""
    match node:
        case Slot() | Var():
            yield node, use
        case Unary(op, inner):
            yield from _uses(inner, {"%": "percent", "sqrt": "square"}.get(op, use))
        case Op("^", base, exponent):
            yield from (*_uses(base, "small"), *_uses(exponent, "exponent"))
        case Op("+" | "-", left, right):
            is_rest = use != "amount" and terms(node)[0][1] == _ONE
            for side in (left, right):
                yield from _uses(side, "portion" if is_rest else use)
        case Op(op, left, right):
            scale = Fraction(1, 100) if op == "*" else 100
            for side, other in ((left, right), (right, left)):
                if isinstance(other, Num) and other.value == scale and isinstance(side, Slot | Var):
                    yield side, "percent"
                elif side is left and (op != "*" or terms(other)[0][1] == _ONE):
                    yield from _uses(side, "amount" if isinstance(side, Slot | Var) or op != "*" else "small")
                else:
                    yield from _uses(side, "small")


class _Draw:
    def __init__(self, system: System, uses: dict[Node, str], rng: Random, *, portions: bool) -> None:
        """With `portions`, any factor may be one: `N0 - N0*N1` has no other way to stay positive."""
        self.system, self.uses, self.rng = system, uses, rng
        self.counts = Counter(node for node in system.nodes() if node in uses)
        self.as_percent = rng.random() < 0.5
        self.numbers = {
            leaf: self._pick("portion" if portions and use == "small" and rng.random() < 0.4 else use)
            for leaf, use in uses.items()
        }
        self.drawn = {leaf for leaf, n in self.numbers.items() if n.value < 1}

    def _pick(self, use: str) -> Num:
        rng = self.rng
        if use == "portion" and self.as_percent:
            return Num(Fraction(rng.choice(_PERCENTS), 100), "percent")
        if use == "portion":
            return Num(rng.choice(_FRACTIONS), "fraction")
        if use == "percent":
            return number(rng.choice(_PERCENTS))
        low, high = {"amount": (3, rng.choice((20, 50, 90))), "exponent": (2, 3)}.get(use, (2, 12))
        return number(rng.randint(low, high) ** (2 if use == "square" else 1))

    def value(self, node: Node) -> Fraction:
        values = {leaf.name: n.value for leaf, n in self.numbers.items() if isinstance(leaf, Slot | Var)}
        return approximate(evaluate(node, values))

    def mend(self) -> None:
        for equation in self.system.equations:
            rewrite(equation.left, self._mend_operation)
            rewrite(equation.right, self._mend_operation)
            sides = sorted((equation.right, equation.left), key=lambda side: not isinstance(side, Slot | Var))
            for side, other in (sides, sides[::-1]):
                if self._force(side, self.value(other)):
                    break

    def _mend_operation(self, node: Node) -> Node:
        if isinstance(node, Op) and node.op in ("-", "/") and not self._is_part(node):
            value, right = self.value(node), self.value(node.right)
            if node.op == "-" and value < 2:
                self._force(node.left, right + self.rng.randint(2, 40))
            elif node.op == "/" and (value < 2 or value.denominator > 1):
                self._force(node.left, right * self.rng.randint(2, 12) * (5 if right < 2 else 1))
        return node

    def _force(self, node: Node, target: Fraction) -> bool:
        """Give the subtree this value by changing a number that stands nowhere else."""
        free = [leaf for leaf in walk(node) if self.counts[leaf] == 1 and leaf not in self.drawn]
        if not free:
            return False
        leaf = max(free, key=lambda leaf: (self.uses[leaf] == "amount") + self.rng.random())
        goal: Node = number(target)
        while can_undo(node):
            node, goal = undo(node, goal, lambda part: leaf not in walk(part))
        if node == leaf:
            self.numbers[leaf] = number(self.value(goal))
        return node == leaf

    def _is_part(self, node: Node) -> bool:
        """Whether it is a part of a whole, such as 1 - N1, 1/N0 or N0%, and so need not be a whole number."""
        match node:
            case Op("/", left, _) if left == _ONE:
                return self.value(node) < 1
            case Op("+" | "-", left, right):
                return self._is_part(left) and self._is_part(right)
            case Op(_, left, right):
                return all(self._is_part(side) or side == number(100) for side in (left, right))
            case Unary(op, inner):
                return op == "%" or self._is_part(inner)
        return (
            node.value <= 1
            if isinstance(node, Num)
            else node in self.drawn or self.uses.get(node) == "percent"
        )

    def untidiness(self) -> float:
        given = [n.value for leaf, n in self.numbers.items() if isinstance(leaf, Slot)]
        total = 1.0 * (len(given) - len(set(given))) + sum(value == 1 for value in given)
        total += 20 * sum(self.value(e.left) != self.value(e.right) for e in self.system.equations)
        for node in self.system.nodes():
            if not isinstance(node, Num):
                value = self.value(node)
                total += 10 * (value <= 0) + (value > 1000) / 2
                if value.denominator > 1 and not self._is_part(node):
                    total += (2 if decimal_places(value) in range(3) else 5) * (1 + isinstance(node, Slot))
        return total
