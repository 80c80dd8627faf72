"""`python dying.py STEP LOG ARGUMENT...` runs Accord, and kills its process group just before that step.

A step is whatever changes the world outside the process: starting a program, a write to a file or a folder, or the
commit of a transaction. Each is noted in LOG.
"""

import itertools
import os
import signal
import sqlite3
import sys
from pathlib import Path

from accord.__main__ import main

_CHANGES = ("os.rename", "os.remove", "os.rmdir", "os.link", "os.symlink")

fatal, log = int(sys.argv.pop(1)), os.open(sys.argv.pop(1), os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
world = str(Path.cwd().parent)
numbers, real_connect = itertools.count(1), sqlite3.connect


def step(description):
    os.write(log, f"{description!r}\n".encode())
    if next(numbers) == fatal:
        os.killpg(0, signal.SIGKILL)


def audit(event, arguments):
    writes = event in _CHANGES or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
    if event == "subprocess.Popen":
        step(" ".join(str(word) for word in arguments[1] if word != "-c" and "=" not in str(word)))
    elif writes and str(arguments[0]).startswith(world):  # Not pipes and temporary files.
        step(f"{event} {arguments[0]}")


def connect(*arguments, **options):
    connection, changes = real_connect(*arguments, **options), [0]

    def trace(statement):
        if statement == "COMMIT" and connection.total_changes != changes[0]:
            changes[0] = connection.total_changes
            step(statement)

    connection.set_trace_callback(trace)
    return connection


sys.dont_write_bytecode, sqlite3.connect = True, connect
sys.addaudithook(audit)
main()
