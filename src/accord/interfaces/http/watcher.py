"""The server's watcher, in a process of its own: placing the watches holds the interpreter for up to seconds.

It prints a line for each look, with any trouble as JSON, and ends when its stdin closes.
"""

import json
import os
import sys
import threading
from pathlib import Path

from accord.context import Context
from accord.workflows.watching import Watcher


def main() -> None:
    def end_with_the_server() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(0)

    threading.Thread(target=end_with_the_server, daemon=True).start()
    with Context(Path.cwd(), os.environ["ACCORD_DB"]) as context:
        for sighting in Watcher(context, is_shown=False).sightings():
            print(json.dumps(sighting.problem), flush=True)


if __name__ == "__main__":
    main()
