"""Exact solving. Every root is put back into the equations as typed before it is returned."""

from fractions import Fraction

from mathtale.algebra.polynomial import NotPolynomial, Polynomial, as_polynomial, degree
from mathtale.algebra.tree import Num, System, Var, is_constant
from mathtale.algebra.values import Solution, approximate, equal, evaluate, power, tidy
from mathtale.errors import MathtaleError


def solve(system: System) -> list[Solution]:
    """All real solutions, the one a story would mean first: positive before negative, then the larger."""
    left, right = system.equations[0].left, system.equations[0].right
    if len(system.equations) == 1:
        for unknown, side in ((left, right), (right, left)):
            if isinstance(unknown, Var) and is_constant(side):
                solution = {unknown.name: evaluate(side)}
                if division := system.division:
                    solution["remainder"] = evaluate(division.left) % evaluate(division.right)
                return [solution]
    candidates = _candidates(system)
    solutions = [candidate for candidate in candidates if _satisfies(candidate, system)]
    if not solutions:
        cause = "every candidate divides by zero or fails the check" if candidates else "no real number fits"
        raise MathtaleError(f"No {'' if candidates else 'real '}solution: {cause}.", "no-solution")
    return sorted(solutions, key=_preference, reverse=True)


def _preference(solution: Solution) -> tuple[int, list[Fraction]]:
    values = [approximate(value) for value in solution.values()]
    return sum(value > 0 for value in values), values


def _satisfies(candidate: Solution, system: System) -> bool:
    try:
        return all(equal(evaluate(e.left, candidate), evaluate(e.right, candidate)) for e in system.equations)
    except MathtaleError as error:
        if error.code == "limit":
            raise
        return False


def _candidates(system: System) -> list[Solution]:
    unknowns = system.unknowns
    try:
        polynomials = [as_polynomial(equation) for equation in system.equations]
    except NotPolynomial:
        pass
    else:
        highest = max(map(degree, polynomials))
        if highest <= 1:
            return [_eliminate(polynomials, unknowns)]
        if highest == 2 and len(unknowns) == len(polynomials) == 1:
            return _quadratic(polynomials[0], unknowns[0])
    if len(unknowns) > len(system.equations):
        raise infinitely_many(len(unknowns), len(system.equations))
    if len(system.equations) > 1 and (solutions := _with_given_value(system)) is not None:
        return solutions
    from mathtale.algebra.nonlinear import solve_nonlinear

    solutions = solve_nonlinear(system)
    if solutions is None:
        raise infinitely_many(len(unknowns), len(system.equations))
    return solutions


def _with_given_value(system: System) -> list[Solution] | None:
    """In "A = pi*r^2; r = 5", put in the value that one equation gives, and solve the rest."""
    for equation in system.equations:
        try:
            polynomial = as_polynomial(equation)
        except NotPolynomial:
            continue
        names = System((equation,)).unknowns
        if len(names) == degree(polynomial) == 1:
            given = _eliminate([polynomial], names)
            others = System(tuple(other for other in system.equations if other is not equation))
            others = others.substitute({Var(names[0]): Num(given[names[0]])})
            # An equation with no unknown left only needs the final check.
            rest = System(tuple(e for e in others.equations if System((e,)).unknowns))
            found = _candidates(rest) if rest.equations else [{}]
            return [{name: (given | values)[name] for name in system.unknowns} for values in found]
    return None


def infinitely_many(unknowns: int, equations: int) -> MathtaleError:
    if unknowns > equations:
        cause = (
            f"{unknowns} unknowns need {unknowns} equations, and there {'is' if equations == 1 else 'are'}"
        )
        cause += f" only {equations}"
    else:
        cause = "both sides are always equal" if equations == 1 else "one equation follows from the others"
    return MathtaleError(f"Infinitely many solutions: {cause}.", "many-solutions")


def _eliminate(polynomials: list[Polynomial], unknowns: tuple[str, ...]) -> Solution:
    """Gauss-Jordan elimination."""
    columns = [*((name,) for name in unknowns), ()]
    rows = [[polynomial.get(column, Fraction(0)) for column in columns] for polynomial in polynomials]
    rank = 0
    for column in range(len(unknowns)):
        pivot = next((i for i in range(rank, len(rows)) if rows[i][column]), None)
        if pivot is None:
            continue
        row = rows.pop(pivot)
        row = [value / row[column] for value in row]
        rows = [[a - other[column] * b for a, b in zip(other, row, strict=True)] for other in rows]
        rows.insert(rank, row)
        rank += 1
    if any(row[-1] for row in rows[rank:]):
        cause = "the two sides are never equal" if len(rows) == 1 else "the system is inconsistent"
        raise MathtaleError(f"No solution: {cause}.", "no-solution")
    if rank < len(unknowns):
        raise infinitely_many(len(unknowns), len(polynomials))
    return {name: tidy(-row[-1]) for name, row in zip(unknowns, rows, strict=False)}


def _quadratic(polynomial: Polynomial, name: str) -> list[Solution]:
    a, b, c = (polynomial.get((name,) * n, Fraction(0)) for n in (2, 1, 0))
    middle = -b / (2 * a)
    square = middle * middle - c / a
    if square <= 0:
        return [] if square else [{name: middle}]
    root = power(square, Fraction(1, 2))
    return [{name: tidy(middle + root)}, {name: tidy(middle - root)}]
