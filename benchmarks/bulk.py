"""A million problems, beside reasoning-gym's gsm_symbolic (the `bench` extra).

python benchmarks/bulk.py FOLDER [-n 1000000]

It writes n problems with two workers, and a tenth of them with one worker and with two. FOLDER must be new.
"""

import argparse
import json
import re
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
import reasoning_gym
import verify

from mathtale.memory.store import built_in

_MASKED = r"\d[\d,./]*|\b(?:[Ss]he|[Hh]e|[Hh]er|[Hh]im|[Hh]is)\b"


class Run(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float  # of its largest process


def dataset(folder: Path, n: int, workers: int, per_story: int) -> Run:
    flags = ["-n", n, "--seed", 1, "--workers", workers, "--per-story", per_story, "-o", folder]
    start, cpu, peak = time.perf_counter(), {}, 0
    with subprocess.Popen([sys.executable, "-m", "mathtale", "dataset", *map(str, flags)]) as child:
        main = psutil.Process(child.pid)
        while child.poll() is None:
            with suppress(psutil.Error):
                for process in (main, *main.children(recursive=True)):
                    cpu[process.pid], peak = (
                        sum(process.cpu_times()[:2]),
                        max(peak, process.memory_info().rss),
                    )
            time.sleep(0.2)
    run = Run(time.perf_counter() - start, sum(cpu.values()), peak / 2**20)
    print(
        f"{n:,} with {workers}: {run.seconds:.0f} s, {run.cpu:.0f} s of CPU, {run.megabytes:.0f} MB",
        flush=True,
    )
    return run


def gsm_symbolic(n: int) -> tuple[float, int]:
    """Its CPU seconds, and its masked texts. Its names are found as capitalised words inside a sentence."""
    source, seconds, masked = reasoning_gym.create_dataset("gsm_symbolic", size=n, seed=1), 0.0, set()
    inner = set()
    for index in range(min(n, 20_000)):
        inner.update(re.findall(r"(?<=[a-z,] )[A-Z][a-z]+", source[index]["question"]))
    for first in range(0, n, 1000):
        start = time.process_time()
        texts = [source[index]["question"] for index in range(first, min(first + 1000, n))]
        seconds += time.process_time() - start
        masked.update(hash(_masked(text, inner)) for text in texts)
    return seconds, len(masked)


def _masked(text: str, names: set[str]) -> str:
    return re.sub(
        r"[A-Z][a-z]+", lambda found: "#" if found[0] in names else found[0], re.sub(_MASKED, "#", text)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("-n", type=int, default=1_000_000)
    args = parser.parse_args()
    n, per_story = args.n, 300
    one, two = (dataset(args.folder / f"tenth-{workers}", n // 10, workers, per_story) for workers in (1, 2))
    whole = dataset(args.folder / "whole", n, 2, per_story)
    print(f"Two workers: {one.seconds / two.seconds:.2f} times one")
    print(f"Ten times the problems: {whole.seconds / two.seconds:.1f} times as long")
    theirs, their_masked = gsm_symbolic(n)
    names, texts, masked, structures = {name for name, _ in built_in().lexicon.cast}, set(), set(), set()
    for record in verify.records(args.folder / "whole"):
        texts.add(hash(record["text"]))
        masked.add(hash(_masked(record["text"], names)))
        structures.add(record["structure"])
    print(f"{len(texts):,} different texts, {len(masked):,} masked, {len(structures):,} structures")
    print("The manifest:", json.loads((args.folder / "whole" / "manifest.json").read_bytes())["variety"])
    print(f"A second of CPU: {n / whole.cpu:,.0f} problems and {len(masked) / whole.cpu:,.0f} masked texts")
    print(
        f"gsm_symbolic: {n / theirs:,.0f} and {their_masked / theirs:,.0f}, of {their_masked:,} masked texts"
    )
    print(
        f"Ratios: {theirs / whole.cpu:.3f} and {len(masked) / whole.cpu / (their_masked / theirs):.2f}",
        flush=True,
    )
    verify.report(args.folder / "whole")


if __name__ == "__main__":
    main()
