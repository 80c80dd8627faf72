"""Find out whether anything is running in a folder."""

from pathlib import Path


def is_in_use(path: Path) -> bool:
    return process_in(path) is not None


def process_in(path: Path) -> str | None:
    """The name and id of a live process whose working directory is at or under the path."""
    import psutil

    folder = path.resolve()
    for process in psutil.process_iter():
        try:
            if Path(process.cwd()).is_relative_to(folder):
                return f"{process.name()} (pid {process.pid})"
        except psutil.Error:  # It has ended, or is another user's.
            continue
    return None
