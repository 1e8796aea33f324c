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
    "solver": "recurrent.Solver",
}


def model_class(method: str) -> "type[Model]":
    module, _, name = METHODS[method].partition(".")
    found: type[Model] = getattr(import_module(f"mathtale.neural.{module}"), name)
    return found
