"""The scenario memory's file format: settings with no equation in them. See docs/memories.md."""

import re
from collections.abc import Mapping
from copy import copy
from typing import Literal

from msgspec.structs import force_setattr

from mathtale.language.chinese import PERIODS
from mathtale.language.units import BY_CHINESE_NAME, UNITS
from mathtale.memory.files import Entry

Range = tuple[float, float]
Phrases = tuple[str, ...]

# A number in a phrase would be one more number in the problem.
_NUMBER = re.compile(
    r"(?<![A-Za-z\d])\d+(?![A-Za-z\d])|\b(two|three|four|five|six|seven|eight|nine|ten|twelve|dozens?|half|twice|hundred|thousand)\b",
    re.IGNORECASE,
)


class _Checked(Entry, frozen=True):
    def __post_init__(self) -> None:
        for field in self.__struct_fields__:
            value = getattr(self, field)
            if field in ("unit", "per") and (known := (BY_CHINESE_NAME | PERIODS).get(value)):
                force_setattr(self, field, known)
            items = value if isinstance(value, tuple) else (value,)
            if items and isinstance(items[0], float) and field not in ("worth", "each"):
                if not items[0] <= items[1] < 1e12:
                    raise ValueError(f"{field} must be [lowest, highest]")
            elif items and isinstance(items[0], str) and field not in ("name", "topics"):
                if _NUMBER.search(" ".join(items)):
                    raise ValueError(f"{field} may not hold a number")
                if isinstance(value, tuple) and not all(item.strip() for item in items):
                    raise ValueError(f"{field} holds an empty phrase")
        if (unit := getattr(self, "unit", "")) and unit not in UNITS:
            raise ValueError(f'unknown unit "{unit}"; use one of: {", ".join(UNITS)}')
        if not (getattr(self, "noun", "?").strip() or unit):
            raise ValueError("noun is empty")
        self.check()

    def check(self) -> None:
        """What else this kind of entry must satisfy."""


def _check_values(values: tuple[float, ...], kinds: Phrases, field: str) -> None:
    if values and len(values) != len(kinds):
        raise ValueError(f"{field} needs one number for each of the kinds")


class Container(_Checked, frozen=True):
    """What holds a thing, or a group that a crowd forms."""

    noun: str
    holds: Range
    prep: Literal["in", "on", "at", "装", "放", "坐", "有"] = "in"


class Thing(_Checked, frozen=True):
    """What an actor has: counted, or measured in `unit`."""

    noun: str
    amount: Range
    unit: str = ""
    get: Phrases = ()
    gain: Phrases = ()
    lose: Phrases = ()
    kinds: Phrases = ()
    containers: tuple[Container, ...] = ()
    rows: str = ""
    price: Range | None = None
    sells: Range | None = None
    worth: tuple[float, ...] = ()

    def check(self) -> None:
        _check_values(self.worth, self.kinds, "worth")
        if any("{}" in verb for verb in self.get):
            raise ValueError("get takes plain verbs; a phrase with {} belongs in gain")
        if both := set(self.get + self.gain) & set(self.lose):
            raise ValueError(f'"{min(both)}" cannot both add and take away')


class Purchase(_Checked, frozen=True):
    """Something that is bought once, saved up for or put on sale."""

    noun: str
    price: Range


class Task(_Checked, frozen=True):
    """Work or travel that goes on at a rate."""

    verb: str
    per: str
    rate: Range
    span: Range
    noun: str = ""
    unit: str = ""
    job: str = ""
    tail: str = ""
    journey: bool = False
    teamwork: bool = False
    planned: bool = True
    against: Literal["", "current", "wind"] = ""


class Crowd(_Checked, frozen=True):
    """People or animals that come and go by themselves."""

    noun: str
    where: str
    amount: Range
    arrive: Phrases = ()
    leave: Phrases = ()
    kinds: Phrases = ()
    traits: Phrases = ()
    groups: tuple[Container, ...] = ()
    feature: str = ""
    each: tuple[float, ...] = ()

    def check(self) -> None:
        _check_values(self.each, self.kinds, "each")
        if bool(self.feature) != bool(self.each):
            raise ValueError("feature and each go together")


class Shape(_Checked, frozen=True):
    noun: str
    form: Literal["rectangle", "triangle", "circle", "box", "cylinder"]
    unit: str
    side: Range
    edge: str = ""
    cover: str = ""

    def check(self) -> None:
        if UNITS[self.unit].dimension != "length":
            raise ValueError("a shape's unit must be a length")


class Gauge(_Checked, frozen=True):
    """A reading that can go below zero."""

    noun: str
    unit: str
    level: Range


class Scene(_Checked, frozen=True):
    """One kind of actor in one place, with all that suits them."""

    actor: str = ""
    names: Phrases = ()
    people: Phrases = ()
    types: Phrases = ()
    settings: Phrases = ()
    openings: Phrases = ()
    recipients: Phrases = ()
    money: Range | None = None
    things: tuple[Thing, ...] = ()
    purchases: tuple[Purchase, ...] = ()
    tasks: tuple[Task, ...] = ()
    crowds: tuple[Crowd, ...] = ()
    shapes: tuple[Shape, ...] = ()
    gauges: tuple[Gauge, ...] = ()

    def check(self) -> None:
        if not (self.things or self.purchases or self.tasks or self.crowds or self.shapes or self.gauges):
            raise ValueError("a scene needs things, purchases, tasks, crowds, shapes or gauges")
        if self.names and not self.actor:
            raise ValueError("names are for an actor such as a bakery; people are named for you")
        if self.people and (self.actor or len(set(self.people)) < 3):
            raise ValueError("people takes three or more names, and no actor beside them")
        if any("{A}" not in opening for opening in self.openings):
            raise ValueError("an opening must hold {A}, where the actor's name goes")

    def with_parts(self, parts: Mapping[str, tuple[Entry, ...]]) -> "Scene":
        """A copy that, unlike a file's scene, may have nothing in it."""
        scene = copy(self)
        for field, entries in parts.items():
            force_setattr(scene, field, entries)
        return scene


class Scenario(_Checked, frozen=True):
    name: str
    scene: tuple[Scene, ...]
    lang: Literal["en", "zh"] | None = None
    topics: Phrases = ()
    family: str = ""
    themed: bool = True
