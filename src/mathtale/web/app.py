"""The routes. The server keeps nothing: every request carries the sheet that it is about."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.middleware.trustedhost import TrustedHostMiddleware

from mathtale.classroom.export import MEDIA_TYPES, known_format
from mathtale.classroom.making import Order
from mathtale.classroom.sheet import MAX_BYTES, Sheet, decode, load
from mathtale.curriculum.skills import all_skills
from mathtale.errors import MathtaleError
from mathtale.version import __version__
from mathtale.web import tasks
from mathtale.web.workers import Workers

T = TypeVar("T")

_LONG = 30  # problems
_STATUSES = {"too-large": 413, "not-json": 415, "busy": 429}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
_BODIES = (tasks.Read, tasks.Generate, Order, tasks.Redo, tasks.Versions, Sheet, tasks.Export)
_SCHEMAS, _COMPONENTS = msgspec.json.schema_components(_BODIES, ref_template="#/components/schemas/{name}")


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[dict[str, Workers]]:
    workers = Workers()
    yield {"workers": workers}
    workers.close()


app = FastAPI(title="mathtale", version=__version__, lifespan=_lifespan, docs_url=None, redoc_url=None)
# Another site cannot reach the server by pointing its own name at this computer.
app.add_middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])


@app.middleware("http")
async def _with_headers(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
    response = await answer(request)
    response.headers.update(_HEADERS)
    return response


@app.exception_handler(MathtaleError)
def _refuse(request: Request, error: MathtaleError) -> Response:
    return JSONResponse({"error": str(error), "error_code": error.code}, _STATUSES.get(error.code, 400))


@app.exception_handler(HTTPException)
def _not_here(request: Request, error: HTTPException) -> Response:
    return JSONResponse({"error": f"{error.detail}.", "error_code": "bad-route"}, error.status_code)


async def _body(request: Request) -> bytes:
    """A form on another site can post any type but this one."""
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise MathtaleError("Send JSON, with Content-Type: application/json.", "not-json")
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BYTES:
            raise MathtaleError(
                f"The request is too large: the limit is {MAX_BYTES // 10**6} MB.", "too-large"
            )
    return bytes(body)


async def _sent(request: Request, shape: type[T]) -> T:
    return decode(await _body(request), shape, "The request")


async def _done(request: Request, task: Callable[[T], bytes], sent: T, problems: int = 1) -> Response:
    body = await request.state.workers.run(task, sent, is_long=problems > _LONG)
    return Response(body, media_type="application/json")


def _post(path: str, shape: type) -> Callable[[T], T]:
    content = {"application/json": {"schema": _SCHEMAS[_BODIES.index(shape)]}}
    route: Any = app.post(
        f"/api/{path}", openapi_extra={"requestBody": {"required": True, "content": content}}
    )
    return route  # type: ignore[no-any-return]


@app.get("/api/skills")
async def skills() -> dict[str, list[dict[str, str]]]:
    """Every skill's id, grade, title and language."""
    return {"skills": [skill.to_dict() for skill in all_skills()]}


@_post("read", tasks.Read)
async def read(request: Request) -> Response:
    """How an equation is read."""
    return await _done(request, tasks.read, await _sent(request, tasks.Read))


@_post("generate", tasks.Generate)
async def generate(request: Request) -> Response:
    """Problems, as the records that `mathtale generate` prints."""
    sent = await _sent(request, tasks.Generate)
    return await _done(request, tasks.problems, sent, sent.n)


@_post("sheet", Order)
async def sheet(request: Request) -> Response:
    """A new sheet."""
    sent = await _sent(request, Order)
    return await _done(request, tasks.make, sent, sum(part.n for part in sent.parts) * sent.versions)


@_post("redo", tasks.Redo)
async def redo(request: Request) -> Response:
    """The sheet with new problems in some places. Locked ones stay."""
    sent = await _sent(request, tasks.Redo)
    return await _done(request, tasks.redo, sent, len(sent.places) * sent.sheet.count)


@_post("versions", tasks.Versions)
async def versions(request: Request) -> Response:
    """The sheet with more or fewer versions."""
    sent = await _sent(request, tasks.Versions)
    return await _done(request, tasks.versions, sent, len(sent.sheet.questions) * sent.versions)


@_post("open", Sheet)
async def open_sheet(request: Request) -> Response:
    """A saved or edited sheet, checked. A problem that was edited comes back as unchecked."""
    return Response(tasks.opened(load(await _body(request))), media_type="application/json")


@_post("export", tasks.Export)
async def export(request: Request) -> Response:
    """The sheet as a file."""
    sent = await _sent(request, tasks.Export)
    ending = known_format(sent.format)
    body = await request.state.workers.run(tasks.file, sent)
    headers = {"Content-Disposition": f'attachment; filename="sheet.{ending}"'}
    return Response(body, media_type=MEDIA_TYPES[ending], headers=headers)


app.openapi().setdefault("components", {})["schemas"] = _COMPONENTS
app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
