"""The routes, and the status that each kind of error gets."""

import logging
import traceback
from collections.abc import Mapping
from functools import partial
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi_offline import FastAPIOffline
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from aspectra.errors import AspectraError
from aspectra.inference import AspectClassifier, TripletExtractor
from aspectra.integrations.options import with_files_read
from aspectra.integrations.server import bodies, documentation
from aspectra.integrations.server.gate import Gate, failure, has_key, json_response, no_key
from aspectra.integrations.server.lanes import LANE_SIZES, Call, ClientLeftError, Job, Lane, QueueFullError, lane_for
from aspectra.integrations.server.metrics import Metrics
from aspectra.integrations.server.tasks import Classify, Extract, as_inputs
from aspectra.topics import read_topics

logger = logging.getLogger(__name__)

_BODIES: dict[str, tuple[type[BaseModel], type[BaseModel]]] = {
    "/extract": (bodies.ExtractBody, bodies.ExtractParameters),
    "/classify": (bodies.ClassifyBody, bodies.ClassifyParameters),
}
_QUEUED_BODIES = 4  # A lane holds as many bytes as so many of the largest requests.


def create_app(
    extractor: TripletExtractor,
    classifier: AspectClassifier,
    options: Mapping[str, Any] | None = None,
    *,
    key: str | None = None,
    max_bytes: int = 1_000_000,
    max_queue: int = 256,
) -> FastAPI:
    """The ASGI application.

    Args:
        options: Those of `TripletExtractor.extract`, for each request that does not set them. `any_language` and
            `batch_size` hold for the classifier too.
        key: What a request must send as its bearer token.
        max_bytes: The size of the largest request.
        max_queue: The most requests that wait or run in each lane.
    """
    extract_options = with_files_read(options or {})
    classify_options = {name: extract_options[name] for name in extract_options.keys() & {"any_language", "batch_size"}}
    metrics = Metrics()
    queued_bytes = _QUEUED_BODIES * max(max_bytes, 1_000_000)
    lanes = [Lane(name, max_queue, queued_bytes, metrics.batches.labels(name).observe) for name in LANE_SIZES]
    for lane in lanes:
        metrics.queued.labels(lane.name).set_function(partial(getattr, lane, "requests"))

    app = FastAPIOffline(
        title="Aspectra",
        version=version("aspectra"),
        summary="What customer reviews praise and complain about.",
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
        exception_handlers={RequestValidationError: _invalid_body, HTTPException: _http_error},
    )
    app.add_middleware(Gate, paths=_BODIES, key=key, max_bytes=max_bytes, lanes=lanes, metrics=metrics)

    async def answer(request: Request, call: Call, inputs: object) -> Response:
        size = request.scope["body_size"]
        try:
            results = await lane_for(size, lanes).run(Job(call, as_inputs(inputs), size, request.is_disconnected))
        except Exception as error:
            return _failure_for(error)
        metrics.inputs.labels(request.scope["path"]).inc(len(results))
        return json_response(results if isinstance(inputs, list) else results[0])

    @app.post("/extract", **documentation.route(documentation.Triplet, bool(key)))
    async def extract(request: Request, body: bodies.ExtractBody) -> Response:
        """The triplets of a text or, for a list, those of each text."""
        given = body.parameters.model_dump(exclude_none=True) if body.parameters else {}
        if "topics" in given:
            try:
                given["topics"] = read_topics(given["topics"])
            except AspectraError as error:
                return _failure_for(error)
        return await answer(request, Extract(extractor, extract_options | given), body.inputs)

    @app.post("/classify", **documentation.route(documentation.AspectSentiment, bool(key)))
    async def classify(request: Request, body: bodies.ClassifyBody) -> Response:
        """The sentiment of each mention of the aspects that you name."""
        given = body.parameters.model_dump(exclude_none=True, warnings=False) if body.parameters else {}
        return await answer(request, Classify(classifier, classify_options | given), body.inputs)

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers once the models are loaded, however full the queues are."""
        return {"status": "ok"}

    @app.get("/metrics", response_class=Response, openapi_extra=documentation.security(bool(key)))
    async def prometheus_metrics(request: Request) -> Response:
        """Counts, times and memory, in Prometheus's text format."""
        if not has_key(request.headers, key):
            return no_key()
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    if key:
        documentation.declare_key(app)
    return app


def _failure_for(error: Exception) -> Response:
    statuses = {bodies.TooLargeError: 413, AspectraError: 422, QueueFullError: 429, ClientLeftError: 499}
    if status := next((statuses[kind] for kind in statuses if isinstance(error, kind)), None):
        return failure(status, error)
    for line in "".join([f"A request failed with {type(error).__name__}:\n", *_frames(error)]).splitlines():
        logger.error(line)
    return failure(500, f"The server failed with {type(error).__name__}.")


def _frames(error: Exception) -> list[str]:
    """The traceback without the error's message, which may quote a text."""
    return traceback.format_tb(error.__traceback__)


async def _invalid_body(request: Request, error: RequestValidationError) -> Response:
    return failure(422, bodies.describe(error.errors()[0], *_BODIES[request.scope["path"]]))


async def _http_error(_: Request, error: HTTPException) -> Response:
    if error.status_code == 400:  # FastAPI could not decode the body.
        causes = {UnicodeDecodeError: "is not UTF-8", RecursionError: "is nested too deeply"}
        cause = next((causes[kind] for kind in causes if isinstance(error.__cause__, kind)), "cannot be read as JSON")
        return failure(422, f"The body {cause}.")
    response = failure(error.status_code, f"{error.detail}. The routes are listed at /docs.")
    response.headers.update(error.headers or {})
    return response
