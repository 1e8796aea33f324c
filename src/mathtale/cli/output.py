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

_WORDS = {
    "en": {
        "reading": "I read this as: {}   (seed {})",
        "skills": "Skills: {}   (seed {})",
        "equation": "Equation: {}",
        "step": "  {}: {}",
        "puzzle": "(A number puzzle: no story was found for this equation.)",
        "own words": "(Unchecked: it uses words from your memory folder.)",
        "free text": "(Unchecked: the answer is the equation's, and the text may not match it.)",
    },
    "zh": {
        "reading": "算式识别为：{}   （种子 {}）",
        "skills": "题型：{}   （种子 {}）",
        "equation": "算式：{}",
        "step": "  {}：{}",
        "puzzle": "（这是一道文字题：没有找到适合这个算式的情境。）",
        "own words": "（未经核验：题目用到了你自己的素材。）",
        "free text": "（未经核验：答案是算式的答案，题目不一定与它相符。）",
    },
}


def printable(text: object) -> str:
    """One line, with nothing in it that a terminal would obey."""
    return "".join(c if c.isprintable() else " " for c in str(text))


def notice(message: object) -> None:
    sys.stdout.flush()
    print(f"mathtale: {printable(message)}", file=sys.stderr)


def print_record(record: dict[str, Any]) -> None:
    line = json.dumps(record, ensure_ascii=False)
    print(line if line.isprintable() else json.dumps(record))


class Records:
    def request(self, request: Request, reading: str, seed: int, lang: str) -> None:
        """A record holds all that a heading would say."""

    def problem(self, problem: Problem, reading: str) -> None:
        print_record(problem.to_dict())

    def error(self, request: Request, error: MathtaleError) -> None:
        print_record({"id": request.id, "error": str(error), "error_code": error.code})


class Text:
    def request(self, request: Request, reading: str, seed: int, lang: str) -> None:
        heading = _WORDS[lang]["reading" if request.equation else "skills"]
        print(f"{self._id(request)}{heading.format(reading, seed)}\n")

    def problem(self, problem: Problem, reading: str) -> None:
        number = f"{problem.index + 1}. "
        indent = " " * len(number)
        width = min(shutil.get_terminal_size().columns, 100) if sys.stdout.isatty() else sys.maxsize
        text, words = number + problem.text, _WORDS[problem.lang]
        wrapped = textwrap.fill(text, width, subsequent_indent=indent, break_on_hyphens=False)
        print(wrapped if problem.lang == "en" else text)
        lines = [words["equation"].format(problem.equation)] * (problem.equation != reading)
        lines += [words["step"].format(step.text, step.written or step.equation) for step in problem.steps]
        lines.append(problem.reply or f"Answer: {problem.answer}")
        if problem.style == "puzzle":
            lines.append(words["puzzle"])
        if problem.assurance == "unchecked":
            lines.append(words["own words" if problem.model == MODEL else "free text"])
        lines += [
            f"Retrieved {r.memory} ({r.score:.2f}): {printable(r.text)}" for r in problem.retrieved or ()
        ]
        print(textwrap.indent("\n".join(lines), indent), end="\n\n")

    def error(self, request: Request, error: MathtaleError) -> None:
        print(f"{self._id(request)}Error in {printable(request.place)}: {printable(error)}\n")

    def _id(self, request: Request) -> str:
        return "" if request.id is None else f"[{printable(request.id)}] "
