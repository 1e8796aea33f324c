"""Moodle XML, GIFT and Canvas QTI."""

import html
import re
from collections import Counter

import pytest
from quizzes import READERS, qti

from mathtale.classroom.export import export

TITLE = "Set #1 {a~b} <c> & d"
each_format = pytest.mark.parametrize("format", READERS)

# The children that QTI 1.2.1 allows, in their order, of the elements that we write.
QTI = {
    "questestinterop": "assessment ",
    "assessment": "(qtimetadata )*(section )+",
    "section": "(selection_ordering )?(item |section )*",
    "selection_ordering": "(selection )*",
    "selection": "(selection_number )?(selection_extension )?",
    "selection_extension": ".*",
    "item": "(itemmetadata )?(presentation )?(resprocessing )*(itemfeedback )*",
    "itemmetadata": "(qtimetadata )*",
    "qtimetadata": "(qtimetadatafield )+",
    "qtimetadatafield": "fieldlabel fieldentry ",
    "presentation": "(material |response_lid |response_str )+",
    "material": "(mattext )+",
    "response_lid|response_str": "(material )?(render_choice |render_fib )",
    "render_choice|render_fib": "(response_label )*",
    "response_label|flow_mat": "(material )*",
    "resprocessing": "outcomes (respcondition )+",
    "outcomes": "(decvar )+",
    "respcondition": "conditionvar (setvar )*(displayfeedback )*",
    "conditionvar|and|or": "(and |or |other |varequal |varlte |vargte )+",
    "itemfeedback": "(flow_mat )+",
}


def quiz(sheet, format, **options):
    return READERS[format](export(sheet, format, **options))


@each_format
def test_a_third_has_a_tolerance_and_a_product_has_none(sheet_of, format):
    third, product = quiz(sheet_of("3x=1", "6*9"), format)
    assert third.accepts("0.33") and third.accepts("0.3333") and not third.accepts("0.3")
    assert "rounded to two places" in third.text and "as a fraction" not in third.text
    assert product.accepts("54") and not product.accepts("54.001")
    assert "= 54" in product.feedback


@each_format
@pytest.mark.parametrize(
    ("equation", "right", "wrong"),
    [
        ("24/60*100", "40", "0.4"),
        ("x = 12/48*100%", "25", "0.25"),
        ("4+(-9)", "-5", "5"),
        ("x^2 = 50", "7.07", "7.1"),
        ("pi*5^2", "78.5", "25"),
        ("2 1/2 - 3/4", "1.75", "1.8"),
        ("3/8 + 1/4", "0.63", "0.6"),
        ("400*12", "4800", "4"),
        ("sqrt(x+5) = 4", "11", "4"),
    ],
)
def test_the_box_takes_the_number_that_the_question_asks_for(sheet_of, format, equation, right, wrong):
    (question,) = quiz(sheet_of(equation), format)
    assert question.accepts(right) and not question.accepts(wrong), question.text


@pytest.mark.parametrize("format", ["xml", "zip"])
def test_each_unknown_has_its_box(sheet_of, format):
    sheet = sheet_of("2x + 3y = 13.5; x + 2y = 8", topic=["tacos"])
    (question,) = quiz(sheet, format)
    typed = [{"x": "3", "y": "2.50"}[answer.name] for answer in sheet.questions[0].versions[0].answers]
    assert question.accepts(*typed) and not question.accepts(*reversed(typed))


def test_gift_asks_for_each_unknown_in_turn(sheet_of):
    first, second = quiz(sheet_of("x + y = 25; x - y = 7"), "gift")
    assert first.accepts("16") and second.accepts("9") and first.text != second.text


@each_format
def test_versions_are_pools(sheet_of, format):
    pools = Counter(question.pool for question in quiz(sheet_of("3*8+5", "80*25%", versions=4), format))
    assert list(pools.values()) == [4, 4]


@each_format
@pytest.mark.parametrize("choices", [False, True])
def test_text_stays_text(sheet_of, format, choices):
    sheet = sheet_of("2:3 = x:12", "x + y = 25; x - y = 7", "2*$4.50", title=TITLE, topic=["ratio"])
    added = " <b>{1:NM:=9} \\(a\\) $$b$$ [answer1] ~=#: &amp; //"
    for question in sheet.questions:
        question.versions[0].text += added
    questions = quiz(sheet, format, choices=choices)
    assert all(added in question.text for question in questions)
    assert "2:3" in questions[0].text and "$4.50" in questions[-1].text
    assert not re.search(r"\$\$|\$\d|\\\(|\{1:NM", export(sheet, "xml").decode())
    title = qti(export(sheet, "zip"))[0].get("title") if format == "zip" else html.unescape(questions[0].pool)
    assert title.endswith(TITLE)


def test_a_stroke_in_the_title_makes_no_category(sheet_of):
    assert quiz(sheet_of("3+4", title="Week 1/2"), "xml")[0].pool == "$course$/top/Week 1//2"


@each_format
@pytest.mark.parametrize(
    ("equation", "right", "mistakes"),
    [
        ("3*8+5", "29", {"19", "24", "39", "16"}),
        ("80*(1-25%)", "60", {"20", "100"}),
        ("x^2+3x-54=0", "6", {"9"}),
    ],
)
def test_wrong_options_come_from_mistakes(sheet_of, format, equation, right, mistakes):
    (question,) = quiz(sheet_of(equation), format, choices=True)
    options = {re.search(r"\d+", text)[0]: is_right for text, is_right in question.choices.items()}
    assert len(options) == 4 and [number for number in options if options[number]] == [right]
    assert len(mistakes & options.keys()) >= min(len(mistakes), 2)


def test_no_option_is_silly(sheet_of):
    sheet = sheet_of(skill="8.EE.C.8c, 3.OA.D.8, K.OA.A.2, HSA-REI.B.4", n=16)
    for question, made in zip(quiz(sheet, "xml", choices=True), sheet.questions, strict=True):
        assert (len(question.choices), sum(question.choices.values())) == (4, 1)
        if "$" not in made.versions[0].text:
            assert not re.search(r"-\d|\d[./]\d|\b0\b", " ".join(question.choices)), question


@pytest.mark.parametrize("choices", [False, True])
def test_qti_follows_its_content_models(sheet_of, choices):
    root = qti(export(sheet_of("3x=1", "x + y = 25; x - y = 7", versions=2), "zip", choices=choices))
    models = {name: model for names, model in QTI.items() for name in names.split("|")}
    for node in root.iter():
        assert re.fullmatch(models.get(node.tag, ""), "".join(f"{child.tag} " for child in node)), node.tag
    idents = [node.get("ident") for node in root.iter() if node.tag in ("assessment", "section", "item")]
    assert len(set(idents)) == len(idents)
    for item in root.iter("item"):
        shown = {node.get("linkrefid") for node in item.iter("displayfeedback")}
        assert shown == {node.get("ident") for node in item.iter("itemfeedback")}
