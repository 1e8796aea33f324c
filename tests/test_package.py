"""The Python API, and what importing and using it costs."""

import json
import subprocess
import sys

import pytest

import mathtale

# An audit hook also sees the sockets that are not made through socket.socket.
OFFLINE = """
import json, socket, sys

events = []
sys.addaudithook(lambda event, _: events.append(event) if event.startswith("socket.") else None)

class NoSocket(socket.socket):
    def __init__(self, *args, **kwargs):
        raise AssertionError("a socket was opened")

socket.socket = NoSocket

import mathtale

(problem,) = mathtale.generate("3*8+5", topic="axolotl", seed=1)
print(json.dumps({"solution": problem.solution, "events": events, "modules": list(sys.modules)}))
"""


def test_public_names():
    assert sorted(mathtale.__all__) == [
        "MathtaleError",
        "Problem",
        "__version__",
        "check",
        "generate",
        "score",
    ]
    assert all(hasattr(mathtale, name) for name in mathtale.__all__)


def test_generate():
    problems = mathtale.generate("3*8+5", topic="bakery", n=3, seed=1)
    assert all(isinstance(problem, mathtale.Problem) and "29" in problem.answer for problem in problems)
    assert len({problem.text for problem in problems}) == 3


def test_more_problems_keep_the_first_ones_and_another_seed_changes_them():
    three = mathtale.generate("3*8+5", n=3, seed=1)
    assert mathtale.generate("3*8+5", n=2, seed=1) == three[:2]
    assert [p.text for p in mathtale.generate("3*8+5", n=3, seed=2)] != [p.text for p in three]


def test_options_are_keyword_only():
    with pytest.raises(TypeError):
        mathtale.generate("3*8+5", "bakery")


def test_generating_needs_no_network_and_no_heavy_import():
    done = subprocess.run([sys.executable, "-c", OFFLINE], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert (report["solution"], report["events"]) == ({"x": "29"}, [])
    assert not {"torch", "sympy", "numpy", "openai"} & set(report["modules"])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"equation": 29}, "must be text"),
        ({"equation": None}, "must be text"),
        ({"equation": b"3+4"}, "must be text"),
        ({"equation": ""}, "empty"),
        ({"topic": 5}, "topic must be"),
        ({"topic": ["zoo", None]}, "topic must be"),
        ({"topic": [f"word{i}" for i in range(500)]}, "too many topics"),
        ({"n": 0}, "n must be"),
        ({"n": 10**9}, "n must be"),
        ({"n": "3"}, "n must be"),
        ({"n": 2.5}, "n must be"),
        ({"n": True}, "n must be"),
        ({"seed": "one"}, "seed"),
        ({"seed": 2**64}, "seed"),
        ({"lang": 5}, "language"),
        ({"model": None}, "no model"),
        ({"ask": "y"}, "unknowns are x"),
        ({"memory": 5}, "memory"),
    ],
)
def test_bad_arguments(arguments, cause):
    with pytest.raises(mathtale.MathtaleError, match=cause):
        mathtale.generate(**{"equation": "3*8+5"} | arguments)
