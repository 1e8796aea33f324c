"""What a run has written so far, in SQLite beside the shards, so that memory stays flat and a run can resume.

A shard counts once its transaction is committed, and that comes after its files are on the disk.
"""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from mathtale.errors import MathtaleError

NAME = ".progress.sqlite"
_TABLES = ("texts", "masked", "structures", "shards")
_SCHEMA = """
pragma locking_mode = exclusive;
pragma cache_size = -40000;
begin exclusive;
create table if not exists settings (json text);
create table if not exists texts (hash integer primary key, shard integer);
create table if not exists masked (hash integer primary key, shard integer);
create table if not exists structures (name text primary key, split text, shard integer);
create table if not exists shards (shard integer primary key, json text);
commit;
"""


class Ledger:
    def __init__(self, folder: Path) -> None:
        self.db = sqlite3.connect(folder / NAME, timeout=0)
        try:
            # The lock is kept until the process ends, however it ends.
            self.db.executescript(_SCHEMA)
        except sqlite3.OperationalError as error:
            self.db.close()
            if error.sqlite_errorname != "SQLITE_BUSY":
                raise
            raise MathtaleError(f"Another run is writing to {folder}.") from None
        self.shard = 0

    def close(self) -> None:
        self.db.close()

    def settings(self) -> dict[str, Any] | None:
        """Those that the folder was begun with."""
        found = self.db.execute("select json from settings").fetchone()
        return dict(json.loads(found[0])) if found else None

    def begin(self, settings: dict[str, Any]) -> None:
        if self.settings() is None:
            with self.db:
                self.db.execute("insert into settings values (?)", [json.dumps(settings)])

    def shards(self) -> list[dict[str, Any]]:
        return [json.loads(text) for (text,) in self.db.execute("select json from shards order by shard")]

    def go_back_to(self, shard: int) -> None:
        if shard < len(self.shards()):
            with self.db:
                for table in _TABLES:
                    self.db.execute(f"delete from {table} where shard >= ?", [shard])
        self.shard = shard

    def are_new(self, texts: Sequence[int]) -> bool:
        """If so, they are now known."""
        if len(texts) > 1 and any(
            self.db.execute("select 1 from texts where hash = ?", [t]).fetchone() for t in texts
        ):
            return False
        insert = "insert or ignore into texts values (?, ?)"
        return all(self.db.execute(insert, (text, self.shard)).rowcount for text in texts)

    def split_of(self, structure: str) -> str | None:
        found = self.db.execute("select split from structures where name = ?", [structure]).fetchone()
        return found[0] if found else None

    def assign(self, structure: str, split: str) -> None:
        self.db.execute("insert or ignore into structures values (?, ?, ?)", [structure, split, self.shard])

    def commit(self, shard: dict[str, Any], masked: Iterable[int]) -> None:
        self.db.executemany(
            "insert or ignore into masked values (?, ?)", ((h, self.shard) for h in sorted(masked))
        )
        self.db.execute("insert into shards values (?, ?)", [self.shard, json.dumps(shard)])
        self.db.commit()
        self.shard += 1

    def variety(self) -> dict[str, Any]:
        structures = Counter(split for (split,) in self.db.execute("select split from structures"))
        (masked,) = self.db.execute("select count(*) from masked").fetchone()
        return {
            "structures": structures.total(),
            "structures_by_split": dict(structures),
            "masked_texts": masked,
        }
