"""Casting: filling a plan's roles from one scene, so that every value is believable.

The search runs in the order of the telling, with a ledger of what has been said. The ledger keeps a
quantity from getting two values, and lets a number that stands twice in the equation be told once.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from random import Random
from typing import NamedTuple, TypeVar

from mathtale.algebra.tree import Node, walk
from mathtale.composer.belief import strain
from mathtale.composer.brief import mark
from mathtale.composer.plan import Chart, Option, Place, asks_result, instantiate, spoken
from mathtale.composer.story import Cast, Quantity, Story
from mathtale.language.numbers import Numeral
from mathtale.memory.entities import Entity, Stage
from mathtale.memory.entries import Term
from mathtale.memory.logic import Kind, Situation
from mathtale.memory.wording import Path, Wording

T = TypeVar("T")
Args = tuple[Entity, ...]

NOISE = 1.2  # options whose costs differ by less than this may be tried in either order
_CASTS_TRIED = 3
_LIKED = 10
_UNKNOWN = ("unknown", ())


class Scope(NamedTuple):
    changed: Args = ()  # whose quantities a later event changes
    closed: tuple[Path, ...] = ()  # sources that a total has used up: one more day would belong in it
    derived: bool = False  # the quantity may not simply be stated


class Caster:
    def __init__(
        self, chart: Chart, stage: Stage, interest: Callable[[Entity], float], rng: Random, stretch: float
    ) -> None:
        self.chart = chart
        self.kinds = chart.logic.kinds
        self.sources = chart.logic.cast
        self.stage = stage
        self.interest = interest
        self.rng = rng
        self.stretch = stretch
        self.liked = chart.brief.like.marks if chart.brief.like else ()
        self.steps = 0
        self.ledger: dict[tuple[str, Args], Quantity | None] = {}  # None: claimed, but not to be referred to
        self.blanks: dict[Hashable, tuple[Fraction, float, Numeral | None] | None] = {}
        self.used: dict[str, Entity] = {}
        self.failed: set[tuple[Node, str, Args]] = set()

    def restart(self) -> None:
        self.ledger, self.used, self.failed = {}, {}, set()

    def story(
        self, node: Node, kind: Kind, option: Option, given: Node | None, percent: bool
    ) -> Story | None:
        """Cast the whole tree. `given` is the other side of the equation, if the story reveals it."""
        place: Place = "ask" if given is None else "close"
        revealed = spoken(given, kind) if given and kind.name != "balance" else None
        if given and kind.name != "balance" and not revealed:
            return None
        self.restart()
        casts = self.casts({}, kind.variables, Scope(), lambda cast: True)
        for cast in casts:
            args = tuple(cast[variable] for variable in kind.variables)
            root = self.blank(given or node, kind, args, said=bool(revealed), last=given is None)
            if root is None:
                continue
            point = self._point()
            root = replace(root, node=node, numeral=None)
            if not kind.entry.repeats:
                self.ledger[kind.name, args] = None
            told = self._situation(root, option, Scope(derived=True), place)
            if told and (ending := self._ending(told, place)):
                subjects = tuple(t for q in told.walk() if q.situation for t in q.situation.subjects)
                percent = percent or any(q.situation and q.situation.text.percent for q in told.walk())
                return Story(
                    told, *ending, revealed[0] if revealed else None, percent, told.structure, subjects
                )
            self._undo(point)
        return None

    def _ending(self, root: Quantity, place: Place) -> tuple[Wording | None, Cast] | None:
        assert root.situation and root.wording
        if root.kind.name == "balance" or (place == "ask" and asks_result(root.wording, root.situation)):
            return None, {}
        own = root.situation.words[place]
        for wording in self.shuffled(own or root.kind.words[place]):
            if (cast := self.dress(wording.needs, root.cast if own else root.kind_cast)) is not None:
                return wording, cast
        return None

    def _quantity(self, node: Node, kind: Kind, args: Args, scope: Scope) -> Quantity | None:
        key = kind.name, args
        if key in self.ledger:
            known = self.ledger[key]
            if known is None or known.node != node:
                return None
            return Quantity(node, known.value, kind, args, shared=True)
        blank = self.blank(node, kind, args)
        if blank is None or (node, *key) in self.failed:
            return None
        blank.earlier = any(entity in scope.changed for entity in args)
        point = self._point()
        for option in self._ranked(self.chart.options(node, kind), lambda option: option.cost):
            if not kind.entry.repeats:
                self.ledger[key] = None
            if option.situation:
                told = self._situation(blank, option, scope, "inner")
            else:
                told = None if scope.derived else self._leaf(blank, option)
            if told:
                if not kind.entry.repeats and not told.earlier:
                    self.ledger[key] = told
                return told
            self._undo(point)
        if not scope.derived:
            self.failed.add((node, *key))
        return None

    def _leaf(self, blank: Quantity, option: Option) -> Quantity | None:
        for wording in self.shuffled([wording for wording, _ in option.wordings]):
            told = self._said(blank) if wording.said else self._withheld(blank)
            if told and (cast := self.dress(wording.needs, blank.kind_cast)) is not None:
                return replace(told, wording=wording, cast=cast)
            if told and told.withheld:
                del self.ledger[_UNKNOWN]
        return None

    def _said(self, blank: Quantity) -> Quantity | None:
        said = self.blank(blank.node, blank.kind, blank.args, said=True)
        return said and replace(said, earlier=blank.earlier)

    def _withheld(self, blank: Quantity) -> Quantity | None:
        if _UNKNOWN in self.ledger or (blank.earlier and blank.kind.entry.present):
            return None
        self.ledger[_UNKNOWN] = None
        return replace(blank, withheld=True)

    def blank(
        self, node: Node, kind: Kind, args: Args, *, said: bool = False, last: bool = False
    ) -> Quantity | None:
        """The quantity with no telling yet, if its value is believable."""
        self.steps -= 1
        key = node, kind, args, said, last
        if key not in self.blanks:
            value = self.chart.value(node)
            numeral, cost = (said and spoken(node, kind)) or (None, 0.0)
            last = last or node in self.chart.unknowns
            awkward = (
                None
                if value is None
                else strain(node, value, kind, args, numeral, last=last, stretch=self.stretch)
            )
            self.blanks[key] = None if value is None or awkward is None else (value, cost + awkward, numeral)
        if self.steps < 0 or (blank := self.blanks[key]) is None:
            return None
        return Quantity(node, blank[0], kind, args, *blank[1:])

    def _situation(self, blank: Quantity, option: Option, scope: Scope, place: Place) -> Quantity | None:
        situation = option.situation
        assert situation
        self.steps -= 1
        if self.steps < 0:
            return None
        cast = self._with_owners(dict(zip(situation.result.variables, blank.args, strict=True)))
        terms = [(option.roles[role], term) for role, term in situation.roles.items()]
        terms += [(instantiate(part, option.roles), term) for part, term in situation.parts.items()]
        variables = [v for _, term in terms for v in term.variables] + [path[0] for path in situation.needs]

        def believable(cast: Cast) -> bool:
            if not all(cast[path[0]].follow(path[1:]) for path in situation.needs if path[0] in cast):
                return False
            ready = ((node, term) for node, term in terms if all(v in cast for v in term.variables))
            return all(self.blank(node, self.kinds[term.kind], term_args(term, cast)) for node, term in ready)

        shared = self._share(cast, terms[: len(situation.roles)])
        for start in [shared, cast] if shared != cast else [cast]:
            for full in islice(self.casts(start, variables, scope, believable), _CASTS_TRIED):
                point = self._point()
                for wording in self._wordings(option, place)[:_CASTS_TRIED]:
                    told = self._roles(blank, option, wording, full, scope, place)
                    if told:
                        return told
                    self._undo(point)
        return None

    def _with_owners(self, cast: Cast) -> Cast:
        """A container or a kind brings along the thing that it belongs to."""
        for variable, entity in cast.items():
            owner, *link = self.sources[variable]
            if link and owner not in cast:
                owners = (e for e in self.used.values() if entity in e.links.get(link[0], ()))
                if found := next(owners, None):
                    cast = cast | {owner: found}
        return cast

    def _share(self, cast: Cast, terms: list[tuple[Node, Term]]) -> Cast:
        """Point free variables at quantities already told that have the same subtree."""
        for node, term in terms:
            for (kind, args), known in self.ledger.items():
                if kind == term.kind and known and known.node == node:
                    pairs = list(zip(term.variables, args, strict=True))
                    if all(cast[v] is e if v in cast else e not in cast.values() for v, e in pairs):
                        cast = cast | dict(pairs)
                        break
        return cast

    def _wordings(self, option: Option, place: Place) -> list[Wording]:
        """In the order to try them. A role comes before one that is built on it, and asides are brief."""

        def cost(choice: tuple[Wording, float]) -> float:
            nodes = [option.roles[role] for role in choice[0].delegated]
            backward = any(b != a and b in walk(a) for i, a in enumerate(nodes) for b in nodes[i + 1 :])
            length = (place == "inner") * 0.5 * len(choice[0].parts)
            return choice[1] / 2 + 2 * backward + length - self._liking(choice[0])

        return [wording for wording, _ in self._ranked(option.wordings, cost)]

    def _roles(
        self, blank: Quantity, option: Option, wording: Wording, cast: Cast, scope: Scope, place: Place
    ) -> Quantity | None:
        situation = option.situation
        assert situation
        if (dressed := self.dress(wording.needs, cast)) is None:
            return None
        for term in situation.parts.values():
            if not self._claim(self.kinds[term.kind], term_args(term, cast)):
                return None
        roles: dict[str, Quantity] = {}
        for role in [
            *(role for role in situation.roles if role not in wording.delegated),
            *wording.delegated,
        ]:
            term, node = situation.roles[role], option.roles[role]
            kind, args = self.kinds[term.kind], term_args(term, cast)
            inner = self._scope(scope, situation, role, args, place)
            if role in wording.delegated:
                told = self._quantity(node, kind, args, inner)
            elif told := self.blank(node, kind, args, said=role in wording.said):
                told.earlier = any(entity in inner.changed for entity in args)
                told = told if role in wording.said else self._withheld(told)
                if told and not self._claim(kind, args):
                    return None
            if told is None:
                return None
            roles[role] = told
        # Only now may later parts refer to these. "Mia has 3 bags of 8" says nothing about other bags.
        for said in (roles[role] for role in wording.said):
            is_anyones = bool(said.args) and said.args[0].sort in ("container", "thing")
            if not (said.kind.entry.repeats or said.earlier or is_anyones):
                self.ledger[said.kind.name, said.args] = said
        cost = blank.cost * (not situation.is_link) + option.own_cost + sum(q.cost for q in roles.values())
        roles = {role: roles[role] for role in situation.roles}
        return replace(blank, cost=cost, wording=wording, cast=dressed, situation=situation, roles=roles)

    def _scope(self, scope: Scope, situation: Situation, role: str, args: Args, place: Place) -> Scope:
        entry = situation.entry
        sources = [self.sources[variable] for variable in situation.roles[role].variables]
        closed = [source for v in entry.closed.split() if (source := self.sources[v]) in sources]
        return Scope(
            scope.changed + (args[:1] if role in entry.changes.split() else ()),
            (*scope.closed, *closed),
            role in entry.derived or (situation.is_link and scope.derived),
        )

    def _claim(self, kind: Kind, args: Args) -> bool:
        if kind.entry.repeats:
            return True
        is_new = (kind.name, args) not in self.ledger
        self.ledger.setdefault((kind.name, args), None)
        return is_new

    def dress(self, needs: Sequence[Path], cast: Cast) -> Cast | None:
        """Add what a wording needs beyond the roles, such as its verbs."""

        def complete(cast: Cast) -> bool:
            return all(cast[path[0]].follow(path[1:]) for path in needs if path[0] in cast)

        for dressed in self.casts(self._with_owners(cast), [path[0] for path in needs], Scope(), complete):
            return dressed
        return None

    def casts(
        self, cast: Cast, variables: Iterable[str], scope: Scope, acceptable: Callable[[Cast], bool]
    ) -> Iterator[Cast]:
        """Bind the free variables to entities that the story has not used. A cast in hand counts as used."""
        free = next((variable for variable in variables if variable not in cast), None)
        if not acceptable(cast):
            return
        if free is None:
            yield cast
            return
        source = self.sources[free]
        if len(source) > 1 and source[0] not in cast:
            free, source = source[0], self.sources[source[0]]
        if source in scope.closed:
            return
        for entity in self._choices(source, cast):
            point = self._point()
            self.used.setdefault(entity.key, entity)
            yield from self.casts({**cast, free: entity}, variables, scope, acceptable)
            self._undo(point)
            if entity.sort in ("actor", "occasion") or self.steps < 0:  # one is as good as another
                return

    def _choices(self, source: Path, cast: Cast) -> list[Entity]:
        if len(source) > 1:
            owner, pool = cast[source[0]].key, list(cast[source[0]].links.get(source[1], ()))
        else:
            owner, pool = "", list(self.stage.sources[source[0]])
            pool += [
                kind
                for e in pool
                for kind in e.links.get("kinds", ())
                if self.interest(kind) > self.interest(e)
            ]
        families = {entity.family for entity in self.used.values()}
        fresh = [
            entity
            for entity in pool
            if entity.sort in ("have", "get")
            or (
                not (entity.key in self.used or entity.key in families)
                and (entity.family == owner or entity.family not in self.used)
            )
        ]
        return self._ranked(fresh, lambda entity: -2 * NOISE * self.interest(entity) - self._liking(entity))

    def _liking(self, item: Wording | Entity) -> float:
        """A twin takes the words and the cast of the first story, wherever its numbers allow."""
        return _LIKED if self.liked and mark(item.key) in self.liked else 0

    def _ranked(self, items: Iterable[T], cost: Callable[[T], float]) -> list[T]:
        return sorted(items, key=lambda item: cost(item) + NOISE * self.rng.random())

    def shuffled(self, wordings: Iterable[Wording]) -> list[Wording]:
        return self._ranked(wordings, lambda wording: -self._liking(wording))

    def _point(self) -> tuple[int, int]:
        return len(self.ledger), len(self.used)

    def _undo(self, point: tuple[int, int]) -> None:
        while len(self.ledger) > point[0]:
            self.ledger.popitem()
        while len(self.used) > point[1]:
            self.used.popitem()


def term_args(term: Term, cast: Cast) -> Args:
    return tuple(cast[variable] for variable in term.variables)
