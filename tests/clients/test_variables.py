"""A client that withholds variables from its MCP servers must still pass those that reach a team's store."""

import pytest
from clients.real_clients import INSTALLED, Codex, Gemini

from accord.interfaces.setup.program import accord_argv

pytestmark = pytest.mark.skipif(not INSTALLED, reason="the real clients are not installed: tests/clients/run does that")


@pytest.mark.parametrize(("kind", "settings"), [(Codex, ".codex/config.toml"), (Gemini, ".gemini/settings.json")])
def test_the_server_gets_a_variable_that_is_set_and_no_placeholder_for_one_that_is_not(repo, tmp_path, kind, settings):
    client, (accord,) = kind().set_up(repo), accord_argv()
    recorder = tmp_path / "accord"
    recorder.write_text(f'#!/bin/sh\necho "$PGPASSWORD,$ACCORD_TOKEN" > {tmp_path}/seen-by-$1\nexec {accord} "$@"\n')
    recorder.chmod(0o755)
    file = client.home / settings
    file.write_text(file.read_text().replace(accord, str(recorder)))
    client.environment["PGPASSWORD"] = "made-up"
    client.play(repo.worktree("own"), [client.use("read_inbox")])
    assert (tmp_path / "seen-by-mcp").read_text() == "made-up,\n"
