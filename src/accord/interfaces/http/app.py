"""Put the routes together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from http import HTTPMethod
from pathlib import Path

import msgspec
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Message, Receive, Scope, Send

from accord.context import Caller, Context
from accord.errors import AccordError, Code
from accord.interfaces.crew import Crew
from accord.interfaces.http import openapi, replies, requests
from accord.interfaces.http.api import Api
from accord.interfaces.http.keys import Keys
from accord.interfaces.http.metrics import Metrics
from accord.interfaces.http.routes import PREFIX, SIGN_IN_PATH, STREAM_PATH
from accord.interfaces.http.stream import Streams
from accord.interfaces.mcp.server import Request as McpRequest
from accord.interfaces.mcp.server import Service

_PAGES = Path(__file__).parent.parent / "web"


class Site:
    def __init__(self, home: Context, crew: Crew, api: Api, keys: Keys, *, core_only: bool) -> None:
        self._api = api
        self._keys = keys
        self._mcp = _Mcp(home, crew, api, core_only)
        self._description = cache(lambda: msgspec.json.encode(openapi.describe(api.routes.values())))
        self.streams = Streams(api)
        self.metrics = Metrics(home.store)

    def app(self, *, mcp_only: bool) -> Starlette:
        routes: list[BaseRoute] = [Route("/healthz", self._health), Route("/readyz", self._readiness)]
        if not mcp_only:
            routes += [
                _whatever_the_method(Route(STREAM_PATH, self.streams, methods=["GET"])),
                _whatever_the_method(Route(SIGN_IN_PATH, self._sign_in, methods=["POST"])),
                Route(PREFIX + "{operation:path}", self._api.answer, methods=list(HTTPMethod)),
                Route("/openapi.json", self._describe),
                Route("/metrics", self._measure),
                Route("/", lambda _: FileResponse(_PAGES / "index.html")),
                Mount("/static", StaticFiles(directory=_PAGES, check_dir=False)),
            ]
        handlers = {AccordError: _refusal, HTTPException: _refusal, Exception: _refusal}
        return Starlette(
            routes=[*routes, Route("/mcp", self._mcp)], exception_handlers=handlers, lifespan=self._mcp.run
        )

    async def _health(self, _request: Request) -> Response:
        return replies.success(replies.enveloped("alive"))

    async def _readiness(self, _request: Request) -> Response:
        await self._api.reach_store()
        return replies.success(replies.enveloped("ready"))

    async def _sign_in(self, request: Request) -> Response:
        code = requests.json_object(await requests.body_of(request)).get("code")
        return replies.success(replies.enveloped({"token": self._keys.redeem(code)}))

    def _describe(self, _request: Request) -> Response:
        return replies.success(self._description())

    async def _measure(self, request: Request) -> Response:
        text = await self._api.run(requests.token_of(request), lambda context: self.metrics.render(context.store))
        return Response(text, media_type=CONTENT_TYPE_PLAIN_0_0_4)


class _Mcp:
    """It keeps no session, so each request stands on its own token, and a restart costs a client nothing."""

    def __init__(self, home: Context, crew: Crew, api: Api, core_only: bool) -> None:
        def caller_of(request: McpRequest) -> Caller:
            assert request.request
            caller: Caller = request.request.scope["caller"]
            return caller

        self._api = api
        server = Service(home, crew, caller_of, core_only=core_only).server()
        self._manager = StreamableHTTPSessionManager(
            server, stateless=True, max_request_body_size=requests.MAX_BODY_BYTES
        )

    @asynccontextmanager
    async def run(self, _app: Starlette) -> AsyncIterator[None]:
        async with self._manager.run():
            yield

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        scope["caller"] = await self._api.run(requests.token_of(request), lambda context: context.caller)
        unread = [{"type": "http.request", "body": await requests.body_of(request)}]  # Under the API's own limits.

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        await self._manager.handle_request(scope, replay, send)


def _whatever_the_method(route: Route) -> Route:
    """So that it refuses a wrong one itself, and the operations' route does not say that there is no such path."""
    return Route(route.path, route)


async def _refusal(_request: Request, error: Exception) -> Response:
    if isinstance(error, AccordError):
        return replies.failure(error)
    if isinstance(error, HTTPException):
        code = Code.NOT_FOUND if error.status_code == 404 else Code.INVALID_INPUT
        refusal = AccordError(code, f"{error.detail}.", "/openapi.json lists the routes.")
        return replies.failure(refusal, error.status_code, dict(error.headers or {}))
    return replies.failure(AccordError(Code.INTERNAL_ERROR, "The server failed.", "Its log has the cause."))
