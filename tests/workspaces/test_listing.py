import subprocess

import pytest

from accord.workspaces import standing

from support import ACCORD


@pytest.mark.parametrize("meanwhile", [["remove a"], ["remove a", "new b"], []], ids=["removed", "reused", "neither"])
def test_a_failed_read_fails_the_listing_only_if_that_workspace_is_still_there(project, monkeypatch, meanwhile):
    folder = project.new("a").path

    def interrupted(*_):
        for command in meanwhile:
            subprocess.run([*ACCORD, "workspace", *command.split()], cwd=project.path, check=True, capture_output=True)
        raise FileNotFoundError(folder)

    with monkeypatch.context() as patch:
        patch.setattr(standing, "uncommitted_work", interrupted)
        reply = project.accord("workspace", "list")
    if meanwhile:
        assert reply.data["workspaces"] == []
    else:
        assert reply.error["code"] == "SYSTEM_ERROR"
    paths = [each["path"] for each in project.accord("workspace", "list").data["workspaces"]]
    assert paths == ([] if meanwhile == ["remove a"] else [str(folder)])
