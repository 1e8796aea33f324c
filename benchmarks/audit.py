"""The blind audit: draw fresh problems for readers, and then score their marks.

python benchmarks/audit.py draw DATA FOLDER --seed N
python benchmarks/audit.py score FOLDER

A reader gets FOLDER/texts-K.jsonl and the rubric, and after solving those, topics-K.jsonl. For each
text, marks-K.jsonl takes {"id": 7, "answer": "29", "defects": ["S1"], "note": "..."}.
"""

import argparse
from collections import Counter
from pathlib import Path
from random import Random

import sets
from reading import agrees, hand_out, read_lines, write_lines

from mathtale.algebra.parsing import parse
from mathtale.generator import MODEL, Job, Settings

PARTS = ("1 operator", "2 operators", "3 or more operators")
TOPICS = ("topic names a scenario", "topic names none")
TEXTS_A_READER = 50


def names_a_scenario(topic: str, settings: Settings) -> bool:
    return any(c.is_named for c in Job("1+2", topic, None, None, settings).retrieval.candidates)


def draw(args: argparse.Namespace) -> None:
    rng = Random(args.seed)
    settings = Settings.checked(n=1, seed=args.seed, model=MODEL, memory=None)
    found = [*(e for listed in sets.equations(args.data).values() for e in listed)]
    found += [row["equation"] for row in sets.requests()]
    pools: dict[str, list[str]] = {part: [] for part in PARTS}
    for equation in dict.fromkeys(found):
        if sets.scope(equation) == "in":
            pools[PARTS[min(sets.operators(parse(equation)), 3) - 1]].append(equation)
    topics: dict[str, list[str]] = {name: [] for name in TOPICS}
    for topic in args.topics.read_text(encoding="utf-8").splitlines():
        topics[TOPICS[not names_a_scenario(topic, settings)]].append(topic)
    for pool in (*pools.values(), *topics.values()):
        rng.shuffle(pool)
    stories, puzzles = [], []
    while len(stories) < args.n:
        part, sort = PARTS[len(stories) % 3], TOPICS[len(stories) % 2]
        topic = topics[sort][len(stories) // 2 % len(topics[sort])]
        (problem,) = Job(pools[part].pop(), topic, None, None, settings).problems()
        row = problem.to_dict() | {"topic": topic, "parts": [part, sort]}
        (stories if problem.style == "story" else puzzles).append(row)
    rng.shuffle(stories)
    stories = [row | {"id": i} for i, row in enumerate(stories, 1)]
    write_lines(args.folder / "key.jsonl", [*stories, *puzzles])
    hand_out(args.folder, "texts", stories, ("id", "text"), TEXTS_A_READER)
    hand_out(args.folder, "topics", stories, ("id", "topic"), TEXTS_A_READER)


def score(args: argparse.Namespace) -> None:
    marks = {mark["id"]: mark for mark in read_lines(*sorted(args.folder.glob("marks-*.jsonl")))}
    tallies: dict[str, Counter[str]] = {}
    defects: Counter[str] = Counter()
    for row in read_lines(args.folder / "key.jsonl"):
        result = Counter({row["style"]: 1})
        if row["style"] == "story":
            mark = marks[row["id"]]
            result["solved"] = agrees(mark["answer"], [a["exact"] for a in row["answers"]], row["text"])
            result["usable"] = result["solved"] and not mark["defects"]
            defects.update(mark["defects"])
            if args.show and not result["usable"]:
                print(f"{row['equation']} [{row['topic']}] {row['structure']}\n  {row['text']}")
                print(f"  {'' if result['solved'] else 'NOT SOLVED '}{mark}")
        for part in ("all", *row["parts"]):
            tallies.setdefault(part, Counter()).update(result)
    for part, tally in sorted(tallies.items()):
        count = tally["story"]
        shares = (f"{name} {tally[name]} ({tally[name] / count:.1%})" for name in ("solved", "usable"))
        print(f"{part}: {count} stories, {', '.join(shares)}; {tally['puzzle']} puzzles beside them")
    print("Defects:", dict(defects.most_common()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)
    command = commands.add_parser("draw")
    command.add_argument("data", type=Path)
    command.add_argument("folder", type=Path)
    command.add_argument("--seed", type=int, required=True)
    command.add_argument("-n", type=int, default=200)
    command.add_argument("--topics", type=Path, default=Path(__file__).with_name("topics.txt"))
    command.set_defaults(run=draw)
    command = commands.add_parser("score")
    command.add_argument("folder", type=Path)
    command.add_argument("--show", action="store_true", help="print the problems that were thrown away")
    command.set_defaults(run=score)
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
