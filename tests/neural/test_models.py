"""The models, apart from any training run."""

from itertools import product
from random import Random

import msgspec
import pytest
import torch

from mathtale.algebra.parsing import parse
from mathtale.algebra.printing import show
from mathtale.banks.example import Example
from mathtale.banks.masking import mask
from mathtale.neural.disentangling import disentangle
from mathtale.neural.layers import Dropout
from mathtale.neural.methods import model_class
from mathtale.neural.model import PRETRAINING, WRITING, Decoding, write_all
from mathtale.neural.numbering import Numberings
from mathtale.neural.search import search
from mathtale.neural.settings import PRESETS
from mathtale.neural.vocabulary import END, START

NETWORKS = ["dmr", "smr", "transformer", "rnn", "magnet", "magnet-equation", "magnet-topic", "solver"]
AS_PUBLISHED = {name: PRESETS["paper"][name] for name in ("copy_topics", "follow", "scenario_weight")}


def built(method, settings, examples):
    torch.manual_seed(1)
    model = model_class(method)(settings, examples)
    model.fetch()
    model.refresh()
    return model


def reached(module):
    return all(p.grad is not None and p.grad.abs().sum() > 0 for p in module.parameters() if p.dim() > 1)


@pytest.mark.parametrize(("method", "changes"), list(product(["dmr", "smr"], [{}, AS_PUBLISHED])))
def test_the_loss_reaches_both_sides_of_every_retriever(method, changes, tiny, toys):
    model = built(method, tiny(**changes), toys)
    model(toys[:8], WRITING).backward()
    assert len(model.retrievers) == 1 + (method == "dmr") and all(map(reached, model.retrievers.values()))
    assert model.copying.beta.grad != 0


def test_with_no_relevance_bias_the_loss_reaches_no_retriever(tiny, toys):
    model = built("smr", tiny(), toys)
    model.copying.beta.data.zero_()
    model.relevant.data.zero_()
    model(toys[:8], WRITING).backward()
    assert not reached(model.retrieval)


@pytest.mark.parametrize("method", ["dmr", "smr"])
def test_no_example_retrieves_itself_or_its_duplicate(method, tiny, toys):
    twins = [
        msgspec.structs.replace(e, words=tuple(map(str.title, e.words)), numbers=("7", "2")) for e in toys[:4]
    ]
    examples = toys[:4] + twins
    model = built(method, tiny(), examples)  # of four texts, each must find exactly the three others
    for found in model.retrieve(model.batch(examples)).values():
        for example, places in zip(examples, found.places.tolist(), strict=True):
            assert {model.memory[i].tokens for i in places} == {e.tokens for e in examples} - {example.tokens}


def test_near_duplicates_can_be_hidden_in_training_only(tiny, toys):
    stranger = Example(toys[0].equation, ("bees",), ("N0", "bees", "meet", "N1", "more"))
    alike = [toys[0], *(e for e in toys[1:20] if sum(map(str.__ne__, e.tokens, toys[0].tokens)) <= 2)]
    model = built("smr", tiny(memories=1, hide_near=0.999), [*alike, stranger])
    found = [
        model.train(mode).retrieve(model.batch(toys[:1]))["problem"].places.item() for mode in (True, False)
    ]
    assert len(alike) > 1 and [model.memory[place] == stranger for place in found] == [True, False]


def test_lookup_matches_chinese_topics_by_their_characters(tiny):
    bank = [Example(("N0",), (topic,), tuple(topic)) for topic in ("火车", "苹果树")]
    model = model_class("lookup")(tiny(), bank)
    assert model.write([Example(("N0",), ("苹果",))], Decoding()) == [tuple("苹果树")]


def test_the_index_follows_the_weights_only_when_refreshed(tiny, toys):
    model = built("smr", tiny(), toys).eval()
    retriever = model.retrievers["problem"]
    retriever.item_map.weight.data.normal_()
    assert not torch.allclose(retriever.index, retriever.vectors(retriever.items), atol=1e-4)
    model.refresh()
    assert torch.allclose(retriever.index, retriever.vectors(retriever.items), atol=1e-4)


@pytest.mark.parametrize("method", NETWORKS)
def test_step_by_step_and_alone_equals_whole_and_in_a_batch(method, tiny, toys):
    model = built(method, tiny(), toys).eval()
    longer = Example(("N0", "N1", "+", "N0", "-"), ("owls", "bo", "figs"), toys[0].words * 2)
    tokens = torch.tensor([[START, *model.vocabulary.encode(toys[0].tokens)]] * 2)
    whole = model.decode(tokens, model.encode(model.batch([toys[0], longer])), {})[:1]
    source, past = model.encode(model.batch(toys[:1])), {}
    steps = torch.cat([model.decode(token, source, past) for token in tokens[:1].split(1, 1)], 1)
    assert torch.allclose(whole, steps, atol=1e-4)
    assert torch.allclose(whole.exp().sum(-1), torch.ones(()), atol=1e-4)


@pytest.mark.parametrize("method", ["dmr", "smr", "transformer", "rnn", "magnet", "solver"])
def test_a_tiny_model_learns_the_toy_task(method, tiny, toys):
    train, held_out = toys[:60], toys[60:]
    model = built(method, tiny(dropout=0), train)
    adam = torch.optim.Adam([{"params": group, "lr": 0.01 * pace} for group, pace in model.paces(WRITING)])
    rng = Random(1)
    for _ in range(250):
        model(rng.sample(train, 16), WRITING).backward()
        adam.step()
        adam.zero_grad()
    model.refresh()
    inputs = held_out if method == "solver" else [Example(e.equation, e.topics) for e in held_out]
    assert write_all(model, inputs, Decoding(beam=3)) == list(map(model.target, held_out))


def sampled_words(model, example, **options):
    texts = write_all(model, [example] * 40, Decoding(1, torch.Generator().manual_seed(1), **options))
    return {word for text in texts for word in text}


def test_a_topic_word_that_was_never_seen_can_be_copied(tiny, toys):
    model = built("dmr", tiny(memories=0), toys)
    model.copying.gate.bias.data.fill_(20)  # always copy
    words = sampled_words(model, Example(("N0", "N1", "+"), ("axolotls",)))
    assert "axolotls" in words and not any("<" in word for word in words)


def test_a_strict_writer_tells_no_number_that_the_equation_lacks(tiny, toys):
    model, example = built("smr", tiny(), toys), Example(("N0", "2", "*"), ("figs",))
    assert "N1" in sampled_words(model, example)
    assert sampled_words(model, example, is_strict=True) & {"N0", "N1", "N2"} == {"N0"}


def test_beam_search_finds_what_greedy_search_misses():
    a, b = END + 1, END + 2
    chances = torch.zeros(b + 1, b + 1)
    chances[START, [a, b]], chances[a, [END, a, b]] = torch.tensor([0.6, 0.4]), torch.tensor([0.4, 0.3, 0.3])
    chances[b, END] = chances[END, END] = 1
    banned = torch.zeros(2, b + 1, dtype=torch.bool)
    banned[1, b] = True

    def found(beam):
        return search(lambda tokens, source, past: chances[tokens].log(), {}, banned, beam, 5, None)

    assert (found(1), found(3)) == ([[a], [a]], [[b], [a]])


def test_magnet_pays_for_a_number_that_it_would_not_tell(tiny, toys):
    model = built("magnet", tiny(), toys)
    batch, mask = model.batch(toys[:1]), torch.ones(1, 2, dtype=torch.bool)
    told = [torch.tensor([model.vocabulary.encode(tokens)]) for tokens in (["N0", "N1"], ["N0", "N0"])]
    scores = [
        torch.nn.functional.one_hot(ids, len(model.vocabulary))[..., model.watched].log() for ids in told
    ]
    assert [float(model.penalty(batch, each, mask)) for each in scores] == pytest.approx([0, 0.35])


def test_mcpcc_trains_its_reader_first_and_then_the_writer_through_it(tiny, toys, tiny_gpt):
    model = built("mcpcc", tiny("mcpcc", pretrained=tiny_gpt), toys).train()
    model(toys[:4], PRETRAINING).backward()
    assert reached(model.reader.rnn) and not reached(model.gpt)
    gradients = []
    for weight in (0, 1):
        model.zero_grad()
        model._CONSISTENCY = weight
        torch.manual_seed(1)
        model(toys[:4], WRITING).backward()
        gradients.append(model.gpt.get_input_embeddings().weight.grad.clone())
    assert reached(model.selector) and not reached(model.reader.rnn) and not torch.allclose(*gradients)


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(1)
    dropped = Dropout(0.25)(torch.ones(301, 333))
    assert [(dropped == 0).float().mean(), dropped.mean()] == pytest.approx([0.25, 1], abs=0.01)


@pytest.mark.parametrize(
    ("lang", "text", "logic"),
    [
        (
            "en",
            "The baker sold 5 muffins. How many more muffins does she need?",
            "the _ sold N0 _ . how many more _ does she need ?",
        ),
        ("zh", "菜场运来3车白菜，还剩多少千克？", "_ _ 运 来 N0 车 _ _ ， 还 剩 多 少 千 克 ？"),
    ],
)
def test_the_parser_splits_scenario_from_logic(lang, text, logic, parsers):
    (example,) = disentangle([mask(text, parse("1+2"))], lang)
    assert (
        " ".join("_" if r == "s" else t for t, r in zip(example.tokens, example.roles, strict=True)) == logic
    )


@pytest.mark.parametrize(
    ("typed", "filled", "tokens", "numbers"),
    [
        ("3*8+5", None, "N1 N2 * N0 +", ["5", "3", "8"]),
        ("80*(1-25%)", None, "N0 1 N1 - *", ["80", "25%"]),
        ("80*(1-1/4)", None, "N0 1 N1 - *", ["80", "1/4"]),
        ("80*(9-4)", None, "N0 N1 N2 - *", ["80", "9", "4"]),
        ("3/4", None, "N0 N1 /", ["3", "4"]),
        ("N2*N1+N5", "3*8+5", "N1 N0 * N2 +", ["8", "3", "5"]),
        ("N0*7+N0", "3*7+3", "N0 N1 * N0 +", ["3", "7"]),
    ],
)
def test_an_equation_is_numbered_as_the_bank_numbers_it(typed, filled, tokens, numbers):
    bank = ["N1 N2 * N0 +"] * 2 + ["N0 N1 * N2 +", "N0 1 N1 - *"] + ["N0 N1 * N3 +"] * 3
    numberings = Numberings.of([Example(tuple(equation.split())) for equation in bank])
    equation, found = numberings.choose(parse(typed), parse(filled or typed), None)
    assert (" ".join(equation), [show(found[slot]) for slot in sorted(found)]) == (tokens, numbers)


def test_exact_logic_retrieves_the_same_equation_and_numbers_its_blanks(tiny, toys):
    model = model_class("dmr")(tiny(exact_logic=True, own_logic=1 - 1e-9), toys)
    model.refresh()
    batch, places = model.batch(toys), [model.places[example.tokens] for example in toys]
    assert model.train().retrieve(batch)["logic"].places[:, 0].tolist() == places
    assert all(
        own not in row
        for own, row in zip(places, model.retrieve(batch)["scenario"].places.tolist(), strict=True)
    )
    for example, row in zip(toys, model.eval().retrieve(batch)["logic"].places.tolist(), strict=True):
        assert {model.memory[place].equation for place in row} == {example.equation}
    blanks = [word for i in model.item(toys[0], "logic") if "blank" in (word := model.vocabulary.tokens[i])]
    assert blanks == ["<blank 1>", "<blank 2>", "<blank 2>"]
