"""Three teachers' jobs, each from start to end in a browser."""

import io
import re
import shutil
from collections import Counter

import docx
import pypdf
import pytest
from playwright.sync_api import expect, sync_playwright
from quizzes import canvas, moodle
from system import require

expect.set_options(timeout=120_000)


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    require(program, "Chromium: apt-get install chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser, server):
    """Opens the page as a new visitor. It may ask no other host, and throw no error."""
    faults, contexts = [], []

    def visit(**settings):
        contexts.append(browser.new_context(**{"locale": "en-US"} | settings))
        page = contexts[-1].new_page()
        page.set_default_timeout(120_000)
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("request", lambda request: server in request.url or faults.append(request.url))
        page.goto(server)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settle(page)


def settle(page):
    expect(page.locator("#work")).to_have_attribute("aria-busy", "false")


def texts(page):
    return page.locator("#problems .text").all_text_contents()


def downloaded(page, button):
    with page.expect_download() as download:
        press(page, button)
    return download.value.path()


def set_versions(page, label, count):
    page.get_by_label(label, exact=True).fill(str(count))
    page.keyboard.press("Tab")
    expect(page.locator("#tabs button")).to_have_count(count)


def test_a_third_grade_teacher_makes_fridays_sheet(visit):
    page = visit()
    page.locator("[name=grade]").select_option(label="Grade 3")
    page.locator("[name=skill]").select_option(label="Two-step problems with the four operations (3.OA.D.8)")
    page.get_by_label("Interests").fill("soccer, baking\nhorses")
    page.get_by_label("First names").fill("Zubeida\nThandiwe (she)\nOluwaseun")
    press(page, "Make problems")
    first = texts(page)
    assert len(first) == 8 and all(
        word in " ".join(first) for word in ("soccer", "horse", "Zubeida", "Thandiwe")
    )

    press(page, "Redo, problem 2")
    press(page, "Redo, problem 5")
    assert [old != new for old, new in zip(first, texts(page), strict=True)] == [
        i in (1, 4) for i in range(8)
    ]
    page.get_by_role("button", name="Edit, problem 1").click()
    page.get_by_label("Text").fill(edited := f"On Friday, <b>this</b> happened. {first[0]}")
    press(page, "Keep changes")
    expect(page.locator(".assurance")).to_have_text(["unchecked", *["constructed"] * 7])
    press(page, "Lock, problem 1")
    press(page, "Redo all unlocked")
    assert texts(page)[0] == edited and texts(page)[2] != first[2]
    press(page, "Undo")
    press(page, "Move up, problem 3")
    kept = texts(page)
    assert kept[1] == first[2]

    set_versions(page, "Versions", 3)
    page.get_by_label("Show answers").check()
    answers = []
    for letter in "ABC":
        press(page, f"Version {letter}")
        answers.append(page.locator(".key strong").all_text_contents())
    assert all(len(set(three)) == 3 for three in zip(*answers, strict=True))
    printed = [
        " ".join(p.extract_text().split()) for p in pypdf.PdfReader(downloaded(page, "Download")).pages
    ]
    assert "Name" in printed[0] and "<b>this</b>" in printed[0] and "Answer key · Version C" in printed[-1]

    saved, next_week = downloaded(page, "Save to reopen later"), visit()
    with next_week.expect_file_chooser() as chooser:
        next_week.get_by_role("button", name="Open a saved sheet").click()
    chooser.value.set_files(saved)
    expect(next_week.locator("#problems .text")).to_have_text(kept)
    expect(next_week.locator("#tabs button")).to_have_count(3)
    page.reload()
    expect(page.locator("#problems .text")).to_have_text(kept)
    expect(page.get_by_label("First names")).to_have_value(re.compile("Zubeida"))


def test_an_algebra_teacher_makes_a_quiz_with_pools(visit):
    page = visit()
    for place, (grade, skill, count) in enumerate(
        [("8", "8.EE.C.8c", 4), ("7", "7.RP.A.3", 3), ("9", "HSA-REI.B.4", 3)]
    ):
        if place:
            page.get_by_role("button", name="Add another skill").click()
        page.locator("[name=grade]").nth(place).select_option(grade)
        page.locator("[name=skill]").nth(place).select_option(skill)
        page.locator("[name=count]").nth(place).fill(str(count))
    press(page, "Make problems")
    set_versions(page, "Versions", 10)
    page.get_by_label("Show answers").check()
    keys = [text.replace(",", "") for text in page.locator(".key strong").all_text_contents()]
    for label, read in (("Moodle XML", moodle), ("Canvas (QTI)", canvas)):
        page.get_by_label("Format").select_option(label=label)
        questions = read(downloaded(page, "Download").read_bytes())
        assert list(Counter(question.pool for question in questions).values()) == [10] * 10
        assert [len(question.boxes) for question in questions[::10]] == [2] * 4 + [1] * 6
        for question, key in zip(questions[::10], keys, strict=True):
            typed = re.findall(r"\d+(?:\.\d+)?", key)
            assert question.accepts(*typed) and not question.accepts(*(number + "1" for number in typed))
        assert "Let x be" in questions[0].feedback and "Check" in questions[0].feedback


def test_a_chinese_teacher_makes_a_word_file_on_a_phone(visit):
    page = visit(locale="zh-CN", viewport={"width": 360, "height": 740})
    page.locator("[name=grade]").select_option(label="六年级")
    page.locator("[name=skill]").select_option(label="工程问题")
    page.locator("[name=count]").fill("10")
    page.get_by_label("情境").fill("修路，果园")
    press(page, "出题")
    page.get_by_label("显示答案").check()
    assert len(texts(page)) == 10 and all(re.search("单独|合作", text) for text in texts(page))
    assert all("综合算式" in key and "答：" in key for key in page.locator(".key").all_text_contents())
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.get_by_label("格式").select_option(label="Word")
    document = docx.Document(io.BytesIO(downloaded(page, "下载").read_bytes()))
    assert round(document.sections[0].page_width.mm) == 210 and "<m:f>" in document.element.xml
    assert sum(paragraph.text.startswith("答：") for paragraph in document.paragraphs) == 20

    page.get_by_label("输入算式").check()
    page.get_by_label("算式或方程").fill("（１２０－１５×６）÷５")
    expect(page.locator("#readings")).to_have_text("算式识别为：x = (120 − 15 × 6) ÷ 5")
    press(page, "出题")
    expect(page.locator(".key strong")).to_have_text(re.compile("答：.*6"))


def test_it_works_by_keyboard_and_typed_text_stays_text(visit):
    page = visit()
    page.get_by_label("Choose skills").focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Tab")
    page.keyboard.type("3*8+")
    expect(page.locator("#readings .bad")).to_have_count(1)
    page.keyboard.type("5")
    expect(page.locator("#readings")).to_have_text("I read this as: x = 3 × 8 + 5")
    for typed in ("1", "bakery", name := "<img src=x onerror=alert(1)> B", "", ""):
        page.keyboard.press("Tab")
        page.keyboard.type(typed)
    page.keyboard.press("Enter")
    expect(page.locator("#problems .text")).to_contain_text(name)
    expect(page.locator("img")).to_have_count(0)
    page.get_by_role("button", name="Redo, problem 1").focus()
    page.keyboard.press("Enter")
    settle(page)
    expect(page.get_by_role("button", name="Redo, problem 1")).to_be_focused()
    page.get_by_label("Versions", exact=True).fill("99")
    page.keyboard.press("Tab")
    expect(page.get_by_role("alert")).to_contain_text("1 to 26 versions")
