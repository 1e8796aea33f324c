"""The checker on public sets that its reader never trained on: true equations, and ones with one change.

python benchmarks/checking.py DATA [--valid] [--reader DIR]

It prints the table and draws the curve of docs/checker.md. --valid uses MAWPS's and Math23K's validation
splits, on which the thresholds are chosen, and draws nothing.
"""

import argparse
import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from matplotlib.figure import Figure
from sets import operators, scope

from mathtale.algebra.parsing import parse
from mathtale.algebra.solving import solve
from mathtale.algebra.tree import Node, Num, Op, System
from mathtale.banks.masking import mask_text
from mathtale.banks.spelled import in_digits
from mathtale.checker.verdicts import AGREES_FROM
from mathtale.checking import open_checker
from mathtale.composer.readings import typed_fraction
from mathtale.errors import MathtaleError
from mathtale.problem import Verdict

PLOT = Path(__file__).parent.parent / "docs" / "checker.png"
THRESHOLDS = [i / 50 for i in range(int(50 * AGREES_FROM), 50)] + [0.99]


class Checked(NamedTuple):
    is_short: bool
    has_spare: bool
    true: Verdict
    changed: list[Verdict]


def pairs(data: Path, is_valid: bool) -> dict[str, list[tuple[str, str]]]:
    def rows(pattern: str) -> list[dict]:
        return [row for path in sorted(data.glob(pattern)) for row in json.loads(path.read_bytes())]

    split = "dev" if is_valid else "test"
    texts, equations = (
        (data / "math23k" / split / f"{split}_{part}.txt").read_text(encoding="utf-8").splitlines()
        for part in ("orig", "eq_orig")
    )
    chinese = [(text.replace(" ", ""), equation) for text, equation in zip(texts, equations, strict=True)]
    if is_valid:
        english = [(row["original_text"], row["equation"]) for row in rows("mawps/validset.json")]
        return {"MAWPS": english, "Math23K": chinese[:600]}
    asdiv = [(f"{row['Body']} {row['Question']}", row["Formula"]) for row in rows("asdiv-a/*set.json")]
    return {
        "ASDiv-a": [(text, re.sub("=.*", "", formula)) for text, formula in asdiv],
        "Math23K": chinese,
        "ParaMAWPS": [(row["original_text"], row["equation"]) for row in rows("paramawps/testset.json")][::3],
    }


def one_change(node: Node, is_top: bool = False) -> Iterator[Node]:
    """The bar of a fraction is no operator, unless it is all there is."""
    if isinstance(node, Op) and (is_top or not typed_fraction(node)):
        if node.op in "+-*/":
            yield from (Op(op, node.left, node.right) for op in "+-*/" if op != node.op)
            yield Op(node.op, node.right, node.left)
        yield from (Op(node.op, left, node.right) for left in one_change(node.left))
        yield from (Op(node.op, node.left, right) for right in one_change(node.right))


def changed(system: System) -> Iterator[System]:
    """With one operator or one order of operands changed, and another value."""
    for side in system.sides:
        for other in one_change(side, is_top=True):
            try:
                if solve(wrong := system.substitute({side: other})) != solve(system):
                    yield wrong
            except MathtaleError:
                continue


def has_spare(text: str, system: System) -> bool:
    used = {abs(node.value) for node in system.nodes() if isinstance(node, Num)}
    found = mask_text(in_digits(text))[1]
    return any(not used & {getattr(n.node, "value", None) for n in (each, *each.parts)} for each in found)


def line(name: str, rows: list[Checked]) -> str:
    short, wrong = [row.true for row in rows if row.is_short], [v for row in rows for v in row.changed]
    cells = [
        f"{len(short):,}",
        *(f"{fmean(v.verdict == s for v in short):.1%}" for s in ("agrees", "disagrees")),
    ]
    cells += [
        f"{len(wrong):,}",
        *(f"{fmean(v.verdict == s for v in wrong):.1%}" for s in ("agrees", "disagrees")),
    ]
    return f"| {name} | {' | '.join(cells)} |"


def curve(rows: list[Checked], thresholds: list[float]) -> list[list[float]]:
    """For a user who also asks that much confidence of a verdict that agrees."""
    groups = [v for row in rows for v in row.changed], [row.true for row in rows if row.is_short]
    return [
        [100 * fmean(v.verdict == "agrees" and v.confidence >= t for v in group) for t in thresholds]
        for group in groups
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--valid", action="store_true")
    parser.add_argument("--reader", type=Path)
    args = parser.parse_args()
    checker = open_checker(args.reader)
    checker.reader.read = cache(checker.reader.read)  # a text is read once for all its equations
    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, listed in pairs(args.data, args.valid).items():
        systems = [(text, parse(equation)) for text, equation in listed if scope(equation) == "in"]
        rows = [
            Checked(
                operators(s) <= 2,
                has_spare(t, s),
                checker.check(t, s),
                [checker.check(t, w) for w in changed(s)],
            )
            for t, s in systems
        ]
        print(line(name, rows))
        print(line(f"{name}, with a spare number", [row for row in rows if row.has_spare]))
        for point in zip((0.5, 0.7, 0.9), *curve(rows, [0.5, 0.7, 0.9]), strict=True):
            print("  from {}: {:.1f}% of changed, {:.1f}% of true".format(*point))
        (drawn,) = axes.plot(*curve(rows, THRESHOLDS), label=name)
        axes.plot(*curve(rows, [AGREES_FROM]), "o", color=drawn.get_color())
    axes.set(xlabel="changed equations accepted, %", ylabel="true one- and two-step pairs accepted, %")
    axes.legend(title=f"confidence from {AGREES_FROM} (dot) to 0.99")
    if not (args.valid or args.reader):
        figure.savefig(PLOT, dpi=100)


if __name__ == "__main__":
    main()
