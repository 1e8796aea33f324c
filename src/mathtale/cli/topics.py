"""`mathtale topics`."""

import argparse

from mathtale.cli.output import printable
from mathtale.learned.choosing import model_folders

SUMMARY = "list the topics that a trained topic-vae has learned"
EPILOG = """\
examples:
  mathtale topics my-model
  mathtale generate "x+y=35; x-y=5" --model my-model --learned-topic 3
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="topic-vae, or a folder made by train topic-vae")


def run(args: argparse.Namespace) -> int:
    from mathtale.learned.trained import Trained

    (folder, *_) = model_folders(args.model)[1].values()
    for number, words in enumerate(Trained(folder).topics(), 1):
        print(f"{number}. {printable(' '.join(words))}")
    return 0
