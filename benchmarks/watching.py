"""With `accord watch` running on the large fleet: the time of a check and a hook, the delay of a finding, idle CPU."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import IO

import psutil
from fixtures import ACCORD, LARGE_PACKAGES
from fleet import RUNS, after_an_edit, build_fleet, check, hook, plain_git_scan

WORKTREES = 8
IDLE_SECONDS = 10


def wait_for(screen: IO[str], words: str) -> None:
    line = next((line for line in screen if words in line or line.startswith("error")), "it ended")
    if words not in line:
        sys.exit(f"accord watch never showed {words!r}: {line}")


def delay_of_a_finding(screen: IO[str], caller: Path, number: int) -> float:
    """From saving a file that calls a function which another worktree has removed, until that is on the screen."""
    time.sleep(1)
    file = caller / "late_caller.py"
    started = time.perf_counter()
    file.write_text(f"import billing\n\n\ndef pay_{number}():\n    return billing.charge({number})\n")
    wait_for(screen, "2 open findings")
    delay = time.perf_counter() - started
    file.unlink()
    wait_for(screen, "1 open finding,")
    return delay


def idle_share_of_a_core(pid: int) -> float:
    """The Git processes that it starts count too."""
    time.sleep(2)
    process = psutil.Process(pid)
    before = sum(process.cpu_times()[:4])
    time.sleep(IDLE_SECONDS)
    return (sum(process.cpu_times()[:4]) - before) / IDLE_SECONDS


def measure(repo: Path, worktrees: list[Path]) -> None:
    scan = {"plain": lambda: plain_git_scan(repo, worktrees)}
    (plain,) = after_an_edit(worktrees[-1], scan).values()  # Now, since the watcher would slow it.
    with subprocess.Popen([*ACCORD, "watch"], cwd=repo, stdout=subprocess.PIPE, text=True) as watcher:
        try:
            wait_for(watcher.stdout, "1 open finding,")
            delays = [delay_of_a_finding(watcher.stdout, worktrees[2], number) for number in range(RUNS)]
            print(f"a saved file is a finding in {statistics.median(delays):.2f} s, at worst {max(delays):.2f} s")
            print(f"idle: {idle_share_of_a_core(watcher.pid):.1%} of a core")
            actions = {"check": lambda: check(repo), "hook": lambda: hook(worktrees[-1], "Write")}
            times = after_an_edit(worktrees[-1], actions, pause=0.5)
            ratios = (f"{name} {each:.2f} s ({each / plain:.2f}x)" for name, each in times.items())
            print(f"plain Git {plain:.2f} s, {', '.join(ratios)}")
        finally:
            watcher.terminate()


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        repo = Path(folder, "main")
        measure(repo, build_fleet(repo, LARGE_PACKAGES, WORKTREES))


if __name__ == "__main__":
    main()
