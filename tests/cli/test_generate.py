"""`mathtale generate EQUATION`."""

import os
import subprocess
import sys

import pytest

import mathtale
from mathtale.algebra.limits import MAX_LENGTH
from mathtale.composer.writer import Writer

JSONL = ("--seed", 1, "--format", "jsonl")
COMMAND = [sys.executable, "-m", "mathtale", "generate"]


def test_the_record(run):
    result = run(
        "generate", "3*8+5", "--topic", "bakery", "--topic", "muffins", "-n", 3, "--lang", "en", *JSONL
    )
    assert result.status == 0
    assert len({record["text"] for record in result.records}) == 3
    for index, record in enumerate(result.records):
        text, (answer,), steps = record.pop("text"), record.pop("answers"), record.pop("steps")
        assert record.pop("structure") and set(record.pop("topic_unused")) <= {"bakery", "muffins"}
        assert record == {
            "schema": 1,
            "version": mathtale.__version__,
            "id": None,
            "index": index,
            "seed": 1,
            "equation": "x = 3*8 + 5",
            "solution": {"x": "29"},
            "topic": ["bakery", "muffins"],
            "lang": "en",
            "model": "composer",
            "style": "story",
            "assurance": "constructed",
        }
        assert answer.keys() == {"name", "exact", "unit", "text"}
        assert (answer["name"], answer["exact"]) == ("x", "29") and "29" in answer["text"]
        assert all(step.keys() == {"text", "equation"} for step in steps)
        assert steps[-1]["equation"].endswith("29") and "29" not in text


def test_the_command_and_the_function_agree(run):
    problems = mathtale.generate("x - 7 = 12", topic="sheep", n=2, seed=1)
    records = run("generate", "x - 7 = 12", "--topic", "sheep", "-n", 2, *JSONL).records
    assert records == [problem.to_dict() for problem in problems]


@pytest.mark.parametrize(
    ("equation", "reading", "answer"),
    [("3 x 8 + 5 = ?", "x = 3*8 + 5", "29"), ("-3+15", "x = -3 + 15", "12"), ("-x+9=2", "-x + 9 = 2", "7")],
)
def test_text_shows_the_reading_and_the_answer(run, equation, reading, answer):
    result = run("generate", equation, "--seed", 7)
    assert result.status == 0
    assert result.out.startswith(f"I read this as: {reading}   (seed 7)\n")
    assert answer in result.out.partition("Answer: ")[2]


def test_placeholders_get_numbers(run):
    (record,) = run("generate", "N0*N1", *JSONL).records
    first, second = map(int, record["equation"].removeprefix("x = ").split("*"))
    assert record["solution"] == {"x": str(first * second)}


def test_ask_chooses_the_answers_and_not_the_solution(run):
    (record,) = run("generate", "x+y=25; x-y=7", "--ask", "y", *JSONL).records
    assert record["solution"] == {"x": "16", "y": "9"}
    assert [(answer["name"], answer["exact"]) for answer in record["answers"]] == [("y", "9")]


def test_a_drawn_seed_is_recorded_and_repeats_the_run(run):
    first = run("generate", "3*8+5", "--format", "jsonl")
    assert run("generate", "3*8+5", "--format", "JSONL", "--seed", first.records[0]["seed"]) == first


def test_an_unused_topic_is_reported_beside_the_records(run):
    result = run("generate", "3*8+5", "--topic", "+++", *JSONL)
    assert (result.status, result.records[0]["topic_unused"]) == (0, ["+++"])
    assert 'Topics not used: "+++"' in result.err


def test_fewer_problems_than_asked_for(run, monkeypatch):
    write, drafts = Writer.draft, []

    def only_two(self, rng):
        if len({draft.text for draft in drafts}) < 2:
            drafts.append(write(self, rng))
        return drafts[-1]

    monkeypatch.setattr(Writer, "draft", only_two)
    result = run("generate", "3*8+5", "-n", 5, *JSONL)
    assert (result.status, [record["index"] for record in result.records]) == (1, [0, 1])
    assert result.err == "mathtale: Only 2 different problems were found, not 5.\n"


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["--help"], "generate"),
        (["--version"], f"mathtale {mathtale.__version__}"),
        (["generate", "-h"], "--topic WORD"),
        (["generate", "--help"], f"{MAX_LENGTH} characters"),
    ],
)
def test_help(run, words, expected):
    result = run(*words)
    assert (result.status, result.err) == (0, "") and expected in result.out


@pytest.mark.parametrize(("words", "cause"), [([], "COMMAND"), (["3*8+5"], "invalid choice")])
def test_no_command(run, words, cause):
    run(*words).assert_refused(cause)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "Give either an equation"),
        (["3+4", "--from", "requests.csv"], "Give either an equation"),
        (["3", "+", "4"], "Put the equation in quotes"),
        (["3+4", "--colour"], "--colour"),
        (["3+4", "--topic"], "--topic"),
        (["3+4", "-n", "many"], "-n"),
        (["3+4", "-n", "0"], "from 1 to"),
        (["3+4", "-n", "-2"], "from 1 to"),
        (["3+4", "--seed", "1.5"], "--seed"),
        (["3+4", "--format", "pdf"], "--format"),
        (["3+4", "--lang", "tlh"], '"tlh"'),
        (["3+4", "--model", "oracle"], '"oracle"'),
        (["3+4", "--ask", "y"], "the unknowns are x"),
        (["3+4", "--memory", "no-such-folder"], "no-such-folder"),
        (["3+4", "--topic", "a" * 500], "too long"),
        (["1/2x = 4", "--format", "jsonl"], "two ways"),
        (["7"], "nothing to work out"),
        (["3+\x1b[2J"], "cannot be part"),
    ],
)
def test_bad_arguments_give_one_line_and_exit_2(run, words, cause):
    result = run("generate", *words)
    result.assert_refused(cause)
    assert result.err.strip().isprintable()


def test_the_output_depends_on_neither_hash_seed_nor_locale(tmp_path):
    path = tmp_path / "requests.csv"
    rows = [
        "equation,topic",
        "3*8+5,Pokémon",
        "N0-N1*N2,axolotl",
        "x+y=25; x-y=7,cats and dogs",
        "25% of 80,",
    ]
    path.write_text("\n".join(rows), encoding="utf-8")
    command = [*COMMAND, "--from", path, "-n", "3", "--seed", "5", "--format", "jsonl"]
    ascii_locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    first, second = (
        subprocess.run(command, env=os.environ | env, capture_output=True, check=True).stdout
        for env in ({"PYTHONHASHSEED": "1"}, {"PYTHONHASHSEED": "2", **ascii_locale})
    )
    assert first == second and first.count(b"\n") == 12


def test_a_closed_pipe_gives_no_traceback():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as output:
        done = subprocess.run([*COMMAND, "3*8+5"], stdout=output, stderr=subprocess.PIPE, check=False)
    assert (done.returncode, done.stderr) == (1, b"")
