"""Chinese problems: their conventions, their keys, and the memory behind them."""

import re
from fractions import Fraction
from pathlib import Path

import pytest
import sets
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st
from test_steps import QUICK, expressions, told, value

import mathtale
from mathtale.algebra.parsing import parse
from mathtale.language import chinese
from mathtale.language.numbers import Numeral
from mathtale.language.words import Word
from mathtale.memory.chinese_topics import PLAIN, read_topics
from mathtale.memory.retrieval import Candidate
from mathtale.memory.store import UNFIT, built_in
from mathtale.memory.validation import validate

MEMORY = built_in("zh")


def texts(equation, topic, n=8):
    return [problem.text for problem in mathtale.generate(equation, topic=topic, n=n, seed=1, lang="zh")]


@pytest.mark.parametrize("row", sets.requests("zh"), ids=lambda row: row["id"])
def test_a_request_gets_a_chinese_story_with_its_solution(row):
    (problem,) = mathtale.generate(row["equation"], topic=row["topic"], lang="zh", seed=1)
    assert (problem.style, problem.lang, problem.solution) == ("story", "zh", row["solution"])
    assert len(problem.topic_unused) < max(len(row["topic"]), 1)
    assert not re.search(r"[a-z,;?*$ ]", problem.text)
    assert re.fullmatch("答：.+。", problem.reply) and not re.search("多少|几", problem.reply)


def test_working_together_as_a_teacher_sets_it(run):
    result = run("generate", "１/（１/１０＋１/１５）", "--topic", "工程", "--seed", 1)
    assert result.status == 0 and result.out.count("单独") == 2
    assert re.search(r"综合算式：1÷\(1/10\+1/15\)=6（(天|小时)）\n +答：.*6\1", result.out)


@pytest.mark.parametrize(
    ("topic", "lang", "expected"),
    [
        ("面包", None, "zh"),
        ("bakery", None, "en"),
        ("bakery", "zh-CN", "zh"),
        ("面包", "en", "en"),
        ("ドラえもん", None, "en"),
    ],
)
def test_topics_choose_the_language_and_lang_overrules(topic, lang, expected):
    (problem,) = mathtale.generate("3*8+5", topic=topic, lang=lang, seed=1)
    assert problem.lang == expected and problem.text.isascii() == (expected == "en")
    assert (
        ("reply" in problem.to_dict()) == ("written" in problem.to_dict()["steps"][0]) == (expected == "zh")
    )


@pytest.mark.parametrize(
    ("noun", "measure"), [("马", "匹"), ("书", "本"), ("鱼", "条"), ("铅笔", "支"), ("汽车", "辆")]
)
def test_measure_words(noun, measure):
    found = re.findall(rf"\d(.){noun}(?![店架缸盒场厂])", "".join(texts("7+6", noun, 12)))
    assert measure in found and "个" not in found


@pytest.mark.parametrize(
    ("equation", "topic", "words"),
    [
        ("(65+55)*3", "相遇", "同时.*相向|相向.*同时"),
        ("600/(80-60)", "追及", "追上"),
        ("(20+4)*3", "流水", "顺水|顺流"),
        ("1/(1/12+1/6)", "工程", "单独"),
        ("x+y=35; 2x+4y=94", "鸡兔同笼", "[脚腿]|轮子"),
        ("(94-35*2)/(4-2)", "鸡兔同笼", "[脚腿]|轮子"),
        ("(48+6)/2", "和差", "[多少大小]"),
        ("48/(3+1)", "和倍", "3倍"),
        ("24/(4-1)", "差倍", "4倍"),
        ("36/4*7", "归一", "照这样|同样|这样"),
        ("(9+6)/(5-4)", "盈亏", "如果"),
        ("100/5+1", "植树", "两端"),
        ("(38-10)/(3-1)-10", "年龄", "岁"),
        ("20/(20+180)*100%", "浓度", "百分之几"),
        ("800*80%", "折扣", "八折"),
        ("120*(1+25%)", "利润", "进价|成本"),
        ("180*4/(4+5)", "按比分配", "4∶5"),
        ("3.14*5^2", "圆", "半径"),
    ],
)
def test_a_type_names_a_structure(equation, topic, words):
    (problem,) = mathtale.generate(equation, topic=topic, seed=1)
    assert re.search(words, problem.text) and not problem.topic_unused, problem.text
    assert not re.search(rf"\d.{topic}|“{topic}”", problem.text)


def test_multiples_are_never_times_more():
    assert not re.search("[多少]3倍|二[个只辆本]", "".join(texts("14*3", "邮票", 30)))


@pytest.mark.parametrize(
    ("form", "percent", "said"),
    [("discount", 75, "七五折"), ("discount", 80, "八折"), ("tenths", 20, "两成"), ("tenths", 25, "二成五")],
)
def test_discounts_and_tenths(form, percent, said):
    numeral = Numeral(Fraction(percent, 100), "percent")
    assert chinese.AMOUNT_FORMS[form](numeral, Word()) == said
    assert chinese.in_digits(f"打{said}") == f"打 {percent}%"
    assert not chinese.NOTATIONS[form](Numeral(Fraction(755, 1000), "percent"))


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("8/(3/4)", "8÷(3/4)"),
        ("240*(1-3/8)", "240×(1-3/8)"),
        ("720/((9-3)*2)", "720÷[(9-3)×2]"),
        ("3/4", "3÷4"),
    ],
)
def test_expressions_as_pupils_write_them(typed, shown):
    assert chinese.shown(parse(typed).equations[0].right) == shown


def test_a_remainder_has_its_dots_and_both_units():
    (problem,) = mathtale.generate("29/4 = ? R ?", topic="苹果", seed=1)
    assert re.fullmatch("29÷4=7（.+）……1（.+）", problem.steps[-1].written)
    assert re.findall(r"\d+", problem.reply) == ["7", "1"]


@settings(QUICK, max_examples=60)
@given(expressions, st.sampled_from([None, "面包店", "咕噜星", "小华", "水泥"]))
@example("((2 - (-6)) + (3 / 3))", None)
@example("((2 - 3) / 3)", None)
def test_every_written_step_is_true_and_the_reply_gives_the_key(expression, topic):
    try:
        key = value(expression)
    except ZeroDivisionError:
        assume(False)
    problem = told(expression, topic=topic, lang="zh")
    for step in problem.steps:
        plain = re.sub("（.*）", "", step.written).translate(str.maketrans("×÷[]", "*/()"))
        left, right = map(value, plain.split("="))
        assert left == right, problem
    assert right == key and problem.text.count("？") == 1
    assert re.search(r"-?\d[\d./]*", problem.answer)[0] in problem.reply


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("红富士苹果", [("红富士苹果", "fruit")]),
        ("关于熊猫和竹子的问题", [("熊猫", "animal"), ("竹子", "tree")]),
        ("一筐橘子", [("橘子", "fruit")]),
        ("小华 邮票", [("小华", "name"), ("邮票", "collectible")]),
        ("卢老师", [("卢老师", "name")]),
        ("咕噜咕噜", [("咕噜咕噜", "theme")]),
        ("啤酒", [("啤酒", UNFIT)]),
        ("鸡兔同笼问题", [("鸡兔同笼", PLAIN)]),
    ],
)
def test_topics_are_read(typed, read):
    assert [(topic.word.singular, topic.word_class) for topic in read_topics([typed], MEMORY)] == read


@pytest.mark.parametrize("phrase", ["包饺子", "加工零件", "唐僧师徒分西瓜"])
def test_a_phrase_is_never_counted(phrase):
    assert not re.search(rf"(\d[^，。]{{1,2}}|一些){phrase}", "".join(texts("24+36", phrase)))


def test_after_some_are_taken_the_rest_are_not_called_these():
    found = [text for text in texts("24*(13-1)/18", "苹果", 20) if "拿走" in text]
    assert found and not any("这些" in text.partition("拿走")[2] for text in found)


def test_the_chinese_readme_shows_real_output(run):
    readme = (Path(__file__).parents[2] / "README.zh.md").read_text(encoding="utf-8")
    command = re.search(r'mathtale generate "(.*?)" (.*)', readme)
    assert run("generate", command[1], *command[2].split()).out.strip() in readme


def test_the_fast_train_is_the_faster():
    for text in texts("(60+90)*3", ["快车", "慢车"]):
        assert not re.search(r"快车每\D*60|慢车每\D*90", text)


@pytest.mark.parametrize("encoding", ["gbk", "utf-8-sig", "utf-16"])
def test_a_request_file_from_chinese_excel(encoding, run, tmp_path):
    saved = "三年级应用题,,,\r\n编号,算式,主题,语言\r\n"
    saved += "a,１２０－１５×６,图书馆、故事书,中文\r\nb,（６５＋５５）×３,行程，相遇,\r\n,,,\r\n"
    (tmp_path / "saved.csv").write_bytes(saved.encode(encoding))
    clean = 'id,equation,topic\na,120-15*6,"图书馆,故事书"\nb,(65+55)*3,"行程,相遇"\n'
    (tmp_path / "clean.csv").write_text(clean, encoding="utf-8")
    one, other = (
        run("generate", "--from", path, "--seed", 1, "--format", "jsonl")
        for path in sorted(tmp_path.iterdir())
    )
    assert one.status == 0 and one.records == other.records and len(one.records) == 2


def test_a_chinese_scenario_of_ones_own(tmp_path):
    scene = 'format = 1\nname = "咕噜球"\n[[scene]]\n[[scene.things]]\n'
    scene += 'noun = "咕噜球/颗"\namount = [2, 90]\nlose = ["用掉"]\n'
    (tmp_path / "own.toml").write_text(scene, encoding="utf-8")
    (problem,) = mathtale.generate("45-18", topic="咕噜球", memory=tmp_path, seed=1)
    assert "颗咕噜球" in problem.text and problem.assurance == "unchecked"
    assert all(p.text.isascii() for p in mathtale.generate("45-18", memory=tmp_path, n=5, seed=1))


def test_the_logic_is_valid_and_every_situation_but_us_coins_has_chinese_wordings():
    validate(MEMORY.logic, MEMORY.logic.entries)
    english_only = {s.name for s in built_in().logic.situations} - {s.name for s in MEMORY.logic.situations}
    assert english_only == {"coins", "coins-left", "coins-needed"}  # quarters and dimes


def test_every_scene_can_be_staged_and_every_counted_noun_has_a_measure_word():
    topics = tuple(read_topics(["咕噜咕噜"], MEMORY))
    assert len(MEMORY.scenarios) >= 50
    for file in [*MEMORY.scenarios, *MEMORY.classes.values()]:
        for scene in file.scenario.scene:
            stage = Candidate(chinese, file, scene, 0, topics=topics * (file not in MEMORY.scenarios)).stage
            for source in ("things", "purchases", "crowds", "shapes", "recipients"):
                for entity in stage.sources[source]:
                    assert entity.word.measure or entity.word.unit or entity.key == "人", (
                        file.path,
                        entity.key,
                    )
                    assert not any(holder.word.measure for holder in entity.links.get("containers", ())), (
                        file.path
                    )


def test_the_lexicon():
    rows = [row.split("\t") for row in MEMORY.lexicon.rows.values()]
    assert {word_class for _, word_class, _ in rows} == {*MEMORY.classes, PLAIN, UNFIT}
    measures = [measure for _, word_class, measure in rows if word_class not in (PLAIN, UNFIT)]
    assert len(measures) >= 1000 and all(measures)
