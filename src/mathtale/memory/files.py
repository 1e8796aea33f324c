"""Reading one memory file, with errors that name the file and the entry."""

import re
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import rtoml

from mathtale.errors import MathtaleError

FORMAT = 1
DATA = Path(__file__).parent / "data"
T = TypeVar("T")


class Entry(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A table in a memory file. A misspelt key is an error, not a silent default."""


def bad_memory(path: Path, cause: str) -> MathtaleError:
    return MathtaleError(f"{path}: {' '.join(cause.split())}", "bad-memory")


def read_toml(path: Path) -> dict[str, Any]:
    try:
        data = rtoml.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise bad_memory(path, "not UTF-8 text. Save it again as UTF-8.") from None
    except (OSError, rtoml.TomlParsingError) as error:
        raise bad_memory(path, str(error)) from None
    if data.pop("format", None) != FORMAT:
        raise bad_memory(path, f"this version reads files that begin with the line: format = {FORMAT}")
    return data


def convert(data: dict[str, Any], shape: type[T], path: Path) -> T:
    try:
        return msgspec.convert(data, shape)
    except msgspec.ValidationError as error:
        cause, _, where = str(error).partition(" - at `$")
        raise bad_memory(path, f"{_entry_name(data, where)}: {cause}" if where else cause) from None


def _entry_name(data: Any, where: str) -> str:
    """Turn `.scene[0].things[2].price` into `scene 1, things "muffin", price`."""
    names: list[str] = []
    for key, index in re.findall(r"\.(\w+)|\[(\d+)\]", where):
        if key:
            data = data.get(key) if isinstance(data, dict) else None
            names.append(key)
        elif isinstance(data, list) and int(index) < len(data):
            data = data[int(index)]
            title = isinstance(data, dict) and (data.get("name") or data.get("noun") or data.get("verb"))
            names[-1] += f' "{title}"' if title else f" {int(index) + 1}"
    return ", ".join(names)
