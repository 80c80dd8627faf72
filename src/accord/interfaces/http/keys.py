"""How the operator gets in: a first token in a private file, and links that sign a browser in once."""

import os
import secrets
import tempfile
import time
from pathlib import Path

from accord import locks
from accord.context import Context
from accord.coordination.tokens import bearer_of, issue_token
from accord.errors import AccordError, Code

LINK_SECONDS = 300


class Keys:
    def __init__(self, context: Context) -> None:
        self.file = context.own_file("token")
        with locks.hold(context.own_file("token.lock")):
            self._token = self._kept_token(context) or self._new_token(context)
        self._codes: dict[str, float] = {}

    def link(self, url: str) -> str:
        """Other users can see a browser's command line, so the address holds a code and not the token."""
        code = secrets.token_urlsafe(24)
        self._codes[code] = time.monotonic() + LINK_SECONDS
        return f"{url}/#code={code}"

    def redeem(self, code: object) -> str:
        if time.monotonic() < self._codes.pop(str(code), 0):
            return self._token
        hint = "Paste the token from .git/accord/token, or run `accord serve --open` again."
        raise AccordError(Code.UNAUTHORIZED, "That link has been used, or has expired.", hint)

    def _kept_token(self, context: Context) -> str | None:
        try:
            token = self.file.read_text(errors="replace").strip()
            is_private = not self.file.stat().st_mode & 0o077
            return token if is_private and bearer_of(context.store, token).is_operator else None
        except FileNotFoundError:
            return None
        except AccordError as error:
            if error.code is not Code.UNAUTHORIZED:
                raise
            return None

    def _new_token(self, context: Context) -> str:
        token = issue_token(context.store, None, "Made by accord serve").token
        descriptor, draft = tempfile.mkstemp(dir=self.file.parent)  # Only its owner can read it, from the start.
        with os.fdopen(descriptor, "w") as file:
            file.write(f"{token}\n")
        Path(draft).replace(self.file)
        return token
