"""Have a shipped writer's raw texts judged, so that the reader learns to see its slips.

python scripts/judge_samples.py draw MODEL COUNT FOLDER    writes FOLDER/texts-K.tsv
python scripts/judge_samples.py file MODEL FOLDER          reads FOLDER/marks-K.tsv into bank/judged/MODEL.tsv

A mark is a number, a letter, and perhaps the text mended with few changes. The letter is s (sound), o (odd:
it has the equation, but no teacher would hand it out) or w (wrong: it has another equation, or none).
"""

import argparse
import csv
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random

from shipped_banks import JUDGED, WRITTEN

from mathtale.algebra.parsing import parse
from mathtale.algebra.tree import Num
from mathtale.errors import MathtaleError
from mathtale.generator import Job, Settings
from mathtale.memory.store import built_in

_A_JUDGE = 400
_FRAMED = {"dmr-en": 0.5, "dmr-zh": 0.5, "topic-vae": 0.9}  # the VAE's other texts are too poor to learn from
_LABELS = {"s": "sound", "o": "odd", "w": "wrong"}


def rows_in(*files: Path) -> list[list[str]]:
    return [line.split("\t") for file in files for line in file.read_text(encoding="utf-8").splitlines()]


def samples(model: str) -> Iterator[tuple[str, str]]:
    """The written bank's equations, with topics that belong to other problems or to scenarios."""
    lang, rng, seen = "zh" if model.endswith("zh") else "en", Random(1), set()
    settings = Settings.checked(n=1, seed=1, model=model.removesuffix(f"-{lang}"), memory=None)
    rows = [row for file in sorted((WRITTEN / lang).glob("*.tsv")) for row in rows_in(file)[1:]]
    systems = [row[0] for row in rows if ";" in row[0]]
    short = [row[0] for row in rows if sum(isinstance(n, Num) for n in parse(row[0]).nodes()) <= 4]
    short = [equation for equation in short if ";" not in equation]
    named = [list(file.scenario.topics) for file in built_in(lang).scenarios if file.scenario.topics]
    for _ in range(100_000):
        equation = rng.choice(systems if model == "topic-vae" and rng.random() < 0.6 else short)
        words = rng.choice(named) if rng.random() < 0.5 else rng.choice(rows)[1].split(",")
        topics = [word.strip() for word in rng.sample(words, min(len(words), rng.choice((1, 1, 2))))]
        try:
            job = Job(equation, topics, lang, None, settings)
        except MathtaleError:
            continue
        sampler = job.writer
        framed = sampler.framed(job.system, sampler.solutions[-1], rng)
        batch = (rng.random() < _FRAMED[model] and next(framed, None)) or next(sampler.free(job.system, rng))
        ranked = sampler.trained.ranked(batch, sampler.topics)
        if ranked and (text := rng.choice(ranked[:3])[1]) not in seen:
            seen.add(text)
            yield equation, text


def draw(args: argparse.Namespace) -> None:
    args.folder.mkdir(parents=True, exist_ok=True)
    found = enumerate(islice(samples(args.model), args.count))
    lines = ["\t".join((str(number), *row)) + "\n" for number, row in found]
    for part, start in enumerate(range(0, len(lines), _A_JUDGE), 1):
        (args.folder / f"texts-{part}.tsv").write_text("".join(lines[start : start + _A_JUDGE]), "utf-8")


def file(args: argparse.Namespace) -> None:
    texts = {number: rest for number, *rest in rows_in(*args.folder.glob("texts-*.tsv"))}
    marks = sorted(rows_in(*args.folder.glob("marks-*.tsv")), key=lambda mark: int(mark[0]))
    JUDGED.mkdir(exist_ok=True)
    with (JUDGED / f"{args.model}.tsv").open("w", encoding="utf-8", newline="") as target:
        table = csv.writer(target, delimiter="\t", lineterminator="\n")
        table.writerow(("equation", "text", "label", "mended"))
        table.writerows((*texts[number], _LABELS[letter], "".join(rest)) for number, letter, *rest in marks)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)
    for step in (draw, file):
        command = commands.add_parser(step.__name__)
        command.add_argument("model")
        if step is draw:
            command.add_argument("count", type=int)
        command.add_argument("folder", type=Path)
        command.set_defaults(run=step)
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
