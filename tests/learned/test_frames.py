"""Frames, and what fills them."""

from itertools import islice
from random import Random

import pytest
import shipped_banks
from msgspec.structs import replace

from mathtale.algebra.parsing import parse
from mathtale.algebra.solving import solve
from mathtale.banks.example import Example
from mathtale.banks.tokens import tokenize
from mathtale.generator import Settings
from mathtale.learned.filling import Filling
from mathtale.learned.frames import CASTS, SIGNS, Frame, frames_in, requests
from mathtale.learned.props import Props
from mathtale.learned.trained import Trained
from mathtale.runtime import shipped


def frame(equation, *numbers):
    return Frame.of(Example(tuple(equation.split()), ("ⓣ",), numbers=numbers))


@pytest.mark.parametrize(
    ("known", "typed", "numbers"),
    [
        (frame("N0 N1 * N2 +", "2", "3", "4"), "5 + 3*8", {("3", "8", "5"), ("8", "3", "5")}),
        (frame("N1 N0 -", "2", "3"), "9 - 4", {("4", "9")}),
        (frame("x N0 - N1 =", "2", "3"), "12 = n - 7", {("7", "12")}),
        (frame("x N0 - N1 =", "2", "3"), "7 - x = 2", set()),
        (frame("N0 N0 N1 + +", "2", "3"), "9 + (9 + 4)", {("9", "4")}),
        (frame("N0 N0 N1 + +", "2", "3"), "9 + (8 + 4)", set()),
        (frame("N0 1 N1 - *", "2", "1/3"), "240*(1 - 3/8)", {("240", "3/8")}),
        (frame("N0 N1 *", "2", "10%"), "25% * 80", {("80", "25%")}),
        (frame("N0 N1 *", "2", "10%"), "25 * 80", set()),
        (frame("x y + N0 = x y - N1 =", "9", "3"), "a - b = 7; b + a = 25", {("25", "7")}),
        (frame("x y + N0 = x y - N1 =", "9", "3"), "a - a = 0; a + a = 26", set()),
    ],
)
def test_a_frame_fits_an_equation_however_it_is_turned(known, typed, numbers):
    assert {request.numbers for request in requests([known], parse(typed))} == numbers


def test_the_order_with_the_frames_own_sizes_is_nearest():
    found = requests([frame("N0 N1 *", "4", "150")], parse("300*2"))
    assert min(found, key=found.get).numbers == ("2", "300")


def test_the_unknowns_keep_their_order_if_they_can():
    known = frame("x y + N0 = N1 x * N2 y * + N3 =", "9", "3", "2", "22")
    found = requests([known], parse("a + b = 8; 5a + 4b = 35"))
    assert sorted(found, key=found.get)[0].numbers == ("8", "5", "4", "35") and len(set(found.values())) == 2


def filling(*numbers, cast="ⓣ", is_whole=True):
    words = {"ⓣ": "figs", "ⓐ": "Bo", "ⓤ": "pounds"}
    ranges = {"price": (1, 3), "amount": (0, 50)}
    return Filling(Example((), (cast,), numbers=numbers), words, {"ⓣ": "fig"}, ranges, is_whole, 0)


@pytest.mark.parametrize(
    ("own", "text", "suits"),
    [
        (filling("3"), "ⓐ has N0 ⓣ. how many?", True),
        (filling("3"), "ⓐ has N0 ⓖ of ⓣ. how many?", False),
        (filling("3", cast="ⓦ"), "ⓐ sells N0 ⓣ. how many?", False),
        (filling("2.5", cast="$"), "the ⓣ cost $N0. how much?", True),
        (filling("2.5", cast="$"), "ⓐ buys N0 ⓣ for $. how much?", False),
        (filling("7", cast="ⓤ", is_whole=False), "ⓐ has N0 ⓤ of ⓣ. how many ⓤ?", True),
        (filling("7", cast="ⓤ", is_whole=False), "ⓐ has N0 ⓤ of ⓣ. how many bags?", False),
    ],
)
def test_which_texts_take_a_filling(own, text, suits):
    assert own.suits(tokenize(text)) is suits


def test_a_number_out_of_its_range_is_a_strain():
    tokens = tokenize("ⓐ buys N0 ⓣ at $N1 each.")
    assert [filling(*pair).strain(tokens) for pair in (("9", "2"), ("2", "9"), ("900", "9"))] == [0, 1, 2]


@pytest.mark.parametrize(
    "text",
    [
        "small ones hold N0 and large ones hold N1.",
        "there are N1 in each large group and N0 in each small one.",
        "some at the full price of $N1 and the rest on sale for $N0.",
    ],
)
def test_the_smaller_of_a_pair_must_be_smaller(text):
    tokens = tokenize(f"{text} how many ⓣ?")
    assert [filling(*pair).suits(tokens) for pair in (("5", "8"), ("8", "5"))] == [True, False]


def test_two_counts_need_a_number_that_is_not_money():
    own = filling("9", "3", cast="$")
    own = own._replace(request=replace(own.request, equation=tokenize("x y + N0 = x y - N1 =")))
    asked = ["how many ⓣ does each buy?", "how much does each spend on ⓣ?"]
    assert [own.suits(tokenize(f"two pay $N0, one $N1 more. {end}")) for end in asked] == [False, True]


def test_one_thing_is_singular():
    tokens, words = filling("1", "4").spelling(tokenize("N0 more ⓣ and N1 ⓣ"))
    assert [words.get(token, token) for token in tokens] == ["N0", "more", "fig", "and", "N1", "figs"]


def fillings(equation, *topics, lang="en"):
    retrieval = Settings.checked(n=1, seed=1, model="composer", memory=None).retrieval(topics, lang)
    props, system = Props(frames_in(shipped.WRITERS["dmr"][lang]), retrieval), parse(equation)
    return list(islice(props.fillings(system, solve(system)[-1], None, Random(1)), 30))


def test_fillings_suit_the_topic_and_the_numbers():
    about = [" ".join(each.words.values()) for each in fillings("3*8+5", "bakery")]
    assert sum("baker" in words.lower() for words in about) > 24
    assert {each.request.topics[0] for each in fillings("7/2", "pets")} <= {CASTS["goods"], CASTS["stuff"]}
    assert {each.request.topics[0] for each in fillings("$2.50*4", "pets")} == {CASTS["goods"]}
    assert {(each.words["ⓐ"], each.words["ⓗ"]) for each in fillings("9-4", "Aaliyah")} == {("Aaliyah", "she")}
    assert all(each.words.get("ⓜ") or each.words["ⓤ"] for each in fillings("45-18", "铅笔", lang="zh"))
    assert {each.request.topics[0] for each in fillings("7/12", "pets")} == {CASTS["stuff"]}
    assert fillings("2^5", "pets") == []


@pytest.mark.parametrize(("topic", "noun"), [("park ranger", "rangers"), ("Animal Crossing", "points")])
def test_people_and_scores_are_not_owned(topic, noun):
    owned = [each.words["ⓣ"] for each in fillings("17-6", topic) if each.request.topics[0] == CASTS["things"]]
    assert owned and not any(noun in word for word in owned)


def test_an_article_suits_the_word_that_is_filled_in():
    own = filling("3")._replace(words={"ⓣ": "apples", "ⓞ": "urn"})
    text = Trained(shipped.WRITERS["dmr"]["en"]).text(tokenize("a ⓞ has N0 ⓣ."), own.request, own)
    assert text == "An urn has 3 apples."


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_each_frame_has_a_sign_for_each_of_its_placeholders(lang):
    examples = shipped_banks.frames(lang).train
    assert len(examples) > 1500 and not any("{" in e.words for e in examples)
    assert all((SIGNS["where"] in e.words) == (e.topics[0] == CASTS["crowd"]) for e in examples)
