"""Time small commands beside `python -c pass`, in a new repository and in one with 200 live plans."""

import itertools
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from fixtures import ACCORD, init_repository, seconds

RUNS = 30


def main() -> None:
    numbers = itertools.count()
    with tempfile.TemporaryDirectory() as folder:
        repo = Path(folder)
        init_repository(repo)

        def run(*command: str) -> None:
            subprocess.run(command, cwd=repo, check=True, capture_output=True)

        def publish() -> None:
            number = next(numbers)
            plan = (f"--agent=agent-{number}", f"--summary=Mend part {number}", f"--scope=symbol:Part{number}")
            run(*ACCORD, "--json", "intent", "publish", *plan)

        actions = {
            "python": lambda: run(sys.executable, "-c", "pass"),
            "intent publish": publish,
            "coordinate inbox": lambda: run(*ACCORD, "coordinate", "inbox"),
        }
        for plans in (0, 200):
            while next(numbers) < 2 * plans:
                publish()
            rounds = [[seconds(action) for action in actions.values()] for _ in range(RUNS)]
            python, *others = map(statistics.median, zip(*rounds, strict=True))
            ratios = (f"{name} {each / python:.1f}x" for name, each in zip(list(actions)[1:], others, strict=True))
            print(f"from {plans} plans: python {python * 1000:.1f} ms, {', '.join(ratios)}")


if __name__ == "__main__":
    main()
