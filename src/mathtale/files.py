"""Writing files whole or not at all."""

import os
import secrets
from collections.abc import Mapping
from pathlib import Path

from mathtale.errors import MathtaleError


def check_writable(path: Path) -> None:
    if os.path.isdir(path) or not os.path.isdir(path.parent):  # noqa: PTH112
        cause = "it is a folder" if os.path.isdir(path) else "there is no such folder"  # noqa: PTH112
        raise MathtaleError(f"{path} cannot be written: {cause}.", "bad-file")


def write_whole(contents: Mapping[Path, bytes]) -> None:
    """No file takes its name until all are on the disk, so a failure leaves the old ones as they were."""
    drafts = {path: path.with_name(f".{secrets.token_hex(8)}.part") for path in contents}
    try:
        for path, draft in drafts.items():
            with draft.open("xb") as file:
                file.write(contents[path])
                file.flush()
                os.fsync(file.fileno())
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise MathtaleError(f"{path} cannot be written: {error.strerror}.", "bad-file") from None
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
