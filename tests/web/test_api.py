"""The JSON API, on a real server."""

import json
import re
from pathlib import Path

import httpx
import pytest

import mathtale

SHEET = json.loads((Path(__file__).parents[1] / "stored" / "sheet-format-1.json").read_bytes())


@pytest.fixture(scope="module")
def api(server):
    with httpx.Client(base_url=server, timeout=120, trust_env=False) as client:
        yield client


def test_generate_gives_the_commands_records(api):
    request = {"equation": "3*8+5", "topic": "bakery", "n": 2, "seed": 1}
    assert api.post("/api/generate", json=request).json()["problems"] == [
        p.to_dict() for p in mathtale.generate(**request)
    ]


def test_read(api):
    assert api.post("/api/read", json={"equation": "３×８＋５"}).json() == {
        "equation": "x = 3*8 + 5",
        "written": "x = 3 × 8 + 5",
    }


def test_the_documented_routes_are_those_that_there_are(api):
    described = api.get("/openapi.json").json()
    documented = re.findall(
        r"`(?:GET|POST) (/api/\w+)`",
        (Path(__file__).parents[2] / "docs" / "web.md").read_text(encoding="utf-8"),
    )
    assert set(documented) == set(described["paths"])
    assert (
        set(re.findall(r"schemas/(\w+)", json.dumps(described))) <= described["components"]["schemas"].keys()
    )


def test_an_export_is_a_download_that_no_browser_runs(api):
    response = api.post("/api/export", json={"sheet": SHEET, "format": "html"})
    assert response.headers["content-disposition"] == 'attachment; filename="sheet.html"'
    assert response.headers["content-security-policy"].startswith("default-src 'self'")


@pytest.mark.parametrize(
    ("route", "body", "cause"),
    [
        ("read", {"equation": "1+" * 2000 + "1"}, "too long"),
        ("read", {"equation": "9^9^9^9"}, "too large"),
        ("read", {"equation": "5/0"}, "Division by zero"),
        ("read", {}, "missing required field `equation`"),
        ("read", [], "Expected `object`"),
        ("generate", {"equation": "3+4", "n": 101}, "1 to 100"),
        ("generate", {"equation": "3+4", "model": "/"}, "unknown field `model`"),
        ("generate", {"equation": "3+4", "topic": "x" * 81}, "limit is 80"),
        ("generate", {"equation": "3+4", "seed": 2**64}, "64 bits"),
        ("sheet", {"parts": [{"skill": "3.OA", "n": 101}]}, "1 to 100 problems"),
        (
            "sheet",
            {"parts": [{"skill": "3.OA", "n": 200}, {"skill": "3.OA", "n": -199}]},
            "1 to 100 problems",
        ),
        ("sheet", {"parts": [{"skill": "3.OA"}], "versions": 27}, "1 to 26 versions"),
        ("sheet", {"parts": [{"skill": "3.OA"}], "title": "x" * 201}, "limit is 200"),
        (
            "sheet",
            {"parts": [{"skill": "3.OA"}], "wishes": {"names": list(map(str, range(101)))}},
            "limit is 100",
        ),
        ("sheet", {"parts": [{}]}, "Name a skill or a grade"),
        ("sheet", {"parts": []}, "length >= 1"),
        ("redo", {"sheet": SHEET, "places": [3]}, "no such problem"),
        ("versions", {"sheet": SHEET, "versions": 0}, "1 to 26 versions"),
        ("export", {"sheet": SHEET, "format": "exe"}, "no format"),
        ("export", {"sheet": SHEET | {"mathtale_sheet": 2}, "format": "pdf"}, "newer mathtale"),
        ("open", {"title": "x"}, "no sheet that mathtale saved"),
    ],
)
def test_a_bad_request_gets_its_cause(api, route, body, cause):
    response = api.post(f"/api/{route}", json=body)
    assert response.status_code == 400 and cause in response.json()["error"]


@pytest.mark.parametrize(
    "change",
    [
        {"equation": "x ="},
        {"equation": "y = N0*2"},
        {"solution": {}},
        {"answers": [{"name": "q", "exact": "N0", "text": ""}]},
        {"answers": [{"name": "x", "exact": "1/0", "text": "1/0 cats"}]},
        {"origin": {"form": "6.工程 0 result", "scene": "scenarios/none/9", "said": ["0"]}},
        {"structure": ""},
    ],
)
def test_a_sheet_changed_by_hand_never_breaks_the_server(api, change):
    sheet = json.loads(json.dumps(SHEET))
    for question in sheet["questions"]:
        question["versions"][0].update(change)
    requests = [("versions", {"versions": 3}), ("redo", {"places": [0, 1, 2]})]
    requests += [("export", {"format": "zip", "choices": choices}) for choices in (True, False)]
    assert {
        api.post(f"/api/{route}", json={"sheet": sheet, **body}).status_code for route, body in requests
    } <= {200, 400}


def test_what_is_no_json_request_is_refused(api):
    as_json = {"content-type": "application/json"}
    assert (
        api.post(
            "/api/read", content=b'{"equation": "3+4"}', headers={"content-type": "text/plain"}
        ).status_code
        == 415
    )
    assert api.post("/api/read", content=b"\xff{", headers=as_json).status_code == 400
    assert api.post("/api/open", content=b"[" * 100_000, headers=as_json).status_code == 400
    assert api.post("/api/open", content=b" " * 8_000_001, headers=as_json).status_code == 413
    assert api.get("/", headers={"host": "school.test"}).status_code == 400


def test_a_port_in_use_is_named(run, server):
    run("serve", "--port", server.rpartition(":")[2]).assert_refused("Choose another with --port")
