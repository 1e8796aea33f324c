"""What a text asks."""

import re

_SENTENCE = re.compile(r"(?:[^.?!。？！．]|\.(?=\d)|(?<=\bM[rs])\.|(?<=\b(?:Mrs| Dr))\.)+[.?!。？！．]*")
_ASKS = re.compile(
    r"(?i)[?？]|\bhow (?:many|much|long|far|old|fast|tall)\b|多少|求|几[^何乎]|_{2,}|[(（]\s*[)）]|[=＝]\W*$"
    r"|(?:^|, |please )\s*(?:what|find|calculate|compute|determine|work out|solve|tell|help)\b"
)
_PERCENT = re.compile(r"(?i)\b(?:what|the|a) percent|percentage|百分之几|率[是为]?多少|求[^，。]*率")


def sentences(text: str) -> list[str]:
    return [found.strip() for found in _SENTENCE.findall(text) if re.search(r"\w", found)]


def questions(text: str) -> list[str]:
    """The sentences with a question mark; or if there is none, those that ask in other ways."""
    asking = [sentence for sentence in sentences(text) if _ASKS.search(sentence)]
    return [sentence for sentence in asking if sentence[-1] in "?？"] or asking[-1:]


def asks_for_percent(text: str) -> bool:
    """Then 0.15 and 15 are one answer."""
    return any(map(_PERCENT.search, questions(text)))
