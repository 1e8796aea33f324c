"""Have the written bank's new problems solved blind, and keep those whose equations give the same answer.

python scripts/solve_bank.py draw bank/en/NEW.tsv FOLDER    writes FOLDER/texts.tsv: a number and its text
python scripts/solve_bank.py file bank/en/NEW.tsv FOLDER    reads FOLDER/answers.tsv: a number and its answer

The solver sees the texts alone. Several answers are joined by ";", and a text with a defect gets "!".
"""

import argparse
import re
from fractions import Fraction
from pathlib import Path
from random import Random

from mathtale.algebra.parsing import parse
from mathtale.algebra.solving import solve
from mathtale.algebra.values import approximate, evaluate
from mathtale.banks.questions import asks_for_percent
from mathtale.errors import MathtaleError


def is_solved(equation: str, text: str, answer: str) -> bool:
    try:
        values = sorted(map(approximate, solve(parse(equation))[-1].values()))
        given = sorted(approximate(evaluate(parse(f"x = {a}").equations[0].right)) for a in answer.split(";"))
    except MathtaleError:
        return False
    scales = (1, 100, Fraction(1, 100)) if asks_for_percent(text) else (1,)
    return any(values == [scale * value for value in given] for scale in scales)


def bracketed(equation: str, text: str) -> str:
    """240*3/8 as 240*(3/8), if 3/8 is one number of the text."""
    for fraction in re.findall(r"(?<![\d.])\d+/\d+", text):
        equation = re.sub(rf"(?<=\*){fraction}(?![\d.])", f"({fraction})", equation)
    return equation


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("step", choices=("draw", "file"))
    parser.add_argument("bank", type=Path)
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    rows = [line.split("\t")[:3] for line in args.bank.read_text(encoding="utf-8").splitlines()[1:]]
    order = Random(args.bank.name).sample(range(len(rows)), len(rows))  # so that no pair is side by side
    if args.step == "draw":
        args.folder.mkdir(parents=True, exist_ok=True)
        texts = "".join(f"{number}\t{rows[place][2]}\n" for number, place in enumerate(order, 1))
        (args.folder / "texts.tsv").write_text(texts, encoding="utf-8")
        return
    lines = (args.folder / "answers.tsv").read_text(encoding="utf-8").splitlines()
    answers = {order[int(number) - 1]: answer for number, answer in (line.split(None, 1) for line in lines)}
    kept = [
        f"{bracketed(equation, text)}\t{topic}\t{text}\t{answers[place].strip()}\n"
        for place, (equation, topic, text) in enumerate(rows)
        if is_solved(equation, text, answers.get(place, "!"))
    ]
    args.bank.write_text("equation\ttopic\ttext\tanswer\n" + "".join(kept), encoding="utf-8")
    print(f"{args.bank}: {len(kept):,} of {len(rows):,} kept, {len(answers):,} answered")


if __name__ == "__main__":
    main()
