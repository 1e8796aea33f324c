"""`mathtale train`."""

import argparse
import os
from pathlib import Path
from typing import TYPE_CHECKING

from mathtale.cli import banks
from mathtale.cli.output import notice
from mathtale.errors import MathtaleError, quote, train_extra
from mathtale.learned.choosing import model_folders
from mathtale.neural.methods import METHODS, TOPIC_VAES
from mathtale.runtime import shipped

if TYPE_CHECKING:
    from mathtale.banks.example import Bank

SUMMARY = "train a writer on a bank of problems"
EPILOG = f"""\
methods:
  {", ".join(list(METHODS)[:8])},
  {", ".join(list(METHODS)[8:13])},
  {", ".join(list(METHODS)[13:])}

examples:
  mathtale train dmr sample -o my-model
  mathtale train dmr problems.xlsx -o my-model --init dmr
  mathtale train smr problems.xlsx -o my-model --set epochs=60
  mathtale generate "N0*N1+N2" --topic orchard --model my-model

A run that was stopped goes on when the same command is given again.
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("method", type=str.lower, choices=METHODS, metavar="METHOD", help="see below")
    banks.add_bank_arguments(parser)
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="the model folder to make")
    add("--preset", type=str.lower, choices=("small", "paper"), default="small", help="(default: small)")
    add("--max-steps", type=int, metavar="N", help="cap each phase of training")
    add("--seed", type=int, help="(default: 1)")
    add("--set", action="append", default=[], metavar="NAME=VALUE", help="change a setting; may be repeated")
    add("--init", metavar="MODEL", help="start from dmr or topic-vae as shipped, or from a model folder")
    add("--no-reader", action="store_true", help="fit no reader to the bank: the shipped one will check")
    add("--vectors", type=Path, metavar="FILE", help="word vectors as GloVe text, for rnn-glove")
    add(
        "--graph", type=Path, metavar="FILE", help="ConceptNet, for topic-vae (default: our scenarios' links)"
    )


def run(args: argparse.Namespace) -> int:
    from mathtale.neural.card import read_card
    from mathtale.neural.settings import settings_for

    changes = _changes(args)
    settings = settings_for(args.method, args.preset, changes, args.max_steps)
    starts = _starts(args.method, args.init, settings.pretrained)
    if (args.method == "rnn-glove") != (args.vectors is not None):
        raise MathtaleError("--vectors FILE is needed by rnn-glove, and by no other method.")
    is_helping = os.environ.get("RANK", "0") != "0"  # one of several processes, and not the first
    needs_graph = args.method in TOPIC_VAES and settings.commonsense
    if args.graph and not needs_graph:
        raise MathtaleError("--graph FILE is only for topic-vae and topic-vae-kw, with commonsense on.")
    if needs_graph and not (args.graph or is_helping):
        notice("No --graph was given, so commonsense comes from the links of mathtale's own scenario memory.")
    with train_extra():
        from mathtale.training.train import finish_together, train

        bank = banks.read(args, settings.topic_words, is_helping)
        init = starts.get(bank.lang) or next(iter(starts.values()), None)
        if init:
            card = read_card(init)
            if card.lang != bank.lang and args.method != "reader":
                raise MathtaleError(
                    f'The bank\'s language is "{bank.lang}", and --init\'s is "{card.lang}".', "language"
                )
            settings = settings_for(args.method, args.preset, changes, args.max_steps, card.settings)
        history = train(args.method, bank, settings, args.output, args.vectors, args.graph, init)
        if not (args.no_reader or args.method in ("reader", "solver")):
            _fit_reader(bank, settings.seed, args, is_helping)
        finish_together()
    if not is_helping:
        notice(
            f"{args.output} is trained: {history.parameters:,} parameters, {history.seconds:,.0f} seconds."
        )
    return 0


def _starts(method: str, init: str | None, pretrained: str) -> dict[str, Path]:
    """By language. A reader starts from the shipped one, unless it is given another start."""
    from mathtale.neural.card import check_finished, read_card

    if init is None:
        return {"": shipped.READER} if method == "reader" and not pretrained else {}
    folders = model_folders(init)[1]
    for folder in folders.values():
        theirs = read_card(folder).method
        check_finished(folder)
        if METHODS[theirs] != METHODS[method]:
            raise MathtaleError(f"--init {quote(init)} is a {theirs}, and {method} cannot start from it.")
    return folders


def _fit_reader(bank: "Bank", seed: int, args: argparse.Namespace, is_helping: bool) -> None:
    from mathtale.neural.card import READER, read_card
    from mathtale.neural.settings import settings_for
    from mathtale.training.train import train

    settings = settings_for(
        "reader", "small", {"seed": seed}, args.max_steps, read_card(shipped.READER).settings
    )
    try:
        train("reader", bank, settings, args.output / READER, init=shipped.READER)
    except MathtaleError as error:
        if error.code != "no-reader":
            raise
        if not is_helping:
            notice(f"{error} The shipped reader will check this model.")


def _changes(args: argparse.Namespace) -> dict[str, object]:
    changes: dict[str, object] = {} if args.seed is None else {"seed": args.seed}
    for change in args.set:
        name, sign, value = change.partition("=")
        if not sign:
            raise MathtaleError(f"--set takes NAME=VALUE, such as epochs=60, not {quote(change)}.")
        changes[name.strip().replace("-", "_")] = value.strip()
    return changes
