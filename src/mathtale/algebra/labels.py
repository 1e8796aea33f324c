"""Words that label a number, as in "3 apples + 5 apples", told apart from unknowns and dropped."""

import re

from mathtale.errors import MathtaleError, quote

# For each dimension, its units. Nothing is converted, so an equation may use only one of each.
_DIMENSIONS = (
    "mm|millimet(?:er|re)s?|毫米 cm|centimet(?:er|re)s?|厘米 m|met(?:er|re)s?|米"
    " km|kph|kilomet(?:er|re)s?|千米|公里 in|inch(?:es)? ft|foot|feet yds?|yards? mi|mph|miles?",
    "mg|milligrams? g|grams?|克 kg|kilos?|kilograms?|千克|公斤 tons?|tonnes?|吨 oz|ounces? lbs?|pounds?",
    "ml|millilit(?:er|re)s?|毫升 l|lit(?:er|re)s?|升 cups? pints? quarts? gal|gallons?",
    "s|secs?|seconds?|秒 mins?|minutes?|分钟 h|hrs?|hours?|mph|kph|小时 days?|天 weeks? months? years?|年",
    "dollars?|euros?|元 角 cents?|pence|分",
)
_MEASURE = "|".join(unit for units in _DIMENSIONS for unit in units.split())
_COUNTED = "[a-z]{2,}[a-rt-z]s|people|children|men|women|sheep|fish|mice|[个只本张人名棵支块件条辆箱页岁]"
# These change the number before them, so they are never dropped.
_AMOUNTS = re.compile(
    r"ones|tens|(?:hundred|thousand|[mb]illion|dozen|pair|quarter|dime|nickel)s|pennies|\w+ths|halves|thirds"
)
_LABEL = re.compile(
    rf"(?:(?<=[\d?])|(?<=[^a-z][a-z] )|(?<=^[a-z] ))\s*(?:(?:square|sq|cubic) )?"
    rf"(?P<word>{_MEASURE}|{_COUNTED}|(?<=\b1 )[a-z]{{3,}})(?![a-z0-9_一-鿿])"
    rf"(?P<power>\^(?:[23]|\([23]\)))?(?:\s*(?:/|per )\s*(?P<per>{_MEASURE})(?![a-z0-9]))?",
    re.IGNORECASE,
)


def drop_labels(text: str, *, money: bool) -> str:
    """`money` says that the text had a currency sign."""
    found = [match for match in _LABEL.finditer(text) if _could_be_label(match, text)]
    words = {word.lower() for match in found for word in (match["word"], match["per"]) if word}
    rest = text
    for match in reversed(found):
        rest = f"{rest[: match.start()]} {rest[match.end() :]}"
    names = set(re.findall(r"[a-z]+|[一-鿿]+|\?", rest.lower())) - {"of", "pi", "sqrt"}
    if not found or words & names or (len(found) == 1 and all(len(w.encode()) == 1 for w in words)):
        return text
    equations = len(re.findall(r"[^=\s]\s*=\s*(?=\S)", text))
    is_answer = re.search(r"[-+*/÷].*=\s*[\d.,]+(?: [a-zA-Z]{2,}|\s*[一-鿿]+)$", text)
    if len(words | names) <= equations and not (is_answer and equations == 1):
        return text  # the equations need them as unknowns
    _refuse_conversions(words | ({"dollars"} if money else set()))
    return rest.strip()


def _could_be_label(match: re.Match[str], text: str) -> bool:
    word, before = match["word"].lower(), text[: match.start("word")]
    is_measure = re.fullmatch(_MEASURE, word) is not None
    if _AMOUNTS.fullmatch(word) or (match["power"] and not is_measure):
        return False
    if len(word.encode()) == 1 or re.search(r"[a-zA-Z]\s*$", before):  # 5 m and x kg; not 5m, or 3 x apples
        return before.endswith(" ") and not re.search(r"[\d)]\s*[xX]\s*$", before)
    return is_measure or not word.isascii() or word.endswith("s") or _is_noun(word, text)


def _is_noun(word: str, text: str) -> bool:
    """A singular, as in "1 apple", counts if its plural is there too."""
    return bool(re.fullmatch(_COUNTED, word) or re.search(rf"\b{word}e?s\b", text, re.IGNORECASE))


def _refuse_conversions(words: set[str]) -> None:
    for units in _DIMENSIONS:
        used = [min(hits) for unit in units.split() if (hits := [w for w in words if re.fullmatch(unit, w)])]
        if len(used) > 1:
            raise MathtaleError(
                f"{quote(used[0])} and {quote(used[1])} are different units, and units are not converted."
                " Write the numbers alone, with any conversion spelled out.",
                "ambiguous",
            )
