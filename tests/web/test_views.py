"""What the views give, where a browser would add nothing."""

import pytest
from web.scenes import PAYPAL, collide, hand_in, start_task

from accord.workflows.views import board, reviews


def excerpt_of(shop, finding, side):
    sides = shop.accord("view", "finding", finding).data["sides"]
    return next(each["excerpts"][0] for each in sides if each["name"] == side)


def test_the_fleet_is_not_capped_as_the_status_is(shop):
    for number in range(25):
        shop.plan(f"agent-{number}", f"Plan {number}", f"symbol:Part{number}=modify")
    fleet = shop.accord("view", "fleet").data
    assert {each["id"]: each["plan"] for each in fleet["agents"]} == {f"agent-{n}": f"Plan {n}" for n in range(25)}


def test_the_map_joins_agents_to_each_other_and_to_the_target(shop):
    stripe, *_ = collide(shop)
    stripe.write({"README.md": "A shop that takes cards.\n"})
    shop.commit({"README.md": "An online shop.\n"})
    shop.accord("check")
    collisions = shop.accord("view", "fleet").data["collisions"]
    assert {(each["one"], each["other"]) for each in collisions} == {("paypal", "stripe"), ("stripe", None)}


def test_an_excerpt_is_of_what_was_compared_and_not_of_later_edits(shop):
    _, paypal, finding = collide(shop)
    paypal.write({"paypal.py": "# Rewritten.\n"})
    excerpt = excerpt_of(shop, finding, "paypal")
    assert excerpt["lines"][excerpt["location"]["line"] - excerpt["first_line"]].endswith("charge(cents // 100)")
    assert excerpt["lines"][0] == "import billing"


@pytest.mark.parametrize("fate", ["rewritten", "removed"])
def test_an_excerpt_falls_back_to_the_recorded_line(shop, fate):
    _, paypal, finding = collide(shop)
    paypal.write({"paypal.py": "# Rewritten.\n" * 20})
    if fate == "removed":
        shop.git("worktree", "remove", "--force", paypal.path)
        shop.git("branch", "-D", "paypal")
    shop.accord("check")
    excerpt = excerpt_of(shop, finding, "paypal")
    assert (excerpt["lines"], excerpt["has_context"]) == (["return billing.charge(cents // 100)"], False)


@pytest.mark.parametrize(
    ("line", "secret"),
    [
        ('password = "hunter2"', "hunter2"),
        ('api_key: str = "hunter2"', "hunter2"),
        ('settings = {"client_secret": "hunter2"}', "hunter2"),
        ('url = "postgresql://shop:hunter2@db/shop"', "hunter2"),
        (f'key = "AKIA{"Q" * 16}"', "AKIA"),
    ],
)
def test_the_lines_around_a_finding_give_away_no_secret(shop, line, secret):
    _, paypal, finding = collide(shop)
    paypal.write({"paypal.py": PAYPAL.replace("# In whole units.", line)})
    shop.accord("check")
    shown = "\n".join(excerpt_of(shop, finding, "paypal")["lines"])
    assert "billing.charge" in shown
    assert secret not in shown


@pytest.mark.parametrize("path", [".env.production", ".npmrc", "settings.yaml"])
def test_nor_do_those_of_a_file_of_settings(shop, path):
    shop.commit({path: "TOKEN: hunter2\nMODE: a\n"})
    for name in ("one", "two"):
        shop.branch(name, {path: f"TOKEN: hunter2\nMODE: {name}\n"})
    finding = next(each for each in shop.accord("check").data["findings"] if each["kind"] == "merge_conflict")
    assert "hunter2" not in shop.accord("view", "finding", finding["id"]).stdout


def test_a_diff_is_whole_where_an_agent_gets_only_its_start_and_says_when_it_is_not(shop, monkeypatch):
    shop.accord("project", "create", "Data", "--require-review")
    submission = hand_in(start_task(shop, "ada", "Add rows"), {"rows.txt": "a row\n" * 5000 + "the last\n"}, "Add rows")
    assert shop.accord("review", "queue").data[0]["code"]["diff_is_cut"]
    diff = shop.accord("view", "diff", submission).data
    assert (diff["text"].splitlines()[-1], diff["is_cut"]) == ("+the last", False)
    monkeypatch.setattr(reviews, "MAX_DIFF_BYTES", 20_000)
    diff = shop.accord("view", "diff", submission).data
    assert (len(diff["text"]), diff["is_cut"]) == (20_000, True)


def test_a_long_backlog_does_not_crowd_out_work_in_hand(shop, monkeypatch):
    monkeypatch.setattr(board, "MAX_UNFINISHED", 2)
    shop.accord("project", "create", "Data")
    for number in range(1, 5):
        shop.accord("task", "add", f"Task {number}")
    shop.accord("task", "claim", 4, "--agent", "ada")
    view = shop.accord("view", "board").data
    assert ([each["id"] for each in view["cards"]], view["counts"]) == ([4, 1], {"open": 3, "claimed": 1})


def test_the_latest_decisions_are_the_ones_shown(shop, monkeypatch):
    monkeypatch.setattr(board, "MAX_DECISIONS", 2)
    shop.accord("project", "create", "Data")
    for number in range(3):
        shop.accord("decision", "record", f"Rule {number}")
    view = shop.accord("view", "decisions").data
    assert ([each["decision"] for each in view["decisions"]], view["earlier_decisions"]) == (["Rule 2", "Rule 1"], 1)


def test_each_change_of_a_batch_cites_the_tree_that_was_tested_and_an_unverified_one_cites_none(shop):
    shop.set_check("true")
    for name in ("one", "two", "rushed"):
        shop.branch(name, {f"{name}.txt": name})
    shop.accord("land", "one", "two")
    tested = shop.git("rev-parse", "main^{tree}")
    shop.accord("land", "rushed", "--unverified", "--reason", "The shop is down")
    rushed, *batch = shop.accord("view", "queue").data["finished"]
    assert [(each["tested_tree"], each["checks"][0]["name"]) for each in batch] == [(tested, "test")] * 2
    assert (rushed["verification"], rushed["checks"], rushed["reason"]) == ("UNVERIFIED", [], "The shop is down")


@pytest.mark.parametrize("view", ["finding", "agent", "task", "review", "diff", "change"])
def test_something_that_does_not_exist_is_an_error(repo, view):
    assert repo.accord("view", view, 7).error["code"] == "NOT_FOUND"
