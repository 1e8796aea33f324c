"""`mathtale check`, with the shipped reader."""

import json

import pytest

import mathtale
from mathtale.algebra.parsing import parse
from mathtale.checker.flaws import is_whole, strangers
from mathtale.checker.verdicts import Checker

PENS = "Ana has 3 boxes with 8 pens in each box. She buys 5 more pens. How many pens does she have now?"
PAIRS = [
    (
        "Ana has 12 shells. Bo has 5 {} shells than Ana. How many shells does Bo have?",
        "more",
        "fewer",
        "12{}5",
    ),
    (
        "Kit has 30 cards. Then Kit {} 9 cards. How many cards does Kit have now?",
        "gets",
        "gives away",
        "30{}9",
    ),
    (
        "Ana has 12 shells. {} How many shells does Bo have?",
        "She has 5 fewer than Bo.",
        "Bo has 5 fewer than Ana.",
        "12{}5",
    ),
    ("小明有24张卡片，小红比小明{}7张。小红有多少张卡片？", "多", "少", "24{}7"),
    ("果园里有梨树120棵，桃树比梨树{}1/4，桃树有多少棵？", "多", "少", "120*(1{}1/4)"),
]


@pytest.mark.parametrize(("text", "adds", "takes", "equation"), PAIRS)
def test_minimal_pairs(text, adds, takes, equation):
    verdicts = [
        mathtale.check(text.format(word), equation.format(op)).verdict
        for word in (adds, takes)
        for op in "+-"
    ]
    assert verdicts[0] == verdicts[3] == "agrees" and "agrees" not in verdicts[1:3]


@pytest.mark.parametrize("equation", ["5 + 8*3", "x - 5 = 3*8", "3×8＋5", "N0*N1+N2", "3*8+5 = 29"])
def test_equations_are_compared_by_algebra(equation):
    assert mathtale.check(PENS, equation).verdict == "agrees"


def test_spelled_numbers_and_a_system():
    assert mathtale.check(PENS.replace("3", "three").replace("5", "five"), "3*8+5").verdict == "agrees"
    text = "A farm has 40 cows and goats. It has 8 more cows than goats. How many of each does it have?"
    assert mathtale.check(text, "c + g = 40; c = g + 8").verdict == "agrees"
    assert mathtale.check(text, "c + g = 40; c = 8g").verdict != "agrees"


@pytest.mark.parametrize(
    ("text", "verdict", "cause"),
    [
        ("Ana has 24 rolls and bakes 5 more. How many has she?", "disagrees", "uses 3"),
        (PENS.replace("8", "N1"), "disagrees", "leftover"),
        (PENS.replace("boxes", "<unk>"), "disagrees", "leftover"),
        (PENS.partition(" How")[0], "disagrees", "no question"),
        (PENS + " How many boxes has she?", "unsure", "2 questions"),
        ("It is warm. " * 2 + PENS, "unsure", "repeats"),
        (" ".join(f"Box {i} is red." for i in range(40)) + PENS, "unsure", "too long"),
    ],
)
def test_rules(text, verdict, cause):
    found = mathtale.check(text, "3*8+5")
    assert (found.verdict, found.read) == (verdict, None) and cause in found.reason


def test_oddness_lowers_the_soundness_and_leaves_the_verdict(monkeypatch):
    checker, equation = Checker(), ("N0", "N1", "*", "N2", "+")
    proposals = [((*equation, "~"), 0.5), (equation, 0.25), (("N0", "N1", "*"), 0.125), (("?",), 0.125)]
    monkeypatch.setattr(checker.reader, "read", lambda _: proposals)
    verdict, soundness = checker.weigh(PENS, parse("3*8+5"))
    assert (verdict.verdict, verdict.confidence, soundness) == ("agrees", 0.75, 0.25)


@pytest.mark.parametrize(
    ("own", "other", "nonsense", "verdict", "read"),
    [
        (0.4, 0.3, 0.2, "agrees", "x = 3*8 + 5"),
        (0.4, 0.5, 0.1, "unsure", "x = 3*8 - 5"),
        (0.4, 0.1, 0.5, "unsure", None),
        (0.1, 0.05, 0.05, "unsure", "x = 3*8 + 5"),
        (0.1, 0.8, 0.1, "unsure", "x = 3*8 - 5"),
        (0.01, 0.8, 0.1, "disagrees", "x = 3*8 - 5"),
    ],
)
def test_it_agrees_only_with_its_likeliest_reading(monkeypatch, own, other, nonsense, verdict, read):
    checker, product = Checker(), ("N0", "N1", "*", "N2")
    proposals = [((*product, "+"), own), ((*product, "-"), other), (("?",), nonsense)]
    monkeypatch.setattr(checker.reader, "read", lambda _: proposals)
    found = checker.check(PENS, parse("3*8+5"))
    assert (found.verdict, found.read) == (verdict, read)


def test_exit_statuses(run):
    assert run("check", PENS, "--equation", "3*8+5")[:2] == (0, "Agrees. It reads as x = 3*8 + 5.\n")
    assert run("check", PENS, "--equation", "3*8-5")[:2] == (1, "Disagrees. It reads as x = 3*8 + 5.\n")
    assert run("check", PENS + " Why?", "--equation", "3*8+5").status == 3
    assert run("check", PENS, "--equation", "3*8").status != 0


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([PENS], "--equation"),
        (["--equation", "3+4"], "a text"),
        ([" ", "--equation", "3+4"], "no text"),
        ([PENS, "--equation", "3/0"], "zero"),
        ([PENS, "--equation", "3+4", "--from", "a.csv"], "either"),
        (["Ana", "has", "--equation", "3+4"], "text in quotes"),
        (["a" * 5001, "--equation", "3+4"], "too long"),
        ([PENS, "--equation", "3+4", "--reader", "nowhere"], "not a model folder"),
    ],
)
def test_bad_input(words, cause, run):
    run("check", *words).assert_refused(cause)


def test_a_file_goes_on_past_a_bad_row(run, tmp_path):
    rows = [
        {"id": 7, "text": PENS, "equation": "3*8+5"},
        {"id": "b", "equation": "3+4"},
        {"id": "c", "text": PENS, "equation": "3**"},
        {"text": PENS, "equation": "3*8-5"},
    ]
    (tmp_path / "pairs.jsonl").write_text("\n".join(map(json.dumps, rows)))
    result = run("check", "--from", tmp_path / "pairs.jsonl", "--format", "jsonl")
    found = [(r["id"], r.get("verdict") or r["error_code"]) for r in result.records]
    assert (result.status, found) == (
        1,
        [(7, "agrees"), ("b", "bad-row"), ("c", "syntax"), ("4", "disagrees")],
    )
    (tmp_path / "pairs.csv").write_text(f"Quiz 1\nProblem;Equation\n\n{PENS};3*8-5\n", encoding="utf-16")
    assert run("check", "--from", tmp_path / "pairs.csv")[:2] == (
        0,
        "[1] Disagrees. It reads as x = 3*8 + 5.\n",
    )


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("bo has N0 figs and eats N1 . how many are left ?", True),
        ("bo has N0 figs and eats N0 . how many are left ?", False),
        ("bo has N0 figs . how many are left ?", False),
        ("bo has N0 figs figs and eats N1 . how many are left ?", False),
        ("bo has N0 figs and eats N1 . how many how many are left ?", False),
        ("bo has N0 figs and eats N1 . how many are", False),
    ],
)
def test_a_writers_slips(text, verdict):
    assert is_whole(text.split(), {"N0", "N1"}) is verdict


def test_a_question_about_something_else_has_strangers():
    ranks = dict.fromkeys(["how", "many", "?"], 0)
    found = [
        strangers(["bo", "has", "N0", "figs", ".", "how", "many", w, "?"], ranks, "en")
        for w in ("figs", "owls")
    ]
    assert found == [0, 1]
