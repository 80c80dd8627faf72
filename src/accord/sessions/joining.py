"""What follows once no agent is at work: a draft, validation, then a fix cycle or a pull request that is ready."""

from functools import cached_property

from accord.board.drafts import insert_task
from accord.context import Context, Target
from accord.coordination.agents import ACCORD
from accord.errors import AccordError, Code
from accord.git.history import Fork, Unmerged
from accord.git.remotes import RemoteBranch
from accord.github.api import GitHub
from accord.github.pull_requests import Offer, Publisher
from accord.landing.delivery import Destination
from accord.sessions import description
from accord.sessions.branches import drop_if_empty
from accord.sessions.records import Session, State, Validation, add_notes, save, set_state, tasks_of
from accord.sessions.setbacks import has_landed_since
from accord.sessions.validation import fixing_task, validate


class Join:
    """Each step can be taken again, so it may be killed anywhere."""

    def __init__(self, context: Context, session: Session) -> None:
        self._context = context
        self._store = context.store
        self._session = session
        self._feature = context.target(session.branch)

    def run(self) -> None:
        store, session = self._store, self._session
        if left := [task.tag for task in tasks_of(store, session) if not task.status.is_finished]:
            return self._fail(f"Left undone: {', '.join(left)}.")
        if not self._has_news:
            set_state(store, session, State.COMPLETE, "No agent changed anything, so there is nothing to review.")
            return drop_if_empty(self._context, session)
        set_state(store, session, State.VALIDATING)
        self._publish(is_ready=False)  # If that fails, it is tried again and reported at the end.
        validation = validate(self._context, session, self._base, self._feature)
        save(store, session, validation=validation)
        return self._begin_fixing(validation) if validation.failures else self._complete()

    def _begin_fixing(self, validation: Validation) -> None:
        store, session = self._store, self._session
        if session.fix_cycles >= self._context.settings.session.max_fix_cycles:
            return self._fail(f"Validation failed, and no fix cycle is left: {'; '.join(validation.failures)}")
        with store.transaction():
            set_state(store, session, State.FIX_CYCLE)
            if session.state is State.FIX_CYCLE and not session.host:  # A host is told, and sends its own agent.
                insert_task(store, session.project_id, fixing_task(session, validation), [], ACCORD)
            return save(store, session, fix_cycles=session.fix_cycles + 1)

    def _complete(self) -> None:
        """It stays READY if the pull request cannot be brought up to date."""
        set_state(self._store, self._session, State.READY)
        problems = self._publish(is_ready=True)
        set_state(self._store, self._session, State.READY if problems else State.COMPLETE, *problems)

    def _fail(self, reason: str) -> None:
        problems = self._publish(is_ready=False) if self._has_news else []
        set_state(self._store, self._session, State.FAILED, reason, *problems)

    def _publish(self, *, is_ready: bool) -> list[str]:
        """Returns what went wrong, if there should be a pull request and GitHub or the remote would not have it."""
        context, session = self._context, self._session
        if not self._github:
            return []
        context.progress("Updating the pull request")
        offer = Offer(
            head=RemoteBranch.for_pushing(context.repository, session.branch),
            commit=self._feature.commit,
            base_commit=self._base.commit,
            title=session.goal,
            body=description.of_branch(context, session, self._fork.commits, self._feature.commit),
            files=[change.path for change in context.objects.diff(self._fork.bases[0], self._feature.commit)],
            is_ready=is_ready,
        )
        try:
            pull_request = Publisher(self._github, context.objects, context.settings).publish(offer)
        except AccordError as error:
            return [error.message, *error.hints]
        save(self._store, session, pull_request=pull_request)
        return []

    @cached_property
    def _has_news(self) -> bool:
        """Whether agents have work on the branch. Commits that the user made are no reason to push it."""
        store, branch = self._store, self._session.branch
        query = "SELECT 1 FROM changesets WHERE target = ? AND landed_commit = ?"
        ends_in_theirs = store.value(query, branch, self._feature.commit)  # As an earlier session may have left it.
        return bool(
            self._fork.commits and (ends_in_theirs or has_landed_since(store, branch, self._session.started_at))
        )

    @cached_property
    def _github(self) -> GitHub | None:
        try:
            return None if self._session.options.is_local else GitHub(self._context.repository, self._session.base)
        except AccordError as error:
            add_notes(self._store, self._session, f"No pull request was opened. {error.message}")
            return None

    @cached_property
    def _base(self) -> Target:
        """As the pull request will meet it or, failing that, as it is here."""
        context, branch = self._context, self._session.base
        try:
            commit = self._github.base.fetch() if self._github else Destination(context, branch).read().commit
        except AccordError as error:
            add_notes(self._store, self._session, f"The local `{branch}` was used. {error.message}")
            return context.target(branch)
        return Target(branch, commit, context.settings_at(commit, branch))

    @cached_property
    def _fork(self) -> Fork:
        tip = self._feature.commit
        fork = Unmerged(self._context.repository.git, self._base.commit, [tip]).fork(tip)
        if not fork.bases:
            message = f"`{self._feature.branch}` and `{self._base.branch}` have no common ancestor."
            raise AccordError(Code.INVALID_INPUT, message, "In a shallow clone: git fetch --unshallow")
        return fork
