"""The data card. Its header tells Hugging Face `datasets` the files and their columns."""

import json
from collections import Counter
from typing import Any

from mathtale.bulk.recipe import Recipe
from mathtale.generator import MODEL

_BODY = """\
# Math word problems

{rows:,} problems with worked solutions, written by mathtale {version}. `manifest.json` has the
settings, from which the same version writes the same files again, and each file's SHA-256.

| split | problems | story structures |
|---|--:|--:|
{splits}

No text comes twice, and no story structure is in two splits. With numbers, names and pronouns
masked, {masked:,} texts differ ({share:.0%}). Up to {per_story} problems are tellings of one story,
with other numbers, names and words.

## Source

{source}

## Use

    from datasets import load_dataset
    rows = load_dataset("path/to/this/folder")

`mathtale.score(row, response)` gives 1.0 if a model's response ends with the row's answer, and 0.0 if not.

## Limits

Nobody has read these problems. Some have an odd size or a stiff sentence, and the language is
narrower than that of problems that people write. mathtale's documentation has the rates that blind
readers found. The rows were not checked against any benchmark.
"""
_COMPOSED = """\
Each text is built from its equation, out of scenarios and wordings that language models wrote for
mathtale{own}. No text is taken from another dataset, and no model is run."""
_READ_BACK = """\
A trained model wrote the texts, and a reader that saw only the text found each one's equation. Some fool
the reader. The model may repeat its training data, whose terms then apply."""
_UNCHECKED = """\
A trained model wrote the texts, and they are **unchecked**: the answers and steps are the equation's,
and the text often does not match it. The model may repeat its training data, whose terms then apply."""


def card(recipe: Recipe, manifest: dict[str, Any]) -> str:
    variety, rows = manifest["variety"], Counter[str]()
    for entry in manifest["files"]:
        rows[entry["split"]] += entry["rows"]
    splits = [name for name, _ in recipe.splits if rows[name]]
    files = [{"split": name, "path": f"{name}-*.{recipe.format}"} for name in splits]
    header = {
        "language": list(recipe.langs),
        "task_categories": ["question-answering", "text-generation"],
        "tags": ["math", "synthetic"],
        "configs": [{"config_name": "default", "data_files": files}],
        "dataset_info": {"features": _features(recipe.columns)},
    }
    own = ", and from the author's own memory folder" * bool(recipe.memory)
    body = _BODY.format(
        rows=rows.total(),
        version=recipe.version,
        splits="\n".join(f"| {s} | {rows[s]:,} | {variety['structures_by_split'][s]:,} |" for s in splits),
        masked=variety["masked_texts"],
        share=variety["masked_texts"] / rows.total(),
        per_story=recipe.per_story,
        source=_COMPOSED.format(own=own)
        if recipe.model == MODEL
        else _UNCHECKED
        if recipe.unchecked
        else _READ_BACK,
    )
    return "\n".join(
        ["---", *(f"{key}: {json.dumps(value)}" for key, value in header.items()), "---", "", body]
    )


def _features(columns: dict[str, Any]) -> list[dict[str, Any]]:
    def typed(column: Any) -> dict[str, Any]:
        if isinstance(column, list):
            return {"list": _features(column[0]) if isinstance(column[0], dict) else column[0]}
        return {"struct": _features(column)} if isinstance(column, dict) else {"dtype": column}

    return [{"name": name, **typed(column)} for name, column in columns.items()]
