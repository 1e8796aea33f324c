"""Which of the topic VAE's differences are beyond noise, whether its latent is alive, and what a topic does.

python benchmarks/vae_checks.py RUNS

RUNS is the folder of benchmarks/writers.py.
"""

import argparse
from pathlib import Path
from random import Random
from statistics import fmean

import torch
from msgspec.structs import replace
from pycocoevalcap.bleu.bleu import Bleu
from reading import read_lines
from writer_runs import VAE_TABLE

from mathtale.banks.reading import read_bank
from mathtale.evaluation.measures import distinct, number_recall
from mathtale.evaluation.outputs import Output
from mathtale.neural.folder import load
from mathtale.neural.model import Decoding, write_all

FULL, RESAMPLES, EQUATIONS = "topic-vae", 500, 60
Item = tuple[float, Output, float]  # a text's BLEU-2, the text, and its number recall


def _items(path: Path, test: list) -> list[Item]:
    rows = read_lines(path)
    outputs = [Output.of_tokens(tuple(row["text"].split())) for row in rows]
    pairs = ({i: [row[key]] for i, row in enumerate(rows)} for key in ("reference", "text"))
    bleus = Bleu(2).compute_score(*pairs, verbose=0)[1][1]
    return list(zip(bleus, outputs, map(number_recall, outputs, test), strict=True))


def _gaps(pairs: list[tuple[Item, Item]]) -> list[float]:
    scores = []
    for side in zip(*pairs, strict=True):
        bleus, outputs, recalls = zip(*side, strict=True)
        scores.append((fmean(bleus), distinct(outputs, 2), fmean(recalls)))
    return [one - other for one, other in zip(*scores, strict=True)]


def differences(runs: Path, test: list) -> None:
    """A paired permutation test over the test problems. It leaves out the noise of the training seed."""
    rng, full = Random(1), _items(runs / f"{FULL}.jsonl", test)
    for run in (run for run in VAE_TABLE if run.name != FULL):
        pairs = list(zip(full, _items(runs / f"{run.name}.jsonl", test), strict=True))
        by_chance = [_gaps([pair[:: rng.choice((1, -1))] for pair in pairs]) for _ in range(RESAMPLES)]
        cells = []
        for i, (name, gap) in enumerate(zip(("BLEU-2", "D2", "recall"), _gaps(pairs), strict=True)):
            cells.append(f"{name} {gap:+.3f} (p = {fmean(abs(g[i]) >= abs(gap) for g in by_chance):.3f})")
        print(f"{FULL} less {run.name}:", "; ".join(cells))


def latent_and_topics(runs: Path, test: list) -> None:
    model, examples = load(runs / FULL).model, test[:EQUATIONS]
    settings, greedy = model.settings, []
    for seed in range(5):  # the words are chosen greedily, so only the latent can make two texts differ
        model.settings = replace(settings, seed=seed, spread=1)
        greedy.append(write_all(model, examples, Decoding()))
    different = fmean(len(set(texts)) for texts in zip(*greedy, strict=True))
    print(f"Five latents give {different:.1f} different texts.")
    topics = model.topic_words()
    written = [
        [
            word
            for text in write_all(model, examples, Decoding(1, torch.Generator().manual_seed(1), topic=topic))
            for word in text
        ]
        for topic in range(len(topics))
    ]
    for topic, words in enumerate(topics):
        shares = [fmean(word in words for word in text) for text in written]
        others = fmean(share for i, share in enumerate(shares) if i != topic)
        print(f"| {topic + 1} | {' '.join(words[:8])} | {shares[topic]:.0%} | {others:.0%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("runs", type=Path)
    runs = parser.parse_args().runs
    test = read_bank(runs / "dolphin45.jsonl", topic_words=0).test
    latent_and_topics(runs / "dolphin45", test)
    differences(runs / "dolphin45", test)


if __name__ == "__main__":
    main()
