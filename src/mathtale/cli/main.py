"""The `mathtale` command."""

import argparse
import io
import os
import re
import sys
from collections.abc import Sequence
from typing import NoReturn

from mathtale.cli import check, dataset, evaluate, generate, serve, skills, topics, train, worksheet
from mathtale.cli.output import notice
from mathtale.errors import MathtaleError
from mathtale.version import __version__

_FLAG = re.compile(r"-[ho]|-n=?\d*|--(?:[a-z].*)?", re.DOTALL)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise MathtaleError(f"{message[:300]}. See {self.prog} --help.")


def _parser() -> argparse.ArgumentParser:
    description = "An equation and a topic in, a math word problem out, with its answer and steps."
    parser = _Parser(prog="mathtale", description=description, allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"mathtale {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, module in {
        "generate": generate,
        "check": check,
        "skills": skills,
        "worksheet": worksheet,
        "serve": serve,
        "dataset": dataset,
        "train": train,
        "evaluate": evaluate,
        "topics": topics,
    }.items():
        command = commands.add_parser(
            name,
            help=module.SUMMARY,
            description=f"{module.SUMMARY[0].upper()}{module.SUMMARY[1:]}.",
            epilog=module.EPILOG,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def _parsed(words: list[str]) -> argparse.Namespace:
    args, strange = _parser().parse_known_args(words)
    if strange:
        is_split = args.command in ("generate", "worksheet", "check") and not any(
            word.startswith("-") for word in strange
        )
        hint = (
            f"Put the {'text' if args.command == 'check' else 'equation'} in quotes, or see"
            if is_split
            else "See"
        )
        raise MathtaleError(
            f"unrecognized arguments: {' '.join(strange)[:200]}. {hint} mathtale {args.command} --help."
        )
    return args


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    # A space in front keeps an equation such as -3+5 from being taken for a flag.
    typed = sys.argv[1:] if argv is None else argv
    words = [f" {word}" if word.startswith("-") and not _FLAG.fullmatch(word) else word for word in typed]
    try:
        args = _parsed(words)
        status: int = args.run(args)
        sys.stdout.flush()
    except MathtaleError as error:
        notice(error)
        return 1 if error.code in ("not-read-back", "endpoint") else 2
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python tries again as it exits
        if not isinstance(error, BrokenPipeError):
            notice(f"The output cannot be written: {error.strerror}.")
        return 1
    return status
