from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from accord.landing import admission
from accord.landing.blame import first_bad, pointed_at

from support import ACCORD, Repo, branches, count_runs, wait_until

SILENT = "! grep -rq BAD --exclude=.git ."
NAMING = "! grep -rl BAD --exclude=.git ."


def many(repo, count, bad=()):
    """Branches with no worktree, each adding one file."""
    names = [f"change-{number:02}" for number in range(count)]
    for number, name in enumerate(names):
        repo.git("checkout", "--quiet", "-b", name, "main")
        repo.commit({f"src/{name}.txt": "BAD" if number in bad else "good"}, name)
    repo.git("checkout", "--quiet", "main")
    return names


def states(repo):
    queue = repo.accord("queue").data
    return {each["branch"]: each["state"] for each in [*queue["entries"], *queue["recent"]][::-1]}


def test_a_batch_of_good_changes_is_tested_once(repo):
    runs, names = repo.set_check(SILENT), many(repo, 32)
    assert branches(repo.accord("land", *names).data["landed"]) == names
    assert (count_runs(runs), repo.git("log", "--reverse", "--format=%s").splitlines()[1:]) == (1, names)
    assert repo.git("for-each-ref", "refs/accord/changesets") == ""


@pytest.mark.parametrize(("script", "budget"), [(SILENT, 16), (NAMING, 8)])
@pytest.mark.parametrize("bad", [(0, 1), (0, 31), (9, 22), (30, 31)])
def test_two_bad_changes_in_32_cost_few_runs(repo, script, budget, bad):
    runs, names = repo.set_check(script), many(repo, 32, bad)
    outcome = repo.accord("land", *names).data
    assert branches(outcome["rejected"]) == [names[number] for number in bad]
    assert len(outcome["landed"]) == 30
    assert count_runs(runs) <= budget


@given(st.integers(1, 64).flatmap(lambda count: st.tuples(st.just(count), *[st.integers(1, count)] * 2)))
def test_the_search_finds_the_first_bad_prefix_whatever_it_suspects(case):
    count, culprit, suspect = case
    tried = []
    assert first_bad(count, lambda length: tried.append(length) or length >= culprit, suspect) == culprit
    assert len(tried) <= (2 if suspect == culprit else count.bit_length() + 2)


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("tests/test_a.py ..\ntests/test_b.py .F\nFAILED tests/test_b.py::test_it", [2]),
        ('  File "/cache/checks/1/src/shop.py", line 3', [3]),
        ("    shop.py:3: wrong", [3]),
        ("src/workshop.py:3: wrong", []),
    ],
)
def test_the_output_points_at_changes(output, expected):
    assert pointed_at(output, [["tests/test_a.py"], ["tests/test_b.py"], ["src/shop.py"]]) == expected


def test_of_two_that_only_fail_together_the_earlier_lands(repo):
    repo.set_check("! { test -e early && test -e late && echo error in early; }")
    for name in ("early", "late"):
        repo.branch(name, {name: "1"})
    outcome = repo.accord("land", "early", "late").data
    assert (branches(outcome["landed"]), branches(outcome["rejected"])) == (["early"], ["late"])


def test_a_change_that_the_analysis_condemns_costs_no_run(repo):
    repo.commit({"shop.py": "def pay(amount):\n    return amount\n"})
    runs = repo.set_check("true")
    repo.branch("resigns", {"shop.py": "def pay(amount, currency):\n    return amount\n"})
    caller = repo.branch("calls", {"use.py": "import shop\n\nshop.pay(1)\n"})
    (rejected,) = repo.accord("land", "resigns", "calls").data["rejected"]
    assert (rejected["branch"], rejected["findings"][0]["kind"], count_runs(runs)) == ("calls", "signature_mismatch", 1)
    assert "use.py:3" in repo.inbox("calls")[0]["message"]
    caller.commit({"use.py": "import shop\n\nshop.pay(1, 'EUR')\n"})
    assert caller.accord("land").status == 0


def test_a_conflict_goes_back_with_its_files_hunks_and_the_other_change(repo):
    repo.commit({"notes.txt": "0\n"})
    repo.set_check("true")
    for name in ("first", "second"):
        repo.branch(name, {"notes.txt": f"by {name}\n"})
    repo.accord("land", "first", "second")
    (letter,) = repo.inbox("second")
    for part in ("notes.txt", "> by first\n> =======\n> by second", "by `first`: Work of first"):
        assert part in letter["message"]
    assert repo.accord("queue", "conflicts", "second").data["rejected"][0]["files"] == ["notes.txt"]


def test_a_change_is_not_refused_for_one_ahead_that_never_lands(repo):
    repo.commit({"notes.txt": "0\n"})
    repo.set_check(SILENT)
    repo.branch("first", {"notes.txt": "BAD\n"})
    repo.branch("second", {"notes.txt": "fine\n"})
    assert branches(repo.accord("land", "first", "second").data["landed"]) == ["second"]


@pytest.mark.parametrize("failing_run", [1, 2])
def test_one_flaky_run_evicts_nobody(repo, failing_run):
    runs = repo.path.parent / "test.runs"
    repo.set_check(f"test $(wc -l < {runs}) != {failing_run} && {SILENT}")
    names = many(repo, 5, bad=[4] if failing_run == 2 else [])
    assert branches(repo.accord("land", *names).data["landed"])[:4] == names[:4]


def test_a_hanging_check_holds_up_only_its_own_change(repo):
    repo.accord("checks", "set", "test", "--timeout=1", "--", "test ! -e hang || sleep 60")
    for name in ("hang", "fine"):
        repo.branch(name, {name: "1"})
    assert branches(repo.accord("land", "hang", "fine").data["landed"]) == ["fine"]


def test_a_failing_target_is_nobodys_fault_and_its_fix_lands(repo):
    repo.commit({"broken": "BAD"})
    repo.set_check(SILENT)
    for name, files in {"innocent": {"a": "1"}, "bad": {"b": "BAD"}, "fix": {"broken": "good"}}.items():
        repo.branch(name, files)
    for _ in range(2):
        assert repo.accord("land", "innocent").data["rejected"][0]["code"] == "TARGET_FAILING"
    assert len(repo.accord("work", "query", "--agent=accord").data) == 1
    outcome = repo.accord("land", "innocent", "bad", "fix").data
    assert (branches(outcome["landed"]), branches(outcome["rejected"])) == (["innocent", "fix"], ["bad"])
    assert repo.accord("work", "query", "--agent=accord").data == []


def test_priority_then_arrival_decides_and_a_deleted_branch_still_lands(repo):
    repo.set_check("true")
    a, b, c, d = many(repo, 4)
    repo.accord("queue", "pause")
    repo.accord("queue", "add", a, b, d)
    repo.accord("queue", "add", c, "--priority=1")
    assert repo.accord("queue", "remove", d, "--agent=stranger").error["code"] == "FORBIDDEN"
    repo.accord("queue", "remove", d)
    assert repo.accord("queue", "run").status == 1
    repo.git("branch", "-D", a)
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "--quiet", "--prune=now")
    repo.accord("queue", "resume")
    repo.accord("queue", "run")
    assert repo.git("log", "--reverse", "--format=%s").splitlines()[1:] == [c, a, b]


def test_a_waiting_change_can_ask_what_it_will_meet(repo):
    repo.set_check("true")
    repo.accord("queue", "pause")
    for name in ("first", "second"):
        repo.branch(name, {"notes.txt": f"by {name}\n"}).accord("queue", "add")
    assert repo.accord("queue", "conflicts", "first").data["rejected"] == []
    assert repo.accord("queue", "conflicts", "second").data["rejected"][0]["files"] == ["notes.txt"]


def test_adding_starts_a_worker_and_a_new_revision_requeues_up_to_the_limit(repo):
    repo.commit({"accord.toml": "[queue]\nmax_retries = 1\n"})
    repo.set_check(NAMING)
    side = repo.branch("side", {"a": "BAD"})
    side.accord("queue", "add")
    wait_until(lambda: states(repo) == {"side": "returned"})
    assert "> ./a" in repo.inbox("side")[0]["message"]
    side.commit({"a": "still BAD"})
    side.accord("changeset", "publish", "--summary=Again")
    wait_until(lambda: states(repo) == {"side": "failed"})
    side.commit({"a": "good"})
    assert side.accord("land", ACCORD_AGENT="side").data["rejected"][0]["code"] == "RESOURCE_LIMIT"
    repo.accord("retry", "side")
    repo.accord("queue", "run")
    assert states(repo) == {"side": "landed"}


def test_the_same_failed_tree_runs_again_only_for_the_operator(repo, tmp_path):
    runs = repo.set_check(f"test ! -e a || test -e {tmp_path}/service-is-up")
    side = repo.branch("side", {"a": "1"})
    side.accord("land")
    (tmp_path / "service-is-up").touch()
    before = count_runs(runs)
    assert (side.accord("land").status, count_runs(runs)) == (1, before)
    repo.accord("retry", "side")
    repo.accord("queue", "run")
    assert "a" in repo.files_on("main")


@pytest.mark.parametrize("step", ["pin_commits", "enqueue"])
def test_a_change_that_another_call_lands_meanwhile_is_reported_as_that_landing(repo, monkeypatch, step):
    repo.set_check("true")
    repo.branch("side", {"a": "1"})
    original, first = getattr(admission, step), []

    def overtaken(*arguments):
        monkeypatch.setattr(admission, step, original)
        first.append(repo.accord("land", "side").data)
        return original(*arguments)

    monkeypatch.setattr(admission, step, overtaken)
    assert [repo.accord("land", "side").data] == first
    assert len(repo.accord("queue").data["recent"]) == 1


def test_a_change_withdrawn_during_its_checks_does_not_land(repo, store):
    repo.set_check(f"ACCORD_DB={store or ''} {' '.join(ACCORD)} -C {repo.path} queue remove withdrawn || true")
    for name in ("withdrawn", "kept"):
        repo.branch(name, {name: "1"})
    repo.accord("land", "withdrawn", "kept")
    assert repo.files_on("main") == {"kept"}


def test_the_dependants_of_a_returned_change_come_back_too(repo):
    repo.set_check(SILENT)
    repo.branch("needed", {"a": "BAD"}).plan("needed", "Lay the base")
    repo.branch("dependant", {"b": "1"}).plan("dependant", "Build on it", options=["--depends-on=i-1"])
    rejected = repo.accord("land", "dependant", "needed").data["rejected"]
    assert [each["code"] for each in rejected] == ["UNSATISFIED_DEPENDENCY", "CHECK_FAILED"]


@pytest.mark.parametrize("state", ["stopped", "active", "edited", "users own"])
def test_only_a_clean_workspace_that_its_agent_has_left_is_rebased(repo, state):
    repo.set_check(SILENT)
    side = (
        repo.worktree("side")
        if state == "users own"
        else Repo(Path(repo.accord("workspace", "new", "side").data["path"]))
    )
    side.commit({"a": "BAD"})
    repo.commit({"newer": "1"})
    side.accord("changeset", "publish", "--summary=Work")
    if state != "active":
        repo.sql("UPDATE agents SET last_seen_at = '2001'")
    if state == "edited":
        side.write({"draft": "1"})
    assert repo.accord("land", side.path).status == 1
    assert ((side.path / "newer").exists(), side.read("a")) == (state == "stopped", "BAD")


def test_an_outage_that_has_passed_does_not_leave_the_target_failing(repo, tmp_path):
    repo.set_check(f"test -e {tmp_path}/service-is-up")
    side = repo.branch("side", {"a": "1"})
    assert side.accord("land").data["rejected"][0]["code"] == "TARGET_FAILING"
    (tmp_path / "service-is-up").touch()
    assert side.accord("land", ACCORD_AGENT="side").status == 0


def test_a_change_that_was_reverted_is_not_reported_as_landed(repo):
    repo.set_check("true")
    side = repo.branch("side", {"a": "1"})
    side.accord("land")
    repo.git("revert", "--no-edit", "HEAD")
    assert "undone" in side.accord("land").data["rejected"][0]["reason"]
