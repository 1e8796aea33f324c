"""What it costs that an English text is stiff, repeats itself or is long."""

import re
from collections import Counter

from mathtale.composer.story import Story

_STACKED = re.compile(r" for (?![\d$])[^,]* for (?![\d$])| (?!number|amount|price)\w+ of \w+s of (?!\d)")
_TWO_LEADS = re.compile(r"[^,]+, (?:together|with|if|to save|after|of the|for|over|working)\b[^,]*, ")
_LONG_PAIR = re.compile(r"\b(?=(\w{3,} \w{5,})\b)(?!the |many |more )")
_ABSTRACT = re.compile(r"\b(?:number|amount) (?:of|that)\b")
_READ_ALOUD = re.compile(r"^The (?:number|amount)\b.* is .* the (?:number|amount)\b")
_WORDS_FREE, _WORDS_A_NUMBER = 14, 8


def wordiness(story: Story, sentences: list[str]) -> float:
    cost: float = 2 * sum(bool(_STACKED.search(sentence)) for sentence in sentences)
    nouns = [entity.word for entity in story.entities if entity.sort in ("thing", "purchase")]
    cost += 4 * any(f" of {a.plural}" in b.singular for a in nouns for b in nouns)  # pies and a tray of pies
    bought = [entity.word.singular for entity in story.entities if entity.sort == "purchase"]
    cost += 3 * any(b.startswith(f"{a.singular} ") for a in nouns for b in bought)  # tacos and a taco platter
    openings = [tuple(sentence.split()[:3]) for sentence in sentences if "," in sentence[:16]]
    cost += 2 * (len(openings) - len(set(openings))) + max(_most_repeated(sentences) - 3, 0)
    cost += 1.5 * bool(_TWO_LEADS.match(sentences[0]))
    cost += max(len(_ABSTRACT.findall(" ".join(sentences))) - 2, 0)
    cost += 1.5 * sum(bool(_READ_ALOUD.search(sentence)) for sentence in sentences)
    words = sum(len(sentence.split()) for sentence in sentences)
    told = story.numbers_told
    return cost + 0.08 * max(words - _WORDS_FREE - _WORDS_A_NUMBER * told, 0)


def _most_repeated(sentences: list[str]) -> int:
    """How often the commonest pair of long words stands."""
    return max(Counter(_LONG_PAIR.findall(" ".join(sentences))).values(), default=0)
