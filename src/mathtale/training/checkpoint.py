"""All that a run needs to go on, in one file, so that a kill leaves either the old one or the new."""

from collections import defaultdict
from pathlib import Path

import msgspec
import torch
from torch import Tensor

from mathtale.neural.card import bad_folder
from mathtale.neural.folder import read_tensors, set_weights, weights_of, write_tensors
from mathtale.neural.model import Model

CHECKPOINT = "checkpoint.safetensors"


class Point(msgspec.Struct):
    """One validation."""

    phase: str
    step: int
    train_loss: float
    valid_loss: float
    score: float  # what the best weights are chosen by: higher is better


class Progress(msgspec.Struct):
    phase: int = 0
    step: int = 0
    seconds: float = 0
    losses: list[float] = msgspec.field(default_factory=list)  # since the last validation
    points: list[Point] = msgspec.field(default_factory=list)


Moments = dict[int, dict[str, Tensor]]  # the optimizer's state, by parameter


def save(folder: Path, model: Model, moments: Moments, progress: Progress) -> None:
    tensors = {f"model/{name}": tensor for name, tensor in weights_of(model).items()}
    tensors |= {
        f"moment/{i}/{name}": tensor for i, state in moments.items() for name, tensor in state.items()
    }
    tensors["progress"] = torch.frombuffer(bytearray(msgspec.json.encode(progress)), dtype=torch.uint8)
    write_tensors(folder / CHECKPOINT, tensors)


def restore(folder: Path, model: Model) -> tuple[Progress, Moments]:
    if not (folder / CHECKPOINT).exists():
        return Progress(), {}
    weights: dict[str, Tensor] = {}
    moments: Moments = defaultdict(dict)
    tensors = read_tensors(folder / CHECKPOINT)
    for key, tensor in tensors.items():
        match key.split("/"):
            case "model", name:
                weights[name] = tensor
            case "moment", place, name:
                moments[int(place)][name] = tensor
    set_weights(model, weights, folder)
    try:
        return msgspec.json.decode(bytes(tensors["progress"].tolist()), type=Progress), dict(moments)
    except (KeyError, ValueError):
        raise bad_folder(folder, f"{CHECKPOINT} is damaged. Delete it to train from the start.") from None
