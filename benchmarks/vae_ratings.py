"""Cao et al.'s ratings, blind, on the same 50 test equations for each writer.

python benchmarks/vae_ratings.py draw RUNS FOLDER
python benchmarks/vae_ratings.py score FOLDER

A reader gets FOLDER/texts-K.jsonl, which has the texts alone. For each, ratings-K.jsonl takes
{"id": 7, "fluency": 4, "coherence": 3, "equations": "x + y = 23; x - y = 5"}, with ratings from 1 to 5,
and with no equations if the text cannot be solved.
"""

import argparse
import json
from statistics import fmean

from ratings import draw_from, main
from reading import read_lines
from writer_runs import RESULTS

from mathtale.algebra.equivalence import equivalent
from mathtale.algebra.parsing import parse
from mathtale.errors import MathtaleError

WRITERS = ("topic-vae", "topic-vae-kw", "seq2seq")


def draw(args: argparse.Namespace) -> None:
    draw_from(args, "dolphin45", WRITERS, "en", ("id", "text"))


def _is_same(read: str, given: str) -> bool:
    try:
        return bool(read) and equivalent(parse(read), parse(given))
    except MathtaleError:
        return False


def score(args: argparse.Namespace) -> None:
    ratings = {row["id"]: row for row in read_lines(*args.folder.glob("ratings-*.jsonl"))}
    key, means = read_lines(args.folder / "key.jsonl"), {}
    for writer in WRITERS:
        own = [(ratings[row["id"]], row["equation"]) for row in key if row["writer"] == writer]
        found = {scale: fmean(rating[scale] for rating, _ in own) for scale in ("fluency", "coherence")}
        found["solvable"] = fmean(bool(rating["equations"]) for rating, _ in own)
        found["same_equations"] = fmean(_is_same(rating["equations"], given) for rating, given in own)
        means[writer] = {name: round(value, 2) for name, value in found.items()}
        print(writer, means[writer])
    (RESULTS / "dolphin45" / "ratings.json").write_text(json.dumps(means, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(__doc__, draw, score)
