"""Train and score the learned writers, and rebuild their table and plots in the docs.

python benchmarks/writers.py DATA FOLDER --vectors FILE [--only 'mawps/*'] [--jobs 2]

Models go into FOLDER and scores into benchmarks/results. A run that has a result is skipped, and one that was
stopped goes on.
"""

import argparse
import json
import os
import subprocess
import sys
from fnmatch import fnmatch
from multiprocessing.pool import ThreadPool
from pathlib import Path

import dolphin_split
import vae_table
from writer_runs import BANKS, PRETRAINED, READER_STEPS, RUNS, SOLVERS, VAE_BANK, Run
from writer_table import rebuild


def mathtale(args: argparse.Namespace, run: Run, *words: object) -> str:
    """Each run has one thread, so that its seconds can be compared with the others'."""
    log = args.folder / f"{run.key}.log"
    log.parent.mkdir(parents=True, exist_ok=True)
    with log.open("a", encoding="utf-8") as errors:
        command = [sys.executable, "-m", "mathtale", *map(str, words)]
        environment = os.environ | {"OMP_NUM_THREADS": "1"}
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=errors, env=environment, text=True)
    if done.returncode:
        raise RuntimeError(f"{run.key} failed: see {log}")
    return done.stdout


def bank(args: argparse.Namespace, run: Run) -> Path:
    return args.folder / "dolphin45.jsonl" if run.bank == VAE_BANK else args.data / BANKS[run.bank]


def train(args: argparse.Namespace, run: Run) -> dict:
    folder = args.folder / run.model
    flags = [word for change in run.changes for word in ("--set", change)]
    flags += ["--vectors", args.vectors] * (run.method == "rnn-glove")
    flags += ["--graph", args.data / "conceptnet" / "en_100k"] * run.has_graph
    flags += ["--init", run.method] * (run in PRETRAINED)
    mathtale(args, run, "train", run.method, bank(args, run), "-o", folder, "--no-reader", *flags)
    return {name: json.loads((folder / f"{name}.json").read_bytes()) for name in ("model", "history")}


def score(args: argparse.Namespace, run: Run) -> None:
    is_trained = run.method != "composer"
    result = train(args, run) if is_trained else {}
    flags = ["--format", "json", "--save", args.folder / f"{run.key}.jsonl"]
    flags += ["--solver", args.folder / SOLVERS[run.bank].key] if run.bank in SOLVERS else []
    flags += ["--rerank"] * (run.key != run.model)
    if "--rerank" in flags and (steps := READER_STEPS.get(run.bank)):
        reader = args.folder / run.model / "reader"
        mathtale(args, run, "train", "reader", bank(args, run), "-o", reader, "--set", f"steps={steps}")
    writer = args.folder / run.model if is_trained else run.method
    result["scores"] = json.loads(mathtale(args, run, "evaluate", writer, bank(args, run), *flags))
    run.result.parent.mkdir(parents=True, exist_ok=True)
    run.result.write_text(json.dumps(result, indent=1) + "\n", encoding="utf-8")
    print(run.key, result["scores"]["bleu4"], flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--vectors", type=Path, help="50-dimensional GloVe vectors, for rnn-glove")
    parser.add_argument("--only", action="append", help="a pattern such as 'mawps/*'; may be repeated")
    parser.add_argument("--jobs", type=int, default=1, help="runs side by side")
    args = parser.parse_args()
    wanted = dict.fromkeys(run for pattern in args.only or ["*"] for run in RUNS if fnmatch(run.key, pattern))
    runs = [run for run in wanted if not run.result.exists()]
    if args.vectors is None and any(run.method == "rnn-glove" for run in runs):
        parser.error("rnn-glove needs --vectors")
    if any(run.bank == VAE_BANK and not bank(args, run).exists() for run in runs):
        dolphin_split.build(args.data, args.folder / "dolphin45.jsonl")
    solvers = [solver for bank, solver in SOLVERS.items() if any(run.bank == bank for run in runs)]
    with ThreadPool(args.jobs) as pool:
        pool.map(lambda run: train(args, run), solvers, chunksize=1)
        pool.map(lambda run: score(args, run), runs, chunksize=1)
    rebuild()
    vae_table.rebuild()


if __name__ == "__main__":
    main()
