"""`mathtale evaluate`."""

import argparse
import json
from pathlib import Path
from typing import Any

from mathtale.cli import banks
from mathtale.cli.output import notice
from mathtale.errors import train_extra

SUMMARY = "score a writer against a bank of problems"
EPILOG = """\
examples:
  mathtale evaluate my-model sample
  mathtale evaluate my-model problems.xlsx --solver my-solver --format json
  mathtale evaluate composer problems.xlsx --save written.jsonl
  mathtale evaluate outputs.txt problems.xlsx
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("writer", metavar="DIR", help="a model folder, composer, dmr, topic-vae, or a file of texts")
    banks.add_bank_arguments(parser)
    add(
        "--split",
        type=str.lower,
        choices=("test", "valid", "all"),
        help="(default: test, or all of a new bank with no split)",
    )
    add("--solver", type=Path, metavar="DIR", help="a folder made by train solver, for acc_eq")
    add("--rerank", action="store_true", help="sample many texts, and score the one that is read back best")
    add("--save", type=Path, metavar="FILE", help="write each problem's input, reference and text as JSONL")
    add("--format", type=str.lower, choices=("text", "json"), help="(default: text)")


def run(args: argparse.Namespace) -> int:
    with train_extra():
        from mathtale.evaluation.report import SUBSETS, evaluate
        from mathtale.evaluation.writers import open_writer

        writer = open_writer(args.writer, args.rerank)
        report = evaluate(writer, banks.read(args, writer.topic_words), args.split, args.solver, args.save)
    for note in report["notes"]:
        notice(note)
    if args.format == "json":
        print(json.dumps(report))
    else:
        _print_table({"all": report} | {name: report[name] for name in SUBSETS})
        print(f"\n{report['signature']}")
    return 0


def _print_table(columns: dict[str, dict[str, Any]]) -> None:
    def cell(value: float | None) -> str:
        return "-" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value)

    print(" " * 18 + "".join(f"{name:>16}" for name in columns))
    for name in list(columns.values())[-1]:
        print(f"{name:18}" + "".join(f"{cell(scores[name]):>16}" for scores in columns.values()))
