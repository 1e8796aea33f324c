"""The learned writers' table and plots, from the saved results."""

import json
import re
from pathlib import Path

from matplotlib.figure import Figure
from writer_runs import BANKS, PRETRAINED, PUBLISHED, SOLVERS, TABLE, TOPIC_WORDS, Run, with_topic_words

PAGE = Path(__file__).parent.parent / "docs" / "learned-figures.md"
_HEAD = """\
| bank | method | BLEU-4 | METEOR | ROUGE-L | ACC-eq | published | de-duplicated | parameters | minutes |
|---|---|--:|--:|--:|--:|---|---|--:|--:|"""
_METRICS = ("bleu4", "meteor", "rouge_l", "acc_eq")


def result(run: Run) -> dict | None:
    return json.loads(run.result.read_bytes()) if run.result.exists() else None


def _cells(scores: dict) -> list[str]:
    return ["–" if scores[name] is None else f"{scores[name]:.3f}".removeprefix("0") for name in _METRICS]


def _row(run: Run) -> str:
    ours, subset, cost = ["not run", "", "", ""], "", ["", ""]
    if found := result(run):
        ours, subset = _cells(found["scores"]), " ".join(_cells(found["scores"]["deduplicated"]))
        if (history := found.get("history")) and history["parameters"]:
            cost = [f"{history['parameters'] / 1e6:.1f}M", f"{history['seconds'] / 60:.0f}"]
    return f"| {' | '.join([run.bank, f'`{run.name}`', *ours, PUBLISHED.get(run.key, ''), subset, *cost])} |"


def table() -> str:
    lines = [_HEAD, *map(_row, TABLE), ""]
    for bank in BANKS:
        if found := next(filter(None, (result(run) for run in TABLE if run.bank == bank)), None):
            scores = found["scores"]
            solver = scores["acc_eq_references"]
            lines.append(
                f"- {bank}: {scores['count']:,} test problems, {scores['deduplicated']['count']:,} of them"
                f" in the de-duplicated subset; {scores['bad_rows']:,} bad rows left out of the bank."
                + (f" The solver is right on {solver:.1%} of the references." if solver else "")
            )
    return "\n".join(lines)


def steps_table() -> str:
    """What pre-training and reranking add to the plain DMR."""
    lines = ["| bank | DMR | ACC-eq | de-duplicated | BLEU-4 | de-duplicated | solver on the references |"]
    lines.append("|---|---|--:|--:|--:|--:|--:|")
    runs = [run for run in TABLE + PRETRAINED if run.method == "dmr" and run.bank in SOLVERS]
    for run in sorted(runs, key=lambda run: list(BANKS).index(run.bank)):
        if found := result(run):
            whole, subset = _cells(found["scores"]), _cells(found["scores"]["deduplicated"])
            name = ", ".join(run.name.split("-")[1:]) or "plain"
            cells = [whole[3], subset[3], whole[0], subset[0], f"{found['scores']['acc_eq_references']:.1%}"]
            lines.append(f"| {' | '.join([run.bank, name, *cells])} |")
    return "\n".join(lines)


def plots() -> Figure:
    """The learning curves and the two ablations."""
    figure = Figure(figsize=(14, 3.4), layout="constrained")
    curves, memory, topics = figure.subplots(1, 3)
    results = {run.key: found for run in TABLE if (found := result(run))}
    for key, found in results.items():
        if key.partition("/")[2] in ("transformer", "smr", "dmr"):
            points = [p for p in found["history"]["points"] if p["phase"] == "writing"]
            curves.plot([p["step"] for p in points], [p["score"] for p in points], ".-", label=key)
    curves.set(title="Learning curves", xlabel="step", ylabel="BLEU-4 on validation, greedy")
    curves.legend(fontsize=7, ncols=2)
    for bank, none in (("math23k", "transformer"), ("dolphin18k", "dmr-no-memory")):
        keys = [key for name in (none, "smr", "dmr") if (key := f"{bank}/{name}") in results]
        bars = memory.bar([k.replace("/", "\n") for k in keys], [results[k]["scores"]["bleu4"] for k in keys])
        memory.bar_label(bars, fmt="%.3f", label_type="center")
    memory.set(title="No memory, one memory, two memories", ylabel="BLEU-4")
    memory.tick_params("x", labelsize=7)
    counts = {count: found["scores"] for count in TOPIC_WORDS if (found := result(with_topic_words(count)))}
    for metric, label in zip(_METRICS, ("BLEU-4", "METEOR", "ROUGE-L"), strict=False):
        topics.plot(list(counts), [scores[metric] for scores in counts.values()], ".-", label=label)
    topics.set(title="DMR on Dolphin18K, 8 epochs", xlabel="topic words", xticks=TOPIC_WORDS)
    topics.legend()
    return figure


def put(page: Path, table: str) -> None:
    text = re.sub(
        r"(?s)(?<=<!-- table -->\n).*(?=\n<!-- end -->)", lambda _: table, page.read_text(encoding="utf-8")
    )
    page.write_text(text, encoding="utf-8")


def rebuild() -> None:
    put(PAGE, table())
    put(PAGE.with_name("shipped.md"), steps_table())
    plots().savefig(PAGE.with_suffix(".png"), dpi=100)
