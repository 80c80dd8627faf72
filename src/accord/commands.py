"""Run a project's own command, such as a check, so that it cannot outlive its caller or flood its memory."""

import contextlib
import os
import re
import selectors
import signal
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from accord.redaction import CONTEXT_BYTES, Redactor
from accord.secrets import is_credential

TAIL_BYTES = 16_384
REPORT_SECONDS = 0.5
NOT_FOUND_STATUS = 127
_POLL_SECONDS = 0.05
_GRACE_SECONDS = 2
_QUOTED_OR_COMMENT = r"""(?s)('[^']*'|"(?:\\.|[^"\\])*"|\\.)|(?<!\S)#[^\n]*"""


class Outcome(NamedTuple):
    exit_code: int | None  # None if it timed out.
    stdout: str
    stderr: str
    duration_ms: int


def as_argv(command: str | Sequence[str]) -> list[str]:
    """A string goes to the shell, a list does not."""
    return ["/bin/sh", "-c", command] if isinstance(command, str) else list(command)


def wrapped(command: str | Sequence[str], wrapper: str | Sequence[str] | None) -> list[str]:
    """The command as the last arguments of the wrapper."""
    if isinstance(wrapper, str):
        # After a line break the command would run unwrapped, and in a comment not at all.
        script = re.sub(_QUOTED_OR_COMMENT, r"\1", wrapper.rstrip().removesuffix("\\")).rstrip()
        wrapper = [*as_argv(f'{script} "$@"'), "wrapper"]
    return [*(wrapper or []), *as_argv(command)]


def environment_without_credentials(pass_env: Iterable[str] = ()) -> dict[str, str]:
    """Our environment, less Git's and Accord's variables, and anything like a credential that is not named."""
    named = set(pass_env)
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("GIT_", "ACCORD_")) and (name in named or not is_credential(name, value))
    }


def run_command(
    argv: Sequence[str],
    directory: Path,
    environment: Mapping[str, str],
    timeout: float,
    keep_going: Callable[[], None] = lambda: None,
    on_output: Callable[[str], None] | None = None,
) -> Outcome:
    """Run with an empty stdin, keeping the tail of each stream with its secrets hidden.

    `keep_going` is polled, and raises to cancel. `on_output` hears both tails so far, at most twice a second.
    """
    started = time.monotonic()
    tails = (bytearray(), bytearray())
    redactor = Redactor.around(directory, environment)
    if on_output:
        keep_going = _reporting(keep_going, on_output, tails, redactor)
    with _process_group() as group:
        try:
            process = subprocess.Popen(
                argv,
                cwd=directory,
                env={**environment, "PWD": str(directory)},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                process_group=group,
            )
        except OSError as error:
            return Outcome(NOT_FOUND_STATUS, "", f"{argv[0]}: {error.strerror}", 0)
        with process:
            try:
                exit_code = _follow(process, tails, started + timeout, keep_going)
            finally:
                _end(process, group)
    stdout, stderr = (redactor.tail(bytes(tail), TAIL_BYTES) for tail in tails)
    return Outcome(exit_code, stdout, stderr, round((time.monotonic() - started) * 1000))


def _reporting(
    keep_going: Callable[[], None], on_output: Callable[[str], None], tails: Sequence[bytearray], redactor: Redactor
) -> Callable[[], None]:
    told, due = "", 0.0

    def report() -> None:
        nonlocal told, due
        keep_going()
        if any(tails) and time.monotonic() >= due:
            texts = (redactor.tail(bytes(tail), TAIL_BYTES, is_unfinished=True).rstrip() for tail in tails)
            if (text := "\n".join(filter(None, texts))) != told:
                on_output(told := text)
            due = time.monotonic() + REPORT_SECONDS

    return report


@contextlib.contextmanager
def _process_group() -> Iterator[int]:
    """A group whose leader kills it all when our end of its pipe closes, as it does even if we are killed."""
    guard = ["/bin/sh", "-c", "trap '' TERM; read _; kill -KILL 0"]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(guard, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, process_group=0) as leader:
        yield leader.pid


def _follow(
    process: "subprocess.Popen[bytes]", tails: Sequence[bytearray], deadline: float, keep_going: Callable[[], None]
) -> int | None:
    with selectors.DefaultSelector() as selector:
        for stream, tail in zip((process.stdout, process.stderr), tails, strict=True):
            assert stream
            selector.register(stream, selectors.EVENT_READ, tail)
        while time.monotonic() < deadline:
            keep_going()
            # A child left in the background may hold the pipes open, so their closing is not what we wait for.
            exit_code = process.poll()
            if exit_code is not None:
                _read_available(selector, 0)
                return exit_code
            if selector.get_map():
                _read_available(selector, _POLL_SECONDS)
            else:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(_POLL_SECONDS)
    return None


def _read_available(selector: selectors.BaseSelector, wait: float) -> None:
    for key, _ in selector.select(wait):
        if chunk := os.read(key.fd, 2**20):
            key.data.extend(chunk)
            del key.data[: -(TAIL_BYTES + CONTEXT_BYTES)]
        else:
            selector.unregister(key.fileobj)


def _end(process: "subprocess.Popen[bytes]", group: int) -> None:
    if process.poll() is None:
        with contextlib.suppress(ProcessLookupError, subprocess.TimeoutExpired):
            os.killpg(group, signal.SIGTERM)
            process.wait(_GRACE_SECONDS)
        process.kill()
    with contextlib.suppress(ProcessLookupError):
        os.killpg(group, signal.SIGKILL)
