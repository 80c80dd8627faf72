"""The benchmarks reach into the code, and are too slow to run here, so a refactoring could break them unseen."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

BENCHMARKS = Path(__file__).parent.parent / "benchmarks"


@pytest.mark.sqlite_only
def test_the_benchmarks_load_and_can_build_their_store(tmp_path):
    script = "import sys, pathlib, everything, history; history.build_store(pathlib.Path(sys.argv[1]), 200)"
    subprocess.run([sys.executable, "-c", script, tmp_path / "built.db"], cwd=BENCHMARKS, check=True)
    with closing(sqlite3.connect(tmp_path / "built.db")) as built:
        assert built.execute("SELECT count(*) FROM tasks WHERE status = 'done'").fetchone()[0] >= 180
