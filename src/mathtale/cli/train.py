"""`mathtale train`."""

import argparse
import os
from pathlib import Path

from mathtale.cli import banks
from mathtale.cli.output import notice
from mathtale.errors import MathtaleError, quote, train_extra
from mathtale.neural.methods import METHODS, TOPIC_VAES

SUMMARY = "train a writer on a bank of problems"
EPILOG = f"""\
methods:
  {", ".join(list(METHODS)[:8])},
  {", ".join(list(METHODS)[8:13])},
  {", ".join(list(METHODS)[13:])}

examples:
  mathtale train dmr sample -o my-model
  mathtale train smr problems.xlsx -o my-model --set epochs=60
  mathtale generate "N0*N1+N2" --topic orchard --model my-model --unchecked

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
    add("--vectors", type=Path, metavar="FILE", help="word vectors as GloVe text, for rnn-glove")
    add(
        "--graph", type=Path, metavar="FILE", help="ConceptNet, for topic-vae (default: our scenarios' links)"
    )


def run(args: argparse.Namespace) -> int:
    from mathtale.neural.settings import settings_for

    settings = settings_for(args.method, args.preset, _changes(args), args.max_steps)
    if (args.method == "rnn-glove") != (args.vectors is not None):
        raise MathtaleError("--vectors FILE is needed by rnn-glove, and by no other method.")
    is_helping = os.environ.get("RANK", "0") != "0"  # one of several processes, and not the first
    needs_graph = args.method in TOPIC_VAES and settings.commonsense
    if args.graph and not needs_graph:
        raise MathtaleError("--graph FILE is only for topic-vae and topic-vae-kw, with commonsense on.")
    if needs_graph and not (args.graph or is_helping):
        notice("No --graph was given, so commonsense comes from the links of mathtale's own scenario memory.")
    with train_extra():
        from mathtale.training.train import train

        bank = banks.read(args, settings.topic_words, is_helping)
        history = train(args.method, bank, settings, args.output, args.vectors, args.graph)
    if not is_helping:
        notice(
            f"{args.output} is trained: {history.parameters:,} parameters, {history.seconds:,.0f} seconds."
        )
    return 0


def _changes(args: argparse.Namespace) -> dict[str, object]:
    changes: dict[str, object] = {} if args.seed is None else {"seed": args.seed}
    for change in args.set:
        name, sign, value = change.partition("=")
        if not sign:
            raise MathtaleError(f"--set takes NAME=VALUE, such as epochs=60, not {quote(change)}.")
        changes[name.strip().replace("-", "_")] = value.strip()
    return changes
