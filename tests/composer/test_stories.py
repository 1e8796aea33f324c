import json
import re
from pathlib import Path

import pytest
import sets
import variety

import mathtale

REQUESTS = [row for row in sets.requests() if sets.scope(row["equation"]) == "in"]


@pytest.mark.parametrize("row", REQUESTS, ids=lambda row: row["id"])
def test_a_request_gets_a_story_with_its_solution(row):
    (problem,) = mathtale.generate(row["equation"], topic=row["topic"], seed=1)
    assert (problem.style, problem.assurance) == ("story", "constructed")
    assert problem.solution == row["solution"]


@pytest.mark.parametrize(
    ("equations", "situation"),
    [
        (("8+5", "8+x=13", "x+5=13"), "add-to"),
        (("13-5", "13-x=8", "x-5=8"), "take-from"),
        (("8+5", "8+x=13", "x+5=13"), "put-together"),
        (("13-5", "13-x=8", "x-5=8"), "compare-difference"),
        (("8+5", "x+5=13"), "compare-more"),
        (("13-5", "x-5=8"), "compare-fewer"),
        (("4*6", "4*x=24", "x*6=24"), "equal-groups"),
        (("4*6", "4*x=24", "x*6=24"), "array"),
        (("4*6", "x*6=24"), "times-as-many"),
        (("24/6",), "how-many-times"),
    ],
)
def test_the_common_core_situations_with_the_unknown_in_each_place(equations, situation):
    for equation in equations:
        problems = mathtale.generate(equation, topic="apples", n=40, seed=1)
        assert situation in {problem.structure for problem in problems}, equation


def test_the_unknown_is_not_told():
    for problem in mathtale.generate("x-7=12", topic="sheep", n=10, seed=1):
        assert sorted(re.findall(r"\d+", problem.text)) == ["12", "7"]
        assert problem.steps[-1].equation.endswith("= 19")


def test_a_remainder_is_asked_for():
    for problem in mathtale.generate("29/4 = ? R ?", n=5, seed=1):
        assert [(answer.name, answer.exact) for answer in problem.answers] == [("x", "7"), ("remainder", "1")]
        assert problem.steps[-1].equation == "29/4 = 7 R 1"


@pytest.mark.parametrize("name", ["Aaliyah", "Mateo", "Mr. Okafor"])
def test_a_name_becomes_a_character(name):
    for problem in mathtale.generate("3*8+5", topic=[name, "soccer"], n=5, seed=1):
        assert name in problem.text
        assert f"{name}s" not in problem.text


@pytest.mark.parametrize("topic", ["beer", "铅笔", "1234"])
def test_a_topic_that_cannot_be_used_is_reported(topic):
    (problem,) = mathtale.generate("3*8+5", topic=[topic, "bakery"], seed=1, lang="en")
    assert problem.topic_unused == [topic]
    assert topic not in problem.text


def test_an_accent_may_be_a_character_of_its_own():
    one, other = (mathtale.generate("3*8+5", topic=word, seed=1) for word in ("caf\u00e9", "cafe\u0301"))
    assert one == other


def test_an_unknown_word_becomes_a_theme():
    for problem in mathtale.generate("3*8+5", topic="Zorblax", n=5, seed=1):
        assert re.search(r"Zorblax(?!es)", problem.text)
        assert not re.search(r"\d Zorblax[.,?]", problem.text)


@pytest.mark.parametrize("equation", ["N0*N1+N2", "+ * N0 N1 N2", "N0 N1 * N2 +", "(N0-N1)/N2", "N0*x+N1=N2"])
def test_placeholders_get_tidy_numbers(equation):
    problems = mathtale.generate(equation, n=6, seed=1)
    assert len({problem.equation for problem in problems}) > 3
    for problem in problems:
        assert problem.style == "story"
        assert int(problem.solution["x"]) > 0
        assert not re.search(r"N\d", problem.text + problem.equation)


def test_what_no_story_fits_is_marked_as_a_puzzle():
    (problem,) = mathtale.generate("sqrt(2)*3+1", topic="bakery", seed=1)
    assert (problem.style, problem.topic_unused) == ("puzzle", ["bakery"])
    assert problem.solution == {"x": "1 + 3*sqrt(2)"}


def test_fifty_bakery_problems_vary():
    structures, masked = variety.count(mathtale.generate("3*8+5", topic="bakery", n=50, seed=1))
    assert structures >= 5
    assert masked >= 30


def test_the_readme_shows_real_output(capsys):
    from mathtale.cli.main import main

    readme = (Path(__file__).parents[2] / "README.md").read_text(encoding="utf-8")
    command = re.search(r'mathtale generate ("3\*8\+5") (.*)', readme)
    assert main(["generate", json.loads(command[1]), *command[2].split()]) == 0
    assert " ".join(capsys.readouterr().out.split()) in " ".join(readme.split())
