"""What a text tells, and how varied the texts are."""

from collections.abc import Sequence
from itertools import count

from mathtale.algebra.equivalence import equivalent
from mathtale.algebra.tree import Node, Slot
from mathtale.banks.example import Example
from mathtale.banks.postfix import system_of
from mathtale.banks.tokens import fold, is_slot, tokenize
from mathtale.errors import MathtaleError
from mathtale.evaluation.outputs import Output
from mathtale.neural.model import Decoding, Model, write_all


def distinct(outputs: Sequence[Output], n: int) -> float:
    """The share of different n-grams among all."""
    grams = [o.tokens[i : i + n] for o in outputs for i in range(len(o.tokens) - n + 1)]
    return len(set(grams)) / max(len(grams), 1)


def number_recall(output: Output, example: Example) -> float:
    slots = example.slots
    return sum(Slot(slot) in output.told for slot in slots) / len(slots) if slots else 1.0


def topic_coverage(output: Output, example: Example) -> float:
    text = f" {' '.join(output.tokens)} "
    found = [f" {' '.join(map(fold, tokenize(topic)))} " in text for topic in example.topics]
    return sum(found) / len(found) if found else 1.0


def are_consistent(solver: Model, outputs: Sequence[Output], examples: Sequence[Example]) -> list[bool]:
    """Whether the solver, seeing only the text, finds an equation equivalent to the example's."""
    texts = [Example((), words=_in_reading_order(output.tokens)) for output in outputs]
    equations = write_all(solver, texts, Decoding(solver.settings.beam))
    return list(map(_agrees, equations, outputs, examples))


def _in_reading_order(tokens: Sequence[str]) -> tuple[str, ...]:
    places = count()
    return tuple(f"N{next(places)}" if is_slot(token) else token for token in tokens)


def _agrees(equation: Sequence[str], output: Output, example: Example) -> bool:
    read, given = system_of(equation), system_of(example.equation)
    told: dict[Node, Node] = {Slot(f"N{i}"): number for i, number in enumerate(output.told)}
    if not read or not given or not output.tokens or any(Slot(name) not in told for name in read.slots):
        return False
    read = read.substitute(told)
    try:
        return read == given or equivalent(read, given)
    except MathtaleError:
        return False
