"""The docs name only what exists, name all of it, and show commands that work."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from accord import config
from accord.errors import Code
from accord.interfaces.catalog import load_all
from accord.interfaces.cli.arguments import Parser
from accord.interfaces.reference import reference

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
ALL_TEXT = "\n".join(page.read_text() for page in PAGES)
OPERATIONS = {operation.command: operation for operation in load_all()}
REFERENCE = ROOT / "docs/reference.md"

# What a scratch repository cannot run, and what runs it instead.
LINES_NOT_RUN = {
    r"python3 dev\.py|pipx install|uv tool install": ".ci/run",
    r"accord run (?!.*--agent-command)": "tests/sessions/real, with real agent clients",
    r"npm run dev": "the reader's own project",
}
BLOCKS_NOT_RUN = {r"postgresql://|ACCORD_SERVER=": "the tests of teams, which start the servers"}

# What the text around an example tells its reader to do first.
BEFORE = {
    "accord changeset publish": "cd ../paypal",
    "accord changeset commit": "git -C ../main merge --quiet paypal",
    '. "$(git rev-parse': 'cd "$(accord workspace new web | tail -n 1 | cut -c 3-)"',
}

# For a command that goes on until it is stopped: it must start, and say something other than an error.
BRIEFLY = """briefly() {
    rm -f "$HOME/said"; "$@" > "$HOME/said" 2>&1 &
    until [ -s "$HOME/said" ]; do kill -0 $!; sleep 0.1; done
    kill $! || :; wait $! || [ $? = 143 ]
    ! grep ^error "$HOME/said"
}"""


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text())


def test_the_reference_is_current():
    assert REFERENCE.read_text() == reference(), "Run: python3 dev.py docs"


def test_every_setting_and_error_code_is_documented():
    sections = [config.Settings, *config.Section.__subclasses__()]
    names = [*(name for section in sections for name in section.__struct_fields__), *Code]
    assert [name for name in names if not re.search(rf"`\[?{name}\b", ALL_TEXT)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_command_setting_and_link_that_a_page_shows_is_real(page):
    text = page.read_text()
    for line in re.findall(r"(?m)(?:^|`)accord (?!help)([a-z][^`\n]*)", text):
        line = re.split(r" (?:>>?|\|\|?|&&?)(?: |$)", line)[0]
        words = [
            word for word in shlex.split(line, comments=True) if not word.startswith(("[", "…")) and word[-1] != "]"
        ]
        command = " ".join(words[:2]) if " ".join(words[:2]) in OPERATIONS else words[0]
        Parser(OPERATIONS[command]).read(words[len(command.split()) :])
    for block in blocks(page, "toml"):
        config.parse_settings(block.encode(), page.name)
    for target, _, anchor in (link.partition("#") for link in re.findall(r"\]\((?!https?:)([^)]+)\)", text)):
        headings = re.findall(r"(?m)^#+ (.*)", (page.parent / target if target else page).read_text(errors="replace"))
        assert not anchor or anchor in [
            re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
        ]


def shell_blocks():
    for page in PAGES:
        for number, block in enumerate(blocks(page, "sh"), 1):
            lines = block.replace("\\\n", "").splitlines()
            if any(re.search(pattern, block) for pattern in BLOCKS_NOT_RUN):
                continue
            if runnable := [line for line in lines if not any(re.match(pattern, line) for pattern in LINES_NOT_RUN)]:
                yield pytest.param(runnable, id=f"{page.stem}-{number}")


@pytest.fixture
def shop(repo, tmp_path):
    """What the examples take for granted: a project with tests, some branches, and an agent client's folder."""
    translate = '#!/bin/sh\necho Bonjour > "README.fr"\n'
    repo.write({"test_shop.py": "def test_shop(): ...\n", "tasks.md": "- Into French\n", "translate.sh": translate})
    (repo.path / "translate.sh").chmod(0o755)
    repo.commit({".gitignore": "__pycache__\n.pytest_cache\n"})
    for name in ("billing", "paypal", "my-branch", "other-branch"):
        repo.branch(name, {f"{name}.txt": name})
    repo.set_check("true")
    for folder in (".claude", ".config/fish/completions"):
        (Path.home() / folder).mkdir(parents=True)
    return repo


@pytest.mark.parametrize("lines", list(shell_blocks()))
def test_each_example_runs(shop, lines):
    script = [BRIEFLY]
    for line in lines:
        script += [step for start, step in BEFORE.items() if line.startswith(start)]
        script.append(re.sub(r"^accord (watch|serve|worker)\b", r"briefly \g<0>", line))
    text = "\n".join(script).replace("briefly accord serve", "briefly accord serve --port 0")
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}:{os.defpath}", "BROWSER": "true"}
    done = subprocess.run(
        ["sh", "-exc", text], cwd=shop.path, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
