"""How much 50 problems for one request differ.

python benchmarks/variety.py
"""

import re

import mathtale
from mathtale.memory.store import built_in


def count(problems: list[mathtale.Problem]) -> tuple[int, int]:
    """Structures, and texts that differ with numbers, names and pronouns masked."""
    names = "|".join(name for name, _ in built_in().lexicon.cast)
    person = re.compile(rf"\b(?:{names}|[Ss]he|[Hh]e|[Hh]er|[Hh]is|him)\b")
    masked = {person.sub("P", re.sub(r"\d[\d,./]*", "N", problem.text)) for problem in problems}
    return len({problem.structure for problem in problems}), len(masked)


if __name__ == "__main__":
    for seed in (1, 2, 3):
        structures, texts = count(mathtale.generate("3*8+5", topic="bakery", n=50, seed=seed))
        print(f"seed {seed}: {structures} structures and {texts} masked texts in 50 problems")
