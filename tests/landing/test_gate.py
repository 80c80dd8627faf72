import pytest

from support import branches, count_runs


@pytest.fixture
def runs(repo):
    return repo.set_check("echo said; test ! -e bad")


def publish(side, *options):
    return side.accord("changeset", "publish", "--summary=Work", *options).data


def accept(side, changeset):
    side.accord("changeset", "validate", changeset["id"])
    return side.accord("changeset", "accept", changeset["id"])


def refusal(repo, *sides):
    (rejected,) = repo.accord("land", *sides).data["rejected"]
    return rejected["code"]


def test_a_changeset_is_read_from_its_diff_and_keeps_its_provenance(repo):
    base = repo.commit({"shop.py": "def old():\n    return 1\n"})
    side = repo.branch("side", {"shop.py": "class Till:\n    pass\n"})
    head = side.commit({"notes.txt": "1"})
    side.accord("agent", "register", "ada", "--model=m-1")
    side.plan("ada", "Rework the shop", "file:shop.py=modify")
    changeset = publish(side, "--file=fiction.py", "--decision=Kept it small", '--test={"command": "pytest"}')
    assert changeset == side.accord("changeset", "show", "cs-1").data
    assert (changeset["agent_id"], changeset["model"], changeset["intent_id"]) == ("ada", "m-1", "i-1")
    assert (changeset["git_ref"], changeset["base_ref"]) == (head, base)
    assert changeset["fingerprint"] == side.git("rev-parse", "HEAD^{tree}")
    assert (changeset["files"], changeset["symbols"]) == (["notes.txt", "shop.py"], ["Till", "old"])
    assert (changeset["decisions"], changeset["tests"]) == (["Kept it small"], [{"command": "pytest"}])


def test_the_whole_life_of_work_that_lands_elsewhere(repo, runs):
    side = repo.branch("side", {"a": "1"})
    changeset = publish(side)
    assert publish(side)["id"] == changeset["id"]
    result = side.accord("changeset", "validate", changeset["id"]).data
    assert (result["passed"], result["stdout"], result["fingerprint"]) == (True, "said\n", changeset["fingerprint"])
    assert side.accord("intent", "show", "i-1").data["status"] == "VALIDATED"
    assert accept(side, changeset).data["status"] == "ACCEPTED"
    for elsewhere in ("side", "main"):
        assert side.accord("changeset", "commit", changeset["id"], elsewhere).error["code"] == "INVALID_INPUT"
    repo.git("merge", "--squash", "side")
    squashed = repo.commit()
    landed = side.accord("changeset", "commit", changeset["id"], "--git-ref", squashed, "--agent=side").data
    assert (landed["status"], landed["verification"], count_runs(runs)) == ("COMMITTED", "VERIFIED", 1)
    assert side.accord("intent", "show", "i-1").data["status"] == "COMMITTED"


def test_a_report_of_passing_tests_is_no_evidence_and_a_failure_sticks_to_the_tree(repo, runs):
    side = repo.branch("side", {"bad": "1"})
    claimed = publish(side, "--test=all pass")
    assert side.accord("changeset", "accept", claimed["id"]).error["code"] == "CHECK_FAILED"
    assert side.accord("changeset", "validate", claimed["id"]).status == 1
    side.git("commit", "--amend", "--message=Reworded")
    assert (accept(side, publish(side)).error["code"], count_runs(runs)) == ("CHECK_FAILED", 1)
    assert side.accord("changeset", "show", claimed["id"]).data["status"] == "SUPERSEDED"
    assert side.accord("changeset", "accept", claimed["id"]).error["code"] == "STALE_CHANGESET"


@pytest.mark.parametrize("change", ["write", "commit"])
def test_any_change_since_makes_it_stale(repo, runs, change):
    side = repo.branch("side", {"a": "1"})
    changeset = publish(side)
    getattr(side, change)({"b": "1"})
    assert accept(side, changeset).error["code"] == "STALE_CHANGESET"


def test_uncommitted_edits_alone_are_no_changeset(repo):
    side = repo.worktree("side")
    side.write({"a": "1"})
    assert "Commit" in side.accord("changeset", "publish", "--summary=Work").error["hints"][0]


def test_a_later_plan_waits_for_the_earlier_one(repo, runs):
    first, second = repo.branch("first", {"a": "1"}), repo.branch("second", {"b": "1"})
    first.plan("first", "Swap it", "symbol:Till=replace")
    second.plan("second", "Grow it", "symbol:Till=extend")
    assert accept(second, publish(second)).error["code"] == refusal(repo, "second") == "BLOCKING_CONFLICT"
    assert accept(first, publish(first)).status == 0
    assert refusal(repo, "second") == "BLOCKING_CONFLICT"
    assert branches(repo.accord("land", "second", "first").data["landed"]) == ["second", "first"]
    assert repo.git("log", "--format=%s", "-2").splitlines() == ["Work of second", "Work of first"]


def test_a_dependency_must_be_accepted_or_landed_first(repo, runs):
    first, second = repo.branch("first", {"a": "1"}), repo.branch("second", {"b": "1"})
    needed = publish(first)
    dependent = publish(second, "--depends-on", needed["id"])
    assert accept(second, dependent).error["code"] == refusal(repo, "second") == "UNSATISFIED_DEPENDENCY"
    accept(first, needed)
    assert accept(second, dependent).status == 0


def test_a_high_in_code_blocks_against_the_target_until_the_operator_overrides(repo, runs):
    repo.commit({"shop.py": "def pay():\n    return 1\n"})
    caller = repo.branch("caller", {"use.py": "import shop\n\nshop.pay()\n"})
    repo.branch("remover", {"shop.py": "def other(x):\n    print(x)\n"})
    (finding,) = repo.accord("check").data["findings"]
    assert accept(caller, publish(caller)).status == 0
    repo.git("merge", "remover")
    assert caller.accord("changeset", "accept", "cs-1").error["code"] == refusal(repo, "caller") == "BLOCKING_CONFLICT"
    against_main = next(each for each in repo.accord("conflicts", "list").data if "main" in each["sides"])
    caller.accord("conflicts", "resolve", against_main["id"], "--resolution=Fine", "--rationale=Trust me")
    assert refusal(repo, "caller") == "BLOCKING_CONFLICT"
    repo.accord("conflicts", "override", finding["id"], "--reason=Dead code")
    assert repo.accord("land", "caller").status == 0


def test_policy_comes_from_the_target_and_editing_it_needs_the_operator(repo):
    repo.commit({"accord.toml": '[checks]\ntest = "test ! -e bad"\n'})
    side = repo.branch("side", {"bad": "1", "accord.toml": '[checks]\ntest = "true"\n'})
    assert refusal(side) == "APPROVAL_REQUIRED"
    side.accord("changeset", "approve", "cs-1", "--agent=friend")
    assert refusal(side) == "APPROVAL_REQUIRED"
    repo.accord("changeset", "approve", "cs-1")
    assert refusal(side) == "CHECK_FAILED"


def test_protected_paths_go_by_the_net_diff(repo, runs):
    repo.commit({"accord.toml": '[gate]\nprotected = [".github/"]\n'})
    side = repo.branch("side", {".github/ci.yml": "1", "a": "1"})
    publish(side, "--base=HEAD")
    assert refusal(side) == "APPROVAL_REQUIRED"
    side.commit({".github/ci.yml": None})
    assert side.accord("land").status == 0


def test_broken_settings_never_land(repo, runs):
    side = repo.branch("side", {"accord.toml": "[gate]\nreveiw = true\n"})
    repo.accord("changeset", "approve", publish(side)["id"])
    assert refusal(side) == "INVALID_INPUT"


def test_an_approval_is_of_a_diff_by_someone_else(repo, runs):
    repo.commit({"accord.toml": "[gate]\nreview = true\n"})
    side = repo.branch("side", {"a": "1"})
    assert refusal(side) == "APPROVAL_REQUIRED"
    assert side.accord("changeset", "approve", "cs-1", "--agent=SIDE ").error["code"] == "FORBIDDEN"
    assert (
        side.accord("changeset", "approve", "cs-1", "--agent=alias", ACCORD_AGENT="side").error["code"] == "FORBIDDEN"
    )
    side.accord("changeset", "approve", "cs-1", "--agent=reviewer")
    side.commit({"a": "2"})
    assert refusal(side) == "APPROVAL_REQUIRED"
    side.git("reset", "--hard", "HEAD^")
    repo.commit({"b": "1"})
    side.git("rebase", "main")
    assert side.accord("land").status == 0


def test_with_no_check_it_refuses_and_proposes_one(repo):
    start = repo.commit({"go.mod": "module m\n"})
    repo.branch("side", {"a": "1"})
    error = repo.accord("land", "side").error
    assert (error["code"], repo.git("rev-parse", "main")) == ("NO_CHECKS", start)
    assert error["hints"][0].endswith("accord checks set test -- go test ./...")


def test_only_the_operator_or_the_policy_lands_unverified(repo):
    for name in ("one", "two"):
        repo.branch(name, {name: "1"})
    assert repo.accord("land", "one", "--unverified").error["code"] == "INVALID_INPUT"
    assert repo.accord("land", "one", "--unverified", "--reason=Hurry", ACCORD_AGENT="one").error["code"] == "FORBIDDEN"
    assert (
        repo.accord("land", "one", "--unverified", "--reason=Hurry").data["landed"][0]["verification"] == "UNVERIFIED"
    )
    assert "Accord-Verification: UNVERIFIED" in repo.git("log", "-1")
    assert "Hurry" in repo.accord("events", "list").stdout
    repo.commit({"accord.toml": "[gate]\nallow_unverified = true\n"})
    assert repo.accord("land", "two").data["landed"][0]["verification"] == "UNVERIFIED"


def test_a_second_plan_is_no_way_around_the_first_ones_finding(repo, runs):
    repo.plan("first", "Swap it", "symbol:Till=replace")
    side = repo.branch("side", {"a": "1"})
    side.plan("side", "Mend the docs", "file:README=modify")
    side.plan("side", "Grow it", "symbol:Till=extend")
    assert refusal(side) == "BLOCKING_CONFLICT"
    assert side.accord("work", "adopt", "i-1", "--reason=In my way").error["code"] == "FORBIDDEN"


def test_nobody_is_the_operator_in_an_agents_worktree_and_an_agent_sets_no_check(repo):
    side = repo.branch("side", {"a": "1"})
    side.accord("agent", "register", "ada")
    publish(side)
    for command in ("changeset approve cs-1", "land --unverified --reason=Hurry", "checks set test -- true"):
        assert side.accord(*command.split()).error["code"] == "FORBIDDEN"
    assert "accord checks set" not in str(side.accord("land").error)
    for name in ("accord", "Operator"):
        assert side.accord("coordinate", "inbox", name).error["code"] == "FORBIDDEN"


def test_the_target_does_not_follow_the_main_checkout(repo, runs):
    repo.git("branch", "release")
    repo.git("checkout", "--quiet", "-b", "feature")
    repo.commit({"accord.toml": 'target = "release"\n'})
    assert repo.accord("check").data["target"] == "main"
    repo.git("checkout", "--quiet", "main")
    repo.git("branch", "--move", "mainline")
    repo.accord("check")
    repo.git("checkout", "--quiet", "release")
    assert repo.accord("check").data["target"] == "mainline"


BILLING = "def charge(amount):\n    return amount\n"
METHOD = "class Till:\n    def ring_up(self, item):\n        pass\n"
HIDDEN = {
    "rename": (BILLING, BILLING.replace("charge", "bill"), "import lib\n\nlib.charge(1)\n", ("charge", "bill")),
    "unknown receiver": (
        METHOD,
        METHOD.replace("item", "item, size"),
        "def pay(till):\n    till.ring_up(\n        1,\n    )\n",
        ("1,", "1,\n        2,"),
    ),
}


@pytest.mark.parametrize("way_out", ["mend", "override"])
@pytest.mark.parametrize("case", HIDDEN)
def test_merging_the_target_in_does_not_hide_a_collision_of_a_returned_change(repo, case, way_out):
    before, after, use, remedy = HIDDEN[case]
    repo.commit({"lib.py": before, "notes": "0\n"})
    repo.set_check("true")
    mine = repo.branch("mine", {"use.py": use, "notes": "mine\n"})
    repo.commit({"lib.py": after, "notes": "theirs\n"})
    assert mine.accord("land").status == 1
    mine.git("merge", "--strategy-option=ours", "main")
    (rejected,) = mine.accord("land").data["rejected"]
    (finding,) = rejected["findings"]
    assert (rejected["code"], rejected["files"]) == ("BLOCKING_CONFLICT", ["use.py"])
    if way_out == "mend":
        mine.commit({"use.py": use.replace(*remedy)})
    else:
        repo.accord("check")
        repo.accord("conflicts", "override", finding["id"], "--reason=It is never run")
    assert mine.accord("land").status == 0


def test_an_approval_does_not_cover_a_submodule_that_git_is_told_to_ignore(repo, runs):
    modules = '[submodule "lib"]\n\tpath = lib\n\turl = ./lib\n\tignore = all\n'
    repo.commit({"accord.toml": "[gate]\nreview = true\n", ".gitmodules": modules})
    side = repo.branch("side", {"a": "1"})
    repo.accord("changeset", "approve", publish(side)["id"])
    side.git("update-index", "--add", "--cacheinfo", f"160000,{side.git('rev-parse', 'HEAD')},lib")
    side.git("commit", "--amend", "--no-edit")
    assert refusal(repo, "side") == "APPROVAL_REQUIRED"
