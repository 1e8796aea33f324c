import re
from fractions import Fraction

import pytest
import sets
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st
from test_steps import value

import mathtale
from mathtale.algebra.limits import MAX_EQUATIONS

REQUESTS = [row for row in sets.requests() if sets.scope(row["equation"]) == "out"]


def one(equation, topic=None, **options):
    (problem,) = mathtale.generate(equation, topic=topic, seed=1, **options)
    return problem


def structures(equation, topic=None):
    return {problem.structure for problem in mathtale.generate(equation, topic=topic, n=5, seed=1)}


@pytest.mark.parametrize("row", REQUESTS, ids=lambda row: row["id"])
def test_a_request_gets_a_story_with_its_solution(row):
    problem = one(row["equation"], row["topic"])
    assert (problem.style, problem.solution) == ("story", row["solution"])
    assert {answer.name: answer.exact for answer in problem.answers} == row["solution"]


@pytest.mark.parametrize(
    ("equation", "topic", "family"),
    [
        ("x+y=25; x-y=7", None, "total-and-difference"),
        ("x+y=120; 8x+5y=780", "tickets", "tickets"),
        ("d+q=30; 0.10d+0.25q=5.25", "coins", "coins"),
        ("x+y=9; 2x+4y=26", "hens, rabbits", "legs"),
        ("3x+2y=13; 2x+5y=16", None, "two-purchases"),
        ("x+y=10; 0.2x+0.5y=0.32*10", "mixture", "mixture"),
        ("x+y=2400; 0.09x+0.06y=189", "interest", "interest"),
        ("15+4x=35+2x", "membership", "two-plans"),
        ("120+2x=5x", "break even", "break-even"),
        ("40+x=3(10+x)", "ages", "ages"),
        ("x+(x+1)+(x+2)=72", None, "consecutive"),
        ("x+y=14; 10y+x=10x+y+18", "digits", "digits"),
        ("x+y+z=180; y=2x; z=x+20", "angles", "three-angles"),
        ("4*6+7x=5(6+x)", "average", "average-price"),
        ("65x+85x=450", "cars", "meeting"),
        ("60x=40(x+2)", "cars", "head-start"),
        ("2(b+c)=24; 3(b-c)=24", "river", "wind-and-current"),
        ("24/(x+2)=16/(x-2)", "river", "wind-and-current"),
        ("x/6+x/3=1", None, "work"),
        ("x^2+5x-84=0", "garden", "rectangle"),
        ("(10+2x)(6+2x)=140", None, "border"),
        ("x^2=6^2+8^2", "ladder", "right-triangle"),
        ("n(n-1)/2=28", "chess", "handshakes"),
        ("-16t^2+32t+48=0", None, "thrown-object"),
        ("1500(1+x)^2=2160", None, "growth"),
        ("450(1-x)^2=288", None, "decay"),
        ("3*2^x=96", None, "doubling"),
    ],
)
def test_each_family_is_found(equation, topic, family):
    assert family in structures(equation, topic)


@pytest.mark.parametrize(
    "equation",
    [
        "x - 8 = 2(y - 8); x = y + 20",
        "a = b + 20; 2(b - 8) = a - 8",
        "m - 2*n = 8 - 2*8; m - n = 20",
        "20 + q = p; 2*8 - 8 = 2*q - p",
    ],
)
def test_matching_survives_names_order_sides_and_normal_forms(equation):
    problem = one(equation, "ages")
    assert problem.structure == "ages"
    assert sorted(re.findall(r"\d+|twice", problem.text)) == ["20", "8", "twice"]
    assert sorted(problem.solution.values()) == ["28", "48"]


def test_two_topics_become_the_two_unknowns():
    problem = one("y = 3x; x + y = 48", "dragons, unicorns")
    assert sorted(answer.unit for answer in problem.answers) == ["dragon", "unicorn"]


def test_legs_that_no_animal_has_are_told_otherwise():
    for problem in mathtale.generate("x+y=9; 3x+5y=35", topic="hens, rabbits", n=5, seed=1):
        assert "leg" not in problem.text
        assert {"3", "5", "9", "35"} <= set(re.findall(r"\d+", problem.text))


def test_only_what_is_asked_for_is_answered():
    problem = one("x + y = 25; x - y = 7", ask="y")
    assert problem.solution == {"x": "16", "y": "9"}
    assert [(answer.name, answer.exact) for answer in problem.answers] == [("y", "9")]
    assert ", and" not in problem.text.rpartition(". ")[2]


def test_a_negative_root_is_ruled_out_in_the_steps():
    problem = one("x^2 + 5x - 84 = 0")
    assert problem.solution == {"x": "7"}
    assert "(x - 7)*(x + 12) = 0" in [step.equation for step in problem.steps]
    assert any("-12" in step.text and "negative" in step.text for step in problem.steps)


def test_two_possible_roots_need_words_that_choose():
    problem = one("-16t^2 + 64t = 48")
    assert (problem.solution, "first" in problem.text) == ({"t": "1"}, True)
    for problem in mathtale.generate("(40 - x)(20 + 2x) = 1200", n=3, seed=1):
        assert (problem.solution, "smallest" in problem.text) == ({"x": "10"}, True)


def test_an_irrational_answer_is_exact_and_the_question_says_how_to_round():
    problem = one("x^2 = 5^2 + 7^2")
    assert problem.answers[0].exact == "sqrt(74)"
    assert problem.text.endswith("Round to the nearest hundredth.")
    assert problem.answer.startswith("about 8.6")


def test_one_rule_is_not_stated_twice_with_different_numbers():
    for problem in mathtale.generate("19x - y = 112; 18x - 2y = 104", topic="quiz", n=5, seed=1):
        assert problem.text.count("right answer earns") < 2


@pytest.mark.parametrize("equation", ["N0*x+N1*y=N2; x+y=N3", "N0*x+N1=N2*x+N3", "x*(x+N0)=N1"])
def test_placeholders_give_tidy_answers(equation):
    for problem in mathtale.generate(equation, n=4, seed=1):
        assert problem.style == "story"
        assert all(int(exact) > 0 for exact in problem.solution.values())


@pytest.mark.parametrize(
    ("equation", "code"),
    [("x+y=3; x+y=4", "no-solution"), ("x+y=3; 2x+2y=6", "many-solutions"), ("2x+3<9", "inequality")],
)
def test_what_has_no_one_answer_is_refused(equation, code):
    with pytest.raises(mathtale.MathtaleError) as raised:
        one(equation)
    assert raised.value.code == code


sizes = st.integers(1, 9)
signed = st.integers(-9, 9).filter(bool)


@settings(
    max_examples=40, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(sizes, signed, sizes, signed, st.integers(2, 30), st.integers(2, 30))
def test_every_line_of_a_system_is_true(a, b, c, d, x, y):
    assume(a * d != b * c)
    problem = one(f"{a}x + ({b})y = {a * x + b * y}; {c}x + ({d})y = {c * x + d * y}")
    assert problem.solution == {"x": str(x), "y": str(y)}
    assert problem.steps[0].text.startswith("Let x be")
    assert sum(step.text == "Check" for step in problem.steps) == 2
    for step in problem.steps:
        left, right = step.equation.replace("x", f"({x})").replace("y", f"({y})").split(" = ")
        assert value(left) == value(right), step
    assert [Fraction(step.equation[4:]) for step in problem.steps[-2:]] == [x, y]


def test_the_angles_of_a_triangle_add_up():
    assert "three-angles" not in structures("z = x + 14; x = y + 24; z = 1.4x", "angles, triangle")


def test_the_largest_system_allowed_has_steps():
    equations = [f"{k}*x + y = {3 * k + 4}" for k in range(1, MAX_EQUATIONS + 1)]
    (problem,) = mathtale.generate("; ".join(equations), seed=1)
    assert problem.solution == {"x": "3", "y": "4"}
    assert "The twelfth equation" in [step.text for step in problem.steps]


def test_a_question_for_one_unknown_stands_alone():
    problems = mathtale.generate("y = 35 + 2x; y = 20 + 5x", topic="reading", ask="y", n=12, seed=1)
    texts = [problem.text for problem in problems if problem.structure == "catching-up"]
    assert texts and all("when they match" in text for text in texts)
