"""Why a hook last gave up. It may not say so to the agent, so it leaves the cause here for `accord doctor`."""

import contextlib
from pathlib import Path

MAX_CAUSE_LENGTH = 1000


class Trouble:
    """Of one client in one repository."""

    def __init__(self, state_dir: Path, client: str) -> None:
        self._file = state_dir / "troubles" / client

    def note(self, cause: str) -> None:
        with contextlib.suppress(OSError):
            self._file.parent.mkdir(parents=True, exist_ok=True)
            self._file.write_text(cause[:MAX_CAUSE_LENGTH], encoding="utf-8", errors="replace")

    def clear(self) -> None:
        self._file.unlink(missing_ok=True)

    def read(self) -> str | None:
        return self._file.read_text(encoding="utf-8") if self._file.exists() else None
