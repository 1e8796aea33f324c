"""What a dataset holds."""

import hashlib
import json
import re
from collections import Counter
from fractions import Fraction
from itertools import pairwise

import pytest
import verify

import mathtale


@pytest.fixture
def made(run, tmp_path):
    def made(*flags, status=0):
        folder = tmp_path / f"data-{len(list(tmp_path.iterdir()))}"
        result = run("dataset", "--seed", 1, "--workers", 1, "-o", folder, *flags)
        assert result.status == status, result.err
        return folder

    return made


def rows(folder, pattern="*.jsonl"):
    return [
        json.loads(line) for path in sorted(folder.glob(pattern)) for line in path.read_bytes().splitlines()
    ]


def faults(folder):
    return [(record["text"], fault) for record in verify.records(folder) for fault in verify.faults(record)]


def test_every_row_is_true_and_new_and_the_manifest_counts_them(made):
    folder = made(
        "-n", 4000, "--per-story", 40, "--lang", "en,zh", "--shard-size", 1500, "--splits", "80,10,10"
    )
    found, manifest = rows(folder), json.loads((folder / "manifest.json").read_bytes())
    assert faults(folder) == []
    assert len({row["text"] for row in found}) == manifest["rows"] == 4000
    assert sorted(row["index"] for row in found) == list(range(4000))
    assert {row["lang"] for row in found} == {"en", "zh"}
    for entry in manifest["files"]:
        assert hashlib.sha256((folder / entry["file"]).read_bytes()).hexdigest() == entry["sha256"]
    splits = [
        {row["structure"] for row in rows(folder, f"{name}-*")} for name in ("train", "validation", "test")
    ]
    assert sum(map(len, splits)) == len(set().union(*splits)) == manifest["variety"]["structures"] > 40
    assert 250 < len(rows(folder, "test-*")) < 550
    assert not [
        row
        for row in found
        if re.search(r"\b1 [a-z]+[^s]s\b|\ba (?:8|1[18]\b)|\$\d+\.\d\b|[\0{}]", row["text"])
    ]


def test_the_verifier_sees_each_kind_of_fault():
    record = mathtale.generate("3*8+5", seed=1)[0].to_dict()
    changes = [
        {"steps": [{"equation": "3*8 = 25"}]},
        {"steps": [{"equation": "3*8 = 24", "written": "3×8=25（个）"}]},
        {"solution": {"x": "30"}},
        {"text": record["text"].replace("8", "9")},
        {"answers": [{"name": "x", "exact": "29", "text": "28 muffins"}]},
    ]
    assert not list(verify.faults(record)) and all(list(verify.faults(record | change)) for change in changes)


def test_difficulty(made):
    for row in rows(made("-n", 200, "--per-story", 10, "--operators", 2, "--numbers", 50)):
        working = " ".join(step["equation"] for step in row["steps"])
        assert max(verify.numbers(re.sub(r"\d+%", "", working))) <= 50
        assert len(re.findall("[-+*/^]", re.sub(r"\(?\b[1-5]/[2-8]\b\)?", "f", row["equation"]))) <= 2
    for row in rows(made("-n", 60, "--per-story", 10, "--operators", "1-2", "--numbers", "1000-90000")):
        assert max(verify.numbers(" ".join(step["equation"] for step in row["steps"]))) >= 1000


def test_skills_keep_their_ranges_when_a_story_is_told_again(made):
    folder = made("-n", 360, "--per-story", 15, "--skill", "1.OA.A.1,7.NS.A.3,8.EE.C.8c", "--topic", "soccer")
    found = rows(folder)
    assert faults(folder) == [] and min(Counter(row["skill"] for row in found).values()) > 90
    assert (
        max(max(verify.numbers(r["text"] + r["solution"]["x"])) for r in found if r["skill"][0] == "1") <= 20
    )
    assert sum("soccer" in row["text"] for row in found) > 200


def test_requests_keep_their_typed_numbers(made, tmp_path):
    (file := tmp_path / "requests.csv").write_text(
        "id,equation,topic\na,N0*12+N1,bakery\nb,3*8+5,果园\nc,m+n=9;m-n=1,\n"
    )
    found = rows(made("-n", 90, "--per-story", 10, "--from", file))
    assert Counter((row["id"], row["lang"]) for row in found).keys() == {
        ("a", "en"),
        ("b", "zh"),
        ("c", "en"),
    }
    assert len({row["equation"] for row in found if row["id"] == "a"}) > 10
    shapes = {"a": r"x = \d+\*12 \+ \d+", "b": r"x = 3\*8 \+ 5", "c": "m . n = 9; m . n = 1"}
    assert all(re.fullmatch(shapes[row["id"]], row["equation"]) for row in found)


@pytest.mark.parametrize(
    "equation", ["N0 + N1/x = N2", "-8 + N0", "N0*(3/4) + N1", "(N0 + N1)/2", "N0/N1*100", "N0*$4.50 + N1"]
)
def test_a_number_that_stays_is_never_taken_for_one_that_changes(made, tmp_path, equation):
    (file := tmp_path / "requests.csv").write_text(f"equation\n{equation}\n")
    assert faults(made("-n", 80, "--per-story", 8, "--from", file)) == []


def test_a_source_that_runs_dry_says_so(run, tmp_path):
    (file := tmp_path / "requests.csv").write_text("equation\nsqrt(x+5)=4\n")
    result = run(
        "dataset",
        "-n",
        5000,
        "--per-story",
        1,
        "--names",
        "Kit",
        "--from",
        file,
        "--workers",
        1,
        "-o",
        tmp_path / "d",
    )
    assert result.status == 1 and f"Only {len(rows(tmp_path / 'd'))} different" in result.err


def test_a_spare_fact_is_a_number_that_the_working_lacks(made):
    found = rows(made("-n", 200, "--per-story", 10, "--spare-facts", 1, "--operators", "1-2"))
    spares = [verify.numbers(row["text"]) - verify.numbers(row["equation"]) for row in found]
    assert Counter(map(len, spares))[1] > 180


def test_a_contrast_pair_shares_its_numbers_and_not_its_answer(made):
    found = rows(made("-n", 60, "--per-story", 6, "--contrast-pairs", 1, "--operators", "1-2"))
    pairs = [(a, b) for a, b in pairwise(found) if a["pair"] and a["pair"] == b["pair"]]
    assert len(pairs) > 20
    for one, other in pairs:
        assert re.sub("[-+]", "", one["equation"]) == re.sub("[-+]", "", other["equation"])
        assert one["solution"] != other["solution"]


def test_names_and_money_stay_text(made):
    names = ['A "{0}" \\ b', "Zoë (she)", "Kit", "Oluwaseun", "Thandiwe"]
    flags = [word for name in names for word in ("--names", name)]
    text = " ".join(
        row["text"] for row in rows(made("-n", 300, "--per-story", 10, "--currency", "EUR", *flags))
    )
    assert names[0] in text and "Zoë" in text and "€" in text and "$" not in text


@pytest.mark.parametrize("layout", ["record", "gsm8k", "chat"])
@pytest.mark.parametrize("format", ["jsonl", "parquet"])
def test_hugging_face_loads_it_and_each_row_scores_its_own_answer(
    made, tmp_path, monkeypatch, layout, format
):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    import datasets

    mix = "--skill", "2.余数,8.EE.C.8c", "--operators", 2, "--lang", "en,zh", "--splits", "train=3,test=1"
    folder = made(
        "-n", 60, "--per-story", 3, "--shard-size", 20, "--layout", layout, "--format", format, *mix
    )
    loaded = datasets.load_dataset(str(folder), cache_dir=str(tmp_path / "cache"))
    assert len(loaded["train"]) + len(loaded["test"]) == 60
    for row in loaded["train"]:
        response = row.get("answer") or (row["messages"][1]["content"] if "messages" in row else None)
        response = response or "The answer is " + " and ".join(answer["exact"] for answer in row["answers"])
        assert (mathtale.score(row, response), mathtale.score(row, "#### 987654")) == (1, 0), row
        for calculation, result in re.findall(r"<<(.*?)=(.*?)>>", response):
            assert verify.value(calculation, {}) == Fraction(result)


@pytest.mark.parametrize(
    ("equation", "response", "mark"),
    [
        ("3*8+5", "3 trays of 8 make 24, and 5 more make 29.", 1),
        ("3*8+5", "It is 29. No, wait: 30", 0),
        ("3*8+5", "The answer is 29 muffins on 3 trays.", 1),
        ("3*8+5", "Answer: 24 + 5 = 29", 1),
        ("3*8+5", "#### 28 29 30", 0),
        ("3*8+5", "The answer is 29 or 30", 0),
        ("3*8+5", "答：一共有２９个。", 1),
        ("3*8+5", "", 0),
        ("3*8+5", "-29", 0),
        ("400*12", r"So \boxed{4,800} in 2 days", 1),
        ("2*$4.25", "#### $8.50", 1),
        ("2 1/2 - 3/4", r"\boxed{1\frac{3}{4}}", 1),
        ("2 1/2 - 3/4", "1.75 liters", 1),
        ("3x=1", "0.33", 1),
        ("3x=1", "0.3", 0),
        ("x = 12/48*100%", "25%", 1),
        ("pi*5^2", "25π cm²", 1),
        ("4+(-9)", "It is −5°C", 1),
        ("x+y=25; x-y=7", "#### 16; 9", 1),
        ("x+y=25; x-y=7", "#### 9; 16", 0),
    ],
)
def test_score(equation, response, mark):
    assert mathtale.score(mathtale.generate(equation, seed=1)[0], response) == mark


def test_score_refuses_what_is_no_record():
    with pytest.raises(mathtale.MathtaleError, match="no row"):
        mathtale.score({"text": "?"}, "3")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["-n", 0], "-n must be"),
        (["--workers", 0], "--workers must be"),
        (["--operators", "5-2"], "--operators takes"),
        (["--operators", "9"], "from 1 to 8"),
        (["--numbers", "big"], "--numbers takes"),
        (["--splits", "train=1,train=2"], "--splits takes"),
        (["--splits", "../x=1"], "--splits takes"),
        (["--spare-facts", "nan"], "shares"),
        (["--skill", "3.OA", "--numbers", 20], "--numbers goes with"),
        (["--lang", "fr"], "not available"),
        (["--operators", 8, "--numbers", 3], "No problem fits"),
        (["--ray", "127.0.0.1"], "No Ray cluster"),
    ],
)
def test_bad_arguments(run, tmp_path, flags, cause):
    run("dataset", "-n", 10, "--workers", 1, "-o", tmp_path, *flags).assert_refused(cause)
