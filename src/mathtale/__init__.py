"""An equation and a topic in, a correct and natural math word problem out."""

from mathtale.api import generate
from mathtale.checking import check
from mathtale.errors import MathtaleError
from mathtale.problem import Problem
from mathtale.scoring import score
from mathtale.version import __version__

__all__ = ["MathtaleError", "Problem", "__version__", "check", "generate", "score"]
