import json
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from accord.interfaces.setup import jsonc, program

from support import cli

CLIENTS = ("claude", "codex", "gemini", "cursor", "opencode")
USERS_SETTINGS = {
    ".claude.json": '{"numStartups":3,"mcpServers":{"other":{"command":"x","env":{"KEY":"sécret"}}}}',
    ".claude/settings.json": '{\n\t"hooks": {\n\t\t"Stop": [{"hooks": [{"command": "say done"}]}]\n\t}\n}\n',
    ".claude/CLAUDE.md": "# Mine\nBe brief.",
    ".codex/config.toml": '# Mine\nmodel = "big" # yes\n\n[mcp_servers.other]\ncommand = "x"\n\n[tui]\nmouse = true\n',
    ".gemini/settings.json": '{\n    // Mine\n    "theme": "dark" /* for now */ // really\n}\n',
    ".cursor/hooks.json": '{"version": 1, "hooks": {"stop": [{"command": "./mine.sh"}]}}\n',
    ".config/opencode/opencode.jsonc": '{\n  "mcp": {\n    "other": {"url": "x//y"}, // Mine\n  },\n}\n',
}


@pytest.fixture(autouse=True)
def programs(tmp_path, monkeypatch):
    """A PATH with Git on it, and no client."""
    folder = tmp_path / "bin"
    folder.mkdir()
    (folder / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(folder))
    return folder


def write_home(files):
    for name, content in files.items():
        (Path.home() / name).parent.mkdir(parents=True, exist_ok=True)
        (Path.home() / name).write_bytes(content.encode() if isinstance(content, str) else content)


def home_files():
    files = {str(file.relative_to(Path.home())): file for file in Path.home().rglob("*") if file.is_file()}
    return {name: file.read_bytes() for name, file in files.items() if not name.startswith(".local/state/")}


def settings(name):
    return jsonc.parse((Path.home() / name).read_text(encoding="utf-8-sig"))


def problems(repo, subject):
    found = repo.accord("doctor").data["diagnoses"]
    return [
        f"{each['level']} {each['message']}" for each in found if each["subject"] == subject and each["level"] != "ok"
    ]


def is_subsequence(short, long):
    rest = iter(long)
    return all(each in rest for each in short)


def test_finds_the_clients_that_are_installed_and_proposes_a_check(repo, programs):
    assert repo.accord("setup").error["code"] == "NOT_FOUND"
    repo.commit({"go.mod": "module m"})
    (programs / "codex").touch(mode=0o755)
    write_home({".gemini/settings.json": ""})
    done = repo.accord("setup").data
    assert [each["client"] for each in done["clients"]] == ["codex", "gemini"]
    assert "go test ./..." in done["proposals"][0]
    assert repo.git("status", "--porcelain", "--ignored") == ""


@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
@pytest.mark.parametrize("has_receipts", [True, False])
def test_keeps_every_byte_repeats_nothing_and_restores_all(repo, start, newline, has_receipts):
    write_home({name: start + text.replace("\n", newline) for name, text in USERS_SETTINGS.items()})
    before = home_files()
    assert repo.accord("setup", *CLIENTS).status == 0
    wired = home_files()
    assert all(is_subsequence(content, wired[name]) for name, content in before.items())
    assert all(wired[name].count(b"\n") == wired[name].count(newline.encode()) for name in USERS_SETTINGS)
    assert "No client's settings were changed" in repo.screen("setup")
    assert home_files() == wired

    if not has_receipts:
        shutil.rmtree(Path.home() / ".local/state")
    assert repo.accord("setup", "--remove").status == 0
    assert {name: content for name, content in home_files().items() if name in before} == before
    assert not any(b"accord" in content for content in home_files().values())
    assert not has_receipts or home_files() == before


def test_removal_keeps_what_the_user_added_since(repo):
    repo.accord("setup", "claude")
    changed = settings(".claude/settings.json") | {"model": "big"}
    changed["hooks"]["Stop"][0]["hooks"].append({"command": "mine"})
    write_home({".claude/settings.json": json.dumps(changed, indent=2)})
    repo.accord("setup", "--remove")
    assert settings(".claude/settings.json") == {"hooks": {"Stop": [{"hooks": [{"command": "mine"}]}]}, "model": "big"}


@pytest.mark.sqlite_only
def test_a_dry_run_shows_the_changes_and_makes_none(repo):
    write_home({".codex/config.toml": 'token = "hidden"\n'})
    before = home_files()
    screen = repo.screen("setup", "--dry-run")
    assert "+[mcp_servers.accord]" in screen
    assert "hidden" not in screen
    assert home_files() == before
    assert not (repo.path / ".git/accord").exists()


def test_grants_no_approval_and_says_which_are_due(repo):
    screen = repo.screen("setup", *CLIENTS)
    assert "/hooks" in screen
    assert "trust the folder" in screen
    written = b"".join(content for name, content in home_files().items() if name.endswith((".json", ".toml")))
    assert not [word for word in (b"trust", b"approv", b"allow", b"permission") if word in written]


def test_follows_a_moved_accord_and_keeps_the_users_edits(repo, monkeypatch):
    with monkeypatch.context() as elsewhere:
        elsewhere.setattr(program, "accord_argv", lambda: ["/old place/accord"])
        repo.accord("setup", "gemini", "codex")
    file = Path.home() / ".gemini/settings.json"
    file.write_text(jsonc.put(file.read_text(), ("mcpServers", "accord", "trust"), True))
    assert any("of this Accord" in each for each in problems(repo, "gemini"))
    repo.accord("setup")
    assert not any(b"old place" in content for content in home_files().values())
    assert settings(".gemini/settings.json")["mcpServers"]["accord"]["trust"]
    assert len(settings(".gemini/settings.json")["hooks"]["AfterTool"]) == 1

    file.write_text(file.read_text().replace('"core"', '"all"'))
    repo.accord("setup")
    assert "all" in settings(".gemini/settings.json")["mcpServers"]["accord"]["args"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{\n"a": 1\n"b": 2}', "expected `,` on line 3"),
        ("[]", "expected `{` on line 1"),
        ('{"hooks": []}', "`hooks` is not an object"),
        ('{"hooks": {"Stop": "x"}}', "`hooks.Stop` is not a list"),
        ("{}".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_file_that_cannot_be_read_is_left_alone_and_stops_no_other_client(repo, content, cause):
    write_home({".claude/settings.json": content})
    before = home_files()
    reply = repo.accord("setup", "claude", "codex")
    assert reply.status == 1
    assert cause in reply.data["clients"][0]["error"]
    assert {name: content for name, content in home_files().items() if "codex" not in name} == before
    assert "accord" in tomllib.loads((Path.home() / ".codex/config.toml").read_text())["mcp_servers"]


def test_a_linked_file_stays_a_link_and_keeps_its_mode(repo):
    write_home({"dotfiles/claude.json": "{}"})
    real = Path.home() / "dotfiles/claude.json"
    real.chmod(0o640)
    (Path.home() / ".claude.json").symlink_to(real)
    repo.accord("setup", "claude")
    assert "accord" in real.read_text()
    assert real.stat().st_mode & 0o777 == 0o640


def test_a_missing_accord_does_not_fail_the_hook(repo, monkeypatch):
    monkeypatch.setattr(program, "accord_argv", lambda: ["/gone; echo $HOME/accord"])
    repo.accord("setup", "cursor")
    command = settings(".cursor/hooks.json")["hooks"]["stop"][0]["command"]
    done = subprocess.run(command, shell=True, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert "does not answer" in problems(repo, "cursor")[0]
    assert "does not start" in problems(repo, "clients")[-1]


def test_doctor_proves_the_wiring_and_changes_nothing(repo):
    write_home({".claude/CLAUDE.md": ""})
    assert "not set up" in problems(repo, "claude")[0]
    repo.accord("setup")
    before = home_files()
    screen = repo.screen("doctor")
    assert "Claude Code is wired, and its hook answers" in screen
    assert "The MCP server starts" in screen
    assert home_files() == before


@pytest.mark.parametrize(
    ("client", "file", "content", "cause"),
    [
        ("claude", ".claude/settings.local.json", '{"disableAllHooks": true}', "error `disableAllHooks`"),
        ("codex", ".codex/config.toml", "features.hooks = false", "error `features.hooks`"),
        ("codex", "README", "", "error Codex silently skips"),
        ("gemini", ".gemini/settings.json", '{"hooksConfig": {"enabled": false}}', "error `hooksConfig.enabled`"),
        ("gemini", "README", "", "warning Gemini CLI runs no hook"),
    ],
)
def test_doctor_catches_a_hook_that_would_be_skipped(repo, client, file, content, cause):
    repo.accord("setup", client)
    repo.worktree("task").write({file: content})
    assert problems(repo, client)[0].startswith(cause)


@pytest.mark.parametrize(
    ("client", "file", "content"),
    [("claude", ".claude/settings.json", "// Mine\n{}"), ("codex", ".codex/hooks.json", "\ufeff{}")],
)
def test_says_that_a_client_ignores_a_file_that_is_not_strict_json(repo, client, file, content):
    write_home({file: content})
    assert "not strict JSON" in repo.screen("setup", client)
    assert "not strict JSON" in problems(repo, client)[0]


def test_an_unknown_client_changes_nothing(repo):
    assert cli("-C", repo.path, "--json", "setup", "claude", "codx").error["hints"] == ["Did you mean `codex`?"]
    assert list(home_files()) == [".gitconfig"]


VALUES = st.recursive(
    st.booleans() | st.integers() | st.text('/*"\\,{é\n', max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("a/", max_size=2), inner, max_size=3),
    max_leaves=8,
)


@given(st.dictionaries(st.text("ab", max_size=2), VALUES), st.sampled_from([None, 0, 2, "\t"]), VALUES, st.booleans())
def test_an_edit_of_json_is_undone_to_the_byte(document, indent, value, has_comments):
    text = json.dumps(document, indent=indent)
    text = text.replace("\n", " // a, }\n") if has_comments else text
    edited = jsonc.put(text, ("new", "list", 0), value)
    assert jsonc.parse(edited) == document | {"new": {"list": [value]}}
    assert jsonc.delete(edited, ("new", "list", 0)) == text


def test_an_earlier_entry_gains_the_variables_that_it_lacks_and_no_value_is_written(repo):
    command = program.accord_argv()[0]
    write_home(
        {
            ".codex/config.toml": f'[mcp_servers.accord]\ncommand = "{command}"\nenv_vars = ["MINE", "ACCORD_DB"]\n',
            ".gemini/settings.json": json.dumps({"mcpServers": {"accord": {"command": "old", "env": {"MINE": "1"}}}}),
        }
    )
    repo.accord("setup", "codex", "gemini", PGPASSWORD="open-sesame")
    named = tomllib.loads((Path.home() / ".codex/config.toml").read_text())["mcp_servers"]["accord"]["env_vars"]
    assert (named[0], named.count("ACCORD_DB"), "ACCORD_TOKEN" in named) == ("MINE", 1, True)
    passed = settings(".gemini/settings.json")["mcpServers"]["accord"]["env"]
    assert (passed["MINE"], passed["PGPASSWORD"]) == ("1", "$PGPASSWORD")
    assert not any(b"open-sesame" in content for content in home_files().values())


def test_a_slash_command_of_the_users_own_is_neither_replaced_nor_removed(repo):
    own = {".claude/commands/accord/status.md": "---\ndescription: Mine\n---\nSay how it is going.\n"}
    repo.write(own)
    assert "did not write" in repo.accord("setup", "--sessions").data["clients"][-1]["error"]
    repo.accord("setup", "--sessions", "--remove")
    assert {name: repo.read(name) for name in own} == own


def test_instructions_go_in_the_file_that_codex_reads_whatever_words_the_other_holds(repo):
    write_home({".codex/AGENTS.override.md": "Mine.\n", ".codex/AGENTS.md": "Act accordingly.\n"})
    repo.accord("setup", "codex")
    assert b"## Accord" in home_files()[".codex/AGENTS.override.md"]


@pytest.mark.parametrize("content", ["[a]\nb = 1\nb = 2\n", "a = " + "[" * 5000], ids=["repeated", "deep"])
def test_toml_that_cannot_be_read_stops_no_other_client(repo, content):
    write_home({".codex/config.toml": content})
    codex, cursor = repo.accord("setup", "codex", "cursor").data["clients"]
    assert ("config.toml" in codex["error"], cursor["error"]) == (True, None)


def test_a_server_that_the_user_reaches_over_http_stays_as_it_is(repo):
    url = "https://accord.example/mcp"
    theirs = {
        ".claude.json": json.dumps({"mcpServers": {"accord": {"type": "http", "url": url, "headers": {"A": "B"}}}}),
        ".codex/config.toml": f'[mcp_servers.accord]\nurl = "{url}"\n',
    }
    write_home(theirs)
    for options in ([], ["--remove"]):
        assert repo.accord("setup", "claude", "codex", *options).status == 0
        assert {name: (Path.home() / name).read_text() for name in theirs} == theirs


def test_removal_keeps_the_comments_and_lines_around_what_it_takes_out(repo):
    write_home({".codex/AGENTS.md": "Be brief."})
    repo.accord("setup", "codex")
    later = {"AGENTS.md": "Be kind.\n", "config.toml": '\n# Ask Ann first\n# model = "big"\n[tui]\nmouse = true\n'}
    for name, text in later.items():
        with (Path.home() / ".codex" / name).open("a") as file:
            file.write(text)
    repo.accord("setup", "--remove")
    assert (Path.home() / ".codex/config.toml").read_text().strip() == later["config.toml"].strip()
    assert (Path.home() / ".codex/AGENTS.md").read_text() == "Be brief.\nBe kind.\n"
