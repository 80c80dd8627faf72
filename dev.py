#!/usr/bin/env python3
"""Set up this clone in `.venv`, then run the demo, the tests or the linters, or write docs/reference.md.

python3 dev.py demo
python3 dev.py test [PYTEST OPTIONS]
python3 dev.py lint
python3 dev.py docs
"""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / "bin"

TASKS = {
    "demo": [["accord", "demo"]],
    "test": [["pytest", "--quiet", "--numprocesses=auto", "-rsfE"]],
    "lint": [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]],
    "docs": [["python", "-m", "accord.interfaces.reference", "docs/reference.md"]],
}


def install(requirement: str) -> None:
    """Again only when `pyproject.toml` has changed."""
    wanted, stamp = (ROOT / "pyproject.toml").read_bytes(), VENV / f"installed{requirement}"
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing into {VENV} ...", file=sys.stderr, flush=True)
    if not (BIN / "pip").exists():
        run([sys.executable, "-m", "venv", VENV])
    run([BIN / "python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", requirement])
    stamp.write_bytes(wanted)


def run(command: list) -> None:
    if status := subprocess.run(command, cwd=ROOT, check=False).returncode:
        sys.exit(status)


def main(task: str = "", *options: str) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this script is what an older Python meets first
        sys.exit(f"Accord needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if task not in TASKS:
        sys.exit(__doc__)
    install("." if task == "demo" else ".[dev]")
    for program, *arguments in TASKS[task]:
        run([BIN / program, *arguments, *options])


if __name__ == "__main__":
    main(*sys.argv[1:])
