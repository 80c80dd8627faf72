"""Events as they happen. Each reader takes them from the store at its own pace, so a slow one costs nobody anything."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Annotated

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType
from starlette.requests import Request
from starlette.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from accord.context import Context
from accord.errors import AccordError, Code, in_plain_words
from accord.interfaces.http.api import Api
from accord.interfaces.http.requests import token_of
from accord.store.events import Event, last_seq, read_events

MAX_STREAMS = 128
_PAGE = 200
_GAP_SECONDS = 0.05
_HEARTBEAT_SECONDS = 15


class _Wish(Struct, forbid_unknown_fields=True):
    after: Annotated[int, Meta(ge=0, le=2**62)] | UnsetType = UNSET
    follow: bool = True


class Streams:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._open = 0
        self._changes = 0
        self._news = asyncio.Event()
        self._is_closing = False

    def stir(self, is_event: bool) -> None:
        """Call in the loop. A change that is no event is one to a worktree, or to the output of a running check."""
        self._changes += not is_event
        news, self._news = self._news, asyncio.Event()
        news.set()

    def close(self) -> None:
        self._is_closing = True
        self._news.set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        token = token_of(request)
        latest = await self._api.run(token, lambda context: last_seq(context.store))
        resumed = {"after": last} if (last := request.headers.get("last-event-id")) else {}
        try:
            wish = msgspec.convert({**request.query_params, **resumed}, _Wish, strict=False)
        except msgspec.ValidationError as error:
            hint = "`after` and Last-Event-ID take an event's number, and `follow` true or false."
            raise AccordError(Code.INVALID_INPUT, f"{in_plain_words(error)}.", hint) from None
        if self._open >= MAX_STREAMS:
            raise AccordError(Code.SERVER_UNAVAILABLE, f"{MAX_STREAMS} streams are open already.", "Close one.")
        frames = self._frames(token, latest if wish.after is UNSET else min(wish.after, latest), wish.follow)
        reply = StreamingResponse(frames, media_type="text/event-stream", headers={"X-Accel-Buffering": "no"})
        self._open += 1
        try:
            await reply(scope, receive, send)
        finally:
            self._open -= 1

    async def _frames(self, token: str, after: int, follow: bool) -> AsyncIterator[bytes]:
        def page(context: Context) -> list[Event]:
            return read_events(context.store, after, None, _PAGE)

        changes = self._changes
        with suppress(AccordError):  # The token was revoked, or the store is away. Asking again gives the cause.
            while not self._is_closing:
                news, events = self._news, await self._api.run(token, page)
                frames = [b"id: %d\ndata: %s\n\n" % (each.seq, msgspec.json.encode(each)) for each in events]
                if changes != self._changes:
                    changes = self._changes
                    frames.append(b"event: changed\ndata: {}\n\n")
                yield b"".join(frames) or b": here\n\n"
                after = events[-1].seq if events else after
                if len(events) < _PAGE:
                    if not follow:
                        return
                    await asyncio.sleep(_GAP_SECONDS)
                    with suppress(TimeoutError):
                        await asyncio.wait_for(news.wait(), _HEARTBEAT_SECONDS)
