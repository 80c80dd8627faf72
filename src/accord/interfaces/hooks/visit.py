"""One call of the hook that has work to do, here or through a server."""

import time
from collections.abc import Iterator
from pathlib import Path

import msgspec

from accord.context import Context
from accord.errors import AccordError, Code
from accord.interfaces.calling import perform
from accord.interfaces.hooks.checkouts import checkout_of
from accord.interfaces.hooks.dialects import Moment, Step
from accord.interfaces.hooks.head_start import HeadStart
from accord.interfaces.hooks.seat import Seat
from accord.operations import REGISTRY
from accord.store.addresses import is_server
from accord.workflows.fleet import LOCAL_VIEW
from accord.workflows.inspection import Inspection
from accord.workflows.presence import Presence
from accord.workflows.telling import Remark
from accord.workflows.visiting import Call, Heard, visit
from accord.workspaces.places import digest_of

_SLOW_SECONDS = 1
_SHUN_SECONDS = 15  # After a store or a server has been slow to fail, so that not every step waits for it.


class Visit:
    def __init__(self, context: Context, step: Step, seat: Seat, begun: HeadStart | None) -> None:
        self._context = context
        self._step = step
        self._seat = seat
        self._begun = begun
        self._outage: str | None = None
        if begun:
            context.repository = begun.repository
            context.callback(begun.snapshots.close)
        self.failure: str | None = None
        self.has_looked = False

    def serve(self) -> str:
        context, step, seat = self._context, self._step, self._seat
        seat.introduced_as = step.introduced_as or seat.introduced_as
        call = self._call()
        heard = self._with_team(call) if context.is_team else visit(context, call, self._take_over, self._remarks)
        self.failure, self.has_looked = heard.failure or self._outage, call.looks
        seat.needs_briefing = step.moment is Moment.COMPACTION or (seat.needs_briefing and not call.briefs)
        seat.agents, seat.worktree, seat.told = heard.agents, heard.worktree, heard.told
        seat.store, seat.served_at = "" if context.is_team else str(context.store_file), time.time()
        seat.rest(heard.shortest_lease, has_more=heard.has_more)
        if call.looks:
            seat.looked_at = seat.served_at
        if call.looks and not self._outage and LOCAL_VIEW in seat.told and not self._is_remote_away():
            seat.told.remove(LOCAL_VIEW)  # The next outage is news again.
        seat.save()
        if step.moment is Moment.START:
            seat.forget_old_sessions()
        return heard.text

    def _call(self) -> Call:
        step, seat = self._step, self._seat
        is_stop, is_start = step.moment is Moment.STOP, step.moment is Moment.START
        speaks = step.may_continue if is_stop else step.moment is not Moment.COMPACTION
        return Call(
            introduced_as=seat.introduced_as,
            model=step.model,
            is_new=is_start,
            looks=is_start or is_stop or step.may_have_edited or seat.is_due_for_a_look,
            speaks=speaks,
            briefs=speaks and not is_stop and (is_start or seat.needs_briefing),
            is_stopping=is_stop,
            told=seat.told,
        )

    def _with_team(self, call: Call) -> Heard:
        context, seat, began = self._context, self._seat, time.time()
        self._outage = "The team could not be reached just now."
        if not 0 <= began - seat.stalled_at < _SHUN_SECONDS:
            try:
                self._outage = None
                if is_server(context.address):
                    heard: Heard = perform(REGISTRY["visit"], context, {"call": msgspec.to_builtins(call)})
                    return heard
                return visit(context, call, self._take_over, self._remarks)
            except AccordError as error:
                if not error.is_outage and error.code is not Code.UNAUTHORIZED:
                    raise
                self._outage = error.message
                seat.stalled_at = time.time() if time.time() - began > _SLOW_SECONDS else 0
        context.fall_back_to_private_store()
        return visit(context, call, self._take_over, self._remarks)

    def _take_over(self, inspection: Inspection) -> None:
        if self._begun:
            inspection.fleet.take_over(self._begun.worktrees, self._begun.snapshots)

    def _is_remote_away(self) -> bool:
        from accord.workflows.exchange import last_exchange

        return bool(last_exchange(self._context).failure)

    def _remarks(self, presence: Presence) -> Iterator[Remark]:
        if self._outage:
            yield Remark(f"{LOCAL_VIEW}: no other machine's work or message is in it. {self._outage}", once=LOCAL_VIEW)
        for file in map(Path.resolve, self._step.edited_files):
            other = checkout_of(file.parent)
            is_ours = other and other.common_dir == self._context.repository.common_dir
            if other and is_ours and other.path != presence.worktree and not file.is_relative_to(other.common_dir):
                yield Remark(
                    f"The edit to {file} went into another checkout, {other.path}, and is not part of your work. "
                    f"In your worktree that file is {presence.worktree / file.relative_to(other.path)}",
                    once=f"stray {digest_of(file)}",  # A server is sent these.
                )
