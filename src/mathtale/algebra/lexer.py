"""Plain spelling to tokens. Here it is decided whether an x means "times" and where equations part."""

import re
from fractions import Fraction
from typing import NamedTuple

from mathtale.algebra.limits import MAX_DIGITS, too_large
from mathtale.algebra.printing import decimal_places
from mathtale.algebra.spelling import FRACTION_BAR
from mathtale.algebra.tree import Node, Num, Op, Pi, Slot, Var, number
from mathtale.errors import MathtaleError, quote

BLANK = Var("?")
OPENERS = {"(": ")", "[": "]", "{": "}"}

_TOKEN = re.compile(
    rf"""(?P<space>\s*)(?:
      (?P<mixed>[0-9]+\ +[0-9]+[/{FRACTION_BAR}][0-9]+(?![0-9.]))
    | (?P<fraction>[0-9]+{FRACTION_BAR}[0-9]+)
    | (?P<number>(?:[1-9][0-9]{{0,2}}(?:,[0-9]{{3}})+(?![0-9])(?:\.[0-9]+)?|[0-9]+\.?[0-9]*|\.[0-9]+)
                 (?:[eE][-+]?[0-9]+)?)
    | (?P<slot>(?i:(?:number|num|n)_?[0-9]+|temp_[a-z]))
    | (?P<name>[a-zA-Zα-ω]+(?:_[a-zA-Z0-9]+)*|[一-鿿]+)
    | (?P<sign>\\frac|[-+*/÷^:%=;,?®()\[\]{{}}])
    | (?P<other>.))""",
    re.VERBOSE | re.DOTALL,
)


class Token(NamedTuple):
    text: str
    spaced: bool  # white space comes before it
    node: Node | None = None  # for an operand

    @property
    def starts_operand(self) -> bool:
        return self.node is not None or self.text in OPENERS or self.text in ("sqrt", "\\frac")

    @property
    def ends_operand(self) -> bool:
        return self.node is not None or self.text in (")", "]", "}", "%")


def tokenize(text: str, *, plain: bool = False) -> list[Token]:
    """With `plain`, every name is just a name."""
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text.strip()):
        kind = match.lastgroup or ""
        word, spaced = match[kind], bool(match["space"])
        if kind == "other":
            raise MathtaleError(f"{quote(word)} cannot be part of an equation.", "syntax")
        if kind == "number" and word.isdigit() and not spaced and _takes_subscript(tokens):
            name = tokens[-1].text + word
            tokens[-1] = Token(name, tokens[-1].spaced, Var(name))
        else:
            tokens.append(Token(word, spaced, _operand(kind, word)))
    return tokens if plain else _split_products(_find_times(_refuse_stray_characters(tokens)))


def _operand(kind: str, word: str) -> Node | None:
    if kind == "number":
        return read_number(word)
    if kind in ("mixed", "fraction"):
        *whole, top, bottom = (read_number(part).value for part in re.findall("[0-9]+", word))
        if not whole or not bottom:
            return Op("/", number(top), number(bottom))
        if top >= bottom:
            raise MathtaleError(f"{quote(word)} is not a mixed number. Is a sign missing?", "syntax")
        return Num(whole[0] + top / bottom, "fraction")
    if kind == "slot":
        return Slot(word)
    if word.lower() in ("mod", "sin", "cos", "tan", "log", "ln", "abs", "lcm", "gcd", "max", "min"):
        raise MathtaleError(f"{quote(word)} is not supported. Use + - * / ^ % and sqrt.", "syntax")
    if kind == "name" and word not in ("sqrt", "of"):
        return Pi() if word.lower() == "pi" else Var(word)
    return BLANK if word == "?" else None


def read_number(word: str) -> Num:
    digits, _, exponent = word.replace(",", "").lower().partition("e")
    whole, _, part = digits.partition(".")
    if len(exponent) > 4 or max(len(whole), len(part)) + abs(int(exponent or 0)) > MAX_DIGITS:
        raise too_large()
    value = Fraction(int(whole + part), 10 ** len(part)) * Fraction(10) ** int(exponent or 0)
    if len(part) >= 12:  # 0.3333333333333333 is a third that went through a computer
        meant = value.limit_denominator(1000)
        if meant and abs(meant - value) <= Fraction(1, 10 ** min(len(part), 13)):
            return Num(meant, "fraction" if decimal_places(meant) is None else "plain")
    return Num(value, "money" if len(part) == 2 and part.endswith("0") else "plain")


def _takes_subscript(tokens: list[Token]) -> bool:
    """Whether the last token is the x of "x1", and not the one of "3x4"."""
    if not tokens or not isinstance(tokens[-1].node, Var) or tokens[-1].node == BLANK:
        return False
    return tokens[-1].text not in ("x", "X") or len(tokens) < 2 or not tokens[-2].ends_operand


def _find_times(tokens: list[Token]) -> list[Token]:
    """An x between two operands means "times", unless the equation needs it as its unknown."""
    words = [token.text for token in tokens]
    is_equation = "=" in words[1:-1]
    has_other_unknown = any(isinstance(t.node, Var) and t.text not in ("x", "X") for t in tokens)
    result = list(tokens)
    for i in range(1, len(tokens) - 1):
        this, after = tokens[i], tokens[i + 1]
        if this.text not in ("x", "X") or not result[i - 1].ends_operand:
            continue
        set_apart = this.spaced and after.spaced
        if after.text == "-":  # 3 x -4
            times = set_apart and i + 2 < len(tokens) and not tokens[i + 2].spaced
            times = times and (not is_equation or has_other_unknown)
        elif after.text in OPENERS:  # 2x(3 + 4) against 2x(x + 4) = 10
            times = set_apart or not is_equation or (has_other_unknown and words.count(this.text) == 1)
        elif isinstance(after.node, Var) and after.node != BLANK:
            times = set_apart
        else:
            times = after.starts_operand
        if times:
            result[i] = Token("*", this.spaced)
    return result


def _refuse_stray_characters(tokens: list[Token]) -> list[Token]:
    """A Chinese word names an unknown if it also stands alone. One that only ever follows a number is an
    unknown unit, or the "×x" of a file that was read in another encoding than it was saved in."""
    alone = {t.text for i, t in enumerate(tokens) if not i or not isinstance(tokens[i - 1].node, Num)}
    for token in tokens:
        if "一" <= token.text[0] <= "鿿" and token.text not in alone:
            raise MathtaleError(
                f"{quote(token.text)} is not a known unit. If you did not type it, save the file as UTF-8.",
                "syntax",
            )
    return tokens


def _split_products(tokens: list[Token]) -> list[Token]:
    """Read "xy" as x*y when x and y also stand alone."""
    letters = {t.text for t in tokens if isinstance(t.node, Var) and len(t.text) == 1}
    result: list[Token] = []
    for token in tokens:
        if isinstance(token.node, Var) and 1 < len(token.text) <= 3 and set(token.text) <= letters:
            result += [Token(c, token.spaced and i == 0, Var(c)) for i, c in enumerate(token.text)]
        else:
            result.append(token)
    return result


def split(tokens: list[Token], *signs: str) -> list[list[Token]]:
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.text in signs:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts
