"""PDF, DOCX, HTML and CSV."""

import csv
import io
import re
import zipfile
from html.parser import HTMLParser

import docx
import pypdf
import pytest
import typst
from hypothesis import given, settings
from hypothesis import strategies as st
from system import require

from mathtale import MathtaleError
from mathtale.algebra.parsing import parse
from mathtale.algebra.printing import show
from mathtale.algebra.values import evaluate
from mathtale.classroom.export import export
from mathtale.classroom.notation import Stacked, runs, written

TITLE = '#panic("x") $a$ *b* <script>c</script> {{7*7}} &amp; ]] \\ "q"'
NAME = "<i>#x</i>$y$"


@pytest.fixture(scope="module")
def hostile(sheet_of):
    sheet = sheet_of("3*8+5", "2*$4.50", title=TITLE + "\x00\x1b", names=[f"A{NAME}"], topic=["bakery"])
    assert NAME in sheet.questions[0].versions[0].text
    return sheet


def pages(data):
    return [" ".join(page.extract_text().split()) for page in pypdf.PdfReader(io.BytesIO(data)).pages]


def test_text_stays_text_in_a_pdf(hostile):
    problems, key = pages(export(hostile, "pdf"))
    assert TITLE.replace(" ", "") in problems.replace(" ", "")
    assert NAME in problems and "$4.50" in problems and "Answer: $9" in key


def test_text_stays_text_in_word(hostile):
    text = "\n".join(p.text for p in docx.Document(io.BytesIO(export(hostile, "docx"))).paragraphs)
    assert TITLE in text and NAME in text and "$4.50" in text


def test_text_stays_text_in_html(hostile):
    tags, text, parser = set(), [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), text.append
    parser.feed(page := export(hostile, "html").decode())
    assert not tags & {"script", "i"} and "http" not in page
    assert TITLE in text and NAME in "".join(text) and "$4.50" in "".join(text)


def test_no_cell_is_a_formula(sheet_of):
    sheet = sheet_of("-3+x=5", "1/4+1/2", "3*8+5", names=["=cmd(1)"], topic=["@SUM(A1)"])
    sheet.questions[2].versions[0].text = "=1+1"
    rows = list(csv.reader(io.StringIO(export(sheet, "csv").decode("utf-8-sig"))))
    assert [rows[1][4], rows[1][7], rows[3][2]] == ["'-3 + x = 5", "'@SUM(A1)", "'=1+1"]
    assert not [cell for row in rows for cell in row if cell.startswith(("=", "+", "@"))]


@pytest.mark.parametrize(("paper", "size"), [("letter", (612, 792)), ("a4", (595, 842))])
def test_each_version_has_its_own_page_and_the_keys_come_last(sheet_of, paper, size):
    sheet = sheet_of("3*8+5", versions=2, paper=paper)
    data = export(sheet, "pdf")
    box = pypdf.PdfReader(io.BytesIO(data)).pages[0].mediabox
    assert (round(box.width), round(box.height)) == size
    a, b, key_a, key_b = pages(data)
    assert all("Name" in page and "Date" in page and "=" not in page for page in (a, b))
    assert "Version B" in b and "24 + 5 = 29" in key_a and "Answer key · Version B" in key_b
    assert pages(export(sheet, "pdf", pages="problems")) == [a, b]
    assert pages(export(sheet, "pdf", pages="key")) == [key_a, key_b]


def test_fractions_stand_upright(sheet_of):
    sheet = sheet_of("2 1/2 - 3/4")
    xml = (
        zipfile.ZipFile(io.BytesIO(export(sheet, "docx", pages="problems")))
        .read("word/document.xml")
        .decode()
    )
    assert re.search(r"<m:num><m:r><m:t>3</m:t></m:r></m:num><m:den><m:r><m:t>4<", xml) and "3/4" not in xml
    assert "/" not in pages(export(sheet, "pdf"))[0]
    assert 'class="fraction"' in export(sheet, "html").decode()


def test_an_edited_problems_key_says_so(sheet_of):
    sheet = sheet_of("3*8+5")
    assert "Edited" not in export(sheet, "html").decode()
    sheet.questions[0].versions[0].text += " Hurry!"
    assert "Edited" in export(sheet, "html").decode()


def test_a_chinese_pdf_is_readable(sheet_of):
    require(any("CJK" in name for name in typst.Fonts().families()), "a Chinese font: fonts-noto-cjk")
    problems, key = pages(export(sheet_of("3*8+5", topic=["面包店"]), "pdf"))
    assert "姓名" in problems and "答：" in key and "29" in key


def test_without_a_chinese_font_the_error_says_what_to_install(sheet_of, monkeypatch):
    monkeypatch.setattr(
        "mathtale.classroom.formats.pdf._fonts", lambda: typst.Fonts(include_system_fonts=False)
    )
    with pytest.raises(MathtaleError, match=r"Install a Chinese font.*fonts-noto-cjk"):
        export(sheet_of("3*8+5", topic=["面包店"]), "pdf")
    assert "29" in pages(export(sheet_of("3*8+5"), "pdf"))[1]


@pytest.mark.parametrize(
    ("step", "shown"),
    [
        ("3*8 = 24", "3 × 8 = 24"),
        ("24/3 = 8", "24 ÷ 3 = 8"),
        ("3/4 + 1/8 = 7/8", "3/4 + 1/8 = 7/8"),
        ("29/4 = 7 R 1", "29 ÷ 4 = 7 R 1"),
        ("x/3/4 = 2", "x ÷ 3 ÷ 4 = 2"),
        ("2*x^2 - 4 = 5*sqrt(2)", "2x² − 4 = 5√2"),
        ("4 + (-9) = -5", "4 + (−9) = −5"),
    ],
)
def test_steps_have_school_signs(step, shown):
    assert written(step, has_fractions=True) == shown


def test_runs():
    assert runs("2 1/2 cups, 8÷(3/4)") == ["2", Stacked("1", "2"), " cups, 8÷", Stacked("3", "4")]
    assert runs("(1/2)² on 1/2/2026") == ["(", Stacked("1", "2"), ")² on 1/2/2026"]


expressions = st.recursive(
    st.sampled_from(["2", "3", "8", "12", "0.5", "(-4)"]),
    lambda inner: (
        st.builds("({}{}{})".format, inner, st.sampled_from("+-*//"), inner) | inner.map("({}^2)".format)
    ),
    max_leaves=6,
)


@settings(max_examples=200, derandomize=True, database=None, deadline=None)
@given(expressions)
def test_printing_a_step_keeps_its_value(expression):
    try:
        node = parse(f"x = {expression}").equations[0].right
        value = evaluate(node)
    except MathtaleError:
        return
    pieces = runs(written(f"{show(node)} = 0", has_fractions=True).removesuffix(" = 0"))
    printed = "".join(
        piece if isinstance(piece, str) else f"({piece.top}/{piece.bottom})" for piece in pieces
    )
    assert evaluate(parse(f"x = {printed.replace('÷', '/')}").equations[0].right) == value
