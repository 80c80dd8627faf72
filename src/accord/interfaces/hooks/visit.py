"""One call of the hook that has work to do: note who is active, look for collisions, and choose what to say."""

import time
from collections.abc import Iterator
from pathlib import Path

from accord.context import Context
from accord.errors import AccordError
from accord.interfaces.hooks.checkouts import checkout_of
from accord.interfaces.hooks.dialects import Moment, Step
from accord.interfaces.hooks.head_start import HeadStart
from accord.interfaces.hooks.seat import Seat
from accord.workflows.inspection import Inspection
from accord.workflows.presence import Presence, check_in
from accord.workflows.telling import Remark, blockers, tell


class Visit:
    """A look that fails is kept in `failure`, and does not hold back the messages that are waiting."""

    def __init__(self, context: Context, step: Step, seat: Seat, begun: HeadStart | None) -> None:
        self._context = context
        self._step = step
        self._seat = seat
        self._begun = begun
        if begun:
            context.repository = begun.repository
            context.callback(begun.snapshots.close)
        self.failure: AccordError | None = None
        self.has_looked = False

    def serve(self) -> str:
        step, seat = self._step, self._seat
        seat.introduced_as = step.introduced_as or seat.introduced_as
        presence = check_in(self._context, seat.introduced_as, step.model, is_new=step.moment is Moment.START)
        if step.moment in (Moment.START, Moment.STOP) or step.may_have_edited or seat.is_due_for_a_look:
            self._look(presence)
        text = self._speak(presence)
        seat.agents, seat.worktree = presence.agents, str(presence.worktree)
        seat.store, seat.served_at = str(self._context.store_file), time.time()
        seat.save()
        if step.moment is Moment.START:
            seat.forget_old_sessions()
        return text

    def _look(self, presence: Presence) -> None:
        self._seat.looked_at = time.time()
        try:
            inspection = Inspection(self._context, must_record=True)
            if self._begun:
                inspection.fleet.take_over(self._begun.worktrees, self._begun.snapshots)
            places = inspection.fleet.places
            worktree = places.worktree_at(presence.worktree)
            place = places.of(worktree) if worktree else places.here()
            self._context.target_branch = places.target_of(place)  # In a session, that is the feature branch.
            inspection.of_all(place)
            self.has_looked = True
        except AccordError as error:
            self.failure = error

    def _speak(self, presence: Presence) -> str:
        step, seat, store = self._step, self._seat, self._context.store
        if step.moment is Moment.COMPACTION:
            seat.needs_briefing = True
            return ""
        if step.moment is Moment.STOP:
            if not step.may_continue:
                return ""
            return tell(store, presence.agents, blockers(self._context, presence.agents), seat.told, urgent_only=True)
        remarks = list(self._stray_edits(presence))
        if step.moment is Moment.START or seat.needs_briefing:
            from accord.workflows.orientation import orientation

            seat.needs_briefing = False
            remarks.append(orientation(store, presence))
        return tell(store, presence.agents, remarks, seat.told)

    def _stray_edits(self, presence: Presence) -> Iterator[Remark]:
        for file in map(Path.resolve, self._step.edited_files):
            other = checkout_of(file.parent)
            is_ours = other and other.common_dir == self._context.repository.common_dir
            if other and is_ours and other.path != presence.worktree and not file.is_relative_to(other.common_dir):
                yield Remark(
                    f"The edit to {file} went into another checkout, {other.path}, and is not part of your work. "
                    f"In your worktree that file is {presence.worktree / file.relative_to(other.path)}",
                    once=f"stray {file}",
                )
