"""Chinese grammar: measure words, verbs, 折 and 成, and 算式 as pupils write them. See docs/chinese.md."""

import re
from collections.abc import Callable
from fractions import Fraction

from mathtale.algebra.printing import show_number
from mathtale.algebra.tree import Node, Num, Op, Pi, Slot, Unary, Var, is_constant
from mathtale.language.numbers import Numeral, digits
from mathtale.language.units import UNITS
from mathtale.language.words import Word

CODE = "zh"
HAVE = "有"
FENCE = "篱笆|栅栏|围栏|围网|护栏"
QUESTION_JOINS = ("，", "，")
REFERS_BACK = "[其这那每它还又再剩余]"
STORY_FORMS = ("name", "his", "the", "all", "these")
STORY_WORDS = ("then", "at_first", "what_part")
CONNECTIVES = ("后来", "接着", "随后", "之后")
PRONOUNS = {"she": "她", "he": "他"}

# What the logic memory and the scenes count in, by the names that the planners know them by.
_COMMON = {
    **{"day": "天", "week": "周", "month": "个月", "year": "年", "person": "人", "row": "排", "degree": "度"},
    **{
        "time": "次",
        "way": "种",
        "piece": "段",
        "game": "场",
        "question": "道",
        "player": "人",
        "friend": "人",
    },
    **{"pair": "对", "item": "件", "flag": "面", "percent": "%", "current": "水", "wind": "风"},
    **{name: unit.chinese for name, unit in UNITS.items()},
}
PERIODS = {
    "秒": "second",
    "分钟": "minute",
    "小时": "hour",
    "天": "day",
    "周": "week",
    "月": "month",
    "年": "year",
}
_PREPS = {"in": "装", "on": "放", "at": "坐"}
_QUANTITIES = {
    **{"mass": "质量", "length": "长度", "capacity": "体积", "area": "面积", "time": "时间", "money": "钱数"},
    **{"temperature": "温度", "score": "分数", "energy": "电量"},
}
_OF_PEOPLE = ("名", "位", "人")
_DIGITS = "零一二三四五六七八九"
_SIZES = {"小": 1, "儿童": 1, "中": 2, "学生": 2, "大": 3, "成人": 3}


def noun(text: str, unit: str = "") -> Word:
    """From "苹果/个", a noun and its measure word."""
    name, _, measure = text.partition("/")
    return Word(name, name, mass=bool(unit), unit=unit, measure=measure)


def verb(text: str) -> Word:
    return Word(verb=text)


def listed(items: list[str]) -> str:
    return "和".join(filter(None, ("、".join(items[:-1]), items[-1])))


def in_a_row(clauses: list[str]) -> str:
    return "，".join(clauses)


def length(sentence: str) -> int:
    return len(re.sub(r"[\d./]+", "0", sentence))


def size(noun: str) -> int | None:
    found = re.match("(小|中|大)(?=[号杯份包盒瓶桶箱袋船])|(儿童|学生|成人)", noun)
    return _SIZES[found[0]] if found else None


def pace(name: str) -> int:
    """Above zero for a name that says its bearer is fast, and below for one that says the opposite."""
    return name.startswith(("快", "师傅")) - name.startswith(("慢", "徒弟"))


def is_travel(task: Word) -> bool:
    is_length = bool(task.unit) and UNITS[task.unit].dimension == "length"
    return is_length and not task.singular and bool(re.search("[行走跑游骑飞划滑开爬驶]", task.verb))


def is_own_measure(word: Word) -> bool:
    """As 盒 and 天 are: the number stands straight before it."""
    return not (word.unit or word.measure)


def name(word: Word) -> str:
    return _COMMON.get(word.singular, word.singular)


def units(word: Word) -> str:
    """What follows a number: 个, 千克, 盒 or 天."""
    return _COMMON[word.unit] if word.unit else word.measure or name(word)


def nameless(word: Word) -> Word:
    """For a later mention: "45名学生" becomes "45人"."""
    if is_own_measure(word):
        return word
    return word._replace(singular="", plural="", measure="人" if word.measure in _OF_PEOPLE else word.measure)


def _counted(word: Word) -> str:
    return units(word) + ("" if is_own_measure(word) else word.singular)


def _number(word: Word) -> str:
    if word.unit:
        return _QUANTITIES[UNITS[word.unit].dimension]
    measure = units(nameless(word)).removeprefix("个") or "个"
    if measure in ("小时", "分钟", "秒"):
        return "时间"
    return f"{measure}数" if is_own_measure(word) or measure in "人页棵字" else "数量"


def _count(word: Word) -> str:
    if is_own_measure(word) or not word.singular:
        return _number(word)
    if word.singular.endswith(("钱", "款")):
        return word.singular
    return f"{word.singular}{'' if _number(word) == '人数' else '的'}{_number(word)}"


def plain(verb: str) -> str:
    return verb.replace("了", "")


def _compared(word: Word, sign: str) -> str:
    return sign + ("" if word.verb == HAVE else word.verb)


def _per(word: Word) -> str:
    return "每" + (units(word).removeprefix("个") or "个")


WORD_FORMS: dict[str, Callable[[Word], str]] = {
    "": lambda w: name(w) or (units(w) if w.unit else w.verb),
    "units": units,
    "counted": _counted,
    "each": lambda w: _per(w) + ("" if is_own_measure(w) else w.singular),
    "per": _per,
    "how_many": lambda w: f"多少{_counted(w)}",
    "how_many_units": lambda w: f"多少{units(nameless(w))}",
    "number": _number,
    "count": _count,
    "prep": lambda w: _PREPS.get(w.prep, w.prep),
    "do": lambda w: plain(w.verb),
    "done": lambda w: w.verb if "了" in w.verb else f"{w.verb}了",
    "do_not": lambda w: (
        ("没有" if "了" in w.verb else "没" if re.match("在|.?有", w.verb) else "不") + plain(w.verb)
    ),
    "act": lambda w: w.verb + w.singular,
    "own": lambda w: "的" if w.verb == HAVE else f"{plain(w.verb)}的",
    "more": lambda w: _compared(w, "多"),
    "fewer": lambda w: _compared(w, "少"),
}
NAMING_FORMS = ("", "count", "act", "the")  # these always say the noun
ELIDING_FORMS = ("counted", "each", "how_many")  # these say it unless it is clear


def numeral(n: Numeral) -> str:
    return digits(n).replace(",", "").replace(" ", "又")


def _in_tenths(n: Numeral, mark: str) -> str:
    """0.75 is 七五折, but 七成五."""
    tens, ones = divmod(int(n.value * 100), 10)
    if mark == "折":
        return _DIGITS[tens] + _DIGITS[ones] * bool(ones) + mark
    return ("两" if tens == 2 and not ones else _DIGITS[tens]) + mark + _DIGITS[ones] * bool(ones)


def _is_whole_percent(n: Numeral) -> bool:
    return n.notation == "percent" and Fraction(1, 10) <= n.value < 1 and (100 * n.value).denominator == 1


def in_digits(text: str) -> str:
    """With 折 and 成 as the percents that they stand for."""

    def percent(found: re.Match[str]) -> str:
        tens, *ones = (_DIGITS.index(c) for c in re.sub("[折成]", "", found[0].replace("两", "二")))
        return f" {10 * tens + sum(ones)}%"

    return re.sub("(?<=打)[一二三四五六七八九]{1,2}折|(?<!第)[一两二三四五六七八九]成五?", percent, text)


def _amount(n: Numeral, word: Word) -> str:
    return numeral(n) + _counted(word)


AMOUNT_FORMS: dict[str, Callable[[Numeral, Word], str]] = {
    "": _amount,
    "full": _amount,
    "after": lambda n, w: ("" if is_own_measure(w) else w.singular) + numeral(n) + units(nameless(w)),
    "short": lambda n, w: numeral(n) + units(nameless(w)),
    "bare": lambda n, w: numeral(n),
    "percent": lambda n, w: numeral(n),
    "fraction": lambda n, w: numeral(n),
    "times": lambda n, w: f"{numeral(n)}倍",
    "discount": lambda n, w: _in_tenths(n, "折"),
    "tenths": lambda n, w: _in_tenths(n, "成"),
    "square": lambda n, w: f"{numeral(n)}平方{units(w)}",
    "cubic": lambda n, w: f"{numeral(n)}立方{units(w)}",
}
NOTATIONS: dict[str, Callable[[Numeral], bool]] = {
    "percent": lambda n: n.notation == "percent",
    "fraction": lambda n: n.notation == "fraction",
    "discount": lambda n: _is_whole_percent(n) and n.value >= Fraction(3, 10),
    "tenths": lambda n: _is_whole_percent(n) and n.value * 100 % 5 == 0,
}


def occasion(period: Word, place: int) -> str:
    return f"第{_DIGITS[place + 1]}{units(period)}"


_SIGNS = {"*": "×", "/": "÷", "//": "÷", "+": "+", "-": "-", ":": ":"}
_BINDING = {":": 0, "+": 1, "-": 1, "*": 2, "/": 2, "//": 2, "^": 4}
_FRACTION, _ATOM = 3, 5


def shown(node: Node) -> str:
    return _shown(node, is_whole=True)[0]


def written(left: Node, right: Node | str, unit: str) -> str:
    result = right.replace(" R ", "……") if isinstance(right, str) else _shown(right)[0]
    result = re.sub(r"\*?sqrt\((\d+)\)", r"√\1", result).replace("*pi", "π").replace("pi", "π")
    return f"{shown(left)}={result.replace('*', '×').replace(' ', '')}" + f"（{unit}）" * bool(unit)


def _shown(node: Node, *, is_whole: bool = False) -> tuple[str, int]:
    """The text, and how tightly it binds. A stroke is a fraction bar only between small whole numbers."""
    match node:
        case Num():
            text = show_number(Num(node.value) if node.notation == "money" else node)
            return text, 1 if node.value < 0 else _FRACTION if "/" in text else _ATOM
        case Var() | Slot():
            return node.name, _ATOM
        case Pi():
            return "π", _ATOM
        case Unary("sqrt", inner):
            return "√" + _operand(inner, _ATOM), _BINDING["^"]
        case Unary("%", inner):
            return _operand(inner, _ATOM) + "%", _ATOM
        case Unary(_, inner):
            return "-" + _operand(inner, _BINDING["*"]), 1
        case Op("/", Num(top, "plain"), Num(bottom, "plain")) if (
            not is_whole and top.denominator == bottom.denominator == 1 and 0 < top < bottom <= 100
        ):
            return f"{top}/{bottom}", _FRACTION
        case Op("^", base, Num(power)) if power in (2, 3):
            return _operand(base, _ATOM) + "²³"[int(power) - 2], _BINDING["^"]
        case Op("^", base, power):
            return f"{_operand(base, _ATOM)}^{_operand(power, _ATOM)}", _BINDING["^"]
        case Op(op, left, right):
            return _operation(op, left, right), _BINDING[op]


def _operation(op: str, left: Node, right: Node) -> str:
    first = _operand(left, max(_BINDING[op], 1))
    # 3x is one term, but 8÷3/4 and 6÷3x could each be read two ways.
    second = _operand(right, _BINDING["^"] if op in ("/", "//") else _BINDING[op] + 1)
    is_term = op == "*" and not is_constant(right) and second[0] not in "0123456789" and "/" not in first
    is_term = is_term and "÷" not in first and not first.endswith("%")
    return first + ("" if is_term else _SIGNS[op]) + second


def _operand(node: Node, binding: int) -> str:
    text, own = _shown(node)
    if own >= binding:
        return text
    return f"[{text}]" if re.search(r"\([^)]*[-+×÷]", text) else f"({text})"
