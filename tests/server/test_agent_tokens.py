"""What the holder of an agent's token can and cannot do."""

import json
from pathlib import Path

import pytest

from accord.interfaces.catalog import load_all
from accord.interfaces.http.routes import WHEREABOUTS_HEADER, route_of

from serving import serving
from support import Repo

FORBIDDEN = (403, "FORBIDDEN")
SHOP = {"accord.toml": "[gate]\nreview = true\n[checks]\ntest = 'true'\n", "a.py": "def f():\n    pass\n"}


@pytest.fixture
def server(repo):
    repo.commit(SHOP)
    with serving(repo) as server:
        yield server


def over_http(agent, operation, arguments, **headers):
    route = route_of(operation)
    if route.method == "GET":
        return agent.get(route.path.removeprefix("/v1/"), **arguments).text
    return agent.send("POST", route.path, json.dumps(arguments), **headers).text


def over_mcp(agent, operation, arguments, **headers):
    call = {"name": operation.tool or operation.command, "arguments": arguments}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call})
    headers |= {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    reply = agent.send("POST", "/mcp", body, **headers)
    assert reply.status == 200
    return reply.text


@pytest.mark.parametrize("call", [over_http, over_mcp])
def test_no_parameter_of_any_operation_lets_it_act_as_another(repo, server, tmp_path, call):
    ada, bob = server.as_agent("ada"), server.as_agent("bob")
    server.post("project/create", goal="Ship")
    server.post("project/plan", tasks=[{"title": "Rename f"}, {"title": "Use f"}])
    his, hers = bob.post("task/next").data, ada.post("task/next").data
    folder = his["workspace"]["path"]
    commit = Repo(Path(folder)).commit({"a.py": "def g():\n    pass\n"})
    Repo(Path(hers["workspace"]["path"])).commit({"b.py": "from a import f\n"})
    (finding,) = server.post("check").data["findings"]
    changeset = bob.post("changeset/publish", summary="Rename f", worktree=folder).data
    server.post("changeset/approve", changeset_id=changeset["id"])
    bob.post("discussion/open", topic="Who adapts?", conflict_id=finding["id"])
    sides = [changeset["branch"], folder, commit, changeset["id"], f"--output={tmp_path}/written"]
    values = dict.fromkeys(("side", "git_ref", "base_ref", "worktree", "cwd", "target"), sides) | {
        **dict.fromkeys(("agent_id", "from_agent_id", "to_agent_id", "name", "agent"), ("bob", " BOB", "operator")),
        **dict.fromkeys(("task_id", "discussion_id", "submission_id"), (1,)),
        "sides": [[each] for each in sides],
        "intent_id": [his["intent_id"]],
        "related_intent_id": [hers["intent_id"]],
        "changeset_id": [changeset["id"]],
        "conflict_id": [finding["id"]],
        "scopes": [["symbol:f=modify"]],
        "check": ["test"],
        "command": [f"pytest --junitxml={tmp_path}/written"],
        "argv": [["touch", f"{tmp_path}/written"]],
        "verdict": ["approve", "compatible"],
        "action": ["proceeding"],
        "call": [{"introduced_as": "bob", "looks": True, "is_new": True}],
    }
    claim = {WHEREABOUTS_HEADER: json.dumps({"agent": "bob", "is_operator": True, "checkout": folder})}
    ((before,),) = repo.sql("SELECT max(seq) FROM events")

    for operation in (each for each in load_all() if not each.local):
        names = {each.name: each.default is each.empty for each in operation.parameters}
        least = {name: values.get(name, ["Words"])[0] for name, is_required in names.items() if is_required}
        replies = [call(ada, operation, least | {name: value}) for name in names for value in values.get(name, ())]
        replies += [call(ada, operation, least), call(ada, operation, least, **claim)]
        assert [each for each in replies if "INTERNAL_ERROR" in each] == []
        if not operation.is_for_agents:
            assert all("the operator's alone" in each or "There is no tool" in each for each in replies)

    assert set(repo.sql("SELECT actor FROM events WHERE seq > ?", before)) == {("ada",), ("accord",)}
    assert repo.sql("SELECT id FROM messages WHERE recipient = 'bob' AND read_at IS NOT NULL") == []
    assert repo.sql("SELECT id FROM changesets WHERE intent_id = ?", his["intent_id"]) == [(changeset["id"],)]
    assert server.get("task/show", task_id=1).data["task"]["claimed_by"] == "bob"
    assert finding["id"] in [each["id"] for each in server.get("conflicts/list").data]
    assert not (tmp_path / "written").exists()


def test_an_agents_token_is_that_agent_and_no_other(server):
    ada, bob = server.as_agent("ada"), server.as_agent("bob")
    server.post("project/create", goal="Ship", require_review=True)
    ada.post("task/add", title="Write it")
    assert ada.post("task/claim", task_id=1).data["claimed_by"] == "ada"
    assert ada.post("agent/register", name="eve").data["id"] == "ada"
    assert ada.post("review/submit", task_id=1, content="Done").data["submitted_by"] == "ada"
    refused = [
        ada.post("review/post", submission_id=1, verdict="approve"),
        ada.post("review/post", submission_id=1, verdict="approve", agent_id="eve"),
        ada.post("review/approve", submission_id=1, agent_id="operator"),
        ada.post("coordinate/send", to_agent_id="eve", message="Hi", from_agent_id="bob"),
        ada.post("coordinate/inbox", agent_id="bob"),
        ada.post("project/create", goal="As another", agent_id="bob"),
        ada.post("conflicts/override", conflict_id="f-1", reason="Mine"),
        ada.post("land", unverified=True, reason="Trust me"),
        ada.post("checks/set", name="test", argv=["true"]),
        ada.post("task/check", task_id=1, command="pytest -q"),
        ada.post("project/plan", file="accord.toml"),
        ada.post("token/create", agent="eve"),
        ada.get("token/list"),
    ]
    assert [each.refusal for each in refused] == [FORBIDDEN] * len(refused)
    assert bob.post("review/post", submission_id=1, verdict="approve").data["reviewer"] == "bob"


def test_an_agents_token_cannot_take_anothers_worktree(server):
    workspace = server.as_agent("ada").post("workspace/new", name="mine").data
    assert server.as_agent("bob").post("agent/register", worktree=workspace["path"]).refusal == FORBIDDEN


def test_it_cannot_offer_anothers_work_nor_add_to_it_under_that_name(repo, server):
    ada, bob = server.as_agent("ada"), server.as_agent("bob")
    Repo(Path(bob.post("workspace/new", name="mine").data["path"])).commit({"mine.txt": "x"})
    assert ada.post("changeset/publish", summary="Mine", git_ref="agent/mine").refusal == FORBIDDEN
    assert ada.post("land", sides=["agent/mine"]).refusal == FORBIDDEN

    shared = repo.branch("shared", {"his.txt": "x"})
    published = bob.post("changeset/publish", summary="His", git_ref="shared").data
    shared.commit({"hers.txt": "x"})
    assert ada.post("land", sides=["shared"]).refusal == FORBIDDEN
    assert repo.sql("SELECT id FROM changesets") == [(published["id"],)]


def test_agents_share_the_main_checkout_and_each_is_the_author_of_what_it_lands_from_there(repo, server):
    ada, bob = server.as_agent("ada"), server.as_agent("bob")
    assert [each.post("visit", call={"is_new": True}).data["agents"] for each in (ada, bob)] == [["ada"], ["bob"]]
    repo.git("switch", "--create", "feature")
    repo.commit({"hers.txt": "x"})
    (refused,) = ada.post("land").data["rejected"]
    assert ada.post("changeset/approve", changeset_id=refused["changeset_id"]).refusal == FORBIDDEN
