import asyncio
import json
import os
import re
import shutil
import subprocess

import pytest
from mcp import Client, StdioServerParameters
from mcp.shared.exceptions import MCPError

from support import ACCORD


def session(folder, script, *arguments, **options):
    """Run a coroutine function with the official client, connected to a real server process."""

    async def connect():
        server = StdioServerParameters(
            command=ACCORD[0], args=[*ACCORD[1:], "mcp", *arguments], cwd=folder, env=dict(os.environ)
        )
        async with Client(server, **options) as client:
            return await script(client)

    return asyncio.run(connect())


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert json.loads(result.content[0].text) == result.structured_content
    assert not result.is_error, result.structured_content
    return result.structured_content


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_two_agents_go_from_plans_to_landed_work(repo, mode):
    repo.set_check("true")
    side = repo.branch("side", {"pay.py": "class PaymentService:\n    pass\n"})

    async def script(client):
        await call(client, "register_agent", name="stripe", model="m-1", capabilities="python", worktree=str(side.path))
        scope = {"kind": "symbol", "key": "PaymentService"}
        first = await call(
            client, "publish_intent", agent_id="stripe", summary="Swap", scopes=[scope | {"operation": "replace"}]
        )
        second = await call(
            client, "publish_intent", agent_id="paypal", summary="Grow", scopes=[scope], wait_for_previous=True
        )
        mine, theirs, (finding,) = first["intent"]["id"], second["intent"]["id"], second["conflicts"]
        await call(
            client, "claim_work", agent_id="stripe", intent_id=mine, scopes=["symbol:PaymentService"], reason=None
        )
        await call(client, "start_work", agent_id="stripe", intent_id=mine)
        await call(client, "coordinate_with_agent", from_agent_id="paypal", to_agent_id="stripe", message="You first")
        inbox = (await call(client, "read_inbox", agent_id="stripe"))["result"]
        assert [each["kind"] for each in inbox] == ["finding", "message"]
        alone = await call(
            client, "resolve_conflict", conflict_id=finding["id"], agent_id="paypal", resolution="a", rationale="b"
        )
        assert alone["status"] == "COORDINATING"
        assert (await call(client, "check_conflicts", intent_id=theirs))["blocking"]
        changeset = await call(client, "publish_changeset", agent_id="stripe", intent_id=mine, summary="Swapped")
        assert (await call(client, "run_verification", changeset_id=changeset["id"]))["passed"]
        assert (await call(client, "accept_changeset", changeset_id=changeset["id"]))["model"] == "m-1"
        assert (await call(client, "land", sides=["side"]))["landed"]
        assert (await call(client, "get_intent", id=mine))["status"] == "COMMITTED"
        assert not (await call(client, "check_conflicts", intent_id=theirs))["blocking"]

    session(repo.path, script, mode=mode)
    assert repo.files_on("main") == {"pay.py"}


def test_tools_are_described_plainly_and_offer_no_way_around_the_gate(repo):
    async def script(client):
        refused = await client.call_tool("land", {"unverified": True, "reason": "Hurry"})
        return (await client.list_tools()).tools, refused

    tools, refused = session(repo.path, script)
    assert refused.is_error
    listing = json.dumps([tool.model_dump() for tool in tools])
    assert not any(word in listing for word in ("$ref", "override", "dismiss", "unverified", "rerun"))
    for tool in tools:
        assert (
            tool.annotations.read_only_hint
            or tool.annotations.destructive_hint is tool.annotations.open_world_hint is False
        )
        assert all(each["description"] for each in tool.input_schema["properties"].values()), tool.name
    assert not (repo.path / ".git/accord").exists()


@pytest.mark.sqlite_only
def test_with_no_repository_it_starts_and_each_call_gives_the_remedy(tmp_path):
    async def script(client):
        assert (await client.list_tools()).tools
        return [await client.call_tool(name, {}) for name in ("status", "publish_intent", "no_such_tool")]

    errors = session(tmp_path, script)
    assert [each.structured_content["code"] for each in errors] == ["NOT_A_REPOSITORY", "INVALID_INPUT", "NOT_FOUND"]
    assert all(each.is_error and each.structured_content["hints"] for each in errors)


def test_a_long_check_reports_progress_and_holds_up_no_other_call(repo, tmp_path):
    repo.set_check(f"until test -e {tmp_path}/go; do sleep 0.05; done")
    repo.branch("side", {"a": "1"})

    async def script(client):
        heard = asyncio.Event()

        async def hear(_progress, _total, message):
            if "Running test" in message:
                heard.set()

        landing = asyncio.create_task(client.call_tool("land", {"sides": ["side"]}, progress_callback=hear))
        await asyncio.wait_for(heard.wait(), 30)
        assert (await call(client, "queue_status"))["waiting"] == 1
        (tmp_path / "go").touch()
        return (await landing).structured_content

    assert session(repo.path, script)["landed"]


def test_an_old_client_is_served_and_the_server_exits_when_stdin_closes(repo):
    hello = {"protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": {"name": "old", "version": "1"}}
    with subprocess.Popen(
        [*ACCORD, "mcp"], cwd=repo.path, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as server:
        print(
            json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}),
            file=server.stdin,
            flush=True,
        )
        assert json.loads(server.stdout.readline())["result"]["protocolVersion"] == "2024-11-05"
        assert server.communicate(timeout=30)[0] == ""
    assert server.returncode == 0


@pytest.mark.parametrize(("options", "most_tools", "most_bytes"), [(["--tools=core"], 12, 8000), ([], 99, 40_000)])
def test_the_list_of_tools_is_small(repo, options, most_tools, most_bytes):
    async def script(client):
        return await client.list_tools()

    listing = session(repo.path, script, *options)
    assert len(listing.tools) <= most_tools
    assert len(json.dumps(listing.model_dump(by_alias=True, exclude_none=True))) <= most_bytes


def test_the_board_needs_no_repository_and_has_resources_and_prompts(tmp_path):
    async def script(client):
        project = await call(client, "create_project", goal="Bread {state}", constraints="")
        await call(client, "submit_plan", project_id=project["id"], tasks=[{"title": "Mix the dough"}])
        await call(client, "claim_task", task_id=1, agent_id="ada")
        await call(client, "update_task", task_id=1, agent_id="ada", status=None, notes="")
        await call(client, "record_decision", project_id=1, decision="Rye", rationale="", agent_id="")
        uris = [str(each.uri) for each in (await client.list_resources()).resources]
        uris += [
            each.uri_template.format(project_id=1)
            for each in (await client.list_resource_templates()).resource_templates
        ]
        read = {uri: json.loads((await client.read_resource(uri)).contents[0].text) for uri in uris}
        assert (len(read), read["swarm://project/1/status"]["task_counts"]) == (8, {"claimed": 1})
        with pytest.raises(MCPError, match="no project 9"):
            await client.read_resource("swarm://project/9/tasks")
        tools = {tool.name for tool in (await client.list_tools()).tools}
        for prompt in (await client.list_prompts()).prompts:
            text = (
                (await client.get_prompt(prompt.name, {each.name: "1" for each in prompt.arguments}))
                .messages[0]
                .content.text
            )
            assert set(re.findall(r"[Cc]all (\w+_\w+)", text)) <= tools
        assert "Mix the dough" in text

    session(tmp_path, script, "--db=board.db")


@pytest.mark.sqlite_only
def test_a_store_that_is_deleted_or_migrated_under_the_server_is_noticed(repo):
    async def script(client):
        await call(client, "publish_intent", agent_id="ada", summary="First")
        shutil.rmtree(repo.path / ".git/accord")
        assert (await call(client, "publish_intent", agent_id="ada", summary="Second"))["intent"]["id"] == "i-1"
        repo.sql("UPDATE schema_version SET version = 99")
        return await client.call_tool("list_agents", {})

    assert session(repo.path, script).structured_content["code"] == "UNSUPPORTED_SCHEMA"
