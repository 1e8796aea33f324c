"""The one exception that bad input raises."""

from collections.abc import Iterator
from contextlib import contextmanager


class MathtaleError(ValueError):
    """Input that mathtale cannot use.

    The message is one line that names the cause. `code` names its kind, for programs.
    """

    def __init__(self, message: str, code: str = "bad-argument") -> None:
        super().__init__(message)
        self.code = code

    def __reduce__(self) -> tuple[type, tuple[str, str]]:
        return type(self), (str(self), self.code)


def quote(text: str, limit: int = 40) -> str:
    """Users' text as it may be echoed: short, on one line, with no control characters or markup."""
    shown = "".join(c if c.isprintable() else " " for c in text[:limit])
    shown = shown.replace("<", "‹").replace(">", "›")
    return f'"{shown}{"…" if len(text) > limit else ""}"'


@contextmanager
def train_extra() -> Iterator[None]:
    """Around code that imports what only the `train` extra installs."""
    try:
        yield
    except ModuleNotFoundError as error:
        hint = "In mathtale's folder, run: pip install '.[train]'"
        raise MathtaleError(f"Trained models need the package {error.name}. {hint}", "missing") from None
