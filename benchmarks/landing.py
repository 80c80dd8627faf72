"""Land many independent changes with a check that does nothing, beside a loop of `git merge` on the same branches."""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path

from fixtures import ACCORD, LARGE_PACKAGES, add_branches, build_repository, git, init_repository, seconds


def measure(repo: Path, count: int) -> str:
    names = [f"change-{number}" for number in range(count)]
    add_branches(
        repo, {name: (f"changes/part_{n}.py", f"def part_{n}():\n    return {n}\n") for n, name in enumerate(names)}
    )
    start = git(repo, "rev-parse", "main")
    merging = seconds(lambda: [git(repo, "merge", "--quiet", "--no-edit", name) for name in names])
    merged = git(repo, "rev-parse", "main^{tree}")
    git(repo, "reset", "--quiet", "--hard", start)

    def accord(*arguments: str) -> dict:
        return json.loads(subprocess.check_output([*ACCORD, "--json", *arguments], cwd=repo))

    accord("checks", "set", "nothing", "--", "true")
    landing = seconds(lambda: accord("land", *names))
    if git(repo, "rev-parse", "main^{tree}") != merged:
        raise SystemExit("accord landed another tree than Git merged")
    files = len(git(repo, "ls-files").splitlines()) - count
    rates = f"git merge {count / merging:.0f}/s, accord land {count / landing:.0f}/s"
    return f"{files:,} files: {rates} ({merging / landing:.1f}x)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--changes", default=200, type=int)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder  # The first checkout for the check is part of the time.
        small, large = Path(folder, "small"), Path(folder, "large")
        small.mkdir()
        init_repository(small)
        print(measure(small, args.changes), flush=True)
        build_repository(large, LARGE_PACKAGES)
        print(measure(large, args.changes))


if __name__ == "__main__":
    main()
