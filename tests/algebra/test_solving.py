"""Exact solving."""

import json
from pathlib import Path

import pytest

from mathtale.algebra.parsing import parse
from mathtale.algebra.printing import show
from mathtale.algebra.solving import solve
from mathtale.algebra.undoing import undo
from mathtale.algebra.values import show_value
from mathtale.errors import MathtaleError

LINES = (Path(__file__).parents[1] / "cases" / "requests.jsonl").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("row", [json.loads(line) for line in LINES], ids=lambda row: row["id"])
def test_first_solution_is_the_one_a_story_means(row):
    first = solve(parse(row["equation"]))[0]
    assert {name: show_value(value) for name, value in first.items()} == row["solution"]


@pytest.mark.parametrize(
    ("text", "solutions"),
    [
        ("-3^2", ["-9"]),
        ("(-8)^(1/3)", ["-2"]),
        ("2^-2", ["1/4"]),
        ("sqrt(50)", ["5*sqrt(2)"]),
        ("2√3 * √3", ["6"]),
        ("pi*5^2", ["25*pi"]),
        ("sqrt(3 + 2*sqrt(2)) - sqrt(2) - 1", ["0"]),
        ("1/(pi/10^60)*pi/10^59", ["10"]),
        ("x^2 - 6x + 9 = 0", ["3"]),
        ("x^2 = 2", ["sqrt(2)", "-sqrt(2)"]),
        ("x^2 - 2x = 1", ["1 + sqrt(2)", "1 - sqrt(2)"]),
        ("x^3 = 2", ["2^(1/3)"]),
        ("x^3 - 6x^2 + 11x - 6 = 0", ["3", "2", "1"]),
        ("x^4 - 5x^2 + 4 = 0", ["2", "1", "-1", "-2"]),
        ("60/x - 60/(x + 5) = 1", ["15", "-20"]),
        ("x^2/(x - 1) = 1/(x - 1)", ["-1"]),
        ("sqrt(x + 7) = x - 5", ["9"]),
        ("sqrt(x) + sqrt(x + 5) = 5", ["4"]),
        ("2*pi*r = 10", ["5/pi"]),
        ("pi*r^2 = 25*pi", ["5", "-5"]),
        ("2^x = 1024", ["10"]),
        ("2^x = 10", ["log(10)/log(2)"]),
        ("2^(x + 1) = 4^x", ["1"]),
        ("x + y = 3; x - y = 1; 2x = 4", ["2, 1"]),
        ("x*y = 12; x + y = 7", ["4, 3", "3, 4"]),
        ("x^2 + y^2 = 25; x*y = 12", ["4, 3", "3, 4", "-3, -4", "-4, -3"]),
        ("1/x + 1/y = 1/6; 1/y + 1/z = 1/10; 1/x + 1/z = 2/15", ["10, 15, 30"]),
        ("A = pi*r^2; r = 5", ["25*pi, 5"]),
        ("a*b = 6; b*c = 12; c*d = 20; d = 5", ["2, 3, 4, 5"]),
        ("x^2 = 4; x^3 = 8", ["2"]),
    ],
)
def test_all_real_solutions_in_order(text, solutions):
    assert [", ".join(map(show_value, found.values())) for found in solve(parse(text))] == solutions


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("sqrt(-4)", "no-solution"),
        ("sqrt(x) = -2", "no-solution"),
        ("x^4 + x + 1 = 0", "no-solution"),
        ("x^2 = 4; x = 3", "no-solution"),
        ("x*y = 1; x*y = 2", "no-solution"),
        ("x = pi/10^60; x = 0", "no-solution"),
        ("x + y = 2; 2x + 2y = 4", "many-solutions"),
        ("x*y = 6; 2*x*y = 12", "many-solutions"),
        ("0*sqrt(x) = 0", "many-solutions"),
        ("0^0", "division-by-zero"),
        ("1/(x - x) = 2", "division-by-zero"),
        ("pi/(x - x) = x", "division-by-zero"),
        ("x^x = 27", "unsolved"),
        ("x^3 + x + 1 = 0", "unsolved"),
    ],
)
def test_no_single_exact_answer(text, code):
    with pytest.raises(MathtaleError) as caught:
        solve(parse(text))
    assert caught.value.code == code


@pytest.mark.parametrize(
    ("text", "step"),
    [
        ("x + 3 = 10", "x = 10 - 3"),
        ("20 - x = 8", "x = 20 - 8"),
        ("4*(x + 1) = 12", "x + 1 = 12/4"),
        ("72/x = 8", "x = 72/8"),
        ("x% = 0.3", "x = 0.3*100"),
    ],
)
def test_undoing_one_operation(text, step):
    assert " = ".join(map(show, undo(*parse(text).sides))) == step
