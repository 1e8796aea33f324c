"""The units that a scenario may name."""

from typing import NamedTuple


class Unit(NamedTuple):
    dimension: str
    plural: str


UNITS = {
    "gram": Unit("mass", "grams"),
    "kilogram": Unit("mass", "kilograms"),
    "ton": Unit("mass", "tons"),
    "ounce": Unit("mass", "ounces"),
    "pound": Unit("mass", "pounds"),
    "milliliter": Unit("capacity", "milliliters"),
    "liter": Unit("capacity", "liters"),
    "cup": Unit("capacity", "cups"),
    "gallon": Unit("capacity", "gallons"),
    "centimeter": Unit("length", "centimeters"),
    "meter": Unit("length", "meters"),
    "kilometer": Unit("length", "kilometers"),
    "inch": Unit("length", "inches"),
    "foot": Unit("length", "feet"),
    "yard": Unit("length", "yards"),
    "mile": Unit("length", "miles"),
    "square meter": Unit("area", "square meters"),
    "square foot": Unit("area", "square feet"),
    "acre": Unit("area", "acres"),
    "hectare": Unit("area", "hectares"),
    "second": Unit("time", "seconds"),
    "minute": Unit("time", "minutes"),
    "hour": Unit("time", "hours"),
    "dollar": Unit("money", "dollars"),
    "degree Celsius": Unit("temperature", "degrees Celsius"),
    "degree Fahrenheit": Unit("temperature", "degrees Fahrenheit"),
    "point": Unit("score", "points"),
}
