"""Problems on the terminal: as text for people, or as records for programs."""

import json
import shutil
import sys
import textwrap
from typing import Any

from mathtale.cli.requests import Request
from mathtale.errors import MathtaleError
from mathtale.generator import MODEL
from mathtale.problem import Problem

_FREE_TEXT = "the answer is the equation's, and the text may not match it"


def printable(text: object) -> str:
    """One line, with nothing in it that a terminal would obey."""
    return "".join(c if c.isprintable() else " " for c in str(text))


def notice(message: object) -> None:
    sys.stdout.flush()
    print(f"mathtale: {printable(message)}", file=sys.stderr)


class Records:
    def request(self, request: Request, reading: str, seed: int) -> None:
        """A record holds all that a heading would say."""

    def problem(self, problem: Problem, reading: str) -> None:
        self._print(problem.to_dict())

    def error(self, request: Request, error: MathtaleError) -> None:
        self._print({"id": request.id, "error": str(error), "error_code": error.code})

    def _print(self, record: dict[str, Any]) -> None:
        line = json.dumps(record, ensure_ascii=False)
        print(line if line.isprintable() else json.dumps(record))


class Text:
    def request(self, request: Request, reading: str, seed: int) -> None:
        print(f"{self._id(request)}I read this as: {reading}   (seed {seed})\n")

    def problem(self, problem: Problem, reading: str) -> None:
        number = f"{problem.index + 1}. "
        indent = " " * len(number)
        width = min(shutil.get_terminal_size().columns, 100) if sys.stdout.isatty() else sys.maxsize
        print(textwrap.fill(number + problem.text, width, subsequent_indent=indent, break_on_hyphens=False))
        lines = [f"Equation: {problem.equation}"] * (problem.equation != reading)
        lines += [f"  {step.text}: {step.equation}" for step in problem.steps]
        lines.append(f"Answer: {problem.answer}")
        if problem.style == "puzzle":
            lines.append("(A number puzzle: no story was found for this equation.)")
        if problem.assurance == "unchecked":
            cause = "it uses words from your memory folder" if problem.model == MODEL else _FREE_TEXT
            lines.append(f"(Unchecked: {cause}.)")
        lines += [
            f"Retrieved {r.memory} ({r.score:.2f}): {printable(r.text)}" for r in problem.retrieved or ()
        ]
        print(textwrap.indent("\n".join(lines), indent), end="\n\n")

    def error(self, request: Request, error: MathtaleError) -> None:
        print(f"{self._id(request)}Error in {printable(request.place)}: {printable(error)}\n")

    def _id(self, request: Request) -> str:
        return "" if request.id is None else f"[{printable(request.id)}] "
