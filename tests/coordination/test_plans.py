from datetime import UTC, datetime, timedelta

import pytest

from accord.store.database import timestamp

LONG_AGO = "2001-01-01T00:00:00.000Z"


def hours_ago(hours):
    return timestamp(datetime.now(UTC) - timedelta(hours=hours))


@pytest.fixture
def clash(repo):
    """`stripe` has i-1 and `paypal` has i-2. Gives their finding."""
    repo.plan("stripe", "Replace PaymentService with StripePaymentService", "symbol:PaymentService")
    (finding,) = repo.plan("paypal", "Add PayPal support to PaymentService", "symbol:PaymentService")["conflicts"]
    return finding


def is_blocked(repo, intent):
    return repo.accord("conflicts", "check", "--intent", intent).data["blocking"]


def resolve(repo, finding, *options):
    return repo.accord(
        "conflicts", "resolve", finding["id"], "--resolution=A contract", "--rationale=It fits", *options
    )


def claim(repo, agent, intent, scope, *options):
    return repo.accord("work", "claim", "--agent", agent, "--intent", intent, "--scope", scope, *options)


def test_the_second_plan_hears_of_the_first_and_the_first_is_told(repo, clash):
    assert (clash["kind"], clash["severity"], clash["status"]) == ("replace_vs_extend", "HIGH", "OPEN")
    assert (clash["source_intent_id"], clash["target_intent_id"]) == ("i-2", "i-1")
    assert "`PaymentProvider` contract first" in clash["suggestion"]
    assert [message["conflict_id"] for message in repo.inbox("stripe")] == [clash["id"]]
    assert repo.inbox("stripe") == repo.inbox("paypal") == []


def test_a_clash_on_a_schema_gets_advice_on_order(repo):
    repo.plan("a", "Tidy", "schema:Users=replace")
    (finding,) = repo.plan("b", "Index", "schema:users.email=extend")["conflicts"]
    assert "order" in finding["suggestion"]
    assert "contract" not in finding["suggestion"]


def test_a_retried_request_makes_nothing_twice(repo, clash):
    again = repo.plan("PayPal ", "Add PayPal support to PaymentService", "symbol:PaymentService")
    assert (again["intent"]["id"], again["conflicts"]) == ("i-2", [clash])
    assert len(repo.inbox("stripe")) == 1


def test_a_plan_with_no_scopes_gets_no_all_clear(repo):
    assert "no scopes" in repo.plan("a", "Improve things")["not_compared"][0]
    assert "i-1" in repo.plan("b", "Heat it", "symbol:Oven")["not_compared"][0]


def test_only_the_later_plan_is_blocked(repo, clash):
    assert (is_blocked(repo, "i-1"), is_blocked(repo, "i-2")) == (False, True)


def test_a_high_needs_both_parties_and_then_stays_settled(repo, clash):
    assert resolve(repo, clash, "--agent=outsider").error["code"] == "FORBIDDEN"
    for _ in range(2):
        assert resolve(repo, clash, "--agent=paypal").data["status"] == "COORDINATING"
    assert is_blocked(repo, "i-2")
    assert resolve(repo, clash, "--agent=stripe").data["status"] == "RESOLVED"
    again = repo.plan("paypal", "Add PayPal support to PaymentService", "symbol:PaymentService")
    assert again["conflicts"][0]["status"] == "RESOLVED"
    assert not is_blocked(repo, "i-2")


def test_a_settled_finding_opens_again_on_new_evidence(repo, clash):
    resolve(repo, clash)
    warnings = claim(repo, "paypal", "i-2", "symbol:PaymentService.refund=add").data["warnings"]
    assert [(each["id"], each["status"]) for each in warnings] == [(clash["id"], "OPEN")]


@pytest.mark.parametrize("command", ["override", "dismiss"])
def test_only_the_operator_sets_a_finding_aside(repo, clash, command):
    arguments = ("conflicts", command, clash["id"], "--reason=I have looked")
    for mark in ({"ACCORD_AGENT": "paypal"}, {"CLAUDECODE": "1"}):
        assert repo.accord(*arguments, **mark).error["code"] == "FORBIDDEN"
    assert repo.accord(*arguments[:3]).error["code"] == "INVALID_INPUT"
    assert repo.accord(*arguments).data["resolution"]["rationale"] == "I have looked"
    assert not is_blocked(repo, "i-2")
    assert repo.accord("events", "list").data[-1]["actor"] == "operator"


def test_a_dependency_settles_it_and_a_cycle_is_refused(repo, clash):
    assess = ("conflicts", "assess", "--verdict=depends_on", "--action=waiting", "--rationale=Theirs first")
    assert repo.accord(*assess, "--agent=paypal", "--intent=i-2", "--related-intent=i-1").data["id"] == "a-1"
    assert not is_blocked(repo, "i-2")
    assert "cycle" in repo.accord(*assess, "--agent=stripe", "--intent=i-1", "--related-intent=i-2").error["message"]
    assert repo.accord("work", "query", "--agent=stripe").data[0]["dependents"] == ["i-2"]


def test_a_retried_assessment_is_told_once_and_a_change_of_mind_is_told_again(repo, clash):
    repo.inbox("stripe")
    assess = ("conflicts", "assess", "--agent=paypal", "--intent=i-2", "--related-intent=i-1", "--verdict=conflicts")
    actions = ("waiting", "waiting", "proceeding", "waiting")
    ids = [repo.accord(*assess, f"--action={action}", "--rationale=So").data["id"] for action in actions]
    assert (ids, len(repo.inbox("stripe"))) == (["a-1", "a-1", "a-2", "a-3"], 3)


def test_an_unknown_dependency_writes_nothing(repo):
    assert repo.accord("intent", "publish", "--summary=Plan", "--depends-on=i-9").error["code"] == "NOT_FOUND"
    assert repo.accord("events", "list").data == []


def test_discarding_closes_the_finding_and_tells_who_waited(repo, clash):
    assert repo.accord("work", "discard", "i-1", "--agent=paypal", "--reason=Mine").error["code"] == "FORBIDDEN"
    for _ in range(2):
        assert repo.accord("work", "discard", "i-1", "--agent=stripe", "--reason=No need").data["status"] == "DISCARDED"
    assert repo.accord("conflicts", "list").data == []
    assert "was discarded" in repo.inbox("paypal")[0]["message"]
    assert repo.accord("work", "start", "i-1", "--agent=stripe").error["code"] == "INVALID_TRANSITION"


def test_a_stopped_agents_work_goes_quiet_and_can_be_adopted(repo, clash):
    repo.sql("UPDATE agents SET last_seen_at = ? WHERE id = 'stripe'", LONG_AGO)
    assert not is_blocked(repo, "i-2")
    counts = repo.accord("status").data["counts"]
    assert (counts["intents"], counts["quiet_intents"], counts["findings"]) == (1, 1, 0)
    assert repo.accord("work", "adopt", "i-1", "--agent=heir", "--reason=It stopped").data["agent_id"] == "heir"
    assert repo.accord("conflicts", "list").data[0]["agents"] == ["heir", "paypal"]


def test_a_plan_lapses_with_its_lease(repo, clash):
    claim(repo, "stripe", "i-1", "symbol:PaymentService")
    assert repo.accord("work", "adopt", "i-1", "--agent=heir", "--reason=Impatient").error["code"] == "FORBIDDEN"
    repo.sql("UPDATE agents SET last_seen_at = ? WHERE id = 'stripe'", hours_ago(2))
    repo.sql("UPDATE leases SET expires_at = ?", hours_ago(1))
    assert not is_blocked(repo, "i-2")
    assert claim(repo, "paypal", "i-2", "symbol:PaymentService").data["warnings"] == []


def test_claims_warn_and_never_refuse_and_activity_renews_them(repo, clash):
    (first,) = claim(repo, "stripe", "i-1", "symbol:PaymentService", "--lease-seconds=60").data["claims"]
    assert first["scope"]["operation"] == "replace"
    second = claim(repo, "paypal", "i-2", "symbol:paymentservice").data
    assert [(each["kind"], each["severity"]) for each in second["warnings"]] == [("overlapping_claim", "MEDIUM")]
    assert claim(repo, "paypal", "i-2", "symbol:PaymentService").data["claims"][0]["id"] == second["claims"][0]["id"]
    assert repo.accord("work", "start", "i-1", "--agent=stripe").data["status"] == "IN_PROGRESS"
    (renewed,) = repo.accord("work", "query", "--agent=stripe").data[0]["claims"]
    assert first["expires_at"] < renewed["expires_at"] < second["claims"][0]["expires_at"]


def test_a_what_if_stores_nothing(repo, clash):
    events = repo.accord("events", "audit").data["events"]
    result = repo.accord("conflicts", "check", "--intent=Remove PaymentService", "--scope=symbol:PaymentService").data
    assert {each["kind"] for each in result["conflicts"]} == {"divergent_rewrite", "replace_vs_extend"}
    assert result["blocking"]
    assert repo.accord("events", "audit").data["events"] == events


def test_a_misspelt_status_is_no_empty_list(repo, clash):
    assert repo.accord("work", "query", "--status=in_progres").error["hints"] == ["Did you mean `IN_PROGRESS`?"]
    assert len(repo.accord("work", "query", "--status=intent", "--scope=symbol:PaymentService.pay").data) == 2


def test_registering_again_keeps_what_is_left_out(repo):
    side = repo.worktree("side")
    side.accord("agent", "register", "--name=Ada", "--model=m-1", "--capability=python, sql")
    agent = repo.accord("agent", "register", "ada", "--role=reviewer").data
    assert (agent["id"], agent["model"], agent["role"]) == ("Ada", "m-1", "reviewer")
    assert (agent["capabilities"], agent["worktree"]) == (["python", "sql"], str(side.path))


def test_the_default_agent_is_the_variable_then_the_worktrees_then_the_branch(repo):
    side = repo.worktree("side")

    def author(summary, **variables):
        return side.accord("intent", "publish", "--summary", summary, **variables).data["intent"]["agent_id"]

    assert author("First") == "side"
    side.accord("agent", "register", "ada")
    assert (author("Second"), author("Third", ACCORD_AGENT="bob")) == ("ada", "bob")
    assert side.accord("intent", "publish", "--summary=Fourth", "--agent= ").error["code"] == "INVALID_INPUT"


def test_a_message_waits_for_its_reader_and_marks_the_finding(repo, clash):
    sent = repo.accord(
        "coordinate", "send", "--from=paypal", "--to=Later", "--message=Hello", "--conflict", clash["id"]
    )
    assert not sent.data["recipient_is_known"]
    assert repo.accord("conflicts", "list").data[0]["status"] == "COORDINATING"
    assert [(each["from_agent_id"], each["message"]) for each in repo.inbox("later")] == [("paypal", "Hello")]
    assert len(repo.accord("coordinate", "inbox", "later", "--all").data) == 1


def test_the_graph_has_every_part_and_a_summary_stays_text(repo, clash):
    repo.plan("eve", 'x"]; click n0 <script>\nend', options=["--depends-on=i-1"])
    graph = repo.accord("graph").data
    assert {node["kind"] for node in graph["nodes"]} == {"agent", "intent", "scope", "finding"}
    assert {"source": "i-3", "target": "i-1", "kind": "depends_on"} in graph["edges"]
    assert repo.screen("graph", "--format=mermaid").strip() == graph["mermaid"]
    assert all(line.count('"') in (0, 2) and "<" not in line for line in graph["mermaid"].splitlines())
