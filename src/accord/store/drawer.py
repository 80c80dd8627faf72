"""Values that may not leave this machine. Their row holds stand-ins, and in its `private` column the key to them."""

import hashlib
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

WITHHELD = "This rests on edits that have not left their machine."


class Drawer:
    """If a file is lost or cannot be written, the stand-ins are what is read."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder

    def put(self, values: Mapping[str, object], name: str | None = None) -> str:
        """Gives their key. They replace any that had the same `name`."""
        key = hashlib.sha256(ascii(name or os.urandom(16)).encode()).hexdigest()[:32]
        if self._folder:
            with suppress(OSError):
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                draft = self._folder / f"{os.urandom(8).hex()}.draft"
                draft.write_bytes(msgspec.json.encode(values))
                draft.replace(self._folder / key)
        return key

    def get(self, key: str | None) -> dict[str, Any]:
        if self._folder and key and key.isalnum():
            with suppress(OSError, msgspec.DecodeError):
                return msgspec.json.decode((self._folder / key).read_bytes(), type=dict[str, Any])
        return {}
