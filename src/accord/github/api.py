"""The only code that spawns `gh`. Text travels as JSON on stdin, never as an argument.

Most calls are to the REST API, since `gh pr edit` fails in older versions of `gh`, which ask for a retired field.
"""

import os
import shutil
import subprocess
from collections.abc import Sequence
from typing import Literal, TypeVar
from urllib.parse import quote, urlencode

import msgspec
from msgspec import Struct

from accord.errors import AccordError, Code
from accord.git.remotes import RemoteBranch
from accord.git.repository import Repository
from accord.github.addresses import PUBLIC_HOST, Address, address_of, chosen_address, default_host

T = TypeVar("T")

TIMEOUT_SECONDS = 60
_PLAIN = {"GH_PROMPT_DISABLED": "1", "GH_NO_UPDATE_NOTIFIER": "1", "GH_FORCE_TTY": "", "CLICOLOR_FORCE": "0"}


class User(Struct):
    login: str


class Head(Struct):
    sha: str


class Pull(Struct):
    """GitHub's record of a pull request."""

    number: int
    html_url: str
    state: Literal["open", "closed"]
    user: User
    head: Head
    draft: bool = False
    body: str | None = None
    merged_at: str | None = None
    merge_commit_sha: str | None = None


class GitHub:
    """The repository that holds a branch which pull requests go into."""

    def __init__(self, repository: Repository, base: str) -> None:
        """Raises NOT_FOUND, saying what is missing, where no pull request can be opened. It asks no server."""
        self._repository = repository
        self.base = RemoteBranch(repository, base)
        remote = self.base.remote
        if not self.base.has_remote:
            raise _missing(f"There is no remote `{remote}`.", f"Add one: git remote add {remote} URL")
        if not shutil.which("gh"):
            raise _missing("GitHub's `gh` is not installed.", "Install it, and run: gh auth login")
        address = chosen_address() or _github_address(repository, remote)
        if not address:
            hint = "If it is, run `gh auth login --hostname HOST`, or set GH_REPO=[HOST/]OWNER/NAME."
            raise _missing(f"The remote `{remote}` is not known to be on GitHub.", hint)
        self._address = address

    def open_pull(self, head: RemoteBranch) -> Pull | None:
        query = urlencode({"state": "open", "head": self._qualified(head), "base": self.base.branch})
        return next(iter(self._request(list[Pull], "GET", f"pulls?{query}")), None)

    def pull(self, number: int) -> Pull:
        return self._request(Pull, "GET", f"pulls/{number}")

    def create(self, head: RemoteBranch, title: str, body: str, *, draft: bool) -> Pull:
        fields = {"head": self._qualified(head), "base": self.base.branch, "title": title, "body": body, "draft": draft}
        return self._request(Pull, "POST", "pulls", fields)

    def describe(self, number: int, body: str) -> Pull:
        return self._request(Pull, "PATCH", f"pulls/{number}", {"body": body})

    def add_labels(self, number: int, labels: Sequence[str]) -> list[str]:
        """Returns all that it now has."""
        found = self._request(list[dict[str, object]], "POST", f"issues/{number}/labels", {"labels": labels})
        return [str(label["name"]) for label in found]

    def remove_label(self, number: int, label: str) -> None:
        self._request(object, "DELETE", f"issues/{number}/labels/{quote(label, safe='')}")

    def request_review(self, number: int, reviewer: str) -> None:
        """A user, or a team as `ORG/TEAM`."""
        _, is_team, team = reviewer.partition("/")
        fields = {"team_reviewers": [team]} if is_team else {"reviewers": [reviewer]}
        self._request(object, "POST", f"pulls/{number}/requested_reviewers", fields)

    def set_draft(self, number: int, draft: bool) -> None:
        _gh("pr", "ready", str(number), f"--repo={self._address}", *(["--undo"] if draft else []))

    def merge_when_allowed(self, number: int, strategy: str) -> None:
        _gh("pr", "merge", str(number), f"--repo={self._address}", "--auto", f"--{strategy}")

    def _qualified(self, head: RemoteBranch) -> str:
        fork = address_of(self._repository, head.remote) if head.remote != self.base.remote else None
        return f"{(fork or self._address).owner}:{head.branch}"

    def _request(self, shape: type[T], method: str, path: str, fields: object = None) -> T:
        host, owner, name = self._address
        options = [f"--hostname={host}", f"--method={method}", *(["--input=-"] if fields else [])]
        reply = _gh("api", f"repos/{owner}/{name}/{path}", *options, stdin=msgspec.json.encode(fields))
        try:
            return msgspec.json.decode(reply, type=shape)
        except msgspec.DecodeError as error:
            raise _failure(f"its answer could not be read: {error}") from None


def is_on_github(repository: Repository, branch: str) -> bool:
    return bool(_github_address(repository, RemoteBranch(repository, branch).remote))


def _github_address(repository: Repository, remote: str) -> Address | None:
    """None unless the remote's host is GitHub's own, or one that `gh` has an account on."""
    address = address_of(repository, remote)
    if address and address.host not in (PUBLIC_HOST, default_host()):
        try:
            _gh("config", "get", "user", f"--host={address.host}")
        except AccordError:
            return None
    return address


def _gh(*arguments: str, stdin: bytes = b"") -> bytes:
    try:
        done = subprocess.run(
            ["gh", *arguments], input=stdin, capture_output=True, env=os.environ | _PLAIN, timeout=TIMEOUT_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise _failure(str(error)) from None
    if done.returncode:  # The API's own account of a refusal is on stdout.
        raise _failure(" ".join(b" ".join([done.stderr, done.stdout]).decode(errors="replace").split())[:500])
    return done.stdout


def _failure(cause: str) -> AccordError:
    return AccordError(
        Code.GITHUB_FAILED, f"`gh` failed: {cause}", "`gh auth status` shows whether it can reach GitHub."
    )


def _missing(cause: str, hint: str) -> AccordError:
    return AccordError(Code.NOT_FOUND, cause, hint)
