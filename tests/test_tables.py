"""Files as people save them give the rows of a clean one."""

import io
import json

import openpyxl
import pytest

from mathtale import tables
from mathtale.errors import MathtaleError

CLEAN = "id,equation,topic\n1,3 × 8,café\n2,12 ÷ 4,piñata\n"
RECORDS = [
    {"id": "1", "equation": "3 × 8", "topic": "café"},
    {"id": "2", "equation": "12 ÷ 4", "topic": "piñata"},
]
LINES = [json.dumps(record, ensure_ascii=False) for record in RECORDS]
CELLS = [["ID", "Equation", "Topic"], [1, "3 × 8", "café"], [2, "12 ÷ 4", "piñata"]]


def workbook(**sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def column(heading):
    return heading if heading in RECORDS[0] else None


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(tables.read_rows(path, column, "equation"))

    return read


FILES = {
    "clean.csv": CLEAN,
    "semicolons.csv": CLEAN.replace(",", ";"),
    "excel-hint.csv": "sep=;\n" + CLEAN.replace(",", ";"),
    "tabs.txt": CLEAN.replace(",", "\t"),
    "bars.csv": CLEAN.replace(",", "|"),
    "spaces-after-commas.csv": CLEAN.replace(",", ", "),
    "crlf.csv": CLEAN.replace("\n", "\r\n"),
    "cr.csv": CLEAN.replace("\n", "\r"),
    "headings.csv": CLEAN.replace("id,equation,topic", "ID, Equation: ,TOPIC"),
    "title.csv": "Equation\nClass 4, week 2\n\n" + CLEAN,
    "title-in-brackets.csv": "[Draft] Week 2\n" + CLEAN,
    "empty-rows.csv": CLEAN.replace("\n", "\n,,\n\n"),
    "header-again.csv": CLEAN.replace("\n2", "\nid,equation,topic\n2"),
    "other-columns.csv": "topic,notes,equation,id\ncafé,easy,3 × 8,1\npiñata,,12 ÷ 4,2",
    "fenced.csv": f"```csv\n{CLEAN}```\n",
    **{f"{codec}.csv": CLEAN.encode(codec) for codec in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")},
    "clean.jsonl": "\n".join(LINES),
    "windows.jsonl": "\r\n\r\n".join(LINES).encode("utf-16"),
    "commented.jsonl": "\n".join(["```json", "// week 2", *LINES, "```"]),
    "list.json": json.dumps(RECORDS, indent=2),
    "list-with-last-comma.json": "[\n" + ",\n".join(LINES) + ",\n]",
    "jsonl-by-content.txt": "\n".join(LINES),
    "clean.xlsx": workbook(requests=CELLS),
    "title.xlsx": workbook(requests=[["Week 2"], [], *([None, *row] for row in CELLS)]),
    "sheets.xlsx": workbook(notes=[["Read me"]], blank=[], one=CELLS[:2], two=CELLS[::2]),
    "workbook-by-content.csv": workbook(requests=CELLS),
}


@pytest.mark.parametrize("name", FILES)
def test_same_rows(read, name):
    rows = read(name, FILES[name])
    assert [{key: cell for key, (cell,) in row.cells.items()} for row in rows] == RECORDS


def test_chinese_excel(read):
    (row,) = read("r.csv", "equation,topic\r\n12÷4,熊猫\r\n".encode("gb18030"))
    assert row.cells == {"equation": ["12÷4"], "topic": ["熊猫"]}


def test_a_lone_column_is_not_split(read):
    (row,) = read("r.csv", "equation\nx + y = 1,200; x = y\n")
    assert row.cells == {"equation": ["x + y = 1,200; x = y"]}


@pytest.mark.parametrize(
    ("content", "places"),
    [
        (FILES["title.csv"], ["line 5", "line 6"]),
        (FILES["commented.jsonl"].replace("// week 2", ""), ["line 3", "line 4"]),
        (workbook(requests=[[], [], *CELLS]), ["row 4", "row 5"]),
        (FILES["sheets.xlsx"], ["one, row 2", "two, row 2"]),
    ],
    ids=["csv", "jsonl", "xlsx", "sheets"],
)
def test_rows_are_numbered_as_an_editor_shows_them(read, content, places):
    assert [row.place for row in read("requests", content)] == places


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        ("id,sum\n1,3+4\n", 'no column is headed "equation"'),
        ('id,equation\n1,"3+4\n2,5+6\n3,7+8\n', "line 2 or just after it is never closed"),
        (FILES["clean.xlsx"][:900], "the workbook cannot be opened"),
        (b"\x89PNG\r\n\x1a\n\x81\x00\xd8\x00\xd8\xd8\xd8\x81\xff", "not a JSONL, CSV or XLSX file"),
    ],
    ids=["empty", "no-header", "open-quote", "cut-short", "image"],
)
def test_a_bad_file_is_named_with_the_cause(read, content, cause):
    with pytest.raises(MathtaleError, match=f"requests.csv: .*{cause}") as caught:
        read("requests.csv", content)
    assert caught.value.code == "bad-file"


@pytest.mark.parametrize("name", ["missing.csv", "."])
def test_a_path_that_is_no_file(tmp_path, name):
    with pytest.raises(MathtaleError) as caught:
        tables.read_rows(tmp_path / name, column, "equation")
    assert caught.value.code == "bad-file" and str(tmp_path) in str(caught.value)


def test_too_large_a_file(read, monkeypatch):
    monkeypatch.setattr(tables, "MAX_BYTES", len(CLEAN.encode()) - 1)
    with pytest.raises(MathtaleError, match="too large"):
        read("r.csv", CLEAN)


def test_a_cell_that_holds_a_heading_between_commas_is_no_header(read):
    rows = read("r.tsv", "equation\ttopic\n3*8\ta，b，equation，c，d\n12/4\te\n")
    assert [row.cells["equation"] for row in rows] == [["3*8"], ["12/4"]]
