"""`mathtale topics`."""

import argparse
from pathlib import Path

from mathtale.cli.output import printable
from mathtale.errors import train_extra

SUMMARY = "list the topics that a trained topic-vae has learned"
EPILOG = """\
examples:
  mathtale topics my-model
  mathtale generate "x+y=35; x-y=5" --model my-model --unchecked --learned-topic 3
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="DIR", help="a folder made by train topic-vae")


def run(args: argparse.Namespace) -> int:
    with train_extra():
        from mathtale.learned import Learned

        topics = Learned(args.model).topics()
    for number, words in enumerate(topics, 1):
        print(f"{number}. {printable(' '.join(words))}")
    return 0
