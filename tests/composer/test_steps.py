"""Whatever the equation: every step is true, the last one reaches the key, and the numbers are all told."""

import ast
import operator
import re
from fractions import Fraction

from hypothesis import HealthCheck, assume, example, given, settings
from hypothesis import strategies as st

import mathtale

_OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}
QUICK = settings(
    max_examples=120, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)


def value(text):
    """Arithmetic by Python's own grammar, so that the product does not check itself."""
    text = re.sub(r"([\d.]+)%", r"(\1/100)", text)
    text = re.sub(r"(\d+) (\d+/\d+)", r"(\1+\2)", text).strip()

    def walk(node):
        if isinstance(node, ast.Constant):
            return Fraction(ast.get_source_segment(text, node))
        if isinstance(node, ast.UnaryOp):
            return -walk(node.operand)
        return _OPERATORS[type(node.op)](walk(node.left), walk(node.right))

    return walk(ast.parse(text, mode="eval").body)


numbers = st.one_of(
    st.integers(2, 12).map(str),
    st.integers(13, 400).map(str),
    st.sampled_from(["0.5", "2.25", "4.80", "(1/3)", "(3/4)", "20%", "(-6)"]),
)
expressions = st.recursive(
    numbers, lambda parts: st.builds("({} {} {})".format, parts, st.sampled_from("+-*/"), parts), max_leaves=5
).filter(lambda text: " " in text)


def told(expression, **options):
    try:
        return mathtale.generate(expression, seed=1, **options)[0]
    except mathtale.MathtaleError as error:
        assume(error.code != "ambiguous")  # 2 + 20%
        raise


def check(problem, key):
    assert Fraction(problem.solution["x"]) == key
    equations = [step.equation.replace("x", f"({key})") for step in problem.steps]
    for equation in equations:
        left, right = equation.split(" = ")
        assert value(left) == value(right), problem
    assert value(equations[-1].split(" = ")[1]) == key, problem
    assert problem.text.count("?") == 1
    assert not re.search(r"[{}<>]|  | [,.?](?!\d)|\b(\w+) \1\b(?<!had had)", problem.text), problem.text


@QUICK
@given(expressions, st.sampled_from([None, "bakery", "Zorblax", "owls", "Priya"]))
@example("((2 - 3) / 3)", None)
def test_working_up(expression, topic):
    try:
        key = value(expression)
    except ZeroDivisionError:
        assume(False)
    check(told(expression, topic=topic), key)


@QUICK
@given(expressions, st.data())
def test_working_back_to_an_unknown(expression, data):
    places = list(re.finditer(r"(?<![\d./-])\d+(?![\d./%])", expression))
    assume(places)
    place = data.draw(st.sampled_from(places))
    hidden = f"{expression[: place.start()]}x{expression[place.end() :]}"
    try:
        problem = mathtale.generate(f"{hidden} = {value(expression)}", seed=1)[0]
    except (ZeroDivisionError, mathtale.MathtaleError) as error:
        assume(
            isinstance(error, mathtale.MathtaleError)
            and error.code not in ("many-solutions", "limit", "ambiguous")
        )
        raise
    check(problem, int(place[0]))
