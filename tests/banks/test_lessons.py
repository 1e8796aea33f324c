"""What a reader learns from, and the written bank."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from solve_bank import is_solved

from mathtale.algebra.equivalence import equivalent
from mathtale.algebra.parsing import parse
from mathtale.algebra.tree import Equation, Op, Slot, System, Var
from mathtale.banks.canonical import canonical
from mathtale.banks.lessons import NONSENSE, ODD, lesson, lessons
from mathtale.banks.masking import mask
from mathtale.banks.postfix import system_of
from mathtale.banks.questions import questions
from mathtale.banks.reading import read_bank
from mathtale.banks.spelled import in_digits

BANK = Path(__file__).parents[2] / "bank"


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("Twenty-four hens and one duck", "24 hens and one duck"),
        ("a hundred and five, or two thousand three hundred", "105, or 2300"),
        ("two thirds of it, a quarter of it, two quarters", "2/3 of it, 1/4 of it, 2 quarters"),
        ("two third graders often get ten percent", "2 third graders often get 10%"),
        ("有二十四个苹果，两个梨，一个桃", "有24个苹果，两个梨，一个桃"),
        ("五年级第三天画了十二个三角形", "五年级第三天画了12个三角形"),
        ("用去五分之二，增产二成，打七五折，占百分之三十", "用去 2/5 ，增产20%，打75%折，占30%"),
        ("打8折，打8.5折，打75折，打0.9出售，用0.8元", "打80%折，打85%折，打75%折，打90%折出售，用0.8元"),
        ("有三四个，重五千克", "有三四个，重5千克"),
    ],
)
def test_spelled_numbers(text, plain):
    assert in_digits(text) == plain


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Mr. Li has $2.50. How much is that? Show your work.", 1),
        ("Bo has 3 pens and gets 2. Find the total.", 1),
        ("Bo has 3 pens. He gets 2.", 0),
        ("How many has Bo? How many has Al?", 2),
        ("一本书有240页，看了90页，求剩下的页数。", 1),
        ("一本书有240页，看了90页。", 0),
        ("甲数是36，比乙数多4，乙数=．", 1),
    ],
)
def test_questions(text, count):
    assert len(questions(text)) == count


@pytest.mark.parametrize(
    "spellings",
    [
        ["N0 - N1 - N2", "N0 - (N2 + N1)", "x + N1 + N2 = N0", "N0 - x = N1 + N2"],
        ["N0*N2/N1", "N2/(N1/N0)", "N0/N1*N2"],
        ["N0/2", "0.5*N0", "N0*(1/2)"],
        ["x + y = N0; N1*x + N2*y = N3", "N3 = a*N2 + N1*b; b + a = N0"],
        ["x = N0*y; x + y = N1", "N0*x = y; N1 = x + y"],
    ],
)
def test_the_spellings_of_an_equation_are_one_lesson(spellings):
    assert len({canonical(parse(text)) for text in spellings}) == 1


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.permutations(range(4)), st.lists(st.sampled_from("+-*/"), min_size=3, max_size=3), st.integers(0, 2)
)
def test_the_one_spelling_is_the_same_mathematics(order, ops, first):
    nodes = [Slot(f"N{i}") for i in order]
    for op in ops:
        at = min(first, len(nodes) - 2)
        nodes[at : at + 2] = [Op(op, *nodes[at : at + 2])]
    system = System((Equation(Var("x"), nodes[0]),))
    assert equivalent(system_of(canonical(system)), system)


def test_a_lesson_masks_the_number_words_that_the_equation_does_not_use():
    found = lesson(mask("Two friends have 9 figs and eat four. How many are left?", parse("9 - 4")))
    assert (found.numbers, found.equation) == (("2", "9", "4"), ("N1", "N2", "-"))


def test_an_odd_text_keeps_its_equation_in_the_one_spelling():
    plain = mask("Bo eats 4 bikes and has 9 left. How many did he have?", parse("x - 4 = 9"))
    assert lesson(replace(plain, equation=(*plain.equation, ODD))).equation == ("N0", "N1", "+", ODD)


def test_spoiled_texts_differ_from_every_good_one_and_have_no_equation():
    found = lessons(read_bank(Path("sample"), topic_words=3).train, seed=1)
    bad = {e.words for e in found if e.equation == (NONSENSE,)}
    assert len(bad) > 10 and not bad & {e.words for e in found if e.equation != (NONSENSE,)}


@pytest.mark.parametrize(
    "file",
    sorted(set(BANK.glob("*/*.tsv")) - set(BANK.glob("judged/*"))),
    ids=lambda file: f"{file.parent.name}-{file.stem}",
)
def test_each_written_problem_has_a_blind_answer_that_its_equation_gives(file):
    rows = [line.split("\t") for line in file.read_text(encoding="utf-8").splitlines()[1:]]
    assert len(rows) > 500
    assert [text for equation, _, text, answer in rows if not is_solved(equation, text, answer)] == []
