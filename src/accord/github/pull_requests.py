"""Push a branch, and bring its pull request up to date. Doing it again changes nothing, so a retry is safe."""

import re
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Literal, NamedTuple

from msgspec import Struct

from accord.config import Settings
from accord.errors import AccordError
from accord.git.history import is_ancestor
from accord.git.objects import Objects
from accord.git.remotes import RemoteBranch
from accord.github.api import GitHub, Pull
from accord.github.owners import owners_of
from accord.shortening import one_line

DRAFT_LABEL = "draft"
LABELS = ("ai-generated", "needs-review")
MAX_TITLE_LENGTH = 120
MAX_BODY_LENGTH = 60_000  # GitHub takes 65,536, and people add their own words.

_BEGIN, _END = "<!-- accord: begin -->", "<!-- accord: end -->"
_OUR_PART = re.compile(f"(?s){_BEGIN}.*{_END}")


class Offer(NamedTuple):
    head: RemoteBranch
    commit: str
    base_commit: str
    title: str
    body: str
    files: Sequence[str]
    is_ready: bool
    may_replace: Container[str] = ()  # Commits on the remote's branch that are ours to overwrite.


class PullRequest(Struct):
    """`warnings` says what GitHub would not do, such as set a label. None of that stops a pull request."""

    number: int
    url: str
    state: Literal["draft", "open", "merged", "closed"]
    labels: list[str] = []
    reviewers: list[str] = []
    auto_merge: bool = False
    warnings: list[str] = []


def state_of(pull: Pull) -> Literal["draft", "open", "merged", "closed"]:
    if pull.state == "closed":
        return "merged" if pull.merged_at else "closed"
    return "draft" if pull.draft else "open"


class Publisher:
    def __init__(self, github: GitHub, objects: Objects, settings: Settings) -> None:
        self._github = github
        self._objects = objects
        self._settings = settings.pull_request
        self._strategy = settings.queue.strategy
        self._warnings: list[str] = []

    def publish(self, offer: Offer) -> PullRequest:
        self._warnings = []
        pull = self._github.open_pull(offer.head)
        if pull and not pull.draft and not offer.is_ready:
            self._hold_back(pull, offer)
        offer.head.offer(offer.commit, offer.may_replace)
        pull = self._update(pull, offer) if pull else self._create(offer)
        if pull.draft and offer.is_ready:
            self._set_draft(pull, False)
        result = PullRequest(pull.number, pull.html_url, state_of(pull), self._label(pull, offer.is_ready))
        if offer.is_ready:
            result.reviewers = self._request_reviews(pull, offer)
            result.auto_merge = self._settings.auto_merge and self._enable_auto_merge(pull)
        result.warnings = self._warnings
        return result

    def _hold_back(self, pull: Pull, offer: Offer) -> None:
        """Before the push, or auto-merge might take untested work. One with commits that we lack may be anybody's."""
        if is_ancestor(self._objects.git, pull.head.sha, offer.commit):
            with nullcontext() if self._settings.auto_merge else self._optional("It was not made a draft again"):
                self._set_draft(pull, True)

    def _create(self, offer: Offer) -> Pull:
        title, body = one_line(offer.title, MAX_TITLE_LENGTH), _marked(offer.body)
        try:
            return self._github.create(offer.head, title, body, draft=not offer.is_ready)
        except AccordError as error:
            if "draft pull requests are not supported" not in error.message.lower():  # As on some of GitHub's plans.
                raise
        return self._github.create(offer.head, title, body, draft=False)

    def _update(self, pull: Pull, offer: Offer) -> Pull:
        """The title, and whatever people wrote around our part of the description, stay as they are."""
        body, found = _OUR_PART.subn(lambda _: _marked(offer.body), pull.body or "")
        return self._github.describe(pull.number, body if found else f"{body}\n\n{_marked(offer.body)}".lstrip())

    def _set_draft(self, pull: Pull, draft: bool) -> None:
        self._github.set_draft(pull.number, draft)
        pull.draft = draft

    def _label(self, pull: Pull, is_ready: bool) -> list[str]:
        labels: list[str] = []
        with self._optional("Its labels were not set"):
            wanted = [*LABELS, *self._settings.labels, *([] if is_ready else [DRAFT_LABEL])]
            labels = self._github.add_labels(pull.number, wanted)
            if is_ready and DRAFT_LABEL in labels:
                self._github.remove_label(pull.number, DRAFT_LABEL)
                labels.remove(DRAFT_LABEL)
        return labels

    def _request_reviews(self, pull: Pull, offer: Offer) -> list[str]:
        """One at a time, since GitHub refuses a whole request for one name that it does not know."""
        asked: list[str] = []
        for name in self._candidates(offer):
            if len(asked) < self._settings.max_reviewers and name != pull.user.login.lower():
                with self._optional(f"`{name}` was not asked for a review"):
                    self._github.request_review(pull.number, name)
                    asked.append(name)
        return asked

    def _candidates(self, offer: Offer) -> list[str]:
        names = self._settings.reviewers
        if not names and self._settings.codeowners:  # The base's, so that a change cannot choose its own reviewers.
            names = owners_of(self._objects, offer.base_commit, offer.files)
        return list(dict.fromkeys(name.strip().removeprefix("@").lower() for name in names))

    def _enable_auto_merge(self, pull: Pull) -> bool:
        with self._optional("Auto-merge was not turned on"):
            self._github.merge_when_allowed(pull.number, self._strategy)
            return True
        return False

    @contextmanager
    def _optional(self, outcome: str) -> Iterator[None]:
        try:
            yield
        except AccordError as error:
            self._warnings.append(f"{outcome}. {error.message}")


def _marked(body: str) -> str:
    return f"{_BEGIN}\n{body[:MAX_BODY_LENGTH]}\n{_END}"
