"""All the scores of one writer on one bank."""

import json
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from mathtale.banks.example import Bank, Example
from mathtale.banks.similarity import are_near
from mathtale.errors import MathtaleError
from mathtale.evaluation.measures import are_consistent, distinct, number_recall, topic_coverage
from mathtale.evaluation.outputs import Output
from mathtale.evaluation.overlap import Overlap
from mathtale.evaluation.writers import Scored, equation_text
from mathtale.neural.card import write_whole
from mathtale.neural.folder import load_solver
from mathtale.tables import bad_file
from mathtale.version import __version__

SUBSETS = ("without_copies", "deduplicated")  # references that are not in the training split, and not near it
_TEXT_SCORES = (
    *("bleu4", "bleu2", "meteor", "rouge_l"),
    *("corpus_bleu4", "corpus_bleu2", "corpus_meteor", "distinct_1", "distinct_2"),
)


def evaluate(
    writer: Scored, bank: Bank, split: str | None, solver: Path | None, save: Path | None
) -> dict[str, Any]:
    judge = load_solver(solver) if solver else None
    for name, lang in (("writer", writer.lang), ("solver", judge and judge.card.lang)):
        if lang not in (None, bank.lang):
            raise MathtaleError(
                f'The bank\'s language is "{bank.lang}", and the {name}\'s is "{lang}".', "language"
            )
    split = split or ("test" if bank.is_split_given or writer.bank == bank.fingerprint else "all")
    examples: list[Example] = bank.rows if split == "all" else getattr(bank, split)
    if not examples:
        raise MathtaleError(f"The bank has no {split} split. Choose another with --split.", "bad-file")
    outputs = writer.outputs(examples)
    if save:
        _save(save, outputs, examples)
    known = [example.tokens for example in writer.examples or (bank.train if split != "all" else ())]
    references = [Output.of_tokens(example.tokens) for example in examples]
    each: dict[str, Sequence[float] | None] = {
        "acc_eq": are_consistent(judge.model, outputs, examples) if judge else None,
        "acc_eq_references": are_consistent(judge.model, references, examples) if judge else None,
        "number_recall": list(map(number_recall, outputs, examples)),
        "topic_coverage": list(map(topic_coverage, outputs, examples)),
        "kl": writer.divergence(examples),
        "novelty": [not is_near for is_near in are_near([o.tokens for o in outputs], known)]
        if known
        else None,
    }
    overlap = Overlap()

    def scores(left_out: Sequence[bool]) -> dict[str, Any]:
        kept = [i for i, is_out in enumerate(left_out) if not is_out]
        found: dict[str, Any] = dict.fromkeys(_TEXT_SCORES)
        if kept:
            found |= overlap.scores([outputs[i].tokens for i in kept], [references[i].tokens for i in kept])
            found |= {f"distinct_{n}": distinct([outputs[i] for i in kept], n) for n in (1, 2)}
        found |= {name: fmean(v[i] for i in kept) if v and kept else None for name, v in each.items()}
        return {"count": len(kept)} | {name: None if v is None else round(v, 6) for name, v in found.items()}

    copies = set(known)
    subsets = (
        [reference.tokens in copies for reference in references],
        are_near([r.tokens for r in references], known),
    )
    report = scores([False] * len(examples)) | dict(zip(SUBSETS, map(scores, subsets), strict=True))
    notes = ["meteor is null: it needs Java."] * (report["meteor"] is None)
    notes += ["acc_eq is null: it needs --solver DIR, made by: mathtale train solver BANK -o DIR"] * (
        not judge
    )
    signature = f"{writer.name}|{split}|bank {bank.fingerprint}|topic words {writer.topic_words}"
    signature += f"|mathtale {__version__}"
    return report | {"bad_rows": len(bank.bad_rows), "signature": signature, "notes": notes}


def _save(path: Path, outputs: Sequence[Output], examples: Sequence[Example]) -> None:
    records = (
        {"id": i, "equation": equation_text(e), "topic": e.topics, "numbers": e.numbers}
        | {"reference": " ".join(e.tokens), "text": " ".join(output.tokens)}
        for i, (output, e) in enumerate(zip(outputs, examples, strict=True), 1)
    )
    try:
        write_whole(
            path, "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()
        )
    except OSError as error:
        raise bad_file(path, f"it cannot be written ({error.strerror}).") from None
