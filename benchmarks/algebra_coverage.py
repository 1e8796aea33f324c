"""How many systems, quadratics and equations with repeated unknowns get a story.

python benchmarks/algebra_coverage.py DATA [--misses] [--only SET]
"""

import argparse
import time
from collections import Counter
from multiprocessing import Pool
from pathlib import Path

import sets
from arithmetic_coverage import share

import mathtale


def attempt(equation: str, topics: tuple[str, ...] = ()) -> dict:
    """One request, with seed 1."""
    outcome, start = sets.outcome(equation), time.process_time()
    try:
        (problem,) = mathtale.generate(equation, topic=topics, seed=1)
    except mathtale.MathtaleError:
        return {"outcome": outcome, "told": "refusal", "seconds": 0}
    return {"outcome": outcome, "told": told_as(problem, equation), "seconds": time.process_time() - start}


def told_as(problem: mathtale.Problem, equation: str) -> str:
    if problem.style == "puzzle":
        return "puzzle"
    return (
        "facts"
        if problem.structure.startswith("facts(")
        else "arithmetic"
        if sets.scope(equation) == "in"
        else "family"
    )


def report(name: str, results: list[dict]) -> None:
    told = Counter(result["told"] for result in results)
    stories = told["family"] + told["facts"] + told["arithmetic"]
    print(f"  {name}: a story for {share(stories, len(results))}; {dict(sorted(told.items()))}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--misses", action="store_true", help="list the tidy equations that got no story")
    parser.add_argument("--only", action="append", help="ALG514, DRAW, HMWP or Dolphin")
    args = parser.parse_args()
    with Pool() as pool:
        for name, equations in sets.algebra(args.data).items():
            if args.only and name not in args.only:
                continue
            distinct = list(dict.fromkeys(equations))
            tried = dict(zip(distinct, pool.map(attempt, distinct, chunksize=20), strict=True))
            results = [tried[equation] for equation in equations]
            slowest = max(distinct, key=lambda equation: tried[equation]["seconds"])
            print(f"{name}: {dict(Counter(result['outcome'] for result in results))}")
            for outcome in ("tidy", "untidy"):
                report(outcome, [result for result in results if result["outcome"] == outcome])
            print(f"  slowest {tried[slowest]['seconds']:.2f} s, {slowest}", flush=True)
            if args.misses:
                print(
                    *(e for e, r in tried.items() if r["outcome"] == "tidy" and r["told"] == "puzzle"),
                    sep="\n",
                )
    rows = [row for row in sets.requests() if sets.scope(row["equation"]) == "out"]
    print("Requests")
    report("all", [attempt(row["equation"], tuple(row["topic"])) for row in rows])


if __name__ == "__main__":
    main()
