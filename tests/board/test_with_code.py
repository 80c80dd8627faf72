import os
from pathlib import Path

import pytest

from support import Repo


def take(team, agent):
    assignment = team("task", "next", f"--agent={agent}").data
    return Repo(Path(assignment["workspace"]["path"])), assignment


def finish(team, agent, summary="Did it"):
    return team("task", "finish", summary, f"--agent={agent}")


def land(team):
    team("queue", "run")


@pytest.fixture
def reviewed(team, repo):
    repo.commit({"accord.toml": "[gate]\nreview = true\n"})
    return team


def test_a_task_is_done_when_it_has_landed_and_only_then_frees_its_dependants(team, repo):
    team.plan("Price by size", {"title": "Use the price", "depends_on": [0]})
    team("agent", "register", "ada", "--model=m-1")
    workspace, _ = take(team, "ada")
    workspace.write({"shop.py": "def price(\n    item,\n    size,\n):\n    return size\n"})
    assert team.act("complete", 1, "ada", "Honestly").error["code"] == "INVALID_TRANSITION"
    team("queue", "pause")
    assert (
        finish(team, "ada", "Price by size\n\nLarge costs more.").data["next"]
        == finish(team, "ada").data["next"]
        == "queue"
    )
    assert (team.task(1)["status"], team.task(1)["lease_expires_at"]) == ("landing", None)
    assert team("task", "next", "--agent=bob").data["reason"] == "wait"
    assert "in the queue" in team("cleanup").data["kept"][0]["reason"]
    team("queue", "resume")
    land(team)
    assert repo.git("log", "-1", "--format=%B").startswith("Price by size\n\nLarge costs more.")
    second, assignment = take(team, "ada")
    assert (second.path, "size" in second.read("shop.py")) == (workspace.path, True)
    (signature,) = assignment["briefing"]["dependency_summaries"][0]["changed_signatures"]
    assert "def price( item, size, ):" in signature
    retrospective = team("project", "retrospective").data
    assert (retrospective["queue"]["landed"], retrospective["models"][0]["model"]) == (1, "m-1")


def test_a_returned_change_goes_back_to_its_author_with_the_reason(team):
    team.plan("Bake")
    workspace, _ = take(team, "ada")
    workspace.write({"bad": "1"})
    finish(team, "ada")
    land(team)
    assert (team.task(1)["status"], team.task(1)["claimed_by"]) == ("in_progress", "ada")
    again, assignment = take(team, "ada")
    assert (again.path, "check `test` failed" in assignment["briefing"]["returned"]) == (workspace.path, True)
    workspace.write({"bad": None, "good": "1"})
    finish(team, "ada")
    land(team)
    assert team.task(1)["status"] == "done"


def test_the_reviewer_sees_the_commit_and_approval_lands_exactly_that(reviewed, repo):
    reviewed.plan({"title": "Raise the price", "scopes": ["symbol:price=modify"]})
    workspace, _ = take(reviewed, "ada")
    workspace.write({"shop.py": "def price(item, vat=0):\n    return 2\n", "old.txt": None})
    assert finish(reviewed, "ada").data["next"] == "review"
    code = reviewed("review", "queue").data[0]["code"]
    assert (code["deleted"], code["outside_scopes"], code["checks"][0]["passed"]) == (["old.txt"], ["old.txt"], True)
    assert "+    return 2" in code["diff"]
    workspace.commit({"smuggled": "1"})
    reviewed.review(1, "approve", "rev")
    land(reviewed)
    assert (reviewed.task(1)["status"], repo.files_on("main")) == ("done", {"accord.toml", "shop.py"})


def test_code_that_changes_in_review_or_after_approval_needs_a_new_review(reviewed, repo):
    reviewed.plan("Bake")
    workspace, _ = take(reviewed, "ada")
    reviewed("queue", "pause")
    for submission in (1, 2):
        workspace.write({"loaf": f"{submission}"})
        assert finish(reviewed, "ada").data["submission_id"] == submission
        if submission == 2:
            reviewed.review(2, "approve", "rev")
        workspace.commit({"loaf": "swapped"})
        workspace.accord("changeset", "publish", "--summary=Swap")
        assert reviewed.review(submission, "approve", "other").status == 2
    reviewed("queue", "resume")
    land(reviewed)
    assert (reviewed.task(1)["status"], "loaf" in repo.files_on("main")) == ("in_progress", False)


def test_landing_directly_is_no_way_around_a_review_that_has_begun(team):
    team.plan("Bake")
    workspace, _ = take(team, "ada")
    workspace.commit({"loaf": "1"})
    team.review(team.submit(1, "ada").data["id"], "request_changes", "rev")
    assert workspace.accord("land").data["rejected"][0]["code"] == "APPROVAL_REQUIRED"


def test_a_task_claimed_plainly_is_tied_to_the_worktree_that_finishes_it(team, repo):
    team.plan("Bake")
    own = repo.worktree("own")
    own.accord("task", "claim", 1)
    own.write({"loaf": "1"})
    own.accord("task", "finish", "Baked")
    land(team)
    assert (team.task(1)["status"], "loaf" in repo.files_on("main")) == ("done", True)


def test_finishing_needs_no_task_and_never_commits_on_the_target(team, repo):
    own = repo.worktree("own")
    for checkout in (own, repo):
        checkout.write({f"from-{checkout.path.name}": "1"})
    assert finish(team, "main").error["code"] == "FORBIDDEN"
    assert own.accord("task", "finish", "Alone").data["next"] == "queue"
    land(team)
    assert {"from-own", "from-main"} & repo.files_on("main") == {"from-own"}


def test_a_task_with_no_edit_is_done_at_once(team):
    team.plan("Think")
    take(team, "ada")[0].write({"__pycache__/shop.pyc": "1", "web/node_modules/left-pad/index.js": "1"})
    assert finish(team, "ada").data["next"] == "done"
    assert team("status").data["counts"]["intents"] == 0


@pytest.mark.parametrize(
    "files",
    [
        {".env": "MODE=dev"},
        {"shop.py": "KEY = 'AKIA" + "A" * 16 + "'"},
        {"a.txt": "-----BEGIN RSA " + "PRIVATE KEY-----"},
    ],
)
def test_a_likely_secret_is_refused_before_it_reaches_the_repository(team, repo, files):
    team.plan("Bake")
    workspace, _ = take(team, "ada")
    workspace.write(files | {".env.example": "MODE="})
    (name,) = files
    message = finish(team, "ada").error["message"]
    assert (name in message, "AKIA" in message, "example" in message) == (True, False, False)
    assert workspace.git("hash-object", name) not in repo.git("cat-file", "--batch-all-objects", "--batch-check")


def test_commit_hooks_run_and_can_refuse(team, repo):
    hook = repo.path / ".git/hooks/pre-commit"
    hook.write_text('#!/bin/sh\ntest -z "$MY_TOKEN" && test ! -e untidy || { echo Tidy up; exit 1; }\n')
    hook.chmod(0o755)
    team.plan("Bake")
    workspace, _ = take(team, "ada")
    workspace.write({"untidy": "1", "loaf": "1"})
    assert "Tidy up" in finish(team, "ada").error["message"]
    workspace.write({"untidy": None})
    assert team("task", "finish", "$(touch x); `y`", "--agent=ada", MY_TOKEN="hush").data["next"] == "queue"
    land(team)
    assert repo.git("log", "-1", "--format=%s") == "$(touch x); `y`"


def test_an_edit_keeps_a_lease_and_a_lost_claim_keeps_its_work(team, repo):
    team.plan("Bake")
    first, _ = take(team, "ada")
    first.write({"draft": "1"})
    repo.sql("UPDATE leases SET expires_at = '2001'")
    assert team.task(1)["claimed_by"] == "ada"
    for file in (first.path / "draft", Path(first.git("rev-parse", "--absolute-git-dir"), "index")):
        os.utime(file, (file.stat().st_mtime - 5000,) * 2)
    repo.sql("UPDATE leases SET expires_at = '2001'")
    second, assignment = take(team, "bob")
    left = assignment["briefing"]["previous_holder"]
    assert (left["workspace"], left["files"], second.path != first.path) == (str(first.path), ["draft"], True)
    assert finish(team, "ada").error["message"].startswith("Claim lost")
    assert first.read("draft") == "1"


def test_next_task_avoids_an_edit_that_nobody_declared(team, repo):
    team.plan({"title": "Discounts", "scopes": ["symbol:price=extend"]}, "Paint the door")
    repo.worktree("rogue").write({"shop.py": "def cost(item):\n    return 1\n"})
    assert take(team, "ada")[1]["task"]["id"] == 2
    assert team("task", "show", 1).data["nearby"][0]["agent_id"] == "rogue"


def test_a_named_check_runs_on_the_workspace_as_it_is(team):
    team.plan("Bake")
    workspace, _ = take(team, "ada")
    assert team("task", "check", 1, "--check=test").data["passed"]
    workspace.write({"bad": "1"})
    assert team("task", "check", 1, "--check=test").status == 1


def test_a_failing_target_becomes_one_claimable_task(team, repo):
    repo.commit({"bad": "1"})
    for name in ("one", "two"):
        repo.branch(name, {name: "1"}).accord("land")
    assert [task["title"] for task in team("task", "list").data] == ["Make check `test` pass on `main`"]
    workspace, _ = take(team, "ada")
    workspace.write({"bad": None})
    finish(team, "ada")
    land(team)
    assert [task["status"] for task in team("task", "list").data] == ["done"]


def test_a_recycled_folder_is_no_longer_its_last_agents(team, repo):
    team.plan("Bake")
    workspace, _ = take(team, "ada")
    workspace.write({"loaf": "1"})
    finish(team, "ada")
    land(team)
    team.task(1)
    team("cleanup")
    assert team("workspace", "new", "bees", "--agent=bob").data["path"] == str(workspace.path)
    workspace.write({"half-done": "1"})
    assert finish(team, "ada").data["next"] == "done"
    assert "half-done" in workspace.git("status", "--porcelain")
    assert finish(team, "bob").data["next"] == "queue"
    land(team)


def test_a_task_follows_its_workspace_to_another_folder(team, repo):
    team.plan("Bake", "Sweep")
    take(team, "ada")[0].write({"loaf": "1"})
    team("workspace", "remove", "agent/task-1")
    assert finish(team, "ada").error["code"] == "NOT_FOUND"
    take(team, "bob")[0].write({"half-done": "1"})
    team("workspace", "restore", "task-1")
    finish(team, "ada")
    land(team)
    assert {"loaf", "half-done"} & repo.files_on("main") == {"loaf"}


@pytest.mark.parametrize("dodge", ["plain claim", "by commit", "new plan", "cancelled"])
def test_a_projects_required_review_has_no_way_around_it(repo, team, dodge):
    team("project", "create", "Strict", "--require-review")
    team("task", "add", "Bake", "--project=2")
    own = repo.branch("own", {"loaf": "1"})
    own.accord("task", "claim", 1)
    if dodge != "plain claim":
        own.accord("task", "finish", "Baked")
    if dodge == "new plan":
        own.accord("work", "discard", "i-1", "--reason=Start afresh")
    if dodge == "cancelled":
        team("task", "cancel", 1)
    side = own.git("rev-parse", "HEAD") if dodge == "by commit" else "own"
    assert repo.accord("land", side).data["rejected"][0]["code"] == "APPROVAL_REQUIRED"


def test_the_code_of_a_task_that_nobody_holds_does_not_land(team):
    team.plan("Bake")
    workspace, _ = take(team, "ada")
    workspace.commit({"loaf": "1"})
    team("task", "release", 1)
    assert "Claim lost" in workspace.accord("land").data["rejected"][0]["reason"]
    take(team, "ada")
    assert (workspace.accord("land").status, team.task(1)["status"]) == (0, "done")


def test_commits_in_the_holders_own_worktree_are_the_tasks_code(team, repo):
    team.plan("Bake")
    own = repo.branch("own", {"loaf": "1"})
    own.accord("task", "claim", 1)
    assert own.accord("task", "complete", 1, "Baked").error["code"] == "INVALID_TRANSITION"
    assert own.accord("review", "submit", 1, "Baked").data["code"]["files"] == ["loaf"]


def test_an_agent_that_cannot_run_git_settles_a_conflict_by_editing(team, repo):
    team.plan("Bake")
    workspace, _ = take(team, "ada")
    workspace.write({"old.txt": "mine\n"})
    repo.commit({"old.txt": "theirs\n"})
    finish(team, "ada")
    land(team)
    assert finish(team, "ada").data["next"] == "resolve"
    workspace.git("add", "--all")
    assert "conflict markers" in finish(team, "ada").error["message"]
    workspace.write({"old.txt": "both\n"})
    finish(team, "ada")
    land(team)
    assert (team.task(1)["status"], repo.read("old.txt")) == ("done", "both\n")


def test_finishing_again_does_not_get_a_broken_reference_past_the_analysis(team, repo):
    repo.commit({"oven.py": "def heat():\n    pass\n"})
    team.plan("Bake")
    workspace, _ = take(team, "ada")
    workspace.write({"bake.py": "from oven import heat\n"})
    repo.commit({"oven.py": ""})
    for _ in range(2):
        finish(team, "ada")
        land(team)
    assert "bake.py" not in repo.git("ls-files")


def test_finishing_again_with_new_edits_replaces_the_submission(reviewed):
    reviewed.plan("Bake")
    workspace, _ = take(reviewed, "ada")
    for name in ("loaf", "roll"):
        workspace.write({name: "1"})
        finish(reviewed, "ada")
    assert [each["code"]["files"] for each in reviewed("review", "queue").data] == [["loaf", "roll"]]


def test_a_protected_path_goes_straight_to_the_operator(team):
    team.plan("Loosen the gate")
    take(team, "ada")[0].write({"accord.toml": "[queue]\nslots = 1\n"})
    finish(team, "ada")
    assert team.review(1, "approve", "friend").error["code"] == "FORBIDDEN"
    team("review", "approve", 1)
    land(team)
    assert team.task(1)["status"] == "done"


def test_a_secret_that_the_agent_committed_itself_is_refused_too(team):
    team.plan("Bake")
    take(team, "ada")[0].commit({"keys/id_rsa": "1"})
    assert "keys/id_rsa" in finish(team, "ada").error["message"]


RENAMED = {"shop.py": "def cost(item):\n    return 1\n"}
CALLER = "import shop\n\n\ndef total():\n    return shop.price(1)\n"


def merged_in(team, repo, mine, theirs):
    """The reply to an agent whose work has come back for a conflict, and which finishes again."""
    team.plan("Bake")
    workspace, _ = take(team, "ada")
    workspace.write(mine | {"old.txt": "mine\n"})
    repo.commit(theirs | {"old.txt": "theirs\n"})
    finish(team, "ada")
    land(team)
    return workspace, finish(team, "ada")


def test_the_reply_that_merges_the_target_in_names_what_git_cannot_see(team, repo):
    _, reply = merged_in(team, repo, {"till.py": CALLER}, RENAMED)
    assert (reply.status, reply.data["next"]) == (1, "resolve")
    for fact in ("old.txt", "`price` is now `cost`", "till.py:5"):
        assert fact in reply.data["message"]


@pytest.mark.sqlite_only
def test_next_task_in_a_workspace_that_holds_no_work_stays_there(team, repo):
    team.plan("Bake", "Sweep", "Paint")
    own = Repo(Path(team("workspace", "new", "own").data["path"]))
    repo.commit({"flour": "1"})
    for loaf in ("rye", "wheat"):
        assert own.accord("task", "next").data["workspace"]["path"] == str(own.path)
        assert own.git("rev-parse", "HEAD") == repo.git("rev-parse", "main")
        own.write({loaf: "1"})
        own.accord("task", "finish", "Baked")
        land(team)
    assert [task["status"] for task in team("task", "list").data] == ["done", "done", "open"]
    assert [each["name"] for each in team("workspace", "list").data["workspaces"]] == ["own"]


@pytest.mark.parametrize("in_the_way", ["an edit", "a commit", "another agent", "a task"])
def test_next_task_leaves_a_workspace_that_is_not_free_as_it_is(team, repo, in_the_way):
    team.plan("Bake", "Sweep")
    options = ["--agent=bob"] if in_the_way == "another agent" else []
    own = Repo(Path(team("workspace", "new", "own", *options).data["path"]))
    if in_the_way == "a task":
        own = Repo(Path(own.accord("task", "next", "--agent=ada").data["workspace"]["path"]))
        team.submit(1, "ada")
    elif in_the_way != "another agent":
        (own.write if in_the_way == "an edit" else own.commit)({"loaf": "1"})
    before = own.git("status", "--porcelain=v2", "--branch")
    repo.commit({"flour": "1"})
    assert own.accord("task", "next", "--agent=ada").data["workspace"]["path"] != str(own.path)
    assert own.git("status", "--porcelain=v2", "--branch") == before


@pytest.mark.sqlite_only
def test_a_task_never_takes_a_later_workspace_of_the_same_name_for_its_own(team, repo):
    team.plan("Bake", "Sweep")
    Repo(Path(team("workspace", "new", "own").data["path"])).accord("task", "next", "--agent=ada")
    team("workspace", "remove", "own")
    assert "task 1" in team("workspace", "new", "own").error["message"]
    team("workspace", "restore", "own")
    assert finish(team, "ada").data["next"] == "done"
    team("workspace", "remove", "own")
    team("workspace", "new", "own", "--agent=bob")
    repo.sql("UPDATE workspaces SET since = '2001-01-01T00:00:00'")
    take(team, "ada")
    assert [each["name"] for each in team("workspace", "list").data["workspaces"]] == ["own", "task-2"]


KEY = "AKIA" + "A" * 16


def test_a_secret_that_a_later_commit_deletes_does_not_land_in_the_history(team):
    team.plan("Bake")
    workspace, _ = take(team, "ada")
    workspace.commit({"keys.py": KEY, "loaf": "1"})
    workspace.write({"keys.py": None})
    assert "keys.py looks like a secret" in finish(team, "ada").error["message"]


def test_a_secret_in_a_published_changeset_does_not_reach_the_reviewer(team):
    team.plan("Bake")
    workspace, _ = take(team, "ada")
    workspace.commit({"keys.py": KEY})
    workspace.accord("changeset", "publish", "--summary=Keys")
    assert team("review", "submit", 1, "Done", "--agent=ada", "--changeset-id=cs-1").error["code"] == "FORBIDDEN"


def returned_for_a_conflict(team, repo, on_target):
    team.plan("Bake")
    workspace, _ = take(team, "ada")
    repo.commit({"old.txt": "theirs\n"} | on_target)
    workspace.write({"old.txt": "ours\n"})
    finish(team, "ada")
    land(team)
    return workspace


def test_what_the_target_brings_into_a_merge_is_not_held_against_the_agent(team, repo):
    fixtures = {".env.test": "MODE=test\n", "fixtures/key": KEY, "fixtures/conflict": "<<<<<<< ours\n"}
    workspace = returned_for_a_conflict(team, repo, fixtures)
    assert finish(team, "ada").data["next"] == "resolve"
    workspace.write({"old.txt": "both\n"})
    assert finish(team, "ada").data["next"] == "queue"
    land(team)
    assert repo.read("old.txt") == "both\n"


def test_conflict_markers_of_another_length_are_not_committed(team, repo):
    repo.commit({".gitattributes": "*.txt conflict-marker-size=32\n"})
    returned_for_a_conflict(team, repo, {})
    assert finish(team, "ada").data["next"] == "resolve"
    assert "conflict markers" in finish(team, "ada").error["message"]


@pytest.mark.parametrize(
    ("mine", "theirs"),
    [("a.local", "a.local"), ("a.local", "a.local/b"), ("a.local/b", "a.local"), ("a.local/b", "a.local/b")],
)
def test_merging_the_target_in_never_overwrites_an_ignored_file(team, repo, mine, theirs):
    repo.commit({".gitignore": "*.local\n"})
    workspace = returned_for_a_conflict(team, repo, {".gitignore": "", theirs: "theirs", "c.local/new": "1"})
    workspace.write({mine: "mine", "c.local/old": "1"})
    assert f"would overwrite {theirs}, which" in finish(team, "ada").error["message"]
    assert workspace.read(mine) == "mine"


@pytest.fixture
def strict(team):
    """The project needs reviews, and the target does not."""
    team.plan("Nothing")
    team("task", "cancel", 1)
    team("project", "create", "A bank", "--require-review")
    team.plan("Count")
    return team


def outcome(reply):
    return [each["code"] for each in reply.data["rejected"]] or "landed"


@pytest.mark.parametrize("has_worktree", [True, False])
def test_other_work_of_a_tasks_holder_does_not_finish_the_task(team, repo, has_worktree):
    team.plan({"title": "Price by size", "scopes": ["file:shop.py=modify"]}, {"title": "Use it", "depends_on": [0]})
    take(team, "ada")[0].commit({"sizes": "1"})
    hotfix = repo.branch("hotfix", {"shop.py": "def price(item):\n    return 2\n"})
    if not has_worktree:
        repo.git("worktree", "remove", hotfix.path)
    assert outcome(team("land", "hotfix", "--agent=ada")) == "landed"
    assert (team.task(1)["status"], team("task", "next", "--agent=bob").data["reason"]) == ("claimed", "wait")


def test_of_two_tasks_the_one_whose_workspace_landed_is_done(team):
    team.plan("Bake", "Sell")
    take(team, "ada")
    team.submit(1, "ada")
    second, _ = take(team, "ada")
    second.commit({"till": "1"})
    team.review(1, "request_changes", "rev")
    assert outcome(second.accord("land")) == "landed"
    assert (team.task(1)["status"], team.task(2)["status"]) == ("in_progress", "done")


def test_a_branch_that_holds_unapproved_work_needs_a_review_too(strict, repo):
    workspace, _ = take(strict, "ada")
    workspace.write({"ledger": "1"})
    assert finish(strict, "ada").data["next"] == "review"
    stacked = repo.branch("stacked", {"report": "1"}, start=workspace.git("rev-parse", "HEAD"))
    assert outcome(stacked.accord("land")) == ["APPROVAL_REQUIRED"]


@pytest.mark.parametrize("ends_in_a_merge", [False, True])
def test_a_rebased_copy_of_unapproved_work_needs_a_review_until_that_is_approved(strict, repo, ends_in_a_merge):
    workspace, _ = take(strict, "ada")
    workspace.commit({"ledger": "1"})
    repo.commit({"news": "1"})
    if ends_in_a_merge:
        workspace.git("merge", "--quiet", "--no-edit", "main")
    finish(strict, "ada")
    repo.commit({"news": "2"})
    stacked = repo.branch("stacked", {"report": "1"}, start=workspace.git("rev-parse", "HEAD"))
    stacked.git("rebase", "--quiet", "main")
    assert outcome(stacked.accord("land")) == ["APPROVAL_REQUIRED"]
    assert outcome(repo.branch("apart", {"other": "1"}).accord("land")) == "landed"
    strict("queue", "pause")
    strict.review(1, "approve", "rev")
    assert stacked.accord("queue", "add").data["rejected"] == []


def test_a_branch_on_top_of_approved_work_needs_no_review(strict, repo):
    workspace, _ = take(strict, "ada")
    strict("queue", "pause")
    for submission, verdict in enumerate(["request_changes", "approve"], 1):
        workspace.write({"ledger": verdict})
        finish(strict, "ada")
        strict.review(submission, verdict, "rev")
    stacked = repo.branch("stacked", {"report": "1"}, start=workspace.git("rev-parse", "HEAD"))
    assert stacked.accord("queue", "add").data["rejected"] == []


@pytest.mark.parametrize("prefix", ["agent/", "agent-"])
def test_an_afterthought_to_a_reviewed_task_needs_a_review_too(strict, repo, prefix):
    repo.commit({"accord.toml": f'[workspace]\nbranch_prefix = "{prefix}"\n'})
    workspace, _ = take(strict, "ada")
    workspace.write({"ledger": "1"})
    finish(strict, "ada")
    strict.review(1, "approve", "rev")
    land(strict)
    workspace.write({"afterthought": "1"})
    assert finish(strict, "ada").data["next"] == "approval"


def test_code_that_follows_a_submission_with_none_is_submitted(strict, repo):
    workspace, _ = take(strict, "ada")
    assert finish(strict, "ada").data["submission_id"] == 1
    workspace.write({"ledger": "1"})
    assert finish(strict, "ada").data["submission_id"] == 2
    strict.review(2, "approve", "rev")
    land(strict)
    assert "ledger" in repo.files_on("main")


def test_the_same_words_for_other_code_are_not_the_same_submission(strict):
    workspace, _ = take(strict, "ada")
    workspace.commit({"ledger": "1"})
    assert strict.submit(2, "ada").data["id"] == strict.submit(2, "ada").data["id"]
    workspace.commit({"ledger": "2"})
    assert "finish_work" in strict.submit(2, "ada").error["hints"][0]


def test_further_comments_are_not_taken_for_the_same_review(strict):
    take(strict, "ada")
    strict.submit(2, "ada")
    assert strict.review(1, "request_changes", "rev").data == strict.review(1, "request_changes", "rev").data
    assert strict.review(1, "request_changes", "rev", "And more").error["code"] == "INVALID_TRANSITION"


def test_edits_in_another_worktree_than_the_last_tasks_are_not_called_done(team, repo):
    team.plan("Think")
    take(team, "ada")
    finish(team, "ada")
    own = repo.worktree("own")
    own.write({"loaf": "1"})
    (hint,) = own.accord("task", "finish", "Baked", "--agent=ada").error["hints"]
    own.accord(*hint.partition(": accord ")[2].split())
    assert own.accord("task", "finish", "Baked", "--agent=ada").data["next"] == "queue"
    land(team)
    assert "loaf" in repo.files_on("main")


def test_an_identity_that_is_only_in_the_environment_authors_the_commit(team, repo, monkeypatch):
    team.plan("Bake")
    take(team, "ada")[0].write({"loaf": "1"})
    monkeypatch.setenv("GIT_AUTHOR_NAME", "From the environment")
    finish(team, "ada")
    land(team)
    assert repo.git("log", "-1", "--format=%an") == "From the environment"
