"""What stands before every route: the checks of Host and Origin, the browser's headers, and the record of the call."""

import ipaddress
import socket
import time
from collections.abc import Callable, Sequence
from functools import lru_cache
from urllib.parse import urlsplit

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from accord.errors import AccordError, Code
from accord.interfaces.http import replies

_MAX_HEAD_BYTES = 2**16  # Uvicorn stops a longer one only if it arrives in pieces.
_HEADERS = [
    (b"content-security-policy", b"default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-store"),
]


class Guard:
    """A web page can make a browser call loopback, by a name of its own or from its own origin. Neither gets in."""

    def __init__(
        self,
        app: ASGIApp,
        host: str,
        allowed: Sequence[str],
        record: Callable[[str, str, int, float], None],
        is_full: Callable[[], bool],
    ) -> None:
        self._app = app
        self._is_public = not is_loopback(host)
        self._proxies = {_name_in(name) for name in allowed}
        self._names = {host.lower(), *self._proxies, *([socket.gethostname().lower()] if self._is_public else [])}
        self._record = record
        self._is_full = is_full
        self._objection = lru_cache(256)(self._objection_to)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, headers = time.perf_counter(), dict(scope["headers"])

        async def answer(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
                self._record(scope["method"], scope["path"], message["status"], time.perf_counter() - started)
            await send(message)

        if self._is_full():
            full = AccordError(Code.SERVER_UNAVAILABLE, "The server has too many connections.", "Try again shortly.")
            return await replies.failure(full, headers={"Connection": "close"})(scope, receive, answer)
        objection = self._objection(headers.get(b"host", b""), headers.get(b"origin"))
        if sum(map(len, headers.values()), len(scope["query_string"])) > _MAX_HEAD_BYTES:
            objection = AccordError(Code.RESOURCE_LIMIT, "The query and headers are over 64 KiB.", "Send less.")
        return await (replies.failure(objection) if objection else self._app)(scope, receive, answer)

    def _objection_to(self, host_header: bytes, origin_header: bytes | None) -> AccordError | None:
        host = host_header.decode("latin-1").lower()
        name = _name_in(host)
        if not (name in self._names or is_loopback(name) or (self._is_public and _address(name))):
            hint = "If that is its proper name, start it with `--allow-host NAME`."
            return AccordError(Code.FORBIDDEN, f"This server does not answer to the name `{name[:100]}`.", hint)
        if origin_header is not None:
            scheme, _, origin = origin_header.decode("latin-1").lower().partition("://")
            if origin != host and not (scheme == "https" and origin in self._proxies):
                return AccordError(Code.FORBIDDEN, "A page of another origin may not call this server.", "Use its own.")
        return None


def is_loopback(name: str) -> bool:
    return name == "localhost" or bool((address := _address(name)) and address.is_loopback)


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def _name_in(host: str) -> str:
    try:
        return "" if "@" in host else urlsplit(f"//{host.split('://')[-1]}").hostname or ""
    except ValueError:
        return ""
