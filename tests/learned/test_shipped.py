"""The writers that ship, and training from them."""

import json
import re
import subprocess
import sys

import pytest
import torch

import mathtale
from mathtale.neural import card as files
from mathtale.neural.folder import load
from mathtale.problem import Verdict
from mathtale.runtime import shipped
from mathtale.training.inheriting import all_weights


@pytest.mark.parametrize(
    ("model", "equation", "topic", "solution"),
    [
        ("dmr", "3*8+5", "bakery", {"x": "29"}),
        ("dmr", "x - 7 = 12", "sheep", {"x": "19"}),
        ("dmr", "45 - 18", "铅笔", {"x": "27"}),
        ("topic-vae", "3*8+5", "bakery", {"x": "29"}),
        ("topic-vae", "x + y = 25; x - y = 7", "apples", {"x": "16", "y": "9"}),
    ],
)
def test_what_is_handed_over_is_read_back(model, equation, topic, solution):
    problems = mathtale.generate(equation, topic=topic, model=model, n=2, seed=1)
    assert len({problem.text for problem in problems}) == 2
    for problem in problems:
        assert (problem.model, problem.assurance, problem.solution) == (model, "read-back", solution)
        assert sorted(re.findall(r"\d+", problem.text)) == sorted(re.findall(r"\d+", equation))
        assert mathtale.check(problem.text, equation).verdict == "agrees"
    assert problems[:1] == mathtale.generate(equation, topic=topic, model=model, seed=1)


def test_no_pytorch_and_no_network():
    script = (
        "import sys\n"
        "sys.modules.update(torch=None, onnx=None, safetensors=None, rapidfuzz=None, sklearn=None)\n"
        "sys.addaudithook(lambda event, _: event.startswith('socket.') and sys.exit(event))\n"
        "import mathtale\n"
        "print([mathtale.generate('6*7', model=m, seed=1)[0].assurance for m in ('dmr', 'topic-vae')])"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert (done.stdout, done.stderr) == ("['read-back', 'read-back']\n", "")


def test_when_nothing_is_read_back_no_other_writer_steps_in(run, monkeypatch, tmp_path):
    unsure = Verdict(verdict="unsure", reason="")
    monkeypatch.setattr("mathtale.checker.verdicts.Checker.weigh", lambda *arguments: (unsure, 0))
    monkeypatch.setattr("mathtale.learned.sampling._ROUNDS", 1)
    result = run("generate", "3+4", "--model", "dmr")
    assert (result.status, result.out) == (1, "") and "None of the texts" in result.err
    (tmp_path / "r.csv").write_text("id,equation\na,3+4\n")
    result = run("generate", "--from", tmp_path / "r.csv", "--model", "dmr", "--format", "jsonl")
    assert (result.status, [r["error_code"] for r in result.records]) == (1, ["not-read-back"])
    result = run(
        "dataset",
        "--from",
        tmp_path / "r.csv",
        "-n",
        1,
        "--model",
        "dmr",
        "--workers",
        1,
        "-o",
        tmp_path / "d",
    )
    assert result.status != 0 and not any(file.read_text() for file in tmp_path.glob("d/*.jsonl"))
    (record,) = run("generate", "3+4", "--model", "dmr", "--unchecked", "--format", "jsonl").records
    assert record["assurance"] == "unchecked"


@pytest.mark.parametrize("equation", ["5 - 9", "5 - 8 + 10", "x + 9 = 4"])
def test_no_story_has_a_value_below_zero(equation):
    with pytest.warns(UserWarning, match="below zero"):
        assert mathtale.generate(equation, topic="birds", model="dmr") == []


def test_an_equation_with_no_frame_is_refused(run):
    result = run("generate", "(9 - 2)*(3 + 4) - 5", "--topic", "apples", "--model", "dmr")
    assert (result.status, result.out) == (1, "") and "no story of this form" in result.err


def test_chinese_numbers_have_no_commas():
    (problem,) = mathtale.generate("5700 + 1200", topic="图书馆", model="dmr", seed=1)
    assert "5700" in problem.text and "1200" in problem.text


def test_a_page_has_different_frames_on_its_topic():
    problems = mathtale.generate("48/6", topic="orchard", model="dmr", n=5, seed=1)
    assert len({re.sub(r"\W", "", problem.text)[-25:] for problem in problems}) == 5
    assert not any(problem.topic_unused or not problem.text.isascii() for problem in problems)


def test_skills_sheets_and_explanations(run, tmp_path):
    records = run(
        "generate",
        "--skill",
        "3.OA.A.3",
        "-n",
        2,
        "--model",
        "dmr",
        "--explain",
        "--format",
        "jsonl",
        "--seed",
        1,
    ).records
    assert [r["assurance"] for r in records] == ["read-back"] * 2
    assert {item["memory"] for item in records[0]["retrieved"]} == {"scenario", "logic"}
    assert (
        run("worksheet", "6*7", "-n", 2, "--model", "dmr", "--seed", 1, "-o", tmp_path / "a.json").status == 0
    )
    assert (tmp_path / "a.json").read_text().count('"read-back"') == 2
    assert len(run("topics", "topic-vae").out.splitlines()) == 9


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["x+y=9; x-y=1", "--model", "topic-vae", "--ask", "y"], "--ask"),
        (["3+4", "--model", "topic-vae", "--lang", "zh"], 'Use "en"'),
        (["3+4", "--model", "topic-vae", "--topic", "苹果"], "cannot write English"),
        (["3+4", "--model", "dmr", "--learned-topic", 1], "no learned topics"),
        (["3+4", "--model", "smr"], "no model"),
    ],
)
def test_bad_arguments(words, cause, run):
    run("generate", *words).assert_refused(cause)


def test_training_starts_from_a_shipped_model_and_fits_a_reader(run, tmp_path):
    words = ["train", "topic-vae-kw", "sample", "-o", tmp_path, "--init", "topic-vae", "--max-steps", 1]
    assert run(*words, "--set", "rate=0").status == 0
    folder = shipped.WRITERS["topic-vae"]["en"]
    model, theirs = load(tmp_path).model, all_weights(folder, {"all"})
    place = json.loads((folder / files.WORDS).read_bytes()).index("apples")
    assert torch.equal(
        model.embedding.weight[model.vocabulary.ids["apples"]], theirs["embedding.weight"][place]
    )
    assert torch.equal(model.rnn.weight_hh_l0, theirs["rnn.weight_hh_l0"].float())
    assert files.read_card(tmp_path / files.READER).bank == files.read_card(tmp_path).bank
    text = "Bo has 9 figs. He eats 4 of them. How many figs are left?"
    assert mathtale.check(text, "9-4", reader=tmp_path).verdict == "agrees"
    (tmp_path / files.READER / files.STEP_GRAPH).write_bytes(b"broken")
    run("generate", "9-4", "--model", tmp_path).assert_refused("step.onnx cannot be read")
    run("train", "rnn", "sample", "-o", tmp_path / "b", "--init", "dmr").assert_refused(
        "cannot start from it"
    )
    assert "parts differ" in run(*words[:4], tmp_path / "c", *words[5:], "--set", "width=32").err


def test_reranking_scores_a_text_for_every_problem(run, tmp_path):
    rows = [
        "Bo has 9 figs and eats 4. How many are left?,9-4",
        "Take 2 to the power 5 and add 7. What is it?,2^5+7",
    ]
    (tmp_path / "bank.csv").write_text("\n".join(["problem,equation", *rows]))
    run("evaluate", "dmr", tmp_path / "bank.csv", "--rerank", "--save", tmp_path / "out.jsonl")
    first, second = (json.loads(line)["text"] for line in (tmp_path / "out.jsonl").read_text().splitlines())
    assert second and mathtale.check(first.replace("N0", "9").replace("N1", "4"), "9-4").verdict == "agrees"
