"""The one exception that bad input raises."""


class MathtaleError(ValueError):
    """Input that mathtale cannot use.

    The message is one line that names the cause. `code` names its kind, for programs.
    """

    def __init__(self, message: str, code: str = "bad-argument") -> None:
        super().__init__(message)
        self.code = code


def quote(text: str, limit: int = 40) -> str:
    """Users' text as it may be echoed: short, on one line, with no control characters or markup."""
    shown = "".join(c if c.isprintable() else " " for c in text[:limit])
    shown = shown.replace("<", "‹").replace(">", "›")
    return f'"{shown}{"…" if len(text) > limit else ""}"'
