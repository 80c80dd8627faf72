"""The contributor's example of an operation works as the page says, in a copy of the package."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import accord

from support import ACCORD

PAGE = (Path(__file__).parent.parent / "docs/contributing.md").read_text()


def test_one_function_makes_a_command_a_tool_and_a_route(repo, tmp_path):
    module, code = re.search(r"(?s)at the end of `src/(\S+)`:\n\n```python\n(.*?)```", PAGE).groups()
    shutil.copytree(Path(accord.__file__).parent, tmp_path / "copy/accord")
    with (tmp_path / "copy" / module).open("a") as file:
        file.write(f"\n\n{code}")

    def run(*command):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "copy")}
        return subprocess.check_output(command, cwd=repo.path, env=environment, text=True)

    repo.set_check("true")
    assert json.loads(run(*ACCORD, "--json", "events", "count", "check.set"))["data"] == 1
    run(sys.executable, "-m", "accord.interfaces.reference", tmp_path / "reference.md")
    assert "`count_events`<br>`GET /v1/events/count`" in (tmp_path / "reference.md").read_text()
