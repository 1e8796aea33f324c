"""The methods that can be trained, by name. Importing this loads no PyTorch."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mathtale.neural.model import Model

METHODS = {
    "dmr": "memory_models.Dmr",
    "smr": "memory_models.Smr",
    "lookup": "lookup.Lookup",
    "rnn": "recurrent.Recurrent",
    "rnn-glove": "recurrent.Recurrent",
    "transformer": "transformer.Transformer",
    "gpt": "gpt.Gpt",
    "gpt-ft": "gpt.TunedGpt",
    "mcpcc": "gpt.Mcpcc",
    "magnet": "recurrent.Magnet",
    "magnet-equation": "recurrent.EquationMagnet",
    "magnet-topic": "recurrent.TopicMagnet",
    "topic-vae": "topic_vae.TopicVae",
    "topic-vae-kw": "topic_vae.TopicVae",
    "seq2seq": "seq2seq.Seq2Seq",
    "seqgan": "seqgan.SeqGan",
    "deepgcn": "seq2seq.DeepGcn",
    "reader": "reader.Reader",
    "solver": "recurrent.Solver",
}
TOPIC_VAES = ("topic-vae", "topic-vae-kw")
EQUATION_ONLY = ("topic-vae", "seq2seq", "seqgan", "deepgcn")


def model_class(method: str) -> "type[Model]":
    module, _, name = METHODS[method].partition(".")
    found: type[Model] = getattr(import_module(f"mathtale.neural.{module}"), name)
    return found
