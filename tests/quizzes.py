"""Reading the quiz formats back as a learning system would, to take a quiz as a pupil."""

import html
import io
import json
import re
import shutil
import subprocess
import zipfile
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from system import require

TESTS = Path(__file__).parent


class Question(NamedTuple):
    pool: str
    text: str
    feedback: str
    boxes: list  # for each, whether it takes what is typed
    choices: dict  # whether each is right

    def accepts(self, *typed):
        return len(typed) == len(self.boxes) and all(box(t) for box, t in zip(self.boxes, typed, strict=True))


def plain(markup):
    return html.unescape(re.sub("<[^>]*>", "", markup))


def near(number, tolerance):
    return lambda typed: abs(Decimal(typed) - Decimal(str(number))) <= Decimal(str(tolerance))


def moodle(data):
    questions, pool = [], ""
    for node in ElementTree.fromstring(data).findall("question"):
        kind, text = node.get("type"), node.findtext("questiontext/text")
        if kind == "category":
            pool = node.findtext("category/text")
            continue
        assert node.findtext("name/text")
        answers = node.findall("answer")
        boxes = [near(a.findtext("text"), a.findtext("tolerance")) for a in answers if kind == "numerical"]
        boxes += [
            near(*found)
            for found in re.findall(r"\{1:NUMERICAL:=(-?[\d.]+):([\d.]+)\}", text)
            if kind == "cloze"
        ]
        choices = {
            plain(a.findtext("text")): a.get("fraction") == "100" for a in answers if kind == "multichoice"
        }
        questions.append(
            Question(pool, plain(text), plain(node.findtext("generalfeedback/text")), boxes, choices)
        )
    return questions


def gift(data):
    require(
        shutil.which("node") and (TESTS / "node_modules" / "gift-pegjs").is_dir(),
        "gift-pegjs: npm ci --prefix tests",
    )
    program = (
        "console.log(JSON.stringify(require('gift-pegjs').parse(require('fs').readFileSync(0, 'utf8'))))"
    )
    parsed = subprocess.run(["node", "-e", program], input=data, capture_output=True, cwd=TESTS, check=True)
    questions, pool = [], ""
    for node in json.loads(parsed.stdout):
        if node["type"] == "Category":
            pool = node["title"]
            continue
        options = node["choices"]
        boxes = [
            near(c["text"]["number"], c["text"]["range"]) for c in options if node["type"] == "Numerical"
        ]
        choices = {plain(c["text"]["text"]): c["isCorrect"] for c in options if node["type"] == "MC"}
        questions.append(
            Question(pool, plain(node["stem"]["text"]), plain(node["globalFeedback"]["text"]), boxes, choices)
        )
    return questions


def qti(data):
    """The assessment that the manifest names, without namespaces."""
    package = zipfile.ZipFile(io.BytesIO(data))
    manifest = ElementTree.fromstring(package.read("imsmanifest.xml"))
    assert {node.get("href") for node in manifest.iterfind(".//{*}file")} == set(package.namelist()[1:])
    root = ElementTree.fromstring(
        package.read(manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file").get("href"))
    )
    for node in root.iter():
        node.tag = node.tag.removeprefix("{http://www.imsglobal.org/xsd/ims_qtiasiv1p2}")
    return root


def canvas(data):
    questions = []
    for section in qti(data).iter("section"):
        for item in section.findall("item"):
            kind, text = item.findtext(".//fieldentry"), item.findtext("presentation/material/mattext")
            right = [
                c.findtext(".//varequal") for c in item.iter("respcondition") if c.find("setvar") is not None
            ]
            labels = [
                {n.get("ident"): n.findtext(".//mattext") for n in lid.iter("response_label")}
                for lid in item.iter("response_lid")
            ]
            boxes, choices = [], {}
            if kind == "numerical_question":
                low, high = (Decimal(item.findtext(f".//{bound}")) for bound in ("vargte", "varlte"))
                boxes = [near((low + high) / 2, (high - low) / 2)]
            elif kind == "fill_in_multiple_blanks_question":
                assert all(
                    f"[{lid.findtext('material/mattext')}]" in text for lid in item.iter("response_lid")
                )
                boxes = [set(spellings.values()).__contains__ for spellings in labels]
            else:
                choices = {plain(label): ident in right for ident, label in labels[0].items()}
            feedback = plain(item.findtext("itemfeedback[@ident='general_fb']//mattext"))
            questions.append(Question(section.get("title", ""), plain(text), feedback, boxes, choices))
    return questions


READERS = {"xml": moodle, "gift": gift, "zip": canvas}
