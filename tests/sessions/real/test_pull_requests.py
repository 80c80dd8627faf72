import pytest
from sessions.fake_github import HOST
from sessions.scripts import HOSTILE, agent, tasks

BRANCH = "feature/goal"
OWNERS = "* @dee\nfile-*.txt @Tester @ghost @ann @acme/payments old@example.com @bob @cy # @nobody\n[x @nobody\n"
BY_PULL_REQUEST = '[queue]\ndeliver = "pull_request"\n'


def publish(shop, files):
    shop.commit(files)
    shop.git("push", "--quiet", "origin", "main")


def test_a_session_opens_a_draft_and_makes_it_ready_once_validated(shop, github):
    publish(shop, {".github/CODEOWNERS": OWNERS})
    session = shop.accord("run", "Goal", *tasks("One"), *agent()).data
    (pull,) = github.pulls

    assert (session["state"], session["pull_request"]["url"]) == ("COMPLETE", pull["html_url"])
    assert github.log == ["draft", "+ai-generated", "+needs-review", "+draft", "ready", "-draft"]
    assert pull["reviewers"] == ["ann", "bob", "payments"]
    assert ["`ghost` was not asked" in note for note in session["notes"]] == [True]
    assert github.remote.git("rev-parse", BRANCH) == shop.git("rev-parse", BRANCH)
    assert all(part in pull["body"] for part in ("Goal", "`agent-1`", "`file-1.txt`", "`One`", "| `test` | passed |"))

    github.merge(pull, "squash")
    assert shop.accord("session").data["pull_request"]["state"] == "merged"
    assert shop.accord("run", "Goal", *tasks("Two"), *agent()).data["branch"] == f"{BRANCH}-2"


def test_a_second_run_updates_the_same_pull_request_and_keeps_what_people_wrote(shop, github):
    shop.accord("run", *tasks(HOSTILE), *agent(), "--", HOSTILE)
    (pull,) = github.pulls
    pull["body"] = f"Before.\n{pull['body']}\nAfter."
    session = shop.accord("run", *tasks("Two"), *agent(), "--", HOSTILE).data

    assert (len(github.pulls), session["pull_request"]["number"], pull["title"]) == (1, 1, " ".join(HOSTILE.split()))
    assert [each for each in github.log if each[0] not in "+-"] == ["draft", "ready", "draft", "ready"]
    assert (pull["body"][:8], pull["body"][-7:], pull["body"].count("## Goal")) == ("Before.\n", "\nAfter.", 1)
    assert all(part in pull["body"] for part in (f"````text\n{HOSTILE}\n````", "`agent-1`", "`agent-2`"))


def test_the_settings_choose_reviewers_labels_and_auto_merge(shop, github):
    settings = (
        '[pull_request]\nreviewers = ["tester", "@cy", "dee"]\nmax_reviewers = 1\nlabels = ["x y"]\nauto_merge = true'
    )
    publish(shop, {"CODEOWNERS": OWNERS, "accord.toml": settings})
    pull = shop.accord("run", "Goal", *tasks("One"), *agent()).data["pull_request"]
    assert (pull["reviewers"], pull["labels"]) == (["cy"], ["ai-generated", "needs-review", "x y"])
    assert (pull["auto_merge"], github.log[-1]) == (True, "auto-merge by REBASE")


def test_a_failed_session_leaves_a_draft_with_the_evidence(shop, github):
    publish(shop, {"CODEOWNERS": OWNERS, "accord.toml": "[session]\nmax_fix_cycles = 0\n"})
    session = shop.accord("run", "Goal", *tasks("One"), "--validate=echo No luck; exit 1", *agent()).data
    (pull,) = github.pulls
    assert (session["state"], pull["draft"], pull["reviewers"], "No luck" in pull["body"]) == ("FAILED", True, [], True)


def test_labels_and_drafts_are_done_without_where_they_cannot_be_had(shop, github):
    github.refuses, github.has_drafts = "/labels", False
    session = shop.accord("run", "Goal", *tasks("One"), *agent()).data
    assert (session["state"], session["pull_request"]["state"]) == ("COMPLETE", "open")
    assert "labels were not set" in session["notes"][0]


def test_while_github_refuses_the_session_stays_ready(shop, github):
    github.refuses = "/pulls"
    reply = shop.accord("run", "Goal", *tasks("One"), *agent())
    assert (reply.status, reply.data["state"], "HTTP 403" in reply.data["notes"][0]) == (1, "READY", True)
    github.refuses = None
    session = shop.accord("run", "--resume").data
    assert (session["state"], session["pull_request"]["state"], session["notes"]) == ("COMPLETE", "open", [])


def test_no_pr_pushes_nothing(shop, github):
    session = shop.accord("run", "Goal", *tasks("One"), "--no-pr", *agent()).data
    assert (session["state"], session["pull_request"]) == ("COMPLETE", None)
    assert (github.pulls, github.remote.git("branch", "--list", BRANCH)) == ([], "")


def test_a_remote_that_does_not_say_where_it_is_needs_gh_repo(shop, github):
    shop.git("remote", "set-url", "origin", github.remote.path)
    assert "not known to be on GitHub" in shop.accord("run", "Goal", *tasks("One"), *agent()).data["notes"][0]
    session = shop.accord("run", "Goal", *tasks("Two"), *agent(), GH_REPO=f"{HOST}/acme/shop").data
    assert session["pull_request"]["state"] == "open"


def test_a_session_on_a_protected_branch_has_one_pull_request_for_all_its_tasks(shop, github):
    publish(shop, {"accord.toml": BY_PULL_REQUEST})
    assert shop.accord("run", "Goal", *tasks("One", "Two"), *agent()).data["state"] == "COMPLETE"
    assert [pull["head"] for pull in github.pulls] == [BRANCH]


@pytest.fixture
def protected(shop, github):
    publish(shop, {"accord.toml": BY_PULL_REQUEST})
    return shop


@pytest.mark.parametrize("method", ["merge", "squash", "rebase"])
def test_a_task_is_done_when_its_pull_request_is_merged(protected, github, method):
    repo = protected
    repo.accord("project", "create", "Goal")
    repo.accord("task", "add", "Rename", "--scope=symbol:charge=rename")
    workspace = type(repo)(repo.path / repo.accord("task", "next", "--agent=ann").data["workspace"]["path"])
    workspace.commit({"billing.py": "def charge_card(amount):\n    return amount\n"})
    assert repo.plan("bob", "Extend it", "symbol:charge=extend")["conflicts"]
    before = github.remote.git("rev-parse", "main")
    repo.accord("task", "finish", "Rename it", "--agent=ann")
    repo.accord("queue", "run")

    assert (github.remote.git("rev-parse", "main"), github.log[0]) == (before, "ready")
    assert repo.accord("cleanup").data["removed"] == []
    assert [task["status"] for task in repo.accord("task", "list").data] == ["landing"]

    github.merge(github.pulls[0], method)
    assert repo.accord("status").data["findings"] == []
    assert [task["status"] for task in repo.accord("task", "list").data] == ["done"]
    assert repo.accord("intent", "show", "i-1").data["status"] == "COMMITTED"
    assert repo.git("rev-parse", "main") == github.remote.git("rev-parse", "main")
    assert len(repo.accord("cleanup").data["removed"]) == 1


def test_land_verifies_against_the_remote_target_as_it_is_now(protected, github):
    protected.branch("call", {"checkout.py": "import billing\n\nbilling.charge(1)\n"})
    protected.branch("fine", {"fine.txt": "Fine\n"})
    other = github.clone()
    publish(other, {"billing.py": "def charge_card(amount):\n    return amount\n"})
    outcome = protected.accord("land", "call", "fine").data
    assert [(each["branch"], each["code"]) for each in outcome["rejected"]] == [("call", "BLOCKING_CONFLICT")]
    assert ([each["branch"] for each in outcome["proposed"]], outcome["landed"]) == (["fine"], [])
    assert other.git("rev-parse", "HEAD")[:10] in github.pulls[0]["body"]


def test_landing_again_updates_the_pull_request_and_overwrites_nobodys_commits(protected, github):
    work = protected.branch("work", {"a.txt": "A\n"})
    assert "proposed work for main in http" in work.screen("land")
    work.git("commit", "--quiet", "--amend", "--message=Amended")
    assert work.accord("land").data["proposed"][0]["number"] == 1
    assert github.remote.git("rev-parse", "work") == work.git("rev-parse", "HEAD")

    reviewer = github.clone()
    reviewer.git("switch", "--quiet", "work")
    theirs = reviewer.commit({"b.txt": "B\n"})
    reviewer.git("push", "--quiet")
    work.commit({"c.txt": "C\n"})
    assert "has commits that yours lacks" in work.accord("land").data["rejected"][0]["reason"]
    assert github.remote.git("rev-parse", "work") == theirs
    work.git("pull", "--quiet", "--no-rebase", "--no-edit", "origin", "work")
    assert (work.accord("land").status, len(github.pulls)) == (0, 1)


def test_a_mended_change_is_pushed_as_it_was_tested(protected, github):
    billing = protected.read("billing.py")
    work = protected.branch("work", {"billing.py": f"{billing}\n\ndef refund():\n    pass\n"})
    publish(github.clone(), {"billing.py": f"{billing}\n\ndef void():\n    pass\n"})
    assert work.accord("land").status == 0
    assert github.remote.git("rev-parse", "work^1") == work.git("rev-parse", "HEAD")
    assert all(name in github.remote.git("show", "work:billing.py") for name in ("refund", "void"))


def test_a_pull_request_that_is_closed_goes_back_to_its_owner(protected, github):
    protected.branch("work", {"a.txt": "A\n"}).accord("land")
    github.pulls[0]["state"] = "closed"
    assert protected.accord("queue").data["recent"][0]["state"] == "returned"
    assert "closed without being merged" in protected.inbox("work")[-1]["message"]
    assert protected.accord("land", "work").data["proposed"][0]["number"] == 2


@pytest.mark.parametrize("branch", ["main", "mine"])
@pytest.mark.parametrize("script", ["true", "exit 1"])
def test_a_session_that_changes_nothing_pushes_none_of_the_users_commits(shop, github, branch, script):
    shop.git("switch", "--quiet", "--force-create", branch)
    shop.commit({"private.txt": "Not ready\n"})
    shop.accord("run", "Goal", *tasks("Look"), *agent(script))
    assert (github.pulls, github.remote.git("branch", "--format=%(refname:short)")) == ([], "main")


def test_a_branch_that_github_kept_after_a_squash_takes_the_next_change(protected, github):
    work = protected.branch("work", {"a.txt": "A\n"})
    work.accord("land")
    github.merge(github.pulls[0], "squash")
    work.git("push", "--quiet", "origin", "work")
    protected.accord("status")
    work.git("reset", "--quiet", "--hard", "main")
    commit = work.commit({"b.txt": "B\n"})
    assert [each["number"] for each in work.accord("land").data["proposed"]] == [2]
    assert github.remote.git("rev-parse", "work") == commit


def test_auto_merge_is_never_handed_work_that_failed_validation(shop, github):
    publish(shop, {"accord.toml": "[pull_request]\nauto_merge = true\n[session]\nmax_fix_cycles = 0\n"})
    shop.accord("run", "Goal", *tasks("One"), *agent())
    validated = github.remote.git("rev-parse", BRANCH)
    github.refuses = "/graphql"
    assert shop.accord("run", "Goal", *tasks("Two"), "--validate=exit 1", *agent()).data["state"] == "FAILED"
    assert github.remote.git("rev-parse", BRANCH) == validated


def test_a_colleagues_pull_request_on_a_branch_of_the_same_name_is_left_alone(shop, github):
    colleague = github.clone()
    colleague.commit({"theirs.txt": "Theirs\n"})
    colleague.git("push", "--quiet", "origin", f"HEAD:refs/heads/{BRANCH}")
    theirs = github._create({"head": BRANCH, "base": "main", "title": "Theirs", "draft": False})
    shop.accord("run", "Goal", *tasks("One"), *agent())
    assert (theirs["draft"], theirs["labels"]) == (False, [])
