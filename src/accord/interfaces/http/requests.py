"""Read a token and an operation's arguments from a request."""

import asyncio
from typing import Any
from urllib.parse import parse_qs

import msgspec
from starlette.requests import ClientDisconnect, Request

from accord.errors import AccordError, Code
from accord.interfaces.http.routes import Route
from accord.operations import MAX_NESTING, MAX_REQUEST_BYTES
from accord.workflows.guests import Whereabouts

MAX_BODY_BYTES = 2 * MAX_REQUEST_BYTES  # JSON adds quotes and escapes to the text that an operation counts.
BODY_SECONDS = 30


def token_of(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not token.strip():
        hint = "Send `Authorization: Bearer TOKEN`. The operator's first token is in .git/accord/token on the server."
        raise AccordError(Code.UNAUTHORIZED, "The request has no token.", hint)
    return token.strip()


def whereabouts_in(header: str) -> Whereabouts:
    try:
        return msgspec.json.decode(header, type=Whereabouts)
    except (msgspec.DecodeError, RecursionError) as error:
        hint = "Use the same version of Accord on both sides."
        raise AccordError(Code.INVALID_INPUT, f"The caller's whereabouts cannot be read: {error}.", hint) from None


async def body_of(request: Request) -> bytes:
    too_large = AccordError(
        Code.RESOURCE_LIMIT, "The request's body is over 2 MiB.", "Send a summary, and name the file."
    )
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(BODY_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > MAX_BODY_BYTES:
                    raise too_large
    except (TimeoutError, ClientDisconnect):
        problem = f"The request's body did not arrive within {BODY_SECONDS} seconds."
        raise AccordError(Code.INVALID_INPUT, problem, "Send it again.") from None
    return bytes(body)


def json_object(body: bytes | str) -> dict[str, Any]:
    try:
        return msgspec.json.decode(body or b"{}", type=dict[str, Any])
    except RecursionError:
        raise AccordError(Code.RESOURCE_LIMIT, f"The request nests over {MAX_NESTING} deep.", "Flatten it.") from None
    except (msgspec.DecodeError, UnicodeError) as error:
        hint = 'Send the parameters as one JSON object in UTF-8, such as {"summary": "Add PayPal"}.'
        raise AccordError(Code.INVALID_INPUT, f"That is not a JSON object: {error}.", hint) from None


def query_arguments(route: Route, query: bytes) -> dict[str, Any]:
    """A list is a repeated parameter, and an item that is a record is written as JSON."""
    arguments: dict[str, Any] = {}
    for name, values in parse_qs(query.decode("latin-1"), keep_blank_values=True).items():
        if name in route.lists:
            arguments[name] = [json_object(value) if value.startswith("{") else value for value in values]
        elif len(values) > 1:
            raise AccordError(Code.INVALID_INPUT, f"`{name}` is given more than once.", "Give it once.")
        else:
            arguments[name] = values[0]
    return arguments
