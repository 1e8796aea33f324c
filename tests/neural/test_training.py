"""Training runs, and the folders that they leave."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
import torch

import mathtale
from mathtale.banks.example import Bank
from mathtale.neural import card as files
from mathtale.neural.folder import load, read_tensors
from mathtale.neural.methods import METHODS
from mathtale.training import checkpoint
from mathtale.training.batches import batches
from mathtale.training.train import train


@pytest.fixture
def bank(toys):
    return Bank("en", toys[:56], toys[56:64], toys[64:], toys)


@pytest.fixture
def trained(run, tiny_flags, tmp_path):
    def trained(method, *more, bank="sample", name="model"):
        result = run("train", method, bank, "-o", tmp_path / name, "--max-steps", 2, *tiny_flags, *more)
        return result, tmp_path / name

    return trained


def same_weights(one, other):
    first, second = (read_tensors(folder / files.WEIGHTS) for folder in (one, other))
    return first.keys() == second.keys() and all(torch.equal(first[name], second[name]) for name in first)


@pytest.mark.parametrize("method", sorted(set(METHODS) - {"solver", "reader"}))
def test_every_method_trains_and_generates(method, trained, run, tiny_gpt, tmp_path, request):
    if method == "dmr":
        request.getfixturevalue("parsers")
    (tmp_path / "vectors.txt").write_text("apples 1 2\nthe 3 5\n")
    more = ["--vectors", tmp_path / "vectors.txt"] * (method == "rnn-glove")
    result, folder = trained(method, "--set", f"pretrained={tiny_gpt}", *more)
    assert (result.status, result.out) == (0, "") and "240 train, 30 valid, 30 test" in result.err
    assert {path.suffix for path in folder.rglob("*.*")} <= {".json", ".safetensors", ".png", ".onnx"}
    words = [
        "generate",
        "N0*N1+N2",
        "--topic",
        "orchard",
        "--model",
        folder,
        "--unchecked",
        "--seed",
        1,
        "-n",
        2,
    ]
    records = run(*words, "--format", "jsonl").records
    assert [(r["model"], r["assurance"]) for r in records] == [(method, "unchecked")] * 2
    assert records == run(*words, "--format", "jsonl").records
    assert records[0]["text"] and "N0" not in records[0]["text"] and "retrieved" not in records[0]


def test_generating_from_a_folder(trained, run):
    _, folder = trained("lookup")
    (problem,) = mathtale.generate("3*8+5", topic="apples", model=folder, unchecked=True, explain=True)
    assert sorted(w for w in problem.text.replace(".", " ").split() if w.isdigit()) == ["3", "5", "8"]
    assert (problem.answer, problem.steps[0].equation) == ("29", "3*8 = 24")
    assert "apples" in problem.retrieved[0].text and "apples" in problem.text
    assert mathtale.generate("3*8+5", topic="apples", model=folder, seed=1)[0].assurance == "read-back"
    run("generate", "3*8+5", "--model", folder, "--unchecked", "--lang", "zh").assert_refused('Use "en"')
    run("generate", "3*8+5", "--explain").assert_refused("--model DIR")


def test_dmr_in_chinese_explains_both_memories(trained, run, tmp_path, parsers):
    rows = [
        f"{who}有9个{what}，{verb}4个，现在有多少个？,9{op}4"
        for who in ("老师", "妈妈", "工人")
        for what in ("苹果", "鸡蛋")
        for verb, op in (("吃了", "-"), ("又买来", "+"))
    ]
    (tmp_path / "zh.csv").write_bytes("\n".join(["题目,算式", *rows]).encode("gb18030"))
    result, folder = trained("dmr", bank=tmp_path / "zh.csv")
    assert result.status == 0
    (record,) = run(
        "generate",
        "8-3",
        "--topic",
        "苹果",
        "--model",
        folder,
        "--unchecked",
        "--explain",
        "--format",
        "jsonl",
    ).records
    assert record["lang"] == "zh" and " " not in record["text"]
    assert [item["memory"] for item in record["retrieved"]] == ["scenario"] * 3 + ["logic"] * 3


def test_without_its_parser_dmr_gives_the_install_command(trained, monkeypatch):
    monkeypatch.setattr("spacy.util.is_package", lambda name: False)
    result, folder = trained("dmr")
    assert (
        result.status == 2 and "python -m spacy download en_core_web_sm" in result.err and not folder.exists()
    )


@pytest.mark.parametrize("stop", [1, 2, 3, 5])
def test_a_run_stopped_at_any_checkpoint_ends_as_an_unbroken_one(stop, tiny, bank, tmp_path, monkeypatch):
    settings = tiny(steps=6, pretrain_steps=2, refresh=4, batch=16, select="loss")
    whole = train("smr", bank, settings, tmp_path / "whole")
    save, saves = checkpoint.save, []

    def save_and_stop(*arguments):
        saves.append(save(*arguments))
        if len(saves) == stop:
            raise KeyboardInterrupt

    monkeypatch.setattr("mathtale.training.loop._SECONDS_BETWEEN_CHECKPOINTS", 0)
    monkeypatch.setattr(checkpoint, "save", save_and_stop)
    with pytest.raises(KeyboardInterrupt):
        train("smr", bank, settings, tmp_path / "broken")
    with pytest.raises(mathtale.MathtaleError, match="not finished"):
        load(tmp_path / "broken")
    assert train("smr", bank, settings, tmp_path / "broken").points == whole.points
    assert len(saves) == 9 and same_weights(tmp_path / "whole", tmp_path / "broken")


def command(folder, flags, steps):
    return [
        sys.executable,
        "-m",
        "mathtale",
        "train",
        "smr",
        "sample",
        "-o",
        folder,
        "--max-steps",
        steps,
        *flags,
        "--set",
        "select=loss",
        "--set",
        "pretrain_batch=16",
        "--set",
        "batch=8",
    ]


def test_a_killed_process_resumes(tiny_flags, tmp_path, run):
    words = command(str(tmp_path), tiny_flags, "60")
    with subprocess.Popen(words, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not (tmp_path / checkpoint.CHECKPOINT).exists():
            time.sleep(0.01)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    result = run(*words[3:])
    assert result.status == 0 and "pretraining 20/60" not in result.err and "writing 60/60" in result.err
    assert [point["step"] for point in json.loads((tmp_path / files.HISTORY).read_text())["points"]] == [
        20,
        40,
        60,
    ] * 2


def test_two_processes_train_one_model(tiny_flags, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    shared = os.environ | {
        "MASTER_ADDR": "127.0.0.1",
        "MASTER_PORT": str(port),
        "WORLD_SIZE": "2",
        "OMP_NUM_THREADS": "1",
    }
    script = (
        "import sys, mathtale.training.loop as loop, mathtale.cli.main as cli\n"
        "save = loop.Trainer._checkpoint\n"
        "def report(self, moments):\n"
        "    print(self.device.num_processes, sum(p.sum().item() for p in self.model.parameters()))\n"
        "    save(self, moments)\n"
        "loop.Trainer._checkpoint = report\n"
        "sys.exit(cli.main())"
    )
    words = [sys.executable, "-c", script, *command(str(tmp_path), tiny_flags, "4")[3:]]
    processes = [
        subprocess.Popen(
            words, env=shared | {"RANK": rank, "LOCAL_RANK": rank}, stdout=subprocess.PIPE, text=True
        )
        for rank in "01"
    ]
    try:
        first, second = (process.communicate(timeout=200)[0] for process in processes)
    finally:
        for process in processes:
            process.kill()
    assert [process.returncode for process in processes] == [0, 0]
    assert first == second and first.startswith(
        "2 "
    )  # they saw different problems, and hold the same weights
    assert load(tmp_path).card.method == "smr"


def test_the_weights_that_validate_best_are_kept(tiny, bank, tmp_path, monkeypatch):
    scores, seen = iter([0.1, 0.9, 0.5]), []

    def score(trainer, valid):
        seen.append((set(valid), trainer.model.embedding.weight.detach().clone()))
        return next(scores)

    monkeypatch.setattr("mathtale.training.loop.Trainer._output_score", score)
    train("rnn", bank, tiny(steps=60, batch=8), tmp_path)
    assert seen[1][0] == set(bank.valid) and torch.equal(load(tmp_path).model.embedding.weight, seen[1][1])


def test_batches_cover_an_epoch_in_like_lengths_and_resume():
    examples = [type("Example", (), {"words": [0] * (i % 10), "i": i}) for i in range(100)]
    stream = batches(examples, 10, "1", 0, by_length=True)
    first = [next(stream) for _ in range(14)]
    assert sorted(e.i for batch in first[:10] for e in batch) == list(range(100))
    assert all(len({len(e.words) for e in batch}) == 1 for batch in first)
    assert next(batches(examples, 10, "1", 13, by_length=True)) == first[13]


def test_a_folder_is_never_overwritten(trained, tmp_path):
    _, folder = trained("rnn")
    before = (folder / files.WEIGHTS).read_bytes()
    assert trained("rnn")[0].status == 0
    for method, more, cause in [("rnn", ["--seed", 2], "seed = 1"), ("smr", [], "method = rnn")]:
        result, _ = trained(method, *more)
        assert result.status == 2 and cause in result.err
    assert (folder / files.WEIGHTS).read_bytes() == before
    assert "not an empty folder" in trained("rnn", name=".")[0].err


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        (files.CARD, lambda data: data.replace(b'"format": 1', b'"format": 99'), "Upgrade"),
        (files.CARD, lambda data: data.replace(b'"width": 32', b'"width": 16'), "do not fit"),
        (files.CARD, lambda data: data[:20], "damaged"),
        (files.WEIGHTS, lambda data: data[:200], "cannot be read"),
        (files.EXAMPLES, lambda data: data.replace(b"apples", b"zebras"), "not the one"),
        (files.START_GRAPH, lambda data: data[:200], "cannot be read"),
        (files.WORDS, lambda data: data.replace(b'"apples",', b""), "do not fit"),
    ],
)
def test_a_damaged_folder_is_refused(name, change, cause, trained, run):
    _, folder = trained("rnn", "--set", "select=loss")
    (folder / name).write_bytes(change((folder / name).read_bytes()))
    is_for_pytorch = name in (files.WEIGHTS, files.EXAMPLES) or (cause == "do not fit" and name == files.CARD)
    words = (
        ["evaluate", folder, "sample"]
        if is_for_pytorch
        else ["generate", "3+4", "--model", folder, "--unchecked"]
    )
    run(*words).assert_refused(cause)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["bert", "sample"], "invalid choice"),
        (["rnn", "nowhere.csv"], "No such file"),
        (["rnn-glove", "sample"], "--vectors"),
        (["rnn", "sample", "--max-steps", 0], "--max-steps"),
        (["rnn", "sample", "--set", "depth=3"], 'no setting "depth"'),
        (["rnn", "sample", "--set", "rate=fast"], "rate"),
        (["rnn", "sample", "--set", "heads=7"], "heads"),
    ],
)
def test_bad_arguments(words, cause, run, tmp_path):
    run("train", *words, "-o", tmp_path / "model").assert_refused(cause)


def test_vectors_start_the_embeddings_and_a_bad_line_is_named(trained, tmp_path):
    path = tmp_path / "vectors.txt"
    path.write_text("3 3\r\nApples 1 0 1\r\npears 1 0 1\r\n\r\nthe -2 0 -2\r\n")
    _, folder = trained("rnn-glove", "--vectors", path, "--set", "rate=0")
    model = load(folder).model
    apples, pears, the = (
        model.embedding.weight[model.vocabulary.ids[w], :3] for w in ("apples", "pears", "the")
    )
    assert torch.equal(apples, pears) and torch.allclose(the, -2 * apples)
    path.write_text("apples 1 0 1\npears 1 x 1\n")
    assert (
        "line 2 is not a word and 3 numbers" in trained("rnn-glove", "--vectors", path, name="other")[0].err
    )


@pytest.mark.parametrize(("equation", "verb"), [("9+4", "gets"), ("9-4", "loses")])
def test_a_folder_of_format_1_still_writes_what_it_learned(equation, verb):
    """The folder holds a DMR that learned the toy task. It is never made anew."""
    folder = Path(__file__).parents[1] / "stored" / "model-format-1"
    (problem,) = mathtale.generate(equation, topic="owls, eve", model=folder, unchecked=True)
    assert problem.text == f"Eve has 9 owls and {verb} 4. How many owls?"
