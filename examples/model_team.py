"""A planner, an implementer and a reviewer build something, coordinating through Accord's MCP server alone.

It works with any OpenAI-compatible endpoint. The key comes from OPENAI_API_KEY.

    python examples/model_team.py "A module that converts Roman numerals" --model MODEL --keep roman
        [--base-url https://openrouter.ai/api/v1 | https://api.minimax.io/v1]

The project's check runs the code that the model writes, on this machine.
"""

import argparse
import asyncio
import json
import os
import sys
import urllib.request
from pathlib import Path

from scratch import call, connect, scratch_repository

MAX_ROUNDS = 12
MAX_TURNS = 40

TOOLS_BY_ROLE = {
    "planner": {"create_project", "submit_plan", "edit_task", "record_decision", "list_workflow_templates"},
    "implementer": {"next_task", "finish_work", "check_conflicts", "read_inbox", "run_checks", "update_task"},
    "reviewer": {"get_review_queue", "get_briefing", "post_review"},
}
# Accord coordinates; editing is the client's business, so the implementer gets these two from us.
FILE_TOOLS = {
    "read_file": ("Read a file of your workspace, or list a folder.", ["path"]),
    "write_file": ("Write a whole file in your workspace.", ["path", "content"]),
}
SETTING = "The project is plain Python, tested with unittest. When you have nothing to do now, say so and stop."


class Agent:
    def __init__(self, client, options: argparse.Namespace, role: str) -> None:
        self.client, self.options, self.role = client, options, role
        self.workspace: Path | None = None

    async def act(self, **prompt_arguments: str) -> None:
        """Follow the role's prompt until the model calls no more tools."""
        prompt = await self.client.get_prompt(self.role, prompt_arguments)
        messages = [
            {"role": "system", "content": SETTING},
            {"role": "user", "content": prompt.messages[0].content.text},
        ]
        tools = await self.tools()
        for _ in range(MAX_TURNS):
            reply = await asyncio.to_thread(self.complete, messages, tools)
            messages.append(reply)  # Whole, since some providers need their reasoning fields back.
            if not reply.get("tool_calls"):
                return
            for request in reply["tool_calls"]:
                print(f"{self.role}: {request['function']['name']}")
                result = await self.use(request["function"]["name"], request["function"]["arguments"])
                messages.append({"role": "tool", "tool_call_id": request["id"], "content": result})

    async def tools(self) -> list[dict]:
        offered = [tool for tool in (await self.client.list_tools()).tools if tool.name in TOOLS_BY_ROLE[self.role]]
        functions = [
            {"name": each.name, "description": each.description, "parameters": each.input_schema} for each in offered
        ]
        for name, (description, fields) in FILE_TOOLS.items() if self.role == "implementer" else ():
            schema = {
                "type": "object",
                "properties": {field: {"type": "string"} for field in fields},
                "required": fields,
            }
            functions.append({"name": name, "description": description, "parameters": schema})
        return [{"type": "function", "function": function} for function in functions]

    def complete(self, messages: list[dict], tools: list[dict]) -> dict:
        request = urllib.request.Request(
            f"{self.options.base_url.rstrip('/')}/chat/completions",
            data=json.dumps({"model": self.options.model, "messages": messages, "tools": tools}).encode(),
            headers={
                "Content-Type": "application/json",
                "Authorization": f"Bearer {os.environ.get('OPENAI_API_KEY', '')}",
            },
        )
        try:
            with urllib.request.urlopen(request, timeout=300) as response:
                return json.load(response)["choices"][0]["message"]
        except OSError as error:
            sys.exit(f"The model at {self.options.base_url} did not answer: {error}. Check the URL, model and key.")

    async def use(self, name: str, written: str) -> str:
        """A mistake goes back to the model as text, so that it can try again."""
        try:
            arguments = json.loads(written or "{}")
            if name in FILE_TOOLS:
                return self.use_file(name, **arguments)
            if name not in TOOLS_BY_ROLE[self.role]:
                raise ValueError(f"there is no tool {name}")
        except (ValueError, TypeError, OSError) as error:
            return f"Error: {error}"
        if name == "create_project":
            arguments["require_review"] = True
        result = await self.client.call_tool(name, arguments)
        if workspace := result.structured_content.get("workspace") if name == "next_task" else None:
            self.workspace = Path(workspace["path"])
        return result.content[0].text

    def use_file(self, name: str, path: str, content: str = "") -> str:
        file = self.workspace and (self.workspace / path).resolve()
        if not file or not file.is_relative_to(self.workspace) or ".git" in file.relative_to(self.workspace).parts:
            raise ValueError("that is outside your workspace, which next_task gives you")
        if name == "read_file":
            return "\n".join(sorted(each.name for each in file.iterdir())) if file.is_dir() else file.read_text()
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(content)
        return "Written."


async def build(options: argparse.Namespace) -> bool:
    with scratch_repository(options.keep) as repository:
        async with connect(repository) as client:
            await Agent(client, options, "planner").act(goal=options.goal, constraints="At most four tasks.")
            for _ in range(MAX_ROUNDS):
                projects = await call(client, "list_projects")
                if not projects or projects[-1]["status"] == "done":
                    break
                for role in ("implementer", "reviewer"):
                    await Agent(client, options, role).act(project_id=str(projects[-1]["id"]), agent_id=role)
                await call(client, "queue_run")
            projects = await call(client, "list_projects")
        print("on main:", sorted(file.name for file in repository.glob("[!.]*")))
    return bool(projects) and projects[-1]["status"] == "done"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("goal")
    parser.add_argument("--model", required=True)
    parser.add_argument("--base-url", default=os.environ.get("OPENAI_BASE_URL", "https://api.openai.com/v1"))
    parser.add_argument("--keep", type=Path, help="make the repository in this new folder, and keep it")
    sys.exit(0 if asyncio.run(build(parser.parse_args())) else "The project was not finished.")


if __name__ == "__main__":
    main()
