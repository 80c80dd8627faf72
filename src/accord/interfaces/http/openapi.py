"""Describe the routes in OpenAPI 3.1, from the registry."""

from collections.abc import Callable, Iterable
from http import HTTPStatus
from typing import Any

import msgspec

from accord import __version__
from accord.errors import Code
from accord.interfaces.http.replies import JSON, STATUS_OF
from accord.interfaces.http.routes import STREAM_PATH, Route
from accord.interfaces.results import result_type

Schema = dict[str, Any]

_LENIENCY = """\
The schemas give each parameter's plain form. For the sake of models, an optional one that is null or empty text \
counts as left out, a number, a boolean or null may be written as text, a boolean as 0 or 1, and every operation \
takes `agent_id`."""


def describe(routes: Iterable[Route]) -> Schema:
    routes = list(routes)
    kinds = [result_type(route.operation) for route in routes]
    kinds += [parameter.annotation for route in routes for parameter in route.operation.parameters]
    schemas, components = msgspec.json.schema_components(kinds, ref_template="#/components/schemas/{name}")
    of_parameters = iter(schemas[len(routes) :])
    paths = {
        route.path: {route.method.lower(): _operation(route, result, of_parameters)}
        for route, result in zip(routes, schemas, strict=False)
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "Accord", "version": __version__, "description": _LENIENCY},
        "security": [{"token": []}],
        "paths": paths | _OTHER_PATHS,
        "components": {
            "schemas": components | {"Failure": _FAILURE},
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(route: Route, result: Schema, schemas: Iterable[Schema]) -> Schema:
    operation = route.operation
    parameters = list(zip(operation.parameters, schemas, strict=False))
    required = [each.name for each, _ in parameters if each.default is each.empty]
    properties = {
        each.name: schema | {"description": operation.describe(each)} | _default(each.default)
        for each, schema in parameters
    }
    if route.method == "GET":
        given: Schema = {"parameters": [_in_query(*each, required) for each in properties.items()]}
    else:
        body = {"type": "object", "properties": properties, "required": required, "additionalProperties": False}
        given = {"requestBody": {"required": bool(required), "content": {JSON: {"schema": body}}}}
    return {
        "operationId": operation.command.replace(" ", "_"),
        "summary": operation.summary,
        "description": operation.description + ("" if operation.is_for_agents else " It needs the operator's token."),
        "tags": [operation.command.split()[0]],
        **given,
        "responses": {"200": _content("The result.", _record(ok={"const": True}, data=result)), **_FAILURES},
    }


def _default(value: object) -> Schema:
    return {"default": value} if value and isinstance(value, str | int | float) else {}


def _in_query(name: str, schema: Schema, required: list[str]) -> Schema:
    """A query has no null, and writes a record as text."""
    schema = _without(schema, lambda choice: choice.get("type") == "null")
    if "items" in schema:
        schema["items"] = _without(schema["items"], lambda choice: "$ref" in choice)
    return {"name": name, "in": "query", "required": name in required, "schema": schema}


def _without(schema: Schema, is_unwanted: Callable[[Schema], bool]) -> Schema:
    choices = [choice for choice in schema.get("anyOf", ()) if not is_unwanted(choice)]
    rest = {key: value for key, value in schema.items() if key != "anyOf"}
    return choices[0] | rest if len(choices) == 1 else schema


def _record(**properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "required": list(properties)}


def _content(description: str, schema: Schema, media_type: str = JSON) -> Schema:
    return {"description": description, "content": {media_type: {"schema": schema}}}


_TEXT = {"type": "string"}
_FAILURE = _record(
    ok={"const": False},
    error=_record(code={"enum": list(map(str, Code))}, message=_TEXT, hints={"type": "array", "items": _TEXT}),
)
_FAILURES = {
    str(status): _content(HTTPStatus(status).phrase, {"$ref": "#/components/schemas/Failure"})
    for status in sorted(set(STATUS_OF.values()))
}
_FRAME = {"type": "object", "properties": {"id": _TEXT, "event": _TEXT, "data": _TEXT}}
_NUMBER = {"type": "integer", "minimum": 0, "maximum": 2**62}
_OTHER_PATHS = {
    STREAM_PATH: {
        "get": {
            "operationId": "events_stream",
            "summary": "Follow the events, as server-sent events whose ids are their numbers.",
            "tags": ["events"],
            "parameters": [
                {"name": "after", "in": "query", "schema": _NUMBER | {"description": "Default: only new events."}},
                {"name": "Last-Event-ID", "in": "header", "schema": _NUMBER},
                {"name": "follow", "in": "query", "schema": {"type": "boolean", "default": True}},
            ],
            "responses": {"200": _content("The stream.", _FRAME, "text/event-stream"), **_FAILURES},
        }
    },
    "/metrics": {
        "get": {
            "operationId": "metrics",
            "summary": "Give metrics to Prometheus.",
            "responses": {"200": _content("The metrics.", _TEXT, "text/plain"), **_FAILURES},
        }
    },
    **{
        path: {
            "get": {
                "operationId": path[1:],
                "summary": summary,
                "security": [],
                "responses": {"200": _content("It does.", _record(ok={"const": True})), **_FAILURES},
            }
        }
        for path, summary in (("/healthz", "Say that the server runs."), ("/readyz", "Say that its store answers."))
    },
}
