"""The memory that ships: all of it is valid, and it is as large as the docs say."""

import pytest

from mathtale.memory.retrieval import Candidate
from mathtale.memory.store import UNFIT, built_in
from mathtale.memory.topics import read_topics
from mathtale.memory.validation import validate

MEMORY = built_in()
COMMON = (
    "add-to take-from put-together compare-more compare-fewer compare-difference equal-groups array "
    "times-as-many share divide-equally measure-out price change rate fraction-of join leave"
)


def test_the_logic_is_valid():
    logic = MEMORY.logic
    validate(logic, logic.entries)
    assert len({situation.name for situation in logic.situations}) >= 60


def test_every_scene_can_be_staged():
    topics = tuple(read_topics(["Zorblax"], MEMORY))
    assert len(MEMORY.scenarios) >= 80
    for file in [*MEMORY.scenarios, *MEMORY.classes.values()]:
        for scene in file.scenario.scene:
            stage = Candidate(
                MEMORY.logic.grammar, file, scene, 0, topics=topics * (file not in MEMORY.scenarios)
            ).stage
            nouns = [entity.word.plural for entities in stage.sources.values() for entity in entities]
            assert "{w" not in " ".join([*nouns, *stage.names, *stage.settings, *stage.openings]), file.path


def test_every_word_of_the_lexicon_has_a_class_scenario():
    classes = [row.split("\t")[1] for row in MEMORY.lexicon.rows.values()]
    assert set(classes) == {*MEMORY.classes, UNFIT}
    assert sum(name not in (UNFIT, "theme") for name in classes) >= 15_000


@pytest.mark.parametrize("name", COMMON.split())
def test_a_common_situation_has_four_ways_to_be_told(name):
    entries = [situation for situation in MEMORY.logic.situations if situation.name == name]
    assert sum(max(len(entry.words["tell"]), len(entry.words["ask"])) for entry in entries) >= 4


@pytest.mark.parametrize(
    ("typed", "plural", "word_class"),
    [
        ("Knives", "knives", None),
        ("mice", "mice", None),
        ("sheep", "sheep", "livestock"),
        ("rice", "rice", "food"),
        ("chocolate muffins", "chocolate muffins", "pastry"),
        ("solar power", "solar power", None),
        ("building a snowman", "snowmen", None),
        ("making jam", "jam", None),
        ("Aaliyah", "Aaliyah", "name"),
        ("Mr. Okafor", "Mr. Okafor", "name"),
        ("rose", "roses", "flower"),
        ("Rose", "Rose", "name"),
        ("Maya", "Maya", "name"),
        ("Zorblax", "Zorblax", "theme"),
        ("crochet animals", "crochet animals", "toy"),
        ("beer", None, UNFIT),
    ],
)
def test_topics_are_read(typed, plural, word_class):
    (topic,) = read_topics([typed], MEMORY)
    assert topic.word_class == word_class if word_class else topic.word_class not in ("name", "theme", UNFIT)
    assert plural in (None, topic.word.plural)


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("Olivia loves gymnastics", ["Olivia", "gymnastics"]),
        ("Maya's puppy", ["Maya", "puppy"]),
        ("my class loves sharks and pizza", ["shark", "pizza"]),
        ("something with cats", ["cat"]),
        ("dinosaur-themed please!!", ["dinosaur"]),
        ("a day at the beach", ["beach"]),
        ("cookies for Santa", ["cookie"]),
        ("making YouTube videos", ["YouTube videos"]),
        ("minecraft redstone", ["Minecraft"]),
        ("basketball playoffs", ["basketball"]),
        ("Ruby and her rabbits", ["Ruby", "rabbit"]),
        ("owls (the birds)", ["owl"]),
        ("taking care of a puppy", ["puppy"]),
        ("Charlotte's Web", ["Charlotte's Web"]),
        ("parts of a plant", ["parts of a plant"]),
        ("word problems", ["word problems"]),
    ],
)
def test_the_words_around_a_topic_are_dropped(typed, words):
    assert [topic.word.singular for topic in read_topics([typed], MEMORY)] == words
