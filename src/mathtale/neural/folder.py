"""A model folder's weights, as PyTorch has them: safetensors, and never a pickle."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import safetensors.torch
from safetensors import SafetensorError
from torch import Tensor

from mathtale.banks.example import Example
from mathtale.neural.card import (
    CARD,
    EXAMPLES,
    WEIGHTS,
    WORDS,
    Card,
    bad_folder,
    check_finished,
    check_writer,
    read_card,
    read_json,
    write_whole,
)
from mathtale.neural.methods import model_class
from mathtale.neural.model import Model
from mathtale.neural.network import Network


class Trained(NamedTuple):
    card: Card
    model: Model


def write_tensors(path: Path, tensors: Mapping[str, Tensor]) -> None:
    write_whole(
        path, safetensors.torch.save({name: t.detach().cpu().contiguous() for name, t in tensors.items()})
    )


def read_tensors(path: Path) -> dict[str, Tensor]:
    try:
        return safetensors.torch.load(path.read_bytes())
    except (OSError, SafetensorError) as error:
        raise bad_folder(path.parent, f"{path.name} cannot be read ({error}).") from None


def weights_of(model: Model) -> dict[str, Tensor]:
    """Tied weights stand once."""
    names = {name for name, _ in (*model.named_parameters(), *model.named_buffers())}
    return {name: tensor for name, tensor in model.state_dict().items() if name in names}


def set_weights(model: Model, weights: Mapping[str, Tensor], folder: Path) -> None:
    if {n: t.shape for n, t in weights.items()} != {n: t.shape for n, t in weights_of(model).items()}:
        raise bad_folder(folder, f"its weights do not fit the model that {CARD} describes.")
    model.load_state_dict(weights, strict=False)


def load(folder: Path) -> Trained:
    card = read_card(folder)
    check_finished(folder)
    if not (examples := read_json(folder / EXAMPLES, list[Example])):
        raise bad_folder(folder, f"{EXAMPLES} is empty.")
    model = model_class(card.method)(card.settings, examples)
    if isinstance(model, Network) and model.vocabulary.tokens != read_json(folder / WORDS, list[str]):
        raise bad_folder(folder, f"{EXAMPLES} is not the one that it was trained with.")
    try:
        model.attach(folder)
    except (OSError, ValueError) as error:
        raise bad_folder(folder, f"a part cannot be read ({str(error).splitlines()[0]}).") from None
    set_weights(model, read_tensors(folder / WEIGHTS), folder)
    return Trained(card, model.eval())


def load_writer(folder: Path) -> Trained:
    check_writer(folder)
    return load(folder)


def load_solver(folder: Path) -> Trained:
    if read_card(folder).method != "solver":
        raise bad_folder(folder, "it holds no solver. Make one with: mathtale train solver BANK -o DIR")
    return load(folder)
