"""A bank as a reader learns from it: every number masked, equations in one spelling, and spoiled texts."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from msgspec.structs import replace

from mathtale.algebra.tree import Node, Num, Op, System, number
from mathtale.banks.canonical import canonical
from mathtale.banks.example import Example
from mathtale.banks.masking import mask, mask_text, numbers_of
from mathtale.banks.postfix import system_of
from mathtale.banks.questions import asks_for_percent
from mathtale.banks.rows import MAX_NUMBERS
from mathtale.banks.spelled import in_digits
from mathtale.banks.tokens import detokenize, is_slot, language_of, tokenize
from mathtale.errors import MathtaleError

NONSENSE = "?"  # the equation of a text that has none
ODD = "~"  # ends the equation of a text that has one, but that no teacher would hand out
_CONSTANTS = "0 1 2 3 4 5 6 7 8 9 10 12 24 25 30 60 90 100 180 360 1000 0.05 0.1 0.25 0.5 3.14 pi"
SYMBOLS = (NONSENSE, ODD, *"+-*/^=%xyz", "//", "neg", "sqrt", *_CONSTANTS.split())
LONGEST = 40  # tokens in an equation
_SPOILED = 0.12
_BREAKS = {*".?!。？！．，"}


def lessons(examples: Sequence[Example], seed: int) -> list[Example]:
    """Without those whose equations a reader has no symbols for."""
    good = [found for found in map(lesson, examples) if found]
    by_language = defaultdict(list)
    for example in good:
        by_language[language_of(["".join(example.words)])].append(example)
    rng = Random(seed)
    return good + [bad for alike in by_language.values() for bad in _spoiled(alike, rng)]


def lesson(example: Example) -> Example | None:
    if example.equation[-1:] == (ODD,):
        plain = lesson(replace(example, equation=example.equation[:-1]))
        return plain and replace(plain, equation=(*plain.equation, ODD))
    text = in_digits(text_of(example))
    words, found = mask_text(text)
    masked = Example(example.equation, example.topics, words, tuple(numeral.shown for numeral in found))
    if len(found) > MAX_NUMBERS or (system := system_of(example.equation)) is None:
        return masked if example.equation == (NONSENSE,) else None
    if words != example.words:  # a bank masks only the number words that its equation uses
        values: dict[Node, Node] = dict(numbers_of(example).items())
        try:
            again = mask(text, system.substitute(values).map(_fraction_kept))
        except MathtaleError:
            return None
        if again.words != words or (system := system_of(again.equation)) is None:
            return None
    equation = canonical(_as_a_share(system) if asks_for_percent(text) else system)
    is_known = all(token in SYMBOLS or (is_slot(token) and token in words) for token in equation)
    return replace(masked, equation=equation) if is_known and len(equation) < LONGEST else None


def text_of(example: Example) -> str:
    forms = {f"N{i}": shown for i, shown in enumerate(example.numbers)}
    return detokenize(example.words, forms, language_of(["".join(example.words)]))


def _fraction_kept(node: Node) -> Node:
    """240*3/8 as 240*(3/8), which is how a text with 3/8 has it."""
    match node:
        case Op("/", Op("*", left, Num() as over), Num() as under) if over.value < under.value:
            return Op("*", left, Op("/", over, under))
    return node


def _as_a_share(system: System) -> System:
    return system.substitute({number(100): number(1)})


def _spoiled(examples: Sequence[Example], rng: Random) -> Iterator[Example]:
    """A question, a fact or a thing comes from another problem."""
    for example in rng.sample(examples, int(_SPOILED * len(examples))):
        other = rng.choice(examples)
        if set(example.topics) & set(other.topics):
            continue
        mine, theirs = _clauses(example), _clauses(other)
        facts = [
            (i, clause)
            for i, own in enumerate(mine[:-1])
            for clause in theirs[:-1]
            if set(own) & example.slots and sum(map(is_slot, own)) == sum(map(is_slot, clause))
        ]
        body, question = " ".join(word for clause in mine[:-1] for word in clause), " ".join(mine[-1])
        things = [t for topic in example.topics if (t := " ".join(tokenize(topic))) in question and t in body]
        kind = rng.randrange(3)
        if kind == 0 and things and other.topics:
            mine[-1] = tokenize(question.replace(things[0], other.topics[0]))
        elif kind == 1 and facts:
            place, clause = rng.choice(facts)
            slots = filter(is_slot, mine[place])
            mine[place] = [next(slots) if is_slot(word) else word for word in clause]
        elif not any(map(is_slot, mine[-1] + theirs[-1])) and _names_a_topic(theirs[-1], other):
            mine[-1] = theirs[-1]
        else:
            continue
        yield replace(example, equation=(NONSENSE,), words=tuple(word for clause in mine for word in clause))


def _names_a_topic(clause: list[str], example: Example) -> bool:
    """A question such as "How many are left?" suits other problems too."""
    return any(re.sub(r"\s", "", topic.lower()) in "".join(clause).lower() for topic in example.topics)


def _clauses(example: Example) -> list[list[str]]:
    clauses: list[list[str]] = [[]]
    for word in example.words:
        clauses[-1].append(word)
        clauses += [[]] * (word in _BREAKS)
    return [clause for clause in clauses if clause]
