"""The exported graphs against PyTorch."""

from pathlib import Path
from random import Random

import numpy as np
import pytest
import torch
from msgspec.structs import replace

from mathtale.banks.lessons import lessons
from mathtale.banks.reading import read_bank
from mathtale.neural import card as files
from mathtale.neural.export import export
from mathtale.neural.methods import model_class
from mathtale.neural.model import Decoding, write_all
from mathtale.neural.settings import NUCLEUS, TEMPERATURE, settings_for
from mathtale.neural.vocabulary import END, START
from mathtale.runtime import shipped
from mathtale.runtime.reading import PortableReader
from mathtale.runtime.writing import PortableWriter
from mathtale.training.inheriting import all_weights, inherit

SMALL = {"width": 64, "retriever_width": 32, "embedding": 64, "heads": 2, "spread": 0}


@pytest.fixture(scope="module")
def examples():
    train = read_bank(Path("sample"), topic_words=3).train
    return [replace(e, roles="".join("s" if w in e.topics else "l" for w in e.words)) for e in train]


def exported(method, examples, folder, is_quantized=False, **changes):
    torch.manual_seed(1)
    model = model_class(method)(settings_for(method, "small", SMALL | changes), examples)
    model.fetch()
    if getattr(model, "commonsense", None):
        model.commonsense.set_links({("apples", "pears"): 2, ("apples", "tree"): 1}, model.vocabulary)
    model.refresh()
    model.longest = 12
    export(model, folder, is_quantized)
    files.write_json(folder / files.WORDS, model.vocabulary.tokens)
    return model, PortableWriter(folder, files.Card(1, method, "en", "", model.settings))


def score_in_pytorch(model, example, tokens):
    """All steps at once, with no cache."""
    batch = model.batch([example])
    ids = torch.tensor([[START, *model.vocabulary.encode(tokens, batch.stand_ins[0]), END]])
    with torch.no_grad():
        scores = model.decode(ids[:, :-1], model.source(batch, Decoding()), {})
    return scores.gather(-1, ids[:, 1:, None]).flatten()[: model.longest].sum().item() / (len(tokens) + 1)


@pytest.mark.parametrize(
    ("method", "changes"),
    [
        ("dmr", {"number_kinds": True}),
        ("dmr", {"number_kinds": True, "exact_logic": True}),
        ("smr", {}),
        ("transformer", {}),
        ("magnet", {"rnn_layers": 2}),
        ("seq2seq", {}),
        ("topic-vae-kw", {}),
    ],
)
def test_the_graphs_write_and_score_what_pytorch_does(method, changes, examples, tmp_path):
    model, writer = exported(method, examples, tmp_path, **changes)
    requests = [*examples[3:200:50], replace(examples[0], topics=("axolotl", "Zoë"))]
    for example, text in zip(requests, write_all(model, requests, Decoding(5, is_strict=True)), strict=True):
        (best,) = writer.write(example, None, None)
        assert best.tokens == text
        assert best.fluency == pytest.approx(score_in_pytorch(model, example, text), abs=1e-3)
        if method.endswith("mr"):
            assert [r.text for r in best.retrieved] == [r.text for r in model.explain(example, text)]
    if method != "topic-vae-kw" and "exact_logic" not in changes:  # whose sources are drawn
        batch = writer.write(requests[0], None, Random(1), 8)
        assert len({candidate.tokens for candidate in batch}) > 4
        wanted = [score_in_pytorch(model, requests[0], candidate.tokens) for candidate in batch]
        assert [candidate.fluency for candidate in batch] == pytest.approx(wanted, abs=1e-3)


def test_int8_is_smaller_and_scores_nearly_alike(examples, tmp_path):
    sizes = []
    for is_quantized in (False, True):
        model, writer = exported("transformer", examples, tmp_path, is_quantized)
        sizes.append((tmp_path / files.STEP_GRAPH).stat().st_size)
    for candidate in writer.write(examples[0], None, Random(1), 8):
        assert candidate.fluency == pytest.approx(
            score_in_pytorch(model, examples[0], candidate.tokens), abs=0.1
        )
    assert sizes[1] < 0.4 * sizes[0]


def test_sampling_follows_the_tempered_nucleus(examples, tmp_path):
    _, writer = exported("seq2seq", examples, tmp_path)
    chances = np.array([0.5, 0.3, 0.17, 0.03])
    writer.digest.longest = 1
    step = writer.graphs.step

    def fixed(given):
        return step(given) | {"scores": np.log(chances)[None], "words": np.arange(100, 104)[None]}

    fixed.outputs, writer.graphs.step = step.outputs, fixed
    drawn = [
        writer.vocabulary.ids[c.tokens[0]] - 100 for c in writer.write(examples[0], None, Random(1), 4000)
    ]
    tempered = chances ** (1 / TEMPERATURE)
    assert tempered[:2].sum() < NUCLEUS * tempered.sum() < tempered[:3].sum()
    assert np.bincount(drawn) / 4000 == pytest.approx(tempered[:3] / tempered[:3].sum(), abs=0.03)


def test_the_shipped_reader_reads_as_its_weights_do_in_pytorch(examples):
    texts = lessons(examples[:20], seed=1)[:20]
    model = model_class("reader")(files.read_card(shipped.READER).settings, texts)
    model.attach(shipped.READER)
    inherit(model, shipped.READER)
    reader = PortableReader(shipped.READER)
    assert [reader.read(text)[0][0] for text in texts] == write_all(model, texts, Decoding(4))


def test_what_ships_is_small_and_holds_no_training_problem_as_a_file():
    shipped_files = [file for file in shipped.FOLDER.rglob("*") if file.is_file()]
    assert 10e6 < sum(file.stat().st_size for file in shipped_files) <= 60e6
    assert files.EXAMPLES not in {file.name for file in shipped_files}
    for folder in (shipped.READER, *(f for folders in shipped.WRITERS.values() for f in folders.values())):
        assert "train_shipped.py" in (folder / "README.md").read_text(encoding="utf-8")
        assert all(weight.float().isfinite().all() for weight in all_weights(folder, {"all"}).values())
