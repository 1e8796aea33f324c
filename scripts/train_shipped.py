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
    second = _DMR | _FOLLOWING | {"steps": 1500 if lang == "en" else 2000, "pretrain_steps": 60}
    start = run(folder / f"{name}-written", "dmr", banks.mixed((written, 1), (short, 0.15)), second, start)
    frames = banks.changed(banks.frames(lang), _as_logic)
    bank = banks.mixed((written, 1), (frames, 2))
    bank.valid = bank.valid[:100] + frames.train[::10]  # frames are to be learned by heart
    third = second | {"steps": 350, "own_logic": 0.97, "pretrain_steps": 10, "warmup": 30}
    return run(folder / name, "dmr", bank, third, start)


def _as_logic(frame: Example) -> Example | None:
    """A frame's scenario is in its signs, so all its words are logic. Systems are left to the VAE."""
    return None if "y" in frame.equation else replace(frame, roles="l" * len(frame.words))


def vae(folder: Path) -> Path:
    """From the composer's output, then from the written bank and the frames, and last mostly from those."""
    short, algebra = (banks.for_writing(banks.composed(folder, name)) for name in ("short-en", "algebra-en"))
    first = _VAE | {"steps": 400, "pretrain_steps": 100}
    start = run(folder / "topic-vae-composer", "topic-vae-kw", banks.mixed((short, 1), (algebra, 2)), first)
    written, frames = banks.for_writing(banks.written("en")), banks.frames("en")
    systems = banks.changed(frames, lambda example: example if "y" in example.equation else None)
    second = _VAE | {"steps": 2000, "pretrain_steps": 60, "rate": 4e-3, "dropout": 0.05}
    bank = banks.mixed((written, 1), (short, 0.1), (algebra, 0.5), (frames, 4), (systems, 4))
    bank.valid = bank.valid[:60] + frames.train[::10]
    start = run(folder / "topic-vae-written", "topic-vae-kw", bank, second, start)
    bank = banks.mixed((written, 0.4), (frames, 5), (systems, 5))
    bank.valid = frames.train[::10]
    third = second | {"steps": 1300, "pretrain_steps": 20, "rate": 3e-3, "dropout": 0, "warmup": 50}
    return run(folder / "topic-vae", "topic-vae-kw", bank, third, start)


def reader(folder: Path, data: Path, stage: str) -> Path:
    """From sound problems, then also from judged texts and those written for it, and last from families."""
    english, chinese, gsm8k = banks.written("en"), banks.written("zh"), banks.gsm8k(data)
    english.valid += chinese.valid
    composed = [(banks.composed(folder, n), 0.1 if "short" in n else 0.7) for n in banks.COMPOSED]
    bank = banks.mixed((english, 1), (chinese, 1), (gsm8k, 0.5), *composed)
    start = run(folder / "reader-first", "reader", bank, {"pretrained": _ENCODER, "steps": 2400, "batch": 24})
    if stage:
        return start
    own = [(banks.written(f"reading-{lang}"), 2) for lang in ("en", "zh")]
    judged = [(banks.judged(name), 1) for name in _WRITERS]
    frames = [(banks.filled_frames(lang), 1) for lang in ("en", "zh")]
    fewer = [(bank, weight / 2) for bank, weight in composed]
    bank = banks.mixed((english, 0.8), (chinese, 0.8), (gsm8k, 0.3), *fewer, *own, *judged, *frames)
    second = {"steps": 3000, "batch": 24, "rate": 1e-3, "warmup": 100}
    start = run(folder / "reader-second", "reader", bank, second, start)
    families = [(banks.written(f"families-{lang}"), 3) for lang in ("en", "zh")]
    seen = [(bank, weight * 0.6) for bank, weight in (*fewer, *own, *judged, *frames)]
    bank = banks.mixed((english, 0.6), (chinese, 0.7), (gsm8k, 0.3), *seen, *families)
    bank.valid = bank.valid[::2] + [example for each, _ in families for example in each.valid]
    return run(folder / "reader", "reader", bank, second | {"steps": 2800, "rate": 7e-4}, start)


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
