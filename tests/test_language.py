from fractions import Fraction

import pytest

from mathtale.language import english
from mathtale.language.numbers import Numeral, digits, dollars
from mathtale.language.shortening import Shortener, short_name
from mathtale.language.words import fix_articles, noun, participle, third_person

CLASSES = {"ice cream": "food", "fairy tale": "show", "hot dog": "dish", "dog": "pet"}
CLASSES |= dict.fromkeys(("car mechanic", "mechanic"), "occupation")


@pytest.mark.parametrize(
    ("numeral", "text"),
    [
        (Numeral(Fraction(1200)), "1,200"),
        (Numeral(Fraction("2.5")), "2.5"),
        (Numeral(Fraction(11, 4), "fraction"), "2 3/4"),
        (Numeral(Fraction(1, 3)), "1/3"),
        (Numeral(Fraction(1, 4), "fraction", "2/8"), "2/8"),
        (Numeral(Fraction("0.125"), "percent"), "12.5%"),
    ],
)
def test_numbers_are_printed_as_in_a_textbook(numeral, text):
    assert digits(numeral) == text


@pytest.mark.parametrize(("value", "text"), [("4.5", "$4.50"), ("12", "$12"), ("-1234.5", "-$1,234.50")])
def test_money(value, text):
    assert dollars(Fraction(value)) == text


@pytest.mark.parametrize(
    ("value", "word", "form", "text"),
    [
        ("1", noun("knife/knives"), "", "1 knife"),
        ("6", noun("knife/knives"), "", "6 knives"),
        ("2", noun("box"), "more", "2 more boxes"),
        ("5", noun("rice", "kilogram"), "", "5 kilograms of rice"),
        ("0.5", noun("rice", "kilogram"), "fewer", "0.5 kilograms less rice"),
        ("1", noun("rope", "foot"), "short", "1 foot"),
        ("2", noun("cat"), "times", "twice"),
    ],
)
def test_amounts(value, word, form, text):
    assert english.AMOUNT_FORMS[form](Numeral(Fraction(value)), word) == text


@pytest.mark.parametrize(
    "text",
    ["an axolotl", "a unicorn", "an hour", "an $80 kite", "an 11-inch pan", "a 110 g bar", "an NBA card"],
)
def test_articles(text):
    assert fix_articles("a " + text.partition(" ")[2]) == fix_articles("an " + text.partition(" ")[2]) == text


@pytest.mark.parametrize(
    ("verb", "does", "done"),
    [
        ("carry", "carries", "carried"),
        ("wrap", "wraps", "wrapped"),
        ("bake", "bakes", "baked"),
        ("put together", "puts together", "put together"),
        ("do", "does", "done"),
        ("play", "plays", "played"),
        ("let out", "lets out", "let out"),
        ("leave", "leaves", "left"),
        ("freeze", "freezes", "frozen"),
        ("transfer", "transfers", "transferred"),
    ],
)
def test_verb_forms(verb, does, done):
    assert (third_person(verb), participle(verb)) == (does, done)


@pytest.mark.parametrize(
    ("topic", "phrase", "short"),
    [
        ("owl", "owl sticker", "stickers"),
        ("owl", "book about owls/books about owls", "books"),
        ("Lord of the Rings", "Lord of the Rings pin", "pins"),
        ("ice", "ice cream", "ice creams"),
        ("fairy", "fairy tale ball", "fairy tale balls"),
        ("owl", "snack bar", "snack bars"),
        ("sock", "pair of socks/pairs of socks", "pairs of socks"),
        ("temperature", "temperature of a sample/temperatures of a sample", "temperatures"),
        ("owl", "car mechanic", "mechanics"),
        ("owl", "hot dog", "hot dogs"),
        ("fidget toy", "fidget toy", "fidget toys"),
    ],
)
def test_a_second_mention_drops_only_what_can_be_spared(topic, phrase, short):
    shortener = Shortener([noun(topic)], CLASSES.get)
    assert shortener.noun(noun(phrase)).plural == short


def test_short_names_stay_apart():
    names = ["the Main Street chess club", "the Oak Street chess club"]
    assert [short_name(name, names) for name in names] == ["the Main Street club", "the Oak Street club"]
    assert short_name("the red train", ["the red train", "the blue train"]) == "the red train"
