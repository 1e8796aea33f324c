"""A file, or a folder of splits, as a bank."""

import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from mathtale.banks.example import SPLITS, Bank, Example
from mathtale.banks.formats import PARALLEL, SUFFIXES, rows_of
from mathtale.banks.rows import example_of
from mathtale.banks.splitting import hold_out
from mathtale.banks.tokens import language_of
from mathtale.banks.topics import pick_topics
from mathtale.cells import bad_row
from mathtale.errors import MathtaleError, quote
from mathtale.tables import bad_file

SAMPLE = "sample"
_SPLIT_NAMES = {
    "train": "train(?:ing)?",
    "valid": "val(?:id(?:ation)?)?|dev(?:elopment)?",
    "test": "test(?:ing)?",
}


def read_bank(path: Path, *, topic_words: int, columns: Mapping[str, str] | None = None) -> Bank:
    """Every row ends in a split, in `bad_rows`, or in the count of repeats in `notes`."""
    if path == Path(SAMPLE) and not path.exists():
        path = Path(__file__).with_name("sample.csv")
    notes: list[str] = []
    examples, bad_rows, causes = [], [], Counter[str]()
    found: dict[str, list[Example]] = {split: [] for split in ("", *SPLITS)}
    for file, file_split in _files(path, notes).items():
        for row in rows_of(file, columns or {}):
            try:
                example = example_of(row)
                found[file_split or _row_split(row.cells.get("split"))].append(example)
                examples.append(example)
            except MathtaleError as error:
                bad_rows.append(f"{file.name}, {row.place}: {error}")
                causes[str(error)] += 1
    if not examples:
        raise bad_file(path, _why_empty(bad_rows, causes))
    lang = language_of(["".join(example.words) for example in examples])
    bank = Bank(
        lang, found[""] + found["train"], found["valid"], found["test"], examples, True, bad_rows, notes
    )
    _complete_splits(bank)
    pick_topics(bank, topic_words)
    return bank


def summary(bank: Bank) -> list[str]:
    sizes = ", ".join(f"{len(getattr(bank, split)):,} {split}" for split in SPLITS)
    return [*bank.notes, f"Problems: {sizes}. Bad rows left out: {len(bank.bad_rows):,}."]


def _why_empty(bad_rows: list[str], causes: Counter[str]) -> str:
    if not bad_rows:
        return "there are no problems in it."
    for name in ("text", "equation"):
        if causes[f"The row has no {name}."] == len(bad_rows):
            return f"no column holds the {name}. Name its heading with --{name}-column."
    return f"none of its {len(bad_rows):,} rows can be used. {bad_rows[0]}"


def _split_named(name: str) -> str:
    return next(
        (
            s
            for s, form in _SPLIT_NAMES.items()
            if re.search(f"(?<![a-z])(?:{form})(?:set)?(?![a-z])", name.lower())
        ),
        "",
    )


def _row_split(cells: list[object] | None) -> str:
    if cells and not _split_named(str(cells[0])):
        raise bad_row(f"The split is {quote(str(cells[0]))}. Write train, valid or test.")
    return _split_named(str(cells[0])) if cells else ""


def _files(path: Path, notes: list[str]) -> dict[Path, str]:
    """Each file with its split. Names count only where one of them says "train"."""
    if not path.is_dir():
        return {path: ""}
    files = {file: _split_named(file.name) for file in _listed(path)}
    for folder in sorted(path.iterdir()):
        if folder.is_dir() and (split := _split_named(folder.name)):
            files |= dict.fromkeys(_listed(folder), split)
    if "train" not in files.values():
        return dict.fromkeys(files, "")
    notes += [
        f"{file.name} is left out: its name gives no split." for file, split in files.items() if not split
    ]
    return {file: split for file, split in files.items() if split}


def _listed(folder: Path) -> list[Path]:
    files = [file for file in sorted(folder.iterdir()) if file.is_file() and file.suffix.lower() in SUFFIXES]
    files = [file for file in files if not re.match(r"(?i)[.~]|readme|licen[cs]e|notes?\b", file.name)]
    return [file for file in files if file.name.endswith(PARALLEL)] or files


def _complete_splits(bank: Bank) -> None:
    missing = [split for split in ("valid", "test") if not getattr(bank, split)]
    if len(missing) == 2:
        distinct = list(dict.fromkeys(bank.train))
        if repeats := len(bank.train) - len(distinct):
            bank.notes.append(f"{repeats:,} repeated rows are used once.")
        bank.train, bank.is_split_given = distinct, False
    if missing and bank.train:
        (bank.train, *parts), is_clean = hold_out(bank.train, len(missing))
        for split, part in zip(missing, parts, strict=True):
            setattr(bank, split, part)
        if not is_clean:
            bank.notes.append("The texts are too alike to keep near-duplicates out of the held-out splits.")
