"""Equations from the public sets, read from a data folder laid out as docs/figures.md describes."""

import json
import re
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

from mathtale.algebra.parsing import parse
from mathtale.algebra.solving import solve
from mathtale.algebra.tree import Op, System, Unary, Var, is_constant
from mathtale.composer.readings import typed_fraction
from mathtale.errors import MathtaleError

REQUESTS = Path(__file__).parent.parent / "tests" / "cases" / "requests.jsonl"


def _rows(folder: Path) -> Iterator[dict[str, str]]:
    for path in sorted(folder.glob("*set.json")):
        yield from json.loads(path.read_text(encoding="utf-8"))


def equations(data: Path) -> dict[str, list[str]]:
    """Each set's equations as it spells them, except that Math23K's mixed numbers get their plus sign."""
    lines = (data / "math23k" / "test" / "test_eq_orig.txt").read_text(encoding="utf-8").splitlines()
    return {
        "MAWPS": [row["equation"] for row in _rows(data / "mawps")],
        "ASDiv-a": [row["Formula"] for row in _rows(data / "asdiv-a")],
        "Math23K": [re.sub(r"(\d+)\((\d+/\d+)\)", r"(\1+\2)", line.strip()) for line in lines],
    }


def algebra(data: Path) -> dict[str, list[str]]:
    sets = {
        name: [row["equation"] for row in _rows(data / name.lower())] for name in ("ALG514", "DRAW", "HMWP")
    }
    rows = json.loads((data / "dolphin18k" / "Dolphin18k.json").read_text(encoding="utf-8"))
    sets["Dolphin"] = [
        "; ".join(re.findall(r"equ: *(.*\S)", row["equations"])) for row in rows if row["equations"]
    ]
    return sets


def math23k_topics(data: Path) -> list[list[str]]:
    """Each test equation's own topic words."""
    lines = (data / "math23k" / "test" / "test_wd_src_orig.txt").read_text(encoding="utf-8").splitlines()
    return [line.split() for line in lines]


def requests(lang: str = "en") -> list[dict]:
    rows = map(json.loads, REQUESTS.read_text(encoding="utf-8").splitlines())
    return [row for row in rows if row["lang"] == lang]


def operators(system: System) -> int:
    """The bar of a fraction such as 3/4 is not counted, unless it is all there is."""
    return max(sum(isinstance(node, Op) and not typed_fraction(node) for node in system.nodes()), 1)


def scope(equation: str) -> str:
    """ "in" for one unknown that stands once and under no power; else "out", or "invalid"."""
    try:
        system = parse(equation)
        solve(system)
    except MathtaleError:
        return "invalid"
    nodes = list(system.nodes())
    if not any(isinstance(node, Op | Unary) for node in nodes):
        return "invalid"
    powers = (n for n in nodes if isinstance(n, Op | Unary) and n.op in ("^", "sqrt"))
    return "in" if sum(isinstance(n, Var) for n in nodes) == 1 and all(map(is_constant, powers)) else "out"


def outcome(equation: str) -> str:
    """ "tidy" if a solution is positive with at most two decimals; else "untidy", or the error's code."""
    try:
        solutions = solve(parse(equation))
    except MathtaleError as error:
        return error.code
    values = (solution.values() for solution in solutions)
    is_tidy = any(
        all(isinstance(v, Fraction) and v > 0 and 100 * v % 1 == 0 for v in each) for each in values
    )
    return "tidy" if is_tidy else "untidy"
