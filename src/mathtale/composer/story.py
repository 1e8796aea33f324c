"""A story before it has words: a tree of quantities, each with its cast and its wording."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from mathtale.algebra.tree import Node
from mathtale.language.numbers import Numeral
from mathtale.memory.entities import Entity, common_entity
from mathtale.memory.logic import Kind, Situation
from mathtale.memory.wording import Wording

Cast = dict[str, Entity]


@dataclass(eq=False, slots=True)
class Quantity:
    node: Node
    value: Fraction
    kind: Kind
    args: tuple[Entity, ...]
    cost: float = 0
    numeral: Numeral | None = None  # set if the story says its number
    withheld: bool = False  # it is the unknown
    shared: bool = False  # it was told earlier, and is only referred to here
    earlier: bool = False  # an event changes it later, so a question about it looks back
    wording: Wording | None = None
    cast: Cast = field(default_factory=dict)  # for the wording
    situation: Situation | None = None
    roles: dict[str, "Quantity"] = field(default_factory=dict)

    @property
    def kind_cast(self) -> Cast:
        return dict(zip(self.kind.variables, self.args, strict=True))

    @property
    def unit(self) -> Entity | None:
        return entity_at(self.kind.entry.unit, self.kind, self.args)

    @property
    def trend(self) -> int:
        """Whether the last event before this one took away (-1) or added (1), or there was none (0)."""
        now = self._changed()
        if not (now and (before := now._changed())):
            return 0
        return -1 if now.value < before.value or any(e.sort == "lose" for e in now.cast.values()) else 1

    def _changed(self) -> "Quantity | None":
        return self.roles.get(self.situation.entry.changes) if self.situation else None

    def walk(self) -> Iterator["Quantity"]:
        yield self
        for role in self.roles.values():
            yield from role.walk()

    @property
    def structure(self) -> str:
        """The plan's name, whatever the nouns and numbers: add-to(equal-groups)."""
        inner = ",".join(filter(None, (role.structure for role in self.roles.values())))
        if self.situation is None or (self.situation.is_link and not self.situation.entry.top):
            return inner
        return f"{self.situation.name}({inner})" if inner else self.situation.name


@dataclass(slots=True)
class Story:
    root: Quantity
    ending: Wording | None  # asks for the root, or reveals it
    ending_cast: Cast
    revealed: Numeral | None  # the root's value, if the story gives it
    percent: bool  # the answer is wanted as a percent
    structure: str
    subjects: tuple[str, ...]  # the first topic word of each situation or family, such as "sales tax"
    unset: bool = False  # it takes no setting or opening, for it has nothing to do with the scene
    spare: Quantity | None = None  # a fact that the question has no use for
    spare_at: int = 0  # how many lines come before it

    @property
    def quantities(self) -> list[Quantity]:
        return [*self.root.walk(), *filter(None, [self.spare])]

    @property
    def asked(self) -> Quantity:
        return next((q for q in self.root.walk() if q.withheld), self.root)

    @property
    def numbers_told(self) -> int:
        return sum(q.numeral is not None for q in self.quantities) + (self.revealed is not None)

    @property
    def wordings(self) -> list[Wording]:
        used = [q.wording for q in self.root.walk()] + [self.ending]
        return [wording for wording in used if wording]

    @property
    def entities(self) -> list[Entity]:
        casts = [q.cast for q in self.quantities] + [self.ending_cast]
        return list(dict.fromkeys(entity for cast in casts for entity in cast.values()))


def entity_at(path: str, kind: Kind, args: tuple[Entity, ...]) -> Entity | None:
    """What a kind's `unit` or `per` names: "T", "K.period", or a common unit such as "dollar"."""
    if not path[:1].isupper():
        return common_entity(path) if path else None
    variable, *links = path.split(".")
    return args[kind.variables.index(variable)].follow(links)
