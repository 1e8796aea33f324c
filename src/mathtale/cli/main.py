"""The `mathtale` command."""

import argparse
import io
import os
import re
import sys
from collections.abc import Sequence
from typing import NoReturn

from mathtale.cli import generate
from mathtale.cli.output import notice
from mathtale.errors import MathtaleError
from mathtale.version import __version__

_FLAG = re.compile(r"-h|-n=?\d*|--(?:[a-z].*)?", re.DOTALL)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        hint = "Put the equation in quotes, or see" if re.match("unrecognized [^-]*$", message) else "See"
        raise MathtaleError(f"{message[:200]}. {hint} mathtale generate --help.")


def _parser() -> argparse.ArgumentParser:
    description = "An equation and a topic in, a math word problem out, with its answer and steps."
    parser = _Parser(prog="mathtale", description=description, allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"mathtale {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    command = commands.add_parser(
        "generate",
        help=generate.SUMMARY,
        description=f"{generate.SUMMARY.capitalize()}.",
        epilog=generate.EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    generate.add_arguments(command)
    command.set_defaults(run=generate.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    # A space in front keeps an equation such as -3+5 from being taken for a flag.
    typed = sys.argv[1:] if argv is None else argv
    words = [f" {word}" if word.startswith("-") and not _FLAG.fullmatch(word) else word for word in typed]
    try:
        args = _parser().parse_args(words)
        status: int = args.run(args)
        sys.stdout.flush()
    except MathtaleError as error:
        notice(error)
        return 2
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python tries again as it exits
        if not isinstance(error, BrokenPipeError):
            notice(f"The output cannot be written: {error.strerror}.")
        return 1
    return status
