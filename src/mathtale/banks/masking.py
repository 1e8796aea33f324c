"""Masking a text's numbers, and aligning its equation with them."""

import re
from collections.abc import Sequence
from fractions import Fraction

from mathtale.algebra.printing import show
from mathtale.algebra.tree import Equation, Node, Num, Op, Slot, System, Unary, number
from mathtale.banks.example import Example
from mathtale.banks.numerals import Numeral, numbers_in_words, numerals, plain_numbers
from mathtale.banks.postfix import postfix
from mathtale.banks.tokens import tokenize
from mathtale.cells import bad_row

# The constants that an equation may use without the text giving them, by the words that call for them.
_KNOWN = {
    "": "0 1 2 100 0.01 0.5 3.14",
    "dozen|month|year|annual|inch|f[eo]+t|[月年打]": "6 12 24 36 52 144 365",
    r"sec|min|hour|day|week|clock|\d ?: ?\d\d|[秒分时天周日]|星期": "5 7 14 24 30 31 60 1440 3600",
    "nickel|dime|quarter|cent|coin|bill|[角分]": "0.05 0.1 0.25 4 5 10 20 25 50",
    "angle|degree|circle|[角圆度]": "90 180 360 3.14159 3.1416",
    r"met[er]|gram|lit[er]|[kcm][mgl]\b|ton|thousand|million|[米克升吨万]|公[顷里斤]": "10 1e3 1e4 1e5 1e6",
    "mile|yard|pound|ounce|gallon|ton": "3 4 8 16 1760 2000 5280",
    "digit|consecutive|位|连续": "3 4 5 6 7 8 9 10 12",
    "third|fourth|fifth|sixth|eighth|tenth|triple|thrice|half": "3 4 5 6 8 10 1/3 2/3 0.25 0.75 0.2 1.5",
}
_CONSTANTS = {re.compile(cue, re.IGNORECASE): set(map(Fraction, v.split())) for cue, v in _KNOWN.items()}
_CHINESE_PERCENT = re.compile("[一二两三四五六七八九十半][成折]")
_SMALL = 10  # legs, sides and seasons


def mask_text(text: str) -> tuple[tuple[str, ...], list[Numeral]]:
    text = plain_numbers(text)
    found = list(numerals(text))
    return _words(text, found), found


def mask(text: str, system: System) -> Example:
    """Raises MathtaleError if the equation uses a number that is neither in the text nor common knowledge."""
    text = plain_numbers(text)
    system = system.map(lambda n: Unary("-", Num(-n.value)) if isinstance(n, Num) and n.value < 0 else n)
    found = _as_used(text, list(system.nodes()))
    used: list[int] = []
    missing: list[Num | Slot] = []

    def align(node: Node) -> Node:
        if places := [i for i, numeral in enumerate(found) if _spells(node, numeral)]:
            used.append(next((i for i in places if i not in used), places[-1]))
            return Slot(f"N{used[-1]}")
        match node:
            case Op(op, left, right):
                return Op(op, align(left), align(right))
            case Unary(op, inner):
                return Unary(op, align(inner))
            case Num(value) if value < 2 and value.denominator > 1 and has(100 * value):  # cents, or percent
                return Op("/", align(Num(100 * value)), number(100))
            case Num() | Slot():
                missing.append(node)
        return node

    def has(value: Fraction) -> bool:
        return any(_spells(Num(value), numeral) for numeral in found)

    aligned = System(tuple(Equation(align(e.left), align(e.right)) for e in system.equations))
    for node in missing:
        if isinstance(node, Slot) or not _is_known(node.value, text, len(set(used)) == len(found)):
            raise bad_row(f"The equation uses {show(node)}, which is not in the text.")
    return Example(postfix(aligned), (), _words(text, found), tuple(numeral.shown for numeral in found))


def numbers_of(example: Example) -> dict[Slot, Num]:
    found = (next(numerals(plain_numbers(number)), None) for number in example.numbers)
    return {Slot(f"N{i}"): n.node for i, n in enumerate(found) if n and isinstance(n.node, Num)}


def _as_used(text: str, nodes: Sequence[Node]) -> list[Numeral]:
    """A fraction or percent is one number, unless only its parts are used. A word counts if it is used."""

    def is_used(numeral: Numeral) -> bool:
        return any(_spells(node, numeral) for node in nodes)

    found: list[Numeral] = []
    for numeral in numerals(text):
        found += numeral.parts if not is_used(numeral) and any(map(is_used, numeral.parts)) else [numeral]
    in_digits = {numeral.node for numeral in found}
    return sorted(found + [n for n in numbers_in_words(text) if n.node not in in_digits and is_used(n)])


def _spells(node: Node, numeral: Numeral) -> bool:
    """Whether the node is the text's number: 3/4 may be 0.75 or 3/4, and 20% may be 0.2 or 20*0.01."""
    if isinstance(numeral.node, Slot) or isinstance(node, Slot):
        return node == numeral.node
    if isinstance(node, Num):
        return node.value == numeral.node.value
    if not numeral.parts or not isinstance(node, Op):
        return False
    spelled = [part.node for part in numeral.parts]
    if numeral.node.notation == "percent":
        hundredth = Num(Fraction(1, 100))
        return node in (
            Op("/", spelled[0], number(100)),
            Op("*", spelled[0], hundredth),
            Op("*", hundredth, spelled[0]),
        )
    fraction = Op("/", *spelled[-2:])
    return node == (fraction if len(spelled) == 2 else Op("+", spelled[0], fraction))


def _is_known(value: Fraction, text: str, is_all_used: bool) -> bool:
    """A small number beside an unused one is more likely a slip of the pen."""
    if is_all_used and value.denominator == 1 and value <= _SMALL:
        return True
    if value < 1 and _CHINESE_PERCENT.search(text):
        return True
    return any(value in values and cue.search(text) for cue, values in _CONSTANTS.items())


def _words(text: str, found: Sequence[Numeral]) -> tuple[str, ...]:
    words, end = [], 0
    for i, numeral in enumerate(found):
        words += [*tokenize(text[end : numeral.start]), f"N{i}"]
        end = numeral.end
    return (*words, *tokenize(text[end:]))
