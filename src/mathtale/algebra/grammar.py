"""The grammar of one expression, by recursive descent.

    ratio   = sum (":" sum)?
    sum     = product (("+" | "-") product)*
    product = signed (("*" | "/" | "÷" | "of" | nothing) signed)*
    signed  = ("-" | "+") signed | power
    power   = atom "%"? ("^" signed)?
    atom    = number | name | "(" ratio ")" | "sqrt" atom | "\\frac" atom atom

Where people disagree on what an expression means, it is refused, with both readings.
"""

from collections.abc import Callable

from mathtale.algebra.lexer import OPENERS, Token
from mathtale.algebra.limits import MAX_NESTING, too_deep
from mathtale.algebra.printing import show
from mathtale.algebra.tree import Node, Num, Op, Slot, Unary
from mathtale.errors import MathtaleError, quote

_END = Token("", False)
_BINARY = {"+": "+", "-": "-", "*": "*", "/": "/", "÷": "/", "^": "^"}


def parse_expression(tokens: list[Token]) -> Node:
    return _polish(tokens) or _Infix(tokens).expression()


def _polish(tokens: list[Token]) -> Node | None:
    """The tree of a prefix or postfix expression, if the tokens are one."""
    if len(tokens) < 3:
        return None
    prefix = tokens[0].text in _BINARY
    if prefix and not tokens[1].spaced:
        return None
    stack: list[Node] = []
    for token in reversed(tokens) if prefix else tokens:
        if token.node is not None:
            stack.append(token.node)
        elif token.text == "%" and not prefix and stack:
            stack.append(_percent(stack.pop()))
        elif token.text in _BINARY and len(stack) >= 2:
            last, first = stack.pop(), stack.pop()
            stack.append(Op(_BINARY[token.text], *((last, first) if prefix else (first, last))))
        else:
            return None
    return stack[0] if len(stack) == 1 else None


def _percent(node: Node) -> Node:
    return Num(node.value / 100, "percent") if isinstance(node, Num) else Unary("%", node)


def _two_readings(one: Node, other: Node) -> MathtaleError:
    return MathtaleError(f"This can be read two ways. Write {show(one)} or {show(other)}.", "ambiguous")


class _Infix:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.at = 0
        self.depth = 0

    def peek(self, ahead: int = 0) -> Token:
        return self.tokens[self.at + ahead] if self.at + ahead < len(self.tokens) else _END

    def take(self) -> Token:
        self.at += 1
        return self.peek(-1)

    def expression(self) -> Node:
        node = self.ratio()
        if (extra := self.peek()) is not _END:
            if extra.text in OPENERS.values():
                raise MathtaleError(f'The bracket "{extra.text}" was never opened.', "syntax")
            raise MathtaleError(f"{quote(extra.text)} is out of place.", "syntax")
        return node

    def ratio(self) -> Node:
        node = self.sum()
        if self.peek().text == ":":
            self.take()
            node = Op(":", node, self.sum())
            if self.peek().text == ":":
                raise MathtaleError("A ratio can have only two terms, as in 2:3.", "syntax")
        return node

    def sum(self) -> Node:
        node = self.product()
        while self.peek().text in ("+", "-"):
            node = Op(self.take().text, node, self.product())
        return node

    def product(self) -> Node:
        node = self.signed()
        divided = False
        while True:
            token = self.peek()
            if token.text in ("*", "of", "/", "÷"):
                self.take()
                divided = token.text in "/÷"
                # In "3/4 ÷ 1/8" and "3/4 / 1/8" the tight slashes are fraction bars.
                loose = token.text == "÷" or (token.text == "/" and token.spaced)
                if divided and not loose and self.peek(1).text == "%":
                    self.refuse_fraction_percent()
                node = Op("/" if divided else "*", node, self.fraction() if loose else self.signed())
            elif token.starts_operand:
                node = self.juxtaposed(node, divided)
                divided = False
            else:
                return node

    def refuse_fraction_percent(self) -> None:
        """In "1/2% of 200" it is half a percent to most people, while 12/25% is 12 divided by a quarter."""
        top, bottom = self.peek(-2).node, self.peek().node
        if not (top and isinstance(bottom, Num) and _is_proper_fraction(Op("/", top, bottom))):
            return
        if self.peek(2).text == "of":
            raise _two_readings(Unary("%", Op("/", top, bottom)), Op("/", top, Num(bottom.value / 100)))

    def fraction(self) -> Node:
        top, bar, bottom = self.peek(), self.peek(1), self.peek(2)
        if bar.text == "/" and top.node and bottom.node and not bar.spaced and not bottom.spaced:
            self.at += 2
            return Op("/", top.node, self.signed())
        return self.signed()

    def juxtaposed(self, left: Node, divided: bool) -> Node:
        """A product with no sign: 2x, 3(4 + 5)."""
        before, token = self.peek(-1), self.peek()
        names = [t for t in (before, token) if t.text.isalpha() and t.text not in ("pi", "sqrt")]
        is_number = isinstance(token.node, Num) or (isinstance(token.node, Slot) and token.spaced)
        if (is_number and before.text not in ")]}") or (
            len(names) == 2 and len(before.text + token.text) > 2
        ):
            raise MathtaleError(
                f"A sign is missing between {quote(before.text)} and {quote(token.text)}."
                + (" For a remainder, write 17/5 = ? R ?." if before.text == "%" else ""),
                "syntax",
            )
        right = self.signed()
        if divided and isinstance(left, Op) and not (token.spaced and not before.spaced):
            top, bottom, rest = show(left.left), show(left.right), show(right)
            rest = f"({rest})" if isinstance(right, Op) else rest
            raise MathtaleError(
                f"This can be read two ways. Write ({top}/{bottom})*{rest} or {top}/({bottom}*{rest}).",
                "ambiguous",
            )
        if before.text.isdigit() and token.text == "(" and _is_proper_fraction(right):
            raise _two_readings(Op("*", before.node or left, right), Op("+", before.node or left, right))
        return Op("*", left, right)

    def nested(self, rule: Callable[[], Node]) -> Node:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise too_deep()
        node = rule()
        self.depth -= 1
        return node

    def signed(self) -> Node:
        if self.peek().text not in ("+", "-"):
            return self.power()
        sign, node = self.take().text, self.nested(self.signed)
        if sign == "+":
            return node
        is_plain = isinstance(node, Num) and node.value > 0
        return Num(-node.value, node.notation) if isinstance(node, Num) and is_plain else Unary("-", node)

    def power(self) -> Node:
        node = self.atom()
        if self.peek().text == "%":
            self.take()
            node = _percent(node)
        if self.peek().text == "^":
            self.take()
            node = Op("^", node, self.nested(self.signed))
        return node

    def atom(self) -> Node:
        token = self.take()
        if token.node is not None:
            return token.node
        if token.text == "sqrt":
            return Unary("sqrt", self.nested(self.atom))
        if token.text == "\\frac":
            return Op("/", self.nested(self.atom), self.nested(self.atom))
        if token.text in OPENERS:
            node = self.nested(self.ratio)
            if self.take().text != OPENERS[token.text]:
                raise MathtaleError(f'The bracket "{token.text}" is not closed.', "syntax")
            return node
        place = "at the end" if token is _END else f"before {quote(token.text)}"
        raise MathtaleError(f"A number is missing {place}.", "syntax")


def _is_proper_fraction(node: Node) -> bool:
    match node:
        case Op("/", Num(top), Num(bottom)):
            return top.denominator == bottom.denominator == 1 and 0 < top < bottom
    return False
