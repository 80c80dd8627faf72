"""Hide secrets in what a program printed. This stops accidents, not a program that encodes a secret to get it out."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Self
from urllib.parse import quote, unquote

from accord.secrets import PATTERNS, has_credential_name, is_settings_file

HIDDEN = "[hidden]"
MIN_SECRET_CHARACTERS = 6  # A shorter value is too likely to be an ordinary word.
MAX_SETTINGS_BYTES = 2**20
CONTEXT_BYTES = 16_384  # How far before a tail the start of a secret is looked for.

_COPIES_NAME = "accord-copied-secrets"
# The secret is the group `secret`, wherever such a text stands.
_EMBEDDED = (
    r"://[^/\s:]{0,256}:(?P<secret>[^/\s]{1,1024})@",
    r"://(?P<secret>[^/\s:@]{20,1024})@",
    r"://[\w.-]{0,256}:(?!\d*/)(?P<secret>[\w+/=]{1,1024})@",  # In base 64, with its slashes unescaped.
    r"""(?i)authorization[\\"']{0,2}[:=,][ \\"'\[]{0,4}(?:basic|bearer|token) (?P<secret>[\w.~+/=-]{8,})""",
)
_IN_CONNECTION_STRING = (
    r"""(?i)(?:password|pwd|accountkey|token|secret|api_?key)=(?P<secret>'[^']+'|"[^"]+"|[^\s;&]+)"""
)
_KEY_BLOCK = r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,20}-----(?:(?s:.){0,8192}?-----END [A-Z ]+-----|[\w+/=\r\n]*)"
_ASSIGNMENT = r"""(?m)^[ \t]*(?:export[ \t]+)?([^\s=#]+)[ \t]*=[ \t]*(?:"((?:\\"(?=[^"\n]*")|[^"])*)"|'([^']*)'|(.*))"""
_COLOUR = rb"\x1b\[[0-9;:]*[mK]"  # Some programs force it even into a pipe, where it may split a secret.
_ESCAPE = rb"\\[nrt]|%[0-9A-F]{2}"  # Its last letter would pass for the first of a token that follows.
_SWITCHES = ("enabled", "disabled", "default", "required")


class Redactor:
    def __init__(self, variables: Iterable[tuple[str, str]]) -> None:
        secrets = {secret for name, value in variables for secret in _secrets_in(name, value)}
        self._spellings = {os.fsencode(spelling) for secret in secrets for spelling in _spellings(secret)}

    @classmethod
    def around(cls, directory: Path, environment: Mapping[str, str]) -> Self:
        """For a program that runs there. It knows our own environment too, which a child can read in /proc."""
        from_files = (pair for file in _settings_files(directory) for pair in _assignments(file))
        return cls([*os.environ.items(), *environment.items(), *from_files])

    def tail(self, output: bytes, size: int, *, is_unfinished: bool = False) -> str:
        """The last `size` bytes as text. A secret that the cut passes through is hidden as well."""
        output = re.sub(_COLOUR, b"", output[-(size + CONTEXT_BYTES) :])
        position = max(0, len(output) - size)
        stop = self._settled_length(output) if is_unfinished else len(output)
        pieces: list[bytes] = []
        for start, end in sorted(self._spans(output)):
            if end > position and start < stop:
                pieces += [output[position:start], HIDDEN.encode()] if start >= position or not pieces else []
                position = end
        return b"".join([*pieces, output[position:stop]]).decode(errors="replace").replace("\0", "\ufffd")

    def _spans(self, output: bytes) -> Iterator[tuple[int, int]]:
        for spelling in self._spellings:
            start = -1
            while (start := output.find(spelling, start + 1)) >= 0:
                yield start, start + len(spelling)
        yield from (match.span() for match in re.finditer(_KEY_BLOCK.encode(), output))
        for text in {output, re.sub(_ESCAPE, lambda escape: b" " * len(escape[0]), output)}:
            yield from (match.span() for pattern in PATTERNS.values() for match in re.finditer(pattern, text))
        for embedded in _EMBEDDED:
            yield from (match.span("secret") for match in re.finditer(embedded.encode(), output))

    def _settled_length(self, output: bytes) -> int:
        """Leaves out a last word, and anything else that more output could turn into a secret."""
        word = output.rsplit(None, 1)[-1] if output[-1:].strip() else b""
        held = len(word) if re.search(rb"\w\w", word) else 0
        for spelling in self._spellings:
            sizes = range(min(len(spelling), len(output)) - 1, held, -1)
            held = next((size for size in sizes if output.endswith(spelling[:size])), held)
        return len(output) - held


def note_copies(git_dir: Path, paths: Iterable[str]) -> None:
    """Say which files were copied into a linked worktree, so that `Redactor.around` finds those in subfolders."""
    (git_dir / _COPIES_NAME).write_bytes(b"\0".join(os.fsencode(path) for path in paths if is_settings_file(path)))


def _settings_files(directory: Path) -> set[Path]:
    folder = Path(directory).absolute()
    root = next((each for each in (folder, *folder.parents) if os.path.lexists(each / ".git")), folder)
    files = {file for each in {folder, root} for file in each.glob(".env*") if is_settings_file(file.name)}
    with suppress(OSError, ValueError):
        git_dir = root / os.fsdecode((root / ".git").read_bytes()).removeprefix("gitdir: ").rstrip("\r\n")
        files.update(root / os.fsdecode(path) for path in (git_dir / _COPIES_NAME).read_bytes().split(b"\0"))
    return files


def _assignments(file: Path) -> Iterator[tuple[str, str]]:
    with suppress(OSError):
        if file.is_file():  # Opening a named pipe would wait for ever.
            with file.open("rb") as stream:
                text = os.fsdecode(stream.read(MAX_SETTINGS_BYTES)).removeprefix("\ufeff")
            for name, double, single, bare in re.findall(_ASSIGNMENT, text):
                yield name, double.replace(r"\n", "\n") or single or re.split(r"[ \t]#", bare)[0]
                yield name, re.sub(r'\\(["$`\\])', r"\1", double)  # As a shell reads it.


def _secrets_in(name: str, value: str) -> Iterator[str]:
    is_place = value.startswith("/") and os.path.lexists(value.replace("\0", ""))
    if has_credential_name(name) and not (is_place or value.lower() in _SWITCHES or name.startswith("GIT_CONFIG_KEY_")):
        yield value
    for pattern in (*_EMBEDDED, _IN_CONNECTION_STRING):
        for match in re.finditer(pattern, value):
            yield from (match["secret"].strip("'\""), unquote(match["secret"]))


def _spellings(secret: str) -> Iterator[str]:
    """Line by line, since a log may indent them, and as JSON, Python and a URL would write each."""
    for line in map(str.strip, secret.splitlines()):
        if len(line) >= MIN_SECRET_CHARACTERS:
            yield from (line, json.dumps(line)[1:-1], repr(line)[1:-1], quote(os.fsencode(line), safe=""))
