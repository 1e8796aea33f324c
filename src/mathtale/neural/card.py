"""A model folder's JSON files, which need no PyTorch. Every file is written whole or not at all."""

import os
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from mathtale.errors import MathtaleError
from mathtale.neural.methods import METHODS
from mathtale.neural.settings import Settings
from mathtale.problem import Retrieved

FORMAT = 1
CARD, EXAMPLES, WORDS, WEIGHTS, HISTORY = (
    "model.json",
    "examples.json",
    "vocabulary.json",
    "weights.safetensors",
    "history.json",
)
START_GRAPH, STEP_GRAPH, DIGEST, PIECES = "start.onnx", "step.onnx", "digest.json", "pieces.json"
READER = "reader"  # the folder of the reader that was fitted to the same bank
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
    init: str = ""  # the fingerprint of the bank that its first weights were trained on


class Candidate(NamedTuple):
    tokens: tuple[str, ...]
    fluency: float  # the mean log-probability of its tokens
    retrieved: list[Retrieved]


class Digest(msgspec.Struct):
    """What the graphs need to be run. All but the first two are a writer's, drawn from its bank."""

    growing: dict[str, tuple[list[int], str]] = {}  # the caches that start empty: one step's shape and type
    longest: int = 0
    numberings: list[tuple[tuple[str, ...], int]] = []
    capitals: dict[str, str] = {}
    topics: list[tuple[str, ...]] = []
    learned_topics: list[list[str]] = []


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


def read_card(folder: Path) -> Card:
    if not (folder / CARD).is_file():
        raise bad_folder(folder, f"this is not a model folder: it has no {CARD}.")
    if (found := read_json(folder / CARD, _Format).format) != FORMAT:
        raise bad_folder(folder, f"its format is {found}, and this version reads {FORMAT}. Upgrade mathtale.")
    card = read_json(folder / CARD, Card)
    if card.method not in METHODS:
        raise bad_folder(folder, "this version does not know its method. Upgrade mathtale.")
    return card


def check_finished(folder: Path) -> None:
    if not (folder / HISTORY).exists():
        raise bad_folder(folder, "its training is not finished. Run the same train command to go on.")


def check_writer(folder: Path) -> Card:
    if (card := read_card(folder)).method in ("solver", "reader"):
        raise bad_folder(folder, f"it holds a {card.method}, which reads problems and writes none.")
    return card
