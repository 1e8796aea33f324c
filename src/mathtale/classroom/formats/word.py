"""DOCX, with fractions as Word's own equations and bar models as tables, so that all of it can be edited."""

import io
from typing import Any

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor

from mathtale.classroom.paper import Exercise, Pages, Runs, Section, sections
from mathtale.classroom.sheet import Bar, Sheet
from mathtale.classroom.words import WORDS

_PAPERS = {"letter": (21.59, 27.94), "a4": (21.0, 29.7)}
_MARGIN, _INDENT, _BAR = 2.0, 0.9, 8.0  # centimeters
_FAINT = RGBColor(0x55, 0x55, 0x55)


def word(sheet: Sheet, pages: Pages) -> bytes:
    document = docx.Document()
    document.core_properties.title, document.core_properties.author = sheet.title, "mathtale"
    document.core_properties.comments = ""
    page = document.sections[0]
    page.page_width, page.page_height = map(Cm, _PAPERS[sheet.paper])
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(_MARGIN)
    style = document.styles["Normal"]
    style.font.name, style.font.size = "Times New Roman", Pt(12)
    style.element.rPr.rFonts.set(qn("w:eastAsia"), "宋体")
    style.element.rPr.append(_element("w:lang", val="en-US", eastAsia="zh-CN"))
    style.paragraph_format.space_after, style.paragraph_format.line_spacing = Pt(2), 1.15
    writer = _Writer(document, WORDS[sheet.lang], _PAPERS[sheet.paper][0] - 2 * _MARGIN)
    for place, section in enumerate(sections(sheet, pages)):
        writer.section(section, is_first=not place)
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def _element(tag: str, *children: Any, **attributes: object) -> Any:
    element = OxmlElement(tag, {qn(f"w:{name}"): str(value) for name, value in attributes.items()})
    element.extend(children)
    return element


def _fraction(top: str, bottom: str) -> Any:
    def number(text: str) -> Any:
        digits = _element("m:t")
        digits.text = text
        return _element("m:r", digits)

    return _element(
        "m:oMath", _element("m:f", _element("m:num", number(top)), _element("m:den", number(bottom)))
    )


class _Writer:
    def __init__(self, document: Any, words: dict[str, str], width: float) -> None:
        self.document, self.words, self.width = document, words, width

    def paragraph(self, pieces: Runs, size: float = 12, *, bold: bool = False, faint: bool = False) -> Any:
        paragraph = self.document.add_paragraph()
        paragraph.paragraph_format.left_indent = Cm(_INDENT)
        paragraph.paragraph_format.keep_with_next = paragraph.paragraph_format.keep_together = True
        for piece in pieces:
            if isinstance(piece, str):
                font = paragraph.add_run(piece).font
                font.size, font.bold, font.color.rgb = Pt(size), bold, _FAINT if faint else None
            else:
                paragraph._p.append(_fraction(*piece))
        return paragraph

    def section(self, section: Section, *, is_first: bool) -> None:
        pupil = f"{self.words['name']} {'_' * 34}\t{self.words['date']} {'_' * 18}"
        lines = [self.paragraph([pupil])] if not section.is_key else []
        lines.append(self.paragraph([section.title], 16, bold=True))
        lines[-1].add_run(f"\t{section.tag}")
        lines[0].paragraph_format.page_break_before = not is_first
        for line in lines:
            line.paragraph_format.left_indent, line.paragraph_format.space_after = Cm(0), Pt(12)
            line.paragraph_format.tab_stops.add_tab_stop(Cm(self.width), WD_TAB_ALIGNMENT.RIGHT)
        for number, exercise in enumerate(section.exercises, 1):
            text = self.paragraph(
                [f"{number}.\t", *exercise.text], 10.5 if section.is_key else 12, faint=section.is_key
            )
            text.paragraph_format.first_line_indent = Cm(-_INDENT)
            last = self._solution(exercise) if section.is_key else self._room(exercise)
            last.paragraph_format.keep_with_next, last.paragraph_format.space_after = False, Pt(12)

    def _room(self, exercise: Exercise) -> Any:
        line = self.paragraph([f"{self.words['answer']} {'_' * 32}"])
        line.alignment, line.paragraph_format.space_before = WD_ALIGN_PARAGRAPH.RIGHT, Cm(exercise.room)
        return line

    def _solution(self, exercise: Exercise) -> Any:
        if exercise.warning:
            self.paragraph([exercise.warning], 10.5).runs[0].italic = True
        for bar in (bar for bars in exercise.bars for bar in bars):
            self._bar(bar)
        for step in exercise.steps:
            self.paragraph(step, 10.5)
        return self.paragraph(exercise.answer, 10.5, bold=True)

    def _bar(self, bar: Bar) -> None:
        if bar.label:
            self.paragraph([bar.label], 8, faint=True)
        table = self.document.add_table(1 + bool(bar.total), len(bar.segments))
        table.autofit = False
        layout = table._tbl.tblPr.find(qn("w:tblLayout"))
        layout.addprevious(_element("w:tblInd", w=Cm(_INDENT).twips, type="dxa"))
        layout.addnext(
            _element("w:tblCellMar", *(_element(f"w:{side}", w=0, type="dxa") for side in ("left", "right")))
        )
        for column, segment in zip(table.columns, bar.segments, strict=True):
            column.width = Cm(_BAR * segment.width)
            for cell in column.cells:
                cell.width = column.width
            line = "dashed" if segment.look == "missing" else "single"
            _fill(
                column.cells[-1],
                segment.text,
                ("top", "left", "bottom", "right"),
                line,
                segment.look == "shaded",
            )
        if bar.total:
            _fill(
                table.rows[0].cells[0].merge(table.rows[0].cells[-1]),
                bar.total,
                ("left", "right"),
                "dotted",
                False,
            )
        gap = self.paragraph([]).paragraph_format  # or Word joins the next table to this one
        gap.line_spacing, gap.space_after = Pt(4), Pt(0)


def _fill(cell: Any, text: str, sides: tuple[str, ...], line: str, is_shaded: bool) -> None:
    paragraph = cell.paragraphs[0]
    paragraph.add_run(text).font.size = Pt(9)
    paragraph.alignment, paragraph.paragraph_format.keep_with_next = WD_ALIGN_PARAGRAPH.CENTER, True
    paragraph.paragraph_format.space_after = Pt(0)
    properties = cell._tc.get_or_add_tcPr()
    properties.append(_element("w:tcBorders", *(_element(f"w:{side}", val=line, sz=4) for side in sides)))
    if is_shaded:
        properties.append(_element("w:shd", val="clear", fill="DEDEDE"))
