"""Whether what was read is the equation that was given."""

from mathtale.algebra.equivalence import equivalent
from mathtale.algebra.tree import Equation, Op, System, Var, number
from mathtale.banks.canonical import solved
from mathtale.errors import MathtaleError


def is_same(read: System, given: System, is_percent: bool) -> bool:
    """Where a percent is asked for, a share and a hundred times that share are one answer."""
    shares = [value for value in [solved(read)] if value and is_percent]
    others = [System((Equation(Var("x"), Op("*", share, number(100))),)) for share in shares]
    try:
        return any(equivalent(each, given) for each in (read, *others))
    except MathtaleError:
        return False
