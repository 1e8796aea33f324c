"""Finding a problem that uses a given wording of a family or a clue."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from random import Random

from witness_search import composer_for, drawn, filled, narrowed

from mathtale.algebra.solving import solve
from mathtale.algebra.tree import Equation, Node, Num, System, Var, number
from mathtale.composer.draft import Draft
from mathtale.errors import MathtaleError
from mathtale.memory.entries import pattern_roles
from mathtale.memory.families import Clue, Family
from mathtale.memory.logic import Kind, Logic
from mathtale.memory.store import Memory
from mathtale.memory.wording import Wording

_TRIES = 6000


def _clues(logic: Logic, family: Family) -> list[Clue]:
    return [clue for clue in logic.clues if set(clue.entry.of) & set(family.entry.clues)]


def _small(kind: Kind, limits: tuple[float, float] | None, rng: Random) -> Num:
    if kind.entry.unit == "factor":
        return number(rng.randint(2, 5))
    return min((drawn(kind, limits, rng) for _ in range(rng.randint(1, 3))), key=lambda n: n.value)


def _system(logic: Logic, family: Family, clues: list[Clue], rng: Random) -> System | None:
    """Draw the unknowns and the roles, and then work out one of them to make each equation true."""
    kinds = logic.kinds
    unknowns = {
        Var(u): _small(kinds[t.kind], family.entry.limits.get(u), rng) for u, t in family.unknowns.items()
    }
    equations, fixed = [], set[Node]()
    for clue in clues:
        order = rng.sample(list(unknowns), len(unknowns)) if family.entry.alike else list(unknowns)
        roles = {Var(r): _small(kinds[t.kind], clue.entry.limits.get(r), rng) for r, t in clue.roles.items()}
        fixed -= roles.keys()
        for pattern in clue.equations:
            pattern = filled(pattern, dict(zip(unknowns, order, strict=True)))
            names = [Var(name) for name in sorted(pattern_roles(pattern))]
            free = [name for name in names if name not in fixed and (name in roles or not roles)]
            if not free or any(name not in unknowns | roles for name in names):
                return None
            last = rng.choice(free)
            rest = filled(pattern, {name: n for name, n in (unknowns | roles).items() if name != last})
            value = solve(System((Equation(rest.left, rest.right),)))[0][last.name]
            if not isinstance(value, Fraction) or value <= 0 or (100 * value).denominator > 1:
                return None
            known = roles if last in roles else unknowns
            known[last] = Num(value, known[last].notation if value < 1 else "plain")
            fixed.update(names)
            whole = filled(pattern, roles)
            equations.append(Equation(whole.left, whole.right))
    return System(tuple(equations)) if len({n.value for n in unknowns.values()}) == len(unknowns) else None


def for_wording(memory: Memory, owner: Clue, use: str, wording: Wording, rng: Random) -> Draft | None:
    logic = memory.logic
    homes = [owner] if isinstance(owner, Family) else [f for f in logic.families if owner in _clues(logic, f)]
    for _ in range(_TRIES):
        family = rng.choice(homes)
        clues = [family] if family.equations else rng.choices(_clues(logic, family), k=len(family.unknowns))
        if not isinstance(owner, Family):
            clues[rng.randrange(len(clues))] = owner
        families, others = (
            [narrowed(e, owner, use, wording) for e in dict.fromkeys(es)] for es in ([family], clues)
        )
        alone = Logic(
            logic.grammar, logic.cast, logic.kinds, [], families, [] if family.equations else others
        )
        try:
            if system := _system(logic, family, clues, rng):
                ask = [rng.choice(system.unknowns)] if use.startswith("ask ") and rng.random() < 0.5 else None
                draft = composer_for(system, replace(memory, logic=alone), ask).draft(rng, Counter())
                if draft and wording.key in draft.wordings and _is_telling(draft):
                    return draft
        except MathtaleError:
            continue
    return None


def _is_telling(draft: Draft) -> bool:
    """A reader who swapped two numbers, or copied one, should not get the key by luck."""
    typed = {node.value for node in draft.system.nodes() if isinstance(node, Num)}
    return not typed.intersection(draft.solution.values()) - {1, 2}
