"""The paper's ratings from 1 to 3, blind, on the same 50 Math23K inputs for each writer.

python benchmarks/ratings.py draw RUNS FOLDER
python benchmarks/ratings.py score FOLDER

RUNS is the folder of benchmarks/writers.py. A reader gets FOLDER/texts-K.jsonl, in which its writers are
mixed and unnamed. For each text, ratings-K.jsonl takes {"id": 7, "equation": 3, "topic": 2, "fluency": 3}.
"""

import argparse
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from statistics import fmean

from reading import hand_out, read_lines, write_lines
from writer_runs import RESULTS

from mathtale.banks.tokens import detokenize

WRITERS = ("transformer", "smr", "dmr")
SCALES = ("equation", "topic", "fluency")
COUNT = 50


def draw(args: argparse.Namespace) -> None:
    draw_from(args, "math23k", WRITERS, "zh", ("id", "equation", "topic", "text"))


def draw_from(
    args: argparse.Namespace, bank: str, writers: Sequence[str], lang: str, shown: Sequence[str]
) -> None:
    rows = []
    for writer in (w for w in writers if (args.runs / bank / f"{w}.jsonl").exists()):
        for row in Random(1).sample(read_lines(args.runs / bank / f"{writer}.jsonl"), COUNT):
            numbers = {f"N{i}": number for i, number in enumerate(row["numbers"])}
            rows.append(row | {"writer": writer, "text": detokenize(row["text"].split(), numbers, lang)})
    rows = [row | {"id": i} for i, row in enumerate(Random(2).sample(rows, len(rows)), 1)]
    write_lines(args.folder / "key.jsonl", rows)
    hand_out(args.folder, "texts", rows, shown, COUNT)


def score(args: argparse.Namespace) -> None:
    ratings = {row["id"]: row for row in read_lines(*args.folder.glob("ratings-*.jsonl"))}
    key, path = read_lines(args.folder / "key.jsonl"), RESULTS / "math23k" / "ratings.json"
    means = json.loads(path.read_bytes()) if path.exists() else {}
    for writer in {row["writer"] for row in key}:
        own = [ratings[row["id"]] for row in key if row["writer"] == writer]
        means[writer] = {scale: round(fmean(rating[scale] for rating in own), 2) for scale in SCALES}
        means[writer]["equation_is_3"] = round(fmean(rating["equation"] == 3 for rating in own), 2)
        print(writer, means[writer])
    path.write_text(json.dumps(means, indent=1, sort_keys=True) + "\n", encoding="utf-8")


def main(description: str | None, draw: Callable, score: Callable) -> None:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)
    for run, places in ((draw, ("runs", "folder")), (score, ("folder",))):
        command = commands.add_parser(run.__name__)
        for place in places:
            command.add_argument(place, type=Path)
        command.set_defaults(run=run)
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main(__doc__, draw, score)
