"""Where a wording and the words put into it would clash, Chinese says it another way."""

import re
from collections.abc import Iterable

from mathtale.memory.entities import Entity

_DOUBLED = {"了了": "了", "的的": "的", "总数量": "总数", " ": ""}
_A_PART = r"(?:其中|余下|剩下|总数|原来|(?:这时|自己)全部[^\W\d]+)的(?:[\d./%]+|一半)"


def idiomatic(clause: str, cast: Iterable[Entity]) -> str:
    for stiff, smooth in _DOUBLED.items():
        clause = clause.replace(stiff, smooth)
    for entity in cast:
        if entity.sort == "lose":
            clause = _with_verb(clause, entity.word.verb)
        elif entity.sort == "container" and entity.word.prep in ("in", "装"):
            clause = _with_container(clause, re.escape(entity.word.singular))
    return clause


def _with_verb(clause: str, verb: str) -> str:
    if re.search("[给到往进还]..", verb):  # 送给妹妹5个, but 把其中的3/4送给妹妹
        clause = re.sub(f"({re.escape(verb)})({_A_PART})", r"把\2\1", clause)
    if purpose := re.fullmatch("(.{2,})用[去了掉]", verb):  # 又卖出, but 做蛋糕又用去
        clause = re.sub(f"([先又再])({re.escape(purpose[1])})(?=用)", r"\2\1", clause)
    return clause


def _with_container(clause: str, measure: str) -> str:
    """分成一捆, but 装一箱."""
    clause = re.sub(f"分成(?=(?:一|多少){measure})", "装", clause)
    return re.sub(rf"分成(?=\d+{measure})", "装成", clause)
