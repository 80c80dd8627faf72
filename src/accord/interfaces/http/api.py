"""Answer a call of an operation."""

import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, TypeVar

from starlette.requests import Request
from starlette.responses import Response

from accord.context import Context, Kept
from accord.coordination.tokens import as_agent, bearer_of, bearers_of, unknown_token
from accord.errors import AccordError, Code, did_you_mean
from accord.interfaces.catalog import load_all
from accord.interfaces.crew import Crew
from accord.interfaces.http import replies, requests
from accord.interfaces.http.routes import WHEREABOUTS_HEADER, Route, route_of
from accord.interfaces.http.shared_reads import SharedReads
from accord.operations import Operation
from accord.store.database import Store
from accord.store.events import last_seq
from accord.workflows.change_marks import WHOLE_FLEET, MarkDesk
from accord.workflows.guests import admit

T = TypeVar("T")

_FRESH_SECONDS = 5  # Leases run out, and agents are seen, with no event.


class Api:
    def __init__(self, home: Context, crew: Crew) -> None:
        self._home = home
        self._crew = crew
        self._last_status: tuple[object, float, bytes] = (None, 0, b"")
        self._reads = SharedReads(crew)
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
            if query:  # Ignoring it would run the call with its defaults.
                hint = "Send the parameters as one JSON object in the body."
                raise AccordError(Code.INVALID_INPUT, f"{path} takes no query.", hint)
            body = await requests.body_of(request)
            reply = self.run(token, lambda context: self._call(context, route, place, requests.json_object(body)))
        else:
            read = partial(self._read, route, place, query)
            reply = self._reads.get((path, query, place and (token, place)), token, read)
        return replies.success(await reply)

    def run(self, token: str, work: Callable[[Context], T]) -> Awaitable[T]:
        """The token is looked up with each call, so that revoking it takes effect at once."""

        def as_bearer(kept: Kept) -> T:
            with self._home.afresh(kept=kept) as context:
                context.caller = bearer_of(_store_of(context), token)
                return work(context)

        return self._crew.run(as_bearer)

    def reach_store(self) -> Awaitable[None]:
        def reach(kept: Kept) -> None:
            with self._home.afresh(kept=kept) as context:
                _store_of(context)

        return self._crew.run(reach)

    def _read(self, route: Route, place: str | None, query: bytes, kept: Kept, tokens: set[str]) -> dict[str, Any]:
        """Unless the operation takes an agent's name, all agents get the same answer."""
        is_personal = place or "agent_id" in route.operation.shape.__struct_fields__
        answers: dict[object, bytes | AccordError] = {}
        with self._home.afresh(kept=kept) as first:
            callers = bearers_of(_store_of(first), tokens)
            for caller in callers.values():
                if (asker := caller if is_personal else caller.is_operator) not in answers:
                    context = first.enter_context(self._home.afresh(kept=kept)) if answers else first
                    context.caller = caller if is_personal else caller._replace(agent=None)
                    try:
                        answers[asker] = self._call(context, route, place, requests.query_arguments(route, query))
                    except AccordError as error:
                        answers[asker] = error
        return {
            token: answers[known if is_personal else known.is_operator]
            if (known := callers.get(token))
            else unknown_token()
            for token in tokens
        }

    def _call(self, context: Context, route: Route, place: str | None, given: dict[str, Any]) -> bytes:
        operation = route.operation
        if place:
            admit(context, requests.whereabouts_in(place))
        elif operation.command == "status" and not given:
            return self._status(context, operation)
        arguments = given if context.caller.is_operator else as_agent(operation, context.caller, given)
        return replies.enveloped(operation.call(context, arguments))

    def _status(self, context: Context, operation: Operation) -> bytes:
        """It reads every worktree, so it is worked out again only if a file or the store has changed."""
        self._crew.about_to_wait()
        stamp = context.has_repository and MarkDesk(context.repository.state_dir).ask().get(WHOLE_FLEET)
        state, now = (stamp, last_seq(context.store)), time.monotonic()
        known_state, known_at, status = self._last_status
        if not stamp or state != known_state or now > known_at + _FRESH_SECONDS:
            status = replies.enveloped(operation.call(context, {}))
            self._last_status = (state, now, status)
        return status


def _store_of(context: Context) -> Store:
    """For a caller who is not known yet, and so is not told where the store is."""
    try:
        return context.store
    except AccordError as error:
        hints = "The server's log has the cause.", "The same request is safe to send again."
        raise AccordError(error.code, "The server's store does not answer.", *hints) from None
