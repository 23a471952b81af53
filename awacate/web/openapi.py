"""Tells FastAPI of the bodies that routes read for themselves, to hold them to the limit."""

from typing import Any

from pydantic import TypeAdapter

from .messages import Problem

_REFUSALS = {
    400: "The body is not JSON",
    401: "The token is missing or wrong",
    403: "The caller is another site's page",
    408: "The body came too slowly",
    409: "That cannot be done as things stand",
    413: "The request is over a limit",
    422: "A key or a value is wrong",
    503: "Too many requests are waiting",
    507: "It could not be saved, and nothing has changed",
}


def refusals(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": Problem, "description": _REFUSALS[status]} for status in statuses}


def described(form: TypeAdapter[Any], answer: Any, *more_refusals: int) -> dict[str, Any]:
    """The keywords of a route that takes `form`."""
    schema = form.json_schema()
    definitions = schema.pop("$defs", {})

    def inlined(value: Any) -> Any:
        if isinstance(value, dict) and "$ref" in value:
            value = definitions[value["$ref"].rpartition("/")[2]]
        if isinstance(value, dict):
            return {key: inlined(item) for key, item in value.items()}
        return list(map(inlined, value)) if isinstance(value, list) else value

    body = {"required": True, "content": {"application/json": {"schema": inlined(schema)}}}
    refused = refusals(400, 401, 403, 408, 409, 413, 422, 503, *more_refusals)
    return {
        "openapi_extra": {"requestBody": body},
        "responses": {200: {"model": answer}, **refused},
    }
