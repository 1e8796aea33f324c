"""A QTI 1.2 package as Canvas exports one: a quiz that draws one question from each pool."""

import hashlib
import io
import zipfile
from decimal import Decimal
from xml.etree.ElementTree import Element

from mathtale.classroom.quiz.markup import document, tag
from mathtale.classroom.quiz.questions import Pool, Variant, pools
from mathtale.classroom.sheet import Sheet, dump

_QTI = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
_PACKAGE = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
_CANVAS = "http://canvas.instructure.com/xsd/cccv1p0"
_RESOURCE = "associatedcontent/imscc_xmlv1p1/learning-application-resource"


def canvas(sheet: Sheet, choices: bool) -> bytes:
    # Canvas overwrites what has the same identifier, so each sheet gets its own.
    quiz = "m" + hashlib.sha256(dump(sheet) + bytes([choices])).hexdigest()[:24]
    questions, settings = f"{quiz}/{quiz}.xml", f"{quiz}/assessment_meta.xml"
    groups = [part for i, pool in enumerate(pools(sheet, choices)) for part in _group(pool, f"{quiz}_{i}")]
    assessment = tag(
        "assessment",
        _metadata(cc_maxattempts="1"),
        tag("section", *groups, ident="root_section"),
        ident=quiz,
        title=sheet.title,
    )
    fields = {"title": sheet.title, "quiz_type": "assignment", "points_possible": str(len(sheet.questions))}
    fields |= {"shuffle_answers": "true", "show_correct_answers": "true"}
    resources = [
        tag(
            "resource",
            tag("file", href=questions),
            tag("dependency", identifierref=f"{quiz}_meta"),
            identifier=quiz,
            type="imsqti_xmlv1p2",
        ),
        tag("resource", tag("file", href=settings), identifier=f"{quiz}_meta", type=_RESOURCE, href=settings),
    ]
    about = tag("metadata", tag("schema", "IMS Content"), tag("schemaversion", "1.1.3"))
    files = {
        "imsmanifest.xml": tag(
            "manifest",
            about,
            tag("organizations"),
            tag("resources", *resources),
            identifier=f"{quiz}_all",
            xmlns=_PACKAGE,
        ),
        questions: tag("questestinterop", assessment, xmlns=_QTI),
        settings: tag(
            "quiz", *(tag(name, value) for name, value in fields.items()), identifier=quiz, xmlns=_CANVAS
        ),
    }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as package:
        for name, root in files.items():
            package.writestr(zipfile.ZipInfo(name), document(root), zipfile.ZIP_DEFLATED)
    return file.getvalue()


def _group(pool: Pool, ident: str) -> list[Element]:
    items = [_item(variant, f"{ident}_{i}") for i, variant in enumerate(pool.variants)]
    if len(items) == 1:
        return items
    selection = tag(
        "selection", tag("selection_number", "1"), tag("selection_extension", tag("points_per_item", "1"))
    )
    return [tag("section", tag("selection_ordering", selection), *items, ident=ident, title=pool.name)]


def _metadata(**fields: str) -> Element:
    entries = (tag("qtimetadatafield", tag("fieldlabel", k), tag("fieldentry", v)) for k, v in fields.items())
    return tag("qtimetadata", *entries)


def _material(text: str, form: str = "html") -> Element:
    return tag("material", tag("mattext", text, texttype=f"text/{form}"))


def _when(condition: Element, effect: Element, goes_on: str) -> Element:
    return tag("respcondition", tag("conditionvar", condition), effect, continue_=goes_on)


def _score(points: str, action: str = "Set") -> Element:
    return tag("setvar", points, action=action, varname="SCORE")


def _showing(feedback: str) -> Element:
    return tag("displayfeedback", feedbacktype="Response", linkrefid=feedback)


def _is(value: str, response: str = "response1", comparison: str = "varequal") -> Element:
    return tag(comparison, value, respident=response)


def _item(variant: Variant, ident: str) -> Element:
    build = _choice if variant.choices else _numerical if len(variant.boxes) == 1 else _blanks
    kind, presentation, conditions = build(variant)
    feedback = {"general_fb": variant.feedback} | {
        f"{i}_fb": c.feedback for i, c in enumerate(variant.choices, 1)
    }
    outcomes = tag(
        "outcomes", tag("decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
    )
    return tag(
        "item",
        tag("itemmetadata", _metadata(question_type=kind, points_possible="1")),
        tag("presentation", *presentation),
        tag("resprocessing", outcomes, _when(tag("other"), _showing("general_fb"), "Yes"), *conditions),
        *(
            tag("itemfeedback", tag("flow_mat", _material(text)), ident=name)
            for name, text in feedback.items()
            if text
        ),
        ident=ident,
        title=variant.name,
    )


def _numerical(variant: Variant) -> tuple[str, list[Element], list[Element]]:
    (box,) = variant.boxes
    field = tag("render_fib", tag("response_label", ident="answer1"), fibtype="Decimal")
    response = tag("response_str", field, ident="response1", rcardinality="Single")
    low, high = (f"{Decimal(box.number) + sign * Decimal(box.tolerance):f}" for sign in (-1, 1))
    near = tag(
        "or", _is(box.number), tag("and", _is(low, comparison="vargte"), _is(high, comparison="varlte"))
    )
    return (
        "numerical_question",
        [_material(variant.with_one_box(box)), response],
        [_when(near, _score("100"), "No")],
    )


def _blanks(variant: Variant) -> tuple[str, list[Element], list[Element]]:
    """Canvas compares these as text, so each blank lists the usual spellings of its number."""
    names = [f"answer{i}" for i in range(1, len(variant.boxes) + 1)]
    presentation, conditions = [_material(variant.with_boxes([f"[{name}]" for name in names]))], []
    for place, (name, box) in enumerate(zip(names, variant.boxes, strict=True), 1):
        spellings = enumerate(box.spellings(), 100 * place)
        labels = (tag("response_label", _material(text, "plain"), ident=str(i)) for i, text in spellings)
        presentation.append(
            tag(
                "response_lid",
                _material(name, "plain"),
                tag("render_choice", *labels),
                ident=f"response_{name}",
            )
        )
        share = _score(f"{100 / len(names):.2f}", "Add")
        conditions.append(_when(_is(str(100 * place), f"response_{name}"), share, "Yes"))
    return "fill_in_multiple_blanks_question", presentation, conditions


def _choice(variant: Variant) -> tuple[str, list[Element], list[Element]]:
    options = list(enumerate(variant.choices, 1))
    labels = (tag("response_label", _material(choice.html), ident=str(i)) for i, choice in options)
    response = tag("response_lid", tag("render_choice", *labels), ident="response1", rcardinality="Single")
    conditions = [_when(_is(str(i)), _showing(f"{i}_fb"), "Yes") for i, choice in options if choice.feedback]
    conditions += [_when(_is(str(i)), _score("100"), "No") for i, choice in options if choice.is_right]
    return "multiple_choice_question", [_material(variant.html), response], conditions
