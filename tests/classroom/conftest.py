import pytest

from mathtale.classroom.making import Order, Part, make
from mathtale.classroom.sheet import Wishes
from mathtale.generator import MODEL, Settings


@pytest.fixture(scope="session")
def sheet_of():
    """A sheet for equations, or for `skill`."""

    def sheet_of(*equations, skill=(), n=1, seed=1, topic=(), names=(), **order):
        parts = [Part(equation=equation, n=n) for equation in equations] or [Part(skill=skill, n=n)]
        wishes = Wishes(topic=list(topic), names=list(names))
        settings = Settings.checked(n=1, seed=seed, model=MODEL, memory=None)
        return make(Order(parts=parts, wishes=wishes, **order), settings)

    return sheet_of
