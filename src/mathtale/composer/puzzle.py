"""The last resort: the equation as a number puzzle.

Each side is told as a working, one operation after another, so that the text has one reading. A part
that would need brackets is worked out first and given a letter.
"""

from collections.abc import Sequence
from fractions import Fraction
from random import Random
from string import ascii_uppercase

from mathtale.algebra.printing import decimal_places
from mathtale.algebra.tree import Equation, Node, Num, Op, Pi, System, Unary, Var, is_constant, number
from mathtale.algebra.values import Solution, Value, approximate, show_value
from mathtale.composer.draft import Draft
from mathtale.composer.puzzle_steps import puzzle_steps
from mathtale.composer.readings import typed_fraction
from mathtale.language.numbers import Numeral
from mathtale.language.words import Word
from mathtale.memory.phrases import Phrases
from mathtale.problem import Answer


def puzzle(
    system: System, solutions: list[Solution], ask: Sequence[str], name: str, phrases: Phrases, rng: Random
) -> Draft:
    teller = _Teller(system, phrases, rng)
    solution, hint = _chosen(solutions)
    first = system.equations[0]
    sides = sorted(system.sides, key=is_constant)
    if division := system.division:
        teller.say("none", name=name)
        teller.say("divide", left=teller.operand(division.left), right=teller.operand(division.right))
        teller.ask(
            [phrases("the-remainder" if unknown == "remainder" else "the-quotient") for unknown in ask]
        )
    elif len(sides) == 2 and isinstance(sides[0], Var) and is_constant(sides[1]):
        teller.say("none", name=name)
        teller.say("work-out", working=teller.working(first.right if first.left == sides[0] else first.left))
    else:
        count = len(system.unknowns)
        teller.say("several" if count > 1 else "one", name=name, count=phrases.counts[count])
        for equation in system.equations:
            teller.clue(equation)
        if hint:
            teller.say(hint)
        teller.ask([teller.names[unknown] for unknown in ask])
    answers = [_answer(unknown, solution[unknown], len(solution) > 1, phrases) for unknown in ask]
    if any(not isinstance(v := solution[u], Fraction) or decimal_places(v) is None for u in ask):
        teller.say("exact")
    return Draft(
        text=phrases.joined(teller.sentences),
        system=system,
        solution=solution,
        answers=answers,
        steps=puzzle_steps(system, solution, solutions, teller.names, phrases),
        reply=_reply(answers, teller.names, bool(system.division), phrases),
        style="puzzle",
        structure="number-puzzle",
        wordings=tuple(teller.keys),
    )


def _chosen(solutions: list[Solution]) -> tuple[Solution, str]:
    """The root that the puzzle means, and the hint that rules out the others."""
    if len(solutions) == 1:
        return solutions[0], ""
    is_one = len(solutions[0]) == 1
    positive = [s for s in solutions if all(approximate(value) > 0 for value in s.values())]
    if len(positive) == 1:
        return positive[0], "positive" if is_one else "all-positive"
    greatest = max(solutions, key=lambda solution: [approximate(value) for value in solution.values()])
    return greatest, "greatest" if is_one else "greatest-first"


def _answer(name: str, value: Value, named: bool, phrases: Phrases) -> Answer:
    text = show_value(value)
    if isinstance(value, Fraction) and decimal_places(value) in range(5):
        text = phrases.grammar.AMOUNT_FORMS["bare"](Numeral(value), Word())
    return Answer(name, show_value(value), None, f"{name} = {text}" if named else text)


def _reply(answers: list[Answer], names: dict[str, str], is_division: bool, phrases: Phrases) -> str | None:
    if is_division:
        names = dict.fromkeys(names, phrases("the-quotient")) | {"remainder": phrases("the-remainder")}
    said = [phrases("puzzle-answer", names[a.name], a.text.rpartition(" = ")[2]) for a in answers]
    return phrases("puzzle-reply", phrases.grammar.in_a_row(said)) or None


class _Teller:
    def __init__(self, system: System, phrases: Phrases, rng: Random) -> None:
        self.phrases = phrases
        self.rng = rng
        self.sentences: list[str] = []
        self.keys: list[str] = []
        self.labels: dict[Node, str] = {}
        unknowns = system.unknowns
        key = "nth-number" if len(unknowns) > 1 else "the-number"
        self.names = {u: phrases(key, place) for u, place in zip(unknowns, phrases.ordinals, strict=False)}

    def words(self, key: str, /, **parts: str) -> str:
        wording = self.rng.choice(self.phrases.puzzles[key])
        self.keys.append(f"puzzle {key}: {wording}")
        return wording.format(**parts)

    def say(self, key: str, /, **parts: str) -> None:
        sentence = self.words(key, **parts)
        self.sentences.append(sentence[:1].upper() + sentence[1:])

    def ask(self, asked: list[str]) -> None:
        self.say("ask-several" if len(asked) > 1 else "ask", asked=self.phrases.grammar.listed(asked))

    def clue(self, equation: Equation) -> None:
        left, right = sorted((equation.left, equation.right), key=self._is_short)
        if self._is_short(left):
            self.say("is", phrase=self.operand(left), value=self.operand(right))
        elif self._is_short(right):
            self.say("equals", working=self.working(left), value=self.operand(right))
        else:
            self.say("same", working=self.working(left), other=self.working(right))

    def working(self, node: Node) -> str:
        steps = self._steps(node)
        return self.phrases("more-steps" if len(steps) > 2 else "two-steps").join(steps)

    def _steps(self, node: Node) -> list[str]:
        if self._atom(node) or (self._is_short(node) and isinstance(node, Op) and node.op == "*"):
            return [self.words("start", a=self.operand(node))]
        if isinstance(node, Unary):
            return [*self._steps(node.inner), self.words(f"then {node.op.replace('-', 'negate')}")]
        assert isinstance(node, Op)
        before = self._steps(node.left)
        if node.op == "^" and node.right == number(2):
            return [*before, self.words("then square")]
        return [*before, self.words(f"then {node.op.replace(':', '/')}", a=self.operand(node.right))]

    def operand(self, node: Node) -> str:
        if atom := self._atom(node):
            return atom
        if not self._is_short(node):
            working = self.working(node)
            laps, place = divmod(len(self.labels), len(ascii_uppercase))
            self.labels[node] = ascii_uppercase[place] * (laps + 1)
            self.say("side", working=working, label=self.labels[node])
            return self.labels[node]
        if isinstance(node, Unary):
            return self.words("sqrt", a=self._atom(node.inner))
        assert isinstance(node, Op)
        key = "times" if node.op == "*" and isinstance(node.left, Num) else node.op.replace("^", "square")
        return self.words(key, a=self._atom(node.left), b=self._atom(node.right))

    def _is_short(self, node: Node) -> bool:
        """Whether it can be said in a phrase that nobody could read two ways."""
        if self._atom(node):
            return True
        if isinstance(node, Unary):
            return node.op == "sqrt" and bool(self._atom(node.inner))
        assert isinstance(node, Op)
        is_square = node.op == "^" and node.right == number(2)
        return (is_square or node.op in "+*") and bool(self._atom(node.left) and self._atom(node.right))

    def _atom(self, node: Node) -> str:
        if isinstance(node, Num):
            numeral = Numeral(node.value, node.notation)
            return self.phrases.grammar.AMOUNT_FORMS["bare"](numeral, Word())
        if isinstance(node, Var):
            return self.names[node.name]
        if (fraction := typed_fraction(node)) and abs(fraction.value) < 1:
            return fraction.typed
        return "π" if isinstance(node, Pi) else self.labels.get(node, "")
