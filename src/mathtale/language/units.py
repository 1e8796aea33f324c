"""The units that a scenario may name."""

from typing import NamedTuple


class Unit(NamedTuple):
    dimension: str
    plural: str
    chinese: str


UNITS = {
    "gram": Unit("mass", "grams", "克"),
    "kilogram": Unit("mass", "kilograms", "千克"),
    "ton": Unit("mass", "tons", "吨"),
    "ounce": Unit("mass", "ounces", "盎司"),
    "pound": Unit("mass", "pounds", "磅"),
    "milliliter": Unit("capacity", "milliliters", "毫升"),
    "liter": Unit("capacity", "liters", "升"),
    "cubic meter": Unit("capacity", "cubic meters", "立方米"),
    "cup": Unit("capacity", "cups", "杯"),
    "gallon": Unit("capacity", "gallons", "加仑"),
    "centimeter": Unit("length", "centimeters", "厘米"),
    "decimeter": Unit("length", "decimeters", "分米"),
    "meter": Unit("length", "meters", "米"),
    "kilometer": Unit("length", "kilometers", "千米"),
    "inch": Unit("length", "inches", "英寸"),
    "foot": Unit("length", "feet", "英尺"),
    "yard": Unit("length", "yards", "码"),
    "mile": Unit("length", "miles", "英里"),
    "square meter": Unit("area", "square meters", "平方米"),
    "square kilometer": Unit("area", "square kilometers", "平方千米"),
    "square foot": Unit("area", "square feet", "平方英尺"),
    "acre": Unit("area", "acres", "英亩"),
    "hectare": Unit("area", "hectares", "公顷"),
    "second": Unit("time", "seconds", "秒"),
    "minute": Unit("time", "minutes", "分钟"),
    "hour": Unit("time", "hours", "小时"),
    "kilowatt-hour": Unit("energy", "kilowatt-hours", "千瓦时"),
    "dollar": Unit("money", "dollars", "元"),  # the money of the story's language
    "degree Celsius": Unit("temperature", "degrees Celsius", "℃"),
    "degree Fahrenheit": Unit("temperature", "degrees Fahrenheit", "℉"),
    "point": Unit("score", "points", "分"),
}
BY_CHINESE_NAME = {unit.chinese: name for name, unit in UNITS.items()}

CURRENCIES = {"$": ("dollar", "cent"), "€": ("euro", "cent"), "£": ("pound", "penny")}

# A metric unit, the US one of about its size, and how many of those it holds.
_PAIRS = (
    ("gram", "ounce", 0.0353),
    ("kilogram", "pound", 2.2),
    ("liter", "gallon", 0.264),
    ("centimeter", "inch", 0.394),
    ("meter", "foot", 3.28),
    ("kilometer", "mile", 0.621),
    ("square meter", "square foot", 10.8),
    ("hectare", "acre", 2.47),
    ("degree Celsius", "degree Fahrenheit", 1.8),
)
_TO = {
    "us": {metric: (us, factor) for metric, us, factor in _PAIRS},
    "metric": {us: (metric, 1 / factor) for metric, us, factor in _PAIRS} | {"yard": ("meter", 0.914)},
}
_UNPAIRED = {"us": {"milliliter", "cubic meter", "decimeter", "square kilometer"}, "metric": {"cup"}}


def counterpart(unit: str, system: str) -> tuple[str, float]:
    """The unit's stand-in among "metric" or "us" ones, and the factor for amounts."""
    return _TO[system].get(unit, (unit, 1))


def foreign_units(system: str) -> set[str]:
    return {*_TO[system], *_UNPAIRED[system]}
