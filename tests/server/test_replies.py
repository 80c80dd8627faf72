"""A day's work that calls every route with success, which generated requests seldom reach."""

import json
from pathlib import Path

import jsonschema

from serving import serving
from support import Repo


class Client:
    """Knows the server only by its OpenAPI document, and holds each request and reply to it."""

    def __init__(self, server):
        self._server, self._document = server, json.loads(server.send("GET", "/openapi.json").text)
        self.uncalled = {path.removeprefix("/v1/") for path in self._document["paths"] if path.startswith("/v1/")}

    def __call__(self, path, /, **arguments):
        ((method, described),) = self._document["paths"][f"/v1/{path}"].items()
        if method == "post":
            self._validate(arguments, described["requestBody"])
        reply = getattr(self._server, method)(path, **arguments)
        assert reply.status == 200, reply.text
        self._validate(json.loads(reply.text), described["responses"]["200"])
        self.uncalled.discard(path)
        return reply.data

    def _validate(self, value, described):
        schema = described["content"]["application/json"]["schema"]
        jsonschema.Draft202012Validator(schema | {"components": self._document["components"]}).validate(value)


def plan(call):
    call("project/create", goal="Ship", require_review=True)
    call("project/template", name=call("project/templates")[0]["name"])
    call("project/plan", tasks=[{"title": "Rename f", "scopes": ["symbol:f=rename"]}, {"title": "Write it up"}])
    call("task/add", title="Spare", depends_on=[1])
    call("task/edit", task_id=3, drop_dependency=[1])
    call("agent/register", agent_id="ada", model="model-one")
    call("task/claim", task_id=3, agent_id="ada")
    call("task/update", task_id=3, agent_id="ada", status="in_progress")
    call("task/release", task_id=3, agent_id="ada")
    call("task/cancel", task_id=3)
    call("context/save", key="style", content="Tabs")
    call("context/history", key="style")
    call("decision/record", decision="Store cents")
    call("discussion/open", topic="Tabs?")
    for agent in ("ada", "bob"):
        call("discussion/post", discussion_id=1, position="Yes", agent_id=agent)
    call("discussion/resolve", discussion_id=1, resolution="Tabs")
    call("coordinate/send", to_agent_id="ada", message="Hello", from_agent_id="bob")
    call("coordinate/inbox", agent_id="ada")


def collide(call):
    first = call("intent/publish", summary="Replace it", agent_id="cy", scopes=["symbol:Cart=replace"])["intent"]["id"]
    later = [call("intent/publish", summary=name, agent_id=name, scopes=["symbol:Cart=extend"]) for name in "xyz"]
    ids = [next(each["id"] for each in one["conflicts"] if each["severity"] == "HIGH") for one in later]
    second = later[0]["intent"]["id"]
    call("intent/show", id=first)
    call("conflicts/check", intent_id=second)
    call("view/finding", conflict_id=ids[0])
    verdict = {"verdict": "compatible", "rationale": "Apart", "action": "proceeding"}
    call("conflicts/assess", intent_id=first, related_intent_id=second, agent_id="cy", **verdict)
    call("conflicts/resolve", conflict_id=ids[0], resolution="x waits", rationale="It can")
    call("conflicts/override", conflict_id=ids[1], reason="Known")
    call("conflicts/dismiss", conflict_id=ids[2], reason="Wrong")
    call("work/adopt", intent_id=first, agent_id="di", reason="cy has left")
    call("work/claim", intent_id=first, agent_id="di", scopes=["symbol:Cart"])
    call("work/start", intent_id=first, agent_id="di")
    call("work/discard", intent_id=second, reason="Not needed")


def review(call, repo):
    Repo(Path(call("task/next", agent_id="ada")["workspace"]["path"])).write({"a.py": "def g():\n    pass\n"})
    repo.branch("user", {"b.py": "from a import f\n"})
    call("view/finding", conflict_id=call("check")["findings"][0]["id"])
    call("visit", call={"looks": True, "briefs": True})
    call("task/check", task_id=1, check="test")
    call("task/finish", summary="Rename f", agent_id="ada")
    call("task/claim", task_id=2, agent_id="bob")
    call("review/submit", task_id=2, content="Written", agent_id="bob")
    call("review/queue")
    call("review/post", submission_id=2, verdict="request_changes", comments="More")
    call("queue/pause")
    call("review/approve", submission_id=1)
    call("view/review", submission_id=1), call("view/diff", submission_id=1), call("view/agent", name="ada")
    call("task/show", task_id=1), call("view/task", task_id=1)


def land(call, repo):
    repo.branch("one", {"one.txt": "1"}), repo.branch("two", {"two.txt": "2"})
    call("queue/add", sides=["one"])
    call("queue/conflicts", side="one")
    call("queue/remove", side="one")
    call("queue/retry", side="one")
    call("queue/resume")
    call("queue/run")
    call("land", sides=["one", "user"])
    call("view/change", entry_id=1)
    changeset = call("changeset/publish", summary="Two", git_ref="two", agent_id="eve")["id"]
    call("changeset/show", id=changeset)
    for step in ("validate", "approve", "accept"):
        call(f"changeset/{step}", changeset_id=changeset)
    repo.git("merge", "--quiet", "--no-edit", "two")
    call("changeset/commit", changeset_id=changeset, git_ref="main")


def tidy(call, repo):
    call("project/create", goal="Chores")
    call("task/add", project_id=2, title="Think")
    call("task/claim", task_id=4, agent_id="fay")
    call("task/complete", task_id=4, summary="Thought", agent_id="fay")
    Repo(Path(call("workspace/new", name="spare")["path"])).write({"kept.txt": "x"})
    call("workspace/remove", name="spare")
    call("workspace/restore", name="spare")
    call("cleanup")
    call("checks/set", name="lint", argv=["true"])
    call("checks/remove", name="lint")
    call("token/revoke", id=call("token/create", agent="ada")["id"])
    repo.accord("run", "Fail", "--task=Fail", "--agent-command=false", "--no-pr")
    call("cancel")


def test_every_route_gives_a_successful_reply_that_fits_its_schema(repo):
    repo.set_check("true")
    repo.commit({"a.py": "def f():\n    pass\n"})
    with serving(repo) as server:
        call = Client(server)
        plan(call), collide(call), review(call, repo), land(call, repo), tidy(call, repo)
        for path in sorted(call.uncalled - {"events/stream"}):  # What is left needs no parameter.
            call(path)
