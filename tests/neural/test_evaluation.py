"""`mathtale evaluate`, against scores worked out by hand."""

import json
from math import exp

import pytest

from mathtale.banks.example import Bank
from mathtale.evaluation.measures import are_consistent
from mathtale.evaluation.outputs import Output
from mathtale.evaluation.overlap import Overlap
from mathtale.neural.folder import load
from mathtale.training.train import train

COPY = "Ana has 9 figs and eats 4 of them. How many figs are left?"
NEAR = "Ana has 9 plums and eats 4 of them. How many plums are left?"
NEW = "A bus carries 20 riders on 3 trips. Count all riders."


@pytest.fixture
def bank(tmp_path):
    rows = [
        (COPY, "9-4", "train"),
        ("Split 8 nuts in 2 bags.", "8/2", "train"),
        ("Add 3 cats to 5.", "3+5", "valid"),
    ]
    rows += [(COPY, "9-4", "test"), (NEAR, "9-4", "test"), (NEW, "20*3", "test")]
    (tmp_path / "bank.csv").write_text("\n".join(map(",".join, [("text", "equation", "split"), *rows])))
    return tmp_path / "bank.csv"


@pytest.fixture
def scores(run, bank, monkeypatch):
    monkeypatch.setenv("PATH", "")  # no Java
    return lambda writer, *more: json.loads(run("evaluate", writer, bank, "--format", "json", *more).out)


def test_bleu_and_rouge_by_sentence_and_by_corpus(monkeypatch):
    monkeypatch.setenv("PATH", "")
    found = Overlap().scores(["abcde", "abcdx"], ["abcde", "abcdef"])
    precision, recall = 4 / 5, 4 / 6
    assert found == pytest.approx(
        {
            "bleu4": (1 + exp(1 - 6 / 5) * (4 / 5 * 3 / 4 * 2 / 3 * 1 / 2) ** 0.25) / 2,
            "corpus_bleu4": exp(1 - 11 / 10) * (9 / 10 * 7 / 8 * 5 / 6 * 3 / 4) ** 0.25,
            "bleu2": (1 + exp(1 - 6 / 5) * (4 / 5 * 3 / 4) ** 0.5) / 2,
            "corpus_bleu2": exp(1 - 11 / 10) * (9 / 10 * 7 / 8) ** 0.5,
            "rouge_l": (1 + 2.44 * precision * recall / (recall + 1.44 * precision)) / 2,
            "meteor": None,
            "corpus_meteor": None,
        }
    )


def test_meteor(java):
    overlap, reference = Overlap(), [["the", "hens", "lay", "eggs"]]
    texts = ("the hens lay eggs", "the hen lays eggs", "blue kites", "")
    same, stemmed, other, empty = (overlap.scores([text.split()], reference)["meteor"] for text in texts)
    assert same == 1 > stemmed > 0.5 and other == empty == 0


def test_a_file_of_outputs(scores, tmp_path):
    (tmp_path / "out.txt").write_text(f"{COPY}\n{COPY}\nA bus has 20 riders and 7 seats.\n")
    report = scores(tmp_path / "out.txt")
    assert [part["count"] for part in (report, report["without_copies"], report["deduplicated"])] == [3, 2, 1]
    assert (report["number_recall"], report["novelty"]) == pytest.approx((2.5 / 3, 1 / 3), abs=1e-6)
    assert report["deduplicated"]["topic_coverage"] == 2 / 5 and report["deduplicated"]["distinct_1"] == 1
    assert report["meteor"] is report["acc_eq"] is None
    assert "Java" in report["notes"][0] and "--solver" in report["notes"][1]


def test_saved_outputs_score_as_their_model_did(scores, run, bank, tmp_path):
    run("train", "lookup", bank, "-o", tmp_path / "model", "--no-reader")
    report = scores(tmp_path / "model", "--save", tmp_path / "out.jsonl")
    assert report | {"signature": ""} == scores(tmp_path / "out.jsonl") | {"signature": ""}
    assert (
        report["novelty"] == 0
        and report["bleu4"] > report["without_copies"]["bleu4"] > report["deduplicated"]["bleu4"]
    )
    assert json.loads((tmp_path / "out.jsonl").read_text().splitlines()[2])["equation"] == "x = 20*3"


def test_the_composer_is_scored(scores, run, bank):
    assert scores("composer")["number_recall"] == 1
    assert "rouge_l" in run("evaluate", "composer", bank).out


def test_the_wrong_number_of_outputs_is_refused(run, bank, tmp_path):
    (tmp_path / "out.txt").write_text(COPY)
    result = run("evaluate", tmp_path / "out.txt", bank)
    assert result.status == 2 and "has 1 texts, and there are 3" in result.err


def test_the_solver_judges_the_text_and_not_the_spelling(tiny, toys, tmp_path, run):
    train(
        "solver", Bank("en", toys[:60], toys[60:], [], toys), tiny(rate=0.01, epochs=40, dropout=0), tmp_path
    )
    gets, loses = (next(e for e in toys if op in e.equation) for op in "+-")
    cases = [
        ("bo has 9 figs and loses 4 . how many figs ?", loses, True),
        ("bo has 9 figs and gets 4 . how many figs ?", loses, False),
        ("bo has N1 figs and loses N0 . how many figs ?", loses, False),
        ("bo has N1 figs and gets N0 . how many figs ?", gets, True),
        ("bo has 9 figs and gets 5 . how many figs ?", gets, False),
        ("", gets, False),
    ]
    outputs = [Output.of_text(text, example) for text, example, _ in cases]
    assert are_consistent(load(tmp_path).model, outputs, [case[1] for case in cases]) == [
        case[2] for case in cases
    ]
    assert "holds a solver" in run("generate", "3+4", "--model", tmp_path, "--unchecked").err
