"""The topic VAE's table, from the saved results."""

from writer_runs import VAE_TABLE, Run
from writer_table import PAGE, put, result

_HEAD = """\
| method | BLEU-2 | ROUGE-L | D1 | D2 | number recall | published | KL | parameters | minutes |
|---|--:|--:|--:|--:|--:|---|--:|--:|--:|"""
# The same five scores, from Cao et al.
_PUBLISHED = {
    "seq2seq": ".0259 .2025 14.6 35.0 47.6",
    "seqgan": ".0262 .1922 13.0 30.0 44.0",
    "deepgcn": ".0304 .2094 16.8 45.2 49.2",
    "transformer": ".0277 .2036 16.7 37.6 50.9",
    "topic-vae": ".0433 .2415 20.8 53.8 55.1",
    "no-template": ".0385 .2377 18.9 57.4 55.8",
    "no-commonsense": ".0327 .2273 18.8 51.2 54.4",
    "no-topic-memory": ".0345 .2256 20.0 55.0 54.3",
    "no-latent-or-memory": ".0280 .2141 18.8 50.1 53.8",
    "topic-vae-kw": ".1152 .4006 18.8 58.9 51.5",
}


def _row(run: Run) -> str:
    ours, rest = ["not run", "", "", "", ""], ["", "", ""]
    if found := result(run):
        scores, history = found["scores"], found["history"]
        ours = [f"{scores[name]:.4f}".removeprefix("0") for name in ("bleu2", "rouge_l")]
        ours += [f"{100 * scores[name]:.1f}" for name in ("distinct_1", "distinct_2", "number_recall")]
        kl = "" if scores["kl"] is None else f"{scores['kl']:.1f}"
        rest = [kl, f"{history['parameters'] / 1e6:.1f}M", f"{history['seconds'] / 60:.0f}"]
    return f"| {' | '.join([f'`{run.name}`', *ours, _PUBLISHED[run.name], *rest])} |"


def rebuild() -> None:
    put(PAGE.with_name("topic-vae.md"), "\n".join([_HEAD, *map(_row, VAE_TABLE)]))
