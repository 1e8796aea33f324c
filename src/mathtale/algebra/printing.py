"""Trees as text that reads back as the same tree."""

from fractions import Fraction

from mathtale.algebra.tree import Node, Num, Op, Pi, Slot, System, Unary, Var

_BINDING = {":": 0, "+": 1, "-": 1, "*": 2, "/": 2, "//": 2, "^": 4}
_SIGN, _ATOM = 3, 5


def decimal_places(value: Fraction) -> int | None:
    """How many places the decimal has, or None if it never ends."""
    rest, places = value.denominator, 0
    while rest % 10 == 0:
        rest, places = rest // 10, places + 1
    for prime in (2, 5):
        while rest % prime == 0:
            rest, places = rest // prime, places + 1
    return places if rest == 1 else None


def decimal(value: Fraction, places: int, separator: str = "") -> str:
    """The value to so many places, with halves rounded away from zero as in school."""
    whole, part = divmod(int(abs(value) * 10**places + Fraction(1, 2)), 10**places)
    sign = "-" if value < 0 and (whole or part) else ""
    return f"{sign}{whole:{separator}}" + (f".{part:0{places}}" if places else "")


def show_number(num: Num) -> str:
    value = num.value * 100 if num.notation == "percent" else num.value
    places = decimal_places(value)
    if places is None or num.notation == "fraction":
        return f"({value})%" if num.notation == "percent" else str(value)
    if num.notation == "money" and places == 1:
        places = 2
    return decimal(value, places) + ("%" if num.notation == "percent" else "")


def show(node: Node) -> str:
    return _show(node)[0]


def show_system(system: System) -> str:
    if division := system.division:
        left = show(system.equations[0].left)
        return f"{show(Op('/', division.left, division.right))} = {left} R remainder"
    return "; ".join(f"{show(e.left)} = {show(e.right)}" for e in system.equations)


def _show(node: Node) -> tuple[str, int]:
    """The text, and how tightly its outermost operator binds."""
    match node:
        case Num():
            text = show_number(node)
            if "/" in text and "%" not in text:
                return text, _BINDING["/"]
            return text, _SIGN if node.value < 0 else _ATOM
        case Var() | Slot():
            return node.name, _ATOM
        case Pi():
            return "pi", _ATOM
        case Unary("sqrt", inner):
            return f"sqrt({show(inner)})", _ATOM
        case Unary("%", inner):
            return _operand(inner, _ATOM) + "%", _ATOM
        case Unary(_, inner):
            return "-" + _operand(inner, _BINDING["^"]), _SIGN
        case Op(op, left, right):
            binding = _BINDING[op]
            first = _operand(left, _ATOM if op == "^" else max(binding, 1))
            second = _operand(right, binding + 1)
            if second.startswith("-"):
                second = f"({second})"
            if op == "/" and "/" in first and not first.endswith(")") and "/" in second:
                first = f"({first})"  # (3/4)/(1/8) reads better than 3/4/(1/8)
            return (f"{first} {op} {second}" if op in "+-" else f"{first}{op}{second}"), binding


def _operand(node: Node, binding: int) -> str:
    text, own = _show(node)
    return text if own >= binding else f"({text})"
