"""A family's plan, and how it becomes a story: cast, worded and keyed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from mathtale.algebra.tree import Node, System, Var, number
from mathtale.algebra.values import Solution, approximate, evaluate
from mathtale.composer.algebra_steps import algebra_steps
from mathtale.composer.answer import answer_for
from mathtale.composer.cast import Caster, Scope, term_args
from mathtale.composer.draft import Key
from mathtale.composer.families.matching import Roles
from mathtale.composer.narration import Narrator
from mathtale.composer.plan import spoken
from mathtale.composer.story import Cast, Quantity, Story
from mathtale.memory.entries import Term
from mathtale.memory.families import Clue, Family
from mathtale.memory.wording import Path, Wording, joined_questions, renamed

_CASTS_TRIED = 3


class Request(NamedTuple):
    system: System
    solutions: list[Solution]
    ask: Sequence[str]
    meanings: dict[str, Node]  # of the unknowns that lifting added


class Fact(NamedTuple):
    cost: float
    clue: Clue
    roles: Roles
    names: dict[str, str]  # the clue's x, y and z to the request's unknowns
    swap: dict[str, str]  # the clue's variables to the family's, if the unknowns stand in another order


class _Use(NamedTuple):
    """A value that must be believable."""

    node: Node
    term: Term
    said: bool = False


@dataclass
class FamilyPlan:
    cost: float
    name: str
    request: Request
    family: Family
    names: dict[str, str]
    facts: tuple[Fact, ...]
    root: int  # which of the request's solutions
    values: dict[str, Fraction]

    @cached_property
    def _unknowns(self) -> dict[str, _Use]:
        terms = self.family.unknowns.items()
        return {self.names[u]: _Use(number(self.values[self.names[u]]), term) for u, term in terms}

    @cached_property
    def _asked(self) -> list[str]:
        return [name for name in self.names.values() if name in self.request.ask]

    @cached_property
    def _uses(self) -> list[_Use]:
        uses = list(self._unknowns.values())
        own = [] if self.family.equations else [Fact(0, self.family, {}, self.names, {})]
        for fact in (*own, *self.facts):
            values = {u: self.values[name] for u, name in fact.names.items()}
            values |= {role: evaluate(found.node) for role, found in fact.roles.items()}
            uses += _roles(fact).values()
            for part, term in fact.clue.parts.items():
                uses.append(_Use(number(approximate(evaluate(part, values))), _swapped(term, fact.swap)))
        return uses

    @cached_property
    def _needs(self) -> list[Path]:
        needs = [(fact.swap.get(p[0], p[0]), *p[1:]) for fact in self.facts for p in fact.clue.needs]
        return [*self.family.needs, *needs]

    @cached_property
    def variables(self) -> tuple[str, ...]:
        used = [variable for use in self._uses for variable in use.term.variables]
        return tuple(dict.fromkeys([*used, *(path[0] for path in self._needs)]))

    @property
    def entries(self) -> list[Clue]:
        return [self.family, *(fact.clue for fact in self.facts)]

    def cast(self, caster: Caster) -> Story | None:
        def believable(cast: Cast) -> bool:
            if not all(cast[path[0]].follow(path[1:]) for path in self._needs if path[0] in cast):
                return False
            ready = (use for use in self._uses if all(v in cast for v in use.term.variables))
            return all(_quantity(use, cast, caster) for use in ready)

        caster.restart()
        for cast in islice(caster.casts({}, self.variables, Scope(), believable), _CASTS_TRIED):
            if story := self._story(cast, caster):
                return story
        return None

    def _story(self, cast: Cast, caster: Caster) -> Story | None:
        quantities = {use: q for use in self._uses if (q := _quantity(use, cast, caster))}
        if len(quantities) < len(set(self._uses)) or _has_two_values(list(quantities.values())):
            return None
        roles = {name: replace(quantities[use], withheld=True) for name, use in self._unknowns.items()}
        blank = Quantity(number(0), Fraction(0), caster.kinds["balance"], ())
        told: dict[str, Quantity] = {}
        lines = [(self.family.words["intro"], None)] if self.family.words["intro"] else []
        for i, (wordings, fact) in enumerate([*lines, *((f.clue.words["tell"], f) for f in self.facts)]):
            numbers = {role: quantities[use] for role, use in _roles(fact).items()} if fact else {}
            used = [q.wording.key for q in told.values() if q.wording]
            choices = sorted(caster.shuffled(wordings), key=lambda wording: wording.key in used)
            fitting = (renamed(w, fact.swap if fact else {}) for w in choices if _suits(w, numbers))
            if not (chosen := next(_dressed(fitting, cast, caster), None)):
                return None
            wording, cast = chosen
            said = {
                role: q if role in wording.said else replace(q, numeral=None) for role, q in numbers.items()
            }
            told[f" {i}"] = replace(blank, wording=wording, cast=cast, roles=said)
        ending = None
        if not any(q.wording and q.wording.question for q in told.values()):
            if not (chosen := next(_dressed(self._questions(caster), cast, caster), None)):
                return None
            ending, cast = chosen
        cost = self.cost + sum(q.cost - (use.said and _saying(use, caster)) for use, q in quantities.items())
        order = Wording("", tuple(told), (), (), tuple(told), (), (), witnessed=True)
        root = replace(blank, cost=cost, wording=order, cast=cast, roles=roles | told)
        subjects = tuple(t for c in self.entries for t in c.subjects)
        return Story(root, ending, cast, None, True, self.name, subjects, self.family.entry.unset)

    def _about(self, use: str, name: str) -> Wording:
        """The family's question or let-phrase for one unknown."""
        place = list(self.names.values()).index(name)
        if alike := self.family.entry.alike:
            return renamed(self.family.words[f"{use} x"][0], {alike[0]: alike[place]})
        return self.family.words[f"{use} {list(self.names)[place]}"][0]

    def _questions(self, caster: Caster) -> Iterator[Wording]:
        if len(self._asked) == len(self.names):
            yield from caster.shuffled(self.family.words["ask"])
        yield joined_questions([self._about("ask", name) for name in self._asked], self.family.grammar)

    def key(self, story: Story, narrator: Narrator) -> Key:
        solution = self.request.solutions[self.root]
        meanings = {
            name: narrator.phrase(self._about("let", name), story.root.cast) for name in self._unknowns
        }
        answers, instructions = [], []
        for name in self._asked:
            answer, instruction = answer_for(name, solution[name], story.root.roles[name], narrator)
            answers.append(narrator.labelled(answer, meanings[name]) if len(self._asked) > 1 else answer)
            instructions.append(instruction)
        phrases, others = narrator.phrases, self.request.solutions
        is_negative = all(min(map(approximate, s.values())) < 0 for s in others if s is not solution)
        reason = "negative" if is_negative else self.family.entry.root
        opening = self._opening(meanings, story, narrator)
        steps = algebra_steps(self.request.system, solution, others, opening, reason, meanings, phrases)
        questions = [self._about("ask", name) for name in self._asked if len(self._asked) > 1]
        instruction = phrases.joined(list(dict.fromkeys(instructions)))
        return Key(solution, answers, instruction, steps, narrator.reply(answers, questions))

    def _opening(self, meanings: Mapping[str, str], story: Story, narrator: Narrator) -> str:
        """The let-statements."""
        phrases, lifted = narrator.phrases, self.request.meanings

        def stated(verb: str, parts: Mapping[str, Node]) -> str:
            said = {name: narrator.with_unit(part, story.root.roles[name]) for name, part in parts.items()}
            return phrases.grammar.in_a_row(
                [phrases(verb, words, meanings[name]) for name, words in said.items()]
            )

        lets = stated("be", {name: Var(name) for name in self.request.solutions[self.root]})
        return phrases("let-so", lets, stated("is", lifted)) if lifted else phrases("let", lets)


def _swapped(term: Term, swap: Mapping[str, str]) -> Term:
    return Term(term.kind, tuple(swap.get(variable, variable) for variable in term.variables))


def _roles(fact: Fact) -> dict[str, _Use]:
    terms = fact.clue.roles
    return {
        role: _Use(found.node, _swapped(terms[role], fact.swap), True) for role, found in fact.roles.items()
    }


def _quantity(use: _Use, cast: Cast, caster: Caster) -> Quantity | None:
    kind = caster.kinds[use.term.kind]
    if (kind.entry.among or isinstance(kind.entry.range, tuple)) and not caster.chart.admits(use.node, kind):
        return None
    return caster.blank(use.node, kind, term_args(use.term, cast), said=use.said, last=not use.said)


def _saying(use: _Use, caster: Caster) -> float:
    """What the plan's cost has already counted."""
    said = spoken(use.node, caster.kinds[use.term.kind])
    return said[1] if said else 0


def _has_two_values(quantities: list[Quantity]) -> bool:
    single = {(q.kind.name, q.args, q.value) for q in quantities if q.args and not q.kind.entry.repeats}
    return len({(kind, args) for kind, args, _ in single}) < len(single)


def _suits(wording: Wording, numbers: Mapping[str, Quantity]) -> bool:
    return all((numeral := numbers[role].numeral) and fits(numeral) for role, fits in wording.notations)


def _dressed(wordings: Iterator[Wording], cast: Cast, caster: Caster) -> Iterator[tuple[Wording, Cast]]:
    for wording in wordings:
        if (dressed := caster.dress(wording.needs, cast)) is not None:
            yield wording, dressed
