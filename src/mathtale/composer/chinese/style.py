"""What it costs that a Chinese text is stiff, repeats itself, is long, or has odd numbers."""

import re
from collections import Counter
from math import gcd

from mathtale.composer.story import Quantity, Story
from mathtale.memory.entities import Entity

_LONG_RUN = re.compile(r"(?=([^\W\d]{6}))")
_STACKED = re.compile("的[^，。？是比占与和]{0,7}的")
_MISFIT = re.compile(
    "有得|[大小][页摞捆束卷串排组]|[车桶缸捆卷].{0,2}摆成|票.{0,5}成本"
)  # container and wording
_SAID_TWICE = re.compile(r"(\w{2})，\w{1,2}一\w\1")  # 摘葡萄，摘一批葡萄
_FRACTION = re.compile(r"(\d+)/(\d+)")
_FINE_PERCENT = re.compile(r"[是比多少的][^，。率]*\d\.\d+%")
_CHARACTERS_FREE, _CHARACTERS_A_NUMBER = 20, 13
_LEAST_FOR_A_BUSINESS = 12


def wordiness(story: Story, text: str) -> float:
    spare = len(text) - _CHARACTERS_FREE - _CHARACTERS_A_NUMBER * story.numbers_told
    cost = 0.05 * max(spare, 0) + max(max(Counter(_LONG_RUN.findall(text)).values(), default=0) - 2, 0)
    cost += len(_STACKED.findall(text))
    cost += 3 * sum(gcd(int(a), int(b)) > 1 or int(b) > 20 for a, b in _FRACTION.findall(text))
    cost += 2 * bool("率" not in text and _FINE_PERCENT.search(text))
    cost += 3 * bool(_SAID_TWICE.search(text))
    cost += 5 * bool(_MISFIT.search(text))
    cost += 4 * ("前年" in text and any(entity.sort == "crowd" for entity in story.entities))  # crowds pass
    cost += 2.5 * any(_is_unannounced(entity, text) for entity in story.entities)
    cost += 6 * any(map(_is_wild_rate, story.root.walk()))
    actors = [entity for entity in story.entities if entity.sort == "actor"]
    goods = [q for q in story.root.walk() if q.unit and q.unit.sort == "thing" and q.unit.word.unit != "ton"]
    if goods and any("business" in actor.links for actor in actors):
        cost += 2 * (max(q.value for q in goods) < _LEAST_FOR_A_BUSINESS)
    cost += 1.0 * any(q.value < 1 for q in goods) * any(q.value > 10 for q in goods)
    return cost + 1.5 * max(len(actors) - 2, 0)


def _is_wild_rate(quantity: Quantity) -> bool:
    """A stock may be stretched to keep a topic, but no taxi goes five times as fast."""
    unit = quantity.unit
    if not (unit and unit.sort == "task" and quantity.kind.entry.range == "K.rate"):
        return False
    low, high = unit.ranges["rate"]
    return not low / 1.5 <= quantity.value <= high * 1.5


def _is_unannounced(kind: Entity, text: str) -> bool:
    """After 金卡 and 银卡, nothing says that the 卡片 are the same."""
    whole, own = kind.family, kind.word.singular
    return kind.sort == "thing" and 0 <= text.find(own) < text.find(whole) and not own.endswith(whole[-1:])
