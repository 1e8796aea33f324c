"""Inference on one thread: ONNX Runtime beside PyTorch and CTranslate2, and a cold start.

python benchmarks/inference.py MODEL

MODEL is the folder of a trained dmr. Its graphs are timed beside its own weights in PyTorch. CTranslate2 (the
`bench` extra) runs no DMR, so both engines get a plain Transformer of MODEL's sizes with the same random
weights, and write 40 tokens a text. The engines take turns, and the figures are medians.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from random import Random

import ctranslate2
import numpy as np
import torch
from ctranslate2.specs import TransformerSpec
from speed import run

from mathtale.neural import card as files
from mathtale.neural.export import export
from mathtale.neural.layers import placed
from mathtale.neural.transformer import Transformer
from mathtale.neural.vocabulary import END, START
from mathtale.neural.writing import EagerWriter
from mathtale.runtime.writing import PortableWriter

BATCH, LENGTH, TURNS = 24, 40, 7
COLD = "import mathtale; print(mathtale.generate('3*8+5', topic='bakery', model='dmr', seed=1)[0].text)"


def rates(**engines: Callable[[int], int]) -> dict[str, float]:
    """Each engine writes for a turn, and gives its count of tokens."""
    found: dict[str, list[float]] = {name: [] for name in engines}
    for turn in range(TURNS + 1):
        for name, engine in engines.items():
            start = time.process_time()
            tokens = engine(turn)
            now = time.process_time()
            found[name].append(tokens / (now - start))
    return {name: statistics.median(values[1:]) for name, values in found.items()}


def report(title: str, found: dict[str, float]) -> None:
    ours, theirs = found.values()
    each = ", ".join(f"{name} {rate:,.0f}" for name, rate in found.items())
    print(f"{title}: {each} tokens a CPU second: {ours / theirs:.2f}")


def as_ctranslate2(model: Transformer, folder: Path) -> ctranslate2.Translator:
    settings = model.settings
    spec = TransformerSpec.from_config((settings.encoder_layers, settings.decoder_layers), settings.heads)

    def put(target, *sources) -> None:
        weight, bias = (
            torch.cat([getattr(s, part) for s in sources]).detach().numpy() for part in ("weight", "bias")
        )
        names = ("gamma", "beta") if weight.ndim == 1 else ("weight", "bias")
        for name, array in zip(names, (weight, bias), strict=True):
            setattr(target, name, array)

    words = model.embedding.weight.detach().numpy()
    spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = spec.decoder.projection.weight = (
        words
    )
    for theirs, ours in ((spec.encoder, model.encoder), (spec.decoder, model.decoder)):
        theirs.position_encodings.encodings = placed(torch.zeros(1, 256, settings.width))[0].numpy()
        put(theirs.layer_norm, ours.norm)
        for layer, own in zip(theirs.layer, ours.layers, strict=True):
            put(layer.self_attention.layer_norm, own.norm)
            put(layer.self_attention.linear[0], own.own.query, own.own.key_value)
            put(layer.self_attention.linear[1], own.own.output[0])
            for target, place in (
                (layer.ffn.layer_norm, 0),
                (layer.ffn.linear_0, 1),
                (layer.ffn.linear_1, 3),
            ):
                put(target, own.feed[place])
            if ours is model.decoder:
                put(layer.attention.layer_norm, own.source_norm)
                parts = (own.source.query, own.source.key_value, own.source.output[0])
                for target, part in zip(layer.attention.linear, parts, strict=True):
                    put(target, part)
    tokens = model.vocabulary.tokens
    spec.register_source_vocabulary(tokens)
    spec.register_target_vocabulary(tokens)
    spec.config.unk_token, spec.config.eos_token = tokens[1], tokens[END]
    spec.config.bos_token = spec.config.decoder_start_token = tokens[START]
    spec.validate()
    spec.optimize("int8")
    spec.save(str(folder))
    return ctranslate2.Translator(str(folder), compute_type="int8", intra_threads=1)


def beside_ctranslate2(eager: EagerWriter, card: files.Card, folder: Path) -> None:
    torch.manual_seed(1)
    model = Transformer(card.settings, eager.model.examples)
    model.longest = LENGTH
    export(model, folder)
    files.write_json(folder / files.WORDS, model.vocabulary.tokens)
    (folder / "theirs").mkdir()
    graphs, theirs = PortableWriter(folder, card).graphs, as_ctranslate2(model, folder / "theirs")
    inputs = {name: ids[:, ids[0] > 0].numpy() for name, ids in model.inputs().items()}
    source = [model.vocabulary.tokens[i] for i in (*inputs["topics"][0], *inputs["equation"][0])]
    bars = np.where(np.arange(len(model.vocabulary)) == END, -np.inf, 0).astype(np.float32)
    options = {"beam_size": 1, "sampling_topk": 50, "sampling_topp": 0.9, "sampling_temperature": 0.8}
    options |= {"min_decoding_length": LENGTH, "max_decoding_length": LENGTH}
    for count in (1, BATCH):
        found = rates(
            onnx=lambda turn, count=count: sum(
                len(t.tokens)
                for t in graphs.sample(graphs.start(inputs), bars, count, np.random.default_rng(turn))
            ),
            ctranslate2=lambda _, count=count: sum(
                map(len, theirs.translate_batch([source], num_hypotheses=count, **options)[0].hypotheses)
            ),
        )
        report(f"Transformer, {count} sampled", found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model", type=Path)
    folder = parser.parse_args().model
    torch.set_num_threads(1)
    card = files.read_card(folder)
    portable, eager = PortableWriter(folder, card), EagerWriter(folder)
    requests = Random(1).sample(eager.model.examples, 6)

    def writing(writer, count: int) -> Callable[[int], int]:
        return lambda turn: sum(
            len(c.tokens) + 1
            for e in requests
            for c in writer.write(e, None, Random(turn) if count else None, count or 1)
        )

    for title, count in (("beam search", 0), ("1 sampled", 1), (f"{BATCH} sampled", BATCH)):
        report(f"DMR, {title}", rates(onnx=writing(portable, count), pytorch=writing(eager, count)))
    with tempfile.TemporaryDirectory() as scratch:
        beside_ctranslate2(eager, card, Path(scratch))
    print(
        f"One checked problem from a fresh process: {statistics.median(run(COLD)[0] for _ in range(5)):.2f} s"
    )


if __name__ == "__main__":
    main()
