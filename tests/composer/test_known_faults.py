"""Kinds of fault that word problem generators are known for."""

import re
from fractions import Fraction

import pytest

import mathtale
from mathtale.composer.english.narrator import _PLAIN_FACT


def stories(equation, topic=None, n=12, seed=1):
    problems = mathtale.generate(equation, topic=topic, n=n, seed=seed)
    assert [problem.style for problem in problems] == ["story"] * n
    return problems


def texts(*args, **kwargs):
    return " ".join(problem.text for problem in stories(*args, **kwargs))


@pytest.mark.parametrize(
    ("one", "many", "wrong"),
    [("knife", "knives", "knifes"), ("sheep", "sheep", "sheeps"), ("mouse", "mice", "mouses")],
)
def test_irregular_plurals_agree(one, many, wrong):
    text = texts("1+6", one)
    assert re.search(rf"\b1 (\w+ )?{one}\b", text)
    assert re.search(rf"\b6 (\w+ )?{many}\b", text)
    assert not re.search(rf"\b{wrong}\b|are 1 |is 6 (?!more than)", text)
    assert one == many or not re.search(rf"\b1 {many}\b|\b6 {one}\b(?! \w+s\b)", text)


def test_a_mass_noun_is_measured():
    text = texts("(48-12)/4", "rice")
    assert re.search(r"\d+ \w+ of (\w+ )?rice", text)
    assert not re.search(r"rices|\d rice\b(?! \w+s\b)|how many rice\b(?! \w+s\b)", text)


def test_times_as_many_is_never_times_more():
    text = texts("3*14", n=40)
    assert "times as many" in text
    assert not re.search("times (more|fewer|less)", text)


def test_brackets_make_another_story():
    with_brackets, without = stories("4*(x+5)=48"), stories("4*x+5=49")
    assert {p.answers[0].exact for p in with_brackets} == {"7"}
    assert {p.answers[0].exact for p in without} == {"11"}
    assert not {p.structure for p in with_brackets} & {p.structure for p in without}


def test_no_pencil_costs_900_dollars():
    assert not re.search(
        r"(?<!cases of )pencils? (costs?|at|for|sells for) \$(40|900)", texts("40*900", "pencil")
    )


def test_no_fewer_than_no_birds():
    for problem in stories("5-9", "birds", n=6):
        assert problem.answers[0].exact == "-4"
        assert problem.answers[0].unit in (
            "dollar",
            "point",
            "meter",
            "foot",
            "degree Celsius",
            "degree Fahrenheit",
        )


def test_no_half_child():
    assert not any("child" in (problem.answers[0].unit or "") for problem in stories("7/2", "children"))


def test_an_answer_may_be_zero():
    assert {problem.answer.lstrip("$")[0] for problem in stories("6*x+6=6", n=4)} == {"0"}


def test_equal_numbers_take_several_roles():
    counts = {len(re.findall(r"\b4\b", problem.text)) for problem in stories("4*4+4", n=20)}
    assert 3 in counts
    assert counts <= {2, 3}


@pytest.mark.parametrize("equation", ["6+6", "31+31", "5+9+5", "50-7-7", "2*3+4*5+2*3"])
def test_a_purchase_told_once_is_not_paid_twice(equation):
    repeated = {"6+6": "6", "31+31": "31", "5+9+5": "5", "50-7-7": "7", "2*3+4*5+2*3": "3"}[equation]
    for problem in stories(equation, "bookstore", n=20):
        if set(re.findall(r"[\w-]+", problem.structure)) <= {
            "bill",
            "spend",
            "price",
            "change",
            "two-prices",
        }:
            assert len(re.findall(rf"\b{repeated}\b", problem.text)) == 2, problem.text


def test_decimals_are_exact():
    assert {problem.answers[0].exact for problem in stories("0.1+0.2")} == {"3/10"}
    assert all(re.match(r"\$?0\.30?\b", problem.answer) for problem in stories("0.1+0.2"))


def test_money_is_never_rounded_silently():
    for problem in stories("$2.01/2", "friends"):
        assert problem.answers[0].exact == "201/200"
        is_exact = "1.005" in problem.answer and "$" not in problem.answer
        assert is_exact or ("Round to" in problem.text and problem.answer.startswith("about"))


def test_only_a_percent_is_rounded_as_a_percent():
    for problem in stories("10/(1-30%)", n=20):
        assert "of a percent" not in problem.text


def test_a_negative_change_has_natural_words_and_brackets():
    for problem in stories("4+(-9)", "temperature", n=2):
        assert re.search("falls|drops|changes|decreases|goes down", problem.text)
        assert problem.steps[-1].equation == "4 + (-9) = -5"


def test_seeds_are_unrelated_and_nothing_repeats():
    first, second = ({problem.text for problem in stories("3*8+5", n=20, seed=seed)} for seed in (1, 2))
    assert len(first) == len(second) == 20
    assert not first & second


def test_nobody_gives_away_more_than_they_have():
    for problem in stories("5-8+10", "marbles"):
        if problem.answers[0].unit not in ("dollar", "point"):
            assert all(Fraction(step.equation.rpartition("= ")[2]) >= 0 for step in problem.steps)


def test_a_fraction_of_countable_things_is_whole():
    for problem in stories("250*25% - 250*15%", "paintings"):
        assert not re.search(r"250 (\w+ )?paintings", problem.text)


def test_groups_belong_to_their_own_crowd(tmp_path):
    crowd = '[[scene.crowds]]\nnoun = "{}"\nwhere = "on Zorb"\namount = [2, 90]\n'
    groups = 'groups = [{{ noun = "{}", holds = [2, 20] }}]\n'
    pairs = [("blip", "pod"), ("flub", "herd")]
    body = "".join(crowd.format(noun) + groups.format(group) for noun, group in pairs)
    (tmp_path / "zorb.toml").write_text(f'format = 1\nname = "zorb"\n[[scene]]\n{body}')
    problems = mathtale.generate("24/4", topic="zorb", n=8, seed=1, memory=tmp_path)
    found = {
        (noun, group)
        for p in problems
        for noun, _ in pairs
        for _, group in pairs
        if noun in p.text and group in p.text
    }
    assert found == set(pairs)


def test_a_question_fits_only_one_arrival():
    assert not any(problem.structure == "join(join)" for problem in stories("11 + x + 16 = 44", "bus", n=20))


def test_one_persons_bags_say_nothing_about_anothers():
    for problem in stories("x*6 + 14*6 = 120", "apples", n=25):
        if (
            problem.structure == "put-together(equal-groups,equal-groups)"
            and len(re.findall(r"\b6\b", problem.text)) == 1
        ):
            assert re.search(r"Each \w+ holds 6|There are 6", problem.text), problem.text


def test_twice_as_many_is_said():
    assert "twice as many" in texts("2*14", "apples", n=20)


def test_a_business_whose_name_ends_in_s_takes_only_an_apostrophe(tmp_path):
    scene = 'actor = "shop"\nnames = ["Top Toys", "Best Bikes", "Good Games"]\n'
    task = 'tasks = [{ verb = "sell", noun = "zorb", per = "day", rate = [2, 900], span = [2, 9] }]'
    (tmp_path / "zorb.toml").write_text(f'format = 1\nname = "zorb"\n[[scene]]\n{scene}{task}')
    text = " ".join(p.text for p in mathtale.generate("600*20%", topic="zorb", n=20, seed=1, memory=tmp_path))
    assert "s' " in text and "s's" not in text


def test_a_question_names_one_of_two_people_with_the_same_pronoun():
    both = [
        p.text
        for p in stories("47-41+20", "Leo, Marco, muffins", n=30)
        if "Leo" in p.text and "Marco" in p.text
    ]
    assert both and not [text for text in both if re.search(r"\bdoes he\b[^.]*\?", text)]


def test_an_activity_is_not_taken_for_its_last_word():
    problems = mathtale.generate("(100 + x)*(600 - 5*x) = 60375", topic="moving house", n=3, seed=1)
    assert not any("moving houses" in problem.text for problem in problems)


def test_one_kind_of_shop_does_not_sell_anothers_goods():
    assert not re.search(r"Diwali|diya", texts("24*35+60", "sandwich shop", n=20))


def test_a_pupil_gets_most_of_a_quiz_right():
    structures = [
        {p.structure for p in mathtale.generate(f"x+y=20; 5x-y={score}", topic="quiz, owls", n=8, seed=1)}
        for score in (82, 10)
    ]
    assert ["quiz" in found for found in structures] == [True, False]


@pytest.mark.parametrize("equation", ["sqrt(3^2+4^2)", "2-(-6)+3/3", "x = sqrt(13^2-5^2)"])
def test_arithmetic_is_never_told_as_algebra_with_the_same_answer(equation):
    for problem in mathtale.generate(equation, n=3, seed=1):
        assert not any("x" in step.equation for step in problem.steps), problem.text


def test_a_day_that_only_serves_for_comparing_is_not_left_out_of_a_total():
    for problem in mathtale.generate("168/((1-3/8*(1/3))*(1-1/5))", topic="factory", n=10, seed=1):
        assert "part-of-the-rest(part-of-a-part" not in problem.structure


@pytest.mark.parametrize(("topic", "lang", "asks"), [("homework", "en", "so far?"), ("修路", "zh", "一部分")])
def test_work_so_far_is_not_asked_for_after_more_was_done(topic, lang, asks):
    problems = mathtale.generate("101-x-14=78", topic=topic, lang=lang, n=60, seed=1)
    assert not [p.text for p in problems if "left-after-more" in p.structure and asks in p.text]


def test_only_a_plain_fact_can_become_part_of_a_list():
    assert _PLAIN_FACT.fullmatch(" buys a stove for $65.")
    assert not _PLAIN_FACT.fullmatch(" picks out a stove that costs $65, and buys it.")
