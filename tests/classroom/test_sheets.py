"""Making, changing and storing a sheet."""

import json
import re
from fractions import Fraction
from pathlib import Path

import pytest

from mathtale import MathtaleError
from mathtale.algebra.parsing import parse
from mathtale.algebra.solving import solve
from mathtale.classroom.making import redo, with_versions
from mathtale.classroom.notices import notices
from mathtale.classroom.sheet import dump, load
from mathtale.generator import MODEL, Settings

STORED = Path(__file__).parents[1] / "stored" / "sheet-format-1.json"
SETTINGS = Settings.checked(n=1, seed=5, model=MODEL, memory=None)


def shape(equation):
    return re.sub(r"[\d.]+", "N", equation)


def texts(sheet):
    return [[item.text for item in question.versions] for question in sheet.questions]


def test_twins_are_alike_and_have_other_answers(sheet_of):
    sheet = sheet_of(skill="3.OA.D.8", n=8, versions=3)
    for first, *twins in (question.versions for question in sheet.questions):
        assert len({item.answers[0].exact for item in (first, *twins)}) == 3
        for twin in twins:
            assert (shape(twin.equation), twin.structure) == (shape(first.equation), first.structure)
            assert 1 / 3 < Fraction(twin.answers[0].exact) / Fraction(first.answers[0].exact) < 3


@pytest.mark.parametrize(
    "equation",
    [
        "x+y=120; 8x+5y=780",
        "x^2+3x-54=0",
        "80*(1-25%)",
        "(48-12)/4",
        "x^2=6^2+8^2",
        "1/(1/10+1/15)",
        "2x+3=5x-12",
    ],
)
def test_twins_of_a_typed_equation_have_tidy_answers_that_solve_them(sheet_of, equation):
    (question,) = sheet_of(equation, versions=4).questions
    assert len({item.answers[0].exact for item in question.versions}) == 4
    for item in question.versions:
        assert (shape(item.equation), item.style) == (shape(question.versions[0].equation), "story")
        assert {name: int(value) for name, value in item.solution.items()} in solve(parse(item.equation))


def test_a_twin_keeps_the_numbers_that_the_story_only_assumes(sheet_of):
    circle, rocket = sheet_of("3.14*5^2", "64t + 80 = 16t^2", versions=3).questions
    assert all(re.fullmatch(r"x = 3\.14\*\d+\^2", item.equation) for item in circle.versions)
    assert all(item.equation.endswith("= 16*t^2") for item in rocket.versions)


def test_two_seeds_give_unrelated_sheets_with_no_story_twice(sheet_of):
    one, other = (sheet_of(skill="1.OA.A.1", n=15, seed=seed, topic=["bakery"]) for seed in (1, 2))
    assert not {row[0] for row in texts(one)} & {row[0] for row in texts(other)}
    for sheet in (one, other):
        assert len({question.versions[0].origin.signature[0] for question in sheet.questions}) == 15
    assert dump(one) == dump(sheet_of(skill="1.OA.A.1", n=15, seed=1, topic=["bakery"]))


def test_what_falls_short_is_said(sheet_of):
    sheet = sheet_of("1+1", "sqrt(x+5) = 4", topic=["beer"], versions=2)
    said = " ".join(notices(sheet, "en"))
    assert '"beer"' in said and "problem 2, so it is a number puzzle" in said and "share an answer" in said
    assert notices(sheet_of("3*8+5", topic=["bakery"], versions=2), "en") == []


def test_redo_changes_only_what_it_is_asked_to(sheet_of):
    sheet = sheet_of(skill="3.OA.A.3", n=3, versions=2)
    sheet.questions[2].locked = True
    before, after = texts(sheet), texts(redo(sheet, [0, 2], 0, None, SETTINGS))
    assert after[1:] == before[1:] and not set(after[0]) & set(before[0])
    after = texts(redo(sheet, [1], 1, None, SETTINGS))
    assert after[1][0] == before[1][0] and after[1][1] != before[1][1]
    assert redo(sheet, [0], 0, "12*3", SETTINGS).questions[0].versions[0].solution == {"x": "36"}
    assert texts(sheet) == before


def test_more_versions_keep_the_ones_there_are(sheet_of):
    sheet = sheet_of("3*8+5", versions=2)
    assert texts(with_versions(sheet, 4, SETTINGS))[0][:2] == texts(sheet)[0]
    assert texts(with_versions(sheet, 1, SETTINGS))[0] == texts(sheet)[0][:1]


def test_a_sheet_of_the_first_format_opens_whole_and_can_grow():
    stored = json.loads(STORED.read_bytes())
    sheet = load(STORED.read_bytes())
    assert json.loads(dump(sheet)) == stored
    assert [q.versions[0].assurance for q in sheet.questions] == ["constructed", "unchecked", "constructed"]
    assert with_versions(sheet, 3, SETTINGS).count == 3


def test_accents_saved_as_separate_marks_are_joined():
    stored = json.loads(STORED.read_bytes())
    stored["questions"][0]["versions"][0]["text"] = "Jose\u0301 has 3 bags."
    assert load(json.dumps(stored)).questions[0].versions[0].text == "Jos\u00e9 has 3 bags."


@pytest.mark.parametrize("field", ["text", "equation"])
def test_an_edited_problem_is_no_longer_constructed(field):
    stored = json.loads(STORED.read_bytes())
    stored["questions"][0]["versions"][0][field] += " 1"
    assert [item.assurance for item in load(json.dumps(stored)).questions[0].versions] == [
        "unchecked",
        "constructed",
    ]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda sheet: sheet.update(mathtale_sheet=2), "newer mathtale"),
        (lambda sheet: sheet.pop("mathtale_sheet"), "no sheet that mathtale saved"),
        (lambda sheet: sheet["questions"][0]["versions"].pop(), "same number of versions"),
        (
            lambda sheet: sheet["questions"][0]["versions"][0].update(text=7),
            "questions\\[0\\].versions\\[0\\].text",
        ),
        (lambda sheet: sheet.update(questions=sheet["questions"] * 40), "length <= 100"),
    ],
)
def test_a_damaged_sheet_is_refused_with_its_cause(change, cause):
    stored = json.loads(STORED.read_bytes())
    change(stored)
    with pytest.raises(MathtaleError, match=cause):
        load(json.dumps(stored))


def test_bar_models_add_up(sheet_of):
    sheet = sheet_of(skill="1.OA.A.1, 3.OA.A.3, 3.OA.D.8, 4.OA.A.2", n=24)
    drawn = [question.versions[0] for question in sheet.questions if question.versions[0].bars]
    assert len(drawn) >= 20
    for item in drawn:
        value = {"?": item.answers[0].exact}
        assert any("?" in (b.total, *(s.text[-1:] for s in b.segments)) for bars in item.bars for b in bars)
        for bar in (bar for bars in item.bars for bar in bars if bar.total):
            parts = [value.get(segment.text, segment.text) for segment in bar.segments]
            if "…" in "".join(parts):
                count = parts[2].removeprefix("… × ")
                parts = parts[:1] * int(value.get(count, count))
            assert sum(map(Fraction, parts)) == Fraction(value.get(bar.total, bar.total)), item.text


def test_the_command_writes_every_format_and_reopens_its_sheet(run, tmp_path):
    paths = [
        tmp_path / f"a.{ending}" for ending in ("PDF", "docx", "html", "xml", "gift", "zip", "csv", "json")
    ]
    flags = [word for path in paths for word in ("-o", path)]
    assert run("worksheet", "--grade", "2", "-n", "3", "--versions", "2", "--seed", "1", *flags).status == 0
    assert sorted(tmp_path.iterdir()) == sorted(paths)
    assert run("worksheet", "--from", paths[-1], "-o", tmp_path / "b.html").status == 0
    assert (tmp_path / "b.html").read_bytes() == paths[2].read_bytes()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_sheet_that_an_editor_saved_again_opens(run, tmp_path, encoding):
    (tmp_path / "a.json").write_text(STORED.read_text(encoding="utf-8"), encoding=encoding, newline="\r\n")
    assert run("worksheet", "--from", tmp_path / "a.json", "-o", tmp_path / "b.json").status == 0
    assert (tmp_path / "b.json").read_bytes() == STORED.read_bytes()


def test_a_failure_leaves_the_old_files_as_they_were(run, tmp_path, monkeypatch):
    old = tmp_path / "a.html"
    old.write_text("old")
    (tmp_path / "bad.csv").write_text("equation\n3+4\n5/0\n")
    run("worksheet", "--from", tmp_path / "bad.csv", "-o", old).assert_refused("line 3: Division by zero")
    synced = []

    def fills_the_disk(descriptor):
        if synced:
            raise OSError(28, "No space left on device")
        synced.append(descriptor)

    monkeypatch.setattr("os.fsync", fills_the_disk)
    run("worksheet", "3+4", "-o", old, "-o", tmp_path / "b.xml").assert_refused("No space left")
    assert old.read_text() == "old" and len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["3+4", "-o", "a.txt"], "no format"),
        (["3+4", "-o", "nowhere/a.pdf"], "no such folder"),
        (["-o", "a.pdf"], "Give one of"),
        (["3+4", "-n", "101", "-o", "a.pdf"], "1 to 100 problems"),
        (["3+4", "-n", "0", "-o", "a.pdf"], "1 to 100 problems"),
        (["3+4", "--versions", "27", "-o", "a.pdf"], "1 to 26 versions"),
        (["3+4", "-n", "60", "--versions", "9", "-o", "a.pdf"], "at most 500"),
        (["3+4", "--title", "x" * 201, "-o", "a.pdf"], "title is too long"),
        (["--from", STORED, "--topic", "zoo", "-o", "a.pdf"], "keeps its problems"),
    ],
)
def test_bad_arguments(run, tmp_path, monkeypatch, words, cause):
    monkeypatch.chdir(tmp_path)
    run("worksheet", *words).assert_refused(cause)
    assert not list(tmp_path.iterdir())
