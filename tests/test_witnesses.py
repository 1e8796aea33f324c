"""Re-solving a plan proves nothing about its words, so every wording has a blind reader's answer on file."""

import re

import pytest
import witnesses
from reading import agrees
from witness_search import shows

LANGUAGES = pytest.mark.parametrize("lang", ["en", "zh"])


@LANGUAGES
def test_every_wording_has_a_witness(lang):
    missing = witnesses.all_keys(lang) - {
        key for witness in witnesses.filed(lang) for key in witness["wordings"]
    }
    assert not missing, "See docs/situations.md on how to add witnesses."


@LANGUAGES
def test_every_reader_got_the_key(lang):
    assert [witness for witness in witnesses.filed(lang) if not witnesses.holds(witness)] == []


def test_a_witness_has_the_words_of_its_wordings():
    changeable = {"a", "an", "another"}
    for witness in witnesses.filed("en"):
        text = set(re.findall("[a-z]+", witness["text"].lower()))
        for key in witness["wordings"]:
            owner, _, wording = key.partition(": ")
            fixed = re.findall("[a-z]+", re.sub(r"\{[^}]*\}s?|<\w+>", " ", wording).lower())
            inflected = owner in ("get", "gain", "lose", "arrive", "leave")
            assert set(fixed[inflected:]) - changeable <= text, witness


def test_a_chinese_witness_has_the_words_of_its_wordings():
    for witness in witnesses.filed("zh"):
        assert all(shows(witness["text"], key) for key in witness["wordings"]), witness


@pytest.mark.parametrize(
    ("answer", "key", "text", "expected"),
    [
        ("1,200", ["1200"], "", True),
        ("2 1/2", ["5/2"], "", True),
        ("15%", ["3/20"], "", True),
        ("15%", ["15"], "", True),
        ("8; 2", ["8", "2"], "", True),
        ("0.33", ["1/3"], "Round to the nearest hundredth.", True),
        ("0.33", ["1/3"], "", False),
        ("2; 8", ["8", "2"], "", False),
        ("15", ["3/20"], "", False),
        ("none", ["4"], "", False),
    ],
)
def test_answers_are_compared_strictly(answer, key, text, expected):
    assert agrees(answer, key, text) is expected
