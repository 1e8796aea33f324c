"""Marking a model's response against a row of a dataset."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any
from unicodedata import normalize

from mathtale.algebra.parsing import parse
from mathtale.algebra.values import approximate, evaluate
from mathtale.errors import MathtaleError
from mathtale.problem import Problem

_MARKER = re.compile(r"####|\\boxed|\banswers?\b(?: is| are|:)|答案?[:是为]", re.IGNORECASE)
_DIGITS = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d{1,60})(?:\.\d{1,60})?|\.\d{1,60}"
_NUMBER = re.compile(
    r"(?<![\d.])((?<![\d)])-)?[$€£]?(?:(\d{1,9})[ 又](?=\d+/\d))?"  # a sign, and a mixed number's whole
    rf"({_DIGITS})(?:/([1-9]\d{{0,59}}))?( ?%| ?\*? ?(?:π|pi\b))?"
)
_LONGEST = 2000  # characters at the end of a response


def score(record: Mapping[str, Any] | Problem, response: str) -> float:
    """1.0 if the response's final answer is the record's, and otherwise 0.0.

    The record may be in any layout of `mathtale dataset`, or a Problem. The final answer is what follows the
    last "####", "\\boxed", "answer is" or "答：", or else the last number. Several answers go in their order.
    """
    keys = _keys(record.to_dict() if isinstance(record, Problem) else record)
    if not isinstance(response, str):
        raise MathtaleError("The response must be text.")
    text = (
        normalize("NFKC", response[-_LONGEST:].replace("²", "").replace("³", ""))
        .replace("−", "-")
        .replace("⁄", "/")
    )
    text = re.sub(
        r"(?:(?<=\d) ?)?\\[dt]?frac\{(\d+)\}\{(\d+)\}",
        r" \1/\2",
        text.replace("\\%", "%").replace("\\pi", "π"),
    )
    *before, final = _MARKER.split(text.replace("- ", "-") if "frac" in response else text)
    line = next((line for line in final.splitlines() if re.search(r"\d", line)), "") if before else final
    found = _numbers(line.rpartition("=")[2] if len(keys) == 1 else line)
    if before and len(found) > len(keys) and re.search(r"\bor\b|或|^[\d\s,;.]+$", line):  # a list of guesses
        return 0.0
    given = found[: len(keys)] if before else found[-len(keys) :]
    return float(len(given) == len(keys) and all(map(_agrees, given, keys)))


def _keys(record: Mapping[str, Any]) -> list[list[Fraction]]:
    """For each answer, its exact value and the number that the question wants, if that is another."""
    try:
        if "answers" in record:
            shown = (_numbers(re.split(": |：| = ", answer["text"])[-1])[:1] for answer in record["answers"])
            return [
                [
                    _value(answer["exact"]),
                    *(ways[0] for ways in found if not re.search("sqrt|log", answer["text"])),
                ]
                for answer, found in zip(record["answers"], shown, strict=True)
            ]
        text = record["messages"][-1]["content"] if "messages" in record else record["answer"]
        return [[_value(part)] for part in text.rsplit("#### ", 1)[1].split("; ")]
    except (KeyError, IndexError, TypeError, AttributeError, MathtaleError):
        raise MathtaleError("The record is no row of a mathtale dataset.") from None


def _value(text: str) -> Fraction:
    return approximate(evaluate(parse(f"x = {text}").equations[0].right))


def _numbers(text: str) -> list[list[Fraction]]:
    """For each number, what it may mean: 40% is 40 or 0.4."""
    numbers = []
    for minus, whole, digits, bottom, suffix in _NUMBER.findall(text):
        value = (int(whole or 0) + Fraction(digits.replace(",", "")) / int(bottom or 1)) * (
            -1 if minus else 1
        )
        numbers.append(
            [value, value / 100] if "%" in suffix else [value * _value("pi")] if suffix else [value]
        )
    return numbers


def _agrees(ways: list[Fraction], keys: list[Fraction]) -> bool:
    """A key that no decimal gives exactly may be rounded, to two places or more."""

    exact = [key for key in keys if 10**12 % key.denominator == 0]
    rounded = [round(key, places) for key in keys if key not in exact for places in range(2, 16)]
    return any(given in (*keys, *rounded) for given in ways)
