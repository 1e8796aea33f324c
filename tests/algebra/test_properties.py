"""Properties of random input. The examples are the same on every run."""

from fractions import Fraction

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mathtale.algebra.grammar import parse_expression
from mathtale.algebra.lexer import tokenize
from mathtale.algebra.parsing import parse
from mathtale.algebra.printing import show, show_system
from mathtale.algebra.solving import solve
from mathtale.algebra.tree import Equation, Num, Op, Pi, Slot, System, Unary, Var
from mathtale.errors import MathtaleError

seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=150, suppress_health_check=list(HealthCheck)
)

numbers = st.builds(Fraction, st.integers(-9999, 9999), st.sampled_from([1, 1, 1, 10, 8])).map(Num)
percents = st.integers(1, 200).map(lambda n: Num(Fraction(n, 100), "percent"))
names = st.sampled_from([Var("x"), Var("y"), Var("cost"), Slot("N0"), Pi()])


def trees(leaves):
    def branch(inner):
        negatable = inner.filter(lambda node: not isinstance(node, Num))  # -5 is a number of its own
        return (
            st.builds(Op, st.sampled_from("+-*/^"), inner, inner)
            | st.builds(Unary, st.just("sqrt"), inner)
            | st.builds(Unary, st.just("-"), negatable)
        )

    return st.recursive(leaves, branch, max_leaves=8)


@seeded
@given(trees(numbers | percents | names))
def test_an_expression_reads_back_as_itself(tree):
    assert parse_expression(tokenize(show(tree))) == tree


@seeded
@given(st.lists(st.tuples(trees(numbers | names), trees(numbers | names)), min_size=1, max_size=2))
def test_a_system_reads_back_as_itself(pairs):
    system = System(tuple(Equation(Op("+", Var("x"), left), right) for left, right in pairs))
    assert parse(show_system(system)) == system


@st.composite
def linear_systems(draw):
    """Each row's own coefficient outweighs its others, so there is exactly one solution."""
    size = draw(st.integers(1, 5))
    rows = [draw(st.lists(st.integers(-9, 9), min_size=size + 1, max_size=size + 1)) for _ in range(size)]
    for i, row in enumerate(rows):
        row[i] = sum(map(abs, row)) + 1
    return draw(st.permutations(rows))


@seeded
@given(linear_systems())
def test_a_linear_solution_satisfies_its_system(rows):
    unknowns = "xyzuv"[: len(rows)]
    sums = [" + ".join(f"({a})*{name}" for a, name in zip(row, unknowns, strict=False)) for row in rows]
    (solution,) = solve(parse("; ".join(f"{left} = {row[-1]}" for left, row in zip(sums, rows, strict=True))))
    for *coefficients, total in rows:
        assert sum(a * solution[name] for a, name in zip(coefficients, unknowns, strict=True)) == total


WORDS = ["\\frac", "sqrt", " apples", " kg", " of ", " R ", "N0", "pi", " and ", " half", " million", " 000"]
mathlike = st.lists(st.sampled_from([*"0123789xye+-*/^()=;,.%:? {}[]$_√½²¹⁄□△…元\n", *WORDS]), max_size=14)


@settings(seeded, max_examples=600)
@given(st.text(max_size=30) | mathlike.map("".join))
def test_any_text_is_read_or_refused_in_one_line(text):
    try:
        system = parse(text)
        assert isinstance(system, System) and (system.slots or solve(system))
    except MathtaleError as error:
        assert str(error).isprintable()
