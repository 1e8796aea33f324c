"""A sheet as it is saved, and as the web page holds it. docs/worksheets.md describes the file."""

import re
import unicodedata
from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from mathtale.algebra.limits import MAX_LENGTH
from mathtale.composer.brief import mark
from mathtale.errors import MathtaleError
from mathtale.options import Options

FORMAT = 1
MAX_QUESTIONS, MAX_VERSIONS, MAX_IN_ALL = 100, 26, 500
MAX_TITLE, MAX_TEXT, MAX_BYTES = 200, 4000, 8_000_000

T = TypeVar("T")
Line = Annotated[str, Meta(max_length=2 * MAX_LENGTH)]
Lines = Annotated[list[Line], Meta(max_length=200)]
Lang = Literal["en", "zh"]
Paper = Literal["letter", "a4"]

# What XML cannot hold, and what reorders or hides the text around it.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def clean(text: str) -> str:
    return " ".join(_UNSAFE.sub(" ", unicodedata.normalize("NFC", text)).split())


class _Part(Struct, kw_only=True):
    def __post_init__(self) -> None:
        for field in self.__struct_fields__:
            if isinstance(value := getattr(self, field), str):
                setattr(self, field, clean(value))
            elif isinstance(value, list) and value and isinstance(value[0], str):
                setattr(self, field, list(map(clean, value)))


class Segment(_Part, kw_only=True):
    width: Annotated[float, Meta(gt=0, le=1)]  # of the widest bar that there is room for
    text: Line = ""
    look: Literal["plain", "shaded", "missing"] = "plain"


class Bar(_Part, kw_only=True):
    segments: Annotated[list[Segment], Meta(min_length=1, max_length=24)]
    total: Line = ""  # written over all of it
    label: Line = ""


class Answer(_Part, kw_only=True):
    name: Line
    exact: Line
    unit: Line | None = None
    text: Line


class Step(_Part, kw_only=True):
    text: Line
    equation: Line
    written: Line  # with the signs that pupils write


class Origin(_Part, kw_only=True):
    """What it takes to write the problem's twins, and not to repeat it. It may be left out."""

    form: Line | None = None
    scene: Line | None = None
    marks: Lines = []
    signature: Lines = []
    said: (
        Annotated[list[Annotated[str, Meta(pattern=r"^-?\d{1,60}(/[1-9]\d{0,59})?$")]], Meta(max_length=200)]
        | None
    ) = None


class Item(_Part, kw_only=True):
    text: Annotated[str, Meta(min_length=1, max_length=MAX_TEXT)]
    equation: Line
    solution: dict[Line, Line]
    answers: Annotated[list[Answer], Meta(min_length=1, max_length=12)]
    steps: Annotated[list[Step], Meta(max_length=200)] = []
    reply: Line | None = None
    bars: Annotated[list[Annotated[list[Bar], Meta(max_length=2)]], Meta(max_length=4)] = []
    topic: Lines = []
    topic_unused: Lines = []
    style: Line = "story"
    structure: Line = ""
    assurance: Line = "unchecked"
    seal: Line = ""  # of the text and key as they were written
    origin: Origin = msgspec.field(default_factory=Origin)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.text:
            raise ValueError("A problem's text is empty")
        if self.is_edited:
            self.assurance = "unchecked"

    @property
    def is_edited(self) -> bool:
        return self.seal != seal(self.text, self.equation, self.answers)


def seal(text: str, equation: str, answers: list[Answer]) -> str:
    return mark("\n".join([clean(text), equation, *(f"{a.exact} {a.text}" for a in answers)]))


class Question(_Part, kw_only=True):
    """One place on the sheet, with its problem in each version."""

    versions: Annotated[list[Item], Meta(min_length=1, max_length=MAX_VERSIONS)]
    skill: Line | None = None
    equation: Line | None = None  # as typed, if there is no skill
    topic: Lines = []  # its own, in place of the sheet's
    locked: bool = False


class Wishes(_Part, kw_only=True):
    """The class, and what it wants of every problem."""

    topic: Lines = []
    grade: Line | int | None = None
    names: Lines = []
    units: Line | None = None
    currency: Line | None = None
    spare_fact: bool = False
    carrying: bool | None = None

    @classmethod
    def of(cls, topics: list[str], options: Options) -> "Wishes":
        return msgspec.convert({"topic": topics, **vars(options)}, cls)

    @property
    def options(self) -> Options:
        return Options.checked(**{k: v for k, v in msgspec.structs.asdict(self).items() if k != "topic"})


class Sheet(_Part, kw_only=True):
    mathtale_sheet: int = FORMAT
    version: Line = ""
    title: Annotated[str, Meta(max_length=MAX_TITLE)]
    lang: Lang
    paper: Paper = "letter"
    seed: int = 0
    wishes: Wishes = msgspec.field(default_factory=Wishes)
    questions: Annotated[list[Question], Meta(min_length=1, max_length=MAX_QUESTIONS)]

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_format(self.mathtale_sheet)
        if len({len(question.versions) for question in self.questions}) > 1:
            raise ValueError("Every question must have the same number of versions")
        check_size(len(self.questions), self.count)

    @property
    def count(self) -> int:
        """Of versions."""
        return len(self.questions[0].versions)


def check_size(questions: int, versions: int) -> None:
    if not 1 <= questions <= MAX_QUESTIONS:
        raise MathtaleError(f"A sheet has from 1 to {MAX_QUESTIONS} problems.", "limit")
    if not 1 <= versions <= MAX_VERSIONS:
        raise MathtaleError(f"A sheet has from 1 to {MAX_VERSIONS} versions.", "limit")
    if questions * versions > MAX_IN_ALL:
        raise MathtaleError(f"Problems times versions may be at most {MAX_IN_ALL}.", "limit")


def letter(version: int) -> str:
    return chr(ord("A") + version)


class _Stamp(Struct):
    mathtale_sheet: int


def decode(data: bytes | str, shape: type[T], what: str) -> T:
    try:
        return msgspec.json.decode(data, type=shape)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        cause = " ".join(str(error).replace("`$.", "`").split())[:300]
        code = "limit" if re.search("length <=|at most|from 1 to", cause) else "bad-file"
        raise MathtaleError(f"{what} cannot be used: {cause.rstrip('.')}.", code) from None


def _check_format(stamp: int) -> None:
    if stamp != FORMAT:
        raise MathtaleError(f"The sheet has format {stamp}. Open it with a newer mathtale.", "bad-file")


def load(text: bytes | str) -> Sheet:
    if len(text) > MAX_BYTES:
        raise MathtaleError(f"A saved sheet has at most {MAX_BYTES // 10**6} MB.", "limit")
    _check_format(decode(text, _Stamp, "This is no sheet that mathtale saved. It").mathtale_sheet)
    return decode(text, Sheet, "The sheet")


def dump(sheet: Sheet) -> bytes:
    return msgspec.json.format(msgspec.json.encode(sheet), indent=1) + b"\n"
