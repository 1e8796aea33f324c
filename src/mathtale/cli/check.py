"""`mathtale check`."""

import argparse
import re
from collections import Counter
from dataclasses import asdict
from pathlib import Path

from mathtale.cells import equation_of
from mathtale.checking import MAX_TEXT, checked, open_checker
from mathtale.cli.output import notice, print_record, printable
from mathtale.cli.requests import HEADINGS, id_of
from mathtale.errors import MathtaleError
from mathtale.problem import Verdict
from mathtale.tables import bad_file, read_rows

SUMMARY = "say whether a word problem matches an equation"
EPILOG = f"""\
examples:
  mathtale check "Ana has 3 boxes of 8 pens, and 5 loose pens. How many has she?" --equation "3*8+5"
  mathtale check --from pairs.jsonl --format jsonl

limits:
  A text has at most {MAX_TEXT:,} characters.

exit status:
  0 agrees; 1 disagrees; 2 bad input; 3 cannot tell
  With --from: 0 every row has its verdict; 1 some rows are bad
"""
_STATUS = {"agrees": 0, "disagrees": 1, "unsure": 3}
_SAID = {"agrees": "Agrees", "disagrees": "Disagrees", "unsure": "Cannot tell"}
_HEADINGS = {name: HEADINGS[name] for name in ("id", "equation")} | {
    "text": r"(?:(?:word )?problem|question|story)s?(?: text)?|texts?|题目|题干|问题|文本|应用题"
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("text", nargs="?", help="the problem, in quotes, in English or Chinese")
    add("--equation", help='in quotes: "3*8+5"')
    add("--from", dest="file", type=Path, help="JSONL, CSV or XLSX with columns id, text, equation")
    add("--format", type=str.lower, choices=("text", "jsonl"), help="jsonl prints one record a line")
    add("--reader", type=Path, metavar="DIR", help="a folder made by train (default: the shipped reader)")


def run(args: argparse.Namespace) -> int:
    if [part is None for part in (args.text, args.equation)] != [args.file is not None] * 2:
        raise MathtaleError("Give either a text and --equation, or --from FILE.")
    if args.file:
        return _check_file(args)
    verdict = checked(open_checker(args.reader), args.text, args.equation)
    _show(None, verdict, args.format)
    return _STATUS[verdict.verdict]


def _check_file(args: argparse.Namespace) -> int:
    rows = read_rows(args.file, _column, "equation")
    checker, counts = open_checker(args.reader), Counter[str]()
    for number, row in enumerate(rows, 1):
        id = id_of(row, number)
        try:
            equation = equation_of(row)
            if not (texts := [cell for cell in row.cells.get("text", ()) if isinstance(cell, str)]):
                raise MathtaleError('The row has no "text".', "bad-row")
            verdict = checked(checker, " ".join(dict.fromkeys(texts)), equation)
            _show(id, verdict, args.format)
            counts[verdict.verdict] += 1
        except MathtaleError as error:
            counts["bad"] += 1
            if args.format == "jsonl":
                print_record({"id": id, "error": str(error), "error_code": error.code})
            else:
                print(printable(f"[{id}] Error in {row.place}: {error}"))
    if not counts:
        raise bad_file(args.file, "the file holds no texts.")
    notice(", ".join(f"{name}: {counts[name]:,}" for name in (*_STATUS, "bad")) + ".")
    return int(bool(counts["bad"]))


def _column(heading: str) -> str | None:
    return next((name for name, pattern in _HEADINGS.items() if re.fullmatch(pattern, heading)), None)


def _show(id: str | int | None, verdict: Verdict, format: str | None) -> None:
    if format == "jsonl":
        print_record({"id": id} | asdict(verdict))
    else:
        print(printable(f"[{id}] " * (id is not None) + f"{_SAID[verdict.verdict]}. {verdict.reason}"))
