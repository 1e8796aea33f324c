"""Other numbers for an equation that somebody typed, each near the number that it replaces."""

from collections import Counter
from collections.abc import Collection, Iterator
from fractions import Fraction
from math import ceil, floor, gcd
from random import Random

from mathtale.algebra.printing import decimal_places
from mathtale.algebra.solving import solve
from mathtale.algebra.tree import Equation, Node, Num, Op, Pi, System, Unary, Var, is_constant
from mathtale.algebra.undoing import can_undo, undo
from mathtale.algebra.values import Solution, approximate, evaluate
from mathtale.curriculum.difficulty import fineness
from mathtale.errors import MathtaleError

_NARROW, _WIDE = Fraction(8, 5), Fraction(3)
_STEPS = tuple(map(Fraction, ("1000", "100", "10", "5", "1", "1/2", "1/4", "1/10", "1/20", "1/100")))
_WORK = 6_000  # tries, times the nodes in the equation
_SLOW_TRIES = 18  # with irrational values
_DENOMINATORS = (2, 3, 4, 5, 6, 8, 10)
_SCALES = tuple(map(Fraction, ("1/2", "3/2", "2", "3", "4", "5")))


def variations(
    system: System, solution: Solution, said: Collection[Fraction] | None, rng: Random
) -> Iterator[tuple[System, Solution]]:
    """Each with a solution as tidy as the old one. Only the numbers in `said` change, if it is given."""
    nodes = list(system.nodes())
    is_exact = all(isinstance(value, Fraction) for value in solution.values()) and Pi() not in nodes
    free = Counter(leaf for side in system.sides for leaf in _leaves(side, said))
    is_lone = len(system.equations) == 1 and sum(not is_constant(node) for node in nodes) == 1
    tries = max(_WORK // len(nodes), 30) if is_exact else _SLOW_TRIES
    for i in range(tries):
        spread = _NARROW if i % 3 else _WIDE
        draw = _Draw(free, solution if is_exact and not is_lone else {}, spread, rng)
        try:
            if is_exact:
                draw.mend(system, solution)
            equations = (Equation(draw.filled(e.left), draw.filled(e.right)) for e in system.equations)
            if draw.is_sound(varied := System(tuple(equations))):
                found = draw.unknowns or solve(varied)[0]
                if all(
                    fineness(approximate(found[n])) <= fineness(approximate(v)) for n, v in solution.items()
                ):
                    yield varied, found
        except MathtaleError:
            continue


def _is_fraction(node: Node) -> bool:
    match node:
        case Op("/", Num(top, "plain"), Num(bottom, "plain")):
            return 0 < top < bottom and top.denominator == bottom.denominator == 1
    return False


def _leaves(node: Node, said: Collection[Fraction] | None) -> Iterator[Node]:
    """The numbers that may change. A fraction is one, and an exponent none."""
    if isinstance(node, Num) or _is_fraction(node):
        value = abs(evaluate(node))
        if said is None or value in said or (isinstance(node, Num) and value / 100 in said and value != 100):
            yield from [node] * (value not in (0, 1))
            return
    if isinstance(node, Op):
        yield from _leaves(node.left, said)
        yield from _leaves(node.right, said) if node.op != "^" else ()
    elif isinstance(node, Unary):
        yield from _leaves(node.inner, said)


def _near(value: Fraction, spread: Fraction, rng: Random) -> Fraction:
    """Within a factor of `spread`. If that is narrow, as round as the value and with as many digits."""
    size, places = abs(value), decimal_places(value)
    if size == 0 or places is None or places > 4:
        return value * rng.choice((1, 2, Fraction(1, 2), Fraction(1, 3)))
    room = 3 if spread == _NARROW else 8
    step = next((s for s in _STEPS if size % s == 0 and size >= room * s), Fraction(1, 10**places))
    low, high = (
        max(ceil(size / spread / step), 1 + (step == 1)),
        max(floor(size * spread / step), int(4 * spread)),
    )
    top = 10 ** len(str(int(size))) if size >= 1 else 1
    if spread == _NARROW:
        low = max(low, ceil(top // 10 / step))
    if spread == _NARROW or size < 1:
        high = min(high, ceil(top / step) - 1)
    return step * rng.randint(min(low, high), high) * (1 if value > 0 else -1)


class _Draw:
    def __init__(self, free: Counter[Node], unknowns: Solution, spread: Fraction, rng: Random) -> None:
        self.free, self.spread, self.rng = free, spread, rng
        scale = rng.choice(_SCALES) if rng.random() < 0.1 else None  # only this keeps a right triangle right
        self.unknowns = {
            name: value * scale if scale else _near(value, spread, rng) for name, value in unknowns.items()
        }
        self.bottom = rng.choice((*_DENOMINATORS[1:], 12))
        self.numbers = {leaf: self._new(leaf, scale) for leaf in free}

    def _new(self, leaf: Node, scale: Fraction | None) -> Node:
        rng = self.rng
        if isinstance(leaf, Num) and leaf.notation != "fraction":
            kept = leaf.value if rng.random() < 0.2 else _near(leaf.value, self.spread, rng)
            return Num(leaf.value * scale if scale and leaf.notation != "percent" else kept, leaf.notation)
        bottoms = [other.right for other in self.free if isinstance(other, Op)]
        is_shared = isinstance(leaf, Op) and bottoms.count(leaf.right) > 1  # like denominators stay alike
        bottom = self.bottom if is_shared else rng.choice(_DENOMINATORS)
        top = rng.choice([n for n in range(1, bottom) if is_shared or gcd(n, bottom) == 1])
        if isinstance(leaf, Num):
            return Num(int(leaf.value) + Fraction(top, bottom) * (1 if leaf.value > 0 else -1), "fraction")
        return Op("/", Num(Fraction(top)), Num(Fraction(bottom)))

    def filled(self, node: Node) -> Node:
        if node in self.numbers or not isinstance(node, Op | Unary):
            return self.numbers.get(node, node)
        if isinstance(node, Unary):
            return Unary(node.op, self.filled(node.inner))
        return Op(node.op, self.filled(node.left), node.right if node.op == "^" else self.filled(node.right))

    def value(self, node: Node) -> Fraction:
        return approximate(evaluate(self.filled(node), self.unknowns))

    def mend(self, system: System, old: Solution) -> None:
        """Make the divisions come out that did before, and then each equation true."""
        for node in reversed(list(system.nodes())):
            is_division = isinstance(node, Op) and node.op == "/" and node not in self.free
            if is_division and (quotient := approximate(evaluate(node, old))).denominator == 1:
                assert isinstance(node, Op)
                if self.value(node).denominator > 1:
                    self._force(node.left, self.value(node.right) * _near(quotient, self.spread, self.rng))
        for equation in system.equations * bool(self.unknowns):
            sides = sorted((equation.right, equation.left), key=lambda side: side not in self.free)
            if self.value(sides[0]) != self.value(sides[1]) and not self._force(
                sides[0], self.value(sides[1])
            ):
                self._force(sides[1], self.value(sides[0]))

    def _force(self, node: Node, target: Fraction) -> bool:
        """Give the subtree this value by changing a number that stands nowhere else."""
        once = [leaf for leaf in _leaves(node, None) if self.free[leaf] == 1 and isinstance(leaf, Num)]
        if not once:
            return False
        leaf = max(once, key=lambda leaf: abs(evaluate(leaf)) * (1 + self.rng.random()))
        goal: Node = Var("goal")
        while node != leaf and can_undo(node):
            node, goal = undo(node, goal, lambda part: leaf not in _leaves(part, None))
        if node == leaf:
            value = evaluate(self.filled(goal), self.unknowns | {"goal": target})
            self.numbers[leaf] = Num(approximate(value), leaf.notation)
        return node == leaf

    def is_sound(self, system: System) -> bool:
        """True, with numbers as tidy as the old ones, and none that has become another or a 1."""
        pairs = [(evaluate(old), evaluate(new)) for old, new in self.numbers.items()]
        if len({new for _, new in pairs} - {0, 1}) < len({old for old, _ in pairs}):
            return False
        for leaf, new in self.numbers.items():
            if isinstance(leaf, Num) and isinstance(new, Num):
                finest = 12 if leaf.notation == "fraction" else 1
                if (new.value * 10 ** (decimal_places(leaf.value) or 0)).denominator > finest:
                    return False
        return not self.unknowns or all(
            evaluate(e.left, self.unknowns) == evaluate(e.right, self.unknowns) for e in system.equations
        )
