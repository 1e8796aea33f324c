"""How many equations get a Chinese story, how many use a topic word, and how fast that is beside English.

python benchmarks/chinese_coverage.py DATA [--every N] [--misses]
"""

import argparse
import time
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import sets
from arithmetic_coverage import share

from mathtale.errors import MathtaleError
from mathtale.generator import MODEL, Job, Settings, unused


def attempt(request: tuple[str, list[str]], lang: str = "zh") -> dict:
    """One request, with seed 1."""
    settings, start = Settings.checked(n=1, seed=1, model=MODEL, memory=None), time.process_time()
    try:
        job = Job(*request, lang, None, settings)
        (draft,) = job.drafts()
    except MathtaleError:
        return {"story": False, "used": False, "theme": False, "seconds": 0}
    is_story = draft.style == "story"
    is_used = is_story and len(unused(draft, job.topics, job.retrieval)) < len(job.topics)
    seconds = time.process_time() - start
    return {
        "story": is_story,
        "used": is_used and not draft.by_theme,
        "theme": draft.by_theme,
        "seconds": seconds,
    }


def report(name: str, requests: list[tuple[str, list[str]]], results: list[dict], shows_misses: bool) -> None:
    def count(key: str) -> str:
        return share(sum(result[key] for result in results), len(results))

    seconds, slowest = max(zip((result["seconds"] for result in results), requests, strict=True))
    print(f"{name}: a story for {count('story')}; slowest {seconds:.2f} s, {slowest}")
    if any(topics for _, topics in requests):
        print(
            f"  a topic word used in {count('used')}, and by the theme fallback in {count('theme')}",
            flush=True,
        )
    if shows_misses:
        print(*(r for r, result in zip(requests, results, strict=True) if not result["story"]), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take only every Nth equation")
    parser.add_argument("--misses", action="store_true", help="list the equations that got no story")
    args = parser.parse_args()
    math23k = list(zip(sets.equations(args.data)["Math23K"], sets.math23k_topics(args.data), strict=True))
    hmwp = [
        (e, [])
        for e in sets.algebra(args.data)["HMWP"][:: args.every]
        if sets.outcome(e) in ("tidy", "untidy")
    ]
    requests = {lang: [(r["equation"], r["topic"]) for r in sets.requests(lang)] for lang in ("zh", "en")}
    with Pool() as pool:
        for name, listed in (
            ("Math23K", math23k[:: args.every]),
            ("HMWP", hmwp),
            ("Requests", requests["zh"]),
        ):
            report(name, listed, pool.map(attempt, listed, chunksize=20), args.misses)
    seconds = {}
    for lang in ("zh", "en", "zh", "en"):  # the first round loads the memories
        topics = [topic for _, topic in requests[lang]]
        listed = [(equation, topics[i % len(topics)]) for i, (equation, _) in enumerate(requests["zh"])]
        seconds[lang] = sum(result["seconds"] for result in map(partial(attempt, lang=lang), listed))
    print(f"On the same equations, Chinese takes {seconds['zh'] / seconds['en']:.2f} of the time of English.")


if __name__ == "__main__":
    main()
