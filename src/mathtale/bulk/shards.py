"""A shard's rows, as they are gathered from batches and as they become files."""

import hashlib
import io
from collections import Counter
from random import Random
from typing import Any

from mathtale.bulk.batches import Group
from mathtale.bulk.ledger import Ledger
from mathtale.bulk.recipe import Recipe


class Shard:
    def __init__(self, recipe: Recipe, ledger: Ledger, before: Counter[str]) -> None:
        """`before` counts the earlier shards' rows by split."""
        self.recipe, self.ledger, self.counts = recipe, ledger, before.copy()
        self.first, self.size = before.total(), 0
        self.groups: dict[str, list[list[bytes]]] = {name: [] for name, _ in recipe.splits}
        self.masked: set[int] = set()
        self._splits: dict[str, str | None] = {}

    def add(self, group: Group) -> None:
        """Unless its text has come before, or it is a pair whose halves belong to different splits."""
        splits = {self._split_of(row.structure) for row in group} - {None}
        if len(splits) > 1 or not self.ledger.are_new([row.text for row in group]):
            return
        split = splits.pop() if splits else None
        split = split or min(self.recipe.splits, key=lambda pair: self.counts[pair[0]] / pair[1])[0]
        for row in group:
            if not self._splits[row.structure]:
                self.ledger.assign(row.structure, split)
                self._splits[row.structure] = split
            self.masked.add(row.masked)
        self.groups[split].append([row.line for row in group])
        self.counts[split] += len(group)
        self.size += len(group)

    def _split_of(self, structure: str) -> str | None:
        if structure not in self._splits:
            self._splits[structure] = self.ledger.split_of(structure)
        return self._splits[structure]

    def files(self) -> list[tuple[dict[str, Any], bytes]]:
        """For each split that has rows: what the manifest says of its file, and the file."""
        recipe, index, found = self.recipe, self.first, []
        rng = Random(f"{recipe.seed} shard {self.ledger.shard}".encode())
        for split, groups in self.groups.items():
            rng.shuffle(groups)
            file, start = io.BytesIO(), index
            while groups:
                group = groups.pop()
                pair = (
                    b'"pair": "%d", ' % index
                    if len(group) > 1
                    else b'"pair": null, ' * bool(recipe.contrast_pairs)
                )
                for line in group:
                    own = b'"index": %d, ' % index if recipe.layout == "record" else b""
                    file.write(b"{%b%b%b\n" % (own, pair, line[1:]))
                    index += 1
            if index > start:
                data = file.getvalue() if recipe.format == "jsonl" else _parquet(file, recipe.columns)
                name = f"{split}-{self.ledger.shard:05}.{recipe.format}"
                entry = {
                    "file": name,
                    "split": split,
                    "rows": index - start,
                    "sha256": hashlib.sha256(data).hexdigest(),
                }
                found.append((entry, data))
        return found


def _parquet(lines: io.BytesIO, columns: dict[str, Any]) -> bytes:
    import pyarrow
    from pyarrow import json, parquet

    def typed(column: Any) -> Any:
        if isinstance(column, dict):
            return pyarrow.struct({name: typed(inner) for name, inner in column.items()})
        return pyarrow.list_(typed(column[0])) if isinstance(column, list) else pyarrow.type_for_alias(column)

    lines.seek(0)
    wanted = json.ParseOptions(
        explicit_schema=pyarrow.schema(typed(columns)), unexpected_field_behavior="ignore"
    )
    table, file = json.read_json(lines, json.ReadOptions(use_threads=False), wanted), io.BytesIO()
    parquet.write_table(table, file, compression="zstd")
    return file.getvalue()
