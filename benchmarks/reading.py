"""Handing texts to blind readers, and holding their answers against a key."""

import json
from collections.abc import Iterable, Sequence
from fractions import Fraction
from pathlib import Path

from mathtale.algebra.parsing import parse
from mathtale.algebra.solving import solve
from mathtale.algebra.values import approximate
from mathtale.errors import MathtaleError

_ROUNDINGS = {"nearest tenth": 0.0501, "Round to": 0.00501, "保留一位": 0.0501, "保留两位": 0.00501}


def write_lines(path: Path, rows: Iterable[dict]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), encoding="utf-8")


def read_lines(*paths: Path) -> list[dict]:
    lines = (line for path in paths for line in path.read_text(encoding="utf-8").splitlines())
    return [json.loads(line) for line in lines if line.strip()]


def hand_out(folder: Path, name: str, rows: Sequence[dict], keys: Sequence[str], size: int) -> None:
    """Files of `size` rows, one for each reader, that hold only these keys."""
    for start in range(0, len(rows), size):
        shown = ({key: row[key] for key in keys} for row in rows[start : start + size])
        write_lines(folder / f"{name}-{start // size + 1}.jsonl", shown)


def _value(text: str) -> Fraction:
    return approximate(solve(parse(f"x = {text}"))[0]["x"])


def agrees(answer: str, exact: Sequence[str], text: str) -> bool:
    """Whether a reader's answer, such as "3/4", "15%" or "8; 2", is the key.

    It may be rounded only if the text asks for that. The key of a percent may be 0.15 or 15.
    """
    parts = [part.strip().replace(",", "") for part in str(answer).split(";")]
    if len(parts) != len(exact):
        return False
    slack = next((size for words, size in _ROUNDINGS.items() if words in text), 1e-9)
    try:
        pairs = [
            (_value(part.removesuffix("%")), _value(key), part)
            for part, key in zip(parts, exact, strict=True)
        ]
    except MathtaleError:
        return False
    return all(
        any(abs(given - key * scale) <= slack for scale in ((1, 100) if part.endswith("%") else (1,)))
        for given, key, part in pairs
    )
