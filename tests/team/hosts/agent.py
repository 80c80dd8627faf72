"""An agent that takes tasks until none is left, and sends again whatever fails."""

import os
import sys
import time
from pathlib import Path

from accord.context import Caller, Context, Kept
from accord.errors import AccordError, Code
from accord.interfaces.catalog import load_all

OPERATIONS = {operation.command: operation for operation in load_all()}
NAME, LEASE_SECONDS = sys.argv[1], int(sys.argv[2])
KEPT = Kept()


def call(command, **arguments):
    with Context(Path.cwd(), os.environ["ACCORD_DB"], Caller(NAME), kept=KEPT) as context:
        return OPERATIONS[command].call(context, arguments)


def take_one():
    """False once the project is finished."""
    assignment = call("task next", lease_seconds=LEASE_SECONDS)
    if not assignment.task:
        time.sleep(1)
        return assignment.reason != "finished"
    Path(assignment.workspace.path, f"task-{assignment.task.id}.txt").write_text(f"{NAME}\n")
    call("task finish", summary=f"Do task {assignment.task.id}", task_id=assignment.task.id)
    return True


while True:
    try:
        if not take_one():
            break
    except AccordError as error:
        print(error.code, error.message.replace("\n", " ")[:300], flush=True)
        if error.code is Code.INTERNAL_ERROR:
            raise
        time.sleep(1)
