"""Masking numbers, and aligning equations with them."""

import pytest

from mathtale import MathtaleError
from mathtale.algebra.equivalence import equivalent
from mathtale.algebra.parsing import parse
from mathtale.banks.dialects import from_steps, read_equation
from mathtale.banks.masking import mask
from mathtale.banks.postfix import postfix, system_of
from mathtale.banks.tokens import capitals, detokenize, tokenize


@pytest.mark.parametrize(
    ("text", "equation", "words", "tokens"),
    [
        ("5 loose, 3 bags of 8.", "3*8+5", "N0 loose , N1 bags of N2 .", "N1 N2 * N0 +"),
        ("4 bags of 4, and 4.", "x = 4*4+4", "N0 bags of N1 , and N2 .", "N0 N1 * N2 +"),
        ("80 less 1/4 of it", "80-80*(1/4)", "N0 less N1 of it", "N0 N0 N1 * -"),
        ("3/4 of 48", "48*3/4", "N0 / N1 of N2", "N2 N0 * N1 /"),
        ("½ of 1,200", "1200*0.5", "N0 of N1", "N1 N0 *"),
        ("2 1/2 cups and 1", "2.5+1", "N0 cups and N1", "N0 N1 +"),
        ("$80, 25 % off", "80*(1-25*0.01)", "$ N0 , N1 off", "N0 1 N1 - *"),
        ("0.3333333333333333 of 9", "0.3333333333333333*9.0", "N0 of N1", "N0 N1 *"),
        ("7 pens at 30 cents", "7*0.30", "N0 pens at N1 cents", "N0 N1 100 / *"),
        ("Twenty-one hens, two farms, 4 go", "21-4", "N0 hens , two farms , N1 go", "N0 N1 -"),
        ("3 hours in minutes", "3*60", "N0 hours in minutes", "N0 60 *"),
        ("from -5 up 8", "-5+8", "from - N0 up N1", "N0 neg N1 +"),
        ("has number1 and number0", "number0-number1", "has N0 and N1", "N1 N0 -"),
        ("sum 9, gap 3", "m+n=9; m-n=3", "sum N0 , gap N1", "x y + N0 = x y - N1 ="),
        ("Zoe\u0308 has 7 and 2", "7+2", "Zoë has N0 and N1", "N0 N1 +"),
        ("7 left 12", "x-7=12", "N0 left N1", "x N0 - N1 ="),
        ("运来３车，卖(1/4)", "x=3*(1-(1/4))", "运 来 N0 车 ， 卖 N1", "N0 1 N1 - *"),
        ("长2(1/2)米宽4米", "x=2(1/2)*4", "长 N0 米 宽 N1 米", "N0 N1 *"),
    ],
)
def test_mask(text, equation, words, tokens):
    example = mask(text, read_equation(equation))
    assert (" ".join(example.words), " ".join(example.equation)) == (words, tokens)


@pytest.mark.parametrize(
    ("text", "equation", "missing"),
    [("3 bags of 8", "3*12", "12"), ("3 bags of 8", "3*7", "7"), ("N0 bags", "N0*N1", "N1")],
)
def test_a_number_that_the_text_lacks_is_named(text, equation, missing):
    with pytest.raises(MathtaleError, match=f"uses {missing}, which is not in the text"):
        mask(text, parse(equation))


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("unkn: x;y\r\nequ: x + 3 = y\r\nequ: 2*y = 5*x", "x+3=y; 2y=5x"),
        ("x:The longer piece; y:The shorter piece; x+y=8; x=y+2", "x+y=8; x=y+2"),
        ("divide(add(3, const_100), multiply(const_0_25, sqrt(16)))", "(3+100)/(0.25*sqrt(16))"),
        ("subtract(9, subtract(4, negate(3)))", "9-(4-(-(3)))"),
        ("x=[3+4]*1((2)/(5))", "(3+4)*1.4"),
    ],
)
def test_dialects(theirs, ours):
    assert equivalent(read_equation(theirs), parse(ours))


def test_worked_steps_become_one_expression():
    solution = "She keeps <<20-6=14>>14, worth $<<14*1,500=21000>>21,000.\n#### 21,000"
    assert from_steps(solution) == ("(20-6)*1500", " 21,000")


@pytest.mark.parametrize("equation", ["N0*(1-N1)", "x+y=N0; x^2-y=N1", "sqrt(N0)*pi", "-N0+2.5"])
def test_postfix_reads_back(equation):
    assert system_of(postfix(parse(equation))) == parse(equation)


@pytest.mark.parametrize("tokens", ["", "N0 +", "N0 N1", "N0 apple +", "x N0 = N1", "1/0"])
def test_tokens_that_are_no_equation(tokens):
    assert system_of(tokens.split()) is None


def test_a_text_gets_back_its_capitals_and_spaces():
    text = "Ana's dog, Rex, costs $N0. She didn't pay Bo (yet). How much is a half-price dog?"
    words = tokenize(text)
    forms = capitals([words, tokenize("Is she how old?")]) | {"N0": "5"}
    assert detokenize([w if w == "N0" else w.lower() for w in words], forms, "en") == text.replace("N0", "5")
