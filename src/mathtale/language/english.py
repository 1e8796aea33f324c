"""English grammar: the forms that a wording's slots can ask for. docs/situations.md lists them."""

from collections.abc import Callable

from mathtale.algebra.printing import show
from mathtale.algebra.tree import Node
from mathtale.language import words
from mathtale.language.numbers import Numeral, digits, dollars
from mathtale.language.units import UNITS
from mathtale.language.words import Word, negated, participle, third_person

CODE = "en"
HAVE = "have"
FENCE = "fenc"
QUESTION_JOINS = (", ", ", and ")
REFERS_BACK = r"(?i)\b(?:that|them|they|it|its|each|rest|these|those|this|other|same|also|too|more|another)\b"
noun, verb, shown = words.noun, words.verb, show

_DEGREES = {"degree Celsius": "°C", "degree Fahrenheit": "°F"}


def _is_money(word: Word) -> bool:
    return word.unit == "dollar"


def _units(word: Word, one: bool = False) -> str:
    """What the number counts: "muffins" or "kilograms"."""
    if word.unit:
        return word.unit if one else UNITS[word.unit].plural
    return word.singular if one else word.plural


def _counted(word: Word, one: bool = False) -> str:
    """ "muffins" or "kilograms of flour"."""
    return _units(word, one) + (f" of {word.plural}" if word.unit and word.plural else "")


def _is_mass(word: Word) -> bool:
    return _is_money(word) or (word.mass and bool(word.singular))


def _name(word: Word) -> str:
    """ "muffins", "flour", "miles" or "money"."""
    return "money" if _is_money(word) else word.plural or _units(word)


def _compared(word: Word) -> str:
    """What "more" or "as many" is followed by. Apples by the kilogram are compared in kilograms."""
    return _name(word) if _is_mass(word) else _counted(word)


def _is_length(word: Word) -> bool:
    return bool(word.unit) and UNITS[word.unit].dimension == "length"


def _number_of(word: Word) -> str:
    """ "Amount of flour", but "number of hours of tennis"."""
    if word.unit and UNITS[word.unit].dimension == "time":
        return f"number of {_counted(word)}"
    return f"{'amount' if _is_mass(word) else 'number'} of {_compared(word)}"


def _how_many(word: Word, between: str = "") -> str:
    if _is_money(word):
        return f"how much {between.replace('fewer', 'less')}money"
    return f"how many {between}{_counted(word)}"


WORD_FORMS: dict[str, Callable[[Word], str]] = {
    "": lambda w: _name(w) if w.singular or w.unit else third_person(w.verb),
    "one": lambda w: w.singular or w.unit,
    "each": lambda w: _counted(w, one=True),
    "units": _units,
    "unit": lambda w: _units(w, one=True),
    "counted": lambda w: "money" if _is_money(w) else _counted(w),
    "how_many": _how_many,
    "how_many_more": lambda w: _how_many(w, "more "),
    "how_many_fewer": lambda w: _how_many(w, "fewer "),
    "as_many": lambda w: f"as {'much' if _is_mass(w) else 'many'} {_compared(w)}",
    "more": lambda w: f"more {_compared(w)}",
    "fewer": lambda w: f"{'less' if _is_mass(w) else 'fewer'} {_compared(w)}",
    "number_of": _number_of,
    "count": lambda w: "amount of money" if _is_money(w) else f"number of {_counted(w)}",
    "number": lambda w: "amount" if w.unit else "number",
    "them": lambda w: "it" if _is_mass(w) else "them",
    "are": lambda w: "is" if _is_mass(w) else "are",
    "prep": lambda w: w.prep,
    "per": lambda w: f"{'each' if w.singular in ('day', 'week', 'month', 'year') else 'per'} {w.singular}",
    "does": lambda w: third_person(w.verb),
    "do": lambda w: w.verb,
    "done": lambda w: participle(w.verb),
    "do_not": lambda w: negated(w.verb),
    "tail": lambda w: w.tail,
    "apiece": lambda w: f"per {w.unit}" if w.unit else "each",
    "how_big": lambda w: f"how many {_units(w)} long is" if _is_length(w) else f"{_how_many(w)} are in",
}
# These do not say the noun, so they do not count as a mention of it.
NOUNLESS_FORMS = ("unit", "number", "them", "are", "prep", "does", "do", "done", "do_not", "tail", "apiece")


def pace(tail: str, period: Word) -> str:
    """ "For the club each week", but "per hour on the trail"."""
    per = WORD_FORMS["per"](period)
    return (
        f"{tail} {per}" if per.startswith("each") or tail.startswith(("of ", "about ")) else f"{per} {tail}"
    )


def is_one(numeral: Numeral) -> bool:
    """Whether a noun after it is singular: "1 liter" and "3/4 liter", but "0.5 liters"."""
    return abs(numeral.value) == 1 or ("/" in digits(numeral) and 0 < numeral.value < 1)


def _short(n: Numeral, word: Word) -> str:
    if _is_money(word):
        return dollars(n.value)
    if word.unit in _DEGREES:
        return digits(n) + _DEGREES[word.unit]
    return f"{digits(n)} {_units(word, is_one(n))}" if word.unit else digits(n)


def _amount(n: Numeral, word: Word) -> str:
    if not word.singular or _is_money(word):
        return _short(n, word)
    return f"{digits(n)} {_counted(word, is_one(n))}"


def _difference(n: Numeral, word: Word, count_word: str, mass_word: str) -> str:
    if _is_money(word) or (word.unit and not word.singular and n.value.denominator > 1):
        return f"{_short(n, word)} {mass_word}"
    if word.unit and word.singular and (n.value.denominator > 1 or mass_word == "less"):
        return f"{_short(n, word)} {mass_word} {'' if word.mass else 'of '}{word.plural}"
    if word.unit and not word.singular and n.value == 1 and mass_word == "less":
        return f"{_short(n, word)} less"
    return f"{digits(n)} {count_word} {_counted(word, is_one(n))}"


def _sized(n: Numeral, word: Word) -> str:
    """What follows "The trail" or "The book"."""
    if _is_length(word):
        return f"is {_short(n, word)} long"
    return f"comes to {_short(n, word)}" if word.unit else f"has {_amount(n, word)}"


AMOUNT_FORMS: dict[str, Callable[[Numeral, Word], str]] = {
    "": _amount,
    "short": _short,
    "bare": lambda n, w: digits(n),
    "more": lambda n, w: _difference(n, w, "more", "more"),
    "fewer": lambda n, w: _difference(n, w, "fewer", "less"),
    "times": lambda n, w: "twice" if n.value == 2 else f"{digits(n)} times",
    "percent": lambda n, w: digits(n),
    "fraction": lambda n, w: digits(n),
    "square": lambda n, w: f"{digits(n)} square {_units(w, is_one(n))}",
    "sized": _sized,
    "cubic": lambda n, w: f"{digits(n)} cubic {_units(w, is_one(n))}",
}
NUMBER_ONLY_FORMS = ("short", "bare", "times", "percent", "fraction", "square", "cubic")
NOTATIONS: dict[str, Callable[[Numeral], bool]] = {
    "percent": lambda n: n.notation == "percent",
    "fraction": lambda n: n.notation == "fraction",
}

STORY_FORMS = ("name", "him", "his", "all", "the", "pace")
STORY_WORDS = ("then", "does", "is", "at_first", "what_part")
_SIZES = {"mini": 0, "small": 1, "child": 1, "medium": 2, "student": 2, "large": 3, "adult": 3, "jumbo": 4}
CONNECTIVES = ("then", "later,", "after that,", "next,")
PRONOUNS = {
    "she": {"": "she", "him": "her", "his": "her"},
    "he": {"": "he", "him": "him", "his": "his"},
    "any": {"his": "their"},
    "it": {"": "it", "his": "its"},
}


def story_word(name: str, *, earlier: bool, percent: bool) -> str:
    """A word that depends on whether the question looks back, or wants a percent."""
    if name == "what_part":
        return "what percent" if percent else "what fraction"
    now, before = {"does": ("does", "did"), "is": ("is", "was"), "at_first": ("", "at first")}[name]
    return before if earlier else now


def length(sentence: str) -> int:
    return len(sentence.split())


def size(noun: str) -> int | None:
    return _SIZES.get(noun.partition(" ")[0])


def written(left: Node, right: Node | str, unit: str) -> None:
    """English steps are written as they are typed."""


def unit_name(word: Word) -> str:
    return word.unit or word.singular


def listed(items: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))


def in_a_row(clauses: list[str]) -> str:
    return listed(clauses)
