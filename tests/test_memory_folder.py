"""A user's own scenarios, words and situations."""

import json
import re

import pytest

import mathtale
from mathtale.cli.main import main

SCENARIO = """\
format = 1
name = "glassblowing"

[[scene]]
settings = ["in the glassblowing studio"]

[[scene.things]]
noun = "goblet"
amount = [2, 90]
get = ["make"]
gain = ["make", "take {} out of the furnace"]
lose = ["sell", "give {} to a friend"]
containers = [{ noun = "shelf/shelves", prep = "on", holds = [3, 15] }]
"""
WORDS = """\
format = 1

[words]
"zorbus/zorbi" = "fruit"

[names]
she = ["Quillamina"]
"""
CAST = 'format = 1\n[cast]\nany = ["Xandrel", "Yorvic", "Zephrine"]\n'
# No situation that ships has a cube plus a number.
SITUATION = """\
format = 1

[kind.cube_edge]
unit = "number"
range = [2, 30]

[kind.loose_blocks]
unit = "number"
range = [2, 900]

[kind.all_blocks]
unit = "number"
range = [2, 30000]
en.label = "Blocks in all"
en.ask = ["How many blocks are there in all?"]

[[situation]]
name = "cube-and-loose"
result = "all_blocks"
pattern = "edge^3 + loose"
roles = { edge = "cube_edge", loose = "loose_blocks" }
cost = 0
en.tell = ["A solid cube is {edge} blocks long, and {loose} blocks lie beside it."]
"""


@pytest.fixture
def folder(tmp_path):
    def folder(text, name="mine.toml"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return tmp_path

    return folder


def test_a_scenario_is_used_and_marked_unchecked(folder):
    problems = mathtale.generate("27 + 15", topic="glassblowing", n=3, seed=1, memory=folder(SCENARIO))
    assert {problem.assurance for problem in problems if "goblet" in problem.text} == {"unchecked"}


def test_built_in_stories_stay_constructed(folder):
    (problem,) = mathtale.generate("27 + 15", topic="muffins", seed=1, memory=str(folder(SCENARIO)))
    assert (problem.style, problem.assurance) == ("story", "constructed")


def test_a_folder_does_not_outlast_its_call(folder):
    before = mathtale.generate("27 + 15", topic="glassblowing", seed=1)
    assert mathtale.generate("27 + 15", topic="glassblowing", seed=1, memory=folder(SCENARIO)) != before
    assert mathtale.generate("27 + 15", topic="glassblowing", seed=1) == before


def test_the_flag_reads_subfolders_and_files_saved_on_windows(folder, capsys):
    memory = folder(SCENARIO.replace("\n", "\r\n").encode("utf-8-sig"), "crafts/Glass.TOML")
    words = ["generate", "27 + 15", "--topic", "glassblowing", "--seed", "1", "--memory", str(memory)]
    assert main([*words, "--format", "jsonl"]) == 0
    assert json.loads(capsys.readouterr().out)["assurance"] == "unchecked"
    assert main(words) == 0
    assert "Unchecked" in capsys.readouterr().out


def test_a_word_gets_its_plural(folder):
    (problem,) = mathtale.generate("27 + 15", topic="zorbus", seed=1, memory=folder(WORDS))
    assert "zorbi" in problem.text and problem.topic_unused == []


def test_a_name_becomes_a_person_with_her_pronoun(folder):
    problems = mathtale.generate("34 + 27 - 15", topic="Quillamina", n=8, seed=1, memory=folder(WORDS))
    assert all("Quillamina" in problem.text for problem in problems)
    assert any(re.search(r"\b[Ss]he\b", problem.text) for problem in problems)


def test_a_cast_replaces_the_names_that_stories_use(folder):
    folder(CAST, "class.toml")
    problems = mathtale.generate("27 + 15", topic="glassblowing", n=3, seed=1, memory=folder(SCENARIO))
    texts = [problem.text for problem in problems if "goblet" in problem.text]
    assert texts and all(re.search("Xandrel|Yorvic|Zephrine", text) for text in texts)


def test_a_situation_is_used_and_marked_unchecked(folder):
    (problem,) = mathtale.generate("4^3 + 17", seed=1, memory=folder(SITUATION))
    assert "cube-and-loose" in problem.structure and "17 blocks lie beside it" in problem.text
    assert (problem.assurance, problem.solution) == ("unchecked", {"x": "81"})


# The file, the text to replace, the mistake, and what the message must name.
MISTAKES = {
    "no format": (SCENARIO, "format = 1", "", ["format = 1"]),
    "later format": (SCENARIO, "format = 1", "format = 2", ["format = 1"]),
    "not TOML": (SCENARIO, '"goblet"', "goblet", ["line 8"]),
    "misspelt key": (SCENARIO, "lose =", "loose =", ['"goblet"', "loose"]),
    "missing key": (SCENARIO, "amount = [2, 90]", "", ['"goblet"', "amount"]),
    "wrong type": (SCENARIO, '["make"]', '"make"', ['"goblet"', "get"]),
    "range backward": (SCENARIO, "[3, 15]", "[15, 3]", ['"shelf/shelves"', "holds"]),
    "number in a phrase": (SCENARIO, "a friend", "two friends", ['"goblet"', "number"]),
    "unknown unit": (SCENARIO, "amount =", 'unit = "smidgen"\namount =', ['"goblet"', '"smidgen"']),
    "verb both ways": (SCENARIO, '"sell"', '"make"', ['"goblet"', '"make"']),
    "opening with no actor": (SCENARIO, "settings", "openings", ["scene 1", "{A}"]),
    "unknown class": (WORDS, '"fruit"', '"froot"', ["zorbus", '"froot"']),
    "unknown pronoun": (WORDS, "she =", "shee =", ["names", "shee"]),
    "small cast": (CAST, ', "Zephrine"', "", ["cast", "three"]),
    "bad pattern": (SITUATION, "edge^3 + loose", "edge^3 +", ["cube-and-loose", "missing"]),
    "role not in the pattern": (SITUATION, "edge^3 + loose", "edge^3", ["cube-and-loose", "roles"]),
    "unknown kind": (SITUATION, 'result = "all_blocks"', 'result = "bricks"', ["cube-and-loose", '"bricks"']),
    "role never told": (SITUATION, "{loose}", "some", ["cube-and-loose", '"loose"']),
    "unknown slot": (SITUATION, "beside it", "beside {Nobody}", ["cube-and-loose", "Nobody"]),
    "question with no mark": (SITUATION, "in all?", "in all.", ["all_blocks", "?"]),
    "kind defined again": (SITUATION, "kind.cube_edge", "kind.stock", ['"stock"', "already"]),
}


def refusal(memory):
    with pytest.raises(mathtale.MathtaleError) as caught:
        mathtale.generate("3 + 4", memory=memory)
    assert caught.value.code == "bad-memory" and "\n" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_names_the_file_and_the_entry(folder, mistake):
    text, right, wrong, names = MISTAKES[mistake]
    _, file, cause = refusal(folder(text.replace(right, wrong))).partition("mine.toml: ")
    assert file and [name for name in names if name not in cause] == [], cause


def test_a_file_that_is_not_utf8(folder):
    message = refusal(folder(SCENARIO.replace("studio", "café").encode("cp1252")))
    assert "mine.toml" in message and "UTF-8" in message


def test_a_missing_or_empty_folder(tmp_path):
    assert "no such memory folder" in refusal(tmp_path / "missing")
    assert "no .toml file" in refusal(tmp_path)
