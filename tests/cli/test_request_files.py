"""`mathtale generate --from FILE`."""

import datetime
import json

import openpyxl
import pytest

from mathtale.cli.requests import read_requests

JSONL = ("--seed", 1, "--format", "jsonl")
ROWS = [
    ["id", "equation", "topic", "lang"],
    ["r1", "3*8+5", "bakery, muffins", "en"],
    ["r2", "x + y = 25; x - y = 7", "", ""],
    ["r3", "12 ÷ 4", "café", "en"],
]


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        path = tmp_path / name
        if isinstance(content, str):
            path.write_text(content, encoding="utf-8")
        else:
            book = openpyxl.Workbook()
            for row in content:
                book.active.append(row)
            book.save(path)
        return path

    return save


def test_every_format_gives_the_same_problems(run, save):
    paths = [
        save("r.jsonl", "\n".join(json.dumps(dict(zip(ROWS[0], row, strict=True))) for row in ROWS[1:])),
        save("r.csv", "\n".join(",".join(f'"{cell}"' for cell in row) for row in ROWS)),
        save("r.xlsx", ROWS),
    ]
    first, *others = (run("generate", "--from", path, *JSONL) for path in paths)
    assert first.status == 0 and others == [first, first]
    assert [(r["id"], r["solution"], r["topic"]) for r in first.records] == [
        ("r1", {"x": "29"}, ["bakery", "muffins"]),
        ("r2", {"x": "16", "y": "9"}, []),
        ("r3", {"x": "3"}, ["café"]),
    ]


def test_flags_fill_in_what_a_row_leaves_out(run, save):
    path = save("r.csv", "equation,topic\n3+4,sheep\n5+6,\n")
    records = run("generate", "--from", path, "--topic", "zoo", "-n", 2, *JSONL).records
    assert [(r["id"], r["index"], *r["topic"]) for r in records] == [
        ("1", 0, "sheep"),
        ("1", 1, "sheep"),
        ("2", 0, "zoo"),
        ("2", 1, "zoo"),
    ]


@pytest.mark.parametrize(
    ("line", "id", "code", "cause"),
    [
        ('{"id": 7, "equation": "1/0"}', 7, "division-by-zero", "1/0"),
        ('{"id": "b", "equation": "1/2x = 4"}', "b", "ambiguous", "two ways"),
        ('{"id": "b", "equation": "3+4", "lang": "tlh"}', "b", "language", '"tlh"'),
        ('{"id": "b", "topic": "zoo"}', "b", "bad-row", "no equation"),
        ('{"id": "b", "equation": 29}', "b", "bad-row", '"29"'),
        ('{"id": "b", "equation": "3+4", "topic": {"a": 1}}', "b", "bad-row", "topic"),
        ('{"id": "\\ud800", "equation": "3+"}', "\ud800", "syntax", "missing"),
        ('{"id": "b", "equation": ', "2", "bad-row", "not valid JSON"),
        ('"3+4"', "2", "bad-row", "not a JSON object"),
    ],
    ids=ascii,
)
def test_a_bad_row_gives_an_error_record_and_the_others_go_on(run, save, line, id, code, cause):
    path = save("r.jsonl", f'{{"equation": "3+4"}}\n{line}\n{{"equation": "5+6"}}\n')
    result = run("generate", "--from", path, *JSONL)
    before, bad, after = result.records
    assert (result.status, before["solution"], after["solution"]) == (1, {"x": "7"}, {"x": "11"})
    assert cause in bad.pop("error") and bad == {"id": id, "error_code": code}
    assert "1 of 3 requests failed" in result.err and "line 2" in result.err


def test_text_output_names_each_request_and_the_bad_line(run, save):
    result = run("generate", "--from", save("r.csv", "id,equation\na,3+4\n\nb,3+\n"))
    assert result.status == 1
    assert "[a] I read this as: x = 3 + 4" in result.out and "[b] Error in line 4: " in result.out


@pytest.mark.parametrize(
    ("name", "content", "topics"),
    [
        ("r.jsonl", '{"equation": "3+4", "topic": ["cats", "dogs"]}', ["cats", "dogs"]),
        ("r.jsonl", '{"equation": "3+4", "topic": NaN, "lang": null}', []),
        ("r.csv", "Equation,Topic 1,Topic 2\n3+4,cats,dogs", ["cats", "dogs"]),
        ("r.csv", "equation,topic\n3+4,\"['cats', 'dogs']\"", ["cats", "dogs"]),
        ("r.csv", "equation,topic\n3+4,cats,dogs", ["cats", "dogs"]),
        ("r.csv", "Expression,Theme,Notes\n'3+4,cats,easy", ["cats"]),
    ],
)
def test_ways_to_give_topics(save, name, content, topics):
    (request,) = read_requests(save(name, content))
    assert (request.equation, request.topics, request.error) == ("3+4", topics, None)


def test_a_system_may_be_a_list(save):
    (request,) = read_requests(save("r.jsonl", '{"equation": ["x+y=5", "x-y=1"]}'))
    assert request.equation == "x+y=5; x-y=1"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("r.csv", "id,equation\na,350+1,200", "more cells than the header"),
        ("r.csv", "equation,topic\n350+1,200", "go on in the topic column"),
        ("r.csv", "equation,topic\nx+y=5,x-y=1", "go on in the topic column"),
        ("r.csv", "equation,formula\n3+4,5+6", "more than one equation"),
        ("r.csv", "equation\n4-Mar", "date"),
        ("r.csv", "equation\n3/4/2026", "date"),
        ("r.xlsx", [["equation"], [datetime.date(2026, 3, 4)]], "date"),
        ("r.xlsx", [["equation"], [29]], "no = in front"),
    ],
)
def test_a_cell_that_a_spreadsheet_or_a_comma_has_changed_is_refused(save, name, content, cause):
    (request,) = read_requests(save(name, content))
    assert request.error.code == "bad-row" and cause in str(request.error)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("r.csv", "", "empty"),
        ("r.jsonl", "\n", "no requests"),
        ("r.csv", "id,equation\n", "no requests"),
        ("r.csv", "3+4\n5+6\n", 'no column is headed "equation"'),
    ],
)
def test_a_bad_file_gives_one_line_and_exit_2(run, save, name, content, cause):
    result = run("generate", "--from", save(name, content), *JSONL)
    result.assert_refused(cause)
    assert name in result.err
