"""Check a dataset's records with Python's own arithmetic. Nothing of mathtale is imported.

python benchmarks/verify.py FOLDER
"""

import ast
import json
import operator
import re
import sys
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

_OPERATIONS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_OPERATIONS |= {ast.Pow: operator.pow, ast.USub: operator.neg}
_SIGNS = str.maketrans({"×": "*", "÷": "/", "[": "(", "]": ")", "²": "^2", "³": "^3"})
_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"


def value(text: str, unknowns: dict[str, Fraction]) -> Fraction:
    source = re.sub(r"([\d.]+)%", r"(\1/100)", text).replace("^", "**").strip()

    def of(node: ast.expr) -> Fraction:
        match node:
            case ast.BinOp(left, op, right):
                return _OPERATIONS[type(op)](of(left), of(right))
            case ast.UnaryOp(op, inner):
                return _OPERATIONS[type(op)](of(inner))
            case ast.Name(name):
                return unknowns[name]
        return Fraction(source[node.col_offset : node.end_col_offset])

    return of(ast.parse(source, mode="eval").body)


def holds(equation: str, unknowns: dict[str, Fraction]) -> bool:
    left, right = equation.split("=")
    if " R " in right:
        (top, bottom), parts = left.split("/"), right.split(" R ")
        return divmod(value(top, unknowns), value(bottom, unknowns)) == tuple(
            value(p, unknowns) for p in parts
        )
    return value(left, unknowns) == value(right, unknowns)


def numbers(text: str) -> set[Fraction]:
    return {Fraction(found.replace(",", "")) for found in re.findall(_NUMBER, text)}


def faults(record: dict) -> Iterator[str]:
    """For arithmetic, also that the text tells the equation's numbers and that the key is the last step's."""
    unknowns = {name: Fraction(exact) for name, exact in record["solution"].items() if exact is not None}
    for equation in (*record["equation"].split(";"), *(step["equation"] for step in record["steps"])):
        if not holds(equation, unknowns):
            yield f"false: {equation}"
    if any(Fraction(answer["exact"]) != unknowns[answer["name"]] for answer in record["answers"]):
        yield "an answer is not the solution"
    if len(unknowns) > 1 or record["equation"].count("x") > 1 or "x^" in record["equation"]:
        return
    for step in record["steps"]:
        written = re.sub(r"(\d+/\d+)", r"(\1)", re.sub("（.*?）", "", step.get("written") or ""))
        if written and "x" not in written and not holds(written.translate(_SIGNS), {}):
            yield f"false: {step['written']}"
    worked = numbers(" ".join([record["equation"], *(step["equation"] for step in record["steps"])]))
    mixed = re.sub(r"\d+[ 又]\d+/\d+", "", record["text"])
    spare = numbers(mixed) - worked - numbers(" ".join(record["topic"]))
    if len(spare) > record.get("spare_facts", 0):
        yield f"the text has numbers that the working lacks: {sorted(map(str, spare))}"
    shown = record["answers"][0]["text"]
    if not re.search("about|约|/", shown) and not numbers(shown) & {abs(unknowns["x"]), 100 * unknowns["x"]}:
        yield f"the answer reads {shown}"


def records(folder: Path) -> Iterator[dict]:
    manifest = json.loads((folder / "manifest.json").read_bytes())
    has_spares = bool(manifest["settings"]["spare_facts"])
    for entry in manifest["files"]:
        with (folder / entry["file"]).open(encoding="utf-8") as lines:
            yield from (json.loads(line) | {"spare_facts": has_spares} for line in lines)


def report(folder: Path) -> int:
    count = steps = wrong = 0
    for record in records(folder):
        count, steps = count + 1, steps + len(record["steps"])
        if found := list(faults(record)):
            wrong += 1
            if wrong <= 10:
                print(found, record["equation"], record["text"])
    print(f"{count:,} problems with {steps:,} steps: {wrong} have a fault")
    return wrong


if __name__ == "__main__":
    sys.exit(bool(report(Path(sys.argv[1]))))
