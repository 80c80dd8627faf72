"""What the benchmarks share: a large repository, and a stopwatch."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

ACCORD = [str(Path(sys.executable).with_name("accord"))]
LARGE_PACKAGES = ["django", "sympy"]


def git(repo: Path, *args: str, **env: str) -> str:
    return subprocess.check_output(["git", "-C", str(repo), *args], env=os.environ | env, text=True).strip()


def init_repository(repo: Path) -> None:
    """Commit whatever is in `repo` as the first commit of `main`."""
    git(repo, "init", "--quiet", "--initial-branch=main")
    git(repo, "config", "user.name", "Benchmark")
    git(repo, "config", "user.email", "benchmark@example.com")
    git(repo, "config", "gc.auto", "0")
    git(repo, "add", "--all")
    git(repo, "commit", "--quiet", "--allow-empty", "--message=Start")


def build_repository(repo: Path, packages: list[str]) -> None:
    """A repository made of the source of installable packages."""
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile", "--target"]
    subprocess.run([*pip, str(repo), *packages], check=True, capture_output=True)
    init_repository(repo)


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def add_branches(repo: Path, branches: dict[str, tuple[str, str]]) -> None:
    """Branches from `main`, by name, that each write one file: its path and its text."""
    script = "".join(
        f"commit refs/heads/{name}\ncommitter Benchmark <benchmark@example.com> 1700000000 +0000\n"
        f"data {len(name)}\n{name}\nfrom refs/heads/main\nM 100644 inline {path}\ndata {len(text)}\n{text}\n"
        for name, (path, text) in branches.items()
    )
    subprocess.run(["git", "-C", str(repo), "fast-import", "--quiet"], input=script, text=True, check=True)
