"""Programs and fonts that a test needs from the system."""

import os

import pytest


def require(is_there, how):
    """Without it, a test skips; in CI it fails."""
    if not is_there:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {how}")
