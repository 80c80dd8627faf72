"""Tell which repository on GitHub a remote is."""

import os
import re
from typing import NamedTuple

from accord.git.repository import Repository

PUBLIC_HOST = "github.com"

_URL = re.compile(r"(?:[a-z+]+://)?(?:[^@/]+@)?([\w.-]+)(?::\d+/|[:/]+)([\w.-]+)/([\w.-]+?)(?:\.git)?/?")


class Address(NamedTuple):
    host: str
    owner: str
    name: str

    def __str__(self) -> str:
        return "/".join(self)


def default_host() -> str:
    return os.environ.get("GH_HOST") or PUBLIC_HOST


def address_of(repository: Repository, remote: str) -> Address | None:
    """As its URL says. None for a path. Whether that host is GitHub is another question."""
    url = repository.setting(f"remote.{remote}.url") or ""
    found = _URL.fullmatch(url) if ":" in url else None
    return Address(found[1].lower().removeprefix("ssh.").removeprefix("www."), found[2], found[3]) if found else None


def chosen_address() -> Address | None:
    """The one that GH_REPO names, as `gh` itself would take it."""
    parts = os.environ.get("GH_REPO", "").split("/")
    return Address(*[default_host(), *parts][-3:]) if len(parts) in (2, 3) else None
