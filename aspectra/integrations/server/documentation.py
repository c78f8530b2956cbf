"""What the OpenAPI page says of answers and of the key. The server sends the models' own results, unchecked."""

from typing import Any, get_type_hints

from fastapi import FastAPI
from pydantic import BaseModel, create_model

from aspectra import aspect_schema, schema
from aspectra.integrations.server.bodies import Failure

_FAILURES = {
    413: "The request is too large.",
    422: "The request is not valid. The error names the cause.",
    429: "The queue is full. Try again shortly.",
}


def _model_of(result: Any, *left_out: str, **replaced: Any) -> Any:
    """A pydantic model with the keys of a TypedDict."""
    kinds = get_type_hints(result) | replaced
    fields: Any = {name: (kinds[name], ... if name in result.__required_keys__ else None) for name in kinds}
    return create_model(result.__name__, **{name: fields[name] for name in fields if name not in left_out})


_Neighbor, _WordAttention = _model_of(schema.Neighbor), _model_of(aspect_schema.WordAttention)
Triplet = _model_of(schema.Triplet, "column", "probabilities", "vectors", evidence=list[_Neighbor])  # type: ignore[valid-type]
AspectSentiment = _model_of(aspect_schema.AspectSentiment, "probabilities", attention=list[list[_WordAttention]] | None)  # type: ignore[valid-type]


def route(result: type[BaseModel], has_key: bool) -> dict[str, Any]:
    """The arguments of a route that gives a list of `result` for each input."""
    failures = _FAILURES | ({401: "The key is missing or wrong."} if has_key else {})
    return {
        "response_model": list[result] | list[list[result]],  # type: ignore[valid-type]
        "responses": {status: {"model": Failure, "description": failures[status]} for status in sorted(failures)},
        "openapi_extra": security(has_key),
    }


def security(has_key: bool) -> dict[str, Any] | None:
    return {"security": [{"key": []}]} if has_key else None


def declare_key(app: FastAPI) -> None:
    """Gives the page its Authorize button. Call it after the last route is added."""
    app.openapi()["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
