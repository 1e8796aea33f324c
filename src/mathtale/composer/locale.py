"""Stories in a class's own units and money. Scenes are written in either system, and in dollars."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace as changed
from typing import TypeVar

from msgspec.structs import replace

from mathtale.composer.draft import Draft
from mathtale.composer.story import Story
from mathtale.language.units import CURRENCIES, UNITS, counterpart, foreign_units
from mathtale.memory.scenario import Gauge, Range, Scene, Shape, Task, Thing

Measured = TypeVar("Measured", Thing, Task, Shape, Gauge)

_US_MONEY = re.compile(r"\b(?:penny|pennies|nickels?|dimes?|quarters?(?! of)|dollar bills?)\b", re.IGNORECASE)


def adapted(scene: Scene, units: str | None, counting: Collection[str]) -> Scene:
    """The scene in one system of units, with only what the lesson counts. It may be left empty."""

    def kept(
        entries: tuple[Measured, ...], convert: Callable[[Measured, str], Measured]
    ) -> tuple[Measured, ...]:
        found = (convert(entry, units) if units else entry for entry in entries)
        return tuple(e for e in found if not counting or not _dimensions(e).isdisjoint(counting))

    parts = {
        "things": kept(scene.things, _thing),
        "tasks": kept(scene.tasks, _task),
        "shapes": kept(scene.shapes, _shape),
        "gauges": kept(scene.gauges, _gauge),
        "crowds": scene.crowds if not counting or "things" in counting else (),
    }
    return scene.with_parts(parts)


def _dimensions(entry: Thing | Task | Shape | Gauge) -> set[str]:
    dimension = UNITS[entry.unit].dimension if entry.unit else "things"
    is_travel = isinstance(entry, Task) and dimension == "length" and not entry.noun
    return {dimension, "travel"} if is_travel else {dimension}


def _times(bounds: Range, factor: float) -> Range:
    return bounds[0] * factor, bounds[1] * factor


def _thing(thing: Thing, units: str) -> Thing:
    unit, factor = counterpart(thing.unit, units)
    return replace(
        thing,
        unit=unit,
        amount=_times(thing.amount, factor),
        containers=tuple(replace(c, holds=_times(c.holds, factor)) for c in thing.containers),
        price=thing.price and _times(thing.price, 1 / factor),
        sells=thing.sells and _times(thing.sells, 1 / factor),
    )


def _task(task: Task, units: str) -> Task:
    (unit, factor), (per, span) = counterpart(task.unit, units), counterpart(task.per, units)
    return replace(
        task, unit=unit, per=per, rate=_times(task.rate, factor / span), span=_times(task.span, span)
    )


def _shape(shape: Shape, units: str) -> Shape:
    unit, factor = counterpart(shape.unit, units)
    return replace(shape, unit=unit, side=_times(shape.side, factor))


def _gauge(gauge: Gauge, units: str) -> Gauge:
    unit, factor = counterpart(gauge.unit, units)
    low, high = _times(gauge.level, factor)
    shift = (
        0 if unit == gauge.unit else {"degree Fahrenheit": 32, "degree Celsius": -32 * factor}.get(unit, 0)
    )
    return replace(gauge, unit=unit, level=(low + shift, high + shift))


def is_foreign(story: Story, text: str, units: str | None, currency: str | None) -> bool:
    """Whether it has a unit or a coin that could not be converted."""
    banned = foreign_units(units) if units else set()
    if currency and currency != "$":
        if _US_MONEY.search(text) or (currency == "£" and re.search(r"\bcents\b", text)):
            return True
        banned |= {"pound"} if currency == "£" else set()
    if not banned:
        return False
    used = {
        q.unit.word.unit or q.unit.word.singular
        for q in story.root.walk()
        if q.unit and q.unit.sort != "container"
    }
    fixed = " ".join(wording.key.partition(": ")[2] for wording in story.wordings)
    spelled = (word for unit in banned for word in (unit, UNITS[unit].plural) if word in fixed)
    return bool(used & banned) or any(re.search(rf"\b{word}\b", fixed) for word in spelled)


def exchanged(text: str, sign: str | None) -> str:
    if not sign or sign == "$":
        return text
    name, cent = CURRENCIES[sign]
    text = re.sub(r"(\$[\d,]+) bill", r"\1 note", text)
    text = re.sub(r"\$(?=\d)", sign, text).replace("nearest cent", f"nearest {cent}")
    return re.sub(r"(?<!sand )\bdollar(?=s?\b)", name, text)


def in_currency(draft: Draft, sign: str | None) -> Draft:
    answers = [
        changed(a, text=exchanged(a.text, sign), unit=a.unit and exchanged(a.unit, sign))
        for a in draft.answers
    ]
    steps = [changed(step, text=exchanged(step.text, sign)) for step in draft.steps]
    return changed(draft, text=exchanged(draft.text, sign), answers=answers, steps=steps)
