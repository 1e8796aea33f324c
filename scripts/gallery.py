"""Rebuild docs/gallery.md from the commands below.

python scripts/gallery.py
"""

import shlex
import subprocess
import sys
from pathlib import Path

COMMANDS = {
    "Kindergarten": "--grade K -n 2 --topic ducks",
    "Two steps, with a class's names": "--skill 3.OA.D.8 -n 3 --topic soccer,horses --names Aaliyah,Kit",
    "Fractions": "--skill 5.NF.A.2 -n 2 --units metric",
    "Percents, in euros": "--skill 7.RP.A.3 -n 2 --currency EUR",
    "An unknown at the start, and a spare fact": '"x - 7 = 12" --topic sheep --spare-fact',
    "A topic that nothing knows": '"N0*N1 - N2" --topic Zorblax',
    "A system": '"x + y = 120; 8x + 5y = 780" --topic theater',
    "A quadratic": '"x(x + 3) = 54" --topic garden',
    "No story": '"sqrt(x + 5) = 4"',
    "应用题": "--grade 6 --lang zh -n 3",
}
HEAD = "# Gallery\n\nUnedited output, all with seed 1. `python scripts/gallery.py` rebuilds this page.\n"


def section(title: str, flags: str) -> str:
    command = [sys.executable, "-m", "mathtale", "generate", *shlex.split(flags), "--seed", "1"]
    output = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    return f"\n## {title}\n\n    mathtale generate {flags} --seed 1\n\n```text\n{output.strip()}\n```\n"


if __name__ == "__main__":
    page = HEAD + "".join(section(title, flags) for title, flags in COMMANDS.items())
    (Path(__file__).parents[1] / "docs" / "gallery.md").write_text(page, encoding="utf-8")
