"""The lines around a finding's locations, from the very commits and snapshots that were compared."""

import re
from collections.abc import Sequence
from contextlib import closing
from functools import cached_property

from msgspec import Struct

from accord.analysis.results import Location
from accord.context import Context
from accord.git.objects import Objects
from accord.paths import is_env_file
from accord.secrets import is_settings_file, likely_secret

CONTEXT_LINES = 5
MAX_LINE_LENGTH = 300
MAX_FILE_BYTES = 2**21

_CONFIGURATION = re.compile(r"(?i)\.(ya?ml|toml|ini|cfg|conf|properties|json|tfvars|sh)$|Dockerfile")
_SECRET_NAME = r"""(?i)((?:passw|secret|token|credential|api_?key)\w*["']?\s*"""
_SECRET_VALUE = re.compile(_SECRET_NAME + r"[:=]\s*)\S.*")
_SECRET_LITERAL = re.compile(_SECRET_NAME + r"""(?::\s*\w+\s*=|:?=|:|,)\s*)["'`].*""")
_URL_PASSWORD = re.compile(r"(://[^\s:/]*:)[^\s@]+(?=@)")
_WITHHELD = "\\1\u2022\u2022\u2022\u2022\u2022\u2022"


class Excerpt(Struct):
    location: Location
    first_line: int
    lines: list[str]  # With no file to read, this is the line that the finding recorded, if any.
    has_context: bool


class Excerpts:
    def __init__(self, context: Context) -> None:
        self._context = context

    def around(self, place: Location, *, may_have_moved: bool) -> Excerpt:
        lines = self._lines(place)
        if not _still_says(lines, place) or (may_have_moved and not place.text):
            return Excerpt(place, place.line, [place.text] if place.text else [], has_context=False)
        first = max(place.line - CONTEXT_LINES, 1)
        shown = lines[first - 1 : place.line + CONTEXT_LINES]
        return Excerpt(place, first, [_fit_to_show(place.path, line) for line in shown], has_context=True)

    def _lines(self, place: Location) -> list[str]:
        """None of a file that may hold a secret: the second line of a private key looks like nothing."""
        commit = None if is_env_file(place.path) or is_settings_file(place.path) else self._commit_of(place.side)
        entry = self._objects.find(commit, place.path) if commit else None
        if not entry or not entry.is_file or self._objects.size(entry.oid) > MAX_FILE_BYTES:
            return []
        content = self._objects.read(entry.oid)
        if b"\0" in content or likely_secret(place.path, content, None):
            return []
        return [line.rstrip("\r") for line in content.decode("utf-8-sig", "replace").removesuffix("\n").split("\n")]

    def _commit_of(self, side: str) -> str | None:
        """None for a side whose objects are on another machine."""
        context = self._context
        if not context.has_repository:
            return None
        version = context.store.value("SELECT version FROM observations WHERE side = ?", side)
        commit = version.split()[1] if version else context.repository.find_commit(f"refs/heads/{side}")
        return commit if commit and self._objects.exists(commit) else None

    @cached_property
    def _objects(self) -> Objects:
        context = self._context
        return context.enter_context(closing(Objects(context.scratch.enclose(context.repository.git))))


def _still_says(lines: Sequence[str], place: Location) -> bool:
    return 0 < place.line <= len(lines) and lines[place.line - 1].strip().startswith(place.text.removesuffix("…"))


def _fit_to_show(path: str, line: str) -> str:
    secret = _SECRET_VALUE if _CONFIGURATION.search(path) else _SECRET_LITERAL
    # Masked before it is cut, so that a cut cannot part a password from the `@` that gives it away.
    line = _URL_PASSWORD.sub(_WITHHELD, secret.sub(_WITHHELD, line[: 10 * MAX_LINE_LENGTH]))
    return line if len(line) <= MAX_LINE_LENGTH else f"{line[: MAX_LINE_LENGTH - 1]}…"
