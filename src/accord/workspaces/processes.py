"""Find out whether anything is running in a folder."""

from pathlib import Path

from accord.git.process import is_only_looking


def is_in_use(path: Path) -> bool:
    return process_in(path) is not None


def process_in(path: Path) -> str | None:
    """The name and id of a live process whose working directory is at or under the path.

    A neighbour's `check` does not count.
    """
    import psutil

    folder = path.resolve()
    for process in psutil.process_iter():
        try:
            command = process.cmdline() if Path(process.cwd()).is_relative_to(folder) else None  # Empty as it exits.
            if command and not is_only_looking(process.pid, command):
                return f"{process.name()} (pid {process.pid})"
        except (psutil.Error, ProcessLookupError):  # It has ended, or is another user's.
            continue
    return None
