"""Train the models that ship, and pack them into the package.

python scripts/train_shipped.py DATA FOLDER [dmr-en] [dmr-zh] [topic-vae] [reader]

DATA is the folder of public sets, of which only GSM8K's training split is read. Runs go into FOLDER, and one
that was stopped goes on. A name may end in /first, for the first of its two stages alone.
"""

import argparse
import shutil
from pathlib import Path

import shipped_banks as banks

from mathtale.banks.example import Bank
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


def writer(folder: Path, name: str, stage: str) -> Path:
    lang, is_dmr = "zh" if name.endswith("zh") else "en", name.startswith("dmr")
    method, settings = ("dmr", _DMR) if is_dmr else ("topic-vae-kw", _VAE)
    short = banks.for_writing(banks.composed(folder, f"short-{lang}"))
    algebra = [] if is_dmr else [(banks.for_writing(banks.composed(folder, "algebra-en")), 2)]
    first = {
        "steps": {"dmr-en": 900, "dmr-zh": 200, "topic-vae": 700}[name],
        "pretrain_steps": 100 if lang == "en" else 40,
    }
    start = run(folder / f"{name}-composer", method, banks.mixed((short, 1), *algebra), settings | first)
    if stage:
        return start
    bank = banks.mixed(
        (banks.for_writing(banks.written(lang)), 1), (short, 0.15 if is_dmr else 0.5), *algebra
    )
    second = {"steps": 1500 if name == "dmr-en" else 2000, "pretrain_steps": 60, "rate": 3e-3} | (
        _FOLLOWING if is_dmr else {}
    )
    return run(folder / name, method, bank, settings | second, start)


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
        trained = (
            writer(args.folder, name, stage) if name in _WRITERS else reader(args.folder, args.data, stage)
        )
        if not stage:
            pack(trained, shipped.FOLDER / name)


if __name__ == "__main__":
    main()
