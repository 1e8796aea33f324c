"""`--init`: starting from the weights of another model, a shipped one too."""

from pathlib import Path

import onnx
import torch
from google.protobuf.message import DecodeError
from torch import Tensor

from mathtale.neural.card import START_GRAPH, STEP_GRAPH, WEIGHTS, WORDS, bad_folder, read_json
from mathtale.neural.folder import read_tensors
from mathtale.neural.model import Model
from mathtale.neural.network import Network
from mathtale.neural.quantizing import weights_in

_BY_WORD = ("embedding.weight", "commonsense.nodes")


def inherit(model: Model, folder: Path) -> None:
    """The vocabulary and the memory are the new bank's. A word that both banks have keeps its embedding."""
    theirs = all_weights(folder, {name for name, _ in model.named_parameters()})
    rows: list[tuple[int, int]] = []
    if isinstance(model, Network):
        ids = model.vocabulary.ids
        rows = [
            (ids[word], old) for old, word in enumerate(read_json(folder / WORDS, list[str])) if word in ids
        ]
    for name, parameter in model.named_parameters():
        if name not in theirs and name.startswith("keyword_"):  # a VAE that had no keywords
            continue
        axis = int(bool(rows) and name.endswith(_BY_WORD))
        if name not in theirs or theirs[name].shape[axis:] != parameter.shape[axis:]:
            raise bad_folder(folder, "its parts differ. With --init, leave the settings of size as they are.")
        if axis:
            new, old = torch.tensor(rows).T
            parameter.data[new] = theirs[name][old].float()
        else:
            parameter.data.copy_(theirs[name])


def all_weights(folder: Path, wanted: set[str]) -> dict[str, Tensor]:
    """A shipped model's weights file has only what its graphs lack."""
    weights = read_tensors(folder / WEIGHTS)
    return weights if wanted <= set(weights) else graph_weights(folder) | weights


def graph_weights(folder: Path) -> dict[str, Tensor]:
    try:
        graphs = [onnx.load_from_string((folder / name).read_bytes()) for name in (START_GRAPH, STEP_GRAPH)]
    except (OSError, DecodeError):
        return {}
    return {name: torch.tensor(array) for graph in graphs for name, array in weights_in(graph).items()}
