"""Answer a call of an operation."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import Any, TypeVar

from starlette.requests import Request
from starlette.responses import Response

from accord.context import Caller, Context, Kept
from accord.coordination.tokens import as_agent, bearer_of
from accord.errors import AccordError, Code, did_you_mean
from accord.interfaces.catalog import load_all
from accord.interfaces.crew import Crew
from accord.interfaces.http import replies, requests
from accord.interfaces.http.routes import WHEREABOUTS_HEADER, Route, route_of
from accord.operations import REGISTRY
from accord.workflows.guests import admit
from accord.workflows.watching import Watcher

T = TypeVar("T")


class Api:
    def __init__(self, home: Context, crew: Crew, watcher: Watcher | None) -> None:
        self._home = home
        self._crew = crew
        self._watcher = watcher
        self._reads = _SharedReads(crew)
        self.routes = {route.path: route for route in (route_of(each) for each in load_all() if not each.local)}

    async def answer(self, request: Request) -> Response:
        path, query = request.scope["path"], request.scope["query_string"]
        route = self.routes.get(path)
        if not route:
            raise AccordError(Code.NOT_FOUND, "There is no such route.", did_you_mean(path[:100], self.routes))
        if request.method != route.method:
            wrong = AccordError(Code.INVALID_INPUT, f"{path} does not take {request.method}.", f"Use {route.method}.")
            return replies.failure(wrong, 405, {"Allow": route.method})
        token, place = requests.token_of(request), request.headers.get(WHEREABOUTS_HEADER)
        if route.method == "POST":
            body = await requests.body_of(request)
            reply = self._crew.run(
                lambda kept: self._call(kept, token, place, route, lambda: requests.json_object(body))
            )
        elif route.operation.command == "status" and not query and not place:
            await self.caller(token)
            reply = self._reads.get(path, self._status)
        else:
            reply = self._reads.get(
                (token, place, path, query),
                lambda kept: self._call(kept, token, place, route, lambda: requests.query_arguments(route, query)),
            )
        return replies.success(await reply)

    def caller(self, token: str) -> Awaitable[Caller]:
        return self._reads.get(token, self._as_bearer(token, lambda context: context.caller))

    def run(self, token: str, work: Callable[[Context], T]) -> Awaitable[T]:
        return self._crew.run(self._as_bearer(token, work))

    def _as_bearer(self, token: str, work: Callable[[Context], T]) -> Callable[[Kept], T]:
        """The token is looked up with each call, so that revoking it takes effect at once."""

        def run(kept: Kept) -> T:
            with self._home.afresh(kept=kept) as context:
                context.caller = bearer_of(context.store, token)
                return work(context)

        return run

    def _call(
        self, kept: Kept, token: str, place: str | None, route: Route, read_arguments: Callable[[], dict[str, Any]]
    ) -> bytes:
        def call(context: Context) -> bytes:
            if place:
                admit(context, requests.whereabouts_in(place))
            operation, caller, given = route.operation, context.caller, read_arguments()
            arguments = given if caller.is_operator else as_agent(operation, caller, given)
            return replies.enveloped(operation.call(context, arguments))

        return self._as_bearer(token, call)(kept)

    def _status(self, kept: Kept) -> bytes:
        """It is the same for every caller, and the watcher most often has it ready."""
        with self._home.afresh(kept=kept) as context:
            known = self._watcher and self._watcher.current_status(context.store)
            return replies.enveloped(known or REGISTRY["status"].call(context, {}))


class _SharedReads:
    """Equal reads that wait at the same time get one answer, begun after the last was asked, so never stale."""

    def __init__(self, crew: Crew) -> None:
        self._crew = crew
        self._waiting: dict[Hashable, list[asyncio.Future[Any]]] = {}

    def get(self, key: Hashable, read: Callable[[Kept], T]) -> "asyncio.Future[T]":
        loop = asyncio.get_running_loop()
        if key not in self._waiting:
            self._waiting[key] = []
            loop.call_soon(self._begin, key, read)
        self._waiting[key].append(future := loop.create_future())
        return future

    def _begin(self, key: Hashable, read: Callable[[Kept], Any]) -> None:
        askers = self._waiting[key]
        if not askers:
            del self._waiting[key]
            return
        self._waiting[key] = []

        def share(done: "asyncio.Future[Any]") -> None:
            error = done.exception()
            for asker in (each for each in askers if not each.cancelled()):
                asker.set_exception(error) if error else asker.set_result(done.result())
            self._begin(key, read)

        self._crew.run(read).add_done_callback(share)
