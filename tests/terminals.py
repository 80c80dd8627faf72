"""A real terminal, for programs that behave differently at one."""

import os
import select
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

# A session leader that opens a terminal by its name is controlled by it.
_TAKE_OVER = "import os, sys; os.close(os.open(os.ttyname(0), os.O_RDWR)); os.execvp(sys.argv[1], sys.argv[1:])"


def environment():
    return {**os.environ, "TERM": "xterm", "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}


class Terminal:
    def __init__(self, descriptor):
        self._descriptor = descriptor
        self.seen = ""

    def type(self, keys):
        os.write(self._descriptor, keys.encode())

    def read_until(self, text, seconds=60):
        deadline = time.monotonic() + seconds
        while text not in self.seen:
            assert time.monotonic() < deadline, f"{text!r} is not in {self.seen!r}"
            if select.select([self._descriptor], [], [], 0.1)[0]:
                with suppress(OSError):
                    self.seen += os.read(self._descriptor, 65536).decode(errors="replace")


@contextmanager
def at_a_terminal(argv, folder):
    ours, theirs = os.openpty()
    ends = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    command = [sys.executable, "-c", _TAKE_OVER, *argv]
    with subprocess.Popen(command, cwd=folder, env=environment(), start_new_session=True, **ends) as process:
        try:
            yield Terminal(ours)
        finally:
            process.kill()
            os.close(theirs)
            os.close(ours)
