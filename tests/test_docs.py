"""The docs name only what exists, and name all of it."""

import re
import shlex
from pathlib import Path

import pytest

from accord import config
from accord.errors import Code
from accord.interfaces.catalog import load_all
from accord.interfaces.cli.arguments import Parser
from accord.interfaces.mcp.server import CORE_TOOLS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
ALL_TEXT = "\n".join(page.read_text() for page in PAGES)
OPERATIONS = {operation.command: operation for operation in load_all()}


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text())


def table_of_operations():
    for each in OPERATIONS.values():
        tool = f"`{each.tool}`{' ●' * (each.tool in CORE_TOOLS)}" if each.tool else ""
        yield f"| `{each.command}` | {tool} | {re.split(r'[.:](?: |$)', each.summary)[0]} |"


def test_the_table_of_operations_is_current():
    listed = (ROOT / "docs/interfaces.md").read_text().partition("| Command | MCP tool | Does |\n|---|---|---|\n")[2]
    assert sorted(listed.splitlines()) == sorted(table_of_operations())


def test_every_setting_and_error_code_is_documented():
    sections = [config.Settings, *config.Section.__subclasses__()]
    names = [*(name for section in sections for name in section.__struct_fields__), *Code]
    assert [name for name in names if not re.search(rf"`\[?{name}\b", ALL_TEXT)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_command_setting_and_link_that_a_page_shows_is_real(page):
    text = page.read_text()
    for line in re.findall(r"(?m)(?:^|`)accord ([a-z][^`\n]*)", text):
        words = [
            word for word in shlex.split(line, comments=True) if not word.startswith(("[", "…")) and word[-1] != "]"
        ]
        command = " ".join(words[:2]) if " ".join(words[:2]) in OPERATIONS else words[0]
        Parser(OPERATIONS[command]).read(words[len(command.split()) :])
    for block in blocks(page, "toml"):
        config.parse_settings(block.encode(), page.name)
    for target, _, anchor in (link.partition("#") for link in re.findall(r"\]\((?!https?:)([^)]+)\)", text)):
        headings = re.findall(r"(?m)^#+ (.*)", (page.parent / target if target else page).read_text())
        assert not anchor or anchor in [
            re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
        ]


@pytest.mark.parametrize("name", ["plans.md", "board.md"])
def test_the_opening_example_runs(repo, name):
    for line in blocks(ROOT / "docs" / name, "sh")[0].splitlines():
        assert repo.accord(*shlex.split(line, comments=True)[1:]).status == 0, line
