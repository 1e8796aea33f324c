"""A problem as a row of a dataset, and the columns that each layout has."""

import re
from collections.abc import Sequence
from typing import Any

from mathtale.problem import Answer, Problem

_FINAL = re.compile(r"(-?)[$€£]?(\d[\d,]*(?: \d+/\d+|/\d+|\.\d+)?π?|π)")
_CALCULATION = re.compile(r"([-+*/^()\d. ]+) = (-?[\d.]+)")


def row(problem: Problem, layout: str) -> dict[str, Any]:
    """Without its `index`, which is known only once the rows are shuffled."""
    if layout == "record":
        return {key: value for key, value in problem.to_dict().items() if key != "index"}
    colon = "：" if problem.lang == "zh" else ": "
    lines = [
        f"{step.text}{colon}{step.written or _annotated(step.equation, layout)}" for step in problem.steps
    ]
    lines += [*filter(None, [problem.reply]), "#### " + "; ".join(map(_final, problem.answers))]
    if layout == "gsm8k":
        return {"question": problem.text, "answer": "\n".join(lines)}
    turns = (("user", problem.text), ("assistant", "\n".join(lines)))
    return {"messages": [{"role": role, "content": content} for role, content in turns]}


def _annotated(equation: str, layout: str) -> str:
    """GSM8K marks each calculation, for a model that may call a calculator."""
    if layout == "gsm8k" and (found := _CALCULATION.fullmatch(equation)):
        return f"{found[1]} = <<{found[1].replace(' ', '').replace('^', '**')}={found[2]}>>{found[2]}"
    return equation


def _final(answer: Answer) -> str:
    """The number as the question wants it: rounded if it says so, and 40 for 40%."""
    text = re.split(": |：| = ", answer.text)[-1]
    found = _FINAL.search(text)
    if not found or re.search(r"sqrt|pi|log|\^| \d+/", text if answer.unit is None else found[0]):
        return answer.exact
    return found[1] + found[2].replace(",", "")


def columns(layout: str, unknowns: Sequence[str], *, has_pairs: bool) -> dict[str, Any]:
    """By name: "string", "int64", a table of columns, or a list that holds its items' type."""
    text = "string"
    found: dict[str, Any] = {"question": text, "answer": text}
    if layout == "chat":
        found = {"messages": [{"role": text, "content": text}]}
    elif layout == "record":
        found = {"index": "int64", "schema": "int64", "version": text, "id": text, "seed": "int64"}
        found |= {"text": text, "equation": text, "solution": dict.fromkeys(unknowns, text)}
        found |= {"answers": [dict.fromkeys(("name", "exact", "unit", "text"), text)]}
        found |= {
            "steps": [dict.fromkeys(("text", "equation", "written"), text)],
            "topic": [text],
            "topic_unused": [text],
        }
        found |= dict.fromkeys(("lang", "model", "style", "structure", "assurance", "skill", "reply"), text)
    return found | ({"pair": text} if has_pairs else {})
