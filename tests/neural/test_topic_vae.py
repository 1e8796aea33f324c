"""Cao et al.'s model, its baselines and its graph."""

import gzip
import json

import pytest
import torch

import mathtale
from mathtale.banks.example import Bank, Example
from mathtale.banks.postfix import edges
from mathtale.cli.main import main
from mathtale.errors import MathtaleError
from mathtale.neural.folder import load
from mathtale.neural.methods import model_class
from mathtale.neural.model import ADVERSARIAL, PRETRAINING, WRITING, Decoding, write_all
from mathtale.neural.settings import settings_for
from mathtale.neural.vocabulary import PAD, START
from mathtale.training.graph import read_graph
from mathtale.training.train import train

THEMES = {"+": "gets", "-": "loses"}, [("cow", "hen", "barn", "hay"), ("bus", "van", "road", "fuel")]
LINKS = [("cow", "barn"), ("barn", "hay"), ("hen", "barn"), ("bus", "road"), ("van", "road"), ("van", "fuel")]
SMALL = {"width": 32, "slot_width": 16, "topics": 2, "topic_slots": 4, "dropout": 0, "batch": 16}


def problems():
    verbs, themes = THEMES
    for a, b, c in ((a, b, c) for words in themes for a in words for b in words for c in words):
        for op, verb in verbs.items():
            yield Example(
                ("N0", "N1", op), (), tuple(f"{a} {b} has N0 , {verb} N1 {c} ?".split()), ("9", "4")
            )


EXAMPLES = list(problems())


def built(method="topic-vae", **changes):
    torch.manual_seed(1)
    model = model_class(method)(settings_for(method, "small", SMALL | changes), EXAMPLES)
    model.fetch()
    if getattr(model, "commonsense", None):
        model.commonsense.set_links(dict.fromkeys(LINKS, 1), model.vocabulary)
    model.refresh()
    return model


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("vae")
    (folder / "graph.txt").write_text("".join(f"RelatedTo\t{a}\t{b}\n" for a, b in LINKS))
    changes = SMALL | {
        "epochs": 14,
        "rate": 0.02,
        "pretrain_steps": 10,
        "anneal_epochs": 20,
        "select": "output",
    }
    bank = Bank("en", EXAMPLES, EXAMPLES[::9], [])
    train(
        "topic-vae",
        bank,
        settings_for("topic-vae", "small", changes),
        folder / "model",
        None,
        folder / "graph.txt",
    )
    return folder / "model"


def test_it_learns_the_equation_and_the_latent_is_alive(trained):
    texts = [p.text for p in mathtale.generate("9-4", model=trained, unchecked=True, n=5, seed=1)]
    assert len(set(texts)) == 5 and all("has 9, loses 4" in text for text in texts)
    assert min(load(trained).model.divergence(EXAMPLES[::9])) > 0.3


def test_topics_are_listed_and_forcing_one_changes_the_words(trained, capsys):
    assert main(["topics", str(trained)]) == 0
    listed = [set(line.split()[1:]) for line in capsys.readouterr().out.splitlines()]
    assert sorted(map(sorted, listed)) == sorted(map(sorted, THEMES[1]))
    for number, words in enumerate(listed, 1):
        found = mathtale.generate("9+4", model=trained, unchecked=True, n=8, seed=1, learned_topic=number)
        said = [
            word for p in found for word in p.text.lower().rstrip("?").split() if word in set.union(*listed)
        ]
        assert sum(word in words for word in said) > 0.7 * len(said)


def test_a_topic_word_chooses_its_learned_topic_and_explain_shows_it(trained):
    (problem,) = mathtale.generate("9+4", model=trained, unchecked=True, topic="vans", explain=True, seed=1)
    assert {r.text for r in problem.retrieved if r.memory.startswith("topic")} == set(THEMES[1][1])
    paths = [r.text.split(" > ") for r in problem.retrieved if r.memory == "path"]
    assert paths and all((p[0], p[1]) in LINKS or (p[1], p[0]) in LINKS for p in paths)


def test_a_topic_that_is_not_there_is_refused(trained):
    with pytest.raises(MathtaleError, match="from 1 to 2"):
        mathtale.generate("9+4", model=trained, unchecked=True, learned_topic=3)
    with pytest.raises(MathtaleError, match="topic-vae"):
        mathtale.generate("9+4", learned_topic=1)


PARTS = {
    "template": "template_",
    "latent": "posterior",
    "topic_memory": "memory.",
    "commonsense": "commonsense.",
}


@pytest.mark.parametrize("switch", PARTS)
def test_each_part_is_trained_and_its_switch_removes_it(switch):
    model = built(free_nats=0)
    model.step = 100
    (model(EXAMPLES[::8], PRETRAINING) + model(EXAMPLES[::8], WRITING)).backward()
    own = [p for name, p in model.named_parameters() if name.startswith(PARTS[switch]) and p.dim() > 1]
    assert own and all(p.grad.abs().sum() > 0 for p in own)
    without = built(**{switch: False})
    assert not any(name.startswith(PARTS[switch]) for name, _ in without.named_parameters())
    assert without(EXAMPLES[:4], WRITING).isfinite()


def test_the_kl_term_is_annealed():
    model, losses = built(free_nats=0, anneal_epochs=1), []
    for model.step in (0, 8, 16, 32):  # an epoch has 16 steps
        torch.manual_seed(1)
        losses.append(model(EXAMPLES[::8], WRITING).item())
    assert losses[0] < losses[1] < losses[2] == losses[3]
    assert losses[1] - losses[0] == pytest.approx(losses[2] - losses[1], rel=1e-2)


@pytest.mark.parametrize("method", ["topic-vae", "topic-vae-kw", "seq2seq", "deepgcn"])
def test_decoding_step_by_step_gives_the_same_chances(method):
    model = built(method).eval()
    source = model.source(model.batch([Example(("N0", "N1", "-"), ("cow",))]), Decoding())
    tokens, past = torch.tensor([[START, *model.vocabulary.encode(EXAMPLES[0].tokens)]]), {}
    steps = torch.cat([model.decode(token[:, None], source, past) for token in tokens.T], 1)
    assert torch.allclose(steps, model.decode(tokens, source, {}), atol=1e-4)
    assert torch.allclose(steps.exp().sum(-1), torch.tensor(1.0), atol=1e-4)


def test_only_the_keyword_variant_reads_topic_words():
    def chances(model, word):
        source = model.source(model.batch([Example(("N0", "N1", "-"), (word,))]), Decoding())
        return model.decode(torch.tensor([[START]]), source, {})

    plain, keyed = built().eval(), built("topic-vae-kw").eval()
    assert torch.equal(chances(plain, "cow"), chances(plain, "bus"))
    cow = keyed.vocabulary.ids["cow"]
    assert chances(keyed, "cow")[0, 0, cow] > chances(keyed, "bus")[0, 0, cow]


def test_paths_have_one_or_two_hops():
    model = built()
    graph, cow, words = model.commonsense, model.vocabulary.ids["cow"], model.vocabulary.tokens
    pairs = zip(graph.near[cow].tolist(), graph.far[cow].tolist(), strict=True)
    paths = {tuple(words[i] for i in pair if i != PAD) for pair in pairs} - {()}
    assert paths == {("barn",), ("barn", "hay"), ("barn", "hen")}
    weights, sums = graph.attend(torch.tensor([cow, model.vocabulary.ids["has"]]), model.embed)
    assert weights.sum(-1).tolist() == pytest.approx([1, 0]) and not sums[1].any()


def test_the_equation_graph_knows_sides_and_repeats():
    assert set(edges(["x", "N0", "-", "x", "="])) == {(2, 0, 1), (2, 1, 2), (0, 3, 0), (4, 2, 1), (4, 3, 2)}


def test_the_discriminator_rewards_the_generator():
    model = built("seqgan")
    assert model.phases == (WRITING, ADVERSARIAL)
    model.contest(EXAMPLES[::16]).backward()
    assert (
        model.rnn.weight_hh_l0.grad.abs().sum() > 0
        and model.discriminator.verdict.weight.grad.abs().sum() > 0
    )
    assert model.training and len(write_all(model, EXAMPLES[:2], Decoding())) == 2


WORDS = {"cow", "cows", "barn", "hay", "beer", "kill", "farm"}
DUMP = "/a/[/r/AtLocation/,{0}/,{1}/]\t/r/AtLocation\t{0}\t{1}\t{{}}\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("g.txt", "AtLocation\tcow\tbarn\nUsedFor\tbarn\tkill cow\nRelatedTo\tbeer\thay\n"),
        ("g.tsv", "\ufeff\r\nAtLocation\tCow\tthe Barn\t1.0\r\n\r\n"),
        ("g.csv", ',url,start,rel,end\n0,"a,b",cow,AtLocation,barn\n'),
        ("g.csv", "My graph;;\nTail;Relation;Head\nbarn;AtLocation;cow\n;;\n"),
        ("g.tsv", '"AtLocation"\t"cow"\t"barn"\n'),
        ("g.csv.gz", DUMP.format("/c/en/cow/n", "/c/en/barn") + DUMP.format("/c/fr/hay", "/c/en/farm")),
    ],
)
def test_conceptnet_is_read_in_each_format_and_filtered(name, text, tmp_path):
    (tmp_path / name).write_bytes(gzip.compress(text.encode()) if name.endswith("gz") else text.encode())
    assert set(read_graph(tmp_path / name, "en", WORDS)) == {("barn", "cow"), ("barn", "cows")}


@pytest.mark.parametrize("line", ["AtLocation\tcow", "just words", "\tcow\tbarn", "/a/x\t/r/IsA\t/c/en/cow"])
def test_a_malformed_line_is_named(line, tmp_path):
    (tmp_path / "g.txt").write_text(f"AtLocation\tcow\tbarn\n\n{line}\n")
    with pytest.raises(MathtaleError, match="line 3 "):
        read_graph(tmp_path / "g.txt", "en", WORDS)


@pytest.mark.parametrize("method", ["topic-vae-kw", "seqgan"])
def test_the_commands(method, tmp_path, capsys):
    folder = str(tmp_path / "model")
    assert (
        main(
            ["train", method, "sample", "-o", folder, "--max-steps", "2", "--set", "width=32", "--no-reader"]
        )
        == 0
    )
    assert ("own scenario memory" in capsys.readouterr().err) == (method != "seqgan")
    request = ["4*(x-y)=800; 2*(x+y)=800", "--model", folder, "--unchecked", "-n", "5", "--format", "jsonl"]
    assert main(["generate", *request]) == 0
    records = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert len({r["text"] for r in records}) == 5 and records[0]["solution"] == {"x": "300", "y": "100"}
