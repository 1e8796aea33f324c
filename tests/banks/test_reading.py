"""Bank files as people and the public sets save them."""

import gzip
import json
from pathlib import Path
from random import Random

import openpyxl
import pytest
from rapidfuzz.distance import Levenshtein

from mathtale import MathtaleError
from mathtale.banks.reading import read_bank
from mathtale.banks.similarity import NEAR, are_near

PROBLEMS = [
    ("Ana picks 12 plums and eats 5. How many plums are left?", "12-5"),
    ("A ferry takes 40 cars on each of 3 trips. How many cars cross?", "40*3"),
    ("Share 18 crayons among 6 tables. What does each table get?", "18/6"),
    ("Bo read 7 pages, then 9 more. How far has he read?", "7+9"),
]
EQUATIONS = [("N0", "N1", op) for op in "-*/+"]


def read(path, **options):
    return read_bank(path, topic_words=3, **options)


def written(path, text, encoding="utf-8"):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


def table(header, separator=","):
    return "\r\n".join([header, *(f'"{text}"{separator}{equation}' for text, equation in PROBLEMS)])


def objects(text, equation, **more):
    return [{text: t, equation: e, **more} for t, e in PROBLEMS]


FILES = {
    "plain.csv": table("problem,equation"),
    "titled.csv": "My problems;\n\n" + table("Word Problem;MATH EQUATION", ";") + "\n;\n",
    "tabs.tsv": table("Question text\tFormula", "\t"),
    "chinese.csv": table("题目,算式"),
    "lines.jsonl": "\n".join(map(json.dumps, objects("story", "expression", problem_id=7))),
    "toolkit.json": json.dumps(objects("original_text", "equation", segmented_text="other words")),
    "math23k.json": "\n".join(json.dumps(row, indent=1) for row in objects("original_text", "equation")),
    "single.json": json.dumps([{"sQuestion": t, "lEquations": [f"X={e}"]} for t, e in PROBLEMS]),
    "dolphin.json": json.dumps(
        [{"original_text": "help pls", "text": t, "equations": f"unkn: n\r\nequ: {e}=n"} for t, e in PROBLEMS]
    ),
    "gsm8k.jsonl": "\n".join(
        json.dumps({"question": t, "answer": f"So <<{e}={a}>>{a}.\n#### {a}"})
        for (t, e), a in zip(PROBLEMS, (7, 120, 3, 16), strict=True)
    ),
    "asdiv.xml": "<Set>{}</Set>".format(
        "".join(
            "<Problem><Body>{}.</Body><Question>{}</Question><Formula>{}</Formula></Problem>".format(
                *t.split(". "), e
            )
            for t, e in PROBLEMS
        )
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_bank(name, tmp_path):
    bank, clean = (read(written(tmp_path / file, FILES[file])) for file in (name, "plain.csv"))
    assert [example.equation for example in bank.rows] == EQUATIONS
    assert bank == clean and not bank.bad_rows


def test_a_workbook_a_gzip_and_utf_16(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Term 1"], [], ["Problem #", "Problem", "Problem type", "Equation"]]:
        book.active.append(row)
    for i, (text, equation) in enumerate(PROBLEMS, 1):
        book.active.append([i, text, "one step", equation])
    book.save(tmp_path / "bank.xlsx")
    (tmp_path / "bank.json.gz").write_bytes(gzip.compress(FILES["math23k.json"].encode()))
    written(tmp_path / "bank.txt", FILES["tabs.tsv"], "utf-16")
    clean = read(written(tmp_path / "plain.csv", FILES["plain.csv"]))
    assert [read(tmp_path / name) for name in ("bank.xlsx", "bank.json.gz", "bank.txt")] == [clean] * 3


def test_a_heading_that_is_not_known_can_be_named(tmp_path):
    path = written(tmp_path / "bank.csv", table("Aufgabe,Equation"))
    with pytest.raises(MathtaleError, match="--text-column"):
        read(path)
    assert len(read(path, columns={"text": "aufgabe"}).rows) == 4
    with pytest.raises(MathtaleError, match="--equation-column"):
        read(written(path, table("Problem,Rechnung")))
    assert len(read(path, columns={"equation": "Rechnung"}).rows) == 4


def test_bad_rows_are_named_and_the_rest_is_read(tmp_path):
    bad = [
        "Bo has 3 and 4.,3+47,",
        "Bo has 3 and 4.,,",
        ",3+4,",
        "Bo has 3 and 4.,3+*4,",
        "Bo has 3 and 4.,3+4,12",
    ]
    bank = read(written(tmp_path / "b.csv", "\n".join([table("problem,equation,answer"), *bad])))
    causes = ["uses 47", "no equation", "no text", "", "gives 7, but the answer is 12"]
    assert len(bank.rows) == 4
    for number, (row, cause) in enumerate(zip(bank.bad_rows, causes, strict=True), 6):
        assert row.startswith(f"b.csv, line {number}: ") and cause in row


def test_mathqa_formulas_are_held_against_the_marked_option(tmp_path):
    row = {
        "Problem": "3 bags of 8",
        "annotated_formula": "multiply(3, 8)",
        "linear_formula": "multiply(n0,n1)",
    }
    rows = [row | {"options": "a ) 24 , b ) 11", "correct": letter} for letter in "ab"]
    bank = read(written(tmp_path / "dev.json", json.dumps(rows)))
    assert [e.equation for e in bank.rows] == [("N0", "N1", "*")] and "gives 24" in bank.bad_rows[0]


def test_parallel_files_keep_their_splits_and_topics(tmp_path):
    lines = {"tgt": "买 N0 本 书 ", "eq_src": "N0 2 * ", "eq_nums": "(1/4) ", "wd_src_orig": "书店 书 "}
    for split in ("train", "dev", "test"):
        for name, line in lines.items():
            written(tmp_path / split / f"{split}_{name}.txt", f"{line}\r" * 2)
    written(tmp_path / "all.json", "[]")
    bank = read(tmp_path)
    assert (bank.lang, len(bank.train), len(bank.valid), len(bank.test)) == ("zh", 2, 2, 2)
    assert bank.test[0].topic_tokens == ["书", "店", ",", "书"] and "all.json is left out" in bank.notes[0]
    written(tmp_path / "dev" / "dev_tgt.txt", "买 N0\r")
    with pytest.raises(MathtaleError, match="differ in their number of lines"):
        read(tmp_path)


def test_a_split_column_is_obeyed(tmp_path):
    rows = zip(objects("text", "equation"), ("Train", "train", "DEV", "test"), strict=True)
    bank = read(written(tmp_path / "b.json", json.dumps([row | {"split": split} for row, split in rows])))
    assert [[e.equation for e in part] for part in (bank.valid, bank.test)] == [EQUATIONS[2:3], EQUATIONS[3:]]


def test_topic_words_are_the_rare_and_the_repeated():
    bank = read(Path("sample"))
    assert not bank.bad_rows and len(bank.rows) == 300
    assert all(
        1 <= len(e.topics) <= 3 and set(e.topics) <= set(e.tokens) - {"many", "how"} for e in bank.rows
    )


def families(rng, count):
    """Texts in sets of five that differ by a word or two."""
    words = [f"{a}{b}{c}" for a in "bcdf" for b in "aeiou" for c in "lmnp"]
    for _ in range(count):
        text = rng.choices(words, k=rng.randint(8, 24))
        for _ in range(5):
            text[rng.randrange(len(text))] = rng.choice(words)
            yield tuple(text)


def test_no_near_duplicate_crosses_the_split_whatever_the_order(tmp_path):
    rows = [{"text": " ".join(text) + " 3 and 4", "equation": "3+4"} for text in families(Random(1), 40)]
    bank, backwards = (read(written(tmp_path / "b.json", json.dumps(r))) for r in (rows, rows[::-1]))
    assert (
        20 <= len(bank.test) <= 25 and 20 <= len(bank.valid) <= 25 and set(bank.test) == set(backwards.test)
    )
    pairs = [(a, b) for a in bank.test for b in bank.train + bank.valid] + [
        (a, b) for a in bank.valid for b in bank.train
    ]
    assert max(Levenshtein.normalized_similarity(a.tokens, b.tokens) for a, b in pairs) < NEAR


def test_the_index_finds_what_comparing_all_pairs_finds():
    texts = list(families(Random(2), 60))
    known, asked = texts[::7], texts
    slow = [any(Levenshtein.normalized_similarity(a, b) >= NEAR for b in known) for a in asked]
    assert are_near(asked, known) == slow and 0.2 < sum(slow) / len(slow) < 0.8
