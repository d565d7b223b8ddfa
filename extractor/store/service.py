"""The HTTP service: two read-only endpoints, and who may call them."""

import hmac
import re
import socket
import time
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from typing import Annotated, Any

import msgspec
import uvicorn
from fastapi import FastAPI, Path, Request, Response
from fastapi.exceptions import RequestValidationError

from extractor.model.errors import SystemModelError
from extractor.model.evaluations import (
    EvaluationDetail,
    EvaluationPage,
    EvaluationSource,
    Query,
    Refusal,
)
from extractor.store.address import TOKEN_VARIABLE, is_loopback
from extractor.store.query import FILTERS, parse_query

Log = Callable[[str], None]

_SCHEMAS = "#/components/schemas/{name}"
_REFUSALS = {
    401: "The service has a token, and the request lacks it.",
    404: "There is no such evaluation.",
    422: "A parameter is unknown or has a wrong value.",
    503: "The database cannot be read.",
}


def listen(host: str, port: int, token: str | None) -> socket.socket:
    if not token and not is_loopback(host):
        raise SystemModelError(
            f"--host {host} is not a loopback address, so it needs a token. "
            f"Set {TOKEN_VARIABLE} to a long random secret."
        )
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError, ValueError) as error:
        raise SystemModelError(
            f"cannot listen on {host} port {port}: {error}. Choose another --host or --port."
        ) from error
    # Connections inherit this. Without it each answer on a reused one waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def make_server(source: EvaluationSource, token: str | None, log: Log) -> uvicorn.Server:
    app = _routes(source, log)

    @app.middleware("http")
    async def guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        started, status = time.perf_counter(), 500
        try:
            response = _turned_away(request, token) or await answer(request)
            status = response.status_code
            return response
        finally:
            log(_log_line(request, status, time.perf_counter() - started))

    return uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none", lifespan="off"))


def _routes(source: EvaluationSource, log: Log) -> FastAPI:
    # FastAPI's documentation pages load their scripts from the internet.
    app = FastAPI(title="system-model evaluations", version="1", docs_url=None, redoc_url=None)

    @app.head("/evaluations", include_in_schema=False)
    @app.get(
        "/evaluations",
        operation_id="list_evaluations",
        responses=_responses(EvaluationPage, 401, 422, 503),
        openapi_extra={"parameters": _parameters()},
    )
    def list_evaluations(request: Request) -> Response:
        """List evaluations, the most recently seen first."""
        given = request.query_params
        if repeated := [name for name in given if len(given.getlist(name)) > 1]:
            return _refusal(422, f"{repeated[0]!r} is given more than once. Give one value.")
        try:
            query = parse_query(dict(given))
        except SystemModelError as error:
            return _refusal(422, str(error))
        return _json(source.page(query))

    @app.head("/evaluations/{id}", include_in_schema=False)
    @app.get(
        "/evaluations/{id}",
        operation_id="show_evaluation",
        responses=_responses(EvaluationDetail, 401, 404, 422, 503),
    )
    def show_evaluation(evaluation_id: Annotated[int, Path(alias="id")]) -> Response:
        """Show one evaluation with its findings and history."""
        if detail := source.detail(evaluation_id):
            return _json(detail)
        return _refusal(404, f"There is no evaluation {evaluation_id}. See /evaluations.")

    @app.exception_handler(RequestValidationError)
    def wrong_id(request: Request, error: Exception) -> Response:
        return _refusal(422, "The id of an evaluation is a whole number. See /evaluations.")

    @app.exception_handler(SystemModelError)
    def store_failed(request: Request, error: Exception) -> Response:
        log(f"error: {error}")
        return _refusal(503, "The database cannot be read. The service's log says why.")

    @app.exception_handler(404)
    def no_route(request: Request, error: Exception) -> Response:
        return _refusal(404, "The routes are /evaluations, /evaluations/ID and /openapi.json.")

    _, schemas = msgspec.json.schema_components(
        [EvaluationPage, EvaluationDetail, Refusal], ref_template=_SCHEMAS
    )
    app.openapi()["components"] = {
        "schemas": schemas,
        "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
    }
    app.openapi()["security"] = [{"token": []}, {}]
    return app


def _turned_away(request: Request, token: str | None) -> Response | None:
    if not token:
        # A web page can point a name of its own at 127.0.0.1, and would then read the answers.
        host = re.sub(r":\d+$", "", request.headers.get("host", "")).strip("[]")
        if is_loopback(host):
            return None
        return _refusal(403, f"Without {TOKEN_VARIABLE}, only loopback host names are served.")
    scheme, _, offered = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer" and hmac.compare_digest(offered.strip().encode(), token.encode()):
        return None
    response = _refusal(401, "Send this service's token as `Authorization: Bearer TOKEN`.")
    response.headers["WWW-Authenticate"] = "Bearer"
    return response


def _log_line(request: Request, status: int, seconds: float) -> str:
    # Other parameters are left out: one could be a misplaced token.
    filters = "&".join(f"{k}={v}" for k, v in request.query_params.items() if k in FILTERS)
    target = request.scope["path"] + (f"?{filters}" if filters else "")
    client = request.client.host if request.client else "-"
    now = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
    return f"{now} {client} {request.method} {target} {status} {seconds * 1000:.0f} ms"


def _parameters() -> list[dict[str, Any]]:
    """The filters for OpenAPI, from the record that checks them."""
    shapes = msgspec.json.schema(Query)["$defs"]["Query"]["properties"]
    return [
        # An optional value's schema is "this or null", and a query has no null.
        {"name": k, "in": "query", "description": FILTERS[k], "schema": v.get("anyOf", [v])[0]}
        for k, v in shapes.items()
    ]


def _responses(answer: type, *refusals: int) -> dict[int | str, dict[str, Any]]:
    def described(description: str, record: type) -> dict[str, Any]:
        schema = {"$ref": _SCHEMAS.format(name=record.__name__)}
        return {"description": description, "content": {"application/json": {"schema": schema}}}

    answers = [(200, "The answer.", answer), *((s, _REFUSALS[s], Refusal) for s in refusals)]
    return {status: described(text, record) for status, text, record in answers}


def _refusal(status: int, detail: str) -> Response:
    return _json(Refusal(detail), status)


def _json(record: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(record), status, media_type="application/json")
