"""What the shipped models learn from: the composer's output, the written bank, and for the reader GSM8K."""

import csv
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from random import Random

from msgspec.structs import replace

from mathtale.algebra.parsing import parse
from mathtale.algebra.solving import solve
from mathtale.banks.example import Bank, Example
from mathtale.banks.lessons import NONSENSE, ODD
from mathtale.banks.masking import mask, numbers_of
from mathtale.banks.postfix import system_of
from mathtale.banks.reading import read_bank
from mathtale.banks.tokens import detokenize, fold, is_slot
from mathtale.errors import MathtaleError
from mathtale.generator import MODEL, Settings
from mathtale.learned.frames import CASTS, SIGNS, Frame
from mathtale.learned.props import Props
from mathtale.memory.store import built_in

WRITTEN = Path(__file__).parent.parent / "bank"
JUDGED = WRITTEN / "judged"
_SHORT = ("--operators", "1-2", "--numbers", "1000", "--per-story", "3")
_PAIRS = ("--operators", "1-3", "--numbers", "1000", "--contrast-pairs", "0.5", "--spare-facts", "0.2")
COMPOSED = {
    "short-en": ("-n", "9000", *_SHORT),
    "short-zh": ("-n", "6000", *_SHORT, "--lang", "zh"),
    "pairs-en": ("-n", "1600", *_PAIRS, "--per-story", "2"),
    "pairs-zh": ("-n", "1600", *_PAIRS, "--per-story", "2", "--lang", "zh"),
    "algebra-en": ("-n", "1000", "--from", str(WRITTEN / "en" / "algebra.tsv"), "--per-story", "1"),
    "algebra-zh": ("-n", "300", "--skill", "7.方程组", "--lang", "zh", "--per-story", "1"),
}


def composed(folder: Path, name: str) -> Bank:
    rows = folder / "composed" / name
    if not (rows / "manifest.json").exists():
        rows.parent.mkdir(parents=True, exist_ok=True)
        flags = [*COMPOSED[name], "--seed", "1", "--workers", "1", "-o", str(rows)]
        subprocess.run([sys.executable, "-m", "mathtale", "dataset", *flags], check=False)
    bank = read_bank(rows / "train-00000.jsonl", topic_words=20)
    return changed(bank, lambda example: _as_requested(example, bank.lang))


def written(part: str) -> Bank:
    bank = read_bank(WRITTEN / part, topic_words=3)
    kept = set(bank.valid[::3])
    return Bank(bank.lang, [e for e in bank.rows if e not in kept], bank.valid[::3], [])


def frames(lang: str) -> Bank:
    """Each as it stands and, but for a crowd's, after a setting."""
    examples = []
    for line in (WRITTEN / "frames" / f"{lang}.tsv").read_text(encoding="utf-8").splitlines()[1:]:
        equation, cast, text, _ = line.split("\t")
        text = text.replace("{m}", "{units}") if cast == "stuff" else text
        text = re.sub(r"{(\w+)}", lambda found: SIGNS.get(found[1]) or SIGNS[found[1].lower()], text)
        extra = [SIGNS["kind1"]] * (SIGNS["kind1"] in text)
        extra += [SIGNS["groups"]] * (SIGNS["groups"] in text or SIGNS["group"] in text)
        example = replace(mask(text, parse(equation)), topics=(CASTS[cast], *extra))
        examples.append(example)
        if cast != "crowd" and len(extra) < 2:
            first, *rest = example.words
            words = (
                SIGNS["setting"],
                "，" if lang == "zh" else ",",
                first if first == "I" else fold(first),
                *rest,
            )
            examples.append(replace(example, words=words, topics=(*example.topics, SIGNS["setting"])))
    return for_writing(Bank(lang, examples, [], []))


def filled_frames(lang: str) -> Bank:
    """Each frame once, with things from any scene; twice if it is a system."""
    retrieval, rng, examples = (
        Settings.checked(n=1, seed=1, model=MODEL, memory=None).retrieval((), lang),
        Random(1),
        [],
    )
    for frame in frames(lang).train:
        if SIGNS["setting"] in frame.topics and "y" not in frame.equation:
            continue
        system = system_of(frame.equation).substitute(numbers_of(frame))
        fillings = Props([Frame.of(frame)], retrieval).fillings(system, solve(system)[-1], frame.numbers, rng)
        if filling := next(fillings, None):
            tokens, words = filling.spelling(frame.words)
            with suppress(MathtaleError):
                text = detokenize(tokens, words | {f"N{i}": n for i, n in enumerate(frame.numbers)}, lang)
                examples.append(replace(mask(text, system), topics=(words[SIGNS["things"]],)))
    return Bank(lang, examples, [], [])


def judged(model: str) -> Bank:
    """A writer's own texts as they were judged, and those that were mended."""
    examples = []
    with (JUDGED / f"{model}.tsv").open(encoding="utf-8", newline="") as source:
        for row in csv.DictReader(source, delimiter="\t"):
            with suppress(MathtaleError):
                system = parse(row["equation"])
                raw = mask(row["text"], system)
                equations = {"sound": raw.equation, "odd": (*raw.equation, ODD), "wrong": (NONSENSE,)}
                examples.append(replace(raw, equation=equations[row["label"]]))
                if row["mended"]:
                    examples.append(mask(row["mended"], system))
    return Bank("zh" if model.endswith("zh") else "en", examples, [], [])


def gsm8k(data: Path) -> Bank:
    """Its problems of up to three steps. Its test split is not read."""
    bank = read_bank(data / "gsm8k" / "train.jsonl", topic_words=1)
    return changed(bank, lambda example: example if len(example.equation) <= 7 else None)


def for_writing(bank: Bank) -> Bank:
    """A writer must tell no spare number."""
    return changed(bank, lambda e: e if e.slots == set(filter(is_slot, e.words)) else None)


def changed(bank: Bank, change) -> Bank:
    """The test split goes to training: the shipped models are tested on outside sets."""
    train, valid = (list(filter(None, map(change, part))) for part in (bank.train + bank.test, bank.valid))
    return Bank(bank.lang, train, valid, [])


def mixed(*parts: tuple[Bank, float]) -> Bank:
    """Each bank with its weight: how often, on average, one of its problems stands in the training split."""
    rng, train = Random(1), []
    for bank, weight in parts:
        examples = bank.train + bank.test
        train += examples * int(weight) + rng.sample(examples, int(weight % 1 * len(examples)))
    return Bank(parts[0][0].lang, train, parts[0][0].valid, [])


def _as_requested(example: Example, lang: str) -> Example:
    """One to three of the text's nouns, as a user would give them."""
    rng, lexicon = Random(" ".join(example.words)), built_in(lang).lexicon
    text = ("" if lang == "zh" else " ").join(example.tokens)
    nouns = [t for t in example.topics if t.lower() in text and (lang == "zh" or lexicon.look_up(t))]
    nouns.sort(key=lambda noun: rng.random() / text.count(noun.lower()))
    return replace(example, topics=tuple(nouns[: rng.choice((1, 1, 2, 2, 3))]))
