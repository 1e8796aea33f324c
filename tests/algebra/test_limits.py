"""Input at each limit is solved, and input just past it is refused."""

from itertools import pairwise

import pytest

from mathtale.algebra import limits
from mathtale.algebra.parsing import parse
from mathtale.algebra.solving import solve
from mathtale.errors import MathtaleError

LETTERS = "abcdefghij"


def ring(n):
    """A nonlinear system of n unknowns in which no equation gives a value outright."""
    names = LETTERS[:n]
    return "; ".join(["a*b = 4", *(f"{one} = {other}" for one, other in pairwise(names))])


def roots(operations):
    """A sum of roots. Each root and each + is an operation, and so is the + of a whole number."""
    primes = [n for n in range(2, 200) if all(n % d for d in range(2, n))]
    return "+".join(f"√{p}" for p in primes[: (operations + 1) // 3]) + "+1" * ((operations + 1) % 3)


# For each limit: input of a given size, and words of the refusal.
INPUTS = {
    "MAX_LENGTH": (lambda n: "1 +".ljust(n - 1) + "2", "characters"),
    "MAX_NESTING": (lambda n: "(" * n + "1+2" + ")" * n, "nested too deeply"),
    "MAX_OPERATORS": (lambda n: "1" + "+1" * n, "operators"),
    "MAX_DIGITS": (lambda n: "9" * n + "+1", "too large"),
    "MAX_WORKING_DIGITS": (lambda n: f"9*10^{n - 1}", "too large"),
    "MAX_ROOT_DIGITS": (lambda n: f"sqrt(2*10^{n - 1})", "under a root"),
    "MAX_ROOT_INDEX": (lambda n: f"2^(1/{n})", "exponent is too fine"),
    "MAX_IRRATIONAL_OPERATIONS": (roots, "irrational value"),
    "MAX_DEGREE": (lambda n: f"x^{n} = x", "degree is too high"),
    "MAX_SYSTEM_DEGREE": (lambda n: "x^4 = y; y^2 = y" if n == 8 else "x^3 = y; y^3 = y", "multiply"),
    "MAX_COEFFICIENT_DIGITS": (lambda n: f"x*y = 1; x = {'9' * n}y", "coefficient"),
    "MAX_UNKNOWNS": (lambda n: "; ".join(f"{name} = 1+1" for name in LETTERS[:n]), "too many unknowns"),
    "MAX_EQUATIONS": (lambda n: "; ".join(["2x = 4"] * n), "too many equations"),
    "MAX_NONLINEAR_UNKNOWNS": (ring, "nonlinear system"),
}


def refusal(text):
    with pytest.raises(MathtaleError) as caught:
        solve(parse(text))
    assert caught.value.code == "limit"
    return str(caught.value)


@pytest.mark.parametrize("name", sorted({n for n in vars(limits) if n.startswith("MAX_")} - {"MAX_BITS"}))
def test_limit(name):
    make, words = INPUTS[name]
    limit = getattr(limits, name)
    assert solve(parse(make(limit)))
    message = refusal(make(limit + 1))
    assert words in message and str(limit) in message


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("-" * 400 + "1", "nested too deeply"),
        ("√" * 499 + "2", "nested too deeply"),
        ("1" + "^1" * 50, "nested too deeply"),
        ("2^2^2^2^2", "too large"),
        ("0.5^999999999", "too large"),
        ("pi^pi^pi^pi", "too large"),
        ("(" * 17 + "2*pi" + ")^4" * 17, "too large"),
        ("(" * 17 + "1+sqrt(2)" + ")^4" * 17, "too large"),
        ("(√2+√3+√5+√7+√11+√13+√17+pi)^4", "irrational value"),
        ("x^999999999999999999 = 1", "degree"),
        ("(√2*x + pi*x + √3 + √5 + √7 + √11)^8 = x", "degree"),
        ("x^4 + y^4 + z^4 = 3; x^3*y + z = 2; x*y*z^2 = 1", "degrees"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_short_input_that_would_take_long(text, words):
    assert words in refusal(text)
