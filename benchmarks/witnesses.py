"""Witnesses: for each wording, a problem that uses it and a blind reader's answer to that problem.

python benchmarks/witnesses.py draw FOLDER [--lang zh]
python benchmarks/witnesses.py file FOLDER [--lang zh]

`draw` writes FOLDER/texts-K.jsonl for the wordings that have no witness yet. A reader who sees that file
alone writes answers-K.jsonl, with lines such as {"id": 7, "answer": "29"}. `file` adds them all, right
or wrong, to tests/witnesses, and drops those whose wordings are gone.
"""

import argparse
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

import witness_algebra
import witness_search as search
from reading import agrees, hand_out, read_lines, write_lines

from mathtale.algebra.parsing import parse
from mathtale.algebra.printing import show_system
from mathtale.algebra.solving import solve
from mathtale.algebra.values import show_value
from mathtale.composer.draft import Draft
from mathtale.composer.puzzle import puzzle
from mathtale.curriculum.skills import skills_in
from mathtale.generator import MODEL, Settings
from mathtale.lesson.page import Page
from mathtale.memory.families import Clue
from mathtale.memory.store import Memory, built_in

FOLDER = Path(__file__).parent.parent / "tests" / "witnesses"
TEXTS_A_READER = 200
_STORIES_FOR_SYNONYMS = 600
# For the entries that random numbers seldom suit: a name, then an equation for it.
_EQUATIONS = Path(__file__).with_name("witness_equations.tsv")
_PUZZLES = (
    "(17-5)/4*7; 3*x+4=19; x^2=49; x^2-9*x+14=0; 17/5 = ? R ?; sqrt(x+5)=4; -(x-9)=4; (x+3)^3=125; x%*40=6; "
    "48/(x-3)=6; 5*x=35; (x+4)*7=63; sqrt(x)=6; 3*x-4=2*(x+5); 3*x=7; x+y=17, x-y=5; x*y=24, x+y=11; "
    "x*y=18, x=2*y; (x+2)^2=81"
)


def situation_wordings(memory: Memory) -> Iterator[tuple]:
    """Each with its owner and its use."""
    for owner in memory.logic.entries:
        for use, wordings in owner.words.items():
            if use.split()[0] not in ("label", "let") and not (
                use == "close" and wordings is owner.words.get("fact")
            ):
                yield from ((owner, use, wording) for wording in wordings)


def synonym_key(pattern: re.Pattern[str], word: str) -> str:
    return f"synonym {pattern.pattern.replace(': ', ':')}: {word}"


def _with_synonyms(lang: str, wanted: set[str], rng: Random) -> Iterator[Draft]:
    """Stories of all skills, each with one word put for another."""
    memory, page = built_in(lang), Page(Settings.checked(n=1, seed=0, model=MODEL, memory=None), lang, [])
    for _ in range(_STORIES_FOR_SYNONYMS * any(key.startswith("synonym") for key in wanted)):
        if not any(key.startswith("synonym") for key in wanted):
            return
        draft = page.add(page.for_skills(skills_in(lang), rng)).draft
        sentences = re.findall(r".+?(?:[.?] |[。，？]|$)", draft.text)
        for pattern, words in memory.phrases.synonyms.items():
            for word in (word for word in words[1:] if synonym_key(pattern, word) in wanted):
                text = "".join(pattern.sub(word, sentence, 1) for sentence in sentences)
                if text != draft.text:
                    yield replace(draft, text=text, wordings=(synonym_key(pattern, word),))
                    break


def all_keys(lang: str) -> set[str]:
    memory = built_in(lang)
    keys = {wording.key for _, _, wording in situation_wordings(memory)}
    keys |= {verb.key for _, _, entity in search.casts(memory) for verb in search.verbs(entity)}
    keys |= {synonym_key(p, word) for p, words in memory.phrases.synonyms.items() for word in words[1:]}
    return keys | {f"puzzle {key}: {text}" for key, texts in memory.phrases.puzzles.items() for text in texts}


def filed(lang: str) -> list[dict]:
    return read_lines(*FOLDER.glob(f"{lang}.jsonl"))


def _drafts(memory: Memory, wanted: set[str], rng: Random) -> Iterator[Draft | None]:
    """`wanted` shrinks as they are taken."""
    given = [line.split("\t") for line in _EQUATIONS.read_text(encoding="utf-8").splitlines()]
    for owner, use, wording in situation_wordings(memory):
        for name, equation in given:
            if name == owner.name and wording.key in wanted:
                yield search.for_equation(memory, equation, owner, use, wording, rng)
        if wording.key in wanted:
            yield (witness_algebra if isinstance(owner, Clue) else search).for_wording(
                memory, owner, use, wording, rng
            )
    for candidate, source, entity in search.casts(memory):
        for verb in search.verbs(entity):
            if verb.key in wanted:
                yield search.for_verbs(memory, candidate, source, entity, wanted, rng)
    yield from _with_synonyms(memory.phrases.lang, wanted, rng)
    for system in map(parse, _PUZZLES.split("; ") * 8):
        solutions = solve(system)
        yield puzzle(system, solutions, list(solutions[0]), memory.lexicon.cast[0][0], memory.phrases, rng)


def draw(folder: Path, lang: str) -> None:
    wanted = all_keys(lang) - {key for row in filed(lang) for key in row["wordings"]}
    rng, rows = Random(folder.name), []
    for draft in _drafts(built_in(lang), wanted, rng):
        if draft and (
            keys := sorted(k for k in wanted.intersection(draft.wordings) if search.shows(draft.text, k))
        ):
            wanted.difference_update(keys)
            key = {answer.name: answer.exact for answer in draft.answers}
            rows.append(
                {
                    "wordings": keys,
                    "used": draft.wordings,
                    "equation": show_system(draft.system),
                    "key": key,
                    "text": draft.text,
                }
            )
    rng.shuffle(rows)
    rows = [{"id": i} | row for i, row in enumerate(rows, 1)]
    write_lines(folder / "drawn.jsonl", rows)
    hand_out(folder, "texts", rows, ("id", "text"), TEXTS_A_READER)
    print(f"{len(rows)} texts.", *(f"No problem was found for {key}" for key in sorted(wanted)), sep="\n")


def holds(witness: dict) -> bool:
    """Whether the reader's answer solves the equation that the text was built from."""
    roots = solve(parse(witness["equation"]))
    key = witness["key"]
    is_root = any(key == {name: show_value(root[name]) for name in key} for root in roots)
    return is_root and agrees(witness["answer"], list(key.values()), witness["text"])


def file(folder: Path, lang: str) -> None:
    """A witness that disagrees stays on file until one of the wordings in its text is changed."""
    answers = {row["id"]: str(row["answer"]) for row in read_lines(*folder.glob("answers-*.jsonl"))}
    rows, keys = [], all_keys(lang)
    for row in [*filed(lang), *read_lines(folder / "drawn.jsonl")]:
        if "id" in row:
            row["answer"], used = answers[row.pop("id")], row.pop("used")
            row["wordings"] = row["wordings"] if holds(row) else used
        if holds(row) or keys.issuperset(row["wordings"]):
            rows.append(row | {"wordings": [key for key in row["wordings"] if key in keys]})
    write_lines(
        FOLDER / f"{lang}.jsonl",
        sorted((row for row in rows if row["wordings"]), key=lambda row: row["wordings"]),
    )
    print(*(f"Disagrees: {row}" for row in rows if not holds(row)), sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("command", choices=("draw", "file"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("--lang", choices=("en", "zh"), default="en")
    args = parser.parse_args()
    {"draw": draw, "file": file}[args.command](args.folder, args.lang)
