"""How many requests the shipped writers answer, and how often DMR says what the composer cannot.

python benchmarks/shipped_coverage.py FOLDER [--show]

FOLDER is that of scripts/train_shipped.py, for the composer's output in it. A sentence is new if two of its
words, neither a noun nor a number, stand side by side in no file of the memories and in none of that output.
"""

import argparse
import json
import re
import warnings
from itertools import pairwise
from pathlib import Path

import rjieba
from sets import requests

import mathtale
from mathtale.memory.files import DATA
from mathtale.memory.store import built_in

KINDS = {"dmr": ("one_step", "two_step"), "topic-vae": ("system_2",)}


def is_new(problem: mathtale.Problem, known: str) -> bool:
    if problem.lang == "zh":
        words = [word * (tag[0] not in "nmqx") for word, tag in rjieba.tag(problem.text)]
    else:
        lexicon, topics = built_in("en").lexicon, " ".join(problem.topic).lower().split()
        found = re.findall(r"\w+|\S", problem.text)
        words = [w * (w.islower() and w not in topics and not lexicon.look_up(w)) for w in found]
    gap = " " * (problem.lang == "en")
    return any(one and other and gap.join((one, other)) not in known for one, other in pairwise(words))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--show", action="store_true")
    args = parser.parse_args()
    texts = [file.read_text(encoding="utf-8") for file in DATA.rglob("*.toml")]
    for shard in args.folder.glob("composed/*/*.jsonl"):
        texts += [json.loads(line)["text"] for line in shard.read_bytes().splitlines()]
    known = "\n".join(texts).lower()
    warnings.simplefilter("ignore")
    for model, kinds in KINDS.items():
        for lang in ("en", "zh"):
            asked, written = [row for row in requests(lang) if row["kind"] in kinds], []
            for row in asked if model == "dmr" or lang == "en" else ():
                found = mathtale.generate(row["equation"], topic=row["topic"], lang=lang, model=model, seed=1)
                written += found
                if args.show:
                    print(" ", row["equation"], row["topic"], *(problem.text for problem in found))
            topical = sum(len(p.topic_unused) < len(p.topic) for p in written)
            print(
                f"{model}, {lang}: {len(written)} of {len(asked)} answered; {topical} use a topic word, of"
                f" {sum(bool(p.topic) for p in written)} with one;"
                f" {sum(is_new(p, known) for p in written)} are new"
            )


if __name__ == "__main__":
    main()
