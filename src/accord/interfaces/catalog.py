"""Which modules define which commands, so that one command loads only its own."""

from importlib import import_module
from typing import NamedTuple

from accord.operations import REGISTRY, Operation


class Group(NamedTuple):
    summary: str
    modules: tuple[str, ...]


# In the order of `accord --help`, which describes the first five and only names the rest.
TOPICS = {
    "Start here": {
        "setup": Group("Wire your agent clients to Accord", ("interfaces.setup.command",)),
        "workspace": Group("Make, list, remove and restore ready worktrees", ("workspaces.operations",)),
        "status": Group("Show who is changing what", ("workflows.status",)),
        "check": Group("Find collisions among worktrees and the target branch", ("workflows.check",)),
        "land": Group("Test the merged tree, and move the target branch to it", ("landing.operations",)),
    },
    "Setting up": {
        "checks": Group("Name the commands that a tree must pass to land", ("checks.operations",)),
        "doctor": Group("Say what is wrong with this set-up", ("interfaces.setup.doctor",)),
        "completion": Group(
            "Complete commands and branches in bash, zsh or fish", ("interfaces.cli.completion.command",)
        ),
        "demo": Group("See the whole story in a scratch repository", ("interfaces.demo",)),
    },
    "Watching": {
        "watch": Group("Show who is changing what, live", ("interfaces.watch",)),
        "serve": Group("Serve the dashboard, the HTTP API and MCP, and work the queue", ("interfaces.http.command",)),
        "graph": Group("Draw agents, plans, changes and findings", ("coordination.graph",)),
        "events": Group("List and audit the history of the store", ("coordination.history",)),
    },
    "Landing": {
        "queue": Group("See and steer the merge queue", ("landing.operations",)),
        "conflicts": Group("Check, list and settle findings", ("coordination.settling", "workflows.check")),
        "changeset": Group("Publish, verify, approve and accept a change", ("landing.changeset_operations",)),
        "cleanup": Group("Recycle workspaces whose work has landed", ("workflows.cleanup",)),
    },
    "Running agents": {
        "run": Group("Take a goal to a pull request, with several agents at once", ("interfaces.running",)),
        "session": Group("Show a session's state, agents and cost", ("sessions.operations",)),
        "retry": Group("Try a returned change or a stuck task again", ("interfaces.running",)),
        "cancel": Group("End a session and its agents, keeping their work", ("sessions.operations",)),
    },
    "The board": {
        "project": Group("Plan a goal as tasks, and look back on it", ("board.planning", "workflows.retrospective")),
        "task": Group(
            "List, claim, edit and finish tasks",
            (
                "board.task_operations",
                "board.planning",
                "workflows.assignment",
                "workflows.finishing",
                "workflows.task_checks",
            ),
        ),
        "review": Group("Submit work for review, and review it", ("workflows.review",)),
        "context": Group("Save and search what the team knows", ("board.knowledge",)),
        "decision": Group("Record and list decisions", ("board.decisions",)),
        "discussion": Group("Talk a question through to a decision", ("board.discussions",)),
    },
    "Agents' plans": {
        "agent": Group("Register and list agents", ("coordination.agent_operations",)),
        "intent": Group("Say what you plan to do, and hear what it collides with", ("coordination.planning",)),
        "work": Group("Claim, start, find, adopt and discard work", ("coordination.work", "workflows.status")),
        "coordinate": Group("Send and read messages", ("coordination.agent_operations",)),
    },
    "Teams": {
        "worker": Group("Lend this machine to the queue's checks", ("interfaces.worker",)),
        "store": Group("Show, copy or leave the store", ("workflows.store_operations",)),
        "token": Group("Make, list and revoke the server's tokens", ("coordination.tokens",)),
    },
    "For programs": {
        "mcp": Group("Serve the operations to an agent, over MCP", ("interfaces.mcp.command",)),
        "hook": Group("Tell an agent what is new, when its client calls", ("interfaces.hooks.command",)),
        "visit": Group("Answer a hook that goes through a server", ("workflows.visiting",)),
        "merge-file": Group("Merge one file by its syntax, as a Git merge driver", ("workflows.merge_file",)),
        "view": Group("Give the dashboard's views as data", ("workflows.views.operations",)),
    },
}
GROUPS = {word: group for groups in TOPICS.values() for word, group in groups.items()}


def load_group(word: str, until: str = "") -> dict[str, Operation]:
    """With `until`, only as much of it as defines that command. A group's cheapest modules come first."""
    for module in GROUPS[word].modules:
        import_module(f"accord.{module}")
        if until in REGISTRY:
            break
    return {command: each for command, each in REGISTRY.items() if command.partition(" ")[0] == word}


def load_all() -> list[Operation]:
    return [each for word in GROUPS for each in load_group(word).values()]
