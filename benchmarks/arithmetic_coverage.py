"""How many equations get a story, and how many requests get their topic.

python benchmarks/arithmetic_coverage.py DATA [--misses]
"""

import argparse
import time
from collections import Counter
from multiprocessing import Pool
from pathlib import Path

import sets

from mathtale.generator import MODEL, Job, Settings, unused


def attempt(equation: str, topics: tuple[str, ...] = ()) -> dict:
    """One request, with seed 1."""
    if (scope := sets.scope(equation)) == "invalid":
        return {"scope": scope, "story": False, "seconds": 0}
    settings = Settings.checked(n=1, seed=1, model=MODEL, memory=None)
    start = time.process_time()
    job = Job(equation, topics, None, None, settings)
    (draft,) = job.drafts()
    return {
        "scope": scope,
        "story": draft.style == "story",
        "seconds": time.process_time() - start,
        "used": len(unused(draft, job.topics, job.retrieval)) < len(topics),
        "theme": draft.by_theme,
    }


def share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / whole:.1%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--misses", action="store_true", help="list the equations that got no story")
    args = parser.parse_args()
    with Pool() as pool:
        for name, equations in sets.equations(args.data).items():
            distinct = list(dict.fromkeys(equations))
            results = dict(zip(distinct, pool.map(attempt, distinct, chunksize=20), strict=True))
            scopes = Counter(results[equation]["scope"] for equation in equations)
            counted = [e for e in equations if results[e]["scope"] == "in" or name == "Math23K"]
            stories = sum(results[equation]["story"] for equation in counted)
            slowest = max(distinct, key=lambda equation: results[equation]["seconds"])
            print(f"{name}: a story for {share(stories, len(counted))}; by scope {dict(scopes)};", end=" ")
            print(f"slowest {results[slowest]['seconds']:.2f} s, {slowest}")
            if args.misses:
                print("   " + "   ".join(e for e in dict.fromkeys(counted) if not results[e]["story"]))
    rows = [row for row in sets.requests() if sets.scope(row["equation"]) == "in"]
    tried = [attempt(row["equation"], tuple(row["topic"])) for row in rows]
    with_topic = [result for result, row in zip(tried, rows, strict=True) if row["topic"]]
    print(f"Requests: a story for {share(sum(result['story'] for result in tried), len(tried))};", end=" ")
    print(f"a topic word used in {share(sum(r['used'] for r in with_topic), len(with_topic))},", end=" ")
    print(f"by the theme fallback in {share(sum(r['theme'] for r in with_topic), len(with_topic))}")


if __name__ == "__main__":
    main()
