"""The blind audit: draw fresh problems for readers, and then score their marks.

python benchmarks/audit.py draw DATA FOLDER --seed N [--algebra|--chinese|--skills|--dataset|--shipped]
python benchmarks/audit.py score FOLDER

A reader gets FOLDER/texts-K.jsonl and the rubric, and after solving those, topics-K.jsonl. For each
text, marks-K.jsonl takes {"id": 7, "answer": "29", "defects": ["S1"], "note": "..."}. With --skills,
the topics come with each problem's skill, and a mark has "on_skill": true or false.
"""

import argparse
import json
from collections import Counter
from contextlib import suppress
from itertools import cycle, islice, permutations
from pathlib import Path
from random import Random

import sets
from reading import agrees, hand_out, read_lines, write_lines

from mathtale.algebra.parsing import parse
from mathtale.api import generate
from mathtale.curriculum.skills import all_skills
from mathtale.generator import MODEL, Job, Settings
from mathtale.learned.free import NonePassedError

PARTS = ("1 operator", "2 operators", "3 or more operators")
TOPICS = ("topic names a scenario", "topic names none")
TEXTS_A_READER = 50
_ALGEBRA = {"en": ("ALG514", "DRAW", "HMWP"), "zh": ("HMWP",)}


def names_a_scenario(topic: str, lang: str, settings: Settings) -> bool:
    return any(c.is_named for c in Job("1+2", topic, lang, None, settings).retrieval.candidates)


class _Sample:
    """Problems with topics that take turns at naming a scenario and naming none."""

    def __init__(self, seed: int, lang: str) -> None:
        self.rng = Random(seed)
        self.settings = Settings.checked(n=1, seed=seed, model=MODEL, memory=None)
        self.topics: dict[str, list[str]] = {name: [] for name in TOPICS}
        self.lang = lang
        topics = Path(__file__).with_name("topics-zh.txt" if lang == "zh" else "topics.txt")
        for topic in self.shuffled(topics.read_text(encoding="utf-8").splitlines()):
            self.topics[TOPICS[not names_a_scenario(topic, self.lang, self.settings)]].append(topic)

    def shuffled(self, items: list) -> list:
        return self.rng.sample(items, len(items))

    def row(self, equation: str, turn: int, part: str) -> dict:
        sort = TOPICS[turn % 2]
        topic = self.topics[sort][turn // 2 % len(self.topics[sort])]
        (problem,) = Job(equation, topic, self.lang, None, self.settings).problems()
        return problem.to_dict() | {"topic": topic, "parts": [part, sort]}


def _arithmetic(sample: _Sample, data: Path, n: int) -> tuple[list[dict], list[dict]]:
    """Equal thirds by operators, and the puzzles that came up on the way."""
    found = [
        e
        for name, listed in sets.equations(data).items()
        if sample.lang == "en" or name == "Math23K"
        for e in listed
    ]
    pools: dict[str, list[str]] = {part: [] for part in PARTS}
    for equation in sample.shuffled(
        list(dict.fromkeys(found + [row["equation"] for row in sets.requests(sample.lang)]))
    ):
        if sets.scope(equation) == "in":
            pools[PARTS[min(sets.operators(parse(equation)), 3) - 1]].append(equation)
    stories, puzzles = [], []
    while len(stories) < n:
        part = PARTS[len(stories) % 3]
        row = sample.row(pools[part].pop(), len(stories), part)
        (stories if row["style"] == "story" else puzzles).append(row)
    return stories, puzzles


def _algebra(sample: _Sample, data: Path, n: int) -> tuple[list[dict], list[dict]]:
    """A third told fact by fact, and the rest spread evenly over the families of a larger draw."""
    found = [
        e for name, listed in sets.algebra(data).items() if name in _ALGEBRA[sample.lang] for e in listed
    ]
    equations = (e for e in sample.shuffled(list(dict.fromkeys(found))) if sets.scope(e) == "out")
    tidy = islice((equation for equation in equations if sets.outcome(equation) == "tidy"), 5 * n)
    rows = [sample.row(equation, turn, "family") for turn, equation in enumerate(tidy)]
    facts = [row for row in rows if row["structure"].startswith("facts(")]
    puzzles = [row for row in rows if row["style"] == "puzzle"]
    seen: Counter[str] = Counter()
    ranked = []
    for row in rows:
        if row not in facts and row not in puzzles:
            seen[row["structure"]] += 1
            ranked.append((seen[row["structure"]], row))
    for row in facts:
        row["parts"][0] = "fact by fact"
    families = [row for _, row in sorted(ranked, key=lambda pair: pair[0])]
    print(f"Of {len(rows)} equations, {len(puzzles)} got a puzzle. {len(seen)} families came up.")
    return facts[: n // 3] + families[: n - n // 3], []


def _skills(seed: int, n: int) -> list[dict]:
    """Every skill once, and then some of them again."""
    samples = {lang: _Sample(seed, lang) for lang in ("en", "zh")}
    skills = samples["en"].shuffled(list(all_skills()))
    rows = []
    for turn, skill in enumerate(islice(cycle(skills), n)):
        sort = TOPICS[(turn + turn // len(skills) * (1 - len(skills) % 2)) % 2]
        topic = samples[skill.lang].topics[sort].pop()
        (problem,) = generate(skill=skill.id, topic=topic, seed=seed, lang=skill.lang)
        named = f"{skill.id} (grade {skill.grade}): {skill.title}"
        rows.append(problem.to_dict() | {"topic": topic, "skill": named, "parts": [skill.lang, sort]})
    return samples["en"].shuffled(rows)


def _dataset(folder: Path, seed: int, n: int) -> list[dict]:
    rng, rows = Random(seed), []
    for path in rng.choices(sorted(folder.glob("*-*.jsonl")), k=n):
        row = json.loads(rng.choice(path.read_bytes().splitlines()))
        rows.append(row | {"parts": [PARTS[min(sets.operators(parse(row["equation"])), 3) - 1]]})
    return rows


def _shipped(data: Path, seed: int) -> list[dict]:
    """50 from each writer: one and two operators, and for the VAE as many systems as those."""
    found = sets.equations(data) | {"systems": [e for s in ("ALG514", "DRAW") for e in sets.algebra(data)[s]]}
    short = {
        name: [e for e in found[name] if sets.scope(e) == "in" and sets.operators(parse(e)) <= 2]
        for name in ("ASDiv-a", "Math23K")
    }
    systems = [e for e in found["systems"] if sets.outcome(e) == "tidy" and len(parse(e).unknowns) == 2]
    rows = []
    for name, model, lang, equations, count in (
        ("dmr, English", "dmr", "en", short["ASDiv-a"], 50),
        ("dmr, Chinese", "dmr", "zh", short["Math23K"], 50),
        ("topic-vae", "topic-vae", "en", short["ASDiv-a"], 25),
        ("topic-vae", "topic-vae", "en", systems, 25),
    ):
        sample, own, asked = _Sample(seed + len(rows), lang), [], 0
        sample.settings = Settings.checked(n=1, seed=seed, model=model, memory=None)
        for asked, equation in enumerate(sample.shuffled(list(dict.fromkeys(equations))), 1):
            with suppress(NonePassedError):
                own.append(sample.row(equation, asked, name))
            if len(own) == count:
                break
        print(f"{name}: {len(own)} problems for {asked} requests")
        rows += own
    return Random(seed).sample(rows, len(rows))


def draw(args: argparse.Namespace) -> None:
    if args.shipped:
        return _hand_out(args.folder, _shipped(args.data, args.seed), [], ("id", "topic"))
    if args.dataset:
        return _hand_out(args.folder, _dataset(args.data, args.seed, 100), [], ("id", "topic"))
    if args.skills:
        return _hand_out(args.folder, _skills(args.seed, 100), [], ("id", "topic", "skill"))
    sample = _Sample(args.seed, "zh" if args.chinese else "en")
    arithmetic, algebra = (120, 30) if args.chinese else (0, 150) if args.algebra else (200, 0)
    stories, puzzles = _arithmetic(sample, args.data, arithmetic) if arithmetic else ([], [])
    stories += _algebra(sample, args.data, algebra)[0] if algebra else []
    return _hand_out(args.folder, sample.shuffled(stories), puzzles, ("id", "topic"))


def _hand_out(folder: Path, stories: list[dict], puzzles: list[dict], later: tuple[str, ...]) -> None:
    stories = [row | {"id": i} for i, row in enumerate(stories, 1)]
    write_lines(folder / "key.jsonl", [*stories, *puzzles])
    hand_out(folder, "texts", stories, ("id", "text"), TEXTS_A_READER)
    hand_out(folder, "topics", stories, later, TEXTS_A_READER)


def score(args: argparse.Namespace) -> None:
    marks = {mark["id"]: mark for mark in read_lines(*sorted(args.folder.glob("marks-*.jsonl")))}
    tallies: dict[str, Counter[str]] = {}
    defects: Counter[str] = Counter()
    reordered = 0
    for row in read_lines(args.folder / "key.jsonl"):
        result = Counter({row["style"]: 1})
        if row["style"] == "story":
            mark = marks[row["id"]]
            key = [answer["exact"] for answer in row["answers"]]
            orders = permutations(key) if row["structure"] == "free-text" else [key]  # it names no unknown
            result["solved"] = any(agrees(mark["answer"], order, row["text"]) for order in orders)
            reordered += result["solved"] and not agrees(mark["answer"], key, row["text"])
            result["usable"] = result["solved"] and not mark["defects"]
            result["on the skill"] = mark.get("on_skill", False)
            defects.update(mark["defects"])
            if args.show and not (result["usable"] and mark.get("on_skill", True)):
                print(f"{row['equation']} [{row['topic']}] {row['structure']}\n  {row['text']}")
                print(f"  {'' if result['solved'] else 'NOT SOLVED '}{mark}")
        for part in ("all", *row["parts"]):
            tallies.setdefault(part, Counter()).update(result)
    for part, tally in sorted(tallies.items()):
        count = tally["story"]
        names = ["solved", "usable", *["on the skill"] * any("on_skill" in mark for mark in marks.values())]
        shares = (f"{name} {tally[name]} ({tally[name] / count:.1%})" for name in names)
        print(f"{part}: {count} stories, {', '.join(shares)}; {tally['puzzle']} puzzles beside them")
    print("Defects:", dict(defects.most_common()))
    if reordered:
        print(f"{reordered} of the solved ask for their unknowns in another order than the key has.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)
    command = commands.add_parser("draw")
    command.add_argument("data", type=Path)
    command.add_argument("folder", type=Path)
    command.add_argument("--seed", type=int, required=True)
    command.add_argument("--algebra", action="store_true", help="systems and repeated unknowns")
    command.add_argument(
        "--chinese", action="store_true", help="120 from Math23K and 30 from HMWP, in Chinese"
    )
    command.add_argument("--skills", action="store_true", help="100 over all skills; DATA is not read")
    command.add_argument("--dataset", action="store_true", help="100 rows of the dataset in DATA")
    command.add_argument("--shipped", action="store_true", help="50 from each trained writer that ships")
    command.set_defaults(run=draw)
    command = commands.add_parser("score")
    command.add_argument("folder", type=Path)
    command.add_argument("--show", action="store_true", help="print the problems that were thrown away")
    command.set_defaults(run=score)
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
