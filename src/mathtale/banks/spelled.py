"""Numbers that a text spells out, as digits: "twenty-four", "two thirds", 十二, 八折."""

import re

from mathtale.algebra.spelling import NUMBER_WORDS

_SMALL = "|".join(sorted(NUMBER_WORDS, key=len, reverse=True))
_TENS = "|".join(word for word, value in NUMBER_WORDS.items() if value >= 20)
_ONES = "|".join(word for word, value in NUMBER_WORDS.items() if 0 < value < 10)
_UNDER_100 = rf"(?:(?:{_TENS})[- ](?:{_ONES})\b|(?:{_SMALL})\b)"
_UNDER_1000 = rf"(?:(?:a|{_ONES}) hundred\b(?:(?: and)? {_UNDER_100})?|{_UNDER_100})"
_PARTS = dict(
    zip(
        ["third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"],
        range(3, 11),
        strict=True,
    )
)
_PART = "|".join(_PARTS)
_WHOLE = re.compile(rf"(?ai)\b(?:(?:a|{_UNDER_1000}) thousand\b(?:(?: and)? {_UNDER_1000})?|{_UNDER_1000})")
_FRACTION = re.compile(
    rf"(?ai)\b({_ONES})[- ]({_PART})s?\b(?![- ]grade)|\b(an?|{_ONES})[- ]({_PART}|quarter)s?(?= of\b)"
)

_HAN = "[零一二两三四五六七八九十百千]{1,12}"
_MEASURES = (
    "[个只本支枝张块元角分人名位辆台件条棵朵箱盒袋包筐瓶杯桶份组排行列页米吨克岁倍次圈头匹根片颗粒套双把道题天层盆间]"
    "|千[克米]|厘米|毫[米升]|公[里斤顷]|小时|平方|立方|升"
)
_HAN_PERCENT = re.compile(f"百分之({_HAN})")
_HAN_FRACTION = re.compile(f"({_HAN})分之({_HAN})")
_HAN_TENTHS = re.compile(
    "([一二三四五六七八九])([一二三四五六七八九])?折|([一二两三四五六七八九])成(五)?(?![都员本绩])"
)
_DISCOUNT = re.compile(r"(?<![\d.])([1-9])\.?([1-9])?折|(?<=打)0\.([1-9])(\d)?(?![\d折])")
_HAN_WHOLE = re.compile(
    rf"(?<![第\d期周初零一二两三四五六七八九十百千万几每])(?![百千])({_HAN}?)(?={_MEASURES})(?!角[形板尺]|分之)"
)


def in_digits(text: str) -> str:
    """ "One", 一 and 两 stay words: more often than not they give no fact."""
    text = _FRACTION.sub(_fraction, text)
    text = _WHOLE.sub(lambda found: str(value) if (value := _english(found[0])) > 1 else found[0], text)
    text = re.sub(r"(?i)(?<=\d) per ?cent\b", "%", text)
    text = _HAN_PERCENT.sub(lambda found: f"{_chinese(found[1])}%", text)
    text = _HAN_FRACTION.sub(lambda found: f" {_chinese(found[2])}/{_chinese(found[1])} ", text)
    text = _HAN_TENTHS.sub(_tenths, text)
    text = _DISCOUNT.sub(lambda found: f"{found[1] or found[3]}{found[2] or found[4] or 0}%折", text)
    return _HAN_WHOLE.sub(lambda found: found[0] if found[0] in "一两零" else _chinese(found[0]), text)


def _english(words: str) -> int:
    total = part = 0
    for word in re.split("[- ]", words.lower()):
        if word == "thousand":
            total, part = 1000 * max(part, 1), 0
        else:
            part = 100 * max(part, 1) if word == "hundred" else part + NUMBER_WORDS.get(word, 0)
    return total + part


def _fraction(found: re.Match[str]) -> str:
    over, under = (word.lower() for word in found.groups() if word)
    return f"{NUMBER_WORDS.get(over, 1)}/{_PARTS.get(under, 4)}"


def _tenths(found: re.Match[str]) -> str:
    tens, ones = found[1] or found[3], found[2] or found[4] or "零"
    return f"{_chinese(tens)}{_chinese(ones)}%" + "折" * bool(found[1])


def _chinese(numeral: str) -> str:
    """Unchanged if it is no one number, as 三四 in 三四个 is not."""
    import cn2an

    try:
        return str(int(cn2an.cn2an(numeral.replace("两", "二"), "strict")))
    except (ValueError, KeyError):
        return numeral
