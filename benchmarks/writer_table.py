"""The learned writers' table and plots, from the saved results."""

import json
import re
from pathlib import Path

from matplotlib.figure import Figure
from writer_runs import BANKS, PUBLISHED, TABLE, TOPIC_WORDS, Run, with_topic_words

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


def plots() -> Figure:
    """A panel for each of the learning curves and the two ablations, if it has results."""
    curves = {
        run.key: r["history"]["points"]
        for run in TABLE
        if run.name in ("transformer", "smr", "dmr") and (r := result(run))
    }
    memories = [
        (r.name, found)
        for name in ("dmr-no-memory", "smr", "dmr")
        for r in TABLE
        if r.key == f"math23k/{name}" and (found := result(r))
    ]
    topics = {
        m: [(n, r) for n in TOPIC_WORDS if (r := result(with_topic_words(m, n)))] for m in ("smr", "dmr")
    }
    has_topics = any(len(found) > 1 for found in topics.values())
    count = 1 + (len(memories) > 1) + has_topics
    figure = Figure(figsize=(5 * count, 3.4), layout="constrained")
    panels = iter(figure.subplots(1, count, squeeze=False)[0])
    axes = next(panels)
    for key, points in curves.items():
        axes.plot(
            *zip(*((p["step"], p["score"]) for p in points if p["phase"] == "writing"), strict=True),
            ".-",
            label=key,
        )
    axes.set(title="Learning curves", xlabel="step", ylabel="BLEU-4 on validation, greedy")
    axes.legend()
    if len(memories) > 1:
        axes = next(panels)
        axes.bar([name for name, _ in memories], [found["scores"]["bleu4"] for _, found in memories])
        axes.set(title="Memory, on Math23K", ylabel="BLEU-4")
    if has_topics:
        axes = next(panels)
        for method, found in topics.items():
            axes.plot([n for n, _ in found], [r["scores"]["bleu4"] for _, r in found], ".-", label=method)
        axes.set(title="Topic words, on Dolphin18K", xlabel="topic words", ylabel="BLEU-4")
        axes.legend()
    return figure


def put(page: Path, table: str) -> None:
    text = re.sub(
        r"(?s)(?<=<!-- table -->\n).*(?=\n<!-- end -->)", lambda _: table, page.read_text(encoding="utf-8")
    )
    page.write_text(text, encoding="utf-8")


def rebuild() -> None:
    put(PAGE, table())
    plots().savefig(PAGE.with_suffix(".png"), dpi=100)
