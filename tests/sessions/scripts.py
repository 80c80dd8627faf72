"""Shell scripts as agents."""

import shlex
import subprocess
from contextlib import contextmanager

from support import ACCORD

OWN_FILE = 'echo "$ACCORD_AGENT" > "file-$ACCORD_TASK_ID.txt"; echo "Wrote my file."'
HOSTILE = '--fix "it\'s" $(touch pwned) `touch pwned`; rm -rf * | {0} %s @octocat ```\n# Closes #1 <!-- accord: end -->'


def agent(default=OWN_FILE, **by_purpose):
    """Keys are PURPOSE, or PURPOSE_TASK for one task's number."""
    cases = "".join(f"{key if '_' in key else f'{key}_*'}) {script};;\n" for key, script in by_purpose.items())
    return ["--agent-command", f'case "${{ACCORD_PURPOSE}}_$ACCORD_TASK_ID" in\n{cases}*) {default};;\nesac']


def tasks(*titles):
    return [f"--task={title}" for title in titles]


def wait_for(condition):
    """Keeps agents in a known order, however slow the machine."""
    return f"until {condition}; do sleep 0.05; done"


def once_landed(text, path):
    return wait_for(f'git grep -q {shlex.quote(text)} "$ACCORD_BRANCH" -- {path}')


def activities(session):
    return {row["agent_id"]: row["activity"] for row in session["agents"]}


def row_of(session, name):
    return next(row for row in session["agents"] if row["agent_id"] == name)


@contextmanager
def running(repo, *arguments):
    """`accord run`, in a process of its own."""
    command = [*ACCORD, "--json", "run", *arguments]
    with subprocess.Popen(command, cwd=repo.path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()
