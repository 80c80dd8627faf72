"""The envelope over HTTP, and the status that goes with each error."""

import msgspec
from starlette.responses import Response

from accord.errors import AccordError, Code

JSON = "application/json"

_CONFLICT = 409  # The request is sound, and the state of the work refuses it.
_STATUSES = {
    400: (Code.INVALID_INPUT, Code.NOT_A_REPOSITORY),
    401: (Code.UNAUTHORIZED,),
    403: (Code.FORBIDDEN,),
    404: (Code.NOT_FOUND,),
    413: (Code.RESOURCE_LIMIT,),
    424: (Code.GIT_FAILED, Code.GITHUB_FAILED, Code.SETUP_FAILED, Code.AGENT_FAILED, Code.SYSTEM_ERROR),
    500: (Code.INTERNAL_ERROR,),
    503: (Code.STORE_UNAVAILABLE, Code.UNSUPPORTED_SCHEMA, Code.SERVER_UNAVAILABLE),
}
STATUS_OF = dict.fromkeys(Code, _CONFLICT) | {code: status for status, codes in _STATUSES.items() for code in codes}


def enveloped(data: object) -> bytes:
    return msgspec.json.encode({"ok": True, "data": data})


def success(body: bytes) -> Response:
    return Response(body, media_type=JSON)


def failure(error: AccordError, status: int | None = None, headers: dict[str, str] | None = None) -> Response:
    if error.code is Code.UNAUTHORIZED:
        headers = {"WWW-Authenticate": "Bearer"}
    body = msgspec.json.encode({"ok": False, "error": error.as_data()})
    return Response(body, status or STATUS_OF[error.code], headers, JSON)
