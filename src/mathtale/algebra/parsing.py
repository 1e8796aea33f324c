"""Text to a System. Nothing that a user typed is ever evaluated as code."""

from itertools import accumulate, pairwise

from mathtale.algebra.grammar import parse_expression
from mathtale.algebra.lexer import BLANK, Token, split, tokenize
from mathtale.algebra.limits import (
    MAX_EQUATIONS,
    MAX_LENGTH,
    MAX_NESTING,
    MAX_OPERATORS,
    MAX_UNKNOWNS,
    past_limit,
    too_deep,
)
from mathtale.algebra.printing import show
from mathtale.algebra.spelling import plain_spelling
from mathtale.algebra.tree import Equation, Node, Num, Op, System, Unary, Var, is_constant, walk
from mathtale.algebra.values import equal, evaluate, show_value
from mathtale.errors import MathtaleError

X = Var("x")


def parse(text: str) -> System:
    """Read an expression, an equation or a system. A bare expression becomes `x = expression`."""
    _check_size(text)
    tokens = tokenize(plain_spelling(text))
    if not tokens:
        raise MathtaleError("The equation is empty. Write one such as 3*8+5.", "empty")
    sides = sum(map(bool, split(tokens, "=", ";", ",", "®")))
    if sum(token.node is not None for token in tokens) - sides > MAX_OPERATORS:
        raise past_limit(f"The equation is too long: the limit is {MAX_OPERATORS} operators.")
    statements = _statements(tokens)
    if len(statements) > MAX_EQUATIONS or sides > 2 * MAX_EQUATIONS:
        raise past_limit(f"There are too many equations: the limit is {MAX_EQUATIONS}.")
    if len(statements) == 1 and any(token.text == "®" for token in tokens):
        system = _with_remainder(statements[0])
    else:
        system = System(tuple(e for statement in statements for e in _equations(statement)))
    system = _name_unknowns(system)
    if len(system.unknowns) > MAX_UNKNOWNS:
        raise past_limit(f"There are too many unknowns: the limit is {MAX_UNKNOWNS}.")
    _check_percents(system)
    return system


def _check_size(text: str) -> None:
    steps = ((c in "([{") - (c in ")]}") for c in text[:MAX_LENGTH])
    if max(accumulate(steps), default=0) > MAX_NESTING:
        raise too_deep()
    if len(text) > MAX_LENGTH:
        raise past_limit(f"The equation is too long: the limit is {MAX_LENGTH} characters.")


def _statements(tokens: list[Token]) -> list[list[Token]]:
    parts = [part for part in split(tokens, ";", ",") if part]
    if len(parts) == 1 or (parts and all(any(t.text == "=" for t in part) for part in parts)):
        return parts
    for before, comma, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if comma.text == "," and isinstance(before.node, Num) and isinstance(after.node, Num):
            raise MathtaleError(
                f"The comma in {before.text},{after.text} can be read two ways: a decimal comma or a list."
                " Write decimals with a point.",
                "ambiguous",
            )
    raise MathtaleError("Each part of a system needs an = sign. Give one problem at a time.", "syntax")


def _equations(tokens: list[Token]) -> list[Equation]:
    for middle in split(tokens, "=")[1:-1]:
        _refuse_run_on(middle)
    sides = [parse_expression(side) for side in split(tokens, "=") if side]
    if not sides:
        raise MathtaleError("There is nothing on either side of the = sign.", "empty")
    has_unknown = [any(isinstance(node, Var) for node in walk(side)) for side in sides]
    if len(sides) == 1 and has_unknown[0]:
        raise MathtaleError(
            f"{show(sides[0])} has an unknown but is not set equal to anything."
            " To have numbers chosen, write N0, N1 and so on.",
            "syntax",
        )
    constants = [side for side in sides if is_constant(side)]
    for one, other in pairwise(constants):
        if not equal(value := evaluate(one), evaluate(other)):
            is_value = isinstance(one, Num) or show(one) == show_value(value)
            first = show(one) if is_value else f"{show(one)} is {show_value(value)}, which"
            raise MathtaleError(f"The statement is false: {first} is not {show(other)}.", "false-statement")
    # In "3*8 + 5 = 24 + 5 = 29" the first sum is the problem, and the rest is its working.
    problem = next((side for side in constants if not isinstance(side, Num)), None)
    kept = problem or next(iter(constants), None)
    sides = [side for side in sides if side is kept or not is_constant(side)]
    if not any(has_unknown):
        return [Equation(X, next((side for side in sides if isinstance(side, Op)), sides[0]))]
    return [Equation(one, other) for one, other in pairwise(sides)]


def _refuse_run_on(middle: list[Token]) -> None:
    """Between two = signs, "10 x" and "5,100x" may be the end of one equation and the start of the next."""
    if not any(isinstance(token.node, Var) for token in middle):
        return
    for before, token in pairwise(middle):
        if isinstance(before.node, Num) and token.starts_operand and (token.spaced or "," in before.text):
            raise MathtaleError(
                f'"{before.text}{" " * token.spaced}{token.text}" can be read two ways: as a product, or as'
                " the start of a new equation. Put ; between equations, or * between factors.",
                "ambiguous",
            )


def _with_remainder(tokens: list[Token]) -> System:
    """17/5 = 3 R 2, with blanks anywhere."""
    parts = [parse_expression(part) for part in split(tokens, "=", "®") if part]
    match parts:
        case [Op("/", dividend, divisor), quotient, rest] if is_constant(Op("/", dividend, divisor)):
            division = Op("//", dividend, divisor)
            true = evaluate(division), evaluate(Op("-", dividend, Op("*", divisor, division)))
            for typed, value in zip((quotient, rest), true, strict=True):
                if not isinstance(typed, Var) and not (is_constant(typed) and equal(evaluate(typed), value)):
                    raise MathtaleError(
                        f"The statement is false: {show(parts[0])} is {true[0]} R {true[1]}.",
                        "false-statement",
                    )
            return System((Equation(quotient if isinstance(quotient, Var) else X, division),))
        case [Op("/", dividend, divisor), Num() as quotient, Num() as rest]:
            if isinstance(divisor, Num) and rest.value >= divisor.value:
                cause = f"a remainder of {show(rest)} is not less than the divisor, {show(divisor)}"
                raise MathtaleError(f"The statement is false: {cause}.", "false-statement")
            return System((Equation(Op("/", Op("-", dividend, rest), divisor), quotient),))
    raise MathtaleError("Write a division with remainder as 17/5 = 3 R 2 or 17/5 = ? R ?.", "syntax")


def _name_unknowns(system: System) -> System:
    """Give a blank a name, and put a lone unknown on the left."""
    if BLANK.name in system.unknowns:
        name = next(name for name in "xnyzabc" if name not in system.unknowns)
        system = system.substitute({BLANK: Var(name)})
        if len(system.equations) == 1 and system.equations[0].right == Var(name):
            return System((Equation(Var(name), system.equations[0].left),))
    names = system.unknowns
    if len(names) > len(system.equations) and len({name.lower() for name in names}) < len(names):
        return system.substitute({Var(name): Var(name.lower()) for name in names})
    return system


def _check_percents(system: System) -> None:
    """A calculator takes 80 + 25% for 100, and a textbook for 80.25."""
    percents = [node for node in system.nodes() if _is_percent(node)]
    for node in system.nodes():
        if not (isinstance(node, Op) and node.op in "+-" and _is_percent(node.right)):
            continue
        base = node.left
        if isinstance(base, Var):
            is_amount = len(percents) == 1
        else:
            is_amount = is_constant(base) and not any(map(_is_percent, walk(base))) and evaluate(base) >= 2
        if is_amount:
            whole = show(base) if not isinstance(base, Op) else f"({show(base)})"
            raise MathtaleError(
                f"{show(node)} can be read two ways. For a percent of {whole}, write"
                f" {whole}*(1 {node.op} {show(node.right)}); otherwise write the percent as a decimal.",
                "ambiguous",
            )


def _is_percent(node: Node) -> bool:
    return (isinstance(node, Num) and node.notation == "percent") or (
        isinstance(node, Unary) and node.op == "%"
    )
