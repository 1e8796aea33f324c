"""The ways in which the public sets write an equation, each turned into ours."""

import re
from fractions import Fraction

from mathtale.algebra.parsing import parse
from mathtale.algebra.printing import show_number
from mathtale.algebra.tree import Num, System
from mathtale.cells import bad_row
from mathtale.errors import quote

_MATHQA = {
    "add": "({}+{})",
    "subtract": "({}-{})",
    "multiply": "({}*{})",
    "divide": "({}/{})",
    "power": "({}^{})",
    "speed": "({}/{})",
    "sqrt": "sqrt({})",
    "negate": "(-{})",
    "inverse": "(1/{})",
    "rectangle_area": "({}*{})",
    "rectangle_perimeter": "(2*({}+{}))",
    "triangle_area": "({}*{}/2)",
    "square_area": "({}^2)",
    "square_perimeter": "(4*{})",
    "circle_area": "(pi*{}^2)",
    "circumface": "(2*pi*{})",
    "volume_cube": "({}^3)",
    "volume_rectangular_prism": "({}*{}*{})",
}
_CALL = re.compile(r"([a-z_]+)\(([^()]*)\)")
_CALLS = re.compile(r"[a-z_]{3,}\([\w\s.,()-]*\)")
_STEP = re.compile(r"<<([^<>=]*)=([^<>=]*)>>")
_NUMBER = re.compile(r"\d*\.\d+|\d+")
_MAX_LENGTH = 2000  # of an equation before it is turned into ours


def read_equation(equation: str) -> System:
    if len(equation) <= _MAX_LENGTH:
        equation = _from_calls(equation) if _CALLS.fullmatch(equation) else equation
        equation = re.sub(r"(?is)\bunkn:.*?(?=equ:)|\bequ:|\b[a-z]:\s*[A-Za-z]{2}[^;]*", ";", equation)
        equation = re.sub(r"(?<=\d)\(\((\d+)\)/\((\d+)\)\)|(?<=\d)\((\d+)/(\d+)\)", _mixed, equation)
    return parse("; ".join(filter(str.strip, re.split(r"[;\r\n]", equation))))


def _mixed(found: re.Match[str]) -> str:
    """Math23K writes 2 1/2 as 2(1/2). An improper fraction is left for the parser to question."""
    over, under = found[1] or found[3], found[2] or found[4]
    return f" {over}/{under}" if int(over) < int(under) else found[0]


def _from_calls(formula: str) -> str:
    """MathQA's add(multiply(3, 8), const_5)."""
    formula = re.sub(r"const_(\w+)", lambda found: found[1].replace("_", "."), formula)

    def infix(call: re.Match[str]) -> str:
        parts, pattern = [f"[{part.strip()}]" for part in call[2].split(",")], _MATHQA.get(call[1], "")
        if pattern.count("{}") != len(parts):
            raise bad_row(f"The equation uses {quote(call[1])}, which is not an operation of ours.")
        parts = [re.sub(r"^\[([\w.]+|\[.*\])\]$", r"\1", part) for part in parts]
        return pattern.format(*parts).replace("(", "[").replace(")", "]")

    while _CALL.search(formula):
        formula = _CALL.sub(infix, formula)
    return formula.replace("[", "(").replace("]", ")")


def has_steps(solution: str) -> bool:
    return "####" in solution


def from_steps(solution: str) -> tuple[str, str]:
    """GSM8K's steps as one expression, with each result replaced by its working; and the answer."""
    workings: dict[str, str] = {}
    expression = ""
    for working, result in _STEP.findall(solution.replace(",", "")):
        expression = _NUMBER.sub(lambda found: workings.get(_key(found[0]), found[0]), working)
        if len(expression) > _MAX_LENGTH:
            break
        if _NUMBER.fullmatch(result) and not _NUMBER.fullmatch(working):
            workings[_key(result)] = f"({expression})"
    if not expression:
        raise bad_row("The solution has no step marked <<like=this>>.")
    return expression, solution.rpartition("####")[2]


def _key(digits: str) -> str:
    return show_number(Num(Fraction(digits[:40])))
