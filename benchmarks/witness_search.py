"""Finding a problem that uses a given wording: a random plan around it, with distinct, tidy numbers."""

import re
from collections import Counter
from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from fractions import Fraction
from itertools import count
from math import ceil
from random import Random

from mathtale.algebra.parsing import parse
from mathtale.algebra.solving import solve
from mathtale.algebra.tree import Equation, Node, Num, Op, Pi, Slot, System, Var, number, rewrite, walk
from mathtale.algebra.values import approximate, evaluate
from mathtale.composer.brief import Brief
from mathtale.composer.compose import Composer
from mathtale.composer.draft import Draft
from mathtale.composer.plan import instantiate
from mathtale.errors import MathtaleError
from mathtale.language.words import Word
from mathtale.memory.chinese_retrieval import ChineseRetrieval
from mathtale.memory.entities import EVENTS, Entity
from mathtale.memory.families import Clue
from mathtale.memory.logic import Kind, Logic, Situation
from mathtale.memory.retrieval import Candidate, Retrieval
from mathtale.memory.store import Memory
from mathtale.memory.topics import Topic
from mathtale.memory.wording import Wording

_FRACTIONS = [
    Fraction(a, b) for b in (3, 4, 5, 6, 8, 10) for a in range(1, b) if Fraction(a, b).denominator == b
]
_NEVER_SAID = ("takings", "done", "interest", "remaining", "shortfall", "bill")
_PERCENTS = (3, 4, 5, 6, 8, 10, 15, 20, 25, 30, 40, 60, 70, 75)


def shows(text: str, key: str) -> bool:
    """Whether a text has a Chinese wording's own characters. A story may use it without its question."""
    fixed = re.findall("[\u4e00-\u9fff]", re.sub(r"\{[^}]*\}", "", key.partition(": ")[2]))
    return set(fixed) - set("了量分成") <= set(text)


def narrowed(entry, owner, use: str, wording: Wording | None):
    """The entry, but if it is the owner, with no other wording for this use."""
    if entry is owner:
        entry = copy(entry)
        entry.words = entry.words | {use: (wording,)}
    return entry


def _only(
    logic: Logic,
    situations: list[Situation],
    owner: Kind | Situation | None,
    use: str,
    wording: Wording | None,
) -> Logic:
    """The logic memory cut down to one plan."""

    links = [s for s in logic.situations if s.is_link and not s.entry.top]
    kinds = {name: narrowed(kind, owner, use, wording) for name, kind in logic.kinds.items()}
    return Logic(
        logic.grammar,
        logic.cast,
        kinds,
        [narrowed(s, owner, use, wording) for s in dict.fromkeys([*situations, *links])],
    )


class _Eager(ChineseRetrieval):
    """Asks for every entry, so that scenes are chosen to suit them and a far-fetched one is told too."""

    def cued(self, also=()):
        return [entry for entry in self.memory.logic.entries if not isinstance(entry, Kind)]


def composer_for(system: System, memory: Memory, ask: list[str] | None = None) -> Composer:
    solutions = solve(system)
    retrieval = _Eager([], memory) if memory.logic.grammar.CODE == "zh" else Retrieval([], memory)
    return Composer(system, solutions, ask or list(solutions[0]), retrieval, Brief(), 0.3)


def filled(node: Node, leaves: dict[Node, Node]) -> Node:
    return rewrite(node, lambda part: leaves.get(part, part))


def drawn(kind: Kind, limits: tuple[float, float] | None, rng: Random) -> Num:
    entry = kind.entry
    if entry.unit == "portion":
        notation = rng.choice(("fraction", "percent"))
        parts = _FRACTIONS if notation == "fraction" else [Fraction(size, 100) for size in _PERCENTS]
        low, high = limits or (0, 1)
        return Num(rng.choice([part for part in parts if low <= part <= high] or parts), notation)
    if entry.among:
        return number(Fraction(str(rng.choice(entry.among))))
    size = rng.randint(*rng.choice([(2, 12), (2, 12), (12, 60), (12, 60), (60, 600)]))
    size *= rng.choice((1, 1, 1, 12, 60)) if size <= 12 else 1
    for low, high in filter(None, (limits, not isinstance(entry.range, str) and entry.range)):
        if int(low) + 1 > high:
            return number(Fraction(rng.randint(ceil(100 * low), int(100 * high)), 100))
        size = size if low <= size <= high else rng.randint(int(low) + 1, int(min(high, low + 30)))
    return number(-size if entry.negative or (entry.signed and rng.random() < 0.5) else size)


class _Plan:
    def __init__(self, logic: Logic, rng: Random) -> None:
        self.logic = logic
        self.rng = rng
        self.situations: list[Situation] = []
        self.leaves: dict[Slot, tuple[Kind, tuple[float, float] | None]] = {}
        self.names = count()

    def down(self, situation: Situation, given: dict[str, Node], depth: int = 0) -> Node:
        self.situations.append(situation)
        roles = dict(given)
        for role, term in situation.roles.items():
            inner = [s for s in self.logic.giving[term.kind] if not s.entry.top]
            is_derived = role in situation.entry.derived or situation.is_link
            chance = (
                1
                if is_derived
                else 0.6
                if term.kind in _NEVER_SAID or situation.result.kind == "balance"
                else 0.1
            )
            if role not in roles and inner and depth < 3 and self.rng.random() < chance:
                roles[role] = self.down(self.rng.choice(inner), {}, depth + 1)
            elif role not in roles:
                roles[role] = Slot(f"N{next(self.names)}")
                self.leaves[roles[role]] = self.logic.kinds[term.kind], situation.entry.limits.get(role)
        return instantiate(situation.pattern, roles)

    def around(self, situation: Situation) -> Node:
        node = self.down(situation, {})
        while not situation.entry.top and len(self.situations) < 5 and self.rng.random() < 0.5:
            kind = situation.result.kind
            parents = [
                (s, role) for s in self.logic.situations for role, t in s.roles.items() if t.kind == kind
            ]
            if not parents:
                break
            situation, role = self.rng.choice(parents)
            node = self.down(situation, {role: node})
        return node

    def system(self, node: Node, withhold: bool) -> System | None:
        """Numbers that all differ, from each other and from the answer, so that no slip can go unseen."""
        is_balance = isinstance(node, Op) and node.op == "="
        is_signed = any(kind.entry.signed for kind, _ in self.leaves.values())
        for _ in range(150):
            numbers: dict[Node, Node] = {slot: drawn(*use, self.rng) for slot, use in self.leaves.items()}
            unknown = self.rng.choice(list(numbers))
            whole, hidden = filled(node, numbers), filled(node, numbers | {unknown: Var("x")})
            try:
                parts = [p for p in walk(whole) if isinstance(p, Op) and p.op != "="]
                values = [approximate(evaluate(part)) for part in parts]
                is_tidy = all((v > 0 or is_signed) and (v < 1 or (100 * v).denominator == 1) for v in values)
                if not is_tidy and Pi() not in walk(node):
                    continue
                if is_balance:
                    equation = Equation(hidden.left, hidden.right)
                elif withhold:
                    notation = "fraction" if 0 < values[0] < 1 else "plain"
                    equation = Equation(hidden, Num(values[0], notation))
                else:
                    equation = Equation(Var("x"), whole)
                system = System((equation,))
                answers = [approximate(value) for value in solve(system)[0].values()]
            except (MathtaleError, IndexError):
                continue
            said = [n.value for slot, n in numbers.items() if slot != unknown or equation.right is whole]
            if len({*said, *answers, 0, 1}) == len(said) + len(answers) + 2:
                return system
        return None


def for_wording(
    memory: Memory, owner: Kind | Situation, use: str, wording: Wording, rng: Random
) -> Draft | None:
    logic = memory.logic
    if isinstance(owner, Situation):
        homes = [owner]
    elif use in ("ask", "close") and not (use == "close" and wording in owner.words["fact"]):
        homes = logic.giving[owner.name]
    else:
        homes = [s for s in logic.situations if any(term.kind == owner.name for term in s.roles.values())]
    for _ in range(600 if homes else 0):
        plan = _Plan(logic, rng)
        node = plan.around(rng.choice(homes))
        withhold = use in ("close", "withheld") or (
            bool(wording.question) and use != "ask" and rng.random() < 0.7
        )
        if system := plan.system(node, withhold):
            composer = composer_for(
                system, replace(memory, logic=_only(logic, plan.situations, owner, use, wording))
            )
            draft = composer.draft(rng, Counter())
            if draft and wording.key in draft.wordings and shows(draft.text, wording.key):
                return draft
    return None


def for_equation(
    memory: Memory, equation: str, owner, use: str, wording: Wording, rng: Random
) -> Draft | None:
    """The entry must tell the equation, with this wording for this use, and any others to help it."""
    logic, system = memory.logic, parse(equation)
    families = [
        f for f in logic.families if f is owner or set(f.entry.clues) & set(getattr(owner.entry, "of", ()))
    ]
    situations = [] if isinstance(owner, Clue) else logic.situations
    if isinstance(owner, Situation):
        situations = [s for s in situations if s is owner or not (s.entry.top or s.pattern == owner.pattern)]
    logic = _only(logic, situations, owner, use, wording)
    logic.families, logic.clues = (
        [narrowed(e, owner, use, wording) for e in es] for es in (families, memory.logic.clues)
    )
    ask = [system.unknowns[-1 if use == "ask y" else 0]] if use.startswith("ask ") else None
    composer, told = composer_for(system, replace(memory, logic=logic), ask), Counter[str]()
    composer.plans = [
        p for p in composer.plans if owner.name in [e.name for e in p.entries]
    ] or composer.plans
    drafts = (composer.draft(rng, told) for _ in range(30))
    return next(
        (
            draft
            for draft in drafts
            if draft and wording.key in draft.wordings and shows(draft.text, wording.key)
        ),
        None,
    )


def casts(memory: Memory) -> Iterator[tuple[Candidate, str, Entity]]:
    """Every thing and crowd of every scene. A class scenario is filled with a word of its class."""
    samples = {row.split("\t")[1]: key for key, row in sorted(memory.lexicon.rows.items(), key=_by_length)}
    for file in [*memory.scenarios, *memory.classes.values()]:
        name = file.path.stem
        word, _ = memory.lexicon.look_up(samples.get(name, "")) or (Word("Zorblax", "Zorblaxes"), "")
        topics = (Topic(word.singular, word, name, (), ""),)
        for scene in file.scenario.scene:
            candidate = Candidate(
                memory.logic.grammar, file, scene, 0, topics=topics * (file is memory.classes.get(name))
            )
            for source in ("things", "crowds"):
                yield from ((candidate, source, entity) for entity in candidate.stage.sources[source])


def _by_length(item: tuple[str, str]) -> int:
    return -abs(len(item[0]) - 6)


def verbs(entity: Entity) -> list[Entity]:
    return [verb for sort in EVENTS for verb in entity.links.get(sort, ())]


class _OneScene(Composer):
    candidate: Candidate

    def _scenes(self, rng: Random) -> Iterator[tuple[float, Candidate]]:
        yield 0, self.candidate


def for_verbs(
    memory: Memory, candidate: Candidate, source: str, entity: Entity, wanted: set[str], rng: Random
) -> Draft | None:
    """A start, and then a chain of the entity's events that are still wanted."""
    links = {sort: tuple(v for v in entity.links.get(sort, ()) if v.key in wanted) for sort in EVENTS}
    signs = ["+"] * len(links["gain"] + links["arrive"]) + ["-"] * len(links["lose"] + links["leave"])
    if not signs:
        links["lose"], signs = entity.links.get("lose", ()), ["-"]
    links["verbs"] = links["get"][:1] or entity.links.get("verbs", ())[:1]
    alone = replace(entity, links=entity.links | links | {"kinds": ()})
    scene = copy(candidate)
    scene.stage = replace(candidate.stage, sources=candidate.stage.sources | {source: (alone,)})
    scene.stage.sources["crowds" if source == "things" else "things"] = ()
    names = ("add-to", "take-from", "join", "leave")
    memory = replace(
        memory,
        logic=_only(memory.logic, [s for s in memory.logic.situations if s.name in names], None, "", None),
    )
    low, high = entity.ranges["amount"]
    for attempt in range(30):
        start = int(min(max(2 * low, 30), 0.7 * high)) + rng.randint(0, 2)
        sizes = rng.sample(range(2, max(start // 4, 7)), 4)
        node: Node = number(start)
        for sign, size in zip(rng.sample(signs, len(signs))[: 4 - attempt // 8], sizes, strict=False):
            node = Op(sign, node, number(size))
        system = System((Equation(Var("x"), node),))
        composer = _OneScene(system, solve(system), ["x"], Retrieval([], memory), Brief())
        composer.candidate = scene
        draft = composer.draft(rng, Counter()) if evaluate(node) not in (start, *sizes) else None
        if draft and wanted.intersection(verb.key for verb in verbs(entity)).intersection(draft.wordings):
            return draft
    return None
