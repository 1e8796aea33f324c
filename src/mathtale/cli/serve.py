"""`mathtale serve`."""

import argparse

from mathtale.errors import MathtaleError

SUMMARY = "open the web page for making worksheets, on this computer only"
EPILOG = """\
example:
  mathtale serve --port 8000
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8000, help="0 takes any that is free (default: 8000)")


def run(args: argparse.Namespace) -> int:
    if not 0 <= args.port < 2**16:
        raise MathtaleError("The port must be from 0 to 65535.")
    from mathtale.web.server import serve

    serve(args.port)
    return 0
