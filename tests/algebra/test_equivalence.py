"""The same mathematics, against only the same answer."""

import pytest

from mathtale.algebra.equivalence import equivalent
from mathtale.algebra.parsing import parse

SAME = [
    ("3*8 + 5", "5 + 8*3"),
    ("3*8 + 5", "n - 5 = 3*8"),
    ("7 + x = 12", "12 - 7"),
    ("4*(6 + 3)", "4*6 + 4*3"),
    ("100 - 35 - 28", "100 - (35 + 28)"),
    ("10 + (-3)", "10 - 3"),
    ("2*(12 + 7)", "12 + 12 + 7 + 7"),
    ("25%*80", "80*25/100"),
    ("25%*80", "0.25*80"),
    ("60*(1 - 15%)", "60 - 60*0.15"),
    ("3/4*28", "0.75*28"),
    ("80/4", "1/4*80"),
    ("1 1/2 * 6", "1.5*6"),
    ("3:4 = x:20", "20*3/4"),
    ("x + y = 25; x - y = 7", "a = b + 7; b + a = 25"),
    ("x(x + 3) = 54", "x^2 + 3x - 54 = 0"),
    ("2x^2 = 18", "x^2 + x^2 = 18"),
    ("pi*5^2", "5*5*pi"),
    ("27^(1/3) + 3", "3 + 27^(1/3)"),
    ("x^3 + 5x = 18", "18 = x(x^2 + 5)"),
    ("17/5 = ? R ?", "17 ÷ 5 = 3 R 2"),
    ("N0*N1 + N2", "N2 + N1*N0"),
]
DIFFERENT = [
    ("3*8 + 5", "3*8 - 5"),
    ("3*8 + 5", "24 + 5"),
    ("3*8 + 5", "3*(8 + 5)"),
    ("2 + 2", "2*2"),
    ("6 - 3", "3*1"),
    ("12/4", "4/12"),
    ("25%*80", "80 - 60"),
    ("x + y = 25; x - y = 7", "x + y = 25; x = 16"),
    ("x^2 = 49", "x = 49/7"),
    ("x + 1 = x + 2", "x^2 + 4 = 0"),
    ("17/5 = ? R ?", "32/10 = ? R ?"),
    ("17/5 = ? R ?", "17/5"),
    ("N0 - N1", "N1 - N0"),
]


@pytest.mark.parametrize(
    ("one", "other", "expected"), [*((*pair, True) for pair in SAME), *((*pair, False) for pair in DIFFERENT)]
)
def test_equivalence_either_way_round(one, other, expected):
    assert equivalent(parse(one), parse(other)) is expected
    assert equivalent(parse(other), parse(one)) is expected
