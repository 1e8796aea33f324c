"""Train the models that ship, and pack them into the package.

python scripts/train_shipped.py DATA FOLDER [dmr-en] [dmr-zh] [topic-vae] [reader]

DATA is the folder of public sets, of which only GSM8K's training split is read. Runs go into FOLDER, and one
that was stopped goes on. "reader/first" is the stage that needs no judged texts.
"""

import argparse
import shutil
from pathlib import Path

import shipped_banks as banks
from msgspec.structs import replace

from mathtale.banks.example import Bank, Example
from mathtale.learned.frames import CASTS, FILE, Frame
from mathtale.neural import card as files
from mathtale.neural.folder import read_tensors, write_tensors
from mathtale.neural.settings import settings_for
from mathtale.runtime import shipped
from mathtale.training.inheriting import graph_weights
from mathtale.training.train import train

_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_WRITERS = ("dmr-en", "dmr-zh", "topic-vae")
_WRITER = {"number_kinds": True, "topic_words": 3, "select": "loss", "smoothing": 0.02, "epochs": 100}
_DMR = _WRITER | {"dropout": 0.1, "refresh": 400, "memories": 2}
_FOLLOWING = {"exact_logic": True, "own_logic": 0.9, "memories": 1, "rate": 2e-3, "refresh": 800}
_VAE = _WRITER | {"width": 192, "dropout": 0.15, "anneal_epochs": 1}


def run(folder: Path, method: str, bank: Bank, changes: dict, init: Path | None = None) -> Path:
    settings = settings_for(method, "small", changes, init=init and files.read_card(init).settings)
    print(folder, f"{len(bank.train):,} problems", flush=True)
    train(method, bank, settings, folder, init=init)
    return folder


def dmr(folder: Path, lang: str) -> Path:
    """From the composer's output, then from the written bank, and last from the frames too."""
    name, written = f"dmr-{lang}", banks.for_writing(banks.written(lang))
    short = banks.for_writing(banks.composed(folder, f"short-{lang}"))
    first = {"steps": 900, "pretrain_steps": 100} if lang == "en" else {"steps": 200, "pretrain_steps": 40}
    start = run(folder / f"{name}-composer", "dmr", banks.mixed((short, 1)), _DMR | first)
    settings = _DMR | _FOLLOWING | {"steps": 1500 if lang == "en" else 2000, "pretrain_steps": 60}
    start = run(folder / f"{name}-written", "dmr", banks.mixed((written, 1), (short, 0.15)), settings, start)
    bank = banks.mixed((written, 1), (frames := short_frames(lang), 2))
    bank.valid = bank.valid[:100] + frames.train[::10]
    return run(
        folder / name,
        "dmr",
        bank,
        settings | {"steps": 350, "own_logic": 0.97, "pretrain_steps": 10, "warmup": 30},
        start,
    )


def short_frames(lang: str) -> Bank:
    """A frame's scenario is in its signs, so all its words are logic."""
    return banks.changed(
        banks.frames(lang), lambda e: None if "y" in e.equation else replace(e, roles="l" * len(e.words))
    )


def vae(folder: Path) -> Path:
    short, algebra = (banks.for_writing(banks.composed(folder, name)) for name in ("short-en", "algebra-en"))
    start = run(
        folder / "topic-vae-composer",
        "topic-vae-kw",
        banks.mixed((short, 1), (algebra, 2)),
        _VAE | {"steps": 400, "pretrain_steps": 100},
    )
    frames = banks.frames("en")
    systems = banks.changed(frames, lambda example: example if "y" in example.equation else None)
    bank = banks.mixed(
        (banks.for_writing(banks.written("en")), 1), (short, 0.1), (algebra, 0.5), (frames, 4), (systems, 4)
    )
    bank.valid = bank.valid[:60] + frames.train[::10]  # frames are to be learned by heart
    second = {"steps": 2000, "pretrain_steps": 60, "rate": 4e-3, "dropout": 0.05}
    return run(folder / "topic-vae", "topic-vae-kw", bank, _VAE | second, start)


def reader(folder: Path, data: Path, stage: str) -> Path:
    english, chinese = banks.written("en"), banks.written("zh")
    english.valid += chinese.valid
    composed = [(banks.composed(folder, n), 0.1 if "short" in n else 0.7) for n in banks.COMPOSED]
    bank = banks.mixed((english, 1), (chinese, 1), (banks.gsm8k(data), 0.5), *composed)
    start = run(folder / "reader-first", "reader", bank, {"pretrained": _ENCODER, "steps": 2400, "batch": 24})
    if stage:
        return start
    judged = [(banks.judged(name), 1) for name in _WRITERS]
    fewer = [(bank, weight / 3) for bank, weight in composed]
    bank = banks.mixed((english, 1), (chinese, 1), (banks.gsm8k(data), 0.2), *fewer, *judged)
    return run(folder / "reader", "reader", bank, {"steps": 1200, "batch": 24}, start)


def pack(source: Path, target: Path) -> None:
    """The graphs, and of the weights only what they lack. No training problem is copied."""
    target.mkdir(parents=True, exist_ok=True)
    for file in source.iterdir():
        if file.suffix in (".json", ".onnx") and file.name != files.EXAMPLES:
            shutil.copy(file, target)
    examples = files.read_json(source / files.EXAMPLES, list[Example])
    if learned := [Frame.of(e) for e in examples if e.topics and e.topics[0] in CASTS.values()]:
        files.write_json(target / FILE, list(dict.fromkeys(learned)), indent=-1)
    held = graph_weights(source)
    rest = {n: t for n, t in read_tensors(source / files.WEIGHTS).items() if n not in held}
    write_tensors(target / files.WEIGHTS, {n: t.half() for n, t in rest.items() if t.is_floating_point()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", default=[*_WRITERS, "reader"])
    args = parser.parse_args()
    for name, _, stage in (each.partition("/") for each in args.names):
        if name == "reader":
            trained = reader(args.folder, args.data, stage)
        else:
            trained = vae(args.folder) if name == "topic-vae" else dmr(args.folder, name[-2:])
        if not stage:
            pack(trained, shipped.FOLDER / name)


if __name__ == "__main__":
    main()
