import re
import signal
import subprocess
import sys

import pytest


@pytest.fixture(scope="session")
def server():
    """The address of a real `mathtale serve`."""
    command = [sys.executable, "-m", "mathtale", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        yield re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0]
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=30)[1] == ""
