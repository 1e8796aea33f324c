"""What people type: how it is read, or why it is refused."""

import json
from pathlib import Path

import pytest

from mathtale.algebra.parsing import parse
from mathtale.algebra.printing import show_system
from mathtale.algebra.solving import solve
from mathtale.algebra.values import show_value
from mathtale.errors import MathtaleError

LINES = (Path(__file__).parents[1] / "cases" / "spellings.jsonl").read_text(encoding="utf-8").splitlines()
CASES = [json.loads(line) for line in LINES]

# For each cause in the case file: the error's code, and words that its message must hold.
CAUSES = {
    "ambiguous: 9 or 1": ("ambiguous", "(6/2)*(1 + 2) or 6/(2*(1 + 2))"),
    "ambiguous: (1/2)x or 1/(2x)": ("ambiguous", "(1/2)*x or 1/(2*x)"),
    "ambiguous: decimal comma or list": ("ambiguous", "decimal comma"),
    "ambiguous: 100 or 80.25": ("ambiguous", "80*(1 + 25%)"),
    "division by zero": ("division-by-zero", "5/(3 - 3)"),
    "no solution: only candidate divides by zero": ("no-solution", "divides by zero"),
    "no solution": ("no-solution", "never equal"),
    "infinitely many solutions": ("many-solutions", "always equal"),
    "two unknowns, one equation": ("many-solutions", "2 unknowns need 2 equations"),
    "inconsistent system": ("no-solution", "inconsistent"),
    "no real solution": ("no-solution", "No real solution"),
    "false statement": ("false-statement", "is 7, which is not 8"),
    "inequality, not an equation": ("inequality", "inequality"),
    "unclosed bracket": ("syntax", "not closed"),
    "empty input": ("empty", "empty"),
    "number too large": ("limit", "too large"),
    "nested too deeply": ("limit", "nested too deeply"),
    "input too long": ("limit", "too long"),
    "Python code, never evaluate": ("syntax", "program code"),
    "markup, not math; escape when echoed": ("syntax", "markup"),
}


def cases(key):
    rows = [row for row in CASES if key in row]
    return [pytest.param(typed(row["input"]), row[key], id=ascii(row["input"])[:40]) for row in rows]


def typed(text):
    return text if isinstance(text, str) else "".join(part * times for part, times in text["repeat"])


def assert_refused(text, code, words):
    with pytest.raises(MathtaleError) as caught:
        solve(parse(text))
    message = str(caught.value)
    assert (caught.value.code, words in message) == (code, True), message
    assert message.isprintable() and len(message) < 200 and "<" not in message


@pytest.mark.parametrize(("text", "solution"), cases("solution"))
def test_case_gives_its_value(text, solution):
    assert {name: show_value(value) for name, value in solve(parse(text))[0].items()} == solution


@pytest.mark.parametrize(("text", "cause"), cases("refuse"))
def test_case_is_refused_with_its_cause(text, cause):
    assert_refused(text, *CAUSES[cause])


PLACEHOLDERS = {
    "N0 N1 * N2 -": "x = N0*N1 - N2",
    "N0*N1": "x = N0*N1",
    "x = (N_0 + N_1) / N_2": "x = (N_0 + N_1)/N_2",
    "* + number0 number1 number2": "x = (number0 + number1)*number2",
    "x=temp_a*(1-temp_b)": "x = temp_a*(1 - temp_b)",
    "N0*x + N1*y = N2; x + y = N3": "N0*x + N1*y = N2; x + y = N3",
}


@pytest.mark.parametrize("text", [row["input"] for row in CASES if "placeholders" in row])
def test_placeholders_are_not_unknowns(text):
    system = parse(text)
    assert show_system(system) == PLACEHOLDERS[text]
    assert len(system.slots) >= 2 and set(system.unknowns) <= {"x", "y"}


READINGS = [
    # signs and digits
    ("3＊4／2", "x = 3*4/2"),
    ("١٢ + ٣", "x = 12 + 3"),
    ("2**3", "x = 2^3"),
    ("2^3^2", "x = 2^(3^2)"),
    ("10--3", "x = 10 - (-3)"),
    ("SQRT(16)+1", "x = sqrt(16) + 1"),
    ("∛27 + 1", "x = 27^(1/3) + 1"),
    ("2πr = 10", "2*pi*r = 10"),
    ("3 x n = 12", "3*n = 12"),
    ("2x(x+4)=10", "2*x*(x + 4) = 10"),
    ("xy = 12; x + y = 7", "x*y = 12; x + y = 7"),
    ("x₁ + x₂ = 10; x₁ - x₂ = 2", "x1 + x2 = 10; x1 - x2 = 2"),
    ("0.3333333333333333*9", "x = 1/3*9"),
    # thousands
    ("1,234,567 + 1", "x = 1234567 + 1"),
    ("12 345 - 1\u202f200", "x = 12345 - 1200"),
    ("1'200 + 5", "x = 1200 + 5"),
    ("1 200/4", "x = 1200/4"),
    ("3 million + 2", "x = 3000000 + 2"),
    # fractions and percents
    ("6 ÷ 1 1/2", "x = 6/(3/2)"),
    ("1 125/500 + 1", "x = 5/4 + 1"),
    ("2 and a half + 3", "x = 5/2 + 3"),
    ("one half of 10", "x = 1/2*10"),
    ("two thirds of 12", "x = 2/3*12"),
    ("¹⁄₂ + ³⁄₄", "x = 1/2 + 3/4"),
    ("3/4 x = 6", "3/4*x = 6"),
    ("12½% of 80", "x = 12.5%*80"),
    ("12/25%", "x = 12/25%"),
    ("12 is 25% of what number?", "12 = 25%*x"),
    ("what percent of 50 is 12", "x%*50 = 12"),
    # money, units and labels
    ("$1,200 + $350", "x = 1200 + 350"),
    ("50¢ + 25¢", "x = 50 + 25"),
    ("20 dollars - 5 dollars", "x = 20 - 5"),
    ("1 apple + 5 apples = ?", "x = 1 + 5"),
    ("3 + 4 = 7 apples", "x = 3 + 4"),
    ("3 apples + x = 8 apples", "3 + x = 8"),
    ("24 cookies / 6 kids", "x = 24/6"),
    ("60 km/h * 3 h", "x = 60*3"),
    ("12 cm x 4 cm", "x = 12*4"),
    ("3 cm² + 4 cm²", "x = 3 + 4"),
    ("3 kg + 2 kg = x kg", "3 + 2 = x"),
    ("12个÷4=3个", "x = 12/4"),
    # the same words as unknowns
    ("5 m + 3 m = 16", "5*m + 3*m = 16"),
    ("4 boxes = 24", "4*boxes = 24"),
    ("2 cats + 3 dogs = 8; 4 cats + 1 dogs = 6", "2*cats + 3*dogs = 8; 4*cats + 1*dogs = 6"),
    ("鸡+兔=35; 2鸡+4兔=94", "鸡 + 兔 = 35; 2*鸡 + 4*兔 = 94"),
    # blanks, and what surrounds an equation
    ("3*8+5=？", "x = 3*8 + 5"),
    ("3*8+5 = ??", "x = 3*8 + 5"),
    ("3*8+5 = …", "x = 3*8 + 5"),
    ("x+y=10, x-y=2, x=?, y=?", "x + y = 10; x - y = 2"),
    ("□ + △ = 10; □ - △ = 2", "a + b = 10; a - b = 2"),
    ("1. 3*8+5", "x = 3*8 + 5"),
    ("(a) 3*8+5", "x = 3*8 + 5"),
    ("Question 3: x+3=5", "x + 3 = 5"),
    ("(3) x 4", "x = 3*4"),
    ("(3) times 4", "x = 3*4"),
    ("x = 3*8+5 = 24+5 = 29", "x = 3*8 + 5"),
    ("17 ÷ 5 = ? R ?", "17/5 = x R remainder"),
    ("x ÷ 5 = 3 r2", "(x - 2)/5 = 3"),
    # systems
    ("x+y=10 & x-y=2", "x + y = 10; x - y = 2"),
    ("x+y=10 ① x-y=2 ②", "x + y = 10; x - y = 2"),
    ("['x+y=10', 'x-y=2']", "x + y = 10; x - y = 2"),
    ("x + y = 3x - y = 8", "x + y = 3*x - y; 3*x - y = 8"),
    # LaTeX
    (r"2\frac{1}{2} + 1", "x = 5/2 + 1"),
    (r"\dfrac{x+1}{2} = 4", "(x + 1)/2 = 4"),
    (r"\sqrt{16} + \sqrt[3]{27}", "x = sqrt(16) + 27^(1/3)"),
    (r"\$4.50 \times 3", "x = 4.50*3"),
    (r"x_{1}^{2} = 49", "x_1^2 = 49"),
    (r"\boxed{} + 3 = 5", "x + 3 = 5"),
    (r"\begin{aligned} x+y &= 10 \\ x-y &= 2 \end{aligned}", "x + y = 10; x - y = 2"),
    # prefix, postfix and placeholders
    ("12 345 +", "x = 12 + 345"),
    ("- 500 120", "x = 500 - 120"),
    ("x = + N0 N1", "x = N0 + N1"),
    ("N0xN1", "x = N0*N1"),
]


@pytest.mark.parametrize(("text", "reading"), READINGS)
def test_reading(text, reading):
    assert show_system(parse(text)) == reading


@pytest.mark.parametrize("text", ["$20 - 3", "20€ - 3", "20 dollars - 3"])
def test_money_is_remembered(text):
    assert parse(text).equations[0].right.left.notation == "money"


REFUSALS = [
    ("x + y = 10 x - y = 2", "ambiguous", "Put ; between equations"),
    ("x+y=5,100x+y=203", "ambiguous", "Put ; between equations"),
    ("1.200,50 + 3", "ambiguous", "decimal comma"),
    ("2(1/2)", "ambiguous", "2*(1/2) or 2 + 1/2"),
    ("1/2% of 200", "ambiguous", "(1/2)% or 1/0.02"),
    ("0.(3)*3", "ambiguous", "repeating decimal"),
    ("5 kg + 300 g", "ambiguous", '"g" and "kg" are different units'),
    ("60 mph * 30 minutes", "ambiguous", "different units"),
    ("$1.25 + 50¢", "ambiguous", "different units"),
    ("3 tens + 4 ones", "syntax", "has an unknown"),
    ("2 dozen + 3", "syntax", "has an unknown"),
    ("a*b + c", "syntax", "write N0, N1"),
    ("3 5/4 + 1", "syntax", "not a mixed number"),
    ("17 % 5", "syntax", "For a remainder"),
    ("+N0 N1", "syntax", "A sign is missing"),
    ("3 + 4 *", "syntax", "missing at the end"),
    ("3 + 4)", "syntax", "never opened"),
    ("5! + 1", "syntax", '"!" cannot be part'),
    ("sin(30)", "syntax", '"sin" is not supported'),
    (r"\sum{3} + 1", "syntax", r'"\sum" is not supported'),
    ("2x = 10 => x = 5", "syntax", "arrow"),
    ("3+4; 5+6", "syntax", "one problem at a time"),
    ("12÷x=3".encode("cp1252").decode("gb18030"), "syntax", "UTF-8"),
    ("17 ÷ 5 = 3 R 1", "false-statement", "is 3 R 2"),
    ("x ÷ 5 = 3 R 7", "false-statement", "not less than the divisor"),
    ("1/3 = 0.33", "false-statement", "1/3 is not 0.33"),
]


@pytest.mark.parametrize(("text", "code", "words"), REFUSALS)
def test_refusal(text, code, words):
    assert_refused(text, code, words)


def test_a_printed_remainder_reads_back():
    system = parse("17/5 = ? R ?")
    assert parse(show_system(system)) == system
