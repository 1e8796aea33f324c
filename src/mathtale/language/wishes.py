"""The words that people type around a topic: "something with cats", "Olivia loves gymnastics!"."""

import re

_KEEN = "(?:is|are|am) (?:really )?(?:into|crazy about|interested in|obsessed with)"
_LIKES = f"(?:really |just )?(?:loves?|likes?|enjoys?|plays|collects|{_KEEN})"
_CLASS = r"(?:i|we|he|she|they|kids|students|(?:my|our|the) \w+(?: graders)?)"
_SOMETHING = "(?:something|anything|stuff|things|all|learning|(?:an? )?(?:word )?(?:problems?|story|unit))"
_ABOUT = "(?:with|about|on|involving|related to|to do with)"
_LEADS = "(?:about|(?:at|on|in) the|taking care of|caring for|looking after)"
_BEFORE = re.compile(rf"(?:{_SOMETHING} {_ABOUT}|{_LEADS}|{_CLASS} {_LIKES}) (?=\S)", re.IGNORECASE)
_AFTER = re.compile(
    r"(?<=\S)(?:[ -](?:themed?|related|stuff|unit|please|word problems|(?<!word )problems))+$", re.IGNORECASE
)
_FAN = re.compile(rf"(?P<name>[^\W\d_]+)(?: {_LIKES}|['’]s(?: favorite(?: \w+)? is)?) (?P<interest>.+)")


def bare(text: str) -> str:
    """The topic alone. If nothing would be left, the text as it is."""
    words = re.sub(r" \(.*\)$", "", text.strip('!?.…"“” '))
    if before := _BEFORE.match(words):
        words = words[before.end() :]
    return _AFTER.sub("", words) or text


def fan_and_interest(text: str) -> tuple[str, str] | None:
    """From "Olivia loves gymnastics" or "Olivia's puppy". The first word may turn out to be no name."""
    found = _FAN.fullmatch(text)
    return (found["name"], found["interest"]) if found else None
