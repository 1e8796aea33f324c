"""The rows of a bank file, whichever of the known formats it has."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from xml.etree import ElementTree

from mathtale.tables import Row, bad_file, decode, fold_heading, read_bytes, read_rows

SUFFIXES = (".json", ".jsonl", ".ndjson", ".gz", ".xml", ".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")
PARALLEL = "_eq_src.txt"  # Math23K as the DMR authors released it: line i of each file is one problem
_PARALLEL_FILES = {
    "masked": "_tgt.txt",
    "postfix": PARALLEL,
    "numbers": "_eq_nums.txt",
    "topic": "_wd_src_orig.txt",
}

# The first that fits a heading names its column.
_HEADINGS = {
    "": r".*\b(?:id|no|type|kind|count|length|level|linear|segmented|template|source)\b.*"
    r"|no\w*(?:equations|unknowns)",
    "split": r"(?:data |dataset )?(?:split|set|subset|partition)",
    "topic": r".*\b(?:topic|theme|key ?word)s?\b.*|主题词?|关键词",
    "equation": r".*(?:equation|expression|formula|calculation|number sentence)s?\b.*"
    r"|eq[sn]?|expr|.*(?:算式|方程|公式|表达式|列式).*",
    "answer": r"(?:final |correct )?(?:ans|answers?|results?)|l?solutions?|答案",
    "options": "options",
    "correct": "correct",
    "original": "original text",
    "text": r".*(?:text|problem|question|story|body|wording|prompt|exercise)s?\b.*"
    r"|mwp|task|.*(?:题目|题干|问题|应用题|文本).*",
}


def rows_of(path: Path, columns: Mapping[str, str]) -> Iterator[Row]:
    """`columns` gives the user's own heading for "text", "equation" or "topic"."""
    own = {fold_heading(heading): name for name, heading in columns.items()}

    def column(heading: str) -> str | None:
        name = next((name for name, pattern in _HEADINGS.items() if re.fullmatch(pattern, heading)), "")
        is_heading = len(heading) <= 40 and ("text" if name == "original" else name) not in columns
        return own.get(heading) or (name if name and is_heading else None)

    if path.name.endswith(PARALLEL):
        return _parallel_rows(path)
    if path.suffix.lower() == ".xml":
        return _asdiv_rows(path)
    return read_rows(path, column, "equation", " Name its heading with --equation-column.")


def _parallel_rows(path: Path) -> Iterator[Row]:
    files = {
        name: path.with_name(path.name.removesuffix(PARALLEL) + end) for name, end in _PARALLEL_FILES.items()
    }
    columns = {name: decode(file, read_bytes(file)).splitlines() for name, file in files.items()}
    if len({len(lines) for lines in columns.values()}) > 1:
        counts = ", ".join(f"{files[name].name} has {len(lines)}" for name, lines in columns.items())
        raise bad_file(path.parent, f"the parallel files differ in their number of lines: {counts}.")
    for number, lines in enumerate(zip(*columns.values(), strict=True), 1):
        yield Row(f"line {number}", {name: line.split() for name, line in zip(columns, lines, strict=True)})


def _asdiv_rows(path: Path) -> Iterator[Row]:
    try:
        root = ElementTree.fromstring(read_bytes(path))
    except ElementTree.ParseError as error:
        raise bad_file(path, f"this is not valid XML ({error}).") from None
    tags = {"text": ("Body", "Question"), "equation": ("Formula",)}
    for number, problem in enumerate(root.iter("Problem"), 1):
        cells = {
            name: [text for tag in found if (text := problem.findtext(tag))] for name, found in tags.items()
        }
        yield Row(f"problem {number}", cells)
