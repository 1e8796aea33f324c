"""The writer that `--model` names. Only the one that is named is imported."""

import os
from os import PathLike
from pathlib import Path

from mathtale.errors import MathtaleError, quote
from mathtale.learned.endpoint import Address
from mathtale.learned.free import FreeWriter
from mathtale.neural.methods import METHODS
from mathtale.runtime.shipped import WRITERS


def open_writer(
    model: object, is_checked: bool, explain: bool, topic: int | None, llm: Address
) -> FreeWriter:
    if model == "llm":
        from mathtale.learned.llm import Llm

        if topic is not None:
            raise MathtaleError("A language model has no learned topics.")
        return Llm(llm, is_checked, explain)
    name, folders = model_folders(model)
    from mathtale.learned.sampling import Learned

    return Learned(name, folders, is_checked, explain, topic)


def model_folders(model: object) -> tuple[str, dict[str, Path]]:
    """Its method, and its folder for each language. A method's name means what ships, and never a folder."""
    if isinstance(model, str) and model in WRITERS:
        return model, WRITERS[model]
    if not isinstance(model, str | PathLike) or not model or not os.path.isdir(model):  # noqa: PTH112
        names = f"composer, {', '.join(WRITERS)}, llm"
        raise MathtaleError(f"There is no model {quote(str(model))}. Use {names}, or a folder made by train.")
    if isinstance(model, str) and model in METHODS:
        raise MathtaleError(f"There is no model {quote(model)} built in. For the folder, write {model}/.")
    from mathtale.neural.card import read_card

    card = read_card(Path(model))
    return card.method, {card.lang: Path(model)}
