"""The arguments that name a bank, for `train` and `evaluate`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from mathtale.cli.output import notice

if TYPE_CHECKING:
    from mathtale.banks.example import Bank

_COLUMNS = ("text", "equation", "topic")


def add_bank_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bank", type=Path, metavar="BANK", help='a file, a folder of splits, or "sample"')
    for name in _COLUMNS:
        parser.add_argument(
            f"--{name}-column", metavar="HEADING", help=f"the {name} column, if it is not found"
        )


def read(args: argparse.Namespace, topic_words: int, is_quiet: bool = False) -> "Bank":
    from mathtale.banks.reading import read_bank, summary

    columns = {name: heading for name in _COLUMNS if (heading := getattr(args, f"{name}_column"))}
    bank = read_bank(args.bank, topic_words=topic_words, columns=columns)
    for line in () if is_quiet else (*bank.bad_rows, *summary(bank)):
        notice(line)
    return bank
