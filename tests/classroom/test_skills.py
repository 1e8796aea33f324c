"""Skills, and what a class can ask of its problems."""

import re
from fractions import Fraction
from itertools import islice
from random import Random

import pytest

import mathtale
from mathtale.algebra.parsing import parse
from mathtale.algebra.solving import solve
from mathtale.algebra.tree import Op
from mathtale.algebra.values import evaluate
from mathtale.curriculum.difficulty import carries
from mathtale.curriculum.sampling import samples
from mathtale.curriculum.skills import all_skills, find_skills, level, read_grade
from mathtale.generator import MODEL, Settings
from mathtale.lesson.page import Page
from mathtale.memory.store import built_in

STANDARDS = """
K.OA.A.2 1.OA.A.1 1.OA.A.2 2.OA.A.1 2.MD.B.5 2.MD.C.8 3.OA.A.3 3.OA.D.8 3.MD.A.2 3.MD.D.8 4.OA.A.2
4.OA.A.3 4.NF.B.3d 4.NF.B.4c 4.MD.A.2 4.MD.A.3 5.NBT.B.7 5.NF.A.2 5.NF.B.6 5.NF.B.7c 5.MD.C.5b 6.RP.A.3
6.NS.A.1 6.EE.B.7 7.RP.A.3 7.NS.A.3 7.EE.B.4a 8.EE.C.7 8.EE.C.8c 8.G.B.7 HSA-CED.A.1
"""
each_skill = pytest.mark.parametrize("skill", all_skills(), ids=lambda skill: skill.id)


def numbers(text):
    return [Fraction(n.replace(",", "")) for n in re.findall(r"\d[\d,]*(?:\.\d+)?(?<!,)", text)]


def test_the_standards_are_listed_in_plain_words(run):
    listed = {row["id"]: row["title"] for row in run("skills", "--format", "jsonl").records}
    assert set(STANDARDS.split()) <= listed.keys()
    assert "3.OA.D.8" in (out := run("skills", "--grade", "3rd").out) and listed["3.OA.D.8"] in out
    assert "4.OA" not in out and "3.归一" in out


@each_skill
def test_every_form_gets_a_story_within_the_grades_reading_level(skill):
    page = Page(Settings.checked(n=1, seed=1, model=MODEL, memory=None), skill.lang, [])
    for form in skill.forms:
        rng = Random(form.key)
        found = (page._story(form, (), page.brief(form), rng) for _ in range(8))
        assert any(found), form.entry


@each_skill
def test_a_form_names_only_what_there_is(skill):
    memory = built_in(skill.lang)
    names = {entry.name for entry in memory.logic.entries}
    names |= {name for family in memory.logic.families for name in family.entry.named}
    assert all(form.using <= names for form in skill.forms), [form.using - names for form in skill.forms]
    assert level(skill.grade, skill.lang)[1] <= {file.path.stem for file in memory.scenarios}


@each_skill
def test_no_step_is_empty(skill):
    for form in skill.forms:
        for system, solutions in islice(samples(form, Random(1)), 5):
            for node in system.nodes():
                if (
                    isinstance(node, Op)
                    and node.op in "*/"
                    and getattr(node.right, "notation", "") != "percent"
                ):
                    left, right = (evaluate(side, solutions[0]) for side in (node.left, node.right))
                    assert right != 1 and (left != 1 if node.op == "*" else left != right), form.key


@pytest.mark.parametrize(
    ("skill", "most"), [("K.OA.A.2", 10), ("1.OA.A.1", 20), ("2.OA.A.1", 100), ("3.OA.D.8", 100)]
)
def test_young_grades_get_small_whole_numbers_and_short_sentences(skill, most):
    problems = mathtale.generate(skill=skill, n=12, seed=1, topic="soccer, owls")
    assert len(problems) == 12
    for problem in problems:
        values = numbers(" ".join([problem.text, *(step.equation for step in problem.steps)]))
        assert all(value.denominator == 1 and 0 < value <= most for value in values), problem.text
        assert (
            max(len(s.split()) for s in re.split(r"(?<=[.?]) ", problem.text))
            <= 15
            >= len(problem.text.split()) / 3
        )
        assert (problem.skill, problem.style, problem.assurance) == (skill, "story", "constructed")


def test_two_steps_are_two_and_the_unknown_moves():
    problems = mathtale.generate(skill="3.OA.D.8", n=14, seed=2)
    assert {len(re.findall("[-+*/]", problem.equation)) for problem in problems} == {2}
    assert {problem.equation.startswith("x =") for problem in problems} == {True, False}
    assert len({problem.structure for problem in problems}) >= 8


def test_a_grade_mixes_its_skills(run):
    records = run("generate", "--grade", "3", "-n", "8", "--seed", "1", "--format", "jsonl").records
    assert sorted(record["skill"] for record in records) == sorted(
        2 * ["3.OA.A.3", "3.OA.D.8", "3.MD.A.2", "3.MD.D.8"]
    )


def test_a_chinese_type_selects_chinese_and_grade_four_needs_no_system():
    for problem in mathtale.generate(skill="鸡兔同笼", n=4, seed=1):
        assert (problem.lang, list(problem.solution)) == ("zh", ["x"])
        assert problem.reply.startswith("答：")


@pytest.mark.parametrize(
    ("typed", "ids"),
    [
        ("3.oa.d.8", ["3.OA.D.8"]),
        ("CCSS.MATH.CONTENT.3.OA.D.8", ["3.OA.D.8"]),
        ("3.OA.8", ["3.OA.D.8"]),
        ("4.NF.B.3.d", ["4.NF.B.3d"]),
        ("6.RP.A.3c", ["6.RP.A.3"]),
        ("A-CED.A.1", ["HSA-CED.A.1"]),
        ("1.OA", ["1.OA.A.1", "1.OA.A.2"]),
        ("工程问题", ["6.工程"]),
        ("行程", ["4.行程", "5.相遇行程"]),
    ],
)
def test_a_skill_is_found_as_teachers_write_it(typed, ids):
    assert [skill.id for skill in find_skills([typed], None)] == ids


def test_grades():
    typed = ["k", "Grade 3", 4, "2nd", "五年级", "初一", "Algebra I"]
    assert list(map(read_grade, typed)) == ["K", "3", "4", "2", "5", "7", "9"]


@pytest.mark.parametrize(
    ("equation", "count"),
    [
        ("23+45", 0),
        ("27+45", 1),
        ("99+1", 2),
        ("52-17", 1),
        ("57-12", 0),
        ("23*3", 0),
        ("24*3", 1),
        ("7*8", None),
    ],
)
def test_carries(equation, count):
    assert carries(parse(equation), solve(parse(equation))[0]) == count


@pytest.mark.parametrize("carrying", [True, False])
def test_carrying_on_and_off(carrying):
    for problem in mathtale.generate(skill="2.OA.A.1", n=10, seed=1, carrying=carrying):
        sums = [re.fullmatch(r"(\d+) ([-+]) (\d+) = \d+", step.equation).groups() for step in problem.steps]
        regroups = [
            int(a[-1]) + int(b[-1]) > 9 if op == "+" else int(a[-1]) < int(b[-1]) for a, op, b in sums
        ]
        assert any(regroups) == carrying or "100" in problem.equation, problem.equation


def test_the_classs_names_take_turns_with_their_pronouns():
    names = "Zubeida (she)\n2. Thandiwe (he)\nkit"
    problems = mathtale.generate(skill="K.OA.A.2", n=9, seed=1, names=names, topic="bakery")
    assert all(any(name in problem.text for problem in problems) for name in ("Zubeida", "Thandiwe", "Kit"))
    for problem in problems:
        assert not re.search(r"\b[Ss]he\b", problem.text) or "Zubeida" in problem.text
        assert not re.search(r"\b[Hh]e\b", problem.text) or "Thandiwe" in problem.text


@pytest.mark.parametrize(
    ("units", "foreign"),
    [("metric", "pound|ounce|gallon|inch|feet|foot|yard|mile|cup"), ("us", "gram|liter|meter")],
)
def test_units(units, foreign):
    problems = mathtale.generate(skill="4.MD.A.2, 5.NF.A.2, 4.MD.A.3", n=18, seed=1, units=units)
    problems += mathtale.generate("12.5-4.5", topic="flour, running", n=4, seed=1, units=units)
    assert not [p.text for p in problems if re.search(rf"\d [a-z ]*?(?:{foreign})(?:e?s)?\b", p.text)]


def test_currency():
    problems = mathtale.generate(skill="2.MD.C.8, 7.RP.A.3", n=8, seed=1, currency="gbp")
    records = " ".join(str(problem.to_dict()) for problem in problems)
    assert "£" in records and not re.search(r"\$|dollar|dime|quarter|\bcent|\d bill", records)


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_a_spare_fact_is_one_more_number_and_changes_no_answer(lang):
    for problem in mathtale.generate("3*8+5", n=6, seed=1, lang=lang, spare_fact=True):
        told = numbers(problem.text)
        assert len(told) == len(set(told)) == 4 and {3, 8, 5} < set(told), problem.text
        assert problem.solution == {"x": "29"}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--skill", "3.XX.1"], "no skill"),
        (["--skill", " "], "Name a skill"),
        (["--grade", "15"], "no grade"),
        (["--grade", "K", "--lang", "zh"], "no Chinese skills"),
        (["3+4", "--skill", "3.OA"], "either"),
        (["--skill", "3.OA", "--ask", "x"], "--ask"),
        (["3+4", "--units", "stone"], "no units"),
        (["3+4", "--currency", "JPY"], "no currency"),
        (["3+4", "--currency", "EUR", "--lang", "zh"], "元"),
        (["3+4", "--names", "x" * 41], "too long a name"),
    ],
)
def test_bad_requests(run, words, cause):
    run("generate", *words).assert_refused(cause)


def test_a_mother_is_old_enough():
    assert "mother" not in " ".join(
        p.text for p in mathtale.generate("19 + x = 3*(5 + x)", topic="age", n=5, seed=1)
    )
