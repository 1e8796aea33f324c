"""Writing a dataset's folder, or going on with one that was begun."""

import hashlib
import json
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import takewhile
from pathlib import Path
from typing import Any

from mathtale.bulk.batches import TURNS, Group
from mathtale.bulk.card import card
from mathtale.bulk.engines import Batches
from mathtale.bulk.ledger import NAME, Ledger
from mathtale.bulk.recipe import Recipe
from mathtale.bulk.shards import Shard
from mathtale.errors import MathtaleError
from mathtale.files import write_whole

FORMAT = 1
MANIFEST = "manifest.json"
_BARREN = 4  # batches in a row with next to nothing new, after which the source counts as used up

Manifest = dict[str, Any]


def earlier_settings(folder: Path) -> dict[str, Any] | None:
    """Those of the dataset that is in the folder, whole or begun."""
    try:
        if (folder / MANIFEST).is_file():
            manifest = json.loads((folder / MANIFEST).read_bytes())
            return dict(manifest["settings"])
        if (folder / NAME).is_file():
            with closing(Ledger(folder)) as ledger:
                return ledger.settings()
        if folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
            raise MathtaleError(f"{folder} holds other files. Choose an empty folder.", "bad-file")
    except (OSError, ValueError, KeyError, TypeError, sqlite3.Error) as error:
        if isinstance(error, MathtaleError):
            raise
        raise MathtaleError(
            f"{folder} is no folder that mathtale can go on with: {error}.", "bad-file"
        ) from None
    return None


def write(
    folder: Path, recipe: Recipe, engine: Callable[[int], Batches], report: Callable[[int], object]
) -> Manifest:
    """`engine` gives the batches from a number on, and `report` is told how many rows there are so far."""
    settings = recipe.to_dict()
    if (earlier := earlier_settings(folder)) not in (None, settings):
        changed = ", ".join(key for key in settings if earlier and earlier.get(key) != settings[key])
        raise MathtaleError(f"{folder} was begun with other settings ({changed}). Choose another folder.")
    try:
        if (folder / MANIFEST).is_file():
            manifest: Manifest = json.loads((folder / MANIFEST).read_bytes())
            if _are_whole(folder, manifest["files"]):
                (folder / NAME).unlink(missing_ok=True)
                return manifest
        folder.mkdir(parents=True, exist_ok=True)
        with closing(Ledger(folder)) as ledger:
            ledger.begin(settings)
            for stale in (folder / MANIFEST, *folder.glob(".*.part")):
                stale.unlink(missing_ok=True)
            files = _shards(folder, recipe, ledger, engine, report)
            manifest = {"format": FORMAT, "rows": sum(f["rows"] for f in files), "variety": ledger.variety()}
        manifest |= {"files": files, "settings": settings}
        if files:
            text = json.dumps(manifest, ensure_ascii=False, indent=1) + "\n"
            write_whole(
                {folder / "README.md": card(recipe, manifest).encode(), folder / MANIFEST: text.encode()}
            )
        (folder / NAME).unlink()
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise MathtaleError(f"{folder} cannot be written: {cause}.", "bad-file") from None
    return manifest


def _are_whole(folder: Path, files: list[dict[str, Any]]) -> bool:
    for entry in files:
        if not (path := folder / entry["file"]).is_file():
            return False
        with path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != entry["sha256"]:
                return False
    return True


def _shards(
    folder: Path,
    recipe: Recipe,
    ledger: Ledger,
    engine: Callable[[int], Batches],
    report: Callable[[int], object],
) -> list[dict[str, Any]]:
    done = list(takewhile(lambda shard: _are_whole(folder, shard["files"]), ledger.shards()))
    ledger.go_back_to(len(done))
    files, counts = [entry for shard in done for entry in shard["files"]], Counter[str]()
    for entry in files:
        counts[entry["split"]] += entry["rows"]
    place = _Place(*done[-1]["place"]) if done else _Place(0, 0, 0, 0)
    with closing(engine(place.batch)) as batches:
        groups = place.groups(batches, recipe)
        while counts.total() < recipe.n:
            shard, room = Shard(recipe, ledger, counts), min(recipe.shard_size, recipe.n - counts.total())
            while shard.size < room and (group := next(groups, None)):
                size = shard.size
                shard.add(group if shard.size + len(group) <= room else group[:1])
                place.new += shard.size - size
                if shard.size % 100 < shard.size - size:
                    report(shard.first + shard.size)
            if not shard.size:
                break
            written = shard.files()
            write_whole({folder / entry["file"]: data for entry, data in written})
            files += (entries := [entry for entry, _ in written])
            ledger.commit({"files": entries, "place": list(vars(place).values())}, shard.masked)
            counts = shard.counts
            del written, shard
    report(counts.total())
    return files


class _Place:
    """How far the batches have been read."""

    def __init__(self, batch: int, group: int, new: int, barren: int) -> None:
        self.batch, self.group, self.new, self.barren = batch, group, new, barren

    def groups(self, batches: Batches, recipe: Recipe) -> Iterator[Group]:
        while self.barren < _BARREN + (len(recipe.requests) + len(recipe.skills)) // TURNS:
            groups = next(batches)
            while self.group < len(groups):
                self.group += 1
                yield groups[self.group - 1]
            self.barren = 0 if self.new > len(groups) / 50 else self.barren + 1
            self.batch, self.group, self.new = self.batch + 1, 0, 0
