"""What each route does. These run in the worker processes; docs/web.md describes the requests."""

import gc
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from mathtale.algebra.printing import show_system
from mathtale.algebra.solving import solve
from mathtale.api import generate
from mathtale.classroom import making
from mathtale.classroom.export import export
from mathtale.classroom.notation import written
from mathtale.classroom.notices import notices
from mathtale.classroom.paper import Pages
from mathtale.classroom.sheet import MAX_QUESTIONS, Line, Lines, Sheet
from mathtale.errors import MathtaleError
from mathtale.generator import MODEL, Settings, read_equation


class _Request(Struct, kw_only=True, forbid_unknown_fields=True):
    pass


class Read(_Request):
    equation: str


class Generate(_Request):
    equation: str | None = None
    skill: Lines | Line | None = None
    topic: Lines | Line | None = None
    n: int = 1
    seed: int | None = None
    lang: Line | None = None
    ask: Lines | Line | None = None
    grade: Line | int | None = None
    names: Lines | Line | None = None
    units: Line | None = None
    currency: Line | None = None
    spare_fact: bool = False
    carrying: bool | None = None


class Redo(_Request):
    sheet: Sheet
    places: Annotated[list[int], Meta(max_length=MAX_QUESTIONS)]
    version: int = 0
    equation: str | None = None
    seed: int | None = None


class Versions(_Request):
    sheet: Sheet
    versions: int
    seed: int | None = None


class Export(_Request):
    sheet: Sheet
    format: Line
    pages: Pages = "all"
    choices: bool = False


def read(request: Read) -> bytes:
    system = read_equation(request.equation)
    if not system.slots:
        solve(system)
    reading = show_system(system)
    return msgspec.json.encode({"equation": reading, "written": written(reading, has_fractions=True)})


def problems(request: Generate) -> bytes:
    if not 1 <= request.n <= MAX_QUESTIONS:
        raise MathtaleError(f"n must be a whole number from 1 to {MAX_QUESTIONS}.", "limit")
    found = generate(**msgspec.structs.asdict(request))
    return msgspec.json.encode({"problems": [problem.to_dict() for problem in found]})


def make(order: making.Order) -> bytes:
    return opened(making.make(order, _settings(order.seed)))


def redo(request: Redo) -> bytes:
    settings = _settings(request.seed)
    return opened(making.redo(request.sheet, request.places, request.version, request.equation, settings))


def versions(request: Versions) -> bytes:
    return opened(making.with_versions(request.sheet, request.versions, _settings(request.seed)))


def opened(sheet: Sheet) -> bytes:
    return msgspec.json.encode({"sheet": sheet, "notices": notices(sheet, sheet.lang)})


def file(request: Export) -> bytes:
    data = export(request.sheet, request.format, pages=request.pages, choices=request.choices)
    if request.format == "docx":  # a document is megabytes in few objects, so the collector would come late
        gc.collect()
    return data


def warm_up() -> None:
    generate("3*8+5", seed=0)


def _settings(seed: int | None) -> Settings:
    return Settings.checked(n=1, seed=seed, model=MODEL, memory=None)
