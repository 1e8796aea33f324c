"""The bank for the topic VAE's table: the Dolphin18K files, cleaned and without near-duplicates."""

import re
from pathlib import Path

from reading import write_lines

from mathtale.algebra.parsing import parse
from mathtale.banks.example import Example
from mathtale.banks.masking import mask
from mathtale.banks.reading import read_bank
from mathtale.banks.similarity import groups
from mathtale.banks.splitting import hold_out
from mathtale.errors import MathtaleError
from mathtale.evaluation.writers import equation_text

FILES = ("Dolphin18k.json", "dolphin_t2_final.json", "reformatted/data.json")  # the cleanest first
SHORTEST, LONGEST = 8, 45  # tokens


def _is_clean(example: Example, common: set[str]) -> bool:
    """Many of the reformatted texts have lost their first letters, and some are not English."""
    tokens = example.tokens
    is_whole = tokens[0] in common or example.words[0][0].isupper()
    is_prose = sum(token.isalpha() and len(token) > 1 for token in tokens) >= len(tokens) / 2
    return (
        SHORTEST <= len(tokens) <= LONGEST
        and is_whole
        and is_prose
        and "".join(tokens).isascii()
        and bool(example.slots)
    )


def _row(example: Example) -> dict[str, str]:
    text = re.sub(r"\bN(\d+)\b", lambda slot: example.numbers[int(slot[1])], " ".join(example.words))
    return {"problem": text, "equation": equation_text(example)}


def _reads_back(example: Example) -> bool:
    row = _row(example)
    try:
        return mask(row["problem"], parse(row["equation"])).tokens == example.tokens
    except MathtaleError:
        return False


def build(data: Path, path: Path) -> None:
    banks = [read_bank(data / "dolphin18k" / name, topic_words=0).rows for name in FILES]
    common = {
        token
        for example in banks[0]
        for token in example.tokens
        if len(token) > 2 or token in ("a", "i", "if", "an", "in", "on", "at")
    }
    texts: dict[tuple[str, ...], Example] = {}
    for example in (example for bank in banks for example in bank):
        if _is_clean(example, common) and _reads_back(example):
            texts.setdefault(example.tokens, example)
    order = {text: place for place, text in enumerate(texts)}
    kept = [texts[min(group, key=order.__getitem__)] for group in groups(list(texts))]
    splits = zip(("train", "valid", "test"), hold_out(kept, 2)[0], strict=True)
    rows = [_row(example) | {"split": split} for split, examples in splits for example in examples]
    write_lines(path, rows)
    print(f"{sum(map(len, banks)):,} rows read, {len(texts):,} clean and distinct, {len(kept):,} kept.")
