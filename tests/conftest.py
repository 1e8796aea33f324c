import json
import os
from typing import NamedTuple

import pytest

from mathtale.cli.main import main

os.environ.setdefault("OMP_NUM_THREADS", "1")  # two test files run side by side


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]

    def assert_refused(self, words):
        assert (self.status, self.out) == (2, "")
        assert self.err.startswith("mathtale: ") and self.err.count("\n") == 1
        assert words in self.err


@pytest.fixture
def run(capsys):
    """Run the command in this process."""

    def run(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        return Result(status, *capsys.readouterr())

    return run
