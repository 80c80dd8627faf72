import shutil
import subprocess
from pathlib import Path

import pytest

from accord.interfaces.catalog import load_all
from accord.interfaces.cli.arguments import Parser

from support import cli
from terminals import at_a_terminal, environment

HOSTILE = "odd$(touch${IFS}owned);x"
LINES = {
    "works": ["workspace"],
    "task fin": ["task", "finish"],
    "land --unv": ["land", "--unverified"],
    "land main feature/p": ["land", "main", "feature/paypal"],
    "queue --target=ma": ["queue", "--target=main"],
    "review post 1 req": ["review", "post", "1", "request_changes"],
    "project plan tasks.t": ["project", "plan", "tasks.toml"],
    "check od": ["check", HOSTILE],
}


def offered(repo, *typed):
    return repo.accord("completion", "bash", "--", *typed).data


@pytest.fixture
def project(repo):
    repo.commit({"tasks.toml": ""})
    repo.git("branch", "feature/paypal")
    repo.git("branch", HOSTILE)
    return repo


def install(shell, file):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(cli("completion", shell).stdout)


@pytest.mark.parametrize(("shell", "options"), [("bash", []), ("zsh", ["--no-globalrcs", "--emacs"])])
def test_tab_completes_at_a_real_prompt(project, shell, options):
    install(shell, Path.home() / f".{shell}rc")
    with at_a_terminal([shell, *options, "-i"], project.path) as terminal:
        for number, (line, words) in enumerate(LINES.items()):
            terminal.type(f"echo ready-$(({number}))\n")
            terminal.read_until(f"ready-{number}")
            # Ctrl-A and Ctrl-E go to the line's ends, to have it printed in place of being run.
            terminal.type(f"accord {line}\t\x01printf '%s\\n' \x05 > ../words; echo done-$(({number}))\n")
            terminal.read_until(f"done-{number}")
            assert (project.path.parent / "words").read_text().splitlines() == ["accord", *words]
    assert not (project.path / "owned").exists()


def test_fish_completes(project):
    install("fish", Path.home() / ".config/fish/completions/accord.fish")
    for line, words in LINES.items():
        command = ["fish", "-c", "complete --do-complete $argv[1]", f"accord {line}"]
        done = subprocess.run(command, cwd=project.path, env=environment(), capture_output=True, text=True, check=True)
        assert [each.partition("\t")[0] for each in done.stdout.splitlines()] == words[-1:]


def test_every_command_is_offered_and_every_flag_that_is_offered_is_real(repo):
    for operation in load_all():
        *group, last = operation.command.split()
        assert last in offered(repo, *group, "")
        flags = offered(repo, *group, last, "-")
        assert "--json" in flags
        assert set(flags) <= set(Parser(operation)._option_string_actions)


def test_ids_and_names_come_from_the_store_of_the_repository_that_is_named(repo, tmp_path):
    repo.set_check("true", name="lint")
    repo.accord("project", "create", "Goal")
    repo.accord("task", "add", "Two\nlines")
    repo.accord("workspace", "new", "paypal")
    assert offered(repo, "checks", "remove", "") == ["lint"]
    assert offered(repo, "workspace", "remove", "") == ["paypal"]
    assert offered(repo, "land", "main", "") == ["agent/paypal"]
    assert cli("-C", tmp_path, "completion", "fish", "--", "-C", "main", "task", "claim", "").stdout == "1\tTwo lines\n"


@pytest.mark.sqlite_only
def test_a_tab_creates_nothing_and_complains_of_nothing(repo, tmp_path):
    for operation in load_all():
        offered(repo, *operation.command.split(), "")
    assert not (repo.path / ".git/accord").exists()
    for typed in (["land", ""], ["nonsense", ""], ["--db"], ["-C", "~nobody-at-all", "land", ""], ["run", "--", ""]):
        assert cli("-C", tmp_path, "completion", "zsh", "--", *typed).stderr == ""
