"""The way in. Whatever happens it exits 0 in good time, and it loads the rest of Accord only if there is work to do."""

import json
import os
import sys
import threading
import time
from pathlib import Path

from accord.errors import AccordError, Code
from accord.interfaces.hooks.checkouts import Checkout, checkout_of
from accord.interfaces.hooks.dialects import DIALECTS, Json, Moment, Step, dialect_of, read_step
from accord.interfaces.hooks.seat import Seat
from accord.interfaces.hooks.troubles import Trouble

IF_USED = "--if-used"
PROBE_EVENT = "AccordProbe"  # What `accord doctor` sends. The hook answers with the same word.
PATIENCE_SECONDS = 6
MAX_PAYLOAD_MIB = 32
_GRACE_SECONDS = 2


def run_if_plain(words: list[str]) -> bool:
    """Run the hook if it was called as the clients are set up to call it, which needs no parser."""
    if not words or words[0] not in DIALECTS or words[1:] not in ([], [IF_USED]):
        return False
    Hook(
        words[0], Path(), os.environ.get("ACCORD_SERVER") or os.environ.get("ACCORD_DB"), if_used=IF_USED in words
    ).run()
    return True


class Hook:
    def __init__(self, client: str, directory: Path, db: str | None, *, if_used: bool) -> None:
        self._client = client
        self._directory = directory
        self._db = db
        self._agent = os.environ.get("ACCORD_AGENT", "").strip() or None
        self._if_used = if_used
        self._deadline = time.monotonic() + PATIENCE_SECONDS

    def run(self) -> None:
        watchdog = threading.Timer(PATIENCE_SECONDS + _GRACE_SECONDS, self._abandon)
        watchdog.start()
        try:
            answer = self._answer(read_payload())
            if answer:
                os.write(sys.stdout.fileno(), f"{answer}\n".encode(errors="replace"))
        except Exception as error:  # noqa: BLE001 - not even a bug in Accord may fail the agent
            self._leave_cause(error)
        finally:
            watchdog.cancel()

    def _answer(self, payload: Json) -> str | None:
        if payload.get("hook_event_name") == PROBE_EVENT:
            return PROBE_EVENT
        dialect = dialect_of(self._client, payload)
        step = read_step(dialect, payload, self._directory)
        text = step and self._serve(step)
        return dialect.answer(step, text) if step and text else None

    def _serve(self, step: Step) -> str | None:
        self._directory = step.directory
        checkout = checkout_of(step.directory)
        if not checkout or (self._if_used and not checkout.state_dir.exists()):
            return None
        seat = Seat.of(checkout.state_dir, f"{self._client}-{self._agent or ''}-{step.session}")
        is_routine = step.moment in (Moment.TOOL, Moment.PROMPT) and not step.may_have_edited
        if is_routine and seat.home == str(checkout.path) and seat.has_nothing_due(may_wait=step.moment is Moment.TOOL):
            return None
        return self._visit(step, seat, checkout)

    def _visit(self, step: Step, seat: Seat, checkout: Checkout) -> str:
        from accord.interfaces.hooks.head_start import head_start

        home = seat.move_to(checkout.path)
        begun = head_start(home, {home, checkout.path, Path(seat.worktree)}) if step.may_have_edited else None
        from accord.context import Caller, Context
        from accord.interfaces.hooks.visit import Visit

        with Context(home, self._db, Caller(self._agent), progress=self._keep_to_deadline) as context:
            visit = Visit(context, step, seat, begun)
            text = visit.serve()
        if visit.failure:
            self._leave_cause(visit.failure)
        elif visit.has_looked:
            Trouble(checkout.state_dir, self._client).clear()
        return text

    def _keep_to_deadline(self, _activity: str) -> None:
        """Stopping this way keeps what has been analysed so far, so the next call gets further."""
        if time.monotonic() > self._deadline:
            raise _out_of_time()

    def _abandon(self) -> None:
        """For a wait that cannot be interrupted: on stdin, a locked store or a Git filter."""
        self._leave_cause(_out_of_time())
        os._exit(0)

    def _leave_cause(self, error: Exception | str) -> None:
        known = " ".join([error.message, *error.hints]) if isinstance(error, AccordError) else None
        known = error if isinstance(error, str) else known
        try:
            checkout = checkout_of(self._directory)
        except (OSError, ValueError):
            return
        if checkout and (checkout.state_dir.exists() or not self._if_used):
            Trouble(checkout.state_dir, self._client).note(known or f"{type(error).__name__}: {error}")


def read_payload() -> Json:
    content = sys.stdin.buffer.read(MAX_PAYLOAD_MIB * 2**20 + 1)
    if len(content) > MAX_PAYLOAD_MIB * 2**20:
        raise AccordError(
            Code.RESOURCE_LIMIT, f"The hook's input was over {MAX_PAYLOAD_MIB} MiB.", "It was passed over."
        )
    try:
        payload = json.loads(content)
    except (ValueError, RecursionError):
        payload = None
    if not isinstance(payload, dict):
        raise AccordError(Code.INVALID_INPUT, "The hook's input was not a JSON object.", "Run `accord setup` again.")
    return payload


def _out_of_time() -> AccordError:
    return AccordError(
        Code.RESOURCE_LIMIT,
        f"The hook took over {PATIENCE_SECONDS} seconds.",
        "`accord check` shows what is slow, and leaves its results for the hook to use.",
    )
