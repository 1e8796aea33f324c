"""From a method and a bank to a model folder."""

import hashlib
from pathlib import Path

import msgspec
import torch

from mathtale.banks.example import Bank
from mathtale.banks.lessons import lessons
from mathtale.errors import MathtaleError
from mathtale.neural import card as files
from mathtale.neural.disentangling import disentangle
from mathtale.neural.export import export
from mathtale.neural.folder import load
from mathtale.neural.methods import TOPIC_VAES, model_class
from mathtale.neural.model import Model
from mathtale.neural.network import Network
from mathtale.neural.reader import Reader
from mathtale.neural.recurrent import Recurrent
from mathtale.neural.settings import Settings
from mathtale.neural.topic_vae import TopicVae
from mathtale.neural.vocabulary import Vocabulary
from mathtale.training.checkpoint import CHECKPOINT, Point
from mathtale.training.curves import curves
from mathtale.training.graph import read_graph
from mathtale.training.inheriting import inherit
from mathtale.training.loop import Trainer, accelerator
from mathtale.training.vectors import read_vectors, set_vectors

MIN_PROBLEMS = 2


class History(msgspec.Struct):
    """Written last: a folder that has it is finished."""

    parameters: int
    seconds: float
    points: list[Point]


def train(
    method: str,
    bank: Bank,
    settings: Settings,
    folder: Path,
    vectors: Path | None = None,
    graph: Path | None = None,
    init: Path | None = None,
) -> History:
    """Goes on from the folder's checkpoint if it has one, and does nothing if it is finished."""
    if len(bank.train) < MIN_PROBLEMS or not bank.valid:
        count = len(bank.train) + len(bank.valid) + len(bank.test)
        raise MathtaleError(
            f"The bank has too few different problems to train and validate on: {count}.", "bad-file"
        )
    table = read_vectors(vectors, Vocabulary.of(bank.train).ids) if vectors else {}
    settings = msgspec.structs.replace(
        settings, embedding=max([settings.embedding, *map(len, table.values())])
    )
    has_graph = method in TOPIC_VAES and settings.commonsense
    links = read_graph(graph, bank.lang, Vocabulary.of(bank.train).ids) if has_graph else {}
    digest = hashlib.sha256(repr(sorted(links.items())).encode()).hexdigest()[:16] * has_graph
    parent = files.read_card(init).bank if init else ""
    card = files.Card(files.FORMAT, method, bank.lang, bank.fingerprint, settings, digest, parent)
    _check_folder(folder, card)
    if (folder / files.HISTORY).exists():
        if accelerator().is_main_process:
            _export(folder)
        return files.read_json(folder / files.HISTORY, History)
    examples, valid = bank.train, bank.valid
    if method == "dmr":
        split = disentangle([*examples, *valid], bank.lang)
        examples, valid = split[: len(examples)], split[len(examples) :]
    elif method == "reader":
        examples, valid = lessons(examples, settings.seed), lessons(valid, settings.seed)
        if not (examples and valid):
            raise MathtaleError("The bank has too few equations that a reader can learn.", "no-reader")
    torch.manual_seed(settings.seed)
    model = model_class(method)(settings, examples)
    if init and isinstance(model, Reader):
        model.attach(init)
    else:
        model.fetch()
    if init:
        inherit(model, init)
    if table and isinstance(model, Recurrent):
        set_vectors(model, table)
    if isinstance(model, TopicVae) and model.commonsense:
        model.commonsense.set_links(links, model.vocabulary)
    device = accelerator()
    try:
        device.wait_for_everyone()
        if device.is_main_process:
            _start(folder, card, model)
        device.wait_for_everyone()
        progress = Trainer(model, valid, folder, device).run()
        history = History(
            sum(p.numel() for p in model.parameters()), round(progress.seconds, 1), progress.points
        )
        if device.is_main_process:
            _finish(folder, history)
            _export(folder)
    except OSError as error:
        raise files.bad_folder(folder, f"it cannot be written ({error.strerror}).") from None
    return history


def finish_together() -> None:
    """After the last model that a group of processes trains."""
    accelerator().end_training()


def _check_folder(folder: Path, card: files.Card) -> None:
    if not (folder / files.CARD).exists():
        if folder.is_file() or (folder.is_dir() and any(p.suffix != files.PARTIAL for p in folder.iterdir())):
            raise files.bad_folder(folder, "it is not an empty folder. Give a new one.")
        return
    old, new = (msgspec.to_builtins(each) for each in (files.read_card(folder), card))
    old, new = (each | each.pop("settings") for each in (old, new))
    if changed := [name for name in new if old[name] != new[name]]:
        others = {
            "lang": "another bank",
            "bank": "another bank",
            "graph": "another graph",
            "init": "another --init",
        }
        what = others.get(changed[0], f"{changed[0]} = {old[changed[0]]}")
        raise files.bad_folder(folder, f"it holds a run with {what}. Give a new folder.")


def _start(folder: Path, card: files.Card, model: Model) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    files.write_json(folder / files.CARD, card)
    files.write_json(folder / files.EXAMPLES, model.examples, indent=-1)
    if isinstance(model, Network):
        files.write_json(folder / files.WORDS, model.vocabulary.tokens, indent=-1)
    model.describe(folder)


def _finish(folder: Path, history: History) -> None:
    if history.points:
        files.write_whole(folder / "curves.png", curves(history.points))
    files.write_json(folder / files.HISTORY, history)
    for leftover in (folder / CHECKPOINT, *folder.glob(f"*{files.PARTIAL}")):
        leftover.unlink(missing_ok=True)


def _export(folder: Path) -> None:
    """From the folder, since the model in training computes in mixed precision."""
    if model_class(files.read_card(folder).method).is_portable and not (folder / files.DIGEST).exists():
        export(load(folder).model, folder)
