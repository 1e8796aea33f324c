"""A reader's start: the first layers of a multilingual BERT, with only its English and Chinese pieces."""

import json
import re
from typing import TYPE_CHECKING, Any

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import AddedToken, Tokenizer, models, normalizers, pre_tokenizers, processors

from mathtale.banks.lessons import text_of
from mathtale.banks.tokens import HAN
from mathtale.errors import MathtaleError, quote
from mathtale.neural.pieces import MAX_PIECES, NUMBERS

if TYPE_CHECKING:
    from mathtale.neural.reader import Reader

_MARKS = ("<pad>", "<unk>", "<s>", "</s>")
_COMMONEST = {rf"[{HAN}]": 5500, rf"[{HAN}]{{2,}}": 4000, r"▁?[a-zA-Z]+": 5000, r"▁?[!-~，。、？：]?": 300}
_PARTS = {
    "attention.query": "attention.self.query",
    "attention.output.0": "attention.output.dense",
    "first_norm": "attention.output.LayerNorm",
    "inner": "intermediate.dense",
    "outer": "output.dense",
    "second_norm": "output.LayerNorm",
}


def start_from_hub(reader: "Reader") -> None:
    name = reader.settings.pretrained
    try:
        whole = Tokenizer.from_file(hf_hub_download(name, "tokenizer.json"))
        theirs = load_file(hf_hub_download(name, "model.safetensors"))
        kept = _kept(whole, [text_of(example) for example in reader.examples])
        reader.adopt(_tokenizer(kept))
        ids = [whole.token_to_id(piece) or 0 for piece, _ in kept]
        ids += [whole.encode(number, add_special_tokens=False).ids[-1] for _, number in NUMBERS.values()]
        reader.load_state_dict(_renamed(theirs, ids, len(reader.layers)), strict=False)
    except (OSError, ValueError, KeyError, RuntimeError) as error:
        cause = str(error).splitlines()[0]
        raise MathtaleError(f"No reader can start from {quote(name, 200)}: {cause}", "missing") from None


def _kept(whole: Tokenizer, texts: list[str]) -> list[tuple[str, float]]:
    """The pieces that the bank uses, and the commonest others of each script."""
    scores: dict[str, float] = dict(json.loads(whole.to_str())["model"]["vocab"])
    kept = {
        piece for text in whole.encode_batch(texts) for piece in text.tokens if not re.search(r"\d", piece)
    }
    ranked = sorted(scores, key=lambda piece: -scores[piece])
    for script, count in _COMMONEST.items():
        kept.update(list(filter(re.compile(script).fullmatch, ranked))[:count])
    return [(piece, scores[piece]) for piece in dict.fromkeys([*_MARKS, *filter(kept.__contains__, ranked)])]


def _tokenizer(pieces: list[tuple[str, float]]) -> Tokenizer:
    tokenizer = Tokenizer(models.Unigram(pieces, _MARKS.index("<unk>")))
    tokenizer.normalizer = normalizers.NFKC()
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="first")
    tokenizer.post_processor = processors.BertProcessing(("</s>", 3), ("<s>", 2))
    tokenizer.add_tokens([AddedToken(kind, lstrip=True, normalized=False) for kind in NUMBERS])
    return tokenizer


def _renamed(theirs: dict[str, Any], ids: list[int], layers: int) -> dict[str, torch.Tensor]:
    first_segment = theirs["embeddings.token_type_embeddings.weight"][0]
    ours = {
        "pieces.weight": theirs["embeddings.word_embeddings.weight"][ids],
        "places.weight": theirs["embeddings.position_embeddings.weight"][:MAX_PIECES] + first_segment,
    }
    for kind in ("weight", "bias"):
        ours[f"norm.{kind}"] = theirs[f"embeddings.LayerNorm.{kind}"]
        for i in range(layers):
            ours |= {
                f"layers.{i}.{a}.{kind}": theirs[f"encoder.layer.{i}.{b}.{kind}"] for a, b in _PARTS.items()
            }
            pair = [theirs[f"encoder.layer.{i}.attention.self.{part}.{kind}"] for part in ("key", "value")]
            ours[f"layers.{i}.attention.key_value.{kind}"] = torch.cat(pair)
    return ours
