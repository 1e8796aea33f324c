import shutil
from random import Random

import pytest
import spacy
from system import require

from mathtale.banks.example import Example
from mathtale.neural.disentangling import PARSERS
from mathtale.neural.settings import settings_for

TINY = {
    "width": 32,
    "feed_forward": 64,
    "embedding": 32,
    "retriever_width": 32,
    "heads": 2,
    "decoder_layers": 1,
}
NAMES, THINGS = ["ana", "bo", "cy", "di", "eve", "flo"], ["figs", "hats", "pens", "cups", "owls", "maps"]
VERBS = {"+": "gets", "-": "loses"}


def toy(name, thing, op):
    words = f"{name} has N0 {thing} and {VERBS[op]} N1 . how many {thing} ?".split()
    roles = "".join("s" if word in (name, thing) else "l" for word in words)
    return Example(("N0", "N1", op), (thing, name), tuple(words), ("9", "4"), roles)


@pytest.fixture(scope="session")
def toys():
    """The equation decides the verb, and the topic words the name and the thing."""
    examples = [toy(name, thing, op) for name in NAMES for thing in THINGS for op in VERBS]
    return Random(1).sample(examples, len(examples))


@pytest.fixture
def tiny():
    return lambda method="dmr", **changes: settings_for(method, "small", TINY | changes)


@pytest.fixture
def tiny_flags():
    return ["--no-reader", *(word for name, value in TINY.items() for word in ("--set", f"{name}={value}"))]


@pytest.fixture
def parsers():
    require(all(map(spacy.util.is_package, PARSERS.values())), "a parser model of spaCy's")


@pytest.fixture
def java():
    require(shutil.which("java"), "Java")


@pytest.fixture(scope="session")
def tiny_gpt(tmp_path_factory, toys):
    """A GPT-2 of a few thousand weights, as a folder."""
    from tokenizers import ByteLevelBPETokenizer
    from transformers import GPT2Config, GPT2LMHeadModel, PreTrainedTokenizerFast

    folder, pieces = tmp_path_factory.mktemp("gpt"), ByteLevelBPETokenizer()
    pieces.train_from_iterator(
        [" ".join(e.words) for e in toys], 320, special_tokens=["<end>"], show_progress=False
    )
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=pieces._tokenizer, eos_token="<end>")
    sizes = {
        "n_embd": 32,
        "n_layer": 1,
        "n_head": 2,
        "n_positions": 256,
        "bos_token_id": 0,
        "eos_token_id": 0,
    }
    GPT2LMHeadModel(GPT2Config(vocab_size=len(tokenizer), **sizes)).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)
