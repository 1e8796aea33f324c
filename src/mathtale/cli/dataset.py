"""`mathtale dataset`."""

import argparse
import os
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from mathtale.cli import arguments
from mathtale.cli.output import notice
from mathtale.cli.requests import checked_requests
from mathtale.errors import MathtaleError
from mathtale.generator import MODEL, language, topic_words
from mathtale.language.grammar import language_of
from mathtale.learned import endpoint
from mathtale.lesson.drill import chosen_skills, skill_names
from mathtale.version import __version__

if TYPE_CHECKING:
    from mathtale.bulk.recipe import Recipe

SUMMARY = "write many problems with their solutions, as shards"
EPILOG = """\
examples:
  mathtale dataset -n 1000000 --seed 1 -o data
  mathtale dataset -n 50000 --operators 2-3 --numbers 100 --layout chat --splits train=95,test=5 -o data
  mathtale dataset -n 20000 --grade 3 --grade 4 --spare-facts 0.2 --format parquet -o data

After a kill or a full disk, the same command goes on where it stopped.
"""
_MOST_WORKERS = 256


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-n", type=int, required=True, help="problems")
    add("-o", "--output", type=Path, required=True, metavar="DIR")
    add("--seed", type=int, help="default: the folder's, or a new one")
    add = parser.add_argument_group("the mix").add_argument
    add("--operators", metavar="LOW-HIGH", help="in each equation (default: 1-5, if nothing else is named)")
    add("--numbers", metavar="[LOW-]HIGH", help="the size of a problem's largest value (default: 100000)")
    add("--skill", action="append", metavar="ID", help="may be repeated")
    add("--grade", action="append", help="all its skills; may be repeated")
    add("--from", dest="file", type=Path, help="a file of requests, in place of all those")
    add("--lang", action="append", help="en, zh, or both")
    add("--topic", action="append", metavar="WORD", help="each problem takes one (default: any scenario)")
    add("--spare-facts", type=float, default=0, metavar="SHARE", help="from 0 to 1: with a number not needed")
    add(
        "--contrast-pairs",
        type=float,
        default=0,
        metavar="SHARE",
        help="from 0 to 1: in pairs that differ in one step",
    )
    add(
        "--per-story",
        type=int,
        metavar="N",
        help="the most tellings of a story; fewer is more varied, and slower",
    )
    arguments.add_class(parser)
    arguments.add_writer(parser)
    add = parser.add_argument_group("the files").add_argument
    add("--layout", type=str.lower, choices=("record", "gsm8k", "chat"), default="record")
    add("--format", type=str.lower, choices=("jsonl", "parquet"), default="jsonl")
    add("--splits", metavar="SHARES", help="such as train=90,test=10; they share no story structure")
    add("--shard-size", type=int, default=25_000, metavar="N", help="problems (default: 25000)")
    add = parser.add_argument_group("the work").add_argument
    add("--workers", type=int, metavar="N", help="processes (default: one for each core)")
    add("--ray", metavar="ADDRESS", help='a Ray cluster, in place of local processes: HOST:PORT or "auto"')


def run(args: argparse.Namespace) -> int:
    import msgspec
    from tqdm import tqdm

    from mathtale.bulk import engines
    from mathtale.bulk.dataset import earlier_settings, write

    _check(args)
    if args.seed is None:
        args.seed = (earlier_settings(args.output) or {}).get("seed")
    recipe = _recipe(args)
    sent, workers = msgspec.json.encode(recipe), args.workers or min(os.cpu_count() or 1, 1 + recipe.n // 50)
    engine = (
        partial(engines.on_ray, sent, address=args.ray)
        if args.ray
        else partial(engines.local, sent, workers=workers)
    )
    with tqdm(total=recipe.n, unit=" problems", disable=None) as bar:
        manifest = write(args.output, recipe, engine, lambda rows: bar.update(rows - bar.n))
    rows, variety = manifest["rows"], manifest["variety"]
    if not rows:
        raise MathtaleError("No problem fits these settings. Allow more operators or larger numbers.")
    print(
        f"{args.output}: {rows:,} problems, {variety['structures']:,} story structures (seed {recipe.seed})."
    )
    if empty := [name for name, _ in recipe.splits if name not in variety["structures_by_split"]]:
        notice(f"There were too few story structures to give any to: {', '.join(empty)}.")
    if rows < recipe.n:
        notice(f"Only {rows:,} different problems were found, not {recipe.n:,}.")
    return int(rows < recipe.n)


def _check(args: argparse.Namespace) -> None:
    from mathtale.bulk.recipe import MAX_A_STORY, MAX_ROWS, MAX_SHARD

    counts = {"-n": (args.n, MAX_ROWS), "--workers": (args.workers, _MOST_WORKERS)}
    counts |= {"--shard-size": (args.shard_size, MAX_SHARD), "--per-story": (args.per_story, MAX_A_STORY)}
    for flag, (count, most) in counts.items():
        if count is not None and not 1 <= count <= most:
            raise MathtaleError(f"{flag} must be from 1 to {most:,}.", "limit")
    if not (0 <= args.spare_facts <= 1 and 0 <= args.contrast_pairs <= 1):
        raise MathtaleError("--spare-facts and --contrast-pairs are shares, from 0 to 1.")
    if args.model != MODEL and (args.spare_facts or args.contrast_pairs):
        raise MathtaleError("Spare facts and contrast pairs are for the composer, not a trained model.")
    if args.file and (args.skill or args.grade or args.operators):
        raise MathtaleError("--from gives the equations. Leave out --skill, --grade and --operators.")
    if args.numbers and (args.skill or args.grade or args.file) and not args.operators:
        raise MathtaleError("--numbers goes with --operators. Skills and requests have their own numbers.")
    if args.format == "parquet" and not find_spec("pyarrow"):
        raise MathtaleError(
            "Parquet needs pyarrow. In mathtale's folder, run: pip install '.[parquet]'", "missing"
        )


def _recipe(args: argparse.Namespace) -> "Recipe":
    from mathtale.bulk import recipe as limits
    from mathtale.bulk.recipe import Recipe, Request, read_range, read_splits, usual_per_story
    from mathtale.curriculum.skills import read_grade

    grades = [read_grade(grade) for typed in args.grade or () for grade in typed.split(",")]
    settings = arguments.settings(argparse.Namespace(**vars(args) | {"grade": None, "spare_fact": False}), 1)
    if args.llm_url:  # the workers find it there, and the manifest does not get it
        os.environ[endpoint.URL] = args.llm_url
    if abs(settings.seed) >= 2**63:
        raise MathtaleError("A dataset's seed has at most 63 bits.", "limit")
    topics, names = topic_words(args.topic), skill_names(args.skill)
    langs = [language(lang, settings) for typed in args.lang or [""] for lang in typed.split(",")]
    implied = [language_of(word) for word in (*topics, *names)] or [
        language_of(" ".join(settings.options.names))
    ]
    asked = list(dict.fromkeys(filter(None, langs))) or list(dict.fromkeys(implied))
    requests = tuple(
        Request(
            str(r.id),
            r.equation,
            tuple(r.topics),
            r.lang or (language_of(" ".join(r.topics)) if r.topics and not any(langs) else None),
        )
        for r in (checked_requests(args.file, settings, limits.MAX_REQUESTS) if args.file else ())
    )
    for lang in (*asked, *filter(None, (request.lang for request in requests))):
        settings.options.brief(lang)
    skills = chosen_skills(names, None, asked[0]) if names else []
    skills += [skill for grade in grades for lang in asked for skill in chosen_skills([], grade, lang)]
    operators = args.operators or (None if skills or requests else "1-5")
    return Recipe(
        version=__version__,
        n=args.n,
        seed=settings.seed,
        per_story=args.per_story
        or usual_per_story(args.n, len(requests), bool(args.contrast_pairs), settings),
        langs=tuple(asked),
        skills=tuple(dict.fromkeys(skill.id for skill in skills)),
        operators=read_range(operators, "--operators", limits.MAX_OPERATORS) if operators else None,
        sizes=read_range(args.numbers or "100000", "--numbers", limits.MAX_NUMBER, lone_is_most=True),
        topics=tuple(topics),
        requests=requests,
        options=settings.options,
        model=args.model,
        memory=str(args.memory) if args.memory else None,
        spare_facts=args.spare_facts,
        contrast_pairs=args.contrast_pairs,
        layout=args.layout,
        format=args.format,
        splits=read_splits(args.splits),
        shard_size=args.shard_size,
        unchecked=args.unchecked and args.model != MODEL,
        llm_model=(args.llm_model or os.environ.get(endpoint.MODEL)) if args.model == "llm" else None,
    )
