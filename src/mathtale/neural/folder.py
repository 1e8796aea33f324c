"""A model folder: JSON and safetensors, and never a pickle. Every file is written whole or not at all."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec
import safetensors.torch
from safetensors import SafetensorError
from torch import Tensor

from mathtale.banks.example import Example
from mathtale.errors import MathtaleError
from mathtale.neural.methods import METHODS, model_class
from mathtale.neural.model import Model
from mathtale.neural.network import Network
from mathtale.neural.settings import Settings

FORMAT = 1
CARD, EXAMPLES, WORDS, WEIGHTS, HISTORY = (
    "model.json",
    "examples.json",
    "vocabulary.json",
    "weights.safetensors",
    "history.json",
)
PARTIAL = ".partial"
T = TypeVar("T")


class _Format(msgspec.Struct):
    format: int


class Card(_Format):
    """What was trained on what."""

    method: str
    lang: str
    bank: str  # its fingerprint
    settings: Settings
    graph: str = ""  # the fingerprint of its commonsense links


class Trained(NamedTuple):
    card: Card
    model: Model


def bad_folder(folder: Path, cause: str) -> MathtaleError:
    return MathtaleError(f"{folder}: {cause}", "bad-model")


def write_whole(path: Path, data: bytes) -> None:
    partial = path.with_name(path.name + PARTIAL)
    with partial.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)


def write_json(path: Path, value: object, indent: int = 1) -> None:
    write_whole(path, msgspec.json.format(msgspec.json.encode(value), indent=indent) + b"\n")


def read_json(path: Path, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except OSError as error:
        raise bad_folder(path.parent, f"{path.name} cannot be read ({error.strerror}).") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise bad_folder(path.parent, f"{path.name} is damaged ({error}).") from None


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


def read_card(folder: Path) -> Card:
    if not (folder / CARD).is_file():
        raise bad_folder(folder, f"this is not a model folder: it has no {CARD}.")
    if (found := read_json(folder / CARD, _Format).format) != FORMAT:
        raise bad_folder(folder, f"its format is {found}, and this version reads {FORMAT}. Upgrade mathtale.")
    card = read_json(folder / CARD, Card)
    if card.method not in METHODS:
        raise bad_folder(folder, "this version does not know its method. Upgrade mathtale.")
    return card


def load(folder: Path) -> Trained:
    card = read_card(folder)
    if not (folder / HISTORY).exists():
        raise bad_folder(folder, "its training is not finished. Run the same train command to go on.")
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
    if read_card(folder).method == "solver":
        raise bad_folder(folder, "it holds a solver, which reads problems and writes none.")
    return load(folder)


def load_solver(folder: Path) -> Trained:
    if read_card(folder).method != "solver":
        raise bad_folder(folder, "it holds no solver. Make one with: mathtale train solver BANK -o DIR")
    return load(folder)
