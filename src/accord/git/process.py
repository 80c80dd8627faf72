"""Run git with a scrubbed environment and pinned settings. Input and output are bytes."""

import os
import re
import signal
import subprocess
import threading
from collections.abc import Callable, Container, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from accord.errors import AccordError, Code

MINIMUM_VERSION = (2, 39)
TIMEOUT_SECONDS = 300
COMPLAINT_BYTES = 8192
_GRACE_SECONDS = 2
_LEAST_ROOM_BYTES = 2**20
_HOOK_TAIL_BYTES = 32_768

# A hook inherits GIT_DIR, GIT_INDEX_FILE and more, and they beat the working directory.
# These are kept, since they say where git, its settings and its credentials are.
_KEPT_VARIABLES = (
    "GIT_ALLOW_PROTOCOL",
    "GIT_ASKPASS",
    "GIT_CEILING_DIRECTORIES",
    "GIT_COMMITTER_EMAIL",
    "GIT_COMMITTER_NAME",
    "GIT_CONFIG_COUNT",
    "GIT_CONFIG_GLOBAL",
    "GIT_CONFIG_KEY_",
    "GIT_CONFIG_NOSYSTEM",
    "GIT_CONFIG_SYSTEM",
    "GIT_CONFIG_VALUE_",
    "GIT_EXEC_PATH",
    "GIT_HTTP_",
    "GIT_PROXY_",
    "GIT_SSH",
    "GIT_SSL_",
)
_PINNED_VARIABLES = {
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_MESSAGES": "C",
}
_PINNED_SETTINGS = (
    "core.fsmonitor=false",
    "core.splitIndex=false",
    "submodule.recurse=false",
    "gc.auto=0",
    "maintenance.auto=false",
    "color.ui=false",
    "log.showSignature=false",
    "i18n.logOutputEncoding=UTF-8",
    "diff.renames=true",
    "merge.renames=true",
    "merge.directoryRenames=conflict",
    "merge.conflictStyle=merge",
)
_PROGRAM = ("git", *(word for setting in _PINNED_SETTINGS for word in ("-c", setting)))
_INSTALL_HINT = f"Install Git {MINIMUM_VERSION[0]}.{MINIMUM_VERSION[1]} or later."
_NO_HOOKS = ("-c", "core.hooksPath=/dev/null")


class Output(NamedTuple):
    status: int
    stdout: bytes
    stderr: bytes

    @property
    def complaint(self) -> str:
        """Git's own words, to relay to a person. They differ between versions, so never match on them."""
        from accord.redaction import Redactor

        return Redactor(os.environ.items()).tail(self.stderr, COMPLAINT_BYTES).strip()


class Git(NamedTuple):
    """Git, as run in one directory."""

    directory: Path
    variables: Mapping[str, str] = {}
    runs_hooks: bool = False
    held_locks: tuple[int, ...] | None = None
    inherits: Mapping[str, str] = os.environ
    timeout: float = TIMEOUT_SECONDS
    source: BinaryIO | None = None
    sink: BinaryIO | None = None
    after_failure: Callable[[], str | None] = lambda: None  # It may put the cause right, and then gives a hint.

    def at(self, directory: Path) -> "Git":
        return self._replace(directory=directory)

    def using(self, **variables: str) -> "Git":
        return self._replace(variables={**self.variables, **variables})

    def within(self, seconds: float) -> "Git":
        return self._replace(timeout=seconds)

    def streaming(self, *, source: BinaryIO | None = None, sink: BinaryIO | None = None) -> "Git":
        """With a file in place of its stdin or stdout, for what may not fit in memory."""
        return self._replace(source=source, sink=sink)

    def with_hooks(self) -> "Git":
        return self._replace(runs_hooks=True)

    def shielded(self, *locks: int) -> "Git":
        """Git that finishes, holding these locks, even if our process group is killed.

        A git killed halfway through a write leaves lock files and a half-updated checkout behind.
        """
        return self._replace(held_locks=(*(self.held_locks or ()), *locks))

    def spawn(self, *arguments: str) -> "subprocess.Popen[bytes]":
        inherited = {
            name: value
            for name, value in self.inherits.items()
            if not name.startswith("GIT_") or name.startswith(_KEPT_VARIABLES)
        }
        try:
            return subprocess.Popen(
                [*_PROGRAM, *(() if self.runs_hooks else _NO_HOOKS), "-C", self.directory, *arguments],
                env={**inherited, **_PINNED_VARIABLES, **self.variables},
                start_new_session=self.held_locks is not None,
                pass_fds=self.held_locks or (),
                stdin=self.source or subprocess.PIPE,
                stdout=self.sink or subprocess.PIPE,
                stderr=subprocess.PIPE,
            )
        except FileNotFoundError:
            raise AccordError(Code.GIT_FAILED, "Git is not on the PATH.", _INSTALL_HINT) from None

    def attempt(self, *arguments: str, stdin: bytes = b"") -> Output:
        """Run a command whose exit status is an answer."""
        with self.spawn(*arguments) as process:
            hooks_said = Tail(process) if self.runs_hooks else None
            try:
                stdout, stderr = self._communicate(process, stdin, is_chatty="--progress" in arguments)
            except subprocess.TimeoutExpired:
                self._end(process)
                raise AccordError(
                    Code.GIT_FAILED,
                    f"`git {_subcommand(arguments)}` took over {self.timeout:g} seconds in {self.directory}.",
                    "Look for a filter, merge driver or remote that hangs, then try again.",
                ) from None
        return Output(process.returncode, stdout or b"", hooks_said.so_far() if hooks_said else stderr)

    def run(self, *arguments: str, stdin: bytes = b"", accept: Container[int] = (0,)) -> bytes:
        output = self.attempt(*arguments, stdin=stdin)
        if output.status not in accept:
            raise self.failure(_subcommand(arguments), output)
        return output.stdout

    def text(self, *arguments: str, stdin: bytes = b"", accept: Container[int] = (0,)) -> str:
        return self.run(*arguments, stdin=stdin, accept=accept).removesuffix(b"\n").decode(errors="replace")

    def _communicate(
        self, process: "subprocess.Popen[bytes]", stdin: bytes | None, *, is_chatty: bool
    ) -> tuple[bytes, bytes]:
        """A command that is reporting its progress gets more time."""
        heard = 0
        while True:
            try:
                return process.communicate(stdin, self.timeout)
            except subprocess.TimeoutExpired as silence:
                if not is_chatty or len(silence.stderr or b"") == heard:
                    raise
                heard, stdin = len(silence.stderr or b""), None

    def _end(self, process: "subprocess.Popen[bytes]") -> None:
        """SIGTERM first, which lets git remove its lock files. If it is shielded, its children go too."""
        send = process.send_signal if self.held_locks is None else lambda how: os.killpg(process.pid, how)
        for how in (signal.SIGTERM, signal.SIGKILL):
            with suppress(ProcessLookupError, subprocess.TimeoutExpired):
                send(how)
                process.wait(_GRACE_SECONDS)

    def failure(self, subcommand: str, output: Output) -> AccordError:
        if subcommand != "version":
            require_supported_version()
        # Git often says only that it is unable to write.
        where = f"{self.directory}, whose disk is full" if is_disk_full(self.directory) else self.directory
        if self.directory.is_dir() and not os.access(self.directory, os.W_OK):
            where = f"{self.directory}, which is read-only"
        return AccordError(
            Code.GIT_FAILED,
            f"`git {subcommand}` failed in {where}: {output.complaint}",
            self.after_failure() or "Put right what Git reports, then try again.",
        )


class Tail(threading.Thread):
    """Takes over a process's stderr, where a hook or a remote may print without end, and keeps only the last of it."""

    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        super().__init__(daemon=True)
        self._stream, process.stderr = process.stderr, None
        self._kept = b""
        self.start()

    def run(self) -> None:
        assert self._stream
        with self._stream:
            while chunk := os.read(self._stream.fileno(), _HOOK_TAIL_BYTES):
                self._kept = (self._kept + chunk)[-_HOOK_TAIL_BYTES:]

    def so_far(self) -> bytes:
        self.join(_GRACE_SECONDS)  # A hook may have left something running that holds the pipe.
        return self._kept


def _subcommand(arguments: tuple[str, ...]) -> str:
    return next(word for word in arguments if not word.startswith("-") and "=" not in word)


def is_only_looking(pid: int, command: Sequence[str]) -> bool:
    """Whether that process is a git of Accord's that changes nothing. One that writes has its own session."""
    ours = [*_PROGRAM[1:], *_NO_HOOKS]
    return list(command[1 : len(ours) + 1]) == ours and os.getsid(pid) != pid


def is_disk_full(folder: Path) -> bool:
    try:
        disk = os.statvfs(folder)
    except OSError:
        return False
    return disk.f_blocks > 0 and disk.f_bavail * disk.f_frsize < _LEAST_ROOM_BYTES


def fields(output: bytes) -> list[bytes]:
    """Split the output of a `-z` command."""
    return output.split(b"\0")[:-1]


def decode_path(raw: bytes) -> str:
    r"""A file name as text that JSON and SQL can hold. A byte that is not UTF-8 becomes `\xNN`."""
    return raw.replace(b"\\x", b"\\x5cx").decode(errors="backslashreplace")


def encode_path(path: str) -> bytes:
    """The inverse of `decode_path`."""
    return re.sub(rb"\\x([0-9a-f]{2})", lambda escape: bytes([int(escape[1], 16)]), path.encode())


def installed_version() -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", Git(Path("/")).text("version"))[:3]))


def require_supported_version() -> None:
    """Asked only once something has failed, which spares every other command a process."""
    if (version := installed_version()) < MINIMUM_VERSION:
        raise AccordError(Code.GIT_FAILED, f"Git {'.'.join(map(str, version))} is too old for Accord.", _INSTALL_HINT)
