"""ACC-eq held against blind readers, on 50 reranked outputs for MAWPS and 50 for Math23K.

python benchmarks/confirming.py draw RUNS FOLDER
python benchmarks/confirming.py score FOLDER

RUNS is the folder of benchmarks/writers.py. A reader gets FOLDER/BANK/texts-1.jsonl. For each text,
marks-1.jsonl takes {"id": 7, "answer": "29", "is_sound": true}, or the answer "none".
"""

import argparse
from itertools import permutations

from ratings import draw_from, main
from reading import agrees, read_lines

from mathtale.algebra.parsing import parse
from mathtale.algebra.solving import solve
from mathtale.algebra.values import approximate

BANKS = {"mawps": "en", "math23k": "zh"}


def draw(args: argparse.Namespace) -> None:
    for bank, lang in BANKS.items():
        places = argparse.Namespace(runs=args.runs, folder=args.folder / bank)
        draw_from(places, bank, ["dmr-pretrained-reranked"], lang, ("id", "text"))


def is_solved(row: dict, answer: str) -> bool:
    key = [str(approximate(value)) for value in solve(parse(row["equation"]))[-1].values()]
    return any(agrees(answer, order, row["text"]) for order in permutations(key))


def score(args: argparse.Namespace) -> None:
    for bank in BANKS:
        marks = {mark["id"]: mark for mark in read_lines(args.folder / bank / "marks-1.jsonl")}
        key = read_lines(args.folder / bank / "key.jsonl")
        solved = [marks[row["id"]] for row in key if is_solved(row, marks[row["id"]]["answer"])]
        sound = sum(mark["is_sound"] for mark in solved)
        print(
            f"{bank}: {len(solved)} of {len(key)} solved to the equation's value; {sound} of those are sound"
        )


if __name__ == "__main__":
    main(__doc__, draw, score)
