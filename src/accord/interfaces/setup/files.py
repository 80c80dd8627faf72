"""Change a client's settings file so that nothing else in it changes, and so that the change can be undone."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from accord.errors import AccordError, Code
from accord.interfaces.setup.parts import Part

MAX_MIB = 64

_BOM = "\ufeff"


class _Receipt(msgspec.Struct):
    """What a file was without Accord. It counts only while the file is as Accord left it."""

    written: str
    original: bytes | None


class Revision(NamedTuple):
    """None stands for a file that does not exist."""

    before: bytes | None
    after: bytes | None

    @property
    def is_change(self) -> bool:
        return self.before != self.after


class SettingsFile:
    def __init__(self, path: Path, parts: Sequence[Part]) -> None:
        self.path = path
        self.parts = parts
        self._real_path = path.resolve()  # A link into someone's dotfiles stays a link.
        self._content = read_settings(path)

    def wired(self) -> Revision:
        return Revision(self._content, self._edited(part.add for part in self.parts))

    def unwired(self) -> Revision:
        if receipt := self._receipt():
            return Revision(self._content, receipt.original)
        rest = self._edited(part.remove for part in self.parts)
        if self._content is None or rest == self._content:
            return Revision(self._content, self._content)
        return Revision(self._content, rest or None)

    def wire(self) -> None:
        content = self.wired().after or b""
        receipt = _Receipt(_digest(content), self.unwired().after)
        _replace(self._receipt_file, msgspec.json.encode(receipt))
        _replace(self._real_path, content)

    def unwire(self) -> None:
        content = self.unwired().after
        if content is None:
            self._real_path.unlink()
        else:
            _replace(self._real_path, content)
        self._receipt_file.unlink(missing_ok=True)

    def _edited(self, edits: Iterable[Callable[[str], str]]) -> bytes:
        try:
            text = (self._content or b"").decode()
            bom = _BOM if text.startswith(_BOM) else ""
            newline = "\r\n" if text.count("\r\n") == text.count("\n") > 0 else "\n"
            text = text.removeprefix(bom).replace(newline, "\n")
            for edit in edits:
                text = edit(text)
        except (ValueError, RecursionError) as error:
            raise unreadable(self.path, error) from None
        return (bom + text.replace("\n", newline)).encode()

    def _receipt(self) -> _Receipt | None:
        try:
            receipt = msgspec.json.decode(self._receipt_file.read_bytes(), type=_Receipt)
        except (OSError, msgspec.DecodeError):
            return None
        return receipt if self._content is not None and receipt.written == _digest(self._content) else None

    @property
    def _receipt_file(self) -> Path:
        state = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state")
        return state / "accord" / "setup" / _digest(os.fsencode(self._real_path))[:16]


def files_of(parts: Sequence[Part]) -> list[SettingsFile]:
    paths = dict.fromkeys(part.file for part in parts)
    return [SettingsFile(path, [part for part in parts if part.file == path]) for path in paths]


def read_settings(file: Path) -> bytes | None:
    if not file.exists():
        return None
    if file.stat().st_size > MAX_MIB * 2**20:
        raise AccordError(Code.RESOURCE_LIMIT, f"{file} is over {MAX_MIB} MiB.", "Shorten it, and run this again.")
    return file.read_bytes()


def unreadable(file: Path, error: Exception) -> AccordError:
    cause = {UnicodeDecodeError: "it is not UTF-8 text", RecursionError: "it nests too deeply"}.get(type(error), error)
    return AccordError(Code.INVALID_INPUT, f"{file} cannot be used: {cause}.", "Correct it, and run this again.")


def _replace(file: Path, content: bytes) -> None:
    """All at once, since the client may be reading it. A new file is private, as it may come to hold keys."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=file.parent) as folder:
        draft = Path(folder, file.name)
        draft.touch(mode=0o600)
        draft.write_bytes(content)
        if file.exists():
            shutil.copymode(file, draft)
        draft.replace(file)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
